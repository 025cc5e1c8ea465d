"""A promise that is made by hand, as in `new Promise((resolve) => resolve(value))`, stands for that value."""

from rewriters.flow.names import calls, scopes
from rewriters.languages.nodes import Kind, Node


def settled_by(call: Node) -> Node | None:
    """The promise that this call of its `resolve` gives a result."""
    callee = call.get("callee")
    bindings = scopes.bindings_of(callee) if callee and callee.kind is Kind.NAME else []
    promise = bindings[0].enclosing(Kind.CALL) if len(bindings) == 1 else None
    return promise if promise and _resolver_of(promise) is bindings[0] else None


def results_of(promise: Node) -> list[Node]:
    """What its `resolve` is called with. Empty if that function is also handed to other code."""
    resolver = _resolver_of(promise)
    settlings = [use.within(Kind.CALL, "callee") for use in scopes.uses_of(resolver)] if resolver else []
    if not all(settlings):
        return []
    return [result for call in settlings if call for result in calls.positional(call)[:1]]


def _resolver_of(promise: Node) -> Node | None:
    executor = promise.get("arg") if calls.dotted(promise.get("callee")) == "Promise" else None
    first = executor.get("param") if executor and executor.kind is Kind.FUNCTION else None
    return first.get("target") if first else None
