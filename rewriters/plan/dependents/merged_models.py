"""Two models that the code tells apart, and that would become the same one."""

from collections.abc import Iterable, Iterator, Mapping

from rewriters.diagnostics import Code, Diagnostic, report
from rewriters.files.kinds import is_test
from rewriters.flow.backward.origins import Origins
from rewriters.flow.names import classes
from rewriters.flow.values import nodes
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.draft import Use
from rewriters.scan.conditions import tests_on

_LONGEST_LIST = 100


class Collisions:
    def __init__(self, origins: Origins, moving: Mapping[Node, str]) -> None:
        """`moving` has the new value of every use in the plan."""
        self._origins = origins
        self._moving = moving

    def check(self, use: Use) -> Iterator[Diagnostic]:
        sighting = use.sighting
        for place, trail in sighting.reach.places.items() if not sighting.written.is_url else ():
            old, new = (trail.prefix + text for text in use.whole_texts)
            if place is not sighting.node:
                yield from self._as_key(place, new)
            if sighting.is_whole and not trail.is_guess and not is_test(place.document.path):
                yield from self._doubts(place, sighting.node, old, new)

    def _as_key(self, place: Node, new: str) -> Iterator[Diagnostic]:
        """A constant that is a table's key or a case's label takes its row along."""
        row = place.within(Kind.PAIR, "key") or place.within(Kind.CASE, "operand")
        if not row or not row.parent:
            return
        labels = (label for one in row.parent.children for label in one.all(place.slot) if label is not place)
        if any(self._moving.get(literal, literal.name) == new for literal in self._literals(labels)):
            yield report(Code.KEYS_COLLIDE, place)
        elif row.kind is Kind.PAIR and any(node.kind is Kind.CONSTANT for node in row.walk()):
            yield report(Code.ROW_KEEPS_FIGURES, row)

    def _doubts(self, place: Node, own: Node, old: str, new: str) -> Iterator[Diagnostic]:
        listed = place.within(Kind.LIST, "item")
        is_a_list = (
            listed
            and (listed.form != "bare" or (place is own and not _is_unpacked(listed)))
            and len(listed.children) < _LONGEST_LIST
        )
        if listed and is_a_list and self._joins((item for item in listed.children if item is not place), old, new):
            yield report(Code.MODELS_MERGE, listed)
        for test in tests_on(place):
            items = (item for one in test.against for item in nodes(self._origins.of(one), Kind.LIST))
            others = [*test.against, *(item for one in items for item in one.children[:_LONGEST_LIST])]
            if test.how in ("==", "in") and self._joins(others, old, new, only_moving=True):
                yield report(Code.MODELS_MERGE, test.node)
        member = place.within(Kind.ASSIGN, "value")
        if member and (enum := member.within(Kind.CLASS)) and classes.is_enum(enum):
            values = (one.get("value") for one in enum.all("body") if one is not member)
            if self._joins(filter(None, values), old, new):
                yield report(Code.MODELS_MERGE, enum)

    def _joins(self, others: Iterable[Node], old: str, new: str, only_moving: bool = False) -> bool:
        """Whether one of them is another model now, and the same one afterwards."""
        return any(
            literal.name != old and self._moving.get(literal, "" if only_moving else literal.name) == new
            for literal in self._literals(others)
        )

    def _literals(self, expressions: Iterable[Node]) -> Iterator[Node]:
        return (value for one in expressions for value in nodes(self._origins.of(one), Kind.STRING))


def _is_unpacked(values: Node) -> bool:
    statement = values.within(Kind.ASSIGN, "value")
    target = statement.get("target") if statement else None
    return target is not None and target.kind is Kind.LIST
