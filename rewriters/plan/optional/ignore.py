"""Silence findings for good, with a comment or an entry in the ignore file."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from rewriters.diagnostics import Code, Diagnostic, Location, merged, report
from rewriters.files.select import IGNORE_FILES
from rewriters.languages.choose import parse_whole
from rewriters.languages.document import Document
from rewriters.languages.editing import comments
from rewriters.options import Ignore
from rewriters.project import Project
from rewriters.results import Finding, Fix, FixKind, Safety
from rewriters.source import Edit, Source

IGNORE_FILE = IGNORE_FILES[0]
_WHY = "ModelBump will pass over this from now on."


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
        reason = re.sub(r"\s+|[\x00-\x1f\x7f]|-->|--|\?>|\\$|</", " ", wish.reason).strip()
        document = None if wish.whole_file else project.document(finding.path)
        if comment := next(_comments(document, finding, reason), None) if document else None:
            edits.append(comment)
        elif not ignore_file(project).can_be_edited:
            fault = f"{IGNORE_FILE} does not encode back to the same bytes"
            notes.append(report(Code.REWRITE_FAILED, Location(finding.path, finding.line), fault=fault))
        else:
            edits.append(_entry(ignore_file(project), finding.path, reason))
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


def _entry(source: Source, path: str, reason: str) -> Edit:
    end, newline = len(source.utf8), source.newline_at(0)
    pattern = "/" + re.sub(r"[\r\n\ud800-\udfff]", "?", re.sub(r"[\\*?\[\]]| $", r"\\\g<0>", path))
    lead = newline if end and not source.utf8.endswith((b"\n", b"\r")) else ""
    remark = f"# {_fitting(reason, source)}{newline}" if reason else ""
    return Edit(source.path, end, end, f"{lead}{remark}{pattern}{newline}", _WHY)


def _fitting(text: str, source: Source) -> str:
    return text.encode(source.encoding, errors="replace").decode(source.encoding)


def _comments(document: Document, finding: Finding, reason: str) -> Iterator[Edit]:
    """Ways to comment the finding's line that, read again, really are comments."""
    source, file_offset = document.source, document.source.offset(finding.line, finding.column)
    offset = document.from_file(file_offset)
    if offset is None and document.host:
        document, offset = document.host, file_offset
    if offset is None or not source.can_be_edited:
        return
    tail = f": {_fitting(reason, source)}" if reason else ""
    above = comments.above(document, offset, f"modelbump-ignore-next-line{tail}", _WHY)
    beside = comments.beside(document, offset, f"modelbump-ignore{tail}", _WHY)
    for edit in filter(None, (above, beside)):
        after = parse_whole(source.apply([edit]))
        word = after.source.utf8.find(b"modelbump-ignore", edit.start)
        inner = after.from_file(word)
        is_comment = after.is_comment(inner) if inner is not None else bool(after.host and after.host.is_comment(word))
        if is_comment and after.errors <= parse_whole(source).errors:
            yield edit
