"""Read JSON, with or without comments and trailing commas, into neutral nodes."""

from rewriters.languages import grammar as g
from rewriters.languages.document import Family
from rewriters.languages.grammar import Grammar, Syntax, named, part
from rewriters.languages.nodes import Kind, Node


def _pair(syntax: Syntax, code: bytes) -> Node:
    key = part(syntax, "key")
    return g.pair(syntax, g.quoted(key, code) if key else None, part(syntax, "value"))


def _is_trailing_comma(error: Syntax) -> bool:
    before = error.prev_sibling
    return error.text == b"," or (error.start_byte == error.end_byte and (before is None or before.type == ","))


def _items(syntax: Syntax) -> list[Syntax]:
    return [item for item in named(syntax) if item.end_byte - item.start_byte > 1 or not item.has_error]


JSON = Grammar(
    "json",
    Family.DATA,
    "tree_sitter_json",
    {
        "object": lambda syntax, code: Node(Kind.MAP, syntax, item=_items(syntax)),
        "array": lambda syntax, code: Node(Kind.LIST, syntax, item=_items(syntax)),
        "pair": _pair,
        "string": g.quoted,
        **dict.fromkeys(["number", "true", "false", "null"], g.leaf(Kind.CONSTANT)),
    },
    tolerates=_is_trailing_comma,
)
