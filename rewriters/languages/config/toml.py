"""Read TOML into neutral nodes. A table or a dotted key reads as one nested map for each part of its name."""

import re

from registry.patterns import lazy_pattern
from rewriters.languages import grammar as g
from rewriters.languages.document import Family
from rewriters.languages.grammar import Grammar, Syntax, named
from rewriters.languages.nodes import Kind, Node, string

_STRING_OR_COMMENT = rb'''"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\\n])*+"|''' rb"""'''.*?'{3,5}|'[^'\n]*+'|#[^\n]*+"""
_TOKEN = lazy_pattern(rb"%s|[{}\r\n]|,(?=(?:\s|#[^\n]*+)*+\})" % _STRING_OR_COMMENT, re.S)
_PADDING = b" \t\r\n\\"


def _as_toml_1_0(code: bytes) -> bytes:
    """Version 1.1 allows line ends, comments and a last comma in an inline table. The grammar does not."""
    depth = 0

    def hidden(token: re.Match[bytes]) -> bytes:
        nonlocal depth
        depth = max(depth + (token[0] == b"{") - (token[0] == b"}"), 0)
        return b" " * len(token[0]) if depth and token[0][:1] in b"#,\r\n" else token[0]

    return _TOKEN.sub(hidden, code) if b"{" in code else code


def _string(syntax: Syntax, code: bytes) -> Node:
    """A string in three quotes may begin on the line below them."""
    start, end = g.quoted(syntax, code).inner
    if start - syntax.start_byte == 3 and (text := code[start:end].strip(_PADDING)) and b"\n" not in text:
        start = code.index(text, start)
        end = start + len(text)
    return string(syntax, code, start, end)


def _keys(key: Syntax, code: bytes) -> list[Node]:
    """The parts of a key, last first."""
    keys, pending = [], [key]
    while pending:
        one = pending.pop()
        if one.type == "dotted_key":
            pending += named(one)
        else:
            keys.append(g.quoted(one, code) if one.type == "quoted_key" else string(one, code, *one.byte_range))
    return keys


def _nested(key: Syntax, value: Node | Syntax | None, end: int, code: bytes) -> Node:
    pairs: list[Node] = []
    for one in _keys(key, code):
        inner = Node(Kind.MAP, pairs[-1], form="bare", item=pairs[-1]) if pairs else value
        pairs.append(Node(Kind.PAIR, (one.start, end), one.name, key=one, value=inner))
    return pairs[-1]


def _pair(syntax: Syntax, code: bytes) -> Node:
    key, *value = named(syntax)
    return _nested(key, value[0] if value else None, value[0].end_byte if value else syntax.end_byte, code)


def _table(syntax: Syntax, code: bytes) -> Node:
    key, *items = named(syntax)
    span = (key.end_byte, syntax.end_byte)
    table = Node(Kind.MAP, span, form="bare", item=items)
    value = Node(Kind.LIST, span, form="bare", item=table) if syntax.type == "table_array_element" else table
    return _nested(key, value, syntax.end_byte, code)


TOML = Grammar(
    "toml",
    Family.DATA,
    "tree_sitter_toml",
    {
        "pair": _pair,
        **dict.fromkeys(["table", "table_array_element"], _table),
        "inline_table": g.holder(Kind.MAP, "item"),
        "array": g.holder(Kind.LIST, "item"),
        "string": _string,
        **dict.fromkeys(["integer", "float", "boolean"], g.leaf(Kind.CONSTANT)),
    },
    mask=_as_toml_1_0,
    top=lambda root, code: Node(Kind.MAP, root, form="bare", item=named(root)),
)
