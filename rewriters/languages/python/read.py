"""Read Python into neutral nodes."""

import re

from rewriters.languages import grammar as g
from rewriters.languages import limits
from rewriters.languages.document import Family
from rewriters.languages.grammar import Grammar, Syntax, named, part, text
from rewriters.languages.nodes import IMPORTS, Kind, Node
from rewriters.languages.python.new_syntax import hide_new_syntax


def _string(syntax: Syntax, code: bytes) -> Node:
    children = syntax.children
    holes = [child for child in children if child.type == "interpolation"]
    return g.template(syntax, code, children[0].end_byte, children[-1].start_byte, holes)


def _plain_key(key: Syntax | None, code: bytes) -> Node | Syntax | None:
    if key and key.type == "string":
        return _string(key, code)
    if key and re.fullmatch(r"-?\d+", text(key, code)):
        return Node(Kind.CONSTANT, key, text(key, code))
    return key


def _call(syntax: Syntax, code: bytes) -> Node:
    arguments = part(syntax, "arguments")
    listed = named(arguments) if arguments and arguments.type == "argument_list" else [arguments]
    return Node(Kind.CALL, syntax, callee=part(syntax, "function"), arg=listed)


def _attribute(syntax: Syntax, code: bytes) -> Node:
    return Node(Kind.MEMBER, syntax, text(part(syntax, "attribute"), code), object=part(syntax, "object"))


def _subscript(syntax: Syntax, code: bytes) -> Node:
    children = named(syntax)
    keys = named(children[1]) if syntax.type == "generic_type" else children[1:]
    if text(children[0], code).endswith("Literal"):
        return Node(Kind.UNION, syntax, form="listed", item=keys)
    if len(keys) != 1 or syntax.type == "generic_type":
        return Node(Kind.OTHER, syntax, syntax.type, body=[children[0], *keys])
    return g.subscript(syntax, children[0], _plain_key(keys[0], code))


def _binary(syntax: Syntax, code: bytes) -> Node:
    if text(part(syntax, "operator"), code) == "|":
        sides = [Node(Kind.SPREAD, side, form="**", value=side) for side in named(syntax)]
        return Node(Kind.MAP, syntax, form="merge", item=sides)
    return g.binary(syntax, code)


def _comparison(syntax: Syntax, code: bytes) -> Node:
    operands, operator = named(syntax), part(syntax, "operators")
    if len(operands) != 2 or not operator:
        return g.other(syntax, code)
    return g.operation(syntax, operator.type, *operands)


def _conditional(syntax: Syntax, code: bytes) -> Node:
    children = named(syntax)
    return Node(Kind.CHOICE, syntax, option=children[::2], test=children[1:2])


def _assignment(syntax: Syntax, code: bytes) -> Node:
    form = "update" if syntax.type == "augmented_assignment" else "declare"
    target, value = part(syntax, "left", "name"), part(syntax, "right", "value")
    return Node(Kind.ASSIGN, syntax, form=form, target=target, type=part(syntax, "type"), value=value)


def _as_pattern(syntax: Syntax, code: bytes) -> Node:
    return Node(Kind.ASSIGN, syntax, form="declare", value=named(syntax)[0], target=part(syntax, "alias"))


def _parameter(syntax: Syntax, code: bytes) -> Node:
    target = syntax if syntax.type == "identifier" else part(syntax, "name") or named(syntax)[0]
    splat = target if target.type.endswith("splat_pattern") else syntax
    form = {"list_splat_pattern": "*", "dictionary_splat_pattern": "**"}.get(splat.type, "")
    target = named(target)[0] if target.type.endswith("splat_pattern") else target
    default, annotation = part(syntax, "value"), part(syntax, "type")
    return Node(Kind.PARAM, syntax, text(target, code), form, target=target, type=annotation, value=default)


def _definition(syntax: Syntax, code: bytes) -> Node:
    inner = part(syntax, "definition") or syntax
    decorators = [child for child in named(syntax) if child.type == "decorator"]
    title, body = part(inner, "name"), part(inner, "body")
    if inner.type == "class_definition":
        listed = named(part(inner, "superclasses"))
        bases = [named(base)[0] if base.type == "subscript" else base for base in listed]  # `Base[T]` is `Base`
        return Node(
            Kind.CLASS, syntax, text(title, code), target=title, base=bases, decorator=decorators, body=named(body)
        )
    listed = named(part(inner, "parameters"))
    params = [_parameter(param, code) for param in listed if param.type == "identifier" or named(param)]
    result = Node(Kind.RETURN, body, value=body) if inner.type == "lambda" and body else body
    return Node(Kind.FUNCTION, syntax, text(title, code), target=title, param=params, decorator=decorators, body=result)


def _loop(syntax: Syntax, code: bytes) -> Node:
    body = [part(syntax, "condition"), part(syntax, "body"), part(syntax, "alternative")]
    return Node(Kind.LOOP, syntax, target=part(syntax, "left"), value=part(syntax, "right"), body=body)


def _comprehension(syntax: Syntax, code: bytes) -> Node:
    item, *clauses = named(syntax)
    kind = Kind.MAP if syntax.type == "dictionary_comprehension" else Kind.LIST
    return Node(kind, syntax, form="comprehension", item=item, body=clauses)


def _import(syntax: Syntax, code: bytes) -> Node:
    module = text(part(syntax, "module_name"), code)
    imports = []
    for item in syntax.children_by_field_name("name"):
        original, alias = part(item, "name") or item, part(item, "alias")
        dotted, target = text(original, code), g.name(alias or named(original)[0], code)
        if module:
            imports.append(Node(Kind.IMPORT, item, module, dotted, target=target))
        else:
            # `import a.b` binds `a`, and the form "." says so.
            imports.append(Node(Kind.IMPORT, item, dotted, "." if "." in dotted and not alias else "", target=target))
    if star := g.child(syntax, "wildcard_import"):
        imports.append(Node(Kind.IMPORT, star, module, "*"))
    return Node(Kind.OTHER, syntax, syntax.type, IMPORTS, body=imports)


def _case(syntax: Syntax, code: bytes) -> Node:
    patterns = [child for child in named(syntax) if child.type == "case_pattern"]
    operands = [one for pattern in patterns for one in named(g.child(pattern, "union_pattern") or pattern)]
    body = [part(syntax, "guard"), part(syntax, "consequence")]
    if len(operands) == 1 and operands[0].type == "dotted_name" and len(named(operands[0])) == 1:
        return Node(Kind.CASE, syntax, target=named(operands[0]), body=body)
    return Node(Kind.CASE, syntax, operand=[_constant_pattern(one, code) for one in operands], body=body)


def _constant_pattern(pattern: Syntax, code: bytes) -> Node | Syntax:
    if pattern.type != "dotted_name":
        return pattern
    found: Node | Syntax
    found, *attributes = named(pattern)
    for one in attributes:
        found = Node(Kind.MEMBER, (pattern.start_byte, one.end_byte), text(one, code), object=found)
    return found


PYTHON = Grammar(
    "python",
    Family.PYTHON,
    "tree_sitter_python",
    {
        "identifier": g.leaf(Kind.NAME),
        **dict.fromkeys(["integer", "float", "true", "false", "none", "unary_operator"], g.leaf(Kind.CONSTANT)),
        "string": _string,
        "concatenated_string": g.holder(Kind.TEMPLATE, "part"),
        **dict.fromkeys(
            ["parenthesized_expression", "await", "type", "decorator", "interpolation", "as_pattern_target"], g.first
        ),
        "expression_statement": g.only,
        "call": _call,
        "keyword_argument": lambda s, code: g.pair(s, g.label(part(s, "name"), code), part(s, "value"), "keyword"),
        "pair": lambda s, code: g.pair(s, _plain_key(part(s, "key"), code), part(s, "value")),
        "dictionary": g.holder(Kind.MAP, "item"),
        **dict.fromkeys(["list", "tuple", "set", "list_pattern"], g.holder(Kind.LIST, "item")),
        **dict.fromkeys(["expression_list", "pattern_list", "tuple_pattern"], g.holder(Kind.LIST, "item", "bare")),
        **dict.fromkeys(["list_splat", "list_splat_pattern"], g.holder(Kind.SPREAD, "value", "*")),
        "dictionary_splat": g.holder(Kind.SPREAD, "value", "**"),
        "attribute": _attribute,
        **dict.fromkeys(["subscript", "generic_type"], _subscript),
        "binary_operator": _binary,
        "boolean_operator": g.binary,
        "comparison_operator": _comparison,
        "conditional_expression": _conditional,
        **dict.fromkeys(
            ["assignment", "augmented_assignment", "named_expression", "type_alias_statement"], _assignment
        ),
        "as_pattern": _as_pattern,
        **dict.fromkeys(["function_definition", "class_definition", "decorated_definition", "lambda"], _definition),
        "return_statement": g.holder(Kind.RETURN, "value"),
        "block": g.holder(Kind.BLOCK, "body"),
        **dict.fromkeys(["for_statement", "for_in_clause", "while_statement"], _loop),
        **dict.fromkeys(
            ["list_comprehension", "set_comprehension", "generator_expression", "dictionary_comprehension"],
            _comprehension,
        ),
        **dict.fromkeys(["import_statement", "import_from_statement"], _import),
        "match_statement": lambda s, code: Node(Kind.SWITCH, s, test=part(s, "subject"), case=named(part(s, "body"))),
        "case_clause": _case,
    },
    mask=hide_new_syntax,
    check=limits.check_python,
)
