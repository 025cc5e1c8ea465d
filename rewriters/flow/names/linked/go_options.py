"""Go's functional options, as in `New(WithModel(x), opts...)`: which a call is given, and which calls take one."""

from collections.abc import Iterator
from dataclasses import replace

from registry.patterns import lazy_pattern
from rewriters.flow.names import calls, scopes
from rewriters.languages import parts
from rewriters.languages.nodes import Kind, Node
from rewriters.languages.parts import Part, Style

_OPTION = lazy_pattern(r"With[A-Z]\w*")
_SETS_ANY_KEY = "WithJSONSet"


def is_an_option(node: Node) -> bool:
    is_a_call = node.kind is Kind.CALL and node.document.language == "go"
    return is_a_call and bool(_OPTION.fullmatch(calls.method_name(node)))


def parts_given_to(call: Node) -> list[Part]:
    found = (_as_a_part(one) for one in _options_in(call.all("arg"), set()) if is_an_option(one))
    return [part for part in found if part]


def unseen_in(call: Node) -> list[Node]:
    """The lists of options that are made out of sight."""
    spreads = [one for one in call.all("arg") if one.kind is Kind.SPREAD]
    return [one for one in _options_in(spreads, set()) if not is_an_option(one)]


def _as_a_part(option: Node) -> Part | None:
    arguments, holder = option.all("arg"), option.parent or option
    if calls.method_name(option) == _SETS_ANY_KEY and arguments[1:] and arguments[0].kind is Kind.STRING:
        return Part(arguments[0].name, option, holder, arguments[0].inner, arguments[1], Style.ITEM)
    part = parts.part_at(option)
    return replace(part, owner=holder, style=Style.ITEM) if part else None


def _options_in(values: list[Node], seen: set[Node]) -> Iterator[Node]:
    """Look through lists, variables and `append`. What cannot be looked through is given as it is."""
    for value in (one for one in values if one not in seen):
        seen.add(value)
        statements = [one.within(Kind.ASSIGN, "target") for one in scopes.bindings_of(value)]
        if value.kind in (Kind.SPREAD, Kind.LIST, Kind.MAP):
            yield from _options_in(value.children, seen)
        elif _is_an_append(value):
            yield from _options_in(value.all("arg"), seen)
        elif statements and all(statements):
            yield from _options_in([held for one in statements if one for held in one.all("value")], seen)
        elif calls.method_name(value) != "make":
            yield value


def calls_taking(option: Node) -> list[Node]:
    found, holders = [], [option]
    for holder in holders:
        parent = holder.parent
        if parent and (parent.kind in (Kind.SPREAD, Kind.LIST) or _is_an_append(parent)):
            holders.append(parent)
        elif parent and holder.within(Kind.ASSIGN, "value") and (target := parent.get("target")):
            holders += [use for use in scopes.uses_of(target) if use not in holders]
        elif parent and holder.slot == "arg":
            found.append(parent)
    return found


def _is_an_append(node: Node) -> bool:
    return node.kind is Kind.CALL and calls.dotted(node.get("callee")) == "append"
