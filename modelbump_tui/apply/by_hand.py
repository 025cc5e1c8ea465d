"""What is left for a person once the accepted fixes are made."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from modelbump_tui.apply.env_files import edits_on_disk
from modelbump_tui.text.diagnostics import must_do
from rewriters.results import Fix, FixKind, Plan, Safety


def without(fix: Fix, left_out: Mapping[str, str]) -> Fix:
    """The fix, less its edits to the files that are left out."""
    return replace(fix, edits=tuple(edit for edit in fix.edits if edit.path not in left_out))


def by_hand_list(plan: Plan, made: Iterable[Fix], left_out: Mapping[str, str]) -> tuple[str, ...]:
    """`left_out` gives the reason for each env file that is not edited."""
    made = list(made)
    # A fix that lies in such files alone is the user's job, whether or not it was accepted.
    out_of_reach = [fix for fix in plan.fixes if fix.edits and all(path in left_out for path in fix.paths)]
    items = [
        *map(manual_item, manual_fixes(plan)),
        *(item for fix in (*made, *out_of_reach) for item in _env_items(plan, fix, left_out)),
        *(one.sentence for one in must_do(made)),
    ]
    return tuple(dict.fromkeys(items))


def _is_made(plan: Plan, fix: Fix, path: str) -> bool:
    return {edit for edit in fix.edits if edit.path == path} <= (edits_on_disk(plan, path) or frozenset())


def manual_fixes(plan: Plan) -> list[Fix]:
    return [fix for fix in plan.fixes if fix.safety is Safety.MANUAL]


def manual_item(fix: Fix) -> str:
    places = ", ".join(dict.fromkeys(finding.place for finding in fix.findings))
    return " ".join((f"{places}: {fix.lead.subject}.", *fix.doubts, *fix.by_hand))


def _env_items(plan: Plan, fix: Fix, left_out: Mapping[str, str]) -> Iterator[str]:
    """Built from IDs alone: the file's text may hold secrets."""
    new_ids = {move.old_id: move.new_id for move in fix.moves}
    for path in fix.paths:
        if path not in left_out or _is_made(plan, fix, path):
            continue
        if fix.kind is FixKind.IGNORE:
            yield f"{fix.lead.place}: add a modelbump-ignore-next-line comment above it ({left_out[path]})."
            continue
        steps = [
            f"{finding.place}: change {finding.subject} to {new_id}"
            for finding in fix.findings
            if finding.path == path and (new_id := finding.replacement or new_ids.get(finding.subject))
        ]
        for step in steps or [f"{path}: make the same change as at {fix.lead.place}"]:
            yield f"{step} ({left_out[path]})."
