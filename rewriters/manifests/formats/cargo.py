"""Read Cargo.toml, with what it inherits from its workspace."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from rewriters.languages import choose
from rewriters.languages.nodes import Node
from rewriters.manifests.dependency import Dependency, Written
from rewriters.manifests.files import Files, declaration, pairs_under, written
from rewriters.source import Source

_TABLES = ("dependencies", "dev-dependencies", "build-dependencies")
_Keys = dict[str, Written | None]


def read(source: Source, files: Files) -> Iterator[Dependency]:
    root = files.once(_parsed, source)
    roots = (files.once(_parsed, one) for one in files.upwards(source.path, "Cargo.toml") if b"workspace" in one.utf8)
    workspace = next((one for one in roots if any(pair.name == "workspace" for pair in pairs_under(one))), root)
    inherited = {name.text: keys for name, keys in _entries(pairs_under(workspace, "workspace", "dependencies"))}
    patched = {pair.name for pair in pairs_under(workspace, "patch", "*")}
    for table in _TABLES:
        for name, own in _entries([*pairs_under(root, table), *pairs_under(root, "target", "*", table)]):
            keys = inherited.get(name.text, {}) if "workspace" in own else own
            crate = package.text if (package := keys.get("package")) else name.text
            held = keys.get("version") or ""
            if isinstance(held, Written) and (crate in patched or "git" in keys or "path" in keys):
                held = held.text  # no edit to the range would bring another release
            yield declaration("cargo", name._replace(text=crate), source, held)


def _parsed(source: Source) -> Node:
    return choose.parse(source).root.children[0]


def _entries(pairs: Iterable[Node]) -> Iterator[tuple[Written, _Keys]]:
    """Dotted keys spread one entry over several pairs."""
    by_name: dict[str, list[Node]] = defaultdict(list)
    for pair in pairs:
        by_name[pair.name].append(pair)
    for name, own in by_name.items():
        keys = {key.name: written(key.get("value")) for pair in own for key in pairs_under(pair.get("value"))}
        place = Written(name, own[0].document.path, own[0].start, own[0].end)
        yield place, keys or {"version": written(own[0].get("value"))}
