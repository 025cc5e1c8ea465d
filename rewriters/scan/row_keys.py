"""Tell a name that only looks up a row from the model in that row, which is what gets sent."""

from collections import defaultdict
from collections.abc import Sequence

from rewriters.analysis import Analysis
from rewriters.diagnostics import Code
from rewriters.flow.values import nodes
from rewriters.languages.nodes import Kind, Node
from rewriters.results import Role
from rewriters.scan import catalogs, naming
from rewriters.scan.conditions import table_keyed_by
from rewriters.scan.sighting import Sighting


def mark(sightings: Sequence[Sighting], analysis: Analysis) -> None:
    """An ID that is the application's own name for a row is not a use, since moving it would lose the row."""
    sent = [one for one in sightings if one.role is Role.USE and _is_sent(one)]
    rows: dict[str, list[tuple[Node, Sighting]]] = defaultdict(list)
    for value in sent:
        if row := row_of(value):
            for name in [row.name] if row.name else (one.name for one in _constants_keying(row, analysis)):
                rows[name].append((row, value))
    for sighting in sightings:
        if sighting.role is not Role.USE or sighting.visits or _may_be_sent_unseen(sighting):
            continue
        for row, value in rows.get(sighting.node.name, ()):
            if not row.contains(sighting.node) and _is_its_key(sighting, row, value, analysis):
                sighting.role, sighting.detail = Role.MENTION, f"the key of the row at {row.place}, whose value is sent"
                sighting.is_presumed = False
                sighting.diagnostics = [one for one in sighting.diagnostics if one.code is not Code.PRESUMED_USE]
                break


def _constants_keying(row: Node, analysis: Analysis) -> list[Node]:
    """The texts behind a key that is a constant's name, as in `[Model.HAIKU]: "..."`."""
    return nodes(analysis.origins.of(row.get("key")), Kind.STRING)


def _is_sent(sighting: Sighting) -> bool:
    return any(not visit.trail.is_guess for visit in sighting.visits)


def row_of(value: Sighting) -> Node | None:
    """The row whose value this is, or whose own model it names. A fallback is sent after its key, and not for it."""
    pair = value.node.within(Kind.PAIR, "value")
    if not pair or not pair.parent or any(map(naming.is_tried_in_turn, naming.names_above(value.node))):
        return None
    if not naming.names_a_model(pair.name):
        return pair
    return None if catalogs.is_secondary(pair.name) else pair.parent.within(Kind.PAIR, "value")


def _may_be_sent_unseen(sighting: Sighting) -> bool:
    found = sighting.destinations
    given = (arrival.path for arrival in found.strangers)
    return bool(found.carriers) or any(len(path) == 1 and naming.names_a_model(path[0]) for path in given)


def _is_its_key(sighting: Sighting, row: Node, value: Sighting, analysis: Analysis) -> bool:
    tables = filter(None, map(table_keyed_by, sighting.reach.places))
    is_looked_up = any(row.parent in nodes(analysis.origins.of(table), Kind.MAP) for table in tables)
    has_a_model_field = value.node.parent is not row
    if is_looked_up:
        is_its_constant = not row.name and _constants_keying(row, analysis) == [sighting.node]
        return has_a_model_field or is_its_constant or not sighting.destinations.strangers
    # A page's script names the server's rows, and no search follows a value from one to the other.
    is_beside = not analysis.project.applications.are_apart(sighting.document.path, row.document.path)
    return has_a_model_field and is_beside and sighting.document.host is not None
