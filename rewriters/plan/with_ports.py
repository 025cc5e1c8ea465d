"""Plan the moves, and then the ports that some of them need. The ports' code is loaded only if one is asked for."""

from collections.abc import Mapping, Sequence
from functools import partial

from rewriters.languages.nodes import Node
from rewriters.options import Progress, silent
from rewriters.plan.draft import Draft, Use
from rewriters.plan.planner import Planner
from rewriters.repository import Reading
from rewriters.results import Fix

_MOST_PORTS_OF_A_CALL = 4


def plan_with_ports(
    planner: Planner,
    reading: Reading,
    uses: Sequence[Use],
    notices: Sequence[Fix],
    progress: Progress,
    rounds: int = _MOST_PORTS_OF_A_CALL,
    beside: Mapping[Node, str] | None = None,
) -> list[Draft]:
    """`notices` are those that a port may settle."""
    drafts = planner.plan(uses, progress, beside)
    asked = [(name, request, draft) for draft in drafts for name, request in planner.ports_asked_for(draft)]
    if not rounds or not (asked or notices):
        return drafts
    from rewriters.plan.ports.porting import Porter

    progress("Porting calls", 0, 1)
    return Porter(reading, uses, partial(_plan_again, rounds=rounds - 1)).with_ports(drafts, asked, notices)


def _plan_again(reading: Reading, uses: Sequence[Use], rounds: int) -> list[Draft]:
    planner = Planner(reading.analysis, reading.sightings)
    return plan_with_ports(planner, reading, uses, (), silent, rounds)
