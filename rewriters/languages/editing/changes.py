"""What the planner may ask of a writer. None of it is source text: each language spells it in its own way."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from registry.records import record
from rewriters.languages.nodes import Kind, Node


@record
class Keep:
    """An expression that is already written. Where it stays in place, no edit touches its bytes."""

    node: Node


@record
class Copy:
    """Something that is already written, such as a table's row, with other texts or figures in some spans."""

    node: Node
    swaps: Sequence[tuple[int, int, str]]

    @classmethod
    def of_string(cls, literal: Node, text: str) -> "Copy":
        """Another string in the quotes that this one has."""
        return cls(literal, [(*literal.inner, text)])

    @property
    def text(self) -> str:
        code, text, done = self.node.document.code, "", self.node.start
        for start, end, replacement in sorted(self.swaps):
            text, done = text + code.slice(done, start) + replacement, end
        return (text + code.slice(done, self.node.end)).rstrip()


@record
class Spelled:
    """Code that is in the file's language already, such as a library's own word for a value."""

    text: str


@record
class JoinedText:
    """The text of a reply's content blocks, whatever else is among them."""

    blocks: Node


@record
class IsOneOf:
    """A test of whether an expression holds one of these texts."""

    subject: Keep | Copy
    texts: Sequence[str]


@record
class Mapped:
    """The new name of the text that an expression holds. Any other text stays as it is, or becomes `otherwise`."""

    subject: Keep | Copy
    names: Mapping[str, str]
    otherwise: str = ""

    @property
    def needs_brackets(self) -> bool:
        """Whether its subject could fall apart beside an operator."""
        node = self.subject.node
        is_one_term = node.kind in (Kind.NAME, Kind.MEMBER, Kind.INDEX, Kind.CALL)
        return isinstance(self.subject, Keep) and not (is_one_term and node.outer == (node.start, node.end))


Value: TypeAlias = (
    "str | bool | float | Mapping[str, Value] | list[Value] | Keep | Copy | Spelled | JoinedText | IsOneOf | Mapped"
)


@record
class Pair:
    """A named argument of a call, or an entry of an object."""

    name: str
    value: Value
    is_untyped: bool = False  # the object's declared type has no such key, or no such value for it


@record
class EnumMember:
    name: str
    value: Value


@record
class ByModel:
    """Entries of a call or an object that depend on the model: a conditional, spread into its container."""

    model: Keep | Copy
    cases: Sequence[tuple[Sequence[str], Mapping[str, Value]]]  # the models' names, and the entries for those
    otherwise: Mapping[str, Value]
    untyped: frozenset[str] = frozenset()  # the keys that the object's declared type does not take


@record
class Helper:
    """A function that returns the entries for the model that it is given."""

    name: str
    params: Sequence[str]  # the model, then the values that differ from call to call
    body: ByModel


@record
class HelperCall:
    """A call of a `Helper`, spread into its container."""

    name: str
    model: Keep | Copy
    values: Mapping[str, Keep]


Item: TypeAlias = "Pair | EnumMember | ByModel | HelperCall | Value"


@record
class Rename:
    entry: Node  # a pair, an attribute or constant key of an object, or a key by itself
    name: str
    why: str


@record
class SetValue:
    old: Node  # it goes with the brackets, casts and `await` around it
    new: Value
    why: str


@record
class Remove:
    item: Node  # of a call, an object or a list
    why: str


@record
class Add:
    container: Node  # a call, an object, a list, a union or an enum
    item: Item
    why: str
    below: Node | None = None  # where items are lines with no brackets around them, the one that it follows


Change = Rename | SetValue | Remove | Add
