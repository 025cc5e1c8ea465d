"""Constructs that many languages share, each built from the parts that an adapter picks out."""

from collections.abc import Sequence

from rewriters.languages import grammar as g
from rewriters.languages.grammar import Reader, Syntax, named, part, text
from rewriters.languages.nodes import FIXED, WRAPPER, Kind, Node, Part, Span

Piece = Node | Syntax | None


def between(first: Span, last: Span) -> tuple[int, int]:
    return first.start_byte, last.end_byte


def last(syntax: Syntax, code: bytes) -> Node | Syntax:
    """For casts and other wrappers that end with their value."""
    children = named(syntax)
    return children[-1] if children else g.other(syntax, code)


def after(syntax: Syntax, token: str) -> Syntax | None:
    """The first child after a token, for grammars that give it no field."""
    mark = next((child for child in syntax.children if child.type == token), None)
    return next((child for child in named(syntax) if mark and child.start_byte >= mark.end_byte), None)


def children(syntax: Syntax | None, *types: str) -> list[Syntax]:
    return [child for child in named(syntax) if child.type in types]


def member(owner: str, title: str) -> Reader:
    return lambda syntax, code: Node(Kind.MEMBER, syntax, text(part(syntax, title), code), object=part(syntax, owner))


def for_each(target: str, items: str) -> Reader:
    """A loop whose variable is its block's own. The arguments are the grammar's names for those parts."""

    def read(syntax: Syntax, code: bytes) -> Node:
        variable, value, body = part(syntax, target), part(syntax, items), part(syntax, "body")
        return Node(Kind.LOOP, syntax, form="block", target=variable, value=value, body=body)

    return read


def method(owner: Syntax | None, title: Syntax | None, code: bytes) -> Node | None:
    """The callee, for grammars that keep the object and the method's name apart."""
    if owner and title:
        return Node(Kind.MEMBER, between(owner, title), text(title, code), object=owner)
    return g.name(title, code)


def wrapper(syntax: Span, value: Piece) -> Node:
    """A conversion such as `Some(x)`: it stands for its value, but a bare literal cannot take its place."""
    return Node(Kind.CHOICE, syntax, form=WRAPPER, option=value)


def fallback(syntax: Span, *options: Piece) -> Node:
    return Node(Kind.CHOICE, syntax, form="fallback", option=options)


def listed(syntax: Span, items: Sequence[Piece], is_fixed: bool = False) -> Node:
    return Node(Kind.LIST, syntax, form=FIXED if is_fixed else "", item=items)


def key(syntax: Syntax | None, code: bytes, strings: Reader) -> Piece:
    """A key of a table: read now if it is a string, so that its text names the pair."""
    return strings(syntax, code) if syntax and "string" in syntax.type else syntax


def entry(span: Span | tuple[int, int], name: Piece, value: Piece) -> Node:
    is_plain = isinstance(name, Node) and name.kind is Kind.STRING
    return Node(Kind.PAIR, span, name.name if is_plain and isinstance(name, Node) else "", key=name, value=value)


def keyword(syntax: Syntax, title: Syntax | None, value: Piece, code: bytes) -> Node | Syntax:
    """An argument, which may have a name."""
    if title:
        return g.pair(syntax, g.label(title, code), value, "keyword")
    return value or g.other(syntax, code)


def assignment(syntax: Syntax, code: bytes, form: str = "") -> Node:
    form = form if text(part(syntax, "operator"), code) in ("=", "") and "augmented" not in syntax.type else "update"
    return Node(Kind.ASSIGN, syntax, form=form, target=part(syntax, "left"), value=part(syntax, "right"))


def declaration(syntax: Span, target: Piece, value: Piece, **parts: Part) -> Node:
    """A variable, constant or field that lives in the block or class around it."""
    return Node(Kind.ASSIGN, syntax, "", "block", target=target, value=value, **parts)


def parameter(syntax: Span | tuple[int, int], target: Node | None, value: Piece = None, form: str = "") -> Node:
    return Node(Kind.PARAM, syntax, target.name if target else "", form, target=target, value=value)


def function(
    syntax: Syntax, title: Node | None, params: Sequence[Piece], body: Piece, returns: bool = False, **parts: Part
) -> Node:
    """With `returns`, the body's own value is the result."""
    result = Node(Kind.RETURN, body, value=body) if returns and body else body
    return Node(
        Kind.FUNCTION, syntax, title.name if title else "", "", target=title, param=params, body=result, **parts
    )


def constructor(syntax: Syntax, params: Sequence[Piece], body: Piece) -> Node:
    return Node(Kind.FUNCTION, syntax, "constructor", param=params, body=body)


def class_(syntax: Syntax, title: Syntax | None, members: Sequence[Piece], code: bytes, **parts: Part) -> Node:
    form = "enum" if "enum" in syntax.type else ""
    return Node(Kind.CLASS, syntax, text(title, code), form, target=g.name(title, code), body=members, **parts)


def valued(span: Span | tuple[int, int], statements: Sequence[Piece]) -> Node:
    """A block whose last expression is its value."""
    return Node(Kind.BLOCK, span, body=statements[:-1], option=statements[-1:])


def valued_block(syntax: Syntax, code: bytes) -> Node:
    return valued(syntax, named(syntax))


def arm(syntax: Syntax, labels: Sequence[Piece], value: Piece) -> Node:
    """A case of a switch that is an expression."""
    return Node(Kind.CASE, syntax, operand=labels, option=value)


def alternatives(pattern: Syntax | None, *joiners: str) -> list[Syntax]:
    """The leaves of `a | b | c`."""
    found, pending = [], [pattern] if pattern else []
    while pending:
        one = pending.pop()
        if one.type in joiners and named(one):
            pending += named(one)
        else:
            found.append(one)
    return found
