"""Read Terraform and other HCL into neutral nodes. Variables and locals are assignments; other blocks are tables."""

from collections.abc import Sequence

from rewriters.languages import constructs as c
from rewriters.languages import grammar as g
from rewriters.languages.document import Family
from rewriters.languages.grammar import Grammar, Syntax, named, part, text
from rewriters.languages.nodes import Kind, Node

_ACCESS = ("get_attr", "index")
_CONVERSIONS = ("jsonencode", "yamlencode", "toset", "tolist", "tomap", "tostring")


def _inside(syntax: Syntax | None) -> list[Syntax]:
    """The grammar gives names to its brackets too."""
    return [one for one in named(syntax) if not one.type.endswith(("_start", "_end", "heredoc_identifier"))]


def _string(syntax: Syntax, code: bytes) -> Node:
    start, end = syntax.start_byte + 1, syntax.end_byte - 1
    if syntax.type == "heredoc_template" and (pieces := _inside(syntax)):
        start, end = c.between(pieces[0], pieces[-1])
    return g.template(syntax, code, start, end, c.children(syntax, "template_interpolation"))


def _key(syntax: Syntax | None, code: bytes) -> c.Piece:
    while syntax and syntax.type in ("expression", "literal_value") and len(named(syntax)) == 1:
        syntax = named(syntax)[0]
    return c.key(syntax, code, _string)


def _chain(pieces: Sequence[Syntax], code: bytes) -> Node | Syntax:
    """The grammar lists `a.b[c]` flat."""
    value: Node | Syntax = pieces[0]
    for step in pieces[1:]:
        span, title = c.between(pieces[0], step), text(step, code)[1:]
        if step.type == "index":
            value = g.subscript(Node(Kind.OTHER, span), value, _key(g.child(named(step)[0], "expression"), code))
        elif value is pieces[0] and text(pieces[0], code) in ("var", "local"):
            value = Node(Kind.NAME, span, title)
        else:
            value = Node(Kind.MEMBER, span, title, object=value)
    return value


def _terms(syntax: Syntax, code: bytes) -> list[Node | Syntax]:
    runs: list[list[Syntax]] = []
    for piece in _inside(syntax):
        if runs and piece.type in _ACCESS:
            runs[-1].append(piece)
        else:
            runs.append([piece])
    return [_chain(run, code) for run in runs]


def _expression(syntax: Syntax, code: bytes) -> Node | Syntax:
    terms = _terms(syntax, code)
    return terms[0] if len(terms) == 1 else Node(Kind.OTHER, syntax, body=terms)


def _operation(syntax: Syntax, code: bytes) -> Node:
    is_comparison = any(token.type in ("==", "!=") for token in syntax.children)
    terms = _terms(syntax, code)
    return Node(Kind.COMPARE, syntax, "==", operand=terms) if is_comparison else Node(Kind.OTHER, syntax, body=terms)


def _call(syntax: Syntax, code: bytes) -> Node:
    title, arguments = named(syntax)[0], named(g.child(syntax, "function_arguments"))
    if text(title, code) in ("coalesce", "try"):
        return c.fallback(syntax, *arguments)
    if text(title, code) in _CONVERSIONS and arguments:
        return c.wrapper(syntax, arguments[0])
    return Node(Kind.CALL, syntax, callee=g.name(title, code), arg=arguments)


def _element(syntax: Syntax, code: bytes) -> Node:
    key = part(syntax, "key")
    return c.entry(
        syntax, g.label(key, code) if text(key, code).isidentifier() else _key(key, code), part(syntax, "val")
    )


def _variable(syntax: Syntax, label: Node, items: list[Syntax], code: bytes) -> Node:
    default = next((one for one in items if text(named(one)[0], code) == "default"), None)
    # Whoever applies the module can give the variable any value.
    given = Node(Kind.OTHER, (default.start_byte,) * 2 if default else (label.end,) * 2)
    value = c.fallback(default, given, named(default)[-1]) if default else given
    target = Node(Kind.NAME, label, label.name)
    return c.declaration(syntax, target, value, body=[one for one in items if one != default])


def _block(syntax: Syntax, code: bytes) -> Node:
    heads = c.children(syntax, "identifier", "string_lit")
    labels = [_string(one, code) if one.type == "string_lit" else g.label(one, code) for one in heads]
    kind, items = text(heads[0], code), named(g.child(syntax, "body"))
    if kind == "variable" and len(labels) == 2 and labels[1]:
        return _variable(syntax, labels[1], items, code)
    if kind == "locals":
        return Node(Kind.OTHER, syntax, body=[c.declaration(one, named(one)[0], named(one)[-1]) for one in items])
    node = Node(Kind.MAP, (heads[-1].end_byte, syntax.end_byte), form="block", item=items)
    for label in filter(None, reversed(labels)):
        table = node if node.kind is Kind.MAP else Node(Kind.MAP, node, form="block", item=node)
        node = c.entry((label.start, syntax.end_byte), label, table)
    return node


HCL = Grammar(
    "hcl",
    Family.OTHER_CODE,
    "tree_sitter_hcl",
    {
        "identifier": g.leaf(Kind.NAME),
        **dict.fromkeys(["numeric_lit", "bool_lit", "null_lit"], g.leaf(Kind.CONSTANT)),
        **dict.fromkeys(["string_lit", "quoted_template", "heredoc_template"], _string),
        **dict.fromkeys(["expression", "template_interpolation"], _expression),
        **dict.fromkeys(["literal_value", "template_expr", "collection_value", "variable_expr", "operation"], g.first),
        "binary_operation": _operation,
        "conditional": lambda s, code: Node(Kind.CHOICE, s, test=named(s)[:1], option=named(s)[1:]),
        "function_call": _call,
        "tuple": lambda s, code: c.listed(s, _inside(s)),
        "object": lambda s, code: Node(Kind.MAP, s, item=_inside(s)),
        "object_elem": _element,
        "attribute": lambda s, code: g.pair(s, g.label(named(s)[0], code), named(s)[-1]),
        "block": _block,
        "body": g.holder(Kind.MAP, "item", "block"),
    },
)
