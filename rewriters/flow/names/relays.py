"""Library calls that hand on the model objects that they are given, such as the AI SDK's `wrapLanguageModel`."""

from typing import TYPE_CHECKING

from registry.libraries import Relay, bundled_libraries
from rewriters.flow.names import calls
from rewriters.flow.values import ANY, External, Value, Values
from rewriters.languages.nodes import Kind, Node

if TYPE_CHECKING:
    from rewriters.flow.backward.origins import Origins


def relay_of(call: Node, origins: "Origins") -> Relay | None:
    callees = origins.of(call.get("callee"))
    name = callees[0].name if len(callees) == 1 and isinstance(callees[0], External) else ""
    return bundled_libraries().relays.get(name)


def table_read_by(method: str) -> str | None:
    """The table that a method such as `languageModel` looks its argument up in."""
    return next((one.tables[method] for one in bundled_libraries().relays.values() if method in one.tables), None)


def keys_asked(call: Node, origins: "Origins") -> list[str]:
    """The keys that such a method may be given, with `ANY` for one that is not known."""
    return [ANY if "{}" in text else text for text in origins.texts(call.get("arg"))] or [ANY]


def may_alter_requests(call: Node, relay: Relay, origins: "Origins") -> bool:
    """Whether it has middleware that is not known to leave a request alone."""
    pending: list[Value] = list(origins.member(origins.of(call.get("arg")), relay.middleware, call))
    for value in pending:
        if isinstance(value, Node) and value.kind is Kind.LIST:
            pending += (one for one in origins.member([value], ANY, call) if one not in pending)
        elif isinstance(value, Node) and value.kind is Kind.MAP and not value.children:
            continue
        elif not (isinstance(value, External) and value.name.removesuffix("()") in relay.harmless):
            return True
    return False


def handed_on(call: Node, callees: Values, origins: "Origins") -> Values | None:
    """What a relay, or a look-up in one, gives back. None for any other call."""
    if (relay := relay_of(call, origins)) and relay.wraps:
        return origins.member(origins.of(call.get("arg")), relay.wraps, call) or None
    made = callees[0].calls if len(callees) == 1 and isinstance(callees[0], External) else ()
    relay = relay_of(made[0], origins) if len(made) == 1 else None
    if not relay or not (table := relay.tables.get(calls.method_name(call))):
        return None
    options = origins.of(made[0].get("arg"))
    rows = origins.member(options, table, call)
    found = {key: origins.member(rows, key, call) for key in keys_asked(call, origins)}
    may_fall_back = ANY in found and bool(origins.member(options, relay.fallback, call))
    return None if may_fall_back or not all(found.values()) else tuple(one for row in found.values() for one in row)
