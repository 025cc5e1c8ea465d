"""Optional edits for the tests, comments and docs that still name a model which has moved."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from registry.patterns import lazy_pattern
from registry.successors import respell
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code
from rewriters.files.env_files import is_private_env_file
from rewriters.files.kinds import record_kind
from rewriters.languages.choose import parse_as_text, writer_of
from rewriters.languages.editing.writer import Cannot
from rewriters.plan.draft import Draft, Use
from rewriters.results import FixKind, Role, Safety
from rewriters.scan.scanner import locate, settle
from rewriters.scan.sighting import Sighting
from rewriters.scan.suppress import silenced_lines
from rewriters.source import Edit

_HISTORY = lazy_pattern(
    r"(?i)(?:^|/)(?:[^/]*(?:change[-_]?log|release[-_]?notes)[^/]*|\.changesets?|changes|history|news|releases|whats[-_]?new|blog|_posts)(?:[./]|$)"
)
_KINDS = {Role.TEST: FixKind.TEST, Role.PROSE: FixKind.DOCS}
_DOUBTS = {FixKind.TEST: Code.ONLY_ID_IN_TEST, FixKind.DOCS: Code.ONLY_ID_IN_TEXT}


def in_docs(analysis: Analysis) -> Iterator[Sighting]:
    """Docs are not scanned, so their IDs are looked for only now."""
    for source in filter(None, map(analysis.project.source, analysis.project.selection.docs)):
        hits = [hit for hit in analysis.finder.find(source.utf8) if not hit.is_plain_word]
        document, silenced = (
            parse_as_text(source, "") if hits else None,
            silenced_lines(source, analysis.calendar.today),
        )
        for hit in (hit for hit in hits if source.line(hit.start) not in silenced):
            if document:
                sighting = locate(document, hit)
                sighting.role, sighting.detail = Role.PROSE, "in a document"
                settle(sighting, analysis)
                yield sighting


def extras(
    accepted: Sequence[Draft], planned: Sequence[Draft], sightings: Sequence[Sighting], analysis: Analysis
) -> list[Draft]:
    """One draft for each file and kind."""
    moved = {use.old: use for draft in accepted if not draft.is_blocked for use in draft.uses}
    taken: dict[str, list[Edit]] = defaultdict(list)
    for edit in (edit for draft in planned if not draft.is_blocked for edit in draft.edits):
        taken[edit.path].append(edit)
    drafts: dict[tuple[str, FixKind, str], Draft] = {}
    for sighting in sightings:
        kind, lead = _KINDS.get(sighting.role), moved.get(sighting.match.model) if sighting.match.model else None
        if not kind or not lead or not lead.target or not _is_open_to_change(sighting, lead):
            continue
        use = Use(
            sighting,
            lead.old,
            lead.target,
            respell(analysis.registry, lead.target, sighting.written, sighting.match.platform),
        )
        before, after = sighting.frame or ("", "")
        text = f"{before}{use.new_text}{after}"
        edits = writer_of(sighting.document).replace_text(
            sighting.node, sighting.start, sighting.end, text, f"{use.old_text} has moved to {use.new_text}."
        )
        if isinstance(edits, Cannot):
            continue  # the edit is optional, and the finding stays in the report
        path = sighting.document.path
        if not any(other.start < edit.end and edit.start < other.end for edit in edits for other in taken[path]):
            draft = drafts.setdefault((path, kind, lead.old.id), Draft([], kind=kind))
            draft.report(use, _DOUBTS[kind], sighting)
            draft.uses.append(use)
            draft.edits += edits
    return list(drafts.values())


def _is_open_to_change(sighting: Sighting, lead: Use) -> bool:
    path, code, written = sighting.document.path, sighting.document.code, sighting.written
    if _HISTORY.search(path) or record_kind(path) or is_private_env_file(path):
        return False
    if (
        sighting.is_default
        or Safety.of(sighting.diagnostics) is Safety.MANUAL
        or written.is_fine_tune
        or written.has_strange_prefix
    ):
        return False
    is_link = written.is_url and written.platform != lead.sighting.match.platform
    line = code.slice(*code.line_span(code.line(sighting.start)))
    # A line that names both models is about the move itself.
    return not is_link and (lead.new_text or "") not in line
