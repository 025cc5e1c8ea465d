"""Read PHP into neutral nodes."""

from registry.patterns import lazy_pattern
from rewriters.languages import constructs as c
from rewriters.languages import grammar as g
from rewriters.languages.document import Family
from rewriters.languages.grammar import Grammar, Syntax, named, part, text
from rewriters.languages.nodes import Kind, Node

_DELIMITED = lazy_pattern(r"""['"]([/#~])(.*)\1[a-z]*['"]""")
_TEXT = ("string_content", "escape_sequence", "nowdoc_string")


def _string(syntax: Syntax, code: bytes) -> Node:
    pieces = named(part(syntax, "value") if syntax.type.endswith("doc") else syntax)
    start, end = g.quoted(syntax, code).inner
    if syntax.type.endswith("doc") and pieces:
        start, end = c.between(pieces[0], pieces[-1])
    holes = [_braced(one) for one in pieces if one.type not in _TEXT]
    return g.template(syntax, code, start, end, holes)


def _braced(hole: Syntax) -> Node | Syntax:
    before, following = hole.prev_sibling, hole.next_sibling
    if before and following and before.type == "{":
        return Node(Kind.CHOICE, c.between(before, following), option=hole)
    return hole


def _variable(syntax: Syntax | None, code: bytes) -> Node | None:
    return Node(Kind.NAME, syntax, text(syntax, code).lstrip("&$")) if syntax else None


def _array(syntax: Syntax, code: bytes) -> Node:
    is_keyed = any(len(named(item)) == 2 for item in named(syntax))
    return Node(Kind.MAP if is_keyed else Kind.LIST, syntax, item=named(syntax))


def _element(syntax: Syntax, code: bytes) -> Node | Syntax:
    sides = named(syntax)
    return c.entry(syntax, c.key(sides[0], code, _string), sides[1]) if len(sides) == 2 else g.first(syntax, code)


def _call(syntax: Syntax, code: bytes) -> Node:
    method = c.method(part(syntax, "object", "scope"), part(syntax, "name"), code)
    arguments, title = named(g.child(syntax, "arguments")), g.child(syntax, "name", "qualified_name")
    if text(title, code) == "define" and len(arguments) == 2 and not method:
        constant = g.quoted(arguments[0], code)
        return Node(Kind.ASSIGN, syntax, target=Node(Kind.NAME, constant, constant.name), value=arguments[1])
    is_a_function = syntax.type == "function_call_expression"
    if is_a_function and arguments and text(title, code).lstrip("\\") in ("json_encode", "array_filter"):
        return c.wrapper(syntax, arguments[0])
    if is_a_function and text(title, code) == "preg_match" and (pattern := _pattern(arguments[0], code)):
        return Node(Kind.CALL, syntax, callee=title, arg=[pattern, *arguments[1:]])
    callee = method or part(syntax, "function") or title
    return Node(Kind.CALL, syntax, callee=callee, arg=arguments, body=g.child(syntax, "anonymous_class"))


def _pattern(argument: Syntax, code: bytes) -> Node | None:
    """It is written in a string, between two delimiters."""
    written = _DELIMITED.fullmatch(text(argument, code))
    return Node(Kind.PATTERN, argument, written[2]) if written else None


def _constant(syntax: Syntax, code: bytes) -> Node:
    owner, title = named(syntax)[0], text(named(syntax)[-1], code).lstrip("$")
    if owner.type == "relative_scope":
        return Node(Kind.NAME, syntax, title)
    return Node(Kind.MEMBER, syntax, title, object=owner)


def _subscript(syntax: Syntax, code: bytes) -> Node:
    return g.subscript(syntax, named(syntax)[0], c.key(c.after(syntax, "["), code, _string))


def _binary(syntax: Syntax, code: bytes) -> Node:
    operator = text(part(syntax, "operator"), code)
    return g.operation(syntax, "+" if operator == "." else operator, part(syntax, "left"), part(syntax, "right"))


def _conditional(syntax: Syntax, code: bytes) -> Node:
    return g.ternary(syntax, code) if part(syntax, "body") else c.fallback(syntax, *named(syntax))


def _unary(syntax: Syntax, code: bytes) -> Node:
    is_a_negation = text(syntax, code).startswith("!")
    return Node(Kind.OTHER, syntax, "not_operator" if is_a_negation else syntax.type, body=named(syntax))


def _field(syntax: Syntax, code: bytes) -> Node:
    return c.declaration(syntax, named(syntax)[0], c.after(syntax, "="))


def _parameter(syntax: Syntax, code: bytes) -> Node:
    form = {"property_promotion_parameter": "field", "variadic_parameter": "*"}.get(syntax.type, "")
    return c.parameter(syntax, _variable(part(syntax, "name"), code), part(syntax, "default_value"), form)


def _function(syntax: Syntax, code: bytes) -> Node:
    title, body = g.name(part(syntax, "name"), code), part(syntax, "body")
    params = [_parameter(one, code) for one in named(part(syntax, "parameters"))]
    if title and title.name == "__construct":
        return c.constructor(syntax, params, body)
    return c.function(syntax, title, params, body, returns=syntax.type == "arrow_function")


def _class(syntax: Syntax, code: bytes) -> Node:
    members, bases = named(part(syntax, "body")), named(g.child(syntax, "base_clause"))
    return c.class_(syntax, part(syntax, "name"), members, code, base=bases)


def _loop(syntax: Syntax, code: bytes) -> Node:
    item = c.after(syntax, "as")
    target = named(item)[-1] if item and item.type == "pair" else item
    return Node(Kind.LOOP, syntax, target=target, value=named(syntax)[0], body=part(syntax, "body"))


def _switch(syntax: Syntax, code: bytes) -> Node:
    return Node(Kind.SWITCH, syntax, test=part(syntax, "condition"), case=named(part(syntax, "body")))


def _arm(syntax: Syntax, code: bytes) -> Node:
    return c.arm(syntax, named(part(syntax, "conditional_expressions")), part(syntax, "return_expression"))


PHP = Grammar(
    "php",
    Family.OTHER_CODE,
    "tree_sitter_php",
    {
        "name": g.leaf(Kind.NAME),
        "variable_name": lambda s, code: _variable(s, code) or s,
        **dict.fromkeys(["integer", "float", "boolean", "null"], g.leaf(Kind.CONSTANT)),
        **dict.fromkeys(["string", "encapsed_string", "heredoc", "nowdoc"], _string),
        "text": g.leaf(Kind.PROSE),
        **dict.fromkeys(["parenthesized_expression", "expression_statement"], g.first),
        **dict.fromkeys(["cast_expression", "qualified_name"], c.last),
        "array_creation_expression": _array,
        "array_element_initializer": _element,
        "variadic_unpacking": g.holder(Kind.SPREAD, "value"),
        **dict.fromkeys(["function_call_expression", "member_call_expression", "scoped_call_expression"], _call),
        **dict.fromkeys(["nullsafe_member_call_expression", "object_creation_expression"], _call),
        "argument": lambda s, code: c.keyword(s, part(s, "name"), c.last(s, code), code),
        **dict.fromkeys(["member_access_expression", "nullsafe_member_access_expression"], c.member("object", "name")),
        **dict.fromkeys(["class_constant_access_expression", "scoped_property_access_expression"], _constant),
        "subscript_expression": _subscript,
        "binary_expression": _binary,
        "unary_op_expression": _unary,
        "unset_statement": lambda s, code: Node(Kind.CALL, s, callee=g.name(s.children[0], code), arg=named(s)),
        "conditional_expression": _conditional,
        **dict.fromkeys(["const_element", "property_element"], _field),
        "enum_case": lambda s, code: g.pair(s, g.label(part(s, "name"), code), part(s, "value"), "member"),
        "assignment_expression": lambda s, code: c.assignment(s, code, "declare"),
        "augmented_assignment_expression": c.assignment,
        **dict.fromkeys(["function_definition", "method_declaration", "anonymous_function"], _function),
        "arrow_function": _function,
        **dict.fromkeys(["class_declaration", "trait_declaration", "interface_declaration"], _class),
        "enum_declaration": _class,
        "return_statement": g.holder(Kind.RETURN, "value"),
        "compound_statement": g.holder(Kind.BLOCK, "body"),
        "foreach_statement": _loop,
        **dict.fromkeys(["for_statement", "while_statement", "do_statement"], g.holder(Kind.LOOP, "body")),
        **dict.fromkeys(["switch_statement", "match_expression"], _switch),
        "case_statement": lambda s, code: Node(Kind.CASE, s, operand=named(s)[:1], body=named(s)[1:]),
        **dict.fromkeys(["match_conditional_expression", "match_default_expression"], _arm),
    },
    "language_php",
)
