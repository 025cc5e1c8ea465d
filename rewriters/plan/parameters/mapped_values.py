"""Give new names to the values of a parameter that is chosen at run time."""

from rewriters.flow.evidence import ALIASES
from rewriters.flow.reach import Reach
from rewriters.flow.values import nodes
from rewriters.languages.editing.changes import Keep, Mapped
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.parameters.homes import is_pure
from rewriters.plan.parameters.step import Step
from rewriters.requests.entries import Entry
from rewriters.scan.conditions import table_keyed_by, tests_on

_ONLY_HAND_IT_ON = (Kind.ASSIGN, Kind.PARAM, Kind.PAIR, Kind.CALL, Kind.CHOICE)


def literals_to_edit(step: Step, entry: Entry) -> list[Node]:
    """The literals with the old names, if the value has no other source and nothing else reads them."""
    request, origins = step.request, step.request.flow.origins.of(entry.value)
    literals = nodes(origins, Kind.STRING)
    if step.guard or len(literals) < len(origins):
        return []
    old = [one for one in literals if one.name in dict(step.change.names)]
    return old if all(_goes_only_to(request.evidence.follow(one, (), ALIASES), request.call) for one in old) else []


def _goes_only_to(reach: Reach, call: Node) -> bool:
    """A declared type counts as a reader, since it may list the old names."""
    types = (one.parent.get("type") for one in reach.holders if one.parent)
    is_typed = any(one and one.text not in ("str", "string") for one in types)
    is_handed_on = all(map(_is_only_handed_on, reach.places))
    is_in_a_container = any(one.kind in (Kind.MAP, Kind.LIST) and not call.contains(one) for one in reach.passages)
    is_sent_elsewhere = any(one.call is not call for one in reach.arrivals)
    return is_handed_on and not (reach.gaps or is_typed or is_in_a_container or is_sent_elsewhere)


def _is_only_handed_on(place: Node) -> bool:
    is_cast = place.outer != (place.start, place.end)
    is_looked_at = bool(tests_on(place) or table_keyed_by(place))
    return place.parent is not None and place.parent.kind in _ONLY_HAND_IT_ON and not is_cast and not is_looked_at


def look_up(step: Step, entry: Entry, value: Node) -> Mapped | None:
    """None if it would have to work out twice a value that may have effects."""
    names, given = dict(step.change.names), step.request.read([entry])
    if not given.is_open and all(one in names for one in given.constants) and len(names) == 2:
        first, last = names.items()
        return Mapped(Keep(value), dict([first]), otherwise=last[1])
    return Mapped(Keep(value), names) if is_pure(value) else None
