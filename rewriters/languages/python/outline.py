"""Mark off Python's statements in the text, which is many times faster than parsing them."""

import re
from collections.abc import Iterator
from functools import cache

from registry.patterns import lazy_pattern
from registry.records import record
from rewriters.languages.nodes import Unread

_DEEPEST_BRACKETS = 12
_STRING = (
    rb'"""(?:[^"\\]++|\\.|"(?!""))*+"""|"(?:[^"\\\n]++|\\\r?.)*+"'
    rb"|'''(?:[^'\\]++|\\.|'(?!''))*+'''|'(?:[^'\\\n]++|\\\r?.)*+'"
)
_STRING_OR_COMMENT = _STRING + rb"|\#[^\n]*+"
_IN_BRACKETS = rb"""[^"'\#()\[\]{}]*+"""
_IN_A_LINE = rb"""[^"'\#()\[\]{}\n\\;]*+"""
_GAP = rb"(?:[ \t\r]*+(?:\#[^\n]*+)?+(?:\n|\Z))*+"
_BEFORE_CODE = lazy_pattern(_GAP + rb"([ \t]*+)")
_DEFINITION = lazy_pattern(rb"(?:(?:async[ \t]+)?(def)|class)[ \t]+([\w\x80-\xff]+)")
_HAS_BODY = lazy_pattern(rb"(?:async|def|class|if|elif|else|for|while|with|try|except|finally)\b")
_TOKEN = lazy_pattern(_STRING_OR_COMMENT, re.S)


@record
class Clause:
    """A line such as `else:` or a decorator, with its line end, and then what is indented below it."""

    start: int
    body_start: int
    end: int


@cache
def _pattern(goes_on_at: bytes) -> re.Pattern[bytes]:
    """From the end of the last statement: lines, up to a line end that `goes_on_at` does not follow."""
    brackets = rb"(?!)"
    for _ in range(_DEEPEST_BRACKETS):
        brackets = rb"[(\[{]%s(?:(?:%s|%s)%s)*+[)\]}]" % (_IN_BRACKETS, brackets, _STRING_OR_COMMENT, _IN_BRACKETS)
    step = rb"%s|%s|\\\r?\n|\n%s(?=%s)" % (brackets, _STRING_OR_COMMENT, _GAP, goes_on_at)
    code = rb"(?=[^\s\#])%s(?:(?:%s)%s)*+" % (_IN_A_LINE, step, _IN_A_LINE)
    return re.compile(rb"%s([ \t]*+)(%s(?:\n|\Z))" % (_GAP, code), re.S)


_STATEMENT = rb"\1(?:[ \t]|(?:else|elif|except|finally)\b)"
_CLAUSE = rb"\1[ \t]"
_LINE = rb"(?!)"


def statements(code: bytes, start: int, end: int) -> list[Unread] | None:
    """Those of one block. None if a bracket or string is left open, or if two statements share a line."""
    found: list[Unread] = []
    match_at, decorated_from, indent = _pattern(_STATEMENT).match, None, None
    while match := match_at(code, start, end):
        own_start, start = match.span(2)
        if indent is None:
            indent = match[1]
        elif indent != match[1]:
            return None
        first = own_start if decorated_from is None else decorated_from
        if code.startswith(b"@", own_start):
            decorated_from = first
        elif definition := _DEFINITION.match(code, own_start):
            found.append(Unread(first, start, definition[2].decode(), bool(definition[1])))
            decorated_from = None
        elif decorated_from is None:
            found.append(Unread(first, start))
        else:
            return None
    return found if decorated_from is None and first_code(code, start, end) == end else None


def clauses(code: bytes, statement: Unread) -> Iterator[Clause]:
    """Nothing for a statement with no block, or for `match`, whose block does not hold statements."""
    start, end = statement.start_byte, statement.end_byte
    if not statement.defines and not _HAS_BODY.match(code, start):
        return
    start = code.rfind(b"\n", 0, start) + 1
    while start < end and (line := _pattern(_LINE).match(code, start, end)):
        if statement.defines:
            start = line.end() if code.startswith(b"@", line.start(2)) else end
        else:
            start = (_pattern(_CLAUSE).match(code, start, end) or line).end()
        yield Clause(line.start(2), line.end(), start)


def first_code(code: bytes, start: int, end: int) -> int:
    """Past blank lines, comments and indentation."""
    match = _BEFORE_CODE.match(code, start, end)
    return match.end() if match else start


def is_in_comment(code: bytes, start: int, offset: int) -> bool:
    """`start` is outside any string."""
    for token in _TOKEN.finditer(code, start):
        if token.end() > offset:
            return token.start() <= offset and code.startswith(b"#", token.start())
    return False
