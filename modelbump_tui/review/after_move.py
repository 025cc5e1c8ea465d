"""What became of a review's fixes when HEAD moved and they were planned again."""

from collections import defaultdict
from dataclasses import replace

from modelbump_tui.review.after_edit import Carried
from modelbump_tui.review.decisions import Decision, Review, is_optional
from registry.records import record
from rewriters.diagnostics import Code, Rank, some
from rewriters.results import Fix


@record
class AfterMove:
    how: str  # how HEAD moved, in a sentence or two
    kept: int  # decisions that still stand
    reopened: tuple[tuple[Fix, str], ...]  # fixes that lost their decision, each with the reason
    new: tuple[Fix, ...]
    gone: tuple[Fix, ...]  # from the earlier plan

    @property
    def to_decide(self) -> tuple[Fix, ...]:
        return (*(fix for fix, _ in self.reopened), *self.new)


def without_newly_doubted(review: Review, carried: Carried) -> Carried:
    """Reopens each accepted fix that gained a doubt. Unlike an edit, a pull brings code that nobody here has read."""
    known: dict[str, set[tuple[Code, str]]] = defaultdict(set)
    for old in review.accepted:
        if successor := carried.successors.get(old.id):
            known[successor.id] |= _doubts(old)
    doubted = {fix.id for fix in carried.successors.values() if fix.id in known and _doubts(fix) - known[fix.id]}
    return replace(carried, decisions={key: one for key, one in carried.decisions.items() if key not in doubted})


def _doubts(fix: Fix) -> set[tuple[Code, str]]:
    return {(one.code, place.path) for one in fix.ranked(Rank.DOUBT) for place in one.places}


def after_move(how: str, review: Review, carried: Carried) -> AfterMove:
    """`review` is still on the earlier plan."""
    reopened: dict[str, tuple[Fix, str]] = {}
    gone = []
    for old in review.plan.fixes:
        successor = carried.successors.get(old.id)
        if successor is None:
            # An optional edit comes and goes with the fix that it follows.
            gone += [] if is_optional(old) else [old]
        elif (decision := review.decision(old)) and successor.id not in carried.decisions:
            reopened.setdefault(successor.id, (successor, _difference(old, successor, decision)))
    known = {fix.id for fix in carried.successors.values()} | carried.decisions.keys()
    new = (fix for fix in carried.planned.plan.fixes if fix.id not in known and not is_optional(fix))
    return AfterMove(how, len(carried.decisions), tuple(reopened.values()), tuple(new), tuple(gone))


def _difference(old: Fix, new: Fix, decision: Decision) -> str:
    differences = []
    if new.safety is not old.safety:
        differences.append(f"went from {old.safety} to {new.safety}")
    if paths := [path for path in new.paths if path not in old.paths] if old.edits else []:
        differences.append(f"also edits {some(paths)}")
    if not differences and (doubts := _doubts(new) - _doubts(old)):
        differences.append(f"has a new doubt in {some(sorted(path for _, path in doubts))}")
    return " and ".join(differences) or f"is not the fix that you {decision}"
