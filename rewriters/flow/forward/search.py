"""The bookkeeping of one forward search: what is still to visit, how calls return, and when to give up."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from rewriters.flow.gaps import Gap, GapKind
from rewriters.flow.reach import MOST_FILES, Attribute, Path, Reach, Trail, as_data
from rewriters.languages.document import LINKED_BY_IMPORT, Document
from rewriters.languages.nodes import Kind, Node

_LONGEST_PATH = 6


@dataclass(eq=False)
class _Entry:
    """One way that the value comes into a function. Its body is searched once, however many calls do the same."""

    function: Node
    calls: dict[tuple[Node, "_Entry | None"], None] = field(default_factory=dict)
    returns: dict[Path, Trail] = field(default_factory=dict)


@dataclass(eq=False)
class _Fold:
    """The ways to the value inside one attribute of a class. A single step stands for them until it is read."""

    step: Attribute
    ways: dict[Path, None] = field(default_factory=dict)
    readers: list[tuple[Node, _Entry | None, Trail, bool, bool]] = field(default_factory=list)


class Search:
    """A step is an expression, and the path inside it at which the value lies."""

    def __init__(self, most_steps: int, most_files: int) -> None:
        self.reach = Reach()
        self.trail = Trail()
        self.most_files = most_files
        self._most_steps = most_steps
        self._seen: set[tuple[Node, Path, _Entry | None, bool]] = set()
        self._pending: deque[tuple[Node, Path, _Entry | None, Trail, bool]] = deque()
        self._entry: _Entry | None = None
        self._entries: dict[tuple[Node, Path, Trail], _Entry] = {}
        self._folds: dict[tuple[Node, str, str, Trail], _Fold] = {}
        self._fold_at: dict[str, _Fold] = {}
        self._files: set[Document] = set()
        self._files_in_passing: set[Document] = set()

    def steps(self) -> Iterator[tuple[Node, Path, bool]]:
        """Each with whether the node is a target that the value is stored in."""
        while self._pending:
            node, path, self._entry, self.trail, is_target = self._pending.popleft()
            self._files.add(document := node.document)
            if len(path) > 1 and node.kind is not Kind.MODULE and not document.holds(path[-1]):
                self._files_in_passing.add(document)
            if (
                len(self._seen) > self._most_steps
                or len(self._files) > self.most_files
                or len(self._files_in_passing) > MOST_FILES
            ):
                self.lose(node, GapKind.LIMIT)
                return
            yield node, path, is_target
        self.lose_in_unparsed(filter(_is_followed, self._files))

    def lose_in_unparsed(self, documents: Iterable[Document]) -> None:
        """A file that is over a limit may do anything with the value."""
        if unread := min((one for one in documents if one.refusal), key=lambda one: one.path, default=None):
            self.lose(unread.root, GapKind.UNPARSED_FILE)

    def go(self, node: Node | None, path: Path, trail: Trail | None = None, stored: bool = False) -> None:
        if node:
            self._add(node, path, self._entry, trail or self.trail, stored)

    def jump(self, node: Node | None, path: Path, stored: bool = False) -> None:
        """To a place that has nothing to do with the calls on the way here."""
        if node:
            self._add(node, path, None, self.trail, stored)

    def lose(self, node: Node, why: GapKind = GapKind.UNREAD_SYNTAX) -> None:
        gap = Gap(why, node)
        if gap.stops_the_search or _is_followed(node.document):
            self.reach.gaps.append(gap)

    def enter(self, call: Node, function: Node, param: Node, path: Path) -> None:
        key = (param, path, self.trail)
        if not (entry := self._entries.get(key)):
            entry = self._entries[key] = _Entry(function)
            self._add(param, path, entry, self.trail, True)
        entry.calls[call, self._entry] = None
        for returned, trail in entry.returns.items():
            self.go(call, returned, trail)

    def leave(self, function: Node, path: Path) -> bool:
        """Returns to the calls that brought the value in. False if it came some other way."""
        entry = self._entry
        if not entry or entry.function is not function:
            return False
        entry.returns.setdefault(path, self.trail)
        for call, outer in entry.calls:
            self._add(call, path, outer, self.trail, False)
        return True

    def stored_in(self, owner: Node, name: str, path: Path) -> Path:
        """The path from an object, once its attribute `name` holds what has the value at `path`.

        Objects that hold each other give endless paths, so the middle of a long one is folded.
        """
        if owner.kind is Kind.MODULE or len(path) < 2 or not any(isinstance(step, Attribute) for step in path):
            return (Attribute(name), *path)
        if not (fold := self._folds.get(key := (owner, name, path[-1], self.trail))):
            fold = self._folds[key] = _Fold(Attribute(f"\0{len(self._folds)}"))
            self._fold_at[fold.step] = fold
        if path not in fold.ways:
            fold.ways[path] = None
            for node, entry, trail, stored, is_data in fold.readers:
                self._add(node, as_data(path) if is_data else path, entry, trail, stored)
        return (Attribute(name), fold.step, path[-1])

    def _add(self, node: Node, path: Path, entry: _Entry | None, trail: Trail, stored: bool) -> None:
        if (step := (node, path, entry, stored)) in self._seen:
            return
        self._seen.add(step)
        if len(path) > _LONGEST_PATH:
            self.lose(node)
        elif path and (fold := self._fold_at.get(path[0])):
            is_data = not isinstance(path[0], Attribute)
            fold.readers.append((node, entry, trail, stored, is_data))
            for way in fold.ways:
                self._add(node, as_data(way) if is_data else way, entry, trail, stored)
        else:
            self._pending.append((node, path, entry, trail, stored))


def _is_followed(document: Document) -> bool:
    return document.is_linked_by_name or document.family in LINKED_BY_IMPORT
