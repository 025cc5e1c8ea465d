"""Rewrite Python with libcst, on one literal or argument at a time.

Printing a whole module back would lose bytes, and deep files crash libcst, so only the piece that changes is parsed.
"""

from collections.abc import Mapping

import libcst as cst

from rewriters.languages.editing.dialect import Verbatim, quote_near
from rewriters.languages.nodes import Kind, Node
from rewriters.languages.python.plain import PlainPython
from rewriters.source import Edit

_LONGEST_PIECE = 2000
_TIGHT = cst.AssignEqual(cst.SimpleWhitespace(""), cst.SimpleWhitespace(""))
_PRINTER = cst.Module(body=())


def _print(node: cst.CSTNode) -> str:
    return _PRINTER.code_for_node(node)


def _parse(text: str) -> cst.BaseExpression | None:
    """None unless libcst prints the piece back exactly."""
    try:
        parsed = cst.parse_expression(text) if len(text) <= _LONGEST_PIECE else None
        return parsed if parsed and _print(parsed) == text else None
    except (cst.ParserSyntaxError, cst.CSTValidationError, RecursionError):
        return None


class Python(PlainPython):
    def replace_text(self, literal: Node, start: int, end: int, text: str, why: str) -> Edit:
        code = literal.document.code
        parsed = _parse(literal.text) if literal.inner[0] > literal.start else None
        if isinstance(parsed, cst.SimpleString):
            head, tail = code.slice(literal.start, start), code.slice(end, literal.end)
            printed = _print(parsed.with_changes(value=head + text + tail))
            text = printed[len(head) : len(printed) - len(tail)]
        return super().replace_text(literal, start, end, text, why)

    def rename(self, entry: Node, name: str, why: str) -> Edit:
        call = _parse(f"f({entry.text})") if entry.form == "keyword" else None
        if not isinstance(call, cst.Call):
            return super().rename(entry, name, why)
        printed = _print(call.args[0].with_changes(keyword=cst.Name(name)))
        unchanged = len(entry.text) - len(entry.name)
        return entry.document.edit(entry.start, entry.start + len(entry.name), printed[:-unchanged], why)

    def entry(self, container: Node, name: str, value: object) -> str:
        expression = self._expression(value, container)
        if container.kind is Kind.CALL:
            return _print(cst.Arg(expression, keyword=cst.Name(name), equal=_TIGHT))
        return _print(cst.Dict([cst.DictElement(self._expression(name, container), expression)]))[1:-1]

    def value(self, value: object, near: Node) -> str:
        return _print(self._expression(value, near))

    def _expression(self, value: object, near: Node) -> cst.BaseExpression:
        if isinstance(value, Verbatim):
            return cst.parse_expression(value.text if _parse(value.text) else f"({value.text})")
        if isinstance(value, Mapping):
            pairs = ((self._expression(key, near), self._expression(item, near)) for key, item in value.items())
            return cst.Dict([cst.DictElement(key, item) for key, item in pairs])
        if isinstance(value, list):
            return cst.List([cst.Element(self._expression(item, near)) for item in value])
        quote = quote_near(near)
        return cst.SimpleString(f"{quote}{value}{quote}")
