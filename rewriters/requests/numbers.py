"""The numbers that an expression can come to, through conversions and plain arithmetic."""

import operator
from collections.abc import Iterator
from itertools import islice, product

from registry.patterns import lazy_pattern
from rewriters.flow.backward.origins import Origins
from rewriters.flow.names import calls
from rewriters.flow.values import External, Unknown, Value
from rewriters.languages.nodes import Kind, Node

_CONVERSIONS = frozenset(["int", "float", "Number", "parseInt", "parseFloat", "min"])
_OPERATORS = {"*": operator.mul, "-": operator.sub, "+": operator.add}
_WHOLE_NUMBER = lazy_pattern(r"[0-9]{1,12}(?:_[0-9]{3})*")
_DEEPEST, _MOST = 4, 16


def amounts(node: Node | None, origins: Origins, depth: int = 0) -> list[float]:
    """Only those that can be told. For `min`, each argument is an upper bound."""
    values = origins.of(node) if depth < _DEEPEST else ()
    return list(islice((one for value in values for one in _of_value(value, origins, depth + 1)), _MOST))


def _of_value(value: Value, origins: Origins, depth: int) -> Iterator[float]:
    node = value.node if isinstance(value, Unknown) else value
    if isinstance(node, External):
        yield from (one for argument in _converted(node) for one in amounts(argument, origins, depth))
    elif not isinstance(node, Node) or (node.parent and node.parent.form == "update"):
        return
    elif node.kind in (Kind.STRING, Kind.CONSTANT):
        yield from [float(node.name)] if _WHOLE_NUMBER.fullmatch(node.name) else []
    elif len(node.children) == 2 and (apply := _OPERATORS.get(_operator_of(node))):
        sides = (amounts(side, origins, depth) for side in node.children)
        yield from (apply(left, right) for left, right in product(*sides))


def _converted(result: External) -> list[Node]:
    name = calls.method_name(result.calls[-1]) if result.calls and result.name.endswith("()") else ""
    return calls.positional(result.calls[-1])[: None if name == "min" else 1] if name in _CONVERSIONS else []


def _operator_of(node: Node) -> str:
    return "+" if node.kind is Kind.TEMPLATE and not node.form else node.name
