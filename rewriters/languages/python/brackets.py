"""Take the inside of a call, dict, list, set, tuple or subscript apart into tokens, and build it again from them."""

from collections.abc import Iterator, Sequence
from typing import Any

import libcst as cst

from rewriters.languages.editing.commas import Sort, Token

Container = cst.Call | cst.Dict | cst.Set | cst.List | cst.Tuple | cst.Subscript
Space = cst.BaseParenthesizableWhitespace

_NO_SPACE = cst.SimpleWhitespace("")


def items_of(container: Container) -> Sequence[Any]:
    if isinstance(container, cst.Call):
        return container.args
    return container.slice if isinstance(container, cst.Subscript) else container.elements


def take_apart(container: Container) -> Iterator[Token]:
    """Each token's origin is libcst's node for it."""
    opening, closing = _inner_spaces(container)
    yield from _space_tokens(opening)
    for item in items_of(container):
        yield Token(Sort.ITEM, origin=item)
        if isinstance(item.comma, cst.Comma):
            yield from _space_tokens(item.comma.whitespace_before)
            yield Token(Sort.COMMA, ",", item.comma)
            yield from _space_tokens(item.comma.whitespace_after)
        if isinstance(item, cst.Arg):
            yield from _space_tokens(item.whitespace_after_arg)
    yield from _space_tokens(closing)


def put_together(container: Container, tokens: Sequence[Token]) -> tuple[Container, dict[Token, cst.CSTNode]]:
    """The container with these tokens inside it, and the node that stands for each item and comma in it."""
    spaces: list[list[Token]] = [[]]  # before the first item, and then after each item or comma
    marks: list[Token] = []
    for token in tokens:
        if token.sort in (Sort.ITEM, Sort.COMMA):
            marks.append(token)
            spaces.append([])
        else:
            spaces[-1].append(token)
    opening, *after = map(_space, spaces)
    closing = after[-1] if marks and marks[-1].sort is Sort.ITEM else _NO_SPACE
    nodes: dict[Token, cst.CSTNode] = {}
    for index, token in enumerate(marks):
        if token.sort is Sort.ITEM:
            comma: cst.Comma | cst.MaybeSentinel = cst.MaybeSentinel.DEFAULT
            if index + 1 < len(marks):
                comma = nodes[marks[index + 1]] = cst.Comma(after[index], after[index + 1])
            nodes[token] = token.origin.with_changes(comma=comma)
            if isinstance(container, cst.Call):
                rest = _NO_SPACE if isinstance(comma, cst.Comma) else closing
                nodes[token] = nodes[token].with_changes(whitespace_after_arg=rest)
    items: list[Any] = [nodes[token] for token in marks if token.sort is Sort.ITEM]
    return _filled(container, opening, items, closing), nodes


def _inner_spaces(container: Container) -> tuple[Space, Space]:
    if isinstance(container, cst.Call):
        return container.whitespace_before_args, _NO_SPACE  # the last argument holds the rest
    if isinstance(container, cst.Tuple):
        return container.lpar[-1].whitespace_after, container.rpar[0].whitespace_before
    if isinstance(container, cst.Dict | cst.Set):
        return container.lbrace.whitespace_after, container.rbrace.whitespace_before
    return container.lbracket.whitespace_after, container.rbracket.whitespace_before


def _filled(container: Container, opening: Space, items: list[Any], closing: Space) -> Container:
    """Brackets around the whole of it are left off, as they are no part of its span."""
    if isinstance(container, cst.Call):
        return container.with_changes(whitespace_before_args=opening, args=items, lpar=(), rpar=())
    if isinstance(container, cst.Tuple):
        return cst.Tuple(items, [cst.LeftParen(opening)], [cst.RightParen(closing)])
    if isinstance(container, cst.Dict | cst.Set):
        return type(container)(items, cst.LeftCurlyBrace(opening), cst.RightCurlyBrace(closing))
    left, right = cst.LeftSquareBracket(opening), cst.RightSquareBracket(closing)
    if isinstance(container, cst.List):
        return cst.List(items, left, right)
    return container.with_changes(slice=items, lbracket=left, rbracket=right, lpar=(), rpar=())


def _space_tokens(space: Space) -> Iterator[Token]:
    if isinstance(space, cst.ParenthesizedWhitespace):
        lines: list[cst.TrailingWhitespace | cst.EmptyLine] = [space.first_line, *space.empty_lines]
        for line in lines:
            yield from _space_tokens(line.whitespace)
            if line.comment:
                yield Token(Sort.COMMENT, line.comment.value, line.comment)
            yield Token(Sort.NEWLINE, line.newline.value or "\n", line.newline)
        yield from _space_tokens(space.last_line)
    elif isinstance(space, cst.SimpleWhitespace) and space.value:
        yield Token(Sort.SPACE, space.value, space)


def _space(tokens: Sequence[Token]) -> Space:
    """A token that is new gets its node here."""
    lines: list[cst.EmptyLine] = []
    blank, comment = _NO_SPACE, None
    for token in tokens:
        if token.sort is Sort.SPACE:
            token.origin = token.origin or cst.SimpleWhitespace(token.text)
            blank = cst.SimpleWhitespace(blank.value + token.text) if blank.value else token.origin
        elif token.sort is Sort.COMMENT:
            comment = token.origin
        else:
            token.origin = token.origin or cst.Newline(token.text)
            lines.append(cst.EmptyLine(False, blank, comment, token.origin))
            blank, comment = _NO_SPACE, None
    if not lines:
        return blank
    first = cst.TrailingWhitespace(lines[0].whitespace, lines[0].comment, lines[0].newline)
    return cst.ParenthesizedWhitespace(first, lines[1:], indent=False, last_line=blank)
