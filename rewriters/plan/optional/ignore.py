"""Silence findings for good or until a day, with a comment or an entry in the ignore file."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from registry.patterns import lazy_pattern
from rewriters.diagnostics import Code, Diagnostic, Location, merged, report
from rewriters.files.select import IGNORE_FILES
from rewriters.languages.choose import parse_whole
from rewriters.languages.document import Document
from rewriters.languages.editing import comments
from rewriters.options import Ignore
from rewriters.project import Project
from rewriters.results import Finding, Fix, FixKind, Safety
from rewriters.scan.suppress import ignore_comments
from rewriters.source import Edit, Source

IGNORE_FILE = IGNORE_FILES[0]
# What follows the keyword, up to the end of its comment or the start of another tool's.
_TERM_AND_REASON = lazy_pattern(rb"[^\r\n]*?(?=\s+#\s|\s+//|\s*(?:\*/|\*\)|-->|-\}|[%?]>|#\})|[\r\n]|\Z)")


def ignore_file(project: Project) -> Source:
    return project.lock_file(IGNORE_FILE) or Source(IGNORE_FILE, b"")


def ignoring(fix: Fix, ignores: Mapping[str, Ignore], project: Project) -> Fix | None:
    """The fix that takes the place of this one for its ignored findings."""
    findings = tuple(finding for finding in fix.findings if finding.key in ignores)
    if not findings:
        return None
    edits: list[Edit] = []
    notes: list[Diagnostic] = []
    for finding in findings:
        wish = ignores[finding.key]
        wish = replace(wish, reason=re.sub(r"\s+|[\x00-\x1f\x7f]|-->|--|\?>|\\$|</", " ", wish.reason).strip())
        if wish.until:
            notes.append(report(Code.IGNORE_ENDS, Location(finding.path, finding.line), day=str(wish.until)))
        document = None if wish.whole_file else project.document(finding.path)
        if comment := next(_comments(document, finding, wish), None) if document else None:
            edits.append(comment)
        elif not ignore_file(project).can_be_edited:
            fault = f"{IGNORE_FILE} does not encode back to the same bytes"
            notes.append(report(Code.REWRITE_FAILED, Location(finding.path, finding.line), fault=fault))
        else:
            edits.append(_entry(ignore_file(project), finding.path, wish))
            if not wish.whole_file:
                notes.append(report(Code.WHOLE_FILE_IGNORED, Location(finding.path, finding.line)))
    safety = Safety.of(notes)
    return replace(
        fix,
        id=fix.id if findings[0] is fix.lead else findings[0].key,
        kind=FixKind.IGNORE,
        findings=findings,
        safety=safety,
        edits=() if safety is Safety.MANUAL else tuple(dict.fromkeys(edits)),
        request_changes=(),
        diagnostics=merged(notes),
        assumptions=(),
    )


def _entry(source: Source, path: str, wish: Ignore) -> Edit:
    end, newline = len(source.utf8), source.newline_at(0)
    pattern = "/" + re.sub(r"[\r\n\ud800-\udfff]", "?", re.sub(r"[\\*?\[\]]| $", r"\\\g<0>", path))
    comment = (
        f"# modelbump-ignore{_tail(wish, source)}" if wish.until else f"# {_fitting(wish.reason, source)}".rstrip()
    )
    if lapsed := _dated_comment_of(pattern, source):
        return Edit(source.path, *lapsed, comment, _why(wish))
    lead = newline if end and not source.utf8.endswith((b"\n", b"\r")) else ""
    remark = comment + newline if wish.reason or wish.until else ""
    gap = newline if wish.until else ""  # it keeps the date from the patterns that are added later
    return Edit(source.path, end, end, f"{lead}{remark}{pattern}{newline}{gap}", _why(wish))


def _dated_comment_of(pattern: str, source: Source) -> tuple[int, int] | None:
    """The line that gives a date to this pattern and to no other."""
    alone = rb"(?m)^(# *modelbump-ignore until[^\r\n]*)\r?\n%b(?:\r?\n(?:\r?\n|#|\Z)|\Z)" % re.escape(pattern.encode())
    match = re.search(alone, source.utf8)
    return match.span(1) if match else None


def _tail(wish: Ignore, source: Source) -> str:
    """What follows the keyword."""
    return (f" until {wish.until}" if wish.until else "") + (
        f": {_fitting(wish.reason, source)}" if wish.reason else ""
    )


def _why(wish: Ignore) -> str:
    return f"ModelBump will pass over this {f'through {wish.until}' if wish.until else 'from now on'}."


def _fitting(text: str, source: Source) -> str:
    return text.encode(source.encoding, errors="replace").decode(source.encoding)


def _comments(document: Document, finding: Finding, wish: Ignore) -> Iterator[Edit]:
    """Ways to comment the finding's line that, read again, really are comments."""
    source, file_offset = document.source, document.source.offset(finding.line, finding.column)
    offset = document.from_file(file_offset)
    if offset is None and document.host:
        document, offset = document.host, file_offset
    if offset is None or not source.can_be_edited:
        return
    tail, why = _tail(wish, source), _why(wish)
    above = comments.above(document, offset, f"modelbump-ignore-next-line{tail}", why)
    beside = comments.beside(document, offset, f"modelbump-ignore{tail}", why)
    for edit in filter(None, (_renewed(document, offset, tail, why), above, beside)):
        after = parse_whole(source.apply([edit]))
        word = after.source.utf8.find(b"-ignore", edit.start)
        inner = after.from_file(word)
        is_comment = after.is_comment(inner) if inner is not None else bool(after.host and after.host.is_comment(word))
        if is_comment and after.errors <= parse_whole(source).errors:
            yield edit


def _renewed(document: Document, offset: int, tail: str, why: str) -> Edit | None:
    """A lapsed comment gets the new date and reason. A second comment would leave it to be warned of."""
    code = document.code
    lapsed = next((one for one in ignore_comments(code) if one.silences == code.line(offset)), None)
    old = _TERM_AND_REASON.match(code.utf8, lapsed.keyword_end) if lapsed else None
    if not lapsed or not old:
        return None
    keyword = "-ignore" if lapsed.line == lapsed.silences else "-ignore-next-line"
    return document.edit(old.start() - len(keyword), old.end(), keyword + tail.replace("*/", "* /"), why)
