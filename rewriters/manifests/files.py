"""The other files that a manifest may take its versions from."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from rewriters.languages.nodes import Kind, Node
from rewriters.manifests.dependency import Dependency, Written
from rewriters.project import Project
from rewriters.source import Source

Read = TypeVar("Read")
Range = Written | str  # plain text where no edit can change it, and empty where it is not known


class Files:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.broken: set[str] = set()  # those that a reader could not parse
        self._ending: dict[tuple[str, ...], list[Source]] = {}
        self._read: dict[tuple[object, str], Any] = {}

    def at(self, path: str) -> Source | None:
        return self._project.source(path) if path in self._project.paths else None

    def upwards(self, path: str, *names: str) -> Iterator[Source]:
        """The files of these names in the folder of `path` and in those above it, nearest first."""
        folders = path.split("/")[:-1]
        paths = ("/".join([*folders[:depth], name]) for depth in range(len(folders), -1, -1) for name in names)
        return filter(None, map(self.at, paths))

    def ending(self, *suffixes: str) -> list[Source]:
        if suffixes not in self._ending:
            paths = sorted(path for path in self._project.paths if path.endswith(suffixes))
            self._ending[suffixes] = list(filter(None, map(self.at, paths)))
        return self._ending[suffixes]

    def once(self, read: Callable[[Source], Read], source: Source) -> Read:
        """Read a file that many manifests share."""
        if (key := (read, source.path)) not in self._read:
            self._read[key] = read(source)
        found: Read = self._read[key]
        return found


def declaration(ecosystem: str, name: Written, source: Source, held: Range, is_direct: bool = True) -> Dependency:
    """`source` is the file that `name` is written in."""
    text, at = (held.text, held) if isinstance(held, Written) else (held, None)
    line = source.line(name.start)
    return Dependency(ecosystem, name.text, text, name.path, name.start, line, is_direct=is_direct, range_at=at)


def written(node: Node | None) -> Written | None:
    """The text of a string."""
    return Written(node.name, node.document.path, *node.inner) if node and node.kind is Kind.STRING else None


def pairs_under(table: Node | None, *keys: str) -> list[Node]:
    """The pairs of a nested table. TOML may open one table many times."""
    pairs = [one for one in table.children if one.kind is Kind.PAIR] if table else []
    if not keys:
        return pairs
    return [one for pair in pairs if keys[0] in (pair.name, "*") for one in pairs_under(pair.get("value"), *keys[1:])]
