"""Calls that add a parameter to some model object, when ours has left our sight and may be that one."""

import re
from collections.abc import Iterator

from rewriters.flow.names import calls
from rewriters.flow.values import External, Unknown
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node
from rewriters.requests.recognise import Recogniser
from rewriters.requests.request import Request

_LONGEST_CALL = 600


def stray_parameters(request: Request, names: frozenset[str], recogniser: Recogniser) -> list[Node]:
    """The keywords with these names, in calls of its methods on objects that cannot be traced."""
    if not request.form.later or not names or not _leaves_sight(request):
        return []
    memo, key = request.flow.project.memo, ("stray parameters", request.form.later, names, request.call.document.family)
    if key not in memo:
        memo[key] = [pair for pair, call in _keywords(request, names) if _is_untraced(calls.receiver(call), recogniser)]
    return [pair for pair in memo[key] if not any(call.contains(pair) for call in request.later_calls)]


def _leaves_sight(request: Request) -> bool:
    reach = request.flow.reach(request.call)
    is_stored = any(holder.kind is not Kind.NAME for holder in reach.holders)
    return bool(reach.gaps or reach.arrivals) or is_stored or any(one.within(Kind.RETURN) for one in reach.places)


def _keywords(request: Request, names: frozenset[str]) -> Iterator[tuple[Node, Node]]:
    project, family, methods = request.flow.project, request.call.document.family, request.form.later
    called = "|".join(filter(str.isidentifier, methods))
    sign = re.compile(rf"\.(?:{called})\([^;]{{0,{_LONGEST_CALL}}}?\b(?:{'|'.join(sorted(names))})\s*[=:]".encode())
    for document in project.documents(project.matching(sign, names, family)):
        for node in (one for name in sorted(names) for one in document.around(name)):
            pair = node if node.kind is Kind.PAIR else node.within(Kind.PAIR, "key")
            options = pair.within(Kind.MAP) if pair and family is not Family.PYTHON else None
            holder = options or pair
            call = holder.within(Kind.CALL, "arg") if holder else None
            if pair and call and calls.method_name(call) in methods:
                yield pair, call


def _is_untraced(owner: Node | None, recogniser: Recogniser) -> bool:
    values = recogniser.flow.origins.of(owner)
    return not values or any(
        isinstance(one, Unknown) or (isinstance(one, External) and not any(map(recogniser.request, one.calls)))
        for one in values
    )
