"""Read Rust into neutral nodes."""

from collections.abc import Iterator

from registry.patterns import lazy_pattern
from rewriters.languages import constructs as c
from rewriters.languages import grammar as g
from rewriters.languages.document import Family
from rewriters.languages.grammar import Grammar, Syntax, named, part, text
from rewriters.languages.nodes import TESTS, WRAPPER, Kind, Node, string

_CONSTRUCTORS = ("Some", "Ok", "String::from", "Cow::Borrowed", "Cow::from", "Box::new", "Arc::from")
_SERIALISERS = ("serde_json::to_string", "serde_json::to_vec")
_CONVERSIONS = (
    *("to_string", "to_owned", "into", "as_str", "as_deref", "as_ref", "as_object_mut", "clone", "cloned", "iter"),
    *("ok", "ok_or", "ok_or_else", "unwrap", "unwrap_or_default", "expect", "context", "with_context", "map_err"),
)
_IN_A_CHAIN = (".", "::", "default")
_TEST_MARK = lazy_pattern(r"#\[(?:cfg\((?:all\()?test\b|(?:\w+::)*(?:rs)?test\b)")
_DEFAULT = lazy_pattern(rb'\bdefault(_value(?:_t)?)?\s*=\s*(?:String::from\()?("([^"]*)"|(?:\w+::)*([A-Z_]+)\b)')
_VARIABLE = lazy_pattern(rb'\b(env)\s*=\s*("(\w+)")')
_UNWRAPPING = lazy_pattern(rb"(?:Some|Ok)\((?:ref |mut )*([a-z]\w*)\)")
_HOLE = lazy_pattern(rb"\{(\w*)\}")


def _string(syntax: Syntax, code: bytes) -> Node:
    written = code[syntax.start_byte : syntax.end_byte]
    start = syntax.start_byte + written.find(b'"') + 1
    return string(syntax, code, start, max(start, syntax.start_byte + written.rfind(b'"')))


def _call(syntax: Syntax, code: bytes) -> Node:
    callee, arguments = part(syntax, "function"), named(part(syntax, "arguments"))
    owner = part(callee, "value") if callee and callee.type == "field_expression" else None
    name = text(part(callee, "field") if callee and owner else callee, code)
    if owner and name in ("unwrap_or", "unwrap_or_else", "or", "or_else") and arguments:
        default = part(arguments[0], "body") if arguments[0].type == "closure_expression" else arguments[0]
        return c.fallback(syntax, owner, default)
    if (owner and name in _CONVERSIONS) or (name in (*_CONSTRUCTORS, *_SERIALISERS) and len(arguments) == 1):
        return c.wrapper(syntax, owner or arguments[0])
    return Node(Kind.CALL, syntax, callee=callee, arg=arguments)


def _runs(tree: Syntax) -> Iterator[list[Syntax]]:
    """A macro's tokens, cut at its commas."""
    run: list[Syntax] = []
    for token in [*tree.children[1:-1], None]:
        if token and token.type != ",":
            run += [] if token.is_extra else [token]
        elif run:
            yield run
            run = []


def _tokens(run: list[Syntax], code: bytes) -> Node | Syntax:
    """The grammar leaves a macro's contents unparsed, so only the shapes that hold models are put together."""
    span, head = c.between(run[0], run[-1]), run[0]
    if len(run) == 1:
        return head
    if len(run) > 2 and text(run[1], code) in (":", "=", "=>"):
        key = _string(head, code) if "string" in head.type else g.label(head, code)
        return c.entry(span, key, _tokens(run[2:], code))
    if text(head, code) in ("&", "*", "%", "?"):  # `tracing` marks a field's format with the last two
        return _tokens(run[1:], code)
    if not all(one.type in _IN_A_CHAIN or one.is_named for one in run):
        return Node(Kind.OTHER, span, body=run)
    if text(run[-1], code).startswith("(") and run[-2].type != "!":
        return _called_in_tokens(run, code)
    if len(run) > 2 and run[-2].type in (".", "::"):
        return Node(Kind.MEMBER, span, text(run[-1], code), object=_tokens(run[:-2], code))
    return Node(Kind.OTHER, span, body=run)


def _called_in_tokens(run: list[Syntax], code: bytes) -> Node:
    span, name = c.between(run[0], run[-1]), text(run[-2], code)
    arguments = [_tokens(one, code) for one in _runs(run[-1])]
    owner = _tokens(run[:-3], code) if len(run) > 3 and run[-3].type == "." else None
    if owner and name in _CONVERSIONS:
        return Node(Kind.CHOICE, span, form=WRAPPER, option=owner)
    if owner and name == "unwrap_or":
        return Node(Kind.CHOICE, span, form="fallback", option=[owner, *arguments])
    return Node(Kind.CALL, span, callee=_tokens(run[:-1], code), arg=arguments)


def _token_tree(syntax: Syntax, code: bytes) -> Node:
    kind = Kind.MAP if code[syntax.start_byte] == ord("{") else Kind.LIST
    return Node(kind, syntax, item=[_tokens(run, code) for run in _runs(syntax)])


def _macro(syntax: Syntax, code: bytes) -> Node | Syntax:
    title, tree = part(syntax, "macro"), g.child(syntax, "token_tree")
    name = text(title, code).rpartition("::")[2]
    arguments = [_tokens(run, code) for run in _runs(tree)] if tree else []
    if name == "vec":
        return c.listed(syntax, arguments)
    if name == "json" and arguments:
        return c.wrapper(syntax, arguments[0])
    if name == "format" and arguments and not isinstance(arguments[0], Node) and "string" in arguments[0].type:
        start, end = _string(arguments[0], code).inner
        holes = [Node(Kind.NAME, hole.span(), hole[1].decode()) for hole in _HOLE.finditer(code, start, end)]
        if len(arguments) == 1:
            return g.template(syntax, code, start, end, holes)
        return _formatted(syntax, arguments, (start, end), code)
    if name == "matches" and tree and arguments:
        labels = [one for one in c.children(tree, "string_literal") if one.start_byte >= arguments[0].end_byte]
        return Node(Kind.COMPARE, syntax, "==", operand=[arguments[0], *labels])
    return Node(Kind.CALL, syntax, callee=title, arg=arguments)


def _formatted(syntax: Syntax, arguments: list[Node | Syntax], pattern: tuple[int, int], code: bytes) -> Node:
    """A node's parts go by their positions, so only a pattern that ends in its one hole can be a template."""
    start, end = pattern
    is_a_prefix = code.count(b"{", start, end) == 1 and code.endswith(b"{}", start, end) and len(arguments) == 2
    if is_a_prefix:
        prefix = string((start, end - 2), code, start, end - 2)
        return Node(Kind.TEMPLATE, syntax, form="interpolated", part=[prefix, arguments[1]])
    return Node(Kind.CALL, syntax, callee=part(syntax, "macro"), arg=arguments)


def _rest_of_a_struct(syntax: Syntax, code: bytes) -> Node:
    """`..Default::default()` gives no field a value."""
    is_empty = text(syntax, code).endswith("::default()")
    return Node(Kind.SPREAD, syntax, value=c.listed(syntax, []) if is_empty else named(syntax))


def _unary(syntax: Syntax, code: bytes) -> Node | Syntax:
    return g.first(syntax, code) if text(syntax, code).startswith("*") else g.other(syntax, code)


def _attribute(syntax: Syntax, code: bytes) -> Node:
    """It speaks of the item after it: a field's default, or the name that a variant is sent as."""
    item = syntax.next_named_sibling
    while item and (item.type == "attribute_item" or item.is_extra):
        item = item.next_named_sibling
    title, body = text(part(item, "name"), code) if item else "", named(syntax)
    if item and item.type == "enum_variant":
        return Node(Kind.CALL, syntax, form="member", arg=body)
    sources = list(_sources_of_a_field(syntax, code))
    if not sources:
        return g.other(syntax, code)
    return Node(Kind.PAIR, syntax, title, value=c.fallback(syntax, *sources) if sources[1:] else sources[0])


def _sources_of_a_field(attribute: Syntax, code: bytes) -> Iterator[Node]:
    """The environment variable and the default that clap reads, or the function that serde calls."""
    if variable := _VARIABLE.search(code, *attribute.byte_range):
        name = string(variable.span(2), code, *variable.span(3))
        yield Node(Kind.CALL, variable.span(), callee=Node(Kind.NAME, variable.span(1), "env"), arg=name)
    if not (default := _DEFAULT.search(code, *attribute.byte_range)):
        return
    if default[4]:
        yield Node(Kind.NAME, default.span(4), default[4].decode())
    elif not default[1] and text(attribute, code).startswith("#[serde"):
        function, end = default[3].rpartition(b"::")[2], default.end(3)
        yield Node(Kind.CALL, default.span(2), callee=Node(Kind.NAME, (end - len(function), end), function.decode()))
    else:
        yield string(default.span(2), code, *default.span(3))


def _is_test(item: Syntax, code: bytes) -> bool:
    mark = item.prev_named_sibling
    while mark and (mark.type == "attribute_item" or mark.is_extra):
        if _TEST_MARK.match(text(mark, code)):
            return True
        mark = mark.prev_named_sibling
    return False


def _function(syntax: Syntax, code: bytes) -> Node:
    given = [one for one in named(part(syntax, "parameters")) if one.type != "self_parameter"]
    params = [c.parameter(one, g.name(part(one, "pattern") or one, code)) for one in given]
    function = c.function(syntax, g.name(part(syntax, "name"), code), params, part(syntax, "body"), returns=True)
    function.form = TESTS if _is_test(syntax, code) else ""
    return function


def _module(syntax: Syntax, code: bytes) -> Node:
    module = c.class_(syntax, part(syntax, "name", "type"), named(part(syntax, "body")), code)
    module.form = TESTS if _is_test(syntax, code) else ""
    return module


def _block(syntax: Syntax, code: bytes) -> Node:
    statements = named(syntax)
    has_value = bool(statements) and code[statements[-1].end_byte - 1] != ord(";")
    return c.valued(syntax, statements) if has_value else Node(Kind.BLOCK, syntax, body=statements)


def _path(syntax: Syntax, code: bytes) -> Node | Syntax:
    if text(part(syntax, "path"), code) in ("Self", "super", "crate"):
        return Node(Kind.NAME, syntax, text(part(syntax, "name"), code))
    return c.member("path", "name")(syntax, code)


def _array(syntax: Syntax, code: bytes) -> Node:
    declared = part(syntax.parent, "type") if syntax.parent else None
    return c.listed(syntax, named(syntax), is_fixed=declared is not None and declared.type == "array_type")


def _arm(syntax: Syntax, code: bytes) -> Node:
    labels = c.alternatives(part(syntax, "pattern"), "match_pattern", "or_pattern")
    target = _unwrapped(labels[0], code) if len(labels) == 1 else None
    if target:
        return Node(Kind.CASE, syntax, target=target, option=part(syntax, "value"))
    return c.arm(syntax, labels, part(syntax, "value"))


def _unwrapped(pattern: Syntax | None, code: bytes) -> Node | None:
    """The variable in `Some(name)` or `Ok(name)`, which stands for the same value."""
    inside = _UNWRAPPING.fullmatch(code, *pattern.byte_range) if pattern else None
    return Node(Kind.NAME, inside.span(1), inside[1].decode()) if inside else None


def _let(syntax: Syntax, code: bytes) -> Node:
    pattern = part(syntax, "name", "pattern")
    target = _unwrapped(pattern, code) or pattern
    return c.declaration(syntax, target, part(syntax, "value"), body=part(syntax, "alternative"))


RUST = Grammar(
    "rust",
    Family.OTHER_CODE,
    "tree_sitter_rust",
    {
        **dict.fromkeys(["identifier", "self"], g.leaf(Kind.NAME)),
        **dict.fromkeys(["integer_literal", "float_literal", "boolean_literal"], g.leaf(Kind.CONSTANT)),
        **dict.fromkeys(["string_literal", "raw_string_literal"], _string),
        **dict.fromkeys(["parenthesized_expression", "await_expression", "try_expression", "else_clause"], g.first),
        **dict.fromkeys(["expression_statement", "generic_function", "type_cast_expression"], g.first),
        **dict.fromkeys(["reference_expression", "struct_expression"], c.last),
        "call_expression": _call,
        "macro_invocation": _macro,
        "token_tree": _token_tree,
        "attribute_item": _attribute,
        "field_initializer_list": g.holder(Kind.MAP, "item"),
        "field_initializer": lambda s, code: g.pair(s, g.label(part(s, "field"), code), part(s, "value")),
        "shorthand_field_initializer": lambda s, code: Node(Kind.PAIR, s, text(s, code), "shorthand", value=named(s)),
        "base_field_initializer": _rest_of_a_struct,
        "unary_expression": _unary,
        **dict.fromkeys(["array_expression", "tuple_expression"], _array),
        "field_expression": c.member("value", "field"),
        "scoped_identifier": _path,
        "index_expression": lambda s, code: g.subscript(s, named(s)[0], c.key(named(s)[-1], code, _string)),
        "binary_expression": g.binary,
        "if_expression": g.ternary,
        **dict.fromkeys(["const_item", "static_item", "let_declaration"], _let),
        "let_condition": lambda s, code: _let(s, code) if _unwrapped(part(s, "pattern"), code) else g.other(s, code),
        "assignment_expression": c.assignment,
        **dict.fromkeys(["function_item", "closure_expression"], _function),
        **dict.fromkeys(["mod_item", "impl_item", "struct_item"], _module),
        "field_declaration": lambda s, code: c.declaration(
            s, g.name(part(s, "name"), code), None, type=part(s, "type")
        ),
        "return_expression": g.holder(Kind.RETURN, "value"),
        "block": _block,
        "for_expression": c.for_each("pattern", "value"),
        **dict.fromkeys(["while_expression", "loop_expression"], g.holder(Kind.LOOP, "body", "block")),
        "match_expression": lambda s, code: Node(Kind.SWITCH, s, test=part(s, "value"), case=named(part(s, "body"))),
        "match_arm": _arm,
    },
)
