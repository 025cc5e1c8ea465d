"""Ignore comments, and the lines that they silence."""

import re
from collections.abc import Iterator
from datetime import date

from registry.patterns import lazy_pattern
from registry.records import record
from rewriters.files.ignore_terms import Term, read_term
from rewriters.source import Source

IGNORE_WORDS = ("modelbump-ignore", "arol-ignore")
_COMMENT = lazy_pattern(
    rb"(?:#|//|/\*|<!--|--|;|%|'|\(\*|\{-|\bREM\b|::|^[ \t]*[*!])"
    rb"[^\r\n]*?\b(?:modelbump|arol)-ignore(-next-line)?(?![\w-])",
    re.M,
)
_LONGEST_REASON = 400


@record
class IgnoreComment:
    line: int
    silences: int  # its own line, or the next
    term: Term
    keyword_end: int


def ignore_comments(source: Source) -> Iterator[IgnoreComment]:
    if b"-ignore" not in source.utf8:
        return
    for line in sorted(
        {source.line(match.start()) for match in re.finditer(rb"(?:modelbump|arol)-ignore", source.utf8)}
    ):
        start, end = source.line_span(line)
        if match := _COMMENT.search(source.utf8[start:end]):
            after = start + match.end()
            term = read_term(source.slice(after, min(end, after + _LONGEST_REASON)))
            yield IgnoreComment(line, line + bool(match[1]), term, after)


def silenced_lines(source: Source, today: date) -> frozenset[int]:
    return frozenset(one.silences for one in ignore_comments(source) if not one.term.has_lapsed(today))
