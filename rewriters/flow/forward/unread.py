"""Whether nothing reads a value at all."""

import re

from rewriters.flow.names import scopes
from rewriters.flow.reach import Reach
from rewriters.languages.nodes import Kind, Node

_READS_ANY_LOCAL = re.compile(r"\b(?:locals|vars|arguments|eval|inspect)\b")


def ends_in_unused_parameters(reach: Reach) -> bool:
    """True for a default that is only handed from parameter to parameter, and that the last function ignores."""
    if reach.gaps or reach.arrivals or reach.passages or not reach.holders:
        return False
    is_only_passed = all(_is_passed(place) or place.within(Kind.PARAM, "value") for place in reach.places)
    return is_only_passed and all(map(_is_a_plain_parameter, reach.holders))


def _is_passed(place: Node) -> bool:
    return (place.within(Kind.PAIR, "value") or place).within(Kind.CALL, "arg") is not None


def _is_a_plain_parameter(holder: Node) -> bool:
    """Code that the search cannot see may read one of a decorated function or a stub."""
    if holder.kind is Kind.PAIR:
        return holder.form == "keyword"
    param = holder.within(Kind.PARAM)
    function = param.within(Kind.FUNCTION) if param and not param.form else None
    if not function or function.all("decorator") or scopes.scope_of(holder) is not function:
        return False
    does_something = any(node.kind in (Kind.CALL, Kind.ASSIGN) for node in function.walk())
    is_a_stub = not does_something or "NotImplemented" in function.text
    return not is_a_stub and not _READS_ANY_LOCAL.search(function.text)
