"""Apply what can be edited of a manual fix, when a person asks for that. The rest becomes work by hand."""

from dataclasses import replace

from rewriters.diagnostics import Code, Diagnostic, Rank
from rewriters.diagnostics.kinds import ABOUT_AN_EDIT, CAN_WAIT, HARMS_OTHER_CODE
from rewriters.diagnostics.remedies import RemedyKind
from rewriters.plan.draft import Draft


def offer(draft: Draft) -> None:
    """Call last. It is offered where each blocker is work that a person can do on the branch afterwards."""
    blockers = [one for one in draft.diagnostics if one.rank is Rank.BLOCKER]
    if not blockers or not all(one.code in CAN_WAIT for one in blockers):
        return
    if not draft.edits and (draft.is_in_part or draft.is_a_repair):
        draft.is_in_part = False
    else:
        draft.decide(RemedyKind.IN_PART, blockers[0].at)


def harmless_part(attempt: Draft) -> Draft:
    """Of the changes to a fix's requests, keep those that could be written. Keep none if one breaks other code."""
    if any(one.code in HARMS_OTHER_CODE for one in attempt.diagnostics):
        return Draft(attempt.uses, diagnostics=left_to_do(attempt), remedies=attempt.remedies)
    return replace(attempt, changes=_writable_changes(attempt))


def left_to_do(draft: Draft) -> list[Diagnostic]:
    """What there is to say when the draft's edits are not made."""
    said = [one for one in draft.diagnostics if one.code not in ABOUT_AN_EDIT]
    shared = {param for one in said if one.code is Code.SHARED_CALL for param in one.detail("param")}
    changes = _writable_changes(draft)
    return [*said, *(one if shared.isdisjoint(one.detail("param")) else _alone(one) for one in changes)]


def _writable_changes(draft: Draft) -> list[Diagnostic]:
    not_written = {one.details for one in draft.diagnostics if one.code is Code.PARAMETER_NOT_WRITABLE}
    return [one for one in draft.changes if one.details not in not_written]


def _alone(change: Diagnostic) -> Diagnostic:
    """Say that the call's other models must not get this change."""
    details = ((name, f"{text}, for {{target}} alone" if name == "change" else text) for name, text in change.details)
    return replace(change, details=tuple(details))
