"""Read Java into neutral nodes."""

from registry.patterns import lazy_pattern
from rewriters.languages import constructs as c
from rewriters.languages import grammar as g
from rewriters.languages.document import Family
from rewriters.languages.grammar import Grammar, Syntax, named, part, text
from rewriters.languages.nodes import RECEIVER, Kind, Node

_LIST_MAKER = lazy_pattern(r"(?:Immutable)?(?:List|Set)\.of|Stream\.of|Arrays\.asList")
_MOST_FLAT_ARGUMENTS = 20  # Map.of takes ten entries


def _invocation(syntax: Syntax, code: bytes) -> Node:
    owner, title, arguments = part(syntax, "object"), part(syntax, "name"), named(part(syntax, "arguments"))
    method = text(title, code)
    name = f"{text(owner, code)}.{method}" if owner and owner.type == "identifier" else method
    if _LIST_MAKER.fullmatch(name):
        return c.listed(syntax, arguments)
    name = f"Map.{method}" if owner and text(owner, code) == "java.util.Map" else name
    if name in ("Map.of", "ImmutableMap.of", "Collections.singletonMap"):
        rows = zip(arguments[::2], arguments[1::2], strict=False)
        items = [c.entry(c.between(key, value), c.key(key, code, g.quoted), value) for key, value in rows]
        is_full = len(arguments) >= _MOST_FLAT_ARGUMENTS or method == "singletonMap"
        return Node(Kind.MAP, syntax, form="full" if is_full else "", item=items)
    if name == "Map.ofEntries":
        return Node(Kind.MAP, syntax, item=arguments)
    if name in ("Map.entry", "entry") and len(arguments) == 2 and syntax.parent and _is_entries(syntax.parent, code):
        return c.entry(syntax, c.key(arguments[0], code, g.quoted), arguments[1])
    if method in ("orElse", "or"):
        return c.fallback(syntax, owner, *arguments)
    if method in ("requireNonNullElse", "defaultIfBlank", "defaultIfEmpty", "firstNonNull"):
        return c.fallback(syntax, *arguments)
    if (
        method in ("of", "ofNullable")
        and len(arguments) == 1
        and name.partition(".")[0].endswith(("Optional", "Model"))
    ):
        return c.wrapper(syntax, arguments[0])
    return Node(Kind.CALL, syntax, callee=c.method(owner, title, code), arg=arguments)


def _is_entries(arguments: Syntax, code: bytes) -> bool:
    return arguments.parent is not None and text(part(arguments.parent, "name"), code) == "ofEntries"


def _creation(syntax: Syntax, code: bytes) -> Node:
    """Also an annotation or an enum's constant: a name with arguments."""
    callee, arguments = g.name(part(syntax, "type", "name"), code), named(part(syntax, "arguments"))
    form = "member" if syntax.type == "enum_constant" else ""
    if callee and callee.name == "JsonPrimitive" and len(arguments) == 1:
        return c.wrapper(syntax, arguments[0])
    body = g.child(syntax, "class_body")
    if [one.type for one in named(body)] == ["block"]:  # `new HashMap<>() {{ put("n", 1); }}`
        block = Node(Kind.BLOCK, named(body)[0], form=RECEIVER, body=named(named(body)[0]))
        return Node(Kind.CALL, syntax, callee=callee, arg=[*arguments, block])
    return Node(Kind.CALL, syntax, "", form, callee=callee, arg=arguments, body=body)


def _annotations(syntax: Syntax) -> list[Syntax]:
    return c.children(g.child(syntax, "modifiers"), "annotation", "marker_annotation")


def _variables(syntax: Syntax, code: bytes) -> Node:
    declarators = syntax.children_by_field_name("declarator")
    if len(declarators) != 1:
        return g.other(syntax, code)
    target, value = part(declarators[0], "name"), part(declarators[0], "value")
    return c.declaration(syntax, target, value, decorator=_annotations(syntax))


def _parameter(syntax: Syntax, code: bytes) -> Node:
    target = part(syntax, "name") or (syntax if syntax.type == "identifier" else None)
    return Node(Kind.PARAM, syntax, text(target, code), target=g.name(target, code), decorator=_annotations(syntax))


def _function(syntax: Syntax, code: bytes) -> Node:
    given, body = part(syntax, "parameters"), part(syntax, "body")
    params = [_parameter(one, code) for one in ([given] if given and given.type == "identifier" else named(given))]
    if syntax.type == "constructor_declaration":
        return c.constructor(syntax, params, body)
    returns = body is not None and body.type != "block"
    return c.function(syntax, g.name(part(syntax, "name"), code), params, body, returns, decorator=_annotations(syntax))


def _class(syntax: Syntax, code: bytes) -> Node:
    components = [
        c.declaration(one, part(one, "name"), None, type=part(one, "type"), decorator=_annotations(one))
        for one in named(part(syntax, "parameters"))
    ]
    members: list[c.Piece] = [*components, *named(part(syntax, "body"))]
    bases = named(part(syntax, "superclass"))
    return c.class_(syntax, part(syntax, "name"), members, code, base=bases, decorator=_annotations(syntax))


def _case(syntax: Syntax, code: bytes) -> Node:
    labels = [one for label in c.children(syntax, "switch_label") for one in named(label)]
    body = [one for one in named(syntax) if one.type != "switch_label"]
    if syntax.type == "switch_rule" and body:
        return c.arm(syntax, labels, body[0])
    return Node(Kind.CASE, syntax, operand=labels, body=body)


JAVA = Grammar(
    "java",
    Family.OTHER_CODE,
    "tree_sitter_java",
    {
        **dict.fromkeys(["identifier", "type_identifier", "this"], g.leaf(Kind.NAME)),
        **dict.fromkeys(["decimal_integer_literal", "decimal_floating_point_literal"], g.leaf(Kind.CONSTANT)),
        **dict.fromkeys(["true", "false", "null_literal"], g.leaf(Kind.CONSTANT)),
        "string_literal": g.quoted,
        **dict.fromkeys(["parenthesized_expression", "expression_statement"], g.first),
        **dict.fromkeys(["cast_expression", "array_creation_expression"], c.last),
        "method_invocation": _invocation,
        **dict.fromkeys(["object_creation_expression", "annotation", "marker_annotation", "enum_constant"], _creation),
        "element_value_pair": lambda s, code: c.keyword(s, part(s, "key"), part(s, "value"), code),
        "field_access": c.member("object", "field"),
        "array_access": lambda s, code: g.subscript(s, part(s, "array"), part(s, "index")),
        **dict.fromkeys(["array_initializer", "element_value_array_initializer"], g.holder(Kind.LIST, "item")),
        "binary_expression": g.binary,
        "ternary_expression": g.ternary,
        **dict.fromkeys(["field_declaration", "constant_declaration", "local_variable_declaration"], _variables),
        "variable_declarator": lambda s, code: c.declaration(s, part(s, "name"), part(s, "value")),
        "assignment_expression": c.assignment,
        **dict.fromkeys(["method_declaration", "constructor_declaration", "lambda_expression"], _function),
        **dict.fromkeys(["class_declaration", "interface_declaration", "enum_declaration"], _class),
        "record_declaration": _class,
        "return_statement": g.holder(Kind.RETURN, "value"),
        **dict.fromkeys(["block", "constructor_body"], g.holder(Kind.BLOCK, "body")),
        "enhanced_for_statement": c.for_each("name", "value"),
        **dict.fromkeys(["for_statement", "while_statement", "do_statement"], g.holder(Kind.LOOP, "body", "block")),
        "switch_expression": lambda s, _: Node(Kind.SWITCH, s, test=part(s, "condition"), case=named(part(s, "body"))),
        **dict.fromkeys(["switch_block_statement_group", "switch_rule"], _case),
    },
)
