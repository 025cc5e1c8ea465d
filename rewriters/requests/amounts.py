"""The numbers that an expression can come to, through conversions and plain arithmetic."""

import operator
from collections.abc import Iterator
from itertools import islice, product

from rewriters.flow import calls
from rewriters.flow.origins import Origins
from rewriters.flow.values import External, Unknown, Value
from rewriters.languages.nodes import Kind, Node

_CONVERSIONS = frozenset(["int", "float", "Number", "parseInt", "parseFloat", "min"])
_OPERATORS = {"*": operator.mul, "-": operator.sub, "+": operator.add}
_DEEPEST, _MOST = 4, 16


def amounts(node: Node | None, origins: Origins, depth: int = 0) -> list[float]:
    """Only those that can be told. For `min`, each argument is an upper bound."""
    values = origins.of(node) if depth < _DEEPEST else ()
    return list(islice((one for value in values for one in _of_value(value, origins, depth + 1)), _MOST))


def _of_value(value: Value, origins: Origins, depth: int) -> Iterator[float]:
    if isinstance(value, External):
        if value.calls and value.name.endswith("()") and (name := calls.method_name(value.calls[-1])) in _CONVERSIONS:
            arguments = calls.positional(value.calls[-1])
            yield from (
                one for node in arguments[: None if name == "min" else 1] for one in amounts(node, origins, depth)
            )
        return
    node = value.node if isinstance(value, Unknown) else value
    if not isinstance(node, Node):
        return
    if (
        node.kind in (Kind.STRING, Kind.CONSTANT)
        and (digits := node.name.replace("_", "")).isascii()
        and digits.isdigit()
    ):
        yield float(digits)
    elif len(node.children) == 2 and (
        apply := _OPERATORS.get("+" if node.kind is Kind.TEMPLATE and not node.form else node.name)
    ):
        sides = (amounts(side, origins, depth) for side in node.children)
        yield from (apply(left, right) for left, right in product(*sides))
