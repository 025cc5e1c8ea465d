"""What a name in a Go file stands for, by the compiler's own rules of scope. It works on the parser's tree."""

import re
from collections.abc import Iterator

from registry.patterns import lazy_pattern
from rewriters.languages.constructs import children
from rewriters.languages.grammar import Syntax, named, part, text

IDENTIFIERS = ("identifier", "package_identifier")
_AROUND_A_PACKAGE_NAME = lazy_pattern(r"^go-|(?:-sdk)?-go$|\.v\d+$")
_PARAMETERS = ("parameter_declaration", "variadic_parameter_declaration")
_SPECS = ("var_spec", "const_spec")
_ASSIGNING = ("short_var_declaration", "assignment_statement", "range_clause", "receive_statement")
_GROUPS = ("var_declaration", "var_spec_list", "const_declaration", "parameter_list", "for_clause")


def written(name: str, root: Syntax, code: bytes) -> Iterator[Syntax]:
    """Each identifier of this name, but for the names of fields in literals."""
    for match in re.finditer(rb"\b%s\b" % re.escape(name.encode()), code):
        word = root.descendant_for_byte_range(*match.span())
        if word and word.type in IDENTIFIERS and word.byte_range == match.span() and not _is_a_field(word):
            yield word


def _is_a_field(word: Syntax) -> bool:
    pair = word.parent.parent if word.parent else None
    if not pair or pair.type != "keyed_element" or part(pair, "key") != word.parent:
        return False
    literal = pair.parent.parent if pair.parent else None
    kind = part(literal, "type") if literal else None
    return not kind or kind.type not in ("map_type", "slice_type", "array_type")


def declaration_of(word: Syntax, code: bytes) -> Syntax | None:
    """The identifier that declares it inside a function."""
    if word.parent and word.parent.type in _PARAMETERS:
        return word
    statement = assigning(word)
    if statement and word in _declared_by(statement):
        # `:=` only assigns to a variable that its own block has already.
        holder = statement.parent if statement.type == "short_var_declaration" else None
        earlier = _declared_before(text(word, code), statement.start_byte, holder, code) if holder else None
        return earlier or word
    return visible_at(text(word, code), word, code)


def visible_at(name: str, place: Syntax, code: bytes) -> Syntax | None:
    """The local variable or parameter that this name would stand for at the start of `place`."""
    scope = place.parent
    while scope and scope.type != "source_file":
        is_its_own_value = scope.type in (*_GROUPS, *_SPECS) and scope.type not in ("for_clause", "var_spec_list")
        if not is_its_own_value and (found := _declared_before(name, place.start_byte, scope, code)):
            return found
        scope = scope.parent
    return None


def _declared_before(name: str, offset: int, scope: Syntax, code: bytes) -> Syntax | None:
    earlier = (one for one in named(scope) if one.end_byte <= offset)
    return next((word for one in earlier for word in _declared_by(one) if text(word, code) == name), None)


def _declared_by(syntax: Syntax) -> list[Syntax]:
    if syntax.type in _GROUPS:
        return [word for one in named(syntax) for word in _declared_by(one)]
    is_short = syntax.type in _ASSIGNING and any(one.type == ":=" for one in syntax.children)
    return targets(syntax) if is_short or syntax.type in (*_SPECS, *_PARAMETERS) else []


def targets(statement: Syntax) -> list[Syntax]:
    if statement.type in _ASSIGNING:
        return named(part(statement, "left"))
    return [one for one in statement.children_by_field_name("name") if one.is_named]


def assigning(word: Syntax) -> Syntax | None:
    """The statement that declares this identifier or gives it a value. None where it is read."""
    holder = word.parent
    statement = holder.parent if holder and holder.type == "expression_list" else holder
    is_plain = statement is not None and _operator(statement) in ("", "=")
    return (
        statement
        if statement and is_plain and statement.type in (*_ASSIGNING, *_SPECS) and word in targets(statement)
        else None
    )


def _operator(statement: Syntax) -> str:
    operator = part(statement, "operator")
    return operator.type if operator else ""


def is_a_local(declared: Syntax) -> bool:
    """Whether it declares a variable inside a function, which must then be read."""
    statement = assigning(declared)
    if not statement or statement.type == "const_spec":
        return False
    while statement and statement.type != "block":
        statement = statement.parent
    return statement is not None


def is_a_package(word: Syntax, code: bytes) -> bool:
    """Whether it stands before the dot of an imported name."""
    is_before_a_dot = word.parent is not None and word.parent.type in ("selector_expression", "qualified_type")
    return is_before_a_dot and not declaration_of(word, code)


def imports(root: Syntax) -> list[Syntax]:
    declarations = children(root, "import_declaration")
    lists = [one for declaration in declarations for one in children(declaration, "import_spec_list")]
    return sorted((spec for one in (*declarations, *lists) for spec in children(one, "import_spec")), key=_start)


def _start(syntax: Syntax) -> int:
    return syntax.start_byte


def path_of(spec: Syntax, code: bytes) -> str:
    return text(part(spec, "path"), code)[1:-1]


def name_of(spec: Syntax, code: bytes) -> str:
    return text(part(spec, "name"), code) or usual_name(path_of(spec, code))


def usual_name(path: str) -> str:
    """What a package at this path is called by custom: `openai` for `go-openai/v2`."""
    return _AROUND_A_PACKAGE_NAME.sub("", re.sub(r"/v\d+$", "", path).rpartition("/")[2])


def import_named(name: str, root: Syntax, code: bytes) -> Syntax | None:
    return next((spec for spec in imports(root) if name_of(spec, code) == name != "_"), None)
