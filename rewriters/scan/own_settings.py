"""ModelBump's own settings name old models on purpose."""

from registry.patterns import lazy_pattern
from rewriters.files.model_ids import Hit
from rewriters.source import Source

_OWN_TABLE = lazy_pattern(
    rb"(?ms)^[ \t]*\[+tool\.modelbump[].].*?(?=^[ \t]*\[+(?!tool\.modelbump[].])[\w\"'][^\n,]*\]\s*$|\Z)"
)


def outside_own_settings(source: Source, hits: list[Hit]) -> list[Hit]:
    name = source.path.rpartition("/")[2]
    if name == ".modelbump.toml":
        return []
    spans = [match.span() for match in _OWN_TABLE.finditer(source.utf8)] if name == "pyproject.toml" else []
    return [hit for hit in hits if not any(start <= hit.start < end for start, end in spans)] if spans else hits
