"""Read Ruby into neutral nodes."""

from rewriters.languages import constructs as c
from rewriters.languages import grammar as g
from rewriters.languages.document import Family
from rewriters.languages.grammar import Grammar, Syntax, named, part, text
from rewriters.languages.nodes import SPACED, UNBRACKETED, Kind, Node, string

_PARAMETER_FORMS = {"splat_parameter": "*", "hash_splat_parameter": "**"}
_TAKE_A_TABLE = ("with_params", "with_thinking", "merge", "deep_merge", "reverse_merge")
_KEYWORDS = ("pair", "hash_splat_argument")
_CONVERSIONS = (
    *("freeze", "dup", "deep_dup", "presence", "compact", "to_s", "to_sym", "to_json"),
    *("stringify_keys", "symbolize_keys", "with_indifferent_access"),
)


def _string(syntax: Syntax, code: bytes) -> Node:
    pieces = [one for one in named(syntax) if one.type != "heredoc_end"]
    start, end = c.between(pieces[0], pieces[-1]) if pieces else (syntax.end_byte - 1,) * 2
    return g.template(syntax, code, start, end, c.children(syntax, "interpolation"))


def _symbol(syntax: Syntax, code: bytes) -> Node:
    return string(syntax, code, syntax.start_byte + (syntax.type == "simple_symbol"), syntax.end_byte)


def _key(syntax: Syntax | None, code: bytes) -> c.Piece:
    is_symbol = syntax is not None and syntax.type in ("hash_key_symbol", "simple_symbol")
    return _symbol(syntax, code) if syntax and is_symbol else c.key(syntax, code, _string)


def _pair(syntax: Syntax, code: bytes) -> Node:
    key, value = part(syntax, "key"), part(syntax, "value")
    if not value:
        return Node(Kind.PAIR, syntax, text(key, code), "shorthand", value=g.name(key, code))
    pair = c.entry(syntax, _key(key, code), value)
    pair.form = "keyword" if syntax.parent and syntax.parent.type == "argument_list" else ""
    return pair


def _call(syntax: Syntax, code: bytes) -> Node:
    owner, title, block = part(syntax, "receiver"), part(syntax, "method"), part(syntax, "block")
    arguments, name = named(part(syntax, "arguments")), text(title, code)
    if name.startswith(_TAKE_A_TABLE) and arguments and all(one.type in _KEYWORDS for one in arguments):
        # The keywords of `merge`, or of a link such as `with_params`, are one table.
        return Node(Kind.CALL, syntax, callee=c.method(owner, title, code), arg=_keywords(syntax, arguments))
    if name in ("start_with?", "end_with?") and arguments[1:]:  # any one of them will do
        choices = Node(Kind.LIST, part(syntax, "arguments") or syntax, form=_form_of(syntax), item=arguments)
        return Node(Kind.CALL, syntax, callee=c.method(owner, title, code), arg=choices)
    callee = owner if name == "new" and owner else c.method(owner, title, code)
    if owner and not arguments and not block and name in _CONVERSIONS:
        return c.wrapper(syntax, owner)
    if text(owner, code) in ("JSON", "Oj") and name in ("generate", "dump") and arguments:
        is_a_table = all(one.type in _KEYWORDS for one in arguments)
        return c.wrapper(syntax, _keywords(syntax, arguments) if is_a_table else arguments[0])
    if name == "fetch" and block and arguments:
        lookup = Node(Kind.CALL, (syntax.start_byte, block.start_byte), callee=callee, arg=arguments)
        return c.fallback(syntax, lookup, part(block, "body"))
    if syntax.parent and syntax.parent.type.endswith("assignment") and part(syntax.parent, "left") == syntax:
        return Node(Kind.MEMBER, syntax, name, object=owner)
    return Node(Kind.CALL, syntax, form=_form_of(syntax), callee=callee, arg=[*arguments, block])


def _keywords(call: Syntax, arguments: list[Syntax]) -> Node:
    return Node(Kind.MAP, part(call, "arguments") or call, form=_form_of(call), item=arguments)


def _form_of(call: Syntax) -> str:
    arguments = part(call, "arguments")
    return UNBRACKETED if arguments and arguments.children[0].type != "(" else ""


def _unless(syntax: Syntax, code: bytes) -> Node:
    test, options = part(syntax, "condition"), [part(syntax, "consequence", "body"), part(syntax, "alternative")]
    return Node(Kind.CHOICE, syntax, test=test and Node(Kind.OTHER, test, "not_operator", body=test), option=options)


def _unary(syntax: Syntax, code: bytes) -> Node:
    is_a_negation = text(part(syntax, "operator"), code) in ("!", "not")
    return Node(Kind.OTHER, syntax, "not_operator" if is_a_negation else syntax.type, body=named(syntax))


def _parameter(syntax: Syntax, code: bytes) -> Node:
    target = g.name(part(syntax, "name") or syntax, code)
    return c.parameter(syntax, target, part(syntax, "value"), _PARAMETER_FORMS.get(syntax.type, ""))


def _function(syntax: Syntax, code: bytes) -> Node:
    title, body = g.name(part(syntax, "name"), code), part(syntax, "body")
    params = [_parameter(one, code) for one in named(part(syntax, "parameters"))]
    if title and title.name == "initialize":
        return c.constructor(syntax, params, body)
    return c.function(syntax, title, params, body, returns=True)


def _class(syntax: Syntax, code: bytes) -> Node:
    members, bases = named(part(syntax, "body")), named(part(syntax, "superclass"))
    return c.class_(syntax, part(syntax, "name"), members, code, base=bases)


def _body(syntax: Syntax, code: bytes) -> Node:
    statements = named(syntax)
    handlers = [one for one in statements if one.type in ("rescue", "ensure", "heredoc_body")]
    main = [one for one in statements if one not in handlers]
    return Node(Kind.BLOCK, syntax, body=[*main[:-1], *handlers], option=main[-1:])


def _assignment(syntax: Syntax, code: bytes) -> Node:
    # An instance variable is shared by every method, so no single one declares it.
    is_shared = text(part(syntax, "left"), code).startswith(("@", "$"))
    return c.assignment(syntax, code, "" if is_shared else "declare")


def _subscript(syntax: Syntax, code: bytes) -> Node:
    return g.subscript(syntax, part(syntax, "object"), _key(c.after(syntax, "["), code))


def _case(syntax: Syntax, code: bytes) -> Node:
    return Node(Kind.SWITCH, syntax, test=part(syntax, "value"), case=c.children(syntax, "when", "else"))


RUBY = Grammar(
    "ruby",
    Family.OTHER_CODE,
    "tree_sitter_ruby",
    {
        **dict.fromkeys(["identifier", "constant", "self", "instance_variable", "class_variable"], g.leaf(Kind.NAME)),
        **dict.fromkeys(["integer", "float", "true", "false", "nil"], g.leaf(Kind.CONSTANT)),
        **dict.fromkeys(["string", "bare_string", "delimited_symbol", "heredoc_body"], _string),
        "simple_symbol": _symbol,
        "regex": lambda s, code: Node(Kind.PATTERN, s, text(g.child(s, "string_content"), code)),
        **dict.fromkeys(["interpolation", "pattern"], g.first),
        **dict.fromkeys(["parenthesized_statements", "argument_list"], g.only),
        "call": _call,
        "pair": _pair,
        "hash": g.holder(Kind.MAP, "item"),
        "array": g.holder(Kind.LIST, "item"),
        "string_array": g.holder(Kind.LIST, "item", SPACED),
        "hash_splat_argument": g.holder(Kind.SPREAD, "value", "**"),
        "scope_resolution": c.member("scope", "name"),
        "element_reference": _subscript,
        "binary": g.binary,
        **dict.fromkeys(["conditional", "if", "elsif", "if_modifier"], g.ternary),
        **dict.fromkeys(["unless", "unless_modifier"], _unless),
        "unary": _unary,
        **dict.fromkeys(["assignment", "operator_assignment"], _assignment),
        **dict.fromkeys(["method", "singleton_method", "block", "do_block"], _function),
        **dict.fromkeys(["class", "module"], _class),
        "return": g.holder(Kind.RETURN, "value"),
        **dict.fromkeys(["body_statement", "block_body", "then", "else", "begin"], _body),
        **dict.fromkeys(["while", "until", "for"], g.holder(Kind.LOOP, "body")),
        "case": _case,
        "when": lambda s, code: c.arm(s, s.children_by_field_name("pattern"), part(s, "body")),
    },
)
