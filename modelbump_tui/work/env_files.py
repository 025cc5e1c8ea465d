"""The edits that a person has to make in env files, which no commit or patch of ours holds."""

import re
from collections.abc import Iterator, Mapping

from rewriters.results import Fix, FixKind, Plan
from rewriters.source import Edit, Source


def env_edits(plan: Plan, fix: Fix, left_out: Mapping[str, str]) -> Iterator[str]:
    """Built from IDs alone: the file's text may hold secrets."""
    new_ids = {move.old_id: move.new_id for move in fix.moves}
    for path in fix.paths:
        if path not in left_out or _is_made(plan, fix, path):
            continue
        if fix.kind is FixKind.IGNORE:
            until = "".join(f" until {day}" for one in fix.diagnostics for day in one.detail("day"))
            yield f"{fix.lead.place}: add a modelbump-ignore-next-line{until} comment above it ({left_out[path]})."
            continue
        steps = [
            f"{finding.place}: change {finding.subject} to {new_id}"
            for finding in fix.findings
            if finding.path == path and (new_id := finding.replacement or new_ids.get(finding.subject))
        ]
        for step in steps or [f"{path}: make the same change as at {fix.lead.place}"]:
            yield f"{step} ({left_out[path]})."


def _is_made(plan: Plan, fix: Fix, path: str) -> bool:
    return {edit for edit in fix.edits if edit.path == path} <= (edits_on_disk(plan, path) or frozenset())


def edits_on_disk(plan: Plan, path: str) -> frozenset[Edit] | None:
    """Which of the plan's edits the file holds already. None when it has changed in some other way."""
    scanned = plan.sources[path]
    try:
        current = Source(path, (plan.root / path).read_bytes())
    except OSError:
        return None
    if current.data == scanned.data:
        return frozenset()
    edits = sorted({edit for fix in plan.fixes for edit in fix.edits if edit.path == path})
    pieces, done = [], 0
    for edit in edits:
        kept, old = scanned.utf8[done : edit.start], scanned.utf8[edit.start : edit.end]
        pieces.append(b"%s(?:%s|(%s))" % (re.escape(kept), re.escape(old), re.escape(edit.text.encode())))
        done = edit.end
    match = re.fullmatch(b"".join([*pieces, re.escape(scanned.utf8[done:])]), current.utf8)
    if match is None:
        return None
    return frozenset(edit for edit, new in zip(edits, match.groups(), strict=True) if new is not None)
