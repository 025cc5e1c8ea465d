"""Take out the imports and local variables that lose their last use, which Go refuses to compile."""

import re
from collections.abc import Iterator, Sequence

from registry.patterns import lazy_pattern
from rewriters.languages.grammar import Syntax, named, part, text
from rewriters.languages.readers import go_names
from rewriters.languages.readers.go import GO
from rewriters.source import Edit, Source

_WORD = lazy_pattern(rb"[A-Za-z_]\w*")
_ONLY_READS = lazy_pattern(
    r"(?:u?int|float)\d*|string|len|m(?:in|ax)|(?:strconv|strings|math|cmp)\.\w+|os\.Getenv|viper\.Get\w*"
)
_BLANK_LINE = lazy_pattern(rb"[ \t]*\r?\n")


def removals(before: Source, edits: Sequence[Edit]) -> list[Edit]:
    """Edits to the result, for the first name that is left unused."""
    old_root = GO.syntax_of(before.utf8)
    words = (match for edit in edits for match in _WORD.finditer(before.utf8, edit.start, edit.end))
    gone = (old_root.descendant_for_byte_range(*match.span()) for match in words)
    names = dict.fromkeys(text(one, before.utf8) for one in gone if one and one.type in go_names.IDENTIFIERS)
    names.pop("_", None)
    if not names:
        return []
    after = before.apply(edits)
    root = GO.syntax_of(after.utf8)
    for name in () if root.has_error else names:
        if found := _of_an_import(name, root, after) or _of_a_variable(name, root, after):
            return found
    return []


def _of_an_import(name: str, root: Syntax, source: Source) -> list[Edit]:
    spec = go_names.import_named(name, root, source.utf8)
    if not spec or any(go_names.is_a_package(one, source.utf8) for one in go_names.written(name, root, source.utf8)):
        return []
    while spec.type != "import_declaration" and spec.parent and len(named(spec.parent)) == 1:
        spec = spec.parent
    return [_without(spec, source, f"Nothing uses the package {name} any more.")]


def _of_a_variable(name: str, root: Syntax, source: Source) -> list[Edit]:
    code, why = source.utf8, f"Nothing reads {name} any more."
    mentions = [(one, go_names.declaration_of(one, code)) for one in go_names.written(name, root, code)]
    for declared in (one for one, declaration in mentions if one == declaration and go_names.is_a_local(one)):
        own = [one for one, declaration in mentions if declaration == declared]
        writers = [statement for one in own if (statement := go_names.assigning(one))]
        if len(writers) < len(own):
            continue
        going = [_removable(statement, writers, code) for statement in writers]
        if all(going):
            return [_without(one, source, why) for one in dict.fromkeys(filter(None, going))]
        return list(_blanked(declared, writers, source, why))
    return []


def _removable(statement: Syntax, writers: Sequence[Syntax], code: bytes) -> Syntax | None:
    """The statement, or the `if` that holds nothing else. None if taking it out would change more."""
    if any(text(one, code) != "_" for one in go_names.targets(statement)[1:]) or not _is_pure(statement, code):
        return None
    whole = statement.parent if statement.type == "var_spec" else statement
    block = whole.parent if whole else None
    if not whole or not block or block.type != "statement_list" or named(whole)[0].type == "var_spec_list":
        return None
    if text(go_names.targets(statement)[0], code) == "_" or statement.type == "range_clause":
        return None
    outer = block.parent.parent if block.parent else None
    if outer and outer.type == "if_statement" and all(one in writers for one in named(block)):
        is_alone = not part(outer, "alternative") and outer.parent and outer.parent.type == "statement_list"
        return outer if is_alone and _is_pure(outer, code) else None
    return whole


def _is_pure(syntax: Syntax, code: bytes) -> bool:
    is_a_call = syntax.type == "call_expression" and not _ONLY_READS.fullmatch(text(part(syntax, "function"), code))
    return not is_a_call and syntax.type != "<-" and all(_is_pure(one, code) for one in syntax.children)


def _blanked(declared: Syntax, writers: Sequence[Syntax], source: Source, why: str) -> Iterator[Edit]:
    """The statements stay, for what else they do, and give their value to `_`."""
    code, statement = source.utf8, writers[0]
    if statement.type == "range_clause" and statement.parent and (body := part(statement.parent, "body")):
        yield _below(body.start_byte, f"\t_ = {text(declared, code)}", source, why)
    elif writers[1:]:
        yield _below(statement.end_byte, f"_ = {text(declared, code)}", source, why)
    else:
        yield Edit(source.path, *declared.byte_range, "_", why)
        others = (one for one in go_names.targets(statement) if one != declared and text(one, code) != "_")
        if not any(go_names.declaration_of(one, code) == one for one in others):  # `:=` needs a new variable
            yield from (Edit(source.path, *one.byte_range, "=", why) for one in statement.children if one.type == ":=")


def _below(offset: int, line: str, source: Source, why: str) -> Edit:
    start, end = source.line_span(source.line(offset))
    indent = re.split(r"\S", source.slice(start, end), maxsplit=1)[0]
    return Edit(source.path, end, end, source.newline_at(end) + indent + line, why)


def _without(syntax: Syntax, source: Source, why: str) -> Edit:
    """Its lines go with the comment at their end, and so does a blank line that would be left over."""
    code, first = source.utf8, source.line(syntax.start_byte)
    start, end = source.line_span(first)[0], source.line_span(source.line(syntax.end_byte - 1))[1]
    rest = code[syntax.end_byte : end].strip()
    if code[start : syntax.start_byte].strip() or (rest and not rest.startswith(b"//")):
        after = len(code[syntax.end_byte : end]) - len(code[syntax.end_byte : end].lstrip(b"; "))
        return Edit(source.path, syntax.start_byte, syntax.end_byte + after, "", why)
    end = min(end + len(source.newline_at(end)), len(code))
    above = source.slice(*source.line_span(max(first - 1, 1))).strip()
    if (not above or above.endswith(("(", "{"))) and (blank := _BLANK_LINE.match(code, end)):
        end = blank.end()
    elif not above and code[end : end + 80].lstrip()[:1] in (b")", b"}", b""):
        start = source.line_span(first - 1)[0]
    return Edit(source.path, start, end, "", why)
