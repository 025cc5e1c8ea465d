"""A person's decisions on a plan: accept, skip, undo, and what to look at next."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from modelbump_tui.review.stable_ids import Bookmarks
from registry.records import record
from rewriters.options import Choices
from rewriters.results import Change, Fix, FixKind, Plan, Safety

_RISK = {safety: rank for rank, safety in enumerate(Safety)}


class Decision(StrEnum):
    ACCEPTED = "accepted"
    SKIPPED = "skipped"


@dataclass(frozen=True, eq=False)
class Planned:
    """A plan, the choices that it was made with, and what git says about it."""

    plan: Plan
    held: Mapping[str, str] = field(default_factory=dict)  # fix ID to the reason that it cannot be committed
    choices: Choices = field(default_factory=Choices)
    own_changes: tuple[Change, ...] = ()  # made in the editor during the review

    @cached_property
    def positions(self) -> dict[str, int]:
        return {fix.id: position for position, fix in enumerate(self.plan.fixes)}

    @cached_property
    def by_finding(self) -> dict[str, Fix]:
        return {finding.key: fix for fix in self.plan.fixes for finding in fix.findings}

    @cached_property
    def lone_fixes(self) -> dict[str, str]:
        """The ID of each fix with one finding, under all that its decision rests on. Most fixes are such."""
        lone = (fix for fix in self.plan.fixes if len(fix.findings) == 1)
        return {f"{fix.kind} {fix.safety} {fix.findings[0].key}": fix.id for fix in lone}

    @cached_property
    def bookmarks(self) -> Bookmarks:
        return Bookmarks(self.plan)


@record
class Step:
    """What one key changed, and how things were before it."""

    about: tuple[str, ...]  # fix IDs
    decisions: Mapping[str, Decision | None]
    planned: Planned | None = None  # only if the key made a new plan; `decisions` is then complete


def is_optional(fix: Fix) -> bool:
    return fix.kind in (FixKind.TEST, FixKind.DOCS)


def is_no_riskier(fix: Fix, origins: Iterable[Fix]) -> bool:
    return all(_RISK[fix.safety] <= _RISK[old.safety] for old in origins)


def migrated(plan: Plan, decisions: Mapping[str, Decision]) -> frozenset[str]:
    """The accepted fixes that move a model."""
    moving, accepted = FixKind.MODEL, Decision.ACCEPTED  # looked up once, as that is slow on Python 3.11
    return frozenset(fix.id for fix in plan.fixes if fix.kind is moving and decisions.get(fix.id) is accepted)


class Review:
    """Every method that decides returns how many fixes it changed, and is undone as one step."""

    def __init__(self, plan: Plan, held: Mapping[str, str] | None = None) -> None:
        self.planned = Planned(plan, held or {})
        self.on_change: Callable[[], None] = lambda: None
        self.revision = 0
        self.env_written: set[str] = set()  # the fixes whose env files have been edited in place
        self._decisions: dict[str, Decision] = {}
        self._totals: Counter[Decision] = Counter()
        self._steps: list[Step] = []

    @property
    def plan(self) -> Plan:
        return self.planned.plan

    @property
    def held(self) -> Mapping[str, str]:
        return self.planned.held

    @property
    def decisions(self) -> Mapping[str, Decision]:
        return self._decisions

    def fix(self, fix_id: str) -> Fix | None:
        position = self.planned.positions.get(fix_id)
        return None if position is None else self.plan.fixes[position]

    def decision(self, fix: Fix) -> Decision | None:
        return self._decisions.get(fix.id)

    def total(self, decision: Decision) -> int:
        return self._totals[decision]

    @property
    def decided(self) -> int:
        return len(self._decisions)

    @property
    def to_go(self) -> int:
        return len(self.plan.fixes) - self.decided

    @property
    def accepted(self) -> tuple[Fix, ...]:
        """In the plan's order, whatever order they were accepted in."""
        return tuple(fix for fix in self.plan.fixes if self.decision(fix) is Decision.ACCEPTED)

    def accept(self, fixes: Iterable[Fix]) -> int:
        """A manual fix has no edit, so it is passed over."""
        return self._decide((fix for fix in fixes if fix.safety is not Safety.MANUAL), Decision.ACCEPTED)

    def skip(self, fixes: Iterable[Fix]) -> int:
        return self._decide(fixes, Decision.SKIPPED)

    def undecided(self, fixes: Iterable[Fix]) -> list[Fix]:
        """For deciding in bulk, which must not overturn what was decided one by one."""
        return [fix for fix in fixes if fix.id not in self._decisions]

    def accept_safe(self, fixes: Iterable[Fix] | None = None) -> int:
        among = self.undecided(self.plan.fixes if fixes is None else fixes)
        return self.accept(fix for fix in among if fix.safety is Safety.SAFE)

    def toggle(self, fix: Fix) -> int:
        """Accept the fix, or take that back. A manual fix goes between skipped and undecided."""
        marked = Decision.SKIPPED if fix.safety is Safety.MANUAL else Decision.ACCEPTED
        return self._decide([fix], None if self.decision(fix) is marked else marked)

    def replan(self, planned: Planned, about: Iterable[Fix] = (), accepting: Iterable[Fix] = ()) -> int:
        """Move to another plan of the same scan, and return how many accepted fixes must be looked at again.

        It can be undone if it is `about` some fixes.
        """
        if ids := tuple(fix.id for fix in about):
            self._steps.append(Step(ids, self._decisions, self.planned))
        earlier, lone, reopened = self.planned.by_finding, self.planned.lone_fixes, 0
        unchanged = {fix_id: lone[basis] for basis, fix_id in planned.lone_fixes.items() if basis in lone}
        carried = {fix_id: self._decisions.get(old_id) for fix_id, old_id in unchanged.items()}
        for fix in (planned.plan.fixes[at] for fix_id, at in planned.positions.items() if fix_id not in unchanged):
            origins = [old for finding in fix.findings if (old := earlier.get(finding.key)) and old.kind is fix.kind]
            verdicts = {self.decision(old) for old in origins}
            agreed = next(iter(verdicts)) if len(verdicts) == 1 and len(origins) == len(fix.findings) else None
            if agreed is Decision.SKIPPED or (agreed and is_no_riskier(fix, origins)):
                carried[fix.id] = agreed
            else:
                reopened += Decision.ACCEPTED in verdicts
        self._become(planned, carried | {fix.id: Decision.ACCEPTED for fix in accepting})
        return reopened

    def start_from(self, planned: Planned, decisions: Mapping[str, Decision]) -> None:
        """Take up a new scan. What was done on the old one can no longer be undone."""
        self._steps.clear()
        self.env_written.clear()
        self._become(planned, decisions)

    def undo(self) -> tuple[Fix, ...]:
        """Take back the last step, and return the fixes that it had changed."""
        while self._steps:
            step = self._steps.pop()
            if step.planned:
                # The step may have brought its fixes into the plan, and then they leave with it.
                leaving = tuple(filter(None, map(self.fix, step.about)))
                self._become(step.planned, step.decisions)
                return tuple(filter(None, map(self.fix, step.about))) or leaving
            self._record({key: old for key, old in step.decisions.items() if key in self.planned.positions})
            # An optional edit may have left the plan since it was decided.
            if fixes := tuple(filter(None, map(self.fix, step.about))):
                return fixes
        return ()

    def next_undecided(self, start: Fix | None = None, among: Callable[[Fix], bool] = bool) -> Fix | None:
        """The first undecided fix from `start` on, going round to the top."""
        fixes = self.plan.fixes
        first = self.planned.positions.get(start.id, 0) if start else 0
        onwards = (fixes[(first + distance) % len(fixes)] for distance in range(len(fixes) if self.to_go else 0))
        return next((fix for fix in onwards if fix.id not in self._decisions and among(fix)), None)

    def _decide(self, fixes: Iterable[Fix], decision: Decision | None) -> int:
        before = {fix.id: old for fix in fixes if (old := self.decision(fix)) is not decision}
        if before:
            self._steps.append(Step(tuple(before), before))
            self._record(dict.fromkeys(before, decision))
        return len(before)

    def _become(self, planned: Planned, decisions: Mapping[str, Decision | None]) -> None:
        self.planned, self._decisions = planned, {fix_id: one for fix_id, one in decisions.items() if one}
        self._totals = Counter(self._decisions.values())
        self._record({})

    def _record(self, decisions: Mapping[str, Decision | None]) -> None:
        for fix_id, decision in decisions.items():
            if old := self._decisions.pop(fix_id, None):
                self._totals[old] -= 1
            if decision:
                self._decisions[fix_id] = decision
                self._totals[decision] += 1
        self.revision += 1
        self.on_change()
