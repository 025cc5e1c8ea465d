"""Read INI and properties files: lines of `name = value`, under optional `[sections]`."""

import re
from collections.abc import Iterator

from registry.patterns import lazy_pattern
from rewriters.languages.config.lines import (
    COMMENT_LINE,
    LINE,
    SPACED_SETTING,
    VALUE_BELOW,
    Spans,
    document_of,
    pair_of,
    value_at,
)
from rewriters.languages.document import Document, Family
from rewriters.languages.nodes import Kind, Node
from rewriters.source import Source

_SECTION = lazy_pattern(rb"[ \t]*\[([^\]]+)\]")
_KEY = rb"""[ \t]*(?:(?:export|set|SET|-)[ \t]+)?(["']?)(%s)\1[ \t]*(?:[:?+]?=|:)[ \t]*"""
_PROPERTY = lazy_pattern(_KEY % rb"[\w.\[\]-]+")
_OPTION = lazy_pattern(_KEY % rb"[\w.\[\]-]+(?: \w+){0,4}")
# A line that is indented and is no setting goes on with the value above it. An ID may hold a colon.
_CONTINUATION = lazy_pattern(
    rb"(?:[ \t]*(?:[#;][^\r\n]*)?(?:\r\n?|\n))++([ \t]+)(?![^\r\n]*(?:=|:\s))([^\s\[}][^\r\n]*)"
)
_INDENT = lazy_pattern(rb"[ \t]*")


def read_ini(source: Source) -> Document:
    return _read(source, "ini")


def read_properties(source: Source) -> Document:
    return _read(source, "properties")


def _read(source: Source, language: str) -> Document:
    code = source.utf8
    comments: Spans = []
    sections: list[tuple[re.Match[bytes] | None, list[Node]]] = [(None, [])]
    inside_until = 0
    for line in LINE.finditer(code):
        start, end = line.span()
        if COMMENT_LINE.match(code, start, end):
            comments.append((start, end))
        elif start < inside_until:
            continue
        elif header := _SECTION.match(code, start, end):
            sections.append((header, []))
        elif key := _key(code, start, end, language):
            below = VALUE_BELOW.match(code, key.end())
            value = value_at(code, *(below.span(1) if below else (key.end(), end)))
            comments.append((value.end, max(end, value.end)))
            if language == "ini" and not value.name:
                value = _value_below(code, start, end) or value
            sections[-1][1].append(pair_of(key, 2, (start, value.end), value))
            inside_until = value.end
    items = sections[0][1] + [_section(header, pairs) for header, pairs in sections if header and pairs]
    return document_of(source, language, Family.DATA, items, comments)


def _key(code: bytes, start: int, end: int, language: str) -> re.Match[bytes] | None:
    if language == "ini":
        return _OPTION.match(code, start, end)
    return _PROPERTY.match(code, start, end) or SPACED_SETTING.match(code, start, end)


def _value_below(code: bytes, start: int, end: int) -> Node | None:
    """One line is the value, and several are a list."""
    values = list(_continuations(code, start, end))
    if len(values) > 1:
        return Node(Kind.LIST, (values[0].start, values[-1].end), form="bare", item=values)
    return values[0] if values else None


def _continuations(code: bytes, start: int, end: int) -> Iterator[Node]:
    own_indent = len(indent[0]) if (indent := _INDENT.match(code, start)) else 0
    while (line := _CONTINUATION.match(code, end)) and len(line[1]) > own_indent:
        yield value_at(code, *line.span(2))
        end = line.end()


def _section(header: re.Match[bytes], pairs: list[Node]) -> Node:
    table = Node(Kind.MAP, (pairs[0].start, pairs[-1].end), form="bare", item=pairs)
    return pair_of(header, 1, (header.start(), table.end), table)
