"""Remove statements such as `options["x"] = 1`, with the `if` that held nothing else. Comments stay.

Also find the statement above which a new one can go.
"""

import re
from collections.abc import Callable, Collection, Iterator
from itertools import takewhile

from registry.patterns import lazy_pattern
from rewriters.languages.document import Family
from rewriters.languages.editing import layout
from rewriters.languages.nodes import Kind, Node
from rewriters.source import Edit

_COMMENT = lazy_pattern(rb"(?:#|//)[^\r\n]*|/\*.*?\*/", re.S)
_IMPORT = lazy_pattern(rb"(?m)^(?:import|from|export)\b|\brequire\(")
_FUNCTION_NAME = lazy_pattern(r"(?m)^(?:export |default |async )*(?:function|def) (\w+)")


def whole_statement(statement: Node, gone: Collection[Node], is_pure: Callable[[Node], bool]) -> Node | None:
    """What must go when the statements in `gone` do: this one, or the `if` around it. None if that would break code."""
    block = statement.parent
    if not block or block.kind is Kind.MODULE:
        return statement if block else None
    if block.kind is Kind.BLOCK and not all(_goes(child, gone) for child in block.children):
        # Another fix may empty the rest of the block, which Python does not allow.
        owners = {_owner(one) for one in gone}
        rest = (one for child in block.children for one in _inside(child) if one not in gone)
        is_held = block.document.family is not Family.PYTHON or any(_owner(one) in ("", *owners) for one in rest)
        return statement if is_held else None
    outer = block.parent if block.kind is Kind.BLOCK else block
    if outer and _is_plain_if(outer) and is_pure(outer.children[0]):
        return whole_statement(outer, gone, is_pure)
    return None


def _is_plain_if(node: Node) -> bool:
    return node.name == "if_statement" and len(node.children) == 2


def _inside(statement: Node) -> Iterator[Node]:
    """The statement itself, or those under it if it is an `if` without `else`."""
    if not _is_plain_if(statement):
        yield statement
        return
    body = statement.children[1]
    for child in body.children if body.kind is Kind.BLOCK else [body]:
        yield from _inside(child)


def _goes(statement: Node, gone: Collection[Node]) -> bool:
    return all(one in gone for one in _inside(statement))


def _owner(statement: Node) -> str:
    """The object that it sets a key of, if that is what it does."""
    target = statement.get("target") if statement.kind is Kind.ASSIGN else None
    owner = target.get("object") if target and target.kind is Kind.MEMBER else None
    return owner.text if owner else ""


def remove(statement: Node, why: str) -> Edit | None:
    """None unless the statement is the first thing on its line."""
    document, indent = statement.document, layout.indent_of(statement)
    if indent is None:
        return None
    code, (start, end) = document.code, statement.outer
    line_end = code.line_span(code.line(end - 1))[1]
    rest, newline = code.utf8[end:line_end].lstrip(b" \t;"), code.newline_at(line_end)
    kept = [*_comments(statement), *([""] if rest else [])]
    if kept:
        return document.edit(start, line_end - len(rest), (newline + indent).join(kept), why)
    return document.edit(start - len(indent), min(line_end + len(newline), len(code.utf8)), "", why)


def _comments(statement: Node) -> Iterator[str]:
    document, (start, end) = statement.document, statement.outer
    while match := _COMMENT.search(document.code.utf8, start, end):
        start = match.start() + 1
        if document.is_comment(match.start()):
            yield match[0].decode()
            start = match.end()


def statement_around(expression: Node) -> Node | None:
    """The statement that always works this expression out when it runs, if a line can be put above it."""
    node = expression
    while node.parent and node.parent.kind not in (Kind.BLOCK, Kind.MODULE):
        node = node.parent
        is_run_apart = node.kind in (Kind.FUNCTION, Kind.CLASS, Kind.CHOICE, Kind.LOOP, Kind.CASE)
        if is_run_apart or node.form == "comprehension" or node.name in ("elif_clause", "else_clause", "if_statement"):
            return None
    return node if layout.indent_of(node) is not None else None


def place_for_a_function(first_caller: Node) -> Node | None:
    """The statement at the top of a file above which a function can go, if the file is a module of its own."""
    document = first_caller.document
    tops = document.root.children
    index = next((index for index, one in enumerate(tops) if one.contains(first_caller)), 0)
    while index and (name := _function_name(tops[index])) and name == _function_name(tops[index - 1]):
        index -= 1  # overloads must stay next to their function
    is_a_module = document.code.utf8 == document.source.utf8 and _IMPORT.search(document.code.utf8)
    has_its_line = index and layout.end_of_line(tops[index - 1]) < tops[index].start
    return tops[index] if is_a_module and has_its_line else None


def _function_name(statement: Node) -> str:
    code = statement.document.code
    match = _FUNCTION_NAME.search(code.slice(code.line_span(code.line(statement.start))[0], statement.end))
    return match[1] if match else ""


def start_with_comments(statement: Node) -> tuple[int, int]:
    """Where the lines of a statement and of the comments on it start, and how many blank lines are above them."""
    code = statement.document.code
    earlier = [one for one in statement.parent.children if one.end <= statement.start] if statement.parent else []
    line = code.line(statement.outer[0])
    floor = code.line(layout.end_of_line(earlier[-1])) if earlier else line - 1
    texts = [code.slice(*code.line_span(one)).strip() for one in range(line - 1, floor, -1)]
    # A blank line inside a block comment does not end it.
    in_comments = (statement.document.is_comment(code.line_span(one)[0]) for one in range(line - 1, floor, -1))
    attached = len(list(takewhile(any, zip(texts, in_comments, strict=True))))
    blank_lines = len(list(takewhile(lambda text: not text, texts[attached:])))
    return code.line_span(line - attached)[0], blank_lines
