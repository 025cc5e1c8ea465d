"""What each file imports, read as text, so that a search parses only the files that really import a module."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from registry.patterns import lazy_pattern
from rewriters.languages.document import Family
from rewriters.project import ChangedProject, Project

# Each pattern starts with a literal, which lets `re` skip ahead quickly.
_FROM = lazy_pattern(rb"from[ \t]+([\w.]+)[ \t]+import[ \t]*(\([^)]*|(?:[^\r\n\\]++|\\\r?\n)*+)")
_PLAIN = lazy_pattern(
    rb"import(?<![\w.] import)[ \t]+([\w.]+(?:[ \t]+as[ \t]+\w+)?(?:[ \t]*,[ \t]*[\w.]+(?:[ \t]+as[ \t]+\w+)?)*)"
)
_SCRIPT = [lazy_pattern(word + rb"""[\s(]*\\?["']([^"'\\\s]+)""") for word in (b"from", b"require", b"import")]
_SCRIPT_ENDING = lazy_pattern(rb"\.[cm]?[jt]sx?$|\.json$")


class Import(NamedTuple):
    importer: str
    module: str
    names: str = ""  # the text after `import` in Python's `from` form


_Written = tuple[bytes, bytes]  # the module, and the names


class ImportIndex:
    """Of all files, or of those that hold the text `holding`."""

    def __init__(self, project: Project, holding: str = "") -> None:
        self._project = project
        self._holding = holding

    def ending_in(self, word: str, family: Family) -> list[Import]:
        """The imports whose module's last name is `word`; with no word, those that are only dots."""
        project, key = self._project, ("imports", self._holding, family)
        own = project.changed if isinstance(project, ChangedProject) else project.paths
        if key not in project.memo:
            paths = project.holding(self._holding, family)
            code = project.code(family)
            project.memo[key] = _build({path: code[path] for path in paths if path in own}, family)
        found = [
            Import(path, module.decode(errors="replace"), names.decode(errors="replace"))
            for path, (module, names) in project.memo[key].get(word.encode(errors="replace"), ())
        ]
        if isinstance(project, ChangedProject):
            before = ImportIndex(project.original, self._holding).ending_in(word, family)
            found += (one for one in before if one.importer not in project.changed)
            found.sort(key=lambda one: one.importer)
        return found


def _build(files: Mapping[str, bytes], family: Family) -> dict[bytes, list[tuple[str, _Written]]]:
    index = defaultdict(list)
    shared: dict[_Written, tuple[bytes, _Written]] = {}  # most lines are written in many files
    for path, code in files.items():
        if family is Family.PYTHON:
            for written in (*_FROM.findall(code), *_plain(code)):
                word, written = shared.get(written) or shared.setdefault(
                    written, (written[0].rpartition(b".")[2], written)
                )
                index[word].append((path, written))
        else:
            for module in (module for pattern in _SCRIPT for module in pattern.findall(code)):
                last = _SCRIPT_ENDING.sub(b"", module.rstrip(b"/").rpartition(b"/")[2])
                index[last.strip(b".@~#")].append((path, (module, b"")))
    return index


def _plain(code: bytes) -> Iterator[_Written]:
    for modules in _PLAIN.findall(code):
        for part in modules.split(b","):
            yield part.split()[0], b""
