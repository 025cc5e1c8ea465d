"""Read PowerShell and batch files by line rules: each value, with the name or the test that stands before it."""

import re
from collections.abc import Iterator

from registry.patterns import lazy_pattern
from rewriters.languages.config.lines import LINE, Spans, document_of, pair_of
from rewriters.languages.document import Document, Family
from rewriters.languages.nodes import FIXED, Kind, Node, string
from rewriters.source import Source

_WINDOW = 200
_POWERSHELL_TOKEN = lazy_pattern(
    rb"(?P<comment><\#.*?(?:\#>|\Z)|(?<![^\s;])\#[^\r\n]*)"
    rb"""|@(?P<quote>["'])[ \t]*(?:\r\n?|\n)(?P<here>.*?)(?:(?:\r\n?|\n)(?P=quote)@|\Z)"""
    rb"""|"(?P<double>(?:`.|""|[^"`])*+)"|'(?P<single>(?:\'\'|[^'])*+)\'"""
    rb"|(?<![^\s=:])(?P<bare>[A-Za-z][\w./:@]*+-[\w./:@-]*+|[a-z]\d\w*+)(?=[\s;)|]|\Z)",
    re.S,
)
# `$name =`, `[string]$name =`, `$env:NAME =` and `${env:NAME} =`, perhaps with a first choice before the default.
_VARIABLE = lazy_pattern(
    rb"\$\{?(?:\w+:)?(\w+)\}?[ \t]*(?:\?\?)?=[ \t]*(?:\$[\w:]+[ \t]*\?\?[ \t]*|if\b[^\r\n=]*\{[ \t]*)?\Z"
)
_SET_BY_CALL = lazy_pattern(rb"""(?i)(?:SetEnvironmentVariable\(["']|\benv:\\?)(\w+)["']?(?:,|[ \t]+-Value)?[ \t]+\Z""")
_KEY = lazy_pattern(rb"""(?:(?<![\w-])--?(?=[\w-]+[ \t:=])|(?<![\w-])(?=[\w-]+["']?[ \t]*=))([\w-]+)["']?[ \t:=]+\Z""")
_COMPARISON = lazy_pattern(rb"(?i)-[ci]?(?:eq|ne|(?:not)?(?:like|match|contains|in))[ \t]+(?:@?\([^()]*)?\Z")
_CASE_OR_OPERAND = lazy_pattern(rb"(?i)[ \t]*(?:\{|-[ci]?(?:eq|ne|(?:not)?in)\b)")
_ENTRY = lazy_pattern(rb"[ \t]*=")
_LIST = lazy_pattern(rb"""\b(\w++)[ \t]*(?:=[ \t]*[@$]?)?\(\s*\Z|\b(\w++)[ \t]+in[ \t]+@\(\s*\Z""")
_BETWEEN_ITEMS = lazy_pattern(rb"\s*,\s*|[ \t]*[\r\n]\s*")
_SHOWN = lazy_pattern(
    rb"(?i)(?:\bWrite-(?:Host|Warning|Error|Verbose|Debug|Information)"
    rb"|\bRead-Host|\bthrow)\b[^\r\n;{}]*\Z"
)

_BATCH_COMMENT = lazy_pattern(rb"(?i)[ \t@]*(?:rem\b|::)")
_BATCH_ECHO = lazy_pattern(rb"(?i)[ \t@]*echo\b[^>|]*\Z")
_BATCH_SET = lazy_pattern(
    rb"""(?i)\bset[ \t]+(?:"(\w+)=([^"]*)"|(\w+)="?((?:[ \t]*+[^"&) \t]++)*+))"""
    rb"""|\bsetx[ \t]+(\w+)[ \t]+"?([^\s"]*)"""
)
_BATCH_TEST = lazy_pattern(
    rb"""(?i)[ \t@]*if[ \t]+(?:/i[ \t]+)?(?:not[ \t]+)?"""
    rb"""\S+?[ \t]*(?:==|equ|neq)[ \t]*"?([^\s"]*)"?"""
)


def read_powershell(source: Source) -> Document:
    code = source.utf8
    comments: Spans = []
    runs: list[list[Node]] = []  # the items of one list, or else a single value
    for token in _POWERSHELL_TOKEN.finditer(code):
        if token["comment"]:
            comments.append(token.span())
            continue
        value = string(token.span(), code, *token.span(token.lastgroup or 0))
        if runs and _goes_on(runs[-1], value, code):
            runs[-1].append(value)
        else:
            runs.append([value])
    items: list[Node] = []
    for run in runs:
        items.append(_in_its_place(run, code, items[-1].end if items else 0))
    return document_of(source, "powershell", Family.OTHER_CODE, items, comments, Kind.OTHER)


def _before(pattern: re.Pattern[bytes], value: Node, code: bytes) -> re.Match[bytes] | None:
    """Only a list's opening is looked for on the lines above."""
    start = max(value.start - _WINDOW, 0)
    if pattern is not _LIST:
        start = max(start, code.rfind(b"\n", start, value.start))
    return pattern.search(code, start, value.start)


def _goes_on(run: list[Node], value: Node, code: bytes) -> bool:
    """A comma makes a list, and so does a line end inside `@( )`."""
    between = _BETWEEN_ITEMS.fullmatch(code, run[-1].end, value.start)
    if not between:
        return False
    return bool(_list_name(run[0], code) or (b"," in between[0] and _before(_VARIABLE, run[0], code)))


def _list_name(first: Node, code: bytes) -> re.Match[bytes] | None:
    opening = _before(_LIST, first, code)
    is_list = opening and (b"@(" in opening[0] or b"$(" in opening[0] or opening[0].lower().startswith(b"validateset"))
    return opening if is_list else None


def _in_its_place(run: list[Node], code: bytes, floor: int) -> Node:
    """`floor` is where the last node ended. A value's name may stand before that."""
    value = run[0]
    if _before(_SHOWN, value, code):
        return Node(Kind.PROSE, (value.start, run[-1].end))
    if opening := _list_name(value, code) or (_before(_VARIABLE, value, code) if run[1:] else None):
        listed = Node(Kind.LIST, (value.start, run[-1].end), form=FIXED, item=run)
        return pair_of(opening, opening.lastindex or 0, (max(opening.start(), floor), listed.end), listed)
    if variable := _before(_VARIABLE, value, code) or _before(_SET_BY_CALL, value, code):
        return _assignment(variable, 1, value, (max(variable.start(), floor), value.end))
    if _before(_COMPARISON, value, code) or _CASE_OR_OPERAND.match(code, value.end):
        return Node(Kind.COMPARE, value, "==", operand=value)
    if _ENTRY.match(code, value.end):
        return Node(Kind.PAIR, value, value.name, key=value)
    key = _before(_KEY, value, code)
    return Node(Kind.PAIR, value, key[1].decode(), value=value) if key else value


def _assignment(match: re.Match[bytes], group: int, value: Node, span: tuple[int, int]) -> Node:
    target = Node(Kind.NAME, match.span(group), match[group].decode())
    return Node(Kind.ASSIGN, span, target=target, value=value)


def read_batch(source: Source) -> Document:
    code = source.utf8
    comments: Spans = []
    items: list[Node] = []
    for line in LINE.finditer(code):
        if _BATCH_COMMENT.match(code, *line.span()):
            comments.append(line.span())
        elif _BATCH_ECHO.match(code, *line.span()):
            items.append(Node(Kind.PROSE, line.span()))
        else:
            items += _batch_line(code, *line.span())
    return document_of(source, "batch", Family.OTHER_CODE, items, comments, Kind.OTHER)


def _batch_line(code: bytes, start: int, end: int) -> Iterator[Node]:
    """What is neither a test nor a variable is a command."""
    if test := _BATCH_TEST.match(code, start, end):
        operand = string(test.span(1), code, *test.span(1))
        yield Node(Kind.COMPARE, operand, "==", operand=operand)
        start = test.end()
    for setting in _BATCH_SET.finditer(code, start, end):
        yield string((start, setting.start()), code, start, setting.start())
        group = setting.lastindex or 0
        value = string(setting.span(group), code, *setting.span(group))
        yield _assignment(setting, group - 1, value, setting.span())
        start = setting.end()
    yield string((start, end), code, start, end)
