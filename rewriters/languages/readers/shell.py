"""Read shell scripts into neutral nodes. A command is a call, and `--flag value` is a keyword argument."""

import re

from registry.patterns import lazy_pattern
from rewriters.languages import constructs as c
from rewriters.languages import grammar as g
from rewriters.languages.document import Document, Family
from rewriters.languages.grammar import Grammar, Syntax, named, part, text
from rewriters.languages.nodes import SPACED, Kind, Node, string
from rewriters.source import Source

_HOLES = ("expansion", "simple_expansion", "command_substitution")
_PLAIN = lazy_pattern(rb"""[^$"'`]+""")
_FLAG = lazy_pattern(rb"--?([A-Za-z][\w-]*)(=?)")
_PRINTER = lazy_pattern(r"echo|printf|print|die|usage|(?:log|print)_?\w*|info|warn(?:ing)?|error")
_JSON_START = lazy_pattern(rb"""["']?\s*\{\s*\\?["]""")
_WORKFLOW_EXPRESSION = lazy_pattern(rb"\$\{\{.*?\}\}")
_INDENTED_END = lazy_pattern(rb"(?m)^ +(?=[A-Z_]+\r?$)")
_HEREDOC = lazy_pattern(rb"(?s)(?<!<)<<-?[ \t]*(\w+)[^\n]*\n.*?\n\t*\1\r?$", re.M)
_INDENTED_HOLE = lazy_pattern(rb"(?m)^[ \t](?=[ \t]*\$)")


def _mask(code: bytes) -> bytes:
    """The grammar cannot read zsh's `${+name}`, and misses an expansion at the start of a heredoc's indented line."""
    code = code.replace(b"${+", b"${_")
    return _HEREDOC.sub(lambda heredoc: _INDENTED_HOLE.sub(b".", heredoc[0]), code)


def _word(syntax: Syntax, code: bytes) -> Node:
    return string(syntax, code, syntax.start_byte, syntax.end_byte)


def _string(syntax: Syntax, code: bytes) -> Node | Syntax:
    start, end, holes = syntax.start_byte + 1, syntax.end_byte - 1, c.children(syntax, *_HOLES)
    is_only_hole = len(holes) == 1 and (holes[0].start_byte, holes[0].end_byte) == (start, end)
    return holes[0] if is_only_hole else g.template(syntax, code, start, end, holes)


def _expansion(syntax: Syntax, code: bytes) -> Node | Syntax:
    pieces, operator = named(syntax), text(part(syntax, "operator"), code)
    if operator in (":-", "-", ":=", "=") and len(pieces) > 1:
        span = c.between(pieces[1], pieces[-1])
        # The grammar cuts a plain default into pieces, and takes the first for a variable.
        default = string(span, code, *span) if _PLAIN.fullmatch(code, *span) else pieces[1]
        if operator.endswith("="):
            return Node(Kind.ASSIGN, syntax, form="update", target=pieces[0], value=default)
        return c.fallback(syntax, pieces[0], default)
    return g.first(syntax, code) if operator in ("", ":?", "?") else g.other(syntax, code)


def _subscript(syntax: Syntax, code: bytes) -> Node | Syntax:
    table, index = part(syntax, "name"), part(syntax, "index")
    return table if table and text(index, code) in ("@", "*") else g.subscript(syntax, table, index)


def _is_shown(statement: Syntax) -> bool:
    """Whether its output goes to a person, and not to a file, a pipe or a variable."""
    parent = statement.parent
    if parent and parent.type == "redirected_statement":
        statement, parent = parent, parent.parent
    redirects = statement.children_by_field_name("redirect")
    onward = [one for redirect in redirects for one in (redirect, *named(redirect))]
    is_kept = any(
        one.type == "pipeline" or (one.type == "file_redirect" and b">&2" not in (one.text or b"")) for one in onward
    )
    return not is_kept and not (parent and parent.type in ("pipeline", "command_substitution"))


def _arguments(words: list[Syntax], code: bytes) -> list[Node | Syntax]:
    found: list[Node | Syntax] = []
    pending = words[::-1]
    while pending:
        word = pending.pop()
        flag = _FLAG.match(code, word.start_byte, word.end_byte)
        value: Node | Syntax | None = None
        if flag and flag[2] and word.type == "word":
            value = string((flag.end(), word.end_byte), code, flag.end(), word.end_byte)
        elif flag and (rest := named(word)[1:]) and rest[0].start_byte == flag.end() and (flag[2] or flag[1] == b"d"):
            value = Node(Kind.TEMPLATE, c.between(rest[0], rest[-1]), part=rest) if rest[1:] else rest[0]
        elif flag and flag.end() == word.end_byte and pending and code[pending[-1].start_byte] != ord("-"):
            value = pending.pop()
        if flag and value:
            key = string(flag.span(1), code, *flag.span(1))
            found.append(Node(Kind.PAIR, c.between(word, value), key.name, "keyword", key=key, value=value))
        else:
            found.append(word)
    return found


def _command(syntax: Syntax, code: bytes) -> Node:
    title, words = part(syntax, "name"), syntax.children_by_field_name("argument")
    prefix = title if text(title, code) in ("command", "builtin", "exec") and words else None
    if prefix and words[0].type == "word" and not text(words[0], code).startswith("-"):
        title, *words = words
    is_a_result = _gives_a_result(syntax, words, code) or any(_is_json_in_a_function(one, code) for one in words[:2])
    if _PRINTER.fullmatch(text(title, code)) and _is_shown(syntax) and not is_a_result:
        return Node(Kind.PROSE, syntax)
    if text(title, code) == ":":  # which does nothing but work out its words
        return Node(Kind.OTHER, syntax, "null_statement", body=words)
    known = {prefix, title, *words}
    others: list[Node | Syntax] = [one for one in named(syntax) if one not in known]
    if text(title, code) == "read" and words and words[-1].type == "word":
        word = words.pop()
        typed = Node(Kind.OTHER, (word.end_byte, word.end_byte), "input")
        others.append(Node(Kind.ASSIGN, word, form="update", target=g.name(word, code), value=typed))
    if text(title, code) == "echo" and _gives_a_result(syntax, words, code):
        return Node(Kind.RETURN, syntax, value=words)
    return Node(Kind.CALL, syntax, callee=g.name(title, code), arg=_arguments(words, code), body=others)


def _gives_a_result(command: Syntax, words: list[Syntax], code: bytes) -> bool:
    """A function returns a text by printing that one word."""
    return len(words) == 1 and " " not in text(words[0], code) and _is_in_a_function(command) and _is_shown(command)


def _is_json_in_a_function(printed: Syntax, code: bytes) -> bool:
    return bool(_JSON_START.match(code, printed.start_byte)) and _is_in_a_function(printed)


def _is_in_a_function(syntax: Syntax) -> bool:
    parent = syntax.parent
    while parent and parent.type != "function_definition":
        parent = parent.parent
    return parent is not None


def _heredoc(syntax: Syntax, code: bytes) -> Node:
    statement = syntax.parent.parent if syntax.parent else None
    command = part(statement, "body") if statement else None
    if command and text(command, code) == "cat" and _is_shown(command) and not _is_json_in_a_function(syntax, code):
        return Node(Kind.PROSE, syntax)
    return g.template(syntax, code, syntax.start_byte, syntax.end_byte, c.children(syntax, *_HOLES))


def _assignment(syntax: Syntax, code: bytes) -> Node:
    parent = syntax.parent
    is_local = (
        parent is not None and parent.type == "declaration_command" and code.startswith(b"local", parent.start_byte)
    )
    form = "declare" if is_local else "update" if parent and parent.type == "command" else ""
    return Node(Kind.ASSIGN, syntax, form=form, target=part(syntax, "name"), value=part(syntax, "value"))


def _loop(syntax: Syntax, code: bytes) -> Node:
    words = syntax.children_by_field_name("value")
    items: c.Piece = Node(Kind.LIST, c.between(words[0], words[-1]), form=SPACED, item=words) if words else None
    if len(words) == 1 and "$" in text(words[0], code):
        items = words[0]
    return Node(Kind.LOOP, syntax, target=part(syntax, "variable"), value=items, body=part(syntax, "body"))


def _pattern(syntax: Syntax, code: bytes) -> Node:
    written = text(syntax, code)
    if "*" not in written:
        return _word(syntax, code)
    return Node(Kind.PATTERN, syntax, "^" + ".*".join(map(re.escape, written.split("*"))) + "$")


def _case(syntax: Syntax, code: bytes) -> Node:
    labels = syntax.children_by_field_name("value")
    return Node(Kind.CASE, syntax, operand=labels, body=[one for one in named(syntax) if one not in labels])


def _test(syntax: Syntax, code: bytes) -> Node:
    operator = text(part(syntax, "operator"), code)
    return g.operation(syntax, "==" if operator == "=" else operator, part(syntax, "left"), part(syntax, "right"))


def _if(syntax: Syntax, code: bytes) -> Node:
    """Read as other languages have it: a test, a block, and then the other clauses."""
    then = next((one for one in syntax.children if one.type == "then"), None)
    tests = [one for one in named(syntax) if then and one.end_byte <= then.start_byte]
    clauses = c.children(syntax, "elif_clause", "else_clause")
    body = [one for one in named(syntax) if one not in tests and one not in clauses]
    if len(tests) != 1 or not body:
        return g.other(syntax, code)
    block = Node(Kind.BLOCK, c.between(body[0], body[-1]), body=body)
    return Node(Kind.OTHER, syntax, syntax.type, body=[*tests, block, *clauses])


def _list(syntax: Syntax, code: bytes) -> Node:
    """Only tests that are joined by `||` or `&&` have a value."""
    sides = named(syntax)
    if len(sides) == 2 and sides[1].type == "test_command":
        return g.operation(syntax, text(syntax.children[1], code), *sides)
    return g.other(syntax, code)


SHELL = Grammar(
    "shell",
    Family.OTHER_CODE,
    "tree_sitter_bash",
    {
        "variable_name": g.leaf(Kind.NAME),
        "number": g.leaf(Kind.CONSTANT),
        "word": _word,
        "string": _string,
        "raw_string": lambda s, code: string(s, code, s.start_byte + 1, s.end_byte - 1),
        "concatenation": g.holder(Kind.TEMPLATE, "part"),
        "simple_expansion": g.first,
        "expansion": _expansion,
        "subscript": _subscript,
        "extglob_pattern": _pattern,
        "regex": g.leaf(Kind.PATTERN),
        "heredoc_body": _heredoc,
        "array": g.holder(Kind.LIST, "item", SPACED),
        "command": _command,
        **dict.fromkeys(["declaration_command", "command_substitution"], g.only),
        "variable_assignment": _assignment,
        "binary_expression": _test,
        "test_command": g.only,
        "list": _list,
        **dict.fromkeys(["if_statement", "elif_clause"], _if),
        "function_definition": lambda s, code: c.function(s, g.name(part(s, "name"), code), [], part(s, "body")),
        **dict.fromkeys(["compound_statement", "do_group", "else_clause"], g.holder(Kind.BLOCK, "body")),
        "for_statement": _loop,
        "while_statement": g.holder(Kind.LOOP, "body"),
        "case_statement": lambda s, code: Node(Kind.SWITCH, s, test=part(s, "value"), case=c.children(s, "case_item")),
        "case_item": _case,
    },
    mask=_mask,
)


def read_step(block: Node) -> Document:
    """Read the script of a workflow's step, at the offsets that it has in the workflow."""
    code, (start, end) = block.document.code.utf8, block.inner
    script = _WORKFLOW_EXPRESSION.sub(lambda match: b"${%s}" % (b"X" * (len(match[0]) - 3)), code[start:end])
    script = _INDENTED_END.sub(lambda match: b"\n" * len(match[0]), script)  # YAML takes the indent off
    step = SHELL.parse(Source.of_utf8(block.document.path, b" " * start + script + b"\n"))
    step.source = block.document.source
    return step
