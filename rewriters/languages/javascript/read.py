"""Read JavaScript, TypeScript and their JSX forms into neutral nodes."""

from itertools import pairwise

from rewriters.languages import grammar as g
from rewriters.languages.document import Family
from rewriters.languages.grammar import Grammar, Reader, Syntax, named, part, text
from rewriters.languages.nodes import IMPORTS, Kind, Node

_ACCESSORS = {"get": "getter", "set": "setter"}


def _template(syntax: Syntax, code: bytes) -> Node:
    holes = [child for child in named(syntax) if child.type == "template_substitution"]
    return g.template(syntax, code, syntax.start_byte + 1, syntax.end_byte - 1, holes)


def _key(key: Syntax | None, code: bytes) -> Node | Syntax | None:
    if key and key.type == "string":
        return g.quoted(key, code)
    return g.label(key, code) if key and key.type in ("property_identifier", "number") else key


def _pair(syntax: Syntax, code: bytes) -> Node:
    return g.pair(syntax, _key(part(syntax, "key"), code), part(syntax, "value"))


def _shorthand(syntax: Syntax, code: bytes) -> Node:
    return Node(Kind.PAIR, syntax, text(syntax, code), "shorthand", value=g.name(syntax, code))


def _object(syntax: Syntax, code: bytes) -> Node:
    items: list[Node | Syntax] = []
    for item in named(syntax):
        if item.type == "method_definition":
            method = _function(item, code, binds=False)
            items.append(Node(Kind.PAIR, item, method.name, "method", value=method))
        else:
            items.append(item)
    return Node(Kind.MAP, syntax, item=items)


def _array(syntax: Syntax, code: bytes) -> Node:
    """A hole, as in `[, second]`, takes up a position."""
    tokens = [child for child in syntax.children if not child.is_extra]
    commas = (after for before, after in pairwise(tokens) if after.type == "," and before.type in ("[", ","))
    holes = [Node(Kind.OTHER, comma, "hole") for comma in commas]
    return Node(Kind.LIST, syntax, item=[*named(syntax), *holes])


def _call(syntax: Syntax, code: bytes) -> Node:
    arguments = part(syntax, "arguments")
    listed = named(arguments) if arguments and arguments.type == "arguments" else [arguments]
    return Node(Kind.CALL, syntax, callee=part(syntax, "function", "constructor"), arg=listed)


def _member(syntax: Syntax, code: bytes) -> Node:
    return Node(Kind.MEMBER, syntax, text(part(syntax, "property"), code), object=part(syntax, "object"))


def _subscript(syntax: Syntax, code: bytes) -> Node:
    return g.subscript(syntax, part(syntax, "object"), _key(part(syntax, "index"), code))


def _declarator(syntax: Syntax, code: bytes) -> Node:
    is_block_scoped = syntax.parent is not None and syntax.parent.type == "lexical_declaration"
    target = part(syntax, "name", "property")
    return Node(
        Kind.ASSIGN,
        syntax,
        form="block" if is_block_scoped else "declare",
        target=target if target and target.type.endswith("_pattern") else g.name(target, code),
        type=part(syntax, "type"),
        value=part(syntax, "value"),
    )


def _assignment(syntax: Syntax, code: bytes) -> Node:
    target, value = part(syntax, "left"), part(syntax, "right")
    exported = target and target.type == "member_expression" and text(part(target, "object"), code)
    if target and (exported in ("exports", "module.exports") or text(target, code) == "module.exports"):
        return Node(Kind.ASSIGN, syntax, form="export", target=g.name(part(target, "property"), code), value=value)
    form = "update" if syntax.type.startswith("augmented") else ""
    return Node(Kind.ASSIGN, syntax, form=form, target=target, value=value)


def _parameter(syntax: Syntax, code: bytes) -> Node:
    target = part(syntax, "pattern", "left") or syntax
    form = (
        "field"
        if g.child(syntax, "accessibility_modifier") or (syntax.children[:1] and syntax.children[0].type == "readonly")
        else ""
    )
    if target.type == "rest_pattern":
        target, form = named(target)[0], "*"
    is_plain = not target.type.endswith(("object_pattern", "array_pattern"))
    return Node(
        Kind.PARAM,
        syntax,
        text(target, code) if is_plain else "",
        form,
        target=g.name(target, code) if is_plain else target,
        type=part(syntax, "type"),
        value=part(syntax, "value", "right"),
    )


def _defaulted_shorthand(syntax: Syntax, code: bytes) -> Node:
    return Node(Kind.PAIR, syntax, text(part(syntax, "left"), code), "shorthand", value=_parameter(syntax, code))


def _function(syntax: Syntax, code: bytes, binds: bool = True) -> Node:
    title, body, single = part(syntax, "name"), part(syntax, "body"), part(syntax, "parameter")
    params = [_parameter(param, code) for param in ([single] if single else named(part(syntax, "parameters")))]
    result = Node(Kind.RETURN, body, value=body) if body and body.type != "statement_block" else body
    form = next((_ACCESSORS[child.type] for child in syntax.children if child.type in _ACCESSORS), "")
    target = g.name(title, code) if binds else None
    return Node(
        Kind.FUNCTION,
        syntax,
        text(title, code),
        form,
        target=target,
        param=params,
        type=part(syntax, "return_type"),
        body=result,
    )


def _class(syntax: Syntax, code: bytes) -> Node:
    heritage, title = g.child(syntax, "class_heritage"), part(syntax, "name")
    bases = named(g.child(heritage, "extends_clause") or heritage)[:1]
    members = named(part(syntax, "body"))
    return Node(Kind.CLASS, syntax, text(title, code), target=g.name(title, code), base=bases, body=members)


def _enum(syntax: Syntax, code: bytes) -> Node:
    body = part(syntax, "body") or syntax
    members = [g.pair(item, _key(part(item, "name"), code), part(item, "value"), "member") for item in named(body)]
    table = Node(Kind.MAP, body, form="enum", item=members)
    return Node(Kind.ASSIGN, syntax, form="declare", target=part(syntax, "name"), value=table)


def _union(syntax: Syntax, code: bytes) -> Node:
    items, pending = [], [syntax]
    while pending:
        item = pending.pop()
        if item.type == "union_type":
            pending += named(item)
        else:
            items.append(item)
    return Node(Kind.UNION, syntax, item=items)


def _interface(syntax: Syntax, code: bytes) -> Node:
    return Node(Kind.ASSIGN, syntax, form="type", target=part(syntax, "name"), value=part(syntax, "value", "body"))


def _specifier(syntax: Syntax, module: str, code: bytes) -> Node:
    original = part(syntax, "name")
    return Node(Kind.IMPORT, syntax, module, text(original, code), target=g.name(part(syntax, "alias", "name"), code))


def _import(syntax: Syntax, code: bytes) -> Node:
    module = text(part(syntax, "source"), code)[1:-1]
    imports = []
    for clause in named(g.child(syntax, "import_clause") or syntax):
        if clause.type == "identifier":
            imports.append(Node(Kind.IMPORT, clause, module, "default", target=clause))
        elif clause.type in ("namespace_import", "namespace_export"):
            imports.append(Node(Kind.IMPORT, clause, module, target=named(clause)))
        elif clause.type in ("named_imports", "export_clause"):
            imports += [_specifier(item, module, code) for item in named(clause)]
    if not imports and (source := part(syntax, "source")):
        imports.append(Node(Kind.IMPORT, source, module, "*" if syntax.type == "export_statement" else ""))
    return Node(Kind.OTHER, syntax, syntax.type, IMPORTS, body=imports)


def _export(syntax: Syntax, code: bytes) -> Node | Syntax:
    if part(syntax, "source"):
        return _import(syntax, code)
    if keyword := next((child for child in syntax.children if child.type == "default"), None):
        value = part(syntax, "value", "declaration")
        return Node(Kind.ASSIGN, syntax, form="export", target=g.name(keyword, code), value=value)
    return g.only(syntax, code)


def _renamed_export(syntax: Syntax, code: bytes) -> Node:
    if alias := part(syntax, "alias"):
        return Node(Kind.ASSIGN, syntax, form="export", target=g.name(alias, code), value=part(syntax, "name"))
    return Node(Kind.OTHER, syntax, syntax.type)


def _loop(syntax: Syntax, code: bytes) -> Node:
    if syntax.type != "for_in_statement":
        return Node(Kind.LOOP, syntax, form="block", body=named(syntax))
    target, items, body = part(syntax, "left"), part(syntax, "right"), part(syntax, "body")
    if items and text(part(syntax, "operator"), code) == "in":
        keys = Node(Kind.OTHER, items, "keys", body=items)
        return Node(Kind.LOOP, syntax, form="block", target=target, value=keys, body=body)
    return Node(Kind.LOOP, syntax, form="block", target=target, value=items, body=body)


def _element(syntax: Syntax, code: bytes) -> Node:
    """A JSX tag calls its component with one object."""
    tag = part(syntax, "name")
    attributes = syntax.children_by_field_name("attribute")
    props = Node(Kind.MAP, (tag.end_byte if tag else syntax.start_byte, syntax.end_byte), form="props", item=attributes)
    return Node(Kind.CALL, syntax, form="element", callee=tag, arg=props)


def _attribute(syntax: Syntax, code: bytes) -> Node:
    key, *value = named(syntax)
    return g.pair(syntax, g.label(key, code), value[0] if value else None, "attribute")


def _unary(syntax: Syntax, code: bytes) -> Node:
    is_number = g.child(syntax, "number") is not None
    return Node(Kind.CONSTANT, syntax, text(syntax, code)) if is_number else g.other(syntax, code)


_READERS: dict[str, Reader] = {
    **dict.fromkeys(["identifier", "type_identifier", "this", "super", "import"], g.leaf(Kind.NAME)),
    **dict.fromkeys(["number", "true", "false", "null", "undefined"], g.leaf(Kind.CONSTANT)),
    "unary_expression": _unary,
    "string": g.quoted,
    "template_string": _template,
    "regex": lambda s, code: Node(Kind.PATTERN, s, text(part(s, "pattern"), code)),
    "jsx_text": g.leaf(Kind.PROSE),
    **dict.fromkeys(["parenthesized_expression", "await_expression", "non_null_expression", "as_expression"], g.first),
    **dict.fromkeys(["satisfies_expression", "template_substitution", "jsx_expression", "type_annotation"], g.first),
    **dict.fromkeys(["literal_type", "parenthesized_type", "computed_property_name", "decorator"], g.first),
    **dict.fromkeys(["expression_statement", "lexical_declaration", "variable_declaration"], g.only),
    **dict.fromkeys(["call_expression", "new_expression"], _call),
    **dict.fromkeys(["jsx_opening_element", "jsx_self_closing_element"], _element),
    "jsx_attribute": _attribute,
    "member_expression": _member,
    "subscript_expression": _subscript,
    **dict.fromkeys(["object", "object_pattern"], _object),
    **dict.fromkeys(["array", "array_pattern"], _array),
    **dict.fromkeys(["pair", "pair_pattern"], _pair),
    **dict.fromkeys(["shorthand_property_identifier", "shorthand_property_identifier_pattern"], _shorthand),
    "object_assignment_pattern": _defaulted_shorthand,
    "assignment_pattern": _parameter,
    **dict.fromkeys(["spread_element", "rest_pattern"], g.holder(Kind.SPREAD, "value")),
    "binary_expression": g.binary,
    "ternary_expression": g.ternary,
    **dict.fromkeys(["variable_declarator", "public_field_definition", "field_definition"], _declarator),
    **dict.fromkeys(["assignment_expression", "augmented_assignment_expression"], _assignment),
    **dict.fromkeys(["function_declaration", "function_expression", "arrow_function", "method_definition"], _function),
    **dict.fromkeys(["generator_function_declaration", "generator_function"], _function),
    **dict.fromkeys(["class_declaration", "abstract_class_declaration", "class"], _class),
    "enum_declaration": _enum,
    "union_type": _union,
    **dict.fromkeys(["type_alias_declaration", "interface_declaration"], _interface),
    "property_signature": lambda s, code: Node(Kind.PAIR, s, text(part(s, "name"), code), type=part(s, "type")),
    "return_statement": g.holder(Kind.RETURN, "value"),
    "statement_block": g.holder(Kind.BLOCK, "body"),
    **dict.fromkeys(["for_in_statement", "for_statement", "while_statement", "do_statement"], _loop),
    "switch_statement": lambda s, code: Node(Kind.SWITCH, s, test=part(s, "value"), case=named(part(s, "body"))),
    "switch_case": lambda s, code: Node(Kind.CASE, s, operand=part(s, "value"), body=s.children_by_field_name("body")),
    "import_statement": _import,
    "export_statement": _export,
    "export_specifier": _renamed_export,
}

JAVASCRIPT = Grammar("javascript", Family.JAVASCRIPT, "tree_sitter_javascript", _READERS)
TYPESCRIPT = Grammar("typescript", Family.JAVASCRIPT, "tree_sitter_typescript", _READERS, "language_typescript")
TSX = Grammar("typescript", Family.JAVASCRIPT, "tree_sitter_typescript", _READERS, "language_tsx")
