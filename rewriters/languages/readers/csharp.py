"""Read C# into neutral nodes."""

import re

from registry.patterns import lazy_pattern
from rewriters.languages import constructs as c
from rewriters.languages import grammar as g
from rewriters.languages.document import Family
from rewriters.languages.grammar import Grammar, Syntax, named, part, text
from rewriters.languages.nodes import Kind, Node

_ADDS_NO_ENTRY = lazy_pattern(r"StringComparer\.")


def _string(syntax: Syntax, code: bytes) -> Node:
    written = code[syntax.start_byte : syntax.end_byte]
    body = written.lstrip(b"$@")
    quotes = len(body) - len(body.lstrip(b'"'))
    width = quotes if quotes >= 3 and b"@" not in written[:2] else 1
    start = syntax.end_byte - len(body) + width
    end = max(start, syntax.start_byte + len(written.removesuffix(b"u8")) - width)
    return g.template(syntax, code, start, end, c.children(syntax, "interpolation"))


def _hole(syntax: Syntax, code: bytes) -> Node | Syntax:
    return next((one for one in named(syntax) if one.type != "interpolation_brace"), None) or g.other(syntax, code)


def _key(brackets: Syntax | None, code: bytes) -> c.Piece:
    return c.key(next((one for argument in named(brackets) for one in named(argument)), None), code, _string)


def _row(syntax: Syntax, code: bytes) -> Node | None:
    """`Name = value`, `[key] = value` or `{ key, value }`."""
    left, sides = part(syntax, "left"), named(syntax)
    if syntax.type == "assignment_expression" and left:
        return c.entry(syntax, g.label(left, code) if left.type == "identifier" else _key(left, code), sides[-1])
    is_pair = syntax.type == "initializer_expression" and len(sides) == 2
    return c.entry(syntax, c.key(sides[0], code, _string), sides[1]) if is_pair else None


def _initializer(syntax: Syntax, code: bytes) -> Node:
    rows = [_row(item, code) for item in named(syntax)]
    return Node(Kind.MAP, syntax, item=rows) if all(rows) else c.listed(syntax, named(syntax))


def _anonymous(syntax: Syntax, code: bytes) -> Node:
    items: list[Node] = []
    for one in named(syntax):
        sign = one.prev_sibling
        if sign and sign.type == "=" and (title := sign.prev_sibling):
            items.append(c.entry(c.between(title, one), g.label(title, code), one))
        elif not (one.next_sibling and one.next_sibling.type == "="):
            items.append(Node(Kind.PAIR, one, text(one, code).rpartition(".")[2], "shorthand", value=one))
    return Node(Kind.MAP, syntax, item=items)


def _creation(syntax: Syntax, code: bytes) -> Node | Syntax:
    arguments, fields = named(g.child(syntax, "argument_list")), g.child(syntax, "initializer_expression")
    # A dictionary's comparer adds no entry.
    if fields and all(_ADDS_NO_ENTRY.match(text(one, code)) for one in arguments):
        return fields
    kind = part(syntax, "type")
    title = (text(kind, code) or _implied_type(syntax, code)).partition("<")[0].rpartition(".")[2].rstrip("?")
    callee = Node(Kind.NAME, kind or syntax.children[0], title)
    return Node(Kind.CALL, syntax, callee=callee, arg=[*arguments, fields])


def _implied_type(creation: Syntax, code: bytes) -> str:
    """`new(...)` takes its type from what it is assigned to, or from the member whose body it is."""
    holder = creation.parent
    if holder and holder.type == "assignment_expression":
        name = re.escape(text(part(holder, "left"), code).removeprefix("this.")).encode()
        declared = re.search(rb"\b([A-Z]\w*)\??[ \t]+%s\s*[;{=]" % name, code)
        return declared[1].decode() if declared else ""
    if holder and holder.type in ("variable_declarator", "arrow_expression_clause"):
        holder = holder.parent
    return text(part(holder, "type", "returns"), code) if holder and holder.type.endswith("declaration") else ""


def _call(syntax: Syntax, code: bytes) -> Node:
    arguments = named(g.child(syntax, "argument_list", "attribute_argument_list"))
    callee = part(syntax, "function", "name")
    if len(arguments) == 2 and text(callee, code).endswith(".GetValue<string>"):  # a setting, and its default
        setting = Node(Kind.CALL, c.between(syntax, arguments[0]), callee=callee, arg=arguments[0])
        return c.fallback(syntax, setting, arguments[1])
    return Node(Kind.CALL, syntax, callee=callee, arg=arguments)


def _member(syntax: Syntax, code: bytes) -> Node:
    owner, binding = part(syntax, "expression", "condition"), g.child(syntax, "member_binding_expression")
    if brackets := part(syntax, "subscript") or g.child(syntax, "element_binding_expression"):
        return g.subscript(syntax, owner, _key(brackets, code))
    return Node(Kind.MEMBER, syntax, text(part(binding or syntax, "name"), code).partition("<")[0], object=owner)


def _attributes(syntax: Syntax) -> list[Syntax]:
    return [one for group in c.children(syntax, "attribute_list") for one in c.children(group, "attribute")]


def _variables(syntax: Syntax, code: bytes) -> Node | Syntax:
    declarators = c.children(g.child(syntax, "variable_declaration"), "variable_declarator")
    return declarators[0] if len(declarators) == 1 and not _attributes(syntax) else g.other(syntax, code)


def _property(syntax: Syntax, code: bytes) -> Node:
    target, accessors = part(syntax, "name"), part(syntax, "accessors")
    return c.declaration(syntax, target, part(syntax, "value"), decorator=_attributes(syntax), body=accessors)


def _parameter(syntax: Syntax, code: bytes) -> Node:
    return c.parameter(syntax, g.name(part(syntax, "name") or syntax, code), c.after(syntax, "="))


def _function(syntax: Syntax, code: bytes) -> Node:
    given, body = part(syntax, "parameters"), part(syntax, "body")
    listed = [given] if given and given.type == "implicit_parameter" else c.children(given, "parameter")
    params = [_parameter(one, code) for one in listed]
    if syntax.type == "constructor_declaration":
        chained = named(g.child(g.child(syntax, "constructor_initializer"), "argument_list"))
        return Node(Kind.FUNCTION, syntax, "constructor", param=params, body=[*chained, body])
    returns = body is not None and body.type != "block"
    return c.function(syntax, g.name(part(syntax, "name"), code), params, body, returns, decorator=_attributes(syntax))


def _class(syntax: Syntax, code: bytes) -> Node:
    fields = [
        c.declaration(one, part(one, "name"), c.after(one, "="), type=part(one, "type"))
        for one in c.children(g.child(syntax, "parameter_list"), "parameter")
    ]
    members: list[c.Piece] = [*fields, *named(part(syntax, "body"))]
    return c.class_(syntax, part(syntax, "name"), members, code, base=named(g.child(syntax, "base_list")))


def _labels(pattern: Syntax | None) -> list[Syntax]:
    return c.alternatives(pattern, "or_pattern", "constant_pattern", "negated_pattern", "parenthesized_pattern")


def _section(syntax: Syntax, code: bytes) -> Node:
    label = c.after(syntax, "case")
    return Node(Kind.CASE, syntax, operand=_labels(label), body=[one for one in named(syntax) if one != label])


def _is(syntax: Syntax, code: bytes) -> Node:
    return Node(Kind.COMPARE, syntax, "==", operand=[part(syntax, "expression"), *_labels(part(syntax, "pattern"))])


CSHARP = Grammar(
    "csharp",
    Family.OTHER_CODE,
    "tree_sitter_c_sharp",
    {
        **dict.fromkeys(["identifier", "this"], g.leaf(Kind.NAME)),
        **dict.fromkeys(["integer_literal", "real_literal", "boolean_literal", "null_literal"], g.leaf(Kind.CONSTANT)),
        **dict.fromkeys(["string_literal", "verbatim_string_literal", "raw_string_literal"], _string),
        "interpolated_string_expression": _string,
        "interpolation": _hole,
        **dict.fromkeys(["parenthesized_expression", "await_expression", "postfix_unary_expression"], g.first),
        **dict.fromkeys(["expression_statement", "global_statement", "arrow_expression_clause"], g.first),
        **dict.fromkeys(["collection_element", "expression_element", "generic_name", "as_expression"], g.first),
        **dict.fromkeys(["cast_expression", "array_creation_expression", "implicit_array_creation_expression"], c.last),
        "initializer_expression": _initializer,
        "anonymous_object_creation_expression": _anonymous,
        "collection_expression": g.holder(Kind.LIST, "item"),
        **dict.fromkeys(["object_creation_expression", "implicit_object_creation_expression"], _creation),
        **dict.fromkeys(["invocation_expression", "attribute"], _call),
        **dict.fromkeys(
            ["argument", "attribute_argument"], lambda s, code: c.keyword(s, part(s, "name"), c.last(s, code), code)
        ),
        **dict.fromkeys(["member_access_expression", "conditional_access_expression"], _member),
        "element_access_expression": _member,
        "binary_expression": g.binary,
        "conditional_expression": g.ternary,
        "is_pattern_expression": _is,
        **dict.fromkeys(["field_declaration", "local_declaration_statement"], _variables),
        "variable_declarator": lambda s, code: c.declaration(s, part(s, "name"), c.after(s, "=")),
        "property_declaration": _property,
        "assignment_expression": c.assignment,
        **dict.fromkeys(["method_declaration", "constructor_declaration", "local_function_statement"], _function),
        "lambda_expression": _function,
        **dict.fromkeys(["class_declaration", "record_declaration", "struct_declaration", "enum_declaration"], _class),
        "return_statement": g.holder(Kind.RETURN, "value"),
        "block": g.holder(Kind.BLOCK, "body"),
        "foreach_statement": c.for_each("left", "right"),
        **dict.fromkeys(["for_statement", "while_statement", "do_statement"], g.holder(Kind.LOOP, "body", "block")),
        "switch_statement": lambda s, code: Node(Kind.SWITCH, s, test=part(s, "value"), case=named(part(s, "body"))),
        "switch_section": _section,
        "switch_expression": lambda s, code: Node(Kind.SWITCH, s, test=named(s)[:1], case=named(s)[1:]),
        "switch_expression_arm": lambda s, code: c.arm(s, _labels(named(s)[0]), c.after(s, "=>")),
    },
)
