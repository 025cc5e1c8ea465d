"""Read Kotlin into neutral nodes."""

from registry.patterns import lazy_pattern
from rewriters.languages import constructs as c
from rewriters.languages import grammar as g
from rewriters.languages.document import Family
from rewriters.languages.grammar import Grammar, Syntax, named, part, text
from rewriters.languages.nodes import RECEIVER, Kind, Node

_LIST_MAKER = lazy_pattern(r"(?i)(?:mutable|array|hash|linked)?(?:list|set|array|sequence)Of")
_MAP_MAKER = lazy_pattern(r"(?i)(?:mutable|hash|linked)?mapOf")
_FILLS_AN_OBJECT = lazy_pattern(
    r"apply|(?:build|put|add)Json(?:Object|Array)|buildMap|chatCompletionRequest|generationConfig"
)
_SHORT_HOLE = lazy_pattern(rb"(?<!\\)\$([A-Za-z_]\w*)")


def _string(syntax: Syntax, code: bytes) -> Node:
    start, end = g.quoted(syntax, code).inner
    start += code.startswith(b"\\${", start)  # a Spring placeholder, escaped from Kotlin's own templates
    holes: list[Node | Syntax] = [*c.children(syntax, "interpolation")]
    for match in _SHORT_HOLE.finditer(code, start, end):
        if not any(hole.start_byte <= match.start() < hole.end_byte for hole in holes):
            holes.append(Node(Kind.NAME, match.span(), match[1].decode()))
    return g.template(syntax, code, start, end, sorted(holes, key=lambda hole: hole.start_byte))


def _arguments(syntax: Syntax) -> list[Syntax]:
    return named(g.child(syntax, "value_arguments"))


def _call(syntax: Syntax, code: bytes) -> Node:
    callee, arguments = named(syntax)[0], _arguments(syntax)
    block = g.child(g.child(syntax, "annotated_lambda"), "lambda_literal")
    if block and callee.type == "call_expression" and not arguments:  # the grammar has `f(a) { }` as two calls
        callee, arguments = named(callee)[0], _arguments(callee)
    name = text(callee, code) if callee.type in ("identifier", "user_type") else ""
    if _LIST_MAKER.fullmatch(name):
        return c.listed(syntax, arguments)
    if _MAP_MAKER.fullmatch(name):
        return Node(Kind.MAP, syntax, item=arguments)
    method = name or (text(named(callee)[-1], code) if named(callee) else "")
    if block and _FILLS_AN_OBJECT.fullmatch(method):
        filling = Node(Kind.BLOCK, block, form=RECEIVER, body=named(block))
        return Node(Kind.CALL, syntax, callee=g.name(callee, code) if name else callee, arg=[*arguments, filling])
    if block and name == "lazy":
        return c.valued(syntax, named(block))
    if name.endswith(("ModelId", "ModelName")) and name[0].isupper() and len(arguments) == 1 and _is_value(syntax):
        return c.wrapper(syntax, arguments[0]) if not c.after(arguments[0], "=") else g.other(syntax, code)
    if name == "JsonPrimitive" and len(arguments) == 1:
        return c.wrapper(syntax, arguments[0])
    form = "member" if syntax.type == "enum_entry" else ""
    return Node(Kind.CALL, syntax, "", form, callee=g.name(callee, code) if name else callee, arg=[*arguments, block])


def _is_value(syntax: Syntax) -> bool:
    """Whether it is given to a name, which then says more than the type does."""
    return syntax.prev_sibling is not None and syntax.prev_sibling.type == "="


def _argument(syntax: Syntax, code: bytes) -> Node | Syntax:
    value = c.after(syntax, "=")
    return c.keyword(syntax, named(syntax)[0], value, code) if value else c.last(syntax, code)


def _infix(syntax: Syntax, code: bytes) -> Node:
    sides = named(syntax)
    if len(sides) != 3 or text(sides[1], code) != "to":
        return g.other(syntax, code)
    return c.entry(syntax, c.key(sides[0], code, _string), sides[2])


def _navigation(syntax: Syntax, code: bytes) -> Node:
    return Node(Kind.MEMBER, syntax, text(named(syntax)[-1], code), object=named(syntax)[0])


def _index(syntax: Syntax, code: bytes) -> Node:
    return g.subscript(syntax, named(syntax)[0], c.key(named(syntax)[-1], code, _string))


def _annotations(syntax: Syntax) -> list[Syntax]:
    return c.children(g.child(syntax, "modifiers"), "annotation")


def _property(syntax: Syntax, code: bytes) -> Node:
    target = g.child(g.child(syntax, "variable_declaration") or syntax, "identifier")
    getter = g.child(g.child(syntax, "getter"), "function_body")
    value = c.after(syntax, "=") or g.child(syntax, "property_delegate") or getter
    kind = g.child(syntax, "user_type", "nullable_type") if syntax.type == "class_parameter" else None
    return c.declaration(syntax, target, value, type=kind, decorator=_annotations(syntax))


def _parameter(syntax: Syntax, code: bytes) -> Node:
    """Its annotations and its default are its neighbours in the grammar."""
    before, after = syntax.prev_named_sibling, syntax.next_named_sibling
    modifiers = before if before and before.type == "parameter_modifiers" else None
    default, title = after if after and _is_value(after) else None, named(syntax)[0]
    span, marks = c.between(modifiers or syntax, default or syntax), c.children(modifiers, "annotation")
    return Node(Kind.PARAM, span, text(title, code), target=g.name(title, code), value=default, decorator=marks)


def _function(syntax: Syntax, code: bytes) -> Node:
    given = named(g.child(syntax, "function_value_parameters"))
    params = [_parameter(one, code) for one in given if one.type == "parameter"]
    body = g.child(syntax, "function_body")
    returns = body is not None and not g.child(body, "block")
    return c.function(syntax, g.name(part(syntax, "name"), code), params, body, returns, decorator=_annotations(syntax))


def _lambda(syntax: Syntax, code: bytes) -> Node:
    given = g.child(syntax, "lambda_parameters")
    params = [c.parameter(one, g.name(g.child(one, "identifier"), code)) for one in named(given)]
    statements = [one for one in named(syntax) if one != given]
    body = c.valued(c.between(statements[0], statements[-1]), statements) if statements else None
    return c.function(syntax, None, params, body, returns=True)


def _class(syntax: Syntax, code: bytes) -> Node:
    fields = named(g.child(g.child(syntax, "primary_constructor"), "class_parameters"))
    members = [*fields, *named(g.child(syntax, "class_body", "enum_class_body"))]
    bases = g.child(syntax, "delegation_specifiers")
    return c.class_(syntax, part(syntax, "name"), members, code, base=bases, decorator=_annotations(syntax))


def _if(syntax: Syntax, code: bytes) -> Node:
    return Node(Kind.CHOICE, syntax, test=named(syntax)[:1], option=named(syntax)[1:])


def _when(syntax: Syntax, code: bytes) -> Node:
    return Node(Kind.SWITCH, syntax, test=g.child(syntax, "when_subject"), case=c.children(syntax, "when_entry"))


def _loop(syntax: Syntax, code: bytes) -> Node:
    target, items = g.child(g.child(syntax, "variable_declaration"), "identifier"), c.after(syntax, "in")
    return Node(Kind.LOOP, syntax, form="block", target=target, value=items, body=c.after(syntax, ")"))


KOTLIN = Grammar(
    "kotlin",
    Family.OTHER_CODE,
    "tree_sitter_kotlin",
    {
        **dict.fromkeys(["identifier", "this_expression"], g.leaf(Kind.NAME)),
        **dict.fromkeys(["number_literal", "float_literal"], g.leaf(Kind.CONSTANT)),
        **dict.fromkeys(["string_literal", "multiline_string_literal"], _string),
        **dict.fromkeys(["parenthesized_expression", "interpolation", "as_expression", "function_body"], g.first),
        **dict.fromkeys(["annotation", "when_subject", "property_delegate"], c.last),
        **dict.fromkeys(["call_expression", "constructor_invocation", "enum_entry"], _call),
        "value_argument": _argument,
        "infix_expression": _infix,
        "navigation_expression": _navigation,
        "index_expression": _index,
        "collection_literal": g.holder(Kind.LIST, "item"),
        "binary_expression": g.binary,
        "in_expression": lambda s, code: g.operation(s, "in", named(s)[0], named(s)[-1]),
        **dict.fromkeys(["property_declaration", "class_parameter"], _property),
        "assignment": c.assignment,
        "function_declaration": _function,
        "lambda_literal": _lambda,
        **dict.fromkeys(["class_declaration", "object_declaration"], _class),
        "return_expression": g.holder(Kind.RETURN, "value"),
        "block": c.valued_block,
        "if_expression": _if,
        "when_expression": _when,
        "when_entry": lambda s, code: c.arm(s, s.children_by_field_name("condition"), c.after(s, "->")),
        "for_statement": _loop,
        **dict.fromkeys(["while_statement", "do_while_statement"], g.holder(Kind.LOOP, "body", "block")),
    },
    mask=lambda code: code + b"\n",
    tolerates=lambda error: not error.is_error,  # it misses a semicolon that a one-line class does not need
)
