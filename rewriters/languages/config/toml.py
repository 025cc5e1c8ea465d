"""Read TOML into neutral nodes. A table or a dotted key reads as one nested map for each part of its name."""

from rewriters.languages import grammar as g
from rewriters.languages.document import Family
from rewriters.languages.grammar import Grammar, Syntax, named
from rewriters.languages.nodes import Kind, Node, string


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
        "string": g.quoted,
        **dict.fromkeys(["integer", "float", "boolean"], g.leaf(Kind.CONSTANT)),
    },
    top=lambda root, code: Node(Kind.MAP, root, form="bare", item=named(root)),
)
