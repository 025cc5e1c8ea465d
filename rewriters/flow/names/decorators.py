"""Whether a decorator of the repository's own leaves a function's arguments and its result alone."""

from typing import TYPE_CHECKING

from rewriters.flow.names import calls, scopes
from rewriters.flow.values import nodes
from rewriters.languages.nodes import Kind, Node

if TYPE_CHECKING:
    from rewriters.flow.backward.origins import Origins


def only_passes_through(mark: Node, origins: "Origins") -> bool:
    """True for a retry or a timer, whose wrapper returns `function(*args, **kwargs)`."""
    values = origins.of(mark)
    decorators = nodes(values, Kind.FUNCTION)
    return bool(decorators) and len(decorators) == len(values) and all(map(_passes_through, decorators))


def _passes_through(decorator: Node) -> bool:
    params = decorator.all("param")
    uses = _uses(params[0]) if len(params) == 1 else []
    made = [call for use in uses if (call := use.within(Kind.CALL, "callee"))]
    others = (use for use in uses if use.slot != "callee")
    return bool(made) and all(map(_only_describes, others)) and all(_forwards(call, made) for call in made)


def _only_describes(use: Node) -> bool:
    call, member = use.within(Kind.CALL, "arg"), use.within(Kind.MEMBER, "object")
    return bool((call and calls.method_name(call) == "wraps") or (member and member.name in ("__name__", "__doc__")))


def _forwards(call: Node, all_calls: list[Node]) -> bool:
    wrapper = call.enclosing(Kind.FUNCTION)
    if not wrapper or [one.form for one in wrapper.all("param")] != ["*", "**"]:
        return False
    if [one.form for one in call.all("arg")] != ["*", "**"]:
        return False
    spreads = [use.within(Kind.SPREAD) for param in wrapper.all("param") for use in _uses(param)]
    is_untouched = len(spreads) == 2 * len(all_calls) and all(one and one.parent in all_calls for one in spreads)
    statement = call.within(Kind.ASSIGN, "value")
    results = _uses(statement) if statement else [call]
    return is_untouched and bool(results) and all(one.within(Kind.RETURN) for one in (*results, *_uses(wrapper)))


def _uses(definition: Node) -> list[Node]:
    target = definition.get("target")
    return list(scopes.uses_of(target)) if target and target.kind is Kind.NAME else []
