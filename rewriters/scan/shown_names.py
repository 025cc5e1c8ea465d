"""Find the local variables that only tell people which model a function's request goes to."""

from collections import defaultdict
from collections.abc import Sequence

from rewriters.flow.names import calls, scopes
from rewriters.languages.document import LINKED_BY_IMPORT
from rewriters.languages.nodes import Kind, Node
from rewriters.requests.sinks import Sink
from rewriters.results import Role
from rewriters.scan.sighting import Sighting

_SHARED_SCOPES = (Kind.MODULE, Kind.CLASS)


def mark(sightings: Sequence[Sighting]) -> None:
    """Such a name is no use of its own. It moves when the one that is sent does."""
    uses = [one for one in sightings if one.role is Role.USE and one.document.family in LINKED_BY_IMPORT]
    sent: dict[str, list[Sighting]] = defaultdict(list)
    for one in (one for one in uses if one.visits):
        sent[one.written.text].append(one)
    for label in (one for one in uses if one.written.text in sent and _is_only_shown(one)):
        function = label.node.enclosing(Kind.FUNCTION)
        named = [one for one in sent[label.written.text] if function and _is_run_by(function, one)]
        if len(named) == 1:
            label.role, label.detail = Role.MENTION, f"a label for the model at {named[0].place}"
            label.label_of, label.diagnostics = named[0], []


def _is_only_shown(sighting: Sighting) -> bool:
    """Whether it is followed to its end, through nothing but local variables, arguments and sentences."""
    found, reach = sighting.destinations, sighting.reach
    if found.visits or found.carriers or found.gaps or found.lookups or found.sinks - {Sink.SHOWS} or reach.passages:
        return False
    names = [one for one in reach.holders if one.form != "keyword"]
    is_local = all(one.kind is Kind.NAME and scopes.scope_of(one).kind not in _SHARED_SCOPES for one in names)
    return is_local and sighting.node.within(Kind.ASSIGN, "value") is not None and len(reach.places) > 1


def _is_run_by(function: Node, sighting: Sighting) -> bool:
    home = sighting.node.enclosing(Kind.FUNCTION)
    called = (calls.method_name(one) for one in function.walk() if one.kind is Kind.CALL)
    return home is not None and (home is function or home.name in called)
