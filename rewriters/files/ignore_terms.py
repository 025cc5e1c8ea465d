"""How long an ignore holds: the `until 2027-03-01` after its keyword, in a comment or in an ignore file."""

from collections.abc import Iterator, Sequence
from datetime import date

from registry.patterns import lazy_pattern
from registry.records import record
from rewriters.diagnostics import Code, Diagnostic, Location, report

_SEPARATOR = r"[-/.\u2010-\u2015\u2212]"  # a word processor turns hyphens into dashes
_UNTIL = lazy_pattern(r"(?i)\s+until\b[\s:=]*[\"'`]?")
_DAY = lazy_pattern(rf"(\d{{4}}){_SEPARATOR}(\d\d?){_SEPARATOR}(\d\d?)(?=T\d|\W|$)")
_LIKE_A_DAY = rf"(?:\d{{4,}}{_SEPARATOR}\w|\d\d?{_SEPARATOR}\w+{_SEPARATOR}\d\d|\d{{6}})"
_MEANT_AS_A_DAY = lazy_pattern(_LIKE_A_DAY)
_DAY_IN_A_REASON = lazy_pattern(rf"(?i)\buntil\b[\s:=]{{0,9}}{_LIKE_A_DAY}")
_KEYWORD = lazy_pattern(r"#[#\s]*modelbump-ignore(?:-next-line)?(?![\w-])")
_AFTER_A_PATTERN = lazy_pattern(r"(?i)(?<=\s)(?:#\s*)?modelbump-ignore(?=\s+until\b)")


@record
class Term:
    last_day: date | None = None
    fault: Code | None = None

    def has_lapsed(self, today: date) -> bool:
        return self.fault is Code.IGNORE_DATE_UNREADABLE or (self.last_day is not None and self.last_day < today)

    def warning(self, at: Location, today: date) -> Diagnostic | None:
        if self.fault:
            return report(self.fault, at)
        return report(Code.IGNORE_EXPIRED, at, day=str(self.last_day)) if self.has_lapsed(today) else None


@record
class Entry:
    """The patterns of an ignore file that share a term."""

    line: int  # where the term is written
    term: Term
    patterns: list[str]


def read_day(text: str) -> date | None:
    """Only with the year first, since 01/03/2027 is two different days."""
    parts = _DAY.fullmatch(text)
    try:
        return date(*map(int, parts.groups())) if parts else None
    except ValueError:
        return None


def read_term(text: str) -> Term:
    """`text` follows the keyword. Words that are no date are a reason, so such an ignore holds, and is pointed out."""
    if not (until := _UNTIL.match(text)):
        return Term(fault=Code.IGNORE_NEVER_ENDS if _DAY_IN_A_REASON.search(text) else None)
    if day := _DAY.match(text, until.end()):
        last_day = read_day(day[0])
        return Term(last_day, None if last_day else Code.IGNORE_DATE_UNREADABLE)
    is_mistyped = _MEANT_AS_A_DAY.match(text, until.end())
    return Term(fault=Code.IGNORE_DATE_UNREADABLE if is_mistyped else Code.IGNORE_NEVER_ENDS)


def entries(lines: Sequence[str]) -> Iterator[Entry]:
    """A comment's term covers the patterns below it, as far as the next blank line or comment."""
    entry, follows_a_gap = Entry(1, Term(), []), False
    for number, line in enumerate(lines, 1):
        is_comment = line.lstrip().startswith("#")
        if not is_comment and (own := _AFTER_A_PATTERN.search(line)):
            yield entry
            yield Entry(number, read_term(line[own.end() :]), [line[: own.start()].rstrip()])
            entry, follows_a_gap = Entry(entry.line, entry.term, []), True
            continue
        if (entry.patterns and (is_comment or not line.strip())) or (is_comment and follows_a_gap):
            yield entry
            entry = Entry(number, Term(), [])
        if is_comment and (term := _term_of_comment(line.lstrip())) != Term() and not entry.term.last_day:
            entry = Entry(number, term, [])
        if line.strip() and not is_comment:
            entry.patterns.append(line)
        follows_a_gap = not line.strip()
    yield entry


def patterns_in_force(lines: Sequence[str], today: date) -> list[str]:
    return [pattern for entry in entries(lines) if not entry.term.has_lapsed(today) for pattern in entry.patterns]


def _term_of_comment(comment: str) -> Term:
    keyword = _KEYWORD.match(comment)
    return read_term(comment[keyword.end() :] if keyword else comment)
