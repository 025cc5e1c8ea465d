"""Add and remove the items of a bracketed, comma-separated list, in the layout that it already has."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from rewriters.languages.document import Document
from rewriters.languages.nodes import Kind, Node
from rewriters.source import Edit

Piece = tuple[int, int, str]  # a span that goes, and why

_BLOCK_COMMENT = rb"/\*(?:(?!\*/)%s)*+\*/"
_COMMA = re.compile(rb"(?:[\s\\]|(?:#|//)[^\r\n]*|%s)*+," % (_BLOCK_COMMENT % rb"[\s\S]"))
_LEADING_COMMA = re.compile(r"[ \t]*,[ \t]*")
_SPACE = re.compile(rb"[ \t]*")
_REST_OF_LINE = re.compile(rb"[ \t]*((?:#|//)[^\r\n]*|%s[ \t]*)?(?=[\r\n])" % (_BLOCK_COMMENT % rb"[^\r\n]"))
_LINE_END = re.compile(rb"\r\n|\r|\n")


def items_of(container: Node) -> list[Node]:
    return container.all("arg" if container.kind is Kind.CALL else "item")


def has_brackets(container: Node) -> bool:
    closing = container.document.code.utf8[container.end - 1 : container.end]
    is_generator = any(item.form == "comprehension" and item.end == container.end for item in container.children)
    return container.form in ("", "listed", "enum") and closing in (b")", b"]", b"}") and not is_generator


def indent_of(node: Node) -> str | None:
    """None unless the node is the first thing on its line."""
    before = _line_before(node.document, node.outer[0])
    return None if before.strip() else before


def rearrange(container: Node, dropped: Sequence[tuple[Node, str]], added: Sequence[tuple[str, str]]) -> list[Edit]:
    """Each dropped item and each added text comes with its reason."""
    items = items_of(container)
    gone = dict(dropped)
    edits = []
    if added and items and items[-1] in gone and not _has_comment(items[-1]):
        # The first new item takes the place of the last old one.
        (text, why), *added = added
        edits.append(container.document.edit(*items[-1].outer, text, f"{gone.pop(items[-1])} {why}"))
    kept = [item for item in items if item not in gone]
    pieces = sorted(_pieces(items, gone))
    if pieces and len(kept) + len(added) == 1 and container.kind is Kind.LIST and container.text.endswith(")"):
        # Without a comma, a tuple of one is only its item.
        if added:
            added = [(f"{text},", why) for text, why in added]
        elif {*map(_comma_after, items)} <= {None, *(end for _, end, _ in pieces)}:
            edits.append(container.document.edit(kept[0].outer[1], kept[0].outer[1], ",", pieces[0][2]))
    edits += [_remove(container.document, *piece) for piece in _joined(pieces, container.document.code.utf8)]
    return edits + list(_insert(container, kept[-1] if kept else None, added, items))


def _line_before(document: Document, offset: int) -> str:
    code = document.code
    return code.slice(code.line_span(code.line(offset))[0], offset)


def _comma_after(item: Node) -> int | None:
    """The end of the next comma, which may stand after comments or on a later line."""
    match = _COMMA.match(item.document.code.utf8, item.outer[1])
    return match.end() if match else None


def _trailing_comma(item: Node) -> int | None:
    """The same, if it is on the line where the item ends."""
    comma = _comma_after(item)
    return comma if comma and not _LINE_END.search(item.document.code.utf8, item.outer[1], comma) else None


def _rest_of_line(item: Node) -> re.Match[bytes] | None:
    """None if more than the item's comma and a comment follow it."""
    return _REST_OF_LINE.match(item.document.code.utf8, _trailing_comma(item) or item.outer[1])


def _has_comment(item: Node) -> bool:
    return bool((rest := _rest_of_line(item)) and rest[1])


def _pieces(items: list[Node], gone: dict[Node, str]) -> Iterator[Piece]:
    """Each dropped item, with the comma after it or the one before it. All of a run of them take the same side."""
    for is_gone, indexes in groupby(range(len(items)), lambda index: items[index] in gone):
        if not is_gone:
            continue
        run = list(indexes)
        takes_earlier = run[0] > 0 and _trailing_comma(items[run[0] - 1]) is None
        if run[0] > 0 and _comma_after(items[run[-1]]) is None:
            # Where the closing bracket is on a later line, the comma before stays as a trailing one.
            takes_earlier |= not _rest_of_line(items[run[-1]])
        for index in run:
            why = gone[items[index]]
            yield *items[index].outer, why
            if comma := _comma_after(items[index - takes_earlier]):
                yield comma - 1, comma, why


def _joined(pieces: list[Piece], code: bytes) -> list[Piece]:
    joined: list[Piece] = []
    for start, end, why in pieces:
        if joined and not code[joined[-1][1] : start].strip(b" \t"):
            start, _, earlier = joined.pop()
            why = earlier if why in earlier else f"{earlier} {why}"
        joined.append((start, end, why))
    return joined


def _remove(document: Document, start: int, end: int, why: str) -> Edit:
    """The span goes with the space on one side of it, or with its line if that holds nothing else."""
    code, before = document.code.utf8, _line_before(document, start)
    rest, is_first = _REST_OF_LINE.match(code, end), not before.strip()
    space_before = len(before) - len(before.rstrip(" \t"))
    if is_first and rest and not rest[1] and (line_end := _LINE_END.match(code, rest.end())):
        return document.edit(start - space_before, line_end.end(), "", why)
    if not is_first and (rest or code.startswith(b",", start)):
        return document.edit(start - space_before, end, "", why)
    space = _SPACE.match(code, end) if rest or code.endswith(b",", 0, end) else None
    return document.edit(start, space.end() if space else end, "", why)


def _insert(container: Node, last: Node | None, added: Sequence[tuple[str, str]], items: list[Node]) -> Iterator[Edit]:
    if not added:
        return
    document = container.document
    why = " ".join(dict.fromkeys(reason for _, reason in added))
    texts = [text for text, _ in added]
    if last is None:
        inside = container.end - 1
        yield document.edit(inside, inside, ", ".join(texts), why)
        return
    end, before = last.outer[1], _line_before(document, last.outer[0])
    comma, rest = _trailing_comma(last), _rest_of_line(last)
    new_line = document.code.newline_at(end) + before
    if rest and not comma and _LEADING_COMMA.fullmatch(before):
        yield document.edit(rest.end(), rest.end(), "".join(new_line + text for text in texts), why)
    elif before.strip():
        yield document.edit(end, end, "".join(f", {text}" for text in texts), why)
    elif not rest or (comma and _comma_after(items[-1]) is None) or (not comma and not rest[1]):
        yield document.edit(end, end, "".join(f",{new_line}{text}" for text in texts), why)
    elif comma:
        yield document.edit(rest.end(), rest.end(), "".join(f"{new_line}{text}," for text in texts), why)
    else:
        yield document.edit(end, end, ",", why)
        yield document.edit(rest.end(), rest.end(), ",".join(f"{new_line}{text}" for text in texts), why)
