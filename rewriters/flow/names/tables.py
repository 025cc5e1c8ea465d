"""Tables whose keys can be followed: one that a loop copies onto an object, and one that gives each key back."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from registry.records import record
from rewriters.flow.names import calls, scopes
from rewriters.languages.nodes import Kind, Node

if TYPE_CHECKING:
    from rewriters.flow.backward.origins import Origins

_CASINGS: dict[str, Callable[[str], str]] = {"": str, "lower": str.lower, "upper": str.upper}


@record
class Copying:
    """`for key, value in table.items(): setattr(owner, key.lower(), value)`."""

    items: Node  # the call of `items`
    owner: Node
    value: Node  # as it is given to `setattr`
    variable: Node  # the same name in the loop's header
    casing: str

    def attribute_for(self, key: str) -> str:
        return _CASINGS[self.casing](key)

    def keys_for(self, attribute: str) -> list[str]:
        spellings = dict.fromkeys([attribute, attribute.upper(), attribute.lower()])
        return [key for key in spellings if self.attribute_for(key) == attribute]


def copying(call: Node) -> Copying | None:
    """What a call of `setattr` copies, if it stands in such a loop."""
    loop, given = call.enclosing(Kind.LOOP), calls.positional(call)
    if not loop or calls.method_name(call) != "setattr" or len(given) != 3:
        return None
    items, pattern = loop.get("value"), loop.get("target")
    if not items or calls.method_name(items) != "items" or not pattern or len(pattern.children) != 2:
        return None
    owner, name, value = given
    casing = calls.method_name(name) if name.kind is Kind.CALL else ""
    key = calls.receiver(name) if casing else name
    if casing not in _CASINGS or not key or key.kind is not Kind.NAME or value.kind is not Kind.NAME:
        return None
    is_the_key = [one for one in scopes.bindings_of(key) if loop.contains(one)] == pattern.children[:1]
    is_the_value = value.name == pattern.children[1].name
    return Copying(items, owner, value, pattern.children[1], casing) if is_the_key and is_the_value else None


def copyings_in(code: Node) -> list[Copying]:
    named = (node.within(Kind.CALL, "callee") for node in code.document.around("setattr", code))
    return [found for call in named if call and (found := copying(call))]


def key_given_back(lookup: Node, origins: "Origins") -> Node | None:
    """The key in `NAMES[name]` or `NAMES.get(name)`, where `NAMES` is `{one: one.value for one in Model}`."""
    if lookup.kind is Kind.INDEX and lookup.slot != "target":
        table, key = lookup.get("object"), lookup.get("key")
    elif lookup.kind is Kind.CALL and calls.method_name(lookup) == "get" and len(lookup.all("arg")) == 1:
        table, key = calls.receiver(lookup), lookup.get("arg")
    else:
        return None
    if not table or table.kind is not Kind.NAME or b".value for " not in table.document.code.utf8:
        return None
    values = origins.of(table)
    return key if values and all(isinstance(one, Node) and gives_keys_back(one) for one in values) else None


def gives_keys_back(table: Node | None) -> bool:
    if not table or table.kind is not Kind.MAP:
        return False
    if table.form == "merge":
        return all(gives_keys_back(side.get("value")) for side in table.children)
    pair = table.get("item") if table.form == "comprehension" else None
    key, value = (pair.get("key"), pair.get("value")) if pair else (None, None)
    return key is not None and value is not None and key.kind is Kind.NAME and value.text == f"{key.name}.value"


def only_serves_lookups(loop: Node, origins: "Origins") -> bool:
    """Whether the loop builds such a table, and nothing but look-ups read it."""
    statement = loop.enclosing(Kind.ASSIGN) if gives_keys_back(loop.parent) else None
    name = statement.get("target") if statement else None
    if not name or name.kind is not Kind.NAME or len(origins.project.holding(name.name, name.document.family)) > 1:
        return False
    readers = ((use.within(Kind.MEMBER, "object") or use).parent for use in scopes.uses_of(name))
    return all(one and key_given_back(one, origins) for one in readers)
