"""Recognise an expression that gives some texts new names, and hands any other on."""

from rewriters.flow.names import calls
from rewriters.languages.nodes import Kind, Node


def names_taken_out(value: Node | None) -> frozenset[str]:
    """The texts that cannot come out of `{"hd": "high"}.get(x, x)` or `x === "hd" ? "high" : x`."""
    if value and value.kind is Kind.CALL and calls.is_getter(value):
        table, arguments = calls.receiver(value), [one.text for one in calls.positional(value)]
        if table and table.kind is Kind.MAP and arguments[1:] and arguments[0] == arguments[1]:
            results = {one.name for row in table.children if (one := row.get("value"))}
            return frozenset(row.name for row in table.children) - results
    tests, results = [], set()
    while value and value.kind is Kind.CHOICE and (test := value.get("test")) and len(value.all("option")) == 2:
        result, value = value.all("option")
        if test.kind is not Kind.COMPARE or test.name not in ("==", "===") or result.kind is not Kind.STRING:
            return frozenset()
        tests.append(test.children)
        results.add(result.name)
    compared = (test[-1] for test in tests if value and test[0].text == value.text)
    return frozenset(one.name for one in compared if one.kind is Kind.STRING) - results
