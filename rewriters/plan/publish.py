"""Freeze sightings and drafts into the findings and fixes that callers see."""

from collections.abc import Sequence
from dataclasses import replace

from registry.model import Confidence
from rewriters.analysis import Analysis
from rewriters.diagnostics import Assumption, Code, Diagnostic, report
from rewriters.diagnostics.condensing import condensed
from rewriters.diagnostics.wording import listed
from rewriters.files.env_files import is_env_file
from rewriters.masking.masks import masked_slice, masked_text
from rewriters.plan.draft import Draft, Use
from rewriters.plan.in_part import left_to_do
from rewriters.results import Finding, Fix, FixKind, Move, Role, Safety
from rewriters.scan.sighting import Sighting
from rewriters.source import Edit

_CONTEXT_SIDE = 80


def publish(
    sightings: Sequence[Sighting], drafts: Sequence[Draft], analysis: Analysis
) -> tuple[list[Finding], list[Fix]]:
    findings = {sighting: _finding(sighting, analysis) for sighting in sightings}
    fixes, of_notices = [], []
    for draft in drafts:
        is_manual, diagnostics, safety = draft.is_blocked, _diagnostics(draft), draft.safety
        assumptions = () if is_manual else tuple(one for one in Assumption if one in draft.assumptions)
        uses = sorted(draft.uses, key=lambda use: (use.sighting.severity.rank, is_env_file(use.sighting.document.path)))
        findings |= {use.site: _request_finding(use, draft, analysis) for use in uses if use.is_a_repair}
        covered = [(use.site, use) for use in uses]
        if not is_manual:
            covered += draft.linked
        for sighting, use in covered:
            findings[sighting] = replace(
                findings[sighting],
                replacement=None if use.is_a_repair else use.new_text,
                safety=safety,
                diagnostics=diagnostics,
                assumptions=assumptions,
            )
        notices = [
            replace(one, safety=safety, diagnostics=diagnostics) for fix in draft.notices for one in fix.findings
        ]
        of_notices += notices
        fixes.append(
            Fix(
                id=_fix_id(draft, uses),
                kind=draft.kind,
                findings=(*(findings[use.site] for use in uses), *notices),
                moves=tuple(dict.fromkeys(_move(use, analysis) for use in uses if not use.is_a_repair)),
                safety=safety,
                edits=() if is_manual else _edits(draft),
                request_changes=() if is_manual else tuple(dict.fromkeys(one.message for one in draft.changes)),
                diagnostics=diagnostics,
                assumptions=assumptions,
                remedies=tuple({one.key: one for one in draft.remedies}.values()),
            )
        )
    return [*findings.values(), *of_notices], fixes


def _fix_id(draft: Draft, uses: Sequence[Use]) -> str:
    key = uses[0].site.key if uses else draft.notices[0].id
    return key if draft.kind is FixKind.MODEL else f"{draft.kind}:{key}"


def _edits(draft: Draft) -> tuple[Edit, ...]:
    """The files that hold the IDs come first, since a reader starts there."""
    with_ids = {use.site.document.path for use in draft.uses}
    return tuple(sorted(dict.fromkeys(draft.edits), key=lambda edit: edit.path not in with_ids))


def _diagnostics(draft: Draft) -> tuple[Diagnostic, ...]:
    """A manual fix makes no edits, so the changes that it would have made are left to do."""
    return condensed(left_to_do(draft) if draft.is_blocked else draft.standing)


def _move(use: Use, analysis: Analysis) -> Move:
    return Move(use.old_text, use.new_text, use.old, use.target.model if use.target else None, _basis(use, analysis))


def _basis(use: Use, analysis: Analysis) -> str:
    target, platform = use.target, analysis.registry.platforms[use.old.platform]
    if target is None:
        return "no live successor"
    if target.is_chosen:
        return "your choice"
    if target.is_the_cheapest:
        return "the cheapest that takes the request"
    basis = {
        Confidence.CONFIRMED: f"{platform.owner or platform.name}'s recommendation",
        Confidence.REPORTED: "successor reported by a third party",
        Confidence.INFERRED: "successor inferred from related models",
    }[target.confidence]
    return f"{basis}, by way of {', '.join(target.through)}" if target.through else basis


def _finding(sighting: Sighting, analysis: Analysis) -> Finding:
    source, match = sighting.document.source, sighting.match
    line, column = source.position(sighting.file_offset)
    finding = Finding(
        path=source.path,
        line=line,
        column=column,
        model_id=sighting.written.text,
        role=sighting.role,
        severity=sighting.severity,
        context=_context(sighting, line),
        detail=masked_text(sighting.detail),
        platform=match.platform,
    )
    if sighting.is_local_namesake and sighting.role is Role.USE:
        blocker = report(Code.LOCAL_SERVER, sighting, old=sighting.written.text)
        return replace(finding, safety=Safety.MANUAL, diagnostics=(blocker,))
    if base := match.base:
        when = f", which shuts down on {base.shutdown}" if base.shutdown else ""
        return replace(finding, diagnostics=(report(Code.SNAPSHOT_UNKNOWN, sighting, other=base.id, ending=when),))
    if not (model := match.model):
        return finding
    return replace(
        finding,
        registry_id=model.id,
        shutdown=model.shutdown,
        shutdown_is_earliest=model.shutdown_is_earliest if model.shutdown else None,
        days_left=model.days_left(analysis.calendar.today),
        source=model.source,
        confidence=model.confidence,
    )


def _request_finding(use: Use, draft: Draft, analysis: Analysis) -> Finding:
    """The model is live, so it has no deadline: the request fails already."""
    rejection = next((one for one in draft.diagnostics if one.code is Code.REQUEST_REJECTED), None)
    return replace(
        _finding(use.site, analysis),
        kind="request",
        detail=f"rejects {listed(rejection.detail('param'))}" if rejection else "rejects this request",
        shutdown=None,
        shutdown_is_earliest=None,
        days_left=None,
        source=rejection.source if rejection else None,
    )


def _context(sighting: Sighting, line: int) -> str:
    source, offset = sighting.document.source, sighting.file_offset
    if is_env_file(source.path):
        pair = sighting.node.parent
        is_value = pair is not None and sighting.node.slot == "value" and not sighting.document.is_comment(offset)
        return f"{masked_text(pair.name)}={sighting.written.text}" if pair and is_value else sighting.written.text
    start, end = source.line_span(line)
    first, last = max(start, offset - _CONTEXT_SIDE), min(end, offset + len(sighting.written.text) + _CONTEXT_SIDE)
    model = sighting.written.text.encode()
    is_written_here = source.utf8.startswith(model, offset)
    text = masked_slice(source, first, last, keep=(offset, offset + len(model)) if is_written_here else (0, 0)).strip()
    return ("…" if first > start else "") + text + ("…" if last < end else "")
