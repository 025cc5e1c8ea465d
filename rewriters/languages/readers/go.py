"""Read Go into neutral nodes."""

import re

from registry.patterns import lazy_pattern
from rewriters.languages import constructs as c
from rewriters.languages import grammar as g
from rewriters.languages.document import Family
from rewriters.languages.grammar import Grammar, Syntax, named, part, text
from rewriters.languages.nodes import Kind, Node, string

_TAG_DEFAULT = lazy_pattern(rb'(?i)\b[\w-]*default(?::"|=)([^",]*)')
_CONVERSION = lazy_pattern(
    r"(?:\w+\.)?(?:F|\w*Ptr|ptr|Of|To|NewOpt)(?:\[\w+\])?|string|float(?:32|64)|int(?:32|64)?"
    r"|(?:openai|anthropic)\w*\.(?:Int|Float|Bool|String|Opt)"
    r"|(?:openai|anthropic|claude|oai|sdk|shared|responses)\w*\.(?:(?:Chat|Responses|Image|Audio|Embedding|Speech)?Model|ReasoningEffort)"
    r"|strings\.(?:TrimSpace|ToLower)"
)
_REQUEST_TYPE = lazy_pattern(r"\w+\.\w+(?:Request|Params)")
_SETS_A_FLAG = lazy_pattern(r"(?:String|U?[iI]nt\d*|Float\d+|Bool)VarP?")
_TELLS_OF_FAILURE = lazy_pattern(r"(?i)e|\w*err\w*|ok|_|found|exists")


def _literal(syntax: Syntax, code: bytes) -> Node:
    kind, items = part(syntax, "type"), named(part(syntax, "body") or syntax)
    if items and all(item.type != "keyed_element" for item in items):
        return c.listed(syntax, items, is_fixed=kind is not None and kind.type == "array_type")
    is_map = kind is not None and kind.type == "map_type"
    return Node(Kind.MAP, syntax, item=[_element(item, is_map, code) for item in items])


def _element(syntax: Syntax, is_map: bool, code: bytes) -> Node:
    key = next(iter(named(part(syntax, "key"))), None)
    is_field = key is not None and key.type == "identifier" and not is_map
    return c.entry(syntax, g.label(key, code) if is_field else c.key(key, code, g.quoted), part(syntax, "value"))


def _call(syntax: Syntax, code: bytes) -> Node:
    callee, arguments = part(syntax, "function"), named(part(syntax, "arguments"))
    name = text(callee, code) if callee and callee.end_byte - callee.start_byte < 40 else ""
    if name == "new" and arguments and _REQUEST_TYPE.fullmatch(text(arguments[0], code)):
        return c.wrapper(syntax, Node(Kind.MAP, arguments[0]))
    if name == "cmp.Or":
        return c.fallback(syntax, *arguments)
    if len(arguments) == 1 and _CONVERSION.fullmatch(name):
        return c.wrapper(syntax, arguments[0])
    if len(arguments) > 3 and callee and _SETS_A_FLAG.fullmatch(text(part(callee, "field"), code)):
        # `flag.StringVar(&model, name, default, usage)` is read as `model = flag.String(name, default, usage)`.
        value = Node(Kind.CALL, c.between(arguments[1], syntax), callee=callee, arg=arguments[1:])
        return Node(Kind.ASSIGN, syntax, target=arguments[0], value=value)
    return Node(Kind.CALL, syntax, callee=callee, arg=arguments)


def _conversion(syntax: Syntax, code: bytes) -> Node:
    """The grammar takes `genai.Ptr[float32](x)` for one too."""
    return c.wrapper(syntax, part(syntax, "operand"))


def _spec(syntax: Syntax, code: bytes) -> Node:
    names = [one for one in syntax.children_by_field_name("name") if one.is_named]
    kind = part(syntax, "type")
    if len(names) == 1 and kind and not part(syntax, "value") and _is_filled_field_by_field(syntax, code):
        return c.declaration(syntax, names[0], Node(Kind.MAP, kind))
    if len(names) < 2:
        return c.declaration(syntax, part(syntax, "name"), part(syntax, "value"))
    targets = Node(Kind.LIST, c.between(names[0], names[-1]), form="bare", item=names)
    return c.declaration(syntax, targets, part(syntax, "value"))


def _is_filled_field_by_field(spec: Syntax, code: bytes) -> bool:
    """A local `var request pkg.Request` makes the request, unless the whole of it is assigned later."""
    block = spec.parent.parent if spec.parent else None
    if not block or block.type != "statement_list" or not _REQUEST_TYPE.fullmatch(text(part(spec, "type"), code)):
        return False
    return not re.search(rf"(?m)^\s*{text(part(spec, 'name'), code)}(?:, \w+)* = ", text(block, code))


def _short_declaration(syntax: Syntax, code: bytes) -> Node:
    return c.declaration(syntax, _targets(syntax, code), part(syntax, "right"))


def _assignment(syntax: Syntax, code: bytes) -> Node:
    form = "" if text(part(syntax, "operator"), code) == "=" else "update"
    return Node(Kind.ASSIGN, syntax, form=form, target=_targets(syntax, code), value=part(syntax, "right"))


def _targets(statement: Syntax, code: bytes) -> Syntax | None:
    """In `value, err := f()` the first name gets the result."""
    left = part(statement, "left")
    is_one_result = len(named(left)) == 2 and len(named(part(statement, "right"))) == 1
    return named(left)[0] if is_one_result and _TELLS_OF_FAILURE.fullmatch(text(named(left)[1], code)) else left


def _return(syntax: Syntax, code: bytes) -> Node:
    """In `return value, nil` the first is the result, if the second is an error or a truth."""
    values, function = named(g.child(syntax, "expression_list")), syntax.parent
    while function and not part(function, "parameters"):
        function = function.parent
    results = text(part(function, "result"), code) if function else ""
    if len(values) == 2 and results.endswith(("error)", "bool)")):
        return Node(Kind.RETURN, syntax, value=values[0], body=values[1])
    return Node(Kind.RETURN, syntax, value=named(syntax))


def _if(syntax: Syntax, code: bytes) -> Node:
    """One that begins with a statement is a block around that statement and the rest."""
    first, test = part(syntax, "initializer"), part(syntax, "condition")
    if not first or not test:
        return g.other(syntax, code)
    rest = Node(Kind.OTHER, c.between(test, syntax), syntax.type, body=named(syntax)[1:])
    return Node(Kind.BLOCK, syntax, form="if", body=[first, rest])


def _expressions(syntax: Syntax, code: bytes) -> Node | Syntax:
    items = named(syntax)
    return items[0] if len(items) == 1 else Node(Kind.LIST, syntax, form="bare", item=items)


def _function(syntax: Syntax, code: bytes) -> Node:
    params, receiver = (_parameters(part(syntax, field), code) for field in ("parameters", "receiver"))
    return c.function(syntax, g.name(part(syntax, "name"), code), params, part(syntax, "body"), receiver=receiver)


def _parameters(listed: Syntax | None, code: bytes) -> list[Node]:
    """In `a, b string`, the last name's span takes in the type."""
    found: list[Node] = []
    for group in named(listed):
        names = [one for one in group.children_by_field_name("name") if one.is_named]
        form = "*" if group.type == "variadic_parameter_declaration" else ""
        spans = [*(c.between(one, one) for one in names[:-1]), *(c.between(one, group) for one in names[-1:])]
        found += (c.parameter(span, g.name(one, code), form=form) for one, span in zip(names, spans, strict=True))
    return found


def _type(syntax: Syntax, code: bytes) -> Node:
    fields = g.child(g.child(syntax, "struct_type"), "field_declaration_list")
    return c.class_(syntax, part(syntax, "name"), named(fields), code) if fields else g.other(syntax, code)


def _field(syntax: Syntax, code: bytes) -> Node:
    """Config loaders take a field's default from its tag."""
    title, tag = g.name(part(syntax, "name"), code), part(syntax, "tag")
    if not title:
        return g.other(syntax, code)
    if default := _TAG_DEFAULT.search(code, tag.start_byte, tag.end_byte) if tag else None:
        return c.declaration(syntax, title, string(default.span(1), code, *default.span(1)), type=part(syntax, "type"))
    kind = part(syntax, "type")
    if fields := g.child(g.child(syntax, "struct_type"), "field_declaration_list"):
        # A struct that is written in place goes by the name of its field.
        inner = Node(Kind.CLASS, kind or syntax, title.name, body=named(fields))
        return c.declaration(syntax, title, None, type=inner, decorator=tag)
    return c.declaration(syntax, title, None, type=kind, decorator=tag)


def _unary(syntax: Syntax, code: bytes) -> Node | Syntax:
    """`&x` and `*x` stand for `x`."""
    return g.first(syntax, code) if text(part(syntax, "operator"), code) in ("&", "*") else g.other(syntax, code)


def _loop(syntax: Syntax, code: bytes) -> Node:
    if not (clause := g.child(syntax, "range_clause")):
        return Node(Kind.LOOP, syntax, form="block", body=named(syntax))
    item, body = named(part(clause, "left"))[1:], part(syntax, "body")
    return Node(Kind.LOOP, syntax, form="block", target=item, value=part(clause, "right"), body=body)


def _switch(syntax: Syntax, code: bytes) -> Node:
    cases = c.children(syntax, "expression_case", "default_case")
    return Node(Kind.SWITCH, syntax, body=part(syntax, "initializer"), test=part(syntax, "value"), case=cases)


def _case(syntax: Syntax, code: bytes) -> Node:
    return Node(Kind.CASE, syntax, operand=named(part(syntax, "value")), body=g.child(syntax, "statement_list"))


GO = Grammar(
    "go",
    Family.OTHER_CODE,
    "tree_sitter_go",
    {
        "identifier": g.leaf(Kind.NAME),
        **dict.fromkeys(["int_literal", "float_literal", "true", "false", "nil"], g.leaf(Kind.CONSTANT)),
        **dict.fromkeys(["interpreted_string_literal", "raw_string_literal"], g.quoted),
        **dict.fromkeys(["parenthesized_expression", "literal_element", "type_assertion_expression"], g.first),
        "unary_expression": _unary,
        "type_spec": _type,
        **dict.fromkeys(["expression_statement", "const_declaration", "var_declaration", "block"], g.only),
        **dict.fromkeys(["composite_literal", "literal_value"], _literal),
        "call_expression": _call,
        "selector_expression": c.member("operand", "field"),
        "index_expression": lambda s, code: g.subscript(s, part(s, "operand"), c.key(part(s, "index"), code, g.quoted)),
        "binary_expression": g.binary,
        "expression_list": _expressions,
        **dict.fromkeys(["const_spec", "var_spec"], _spec),
        "short_var_declaration": _short_declaration,
        "assignment_statement": _assignment,
        "if_statement": _if,
        "type_conversion_expression": _conversion,
        "variadic_argument": g.holder(Kind.SPREAD, "value", "*"),
        **dict.fromkeys(["function_declaration", "method_declaration", "func_literal"], _function),
        "field_declaration": _field,
        "return_statement": _return,
        "statement_list": g.holder(Kind.BLOCK, "body"),
        "for_statement": _loop,
        "expression_switch_statement": _switch,
        "expression_case": _case,
    },
    mask=lambda code: code + b"\n",  # the grammar wants the last declaration ended
)
