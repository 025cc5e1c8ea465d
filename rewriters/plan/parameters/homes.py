"""Where in a request's code a parameter can be written, and what can be moved about there."""

from rewriters.flow.backward.origins import Origins
from rewriters.flow.evidence import ALIASES
from rewriters.flow.names import calls
from rewriters.flow.reach import Path
from rewriters.languages.document import Family
from rewriters.languages.editing import layout
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.parameters.step import Step
from rewriters.requests.entries import Entry
from rewriters.requests.request import Request

_DEEPEST = 2
_TEXT_METHODS = frozenset(["lower", "casefold", "strip", "startswith", "endswith"])
_PURE_CALLS = frozenset(["float", "int", "Number", "parseFloat", "parseInt", "get", "getenv", "getattr", "min", "max"])


def homes_for(request: Request, path: Path) -> tuple[list[Node], Path]:
    """Find the deepest objects on a path that exist, and the rest of the path. With no object, it cannot be written."""
    depth = next((index for index in range(len(path) - 1, 0, -1) if _is_there(request, path[:index])), 0)
    key, containers = path[depth], request.fields(path[:depth]).containers
    is_writable = all(home.document.family is not Family.DATA and layout.has_brackets(home) for home in containers)
    is_next_argument = key == f"#{len(request.call.all('arg'))}"
    if (
        not containers
        or not is_writable
        or (request.at(path[: depth + 1]) and path not in request.model_paths())  # a later call may name another
        or (key.startswith("#") and not is_next_argument)
    ):
        return [], path[depth:]
    return containers if depth else _beside_model(request, containers), path[depth:]


def _is_there(request: Request, path: Path) -> bool:
    fields = request.fields(path)
    return bool(fields.containers or fields.unseen)


def _beside_model(request: Request, homes: list[Node]) -> list[Node]:
    """In `create(**params)`, a new parameter goes into the object that names the model."""
    holders = {entry.node.parent for entry in request.model_entries()}
    holder = holders.pop() if len(holders) == 1 else None
    if holder and _is_the_only_caller(holder, request):
        return [holder]
    if (
        not holder
        or not layout.has_brackets(holder)
        or any(arg.kind is not Kind.SPREAD for arg in request.call.all("arg"))
    ):
        return homes
    is_near = holder.document is request.call.document and holder.enclosing(Kind.FUNCTION) is request.call.enclosing(
        Kind.FUNCTION
    )
    # Another call that spreads it would get the keyword twice.
    takers = {arrival.call for arrival in request.evidence.follow(holder, ("model",), ALIASES).arrivals}
    return [holder] if is_near and takers == {request.call} else homes


def _is_the_only_caller(call: Node, request: Request) -> bool:
    """Whether the request is a wrapper's, and takes its `**kwargs` from this call alone."""
    is_a_caller = call.kind is Kind.CALL and call is not request.call and bool(request.flow.origins.callees(call))
    return is_a_caller and not request.unseen and all(entry.is_certain for entry in request.model_entries())


def path_beside(step: Step, entry: Entry) -> Path:
    """The path to the new key from the object that has the old one. Empty if it belongs in another object."""
    request, change = step.request, step.change
    if step.detour:
        homes_of_detour, rest = homes_for(request, step.detour)
        return rest if homes_of_detour == [entry.node.parent] else ()
    homes = [path[:-1] for path in request.paths(change.param) if entry in request.at(path)]
    return next((path[-1:] for path in request.paths(change.to) if path[:-1] in homes), ())


def is_pure(expression: Node) -> bool:
    effects = (one for one in expression.walk() if one.kind in (Kind.CALL, Kind.ASSIGN))
    return all(calls.method_name(one) in _PURE_CALLS for one in effects)


def only_tests_text(expression: Node, origins: Origins, depth: int = 0) -> bool:
    """Whether it calls nothing but a Python function of the repository that looks at a text, as `is_search(model)`."""
    made = [one for one in expression.walk() if one.kind in (Kind.CALL, Kind.ASSIGN)]
    functions = origins.callees(made[0]) if len(made) == 1 and made[0].kind is Kind.CALL else []
    inside = [one for function in functions for one in function.walk()]

    def is_a_test(call: Node) -> bool:
        is_handed_on = depth < _DEEPEST and only_tests_text(call, origins, depth + 1)
        return calls.method_name(call) in _TEXT_METHODS or is_handed_on

    has_effects = any(
        (one.kind is Kind.CALL and not is_a_test(one))
        or (one.slot == "target" and one.kind is not Kind.NAME)
        or one.name in ("raise_statement", "assert_statement", "global_statement", "nonlocal_statement")
        for one in inside
    )
    return expression.document.family is Family.PYTHON and bool(functions) and not has_effects
