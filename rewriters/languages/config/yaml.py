"""Read YAML into neutral nodes. An anchor reads as an assignment, and an alias as its name."""

from registry.patterns import lazy_pattern
from rewriters.languages import grammar as g
from rewriters.languages import limits
from rewriters.languages.document import Family
from rewriters.languages.grammar import Grammar, Syntax, named, part, text
from rewriters.languages.nodes import Kind, Node, string

_TEMPLATE_LINE = lazy_pattern(rb"(?m)^[ \t]*(?:\{[{%](?:(?![}%]\}).)*[}%]\}[ \t]*)+(?=\r?$)")
_TEMPLATE_VALUE = lazy_pattern(rb"(?<!\$)\{\{.*?\}\}")
_TEMPLATE_DEFAULT = lazy_pattern(rb"""(?<!\$)\{\{[^{}]*?\bdefault[ (]+((["'])([^"']*)\2)""")
_TEMPLATE_SETTING = lazy_pattern(rb"(?:\.Values\.|\{\{ *(?!default)(?=\w))([\w.]+)")


def _node(syntax: Syntax, code: bytes) -> Node | Syntax:
    value = next((child for child in named(syntax) if child.type not in ("anchor", "tag")), None)
    if anchor := g.child(syntax, "anchor"):
        return Node(Kind.ASSIGN, syntax, form="declare", target=g.name(named(anchor)[0], code), value=value)
    return value or g.other(syntax, code)


def _templated(syntax: Syntax, code: bytes) -> Node | None:
    """`{{ .Values.model | default "id" }}` is a choice between a setting and a text."""
    default = _TEMPLATE_DEFAULT.search(code, syntax.start_byte, syntax.end_byte)
    if not default:
        return None
    setting = _TEMPLATE_SETTING.search(code, syntax.start_byte, syntax.end_byte)
    given = Node(Kind.MEMBER, setting.span(1), setting[1].decode()) if setting else None
    return Node(Kind.CHOICE, syntax, form="fallback", option=[given, string(default.span(1), code, *default.span(3))])


def _quoted(syntax: Syntax, code: bytes) -> Node:
    return _templated(syntax, code) or g.quoted(syntax, code)


def _plain(syntax: Syntax, code: bytes) -> Node:
    if templated := _templated(syntax, code):
        return templated
    if g.child(syntax, "string_scalar"):
        return string(syntax, code, syntax.start_byte, syntax.end_byte)
    return Node(Kind.CONSTANT, syntax, text(syntax, code))


def _block_text(syntax: Syntax, code: bytes) -> Node:
    header, _, body = code[syntax.start_byte : syntax.end_byte].partition(b"\n")
    start = min(syntax.start_byte + len(header) + 1 + len(body) - len(body.lstrip()), syntax.end_byte)
    return string(syntax, code, start, start + len(body.strip()))


def _pair(syntax: Syntax, code: bytes) -> Node:
    key, value = part(syntax, "key"), part(syntax, "value")
    if text(key, code) == "<<":
        return Node(Kind.SPREAD, syntax, value=value)
    if key and g.child(key, "double_quote_scalar", "single_quote_scalar"):
        return g.pair(syntax, g.quoted(named(key)[-1], code), value)
    return g.pair(syntax, g.label(key, code), value)


def _hide_templates(code: bytes) -> bytes:
    """Helm and Jinja: a line of directives vanishes, and one inside a value reads as plain text."""
    if b"{{" not in code and b"{%" not in code:
        return code
    return _TEMPLATE_VALUE.sub(lambda match: b"x" * len(match[0]), _TEMPLATE_LINE.sub(g.blank, code))


YAML = Grammar(
    "yaml",
    Family.DATA,
    "tree_sitter_yaml",
    {
        "document": lambda syntax, code: g.child(syntax, "block_node", "flow_node") or g.other(syntax, code),
        "block_sequence_item": g.first,
        **dict.fromkeys(["block_node", "flow_node"], _node),
        "block_mapping": g.holder(Kind.MAP, "item", "bare"),
        "block_sequence": g.holder(Kind.LIST, "item", "bare"),
        "flow_mapping": g.holder(Kind.MAP, "item"),
        "flow_sequence": g.holder(Kind.LIST, "item"),
        **dict.fromkeys(["block_mapping_pair", "flow_pair"], _pair),
        "plain_scalar": _plain,
        **dict.fromkeys(["double_quote_scalar", "single_quote_scalar"], _quoted),
        "block_scalar": _block_text,
        "alias": g.first,
        "alias_name": g.leaf(Kind.NAME),
    },
    mask=_hide_templates,
    check=limits.check_yaml,
)
