"""What became of a review's fixes when HEAD moved and they were planned again."""

from dataclasses import dataclass

from modelbump_tui.review.after_edit import Carried
from modelbump_tui.review.decisions import Decision, Review, is_optional
from rewriters.diagnostics import some
from rewriters.results import Fix


@dataclass(frozen=True)
class AfterMove:
    how: str  # how HEAD moved, in a sentence or two
    kept: int  # decisions that still stand
    reopened: tuple[tuple[Fix, str], ...]  # fixes that lost their decision, each with the reason
    new: tuple[Fix, ...]
    gone: tuple[Fix, ...]  # from the earlier plan

    @property
    def to_decide(self) -> tuple[Fix, ...]:
        return (*(fix for fix, _ in self.reopened), *self.new)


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
    return " and ".join(differences) or f"is not the fix that you {decision}"
