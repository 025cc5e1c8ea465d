"""Freeze sightings and drafts into the findings and fixes that callers see."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from rewriters.analysis import Analysis
from rewriters.files.env_files import is_env_file
from rewriters.plan import target
from rewriters.plan.draft import Draft
from rewriters.results import Finding, Fix, FixKind, Role, Safety
from rewriters.scan.sighting import Sighting
from rewriters.wording import said_once

_CONTEXT_SIDE = 80


def publish(
    sightings: Sequence[Sighting], drafts: Sequence[Draft], analysis: Analysis
) -> tuple[list[Finding], list[Fix]]:
    findings = {sighting: _finding(sighting, analysis) for sighting in sightings}
    fixes = []
    for draft in drafts:
        is_manual = draft.safety is Safety.MANUAL
        doubts = (
            said_once(draft.obstacles, {name for use in draft.uses for name in use.names})
            if is_manual
            else said_once(draft.doubts)
        )
        notes = said_once(draft.notes if not is_manual or not draft.edits else ())
        by_hand = _once(() if is_manual else draft.by_hand)
        uses = sorted(draft.uses, key=lambda use: (use.sighting.severity.rank, is_env_file(use.sighting.document.path)))
        said = (*doubts, *notes, *by_hand)
        for sighting, use in [*((use.sighting, use) for use in uses), *(() if is_manual else draft.linked)]:
            findings[sighting] = replace(findings[sighting], replacement=use.new_text, safety=draft.safety, notes=said)
        key = uses[0].sighting.key
        fixes.append(
            Fix(
                id=key if draft.kind is FixKind.MODEL else f"{draft.kind}:{key}",
                kind=draft.kind,
                findings=tuple(findings[use.sighting] for use in uses),
                moves=tuple(dict.fromkeys(target.as_move(use, analysis) for use in uses)),
                safety=draft.safety,
                edits=() if is_manual else tuple(dict.fromkeys(draft.edits)),
                request_changes=() if is_manual else _once(draft.request_changes),
                doubts=doubts,
                notes=notes,
                by_hand=by_hand,
            )
        )
    return list(findings.values()), fixes


def _once(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(texts))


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
        detail=sighting.detail,
        platform=match.platform,
    )
    if sighting.is_local_namesake and sighting.role is Role.USE:
        note = (
            f"This goes to a local server, whose {sighting.written.text} is not the provider's. "
            "If that server only passes requests on, check the model there."
        )
        return replace(finding, safety=Safety.MANUAL, notes=(note,))
    if base := match.base:
        when = f", which shuts down on {base.shutdown}" if base.shutdown else ""
        return replace(finding, notes=(f"Not in the registry. It looks like a snapshot of {base.id}{when}.",))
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


def _context(sighting: Sighting, line: int) -> str:
    source, offset = sighting.document.source, sighting.file_offset
    if is_env_file(source.path):
        pair = sighting.node.parent
        is_value = pair is not None and sighting.node.slot == "value" and not sighting.document.is_comment(offset)
        return f"{pair.name}={sighting.written.text}" if pair and is_value else sighting.written.text
    start, end = source.line_span(line)
    first, last = max(start, offset - _CONTEXT_SIDE), min(end, offset + len(sighting.written.text) + _CONTEXT_SIDE)
    text = source.utf8[first:last].decode(errors="ignore").strip()
    return ("…" if first > start else "") + text + ("…" if last < end else "")
