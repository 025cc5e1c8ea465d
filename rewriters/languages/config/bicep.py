"""Read Bicep and its parameter files into neutral nodes. Parameters, variables and resources are assignments."""

from registry.patterns import lazy_pattern
from rewriters.languages import constructs as c
from rewriters.languages import grammar as g
from rewriters.languages.document import Family
from rewriters.languages.grammar import Grammar, Syntax, named, part, text
from rewriters.languages.nodes import Kind, Node

_GIVEN_PARAMETER = lazy_pattern(rb"(?m)^param(?=[ \t]+\w+[ \t]*=)")
_SPREAD = lazy_pattern(rb"\.\.\.(?=[\w(\[{])")
_NEWER_STATEMENT = lazy_pattern(rb"(?m)^(?:using|extends|extension)[ \t][^\r\n{]*(?=\r?$)")


def _hide_new_syntax(code: bytes) -> bytes:
    """To the grammar, a parameter file's `param name = value` is a variable."""
    return _NEWER_STATEMENT.sub(g.blank, _SPREAD.sub(g.blank, _GIVEN_PARAMETER.sub(b"var  ", code)))


def _string(syntax: Syntax, code: bytes) -> Node:
    return g.template(syntax, code, *g.quoted(syntax, code).inner, c.children(syntax, "interpolation"))


def _parameter(syntax: Syntax, code: bytes) -> Node:
    default = c.after(syntax, "=")
    # Whoever deploys the template can give the parameter any value.
    given = Node(Kind.OTHER, (default.start_byte if default else syntax.end_byte,) * 2)
    value = c.fallback(default, given, default) if default else given
    return c.declaration(syntax, named(syntax)[0], value, type=g.child(syntax, "type"))


def _declaration(syntax: Syntax, code: bytes) -> Node:
    """A resource's type and a module's path stay in the tree, as they say what is deployed."""
    title, *others = named(syntax)
    value = c.after(syntax, "=")
    return c.declaration(syntax, title, value, body=[one for one in others if one != value])


def _property(syntax: Syntax, code: bytes) -> Node | Syntax:
    key, *value = named(syntax)
    if not value:
        return key  # a resource inside another
    return c.entry(syntax, _string(key, code) if key.type == "string" else g.label(key, code), value[-1])


def _call(syntax: Syntax, code: bytes) -> Node:
    callee, arguments = part(syntax, "function"), named(part(syntax, "arguments"))
    if text(callee, code) == "coalesce":
        return c.fallback(syntax, *arguments)
    return Node(Kind.CALL, syntax, callee=callee, arg=arguments)


def _subscript(syntax: Syntax, code: bytes) -> Node:
    return g.subscript(syntax, part(syntax, "object"), c.key(part(syntax, "index"), code, _string))


def _loop(syntax: Syntax, code: bytes) -> Node:
    variable = part(syntax, "initializer") or g.child(g.child(syntax, "for_loop_parameters"), "loop_variable")
    items, body = c.after(syntax, "in"), part(syntax, "body")
    return Node(Kind.LOOP, syntax, target=g.name(variable, code), value=items, body=body)


BICEP = Grammar(
    "bicep",
    Family.OTHER_CODE,
    "tree_sitter_bicep",
    {
        "identifier": g.leaf(Kind.NAME),
        **dict.fromkeys(["number", "boolean", "null"], g.leaf(Kind.CONSTANT)),
        "string": _string,
        **dict.fromkeys(["interpolation", "parenthesized_expression", "decorator"], g.first),
        "parameter_declaration": _parameter,
        **dict.fromkeys(
            ["variable_declaration", "resource_declaration", "module_declaration", "output_declaration"], _declaration
        ),
        "type_declaration": lambda s, code: Node(Kind.OTHER, s, form="type", body=named(s)),
        "union_type": g.holder(Kind.UNION, "item"),
        "object": g.holder(Kind.MAP, "item"),
        "object_property": _property,
        "array": lambda s, code: c.listed(s, named(s), is_fixed=True),
        "member_expression": c.member("object", "property"),
        "subscript_expression": _subscript,
        "call_expression": _call,
        "binary_expression": g.binary,
        "ternary_expression": g.ternary,
        "for_statement": _loop,
    },
    mask=_hide_new_syntax,
)
