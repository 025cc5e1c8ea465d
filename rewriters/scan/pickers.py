"""Lists of choices from which the model that is sent is taken, so that each choice is in use."""

from collections import defaultdict
from collections.abc import Sequence

from rewriters.files.kinds import is_test
from rewriters.languages.document import LINKED_BY_IMPORT, Family
from rewriters.languages.editing import layout
from rewriters.languages.nodes import Kind, Node
from rewriters.project import Project
from rewriters.requests.sinks import Sink
from rewriters.results import Role
from rewriters.scan import catalogs, naming
from rewriters.scan.conditions import tests_on
from rewriters.scan.sighting import Sighting


def mark(sightings: Sequence[Sighting], project: Project) -> None:
    """Give each choice of a picker, and the default that it starts on, that picker."""
    uses: dict[str, list[Sighting]] = defaultdict(list)
    for sighting in sightings:
        if sighting.role is Role.USE:
            uses[sighting.written.text].append(sighting)
    lists: dict[Node, list[Sighting]] = defaultdict(list)
    for sighting in sightings:
        if sighting.references:
            entries = filter(None, map(entry_of, sighting.references.chosen))
            offered = (one.parent for one in entries if one.kind in (Kind.MAP, Kind.LIST) or _is_picked(sighting))
            sighting.picker = next(offered, None)
        elif sighting.role is Role.CATALOG and (entry := entry_of(sighting.node)) and entry.parent:
            lists[entry.parent].append(sighting)
    for picker, choices in lists.items():
        defaults = [use for one in choices for use in uses.get(one.written.text, ()) if _is_compared(one, use)]
        setting = defaults[0].place if defaults else _first_is_taken_at(picker, project)
        for choice in choices:
            if choice.severity.needs_fix and (setting or _is_picked(choice)):
                place = choice.visits[0].request.place if choice.visits else setting
                purpose = "the request" if choice.visits else "the setting"
                choice.role, choice.detail, choice.picker = Role.USE, f"a choice for {purpose} at {place}", picker
        for default in defaults:
            default.picker = picker


def entry_of(value: Node) -> Node | None:
    """The item of a list that offers this model: the value itself, or a row that has it beside its label."""
    pair = value.within(Kind.PAIR, "value")
    if pair and catalogs.is_secondary(pair.name):
        return None
    entry = naming.row_of(pair or value) or value
    listed = entry.within(Kind.LIST, "item")
    if not listed or entry.kind is Kind.CALL or not layout.has_brackets(listed) or is_test(value.document.path):
        return None
    if any(node.kind is Kind.CONSTANT and node.name[:1].isdigit() for node in entry.walk()):
        return None  # a row with figures describes its model, and would be wrong for another
    return None if any(map(naming.is_tried_in_turn, naming.names_above(value)[:2])) else entry


def _first_is_taken_at(picker: Node, project: Project) -> str:
    """Where code takes a default from the start of a data file's list, which it reads by its key."""
    pair = picker.within(Kind.PAIR, "value")
    if not pair or picker.document.family is not Family.DATA or not naming.names_a_model(pair.name):
        return ""
    if not project.holding(picker.document.path.rpartition("/")[2], *LINKED_BY_IMPORT):
        return ""
    holding = project.holding(pair.name, *LINKED_BY_IMPORT)
    for document in project.documents(path for path in holding if not is_test(path)):
        for word in document.around(pair.name):
            first = (word.within(Kind.MEMBER, "key") or word).within(Kind.MEMBER, "object")
            if first and first.name == "0":
                return first.place
    return ""


def _is_picked(choice: Sighting) -> bool:
    return any(visit.trail.is_picked and not visit.trail.is_guess for visit in choice.visits)


def _is_compared(choice: Sighting, default: Sighting) -> bool:
    """Whether code goes through the choices to select this default. A list that is only searched offers nothing."""
    if not choice.destinations.gaps_in_code and Sink.STORES not in choice.destinations.sinks:
        return False
    tests = (test for place in choice.reach.places for test in tests_on(place) if test.how == "==")
    return any(other in default.reach.places for test in tests for other in test.against)
