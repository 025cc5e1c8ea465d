"""What makes an object that is kept in a variable or a field, in the languages that are linked by name."""

from rewriters.files.kinds import is_test
from rewriters.flow.names import calls, scopes
from rewriters.flow.names.linked import linked_calls
from rewriters.flow.names.linked.fields import Fields
from rewriters.flow.names.linked.packages import Packages
from rewriters.languages import parts
from rewriters.languages.nodes import Kind, Node

_DEEPEST = 5


def all_makers(expression: Node, names: Packages, fields: Fields, depth: int = 0) -> list[Node]:
    """The literals and library calls behind an expression. Empty unless every one of them is in sight."""
    expression = parts.bare(expression)
    callees = linked_calls.callees(expression, names) if expression.kind is Kind.CALL else []
    if expression.kind in (Kind.MAP, Kind.CALL) and not callees:
        return [expression]
    values = _results_of(callees) if callees else _values_of(expression, names, fields)
    given = (one for one in values if one.text != "null") if depth < _DEEPEST else ()
    found = [all_makers(one, names, fields, depth + 1) for one in given]
    return list(dict.fromkeys(made for one in found for made in one)) if all(found) else []


def _results_of(functions: list[Node]) -> list[Node]:
    inside = (node for one in functions if one.kind is Kind.FUNCTION for node in one.walk((Kind.FUNCTION,)))
    return [value for node in inside if node.kind is Kind.RETURN for value in node.all("value")]


def _values_of(expression: Node, names: Packages, fields: Fields) -> list[Node]:
    if expression.kind is Kind.CHOICE:
        return expression.all("option")
    field = fields.at(expression)
    targets = fields.targets(field, expression) if field else scopes.bindings_of(expression)
    if not field and len(targets) == 1 and (param := targets[0].within(Kind.PARAM)):
        return _arguments_for(param, names)
    statements = [target.within(Kind.ASSIGN, "target") for target in targets]
    if not all(statements) or (not field and expression.kind is not Kind.NAME):
        return []
    given = fields.values_given(field, expression) if field else ()
    return [*given, *(value for one in statements if one and (value := one.get("value")))]


def _arguments_for(param: Node, names: Packages) -> list[Node]:
    """A constructor's may also come from dependency injection."""
    function = param.parent
    if not function or function.name in calls.CONSTRUCTORS or (callers := linked_calls.callers(function, names)).gaps:
        return []
    position, own = function.all("param").index(param), (one for one in callers.items if not is_test(one.document.path))
    given = ((calls.keyword(call, param.name), *calls.positional(call)[position : position + 1]) for call in own)
    return [value for values in given for value in values if value]
