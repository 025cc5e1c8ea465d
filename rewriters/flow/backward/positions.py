"""Where an item stands in a list, or an argument in a call, when spreads come before it."""

from collections.abc import Iterator
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from rewriters.flow.names import calls
from rewriters.flow.values import ANY, nodes
from rewriters.languages.nodes import Kind, Node

if TYPE_CHECKING:
    from rewriters.flow.backward.origins import Origins

_LONGEST_COUNTED = 100
_FURTHEST_SHIFTED = 5


class Position(NamedTuple):
    first: int
    is_exact: bool = True  # otherwise it is `first` or any later one

    def plus(self, step: str) -> "Position":
        """Of an item inside what is spread here."""
        if not step.isdecimal():
            return Position(self.first, False)
        if self.first and self.first + int(step) > _FURTHEST_SHIFTED:  # or `xs = [x, *xs]` would count for ever
            return Position(_FURTHEST_SHIFTED, False)
        return Position(self.first + int(step), self.is_exact)

    def minus(self, count: int) -> "Position | None":
        """Among those that remain once `count` are taken from the front."""
        return None if self.is_exact and self.first < count else Position(max(self.first - count, 0), self.is_exact)

    def may_be(self, other: "Position") -> bool:
        low, high = sorted((self, other))
        return low.first == high.first or not low.is_exact

    @property
    def as_item(self) -> str:
        return str(self.first) if self.is_exact else ANY

    @property
    def as_argument(self) -> str:
        return f"#{self.first}" if self.is_exact else f"#{self.first}+"


def is_argument(step: str) -> bool:
    """A key of a table, such as a colour, can start with the same sign."""
    return step.startswith("#") and step[1:].removesuffix("+").isdecimal()


def of_argument(step: str) -> Position:
    return Position(int(step.strip("#+")), not step.endswith("+"))


def positions(container: Node, origins: "Origins") -> Iterator[tuple[Node, Position]]:
    """A list's items, or a call's arguments other than keywords."""
    position = Position(0, container.form != "comprehension")
    for item in container.all("arg" if container.kind is Kind.CALL else "item"):
        if item.kind is Kind.PAIR or item.form == "**":
            continue
        yield item, position
        size = length(item.get("value"), origins) if item.kind is Kind.SPREAD else 1
        position = Position(position.first + (size or 0), position.is_exact and size is not None)


def position_of(item: Node, container: Node, origins: "Origins") -> Position:
    if len(container.children) >= _LONGEST_COUNTED and container.kind is Kind.LIST:
        return Position(0, False)
    return next((position for one, position in positions(container, origins) if one is item), Position(0, False))


def length(listed: Node | None, origins: "Origins") -> int | None:
    """None unless it is the same in every run."""
    values = origins.of(listed)
    lists = [one for one in nodes(values, Kind.LIST) if is_written_out(one)]
    sizes = {len(one.all("item")) for one in lists}
    return sizes.pop() if len(sizes) == 1 and len(lists) == len(values) else None


def from_start(key: str, listed: Node | None, origins: "Origins") -> str:
    """An index from the end stays as it is where the length is not known."""
    size = length(listed, origins) if key.startswith("-") and key[1:].isdecimal() else None
    return key if size is None else str(size + int(key))


def is_written_out(listed: Node) -> bool:
    return listed.form != "comprehension" and all(item.kind is not Kind.SPREAD for item in listed.all("item"))


def in_pattern(item: Node, pattern: Node) -> str:
    """The index that a target of unpacking takes. After a star, it counts from the end."""
    index = pattern.children.index(item)
    is_after_star = any(one.kind is Kind.SPREAD for one in pattern.children[:index])
    return str(index - len(pattern.children) if is_after_star else index)


def by_position(function: Node) -> list[Node]:
    """The parameters that come before any star."""
    return list(takewhile(lambda param: not param.form.startswith("*"), calls.parameters(function)))


def skipped(call: Node, callee: Node, origins: "Origins") -> int:
    """How many arguments come before the callee's first, as in `Base.method(self, x)` or `partial(work, x)`."""
    function, before = calls.handed(call)
    if function and not origins.callees(call):
        return before
    params = callee.all("param")
    is_method = bool(params) and params[0].name == "self" and calls.method_name(call) == callee.name
    return int(is_method and bool(nodes(origins.of(calls.receiver(call)), Kind.CLASS)))
