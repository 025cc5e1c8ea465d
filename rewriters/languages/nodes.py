"""The neutral syntax tree that every language is read into.

A node's children are read on first use, so a file costs only as much as the parts that are looked at.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from sys import intern
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from rewriters.diagnostics import Location

if TYPE_CHECKING:
    from rewriters.languages.document import Document


class Kind:
    """Beside each kind: what `name` holds, then the slots of its children.

    It is no Enum, whose members take four times as long to look up on Python 3.11.
    """

    MODULE: ClassVar["Kind"]
    BLOCK: ClassVar["Kind"]  # body, option (its value, where blocks have one)
    FUNCTION: ClassVar["Kind"]  # its name; target, param, decorator, body, receiver (of a Go method)
    CLASS: ClassVar["Kind"]  # its name; target, base, decorator, body
    PARAM: ClassVar["Kind"]  # its name; target, type, value (the default)
    ASSIGN: ClassVar["Kind"]  # target, type, value
    RETURN: ClassVar["Kind"]  # value
    IMPORT: ClassVar["Kind"]  # the module, with the imported member as `form`; target
    LOOP: ClassVar["Kind"]  # target, value, body
    SWITCH: ClassVar["Kind"]  # test, case
    CASE: ClassVar["Kind"]  # operand, body, option (its value, in a switch that has one)
    STRING: ClassVar["Kind"]  # the text between the quotes
    TEMPLATE: ClassVar["Kind"]  # part
    PATTERN: ClassVar["Kind"]  # a regular expression's text
    CONSTANT: ClassVar["Kind"]  # a number, true, false or null as written
    NAME: ClassVar["Kind"]  # the name
    MEMBER: ClassVar["Kind"]  # the attribute or constant key; object, key
    INDEX: ClassVar["Kind"]  # object, key
    CALL: ClassVar["Kind"]  # callee, arg
    PAIR: ClassVar["Kind"]  # the key, or nothing if it is computed; key, value
    SPREAD: ClassVar["Kind"]  # value
    MAP: ClassVar["Kind"]  # item
    LIST: ClassVar["Kind"]  # item
    CHOICE: ClassVar["Kind"]  # option, test
    COMPARE: ClassVar["Kind"]  # the operator; operand
    UNION: ClassVar["Kind"]  # item
    PROSE: ClassVar["Kind"]
    OTHER: ClassVar["Kind"]  # the grammar's own name for it

    def __init__(self, name: str) -> None:
        self.name = name


for _name in Kind.__annotations__:
    setattr(Kind, _name, Kind(_name))


class Span(Protocol):
    @property
    def start_byte(self) -> int: ...
    @property
    def end_byte(self) -> int: ...


Part = Span | Sequence[Span | None] | None


class Unread:
    """A statement that has been marked off in the text, and not parsed."""

    __slots__ = ("defines", "end_byte", "is_function", "start_byte")
    is_extra = False

    def __init__(self, start: int, end: int, defines: str = "", is_function: bool = False) -> None:
        self.start_byte, self.end_byte = start, end
        self.defines = defines  # the name of the function or class that it is
        self.is_function = is_function


Skip = Callable[[Unread], bool]


class Node:
    """`start:end` is the thing itself; `outer` also takes in brackets, casts and the like around it."""

    __slots__ = (
        "_children",
        "_entries",
        "_inner",
        "_parts",
        "document",
        "end",
        "form",
        "kind",
        "name",
        "outer_end",
        "outer_start",
        "parent",
        "slot",
        "start",
    )

    document: "Document"

    def __init__(self, kind: Kind, span: Span | tuple[int, int], name: str = "", form: str = "", **parts: Part) -> None:
        self.kind = kind
        self.start, self.end = span if isinstance(span, tuple) else (span.start_byte, span.end_byte)
        self.outer_start, self.outer_end = self.start, self.end
        self._inner: tuple[int, int] | None = None
        self.name = intern(name)  # most are written many times
        self.form = form
        self.slot = ""
        self.parent: Node | None = None
        self._parts = parts or _NO_PARTS
        self._entries: list[list[Any]] | None = None
        self._children: list[Node] | None = None

    @property
    def outer(self) -> tuple[int, int]:
        return self.outer_start, self.outer_end

    @property
    def inner(self) -> tuple[int, int]:
        """A string without its quotes."""
        return self._inner or (self.start, self.end)

    @property
    def start_byte(self) -> int:
        return self.start

    @property
    def end_byte(self) -> int:
        return self.end

    @property
    def children(self) -> list["Node"]:
        if self._children is None:
            self._children = [entry[3] or self._adopt(entry) for entry in self._entries or self._list_entries()]
        return self._children

    def _list_entries(self) -> list[list[Any]]:
        """Start, slot, part, and the child once it is read. Lists, as there are very many of them."""
        entries: list[list[Any]] = []
        parts: Any
        for slot, parts in self._parts.items():
            if isinstance(parts, (list, tuple)):
                entries += [[part.start_byte, slot, part, None] for part in parts if part is not None]
            elif parts is not None:
                entries.append([parts.start_byte, slot, parts, None])
        entries.sort(key=_START)
        self._entries, self._parts = entries, _NO_PARTS
        return entries

    def _adopt(self, entry: list[Any]) -> "Node":
        start, slot, part, _ = entry
        child = part if isinstance(part, Node) else self.document.read(part)
        if not isinstance(part, Unread):
            end = part.end_byte
            if child.outer_start != start or child.outer_end != end:
                child.outer_start, child.outer_end = min(start, child.start), max(end, child.end)
            entry[2] = None
            if child.start == start:
                entry[0] = child.start  # one number in memory, and not two
        child.slot, child.parent, child.document = slot, self, self.document
        entry[3] = child
        return child

    def get(self, slot: str) -> "Node | None":
        for entry in self._entries or self._list_entries():
            if entry[1] == slot:
                child: Node = entry[3] or self._adopt(entry)
                return child
        return None

    def all(self, slot: str, skip: Skip | None = None) -> list["Node"]:
        """`skip` saves parsing, and is asked only about statements that were marked off as text."""
        entries = self._entries or self._list_entries()
        if skip:
            entries = [entry for entry in entries if not (isinstance(entry[2], Unread) and skip(entry[2]))]
        return [entry[3] or self._adopt(entry) for entry in entries if entry[1] == slot]

    def at(self, offset: int, skip: Skip | None = None) -> "Node":
        """The innermost node over `offset`, short of a statement that is skipped."""
        node = self
        while entries := node._entries or (node._parts and node._list_entries()):
            index = bisect_right(entries, offset, key=_START)
            if not index:
                break
            _, _, part, child = entry = entries[index - 1]
            if (skip or not child) and isinstance(part, Unread) and (offset >= part.end_byte or (skip and skip(part))):
                break
            child = child or node._adopt(entry)
            if offset >= child.outer_end:
                break
            node = child
        return node

    def replace_parts(self, stand_in: Callable[[Span], Span]) -> None:
        """Swap the parser's own nodes in a node that has just been read."""
        for entry in self._entries or (self._list_entries() if self._parts else ()):
            if isinstance(entry[2], Node):
                entry[2].replace_parts(stand_in)
            else:
                entry[2] = stand_in(entry[2])

    def release(self) -> None:
        """Frees a tree that is done with. Its nodes point at each other, and the collector may be off."""
        pending = [self]
        for node in pending:
            pending += (entry[3] for entry in node._entries or () if entry[3])
            node._entries, node._children, node._parts = None, None, _NO_PARTS

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    def enclosing(self, *kinds: Kind) -> "Node | None":
        node = self.parent
        while node and node.kind not in kinds:
            node = node.parent
        return node

    @property
    def function_or_file(self) -> "Node":
        """The function around this node, or the file's root where there is none."""
        return self.enclosing(Kind.FUNCTION) or self.document.root

    def within(self, kind: Kind, *slots: str) -> "Node | None":
        """The parent, if it is of this kind and holds this node in one of these slots."""
        parent = self.parent
        return parent if parent and parent.kind is kind and (not slots or self.slot in slots) else None

    def walk(self, stop_at: tuple[Kind, ...] = ()) -> Iterator["Node"]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if node is self or node.kind not in stop_at:
                pending += reversed(node.children)

    def contains(self, other: "Node") -> bool:
        return self.document is other.document and self.outer_start <= other.start and other.end <= self.outer_end

    @property
    def text(self) -> str:
        return self.document.code.slice(self.start, self.end)

    @property
    def place(self) -> str:
        return self.document.place(self.start)

    @property
    def location(self) -> Location:
        return self.document.location(self.start)

    def __repr__(self) -> str:
        return f"<{self.kind.name} {self.name!r} {self.start}:{self.end}>"


_START = itemgetter(0)
_NO_PARTS: dict[str, Part] = {}


def string(span: Span | tuple[int, int], code: bytes, start: int, end: int) -> Node:
    node = Node(Kind.STRING, span, code[start:end].decode(errors="replace"))
    node._inner = (start, end)
    return node


IMPORTS = "imports"  # the form of a statement whose children are IMPORT nodes
WRAPPER = "wrapper"  # the form of a CHOICE that only converts its one option
SPACED = "spaced"  # the form of a LIST with spaces between its items
UNBRACKETED = "unbracketed"  # the form of a CALL, or of its keywords as a MAP, that Ruby writes without brackets
FIXED = "fixed"  # the form of a LIST that cannot simply be given one more item
TESTS = "tests"  # the form of a FUNCTION or CLASS that is compiled only for tests
RECEIVER = "receiver"  # the form of a BLOCK whose statements fill an object without naming it, as after `apply`
