"""The rows of the findings list: repairs, fixes by severity and model, optional edits, then all that has no fix."""

from collections import defaultdict
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any
from weakref import WeakKeyDictionary

from modelbump_tui.review.decisions import Planned, is_optional
from modelbump_tui.text import phrases
from modelbump_tui.ui.filters import Filter, Member, Traits, traits
from registry.model import Severity
from rewriters.results import Change, Finding, Fix, FixKind, Plan, Role, Skipped

_OPTIONAL_TITLES = {FixKind.TEST: "Tests", FixKind.DOCS: "Comments and docs"}


@dataclass(frozen=True, eq=False)
class Heading:
    """Stands above some groups. The cursor passes over it, unless it is the only row."""

    title: str
    severity: Severity | None = None
    size: int = 0


@dataclass(frozen=True, eq=False)
class ModelGroup:
    title: str
    members: tuple[Fix, ...]


class Aside(Enum):
    """Why something has no fix: a title and an explanation."""

    NOT_IN_USE = (
        "Not in use",
        "These name a model without sending it a request: price tables, comparisons, tests and comments. "
        "Tests and comments are offered as optional edits once their model's fix is accepted. "
        "If one of them is sent after all, m on its row moves it.",
    )
    LEFT_OUT = (
        "Left out",
        "This run plans no fix for these retiring models and rejected requests.",
    )
    UNKNOWN = (
        "Unknown models",
        "These look like model IDs, but the registry has no record of them. Check them with their provider.",
    )
    ACTIVE = ("Up to date", "These models are in use, and no shutdown has been announced for them.")
    NOT_READ = ("Files not read", "These were not read in full, so a use in one of them may have been missed.")
    OWN = ("Made in your editor", "You changed these files during the review, so they are committed with it.")

    def __init__(self, title: str, explanation: str) -> None:
        self.title = title
        self.explanation = explanation


@dataclass(frozen=True, eq=False)
class AsideGroup:
    aside: Aside
    members: tuple[Finding | Skipped | Change, ...]

    @property
    def title(self) -> str:
        return self.aside.title


Group = ModelGroup | AsideGroup
Row = Heading | Group | Member
_Section = tuple[Heading, list[Group]]


class Outline:
    """The visible rows. Fixes start in view and the rest folded, unless there is no fix to look at."""

    def __init__(self, planned: Planned) -> None:
        self.filter = Filter()
        self._folded = {f"NO FIX {aside.title}" for aside in Aside} if planned.plan.fixes else set()
        self._folded_in_filter: set[str] = set()
        self.load(planned)

    def load(self, planned: Planned) -> None:
        self.planned = planned
        self._sections, self._traits = contents(planned)
        self._narrow()

    def narrow(self, wanted: Filter) -> None:
        """What a filter finds is never hidden in a group that was folded before."""
        self.filter, self._folded_in_filter = wanted, set()
        self._narrow()

    def cycled(self, facet: str) -> Filter:
        return self.filter.cycled(facet, [row for rows in self._traits.values() for row in rows])

    @property
    def fixes(self) -> list[Fix]:
        """Those that pass the filter, folded or not."""
        return [fix for group in self._names if isinstance(group, ModelGroup) for fix in group.members]

    def shows(self, fix: Fix) -> bool:
        return fix.id in self._groups

    def group_of(self, fix: Fix) -> ModelGroup:
        return self._groups[fix.id]

    def is_folded(self, group: Group) -> bool:
        return self._names[group] in self._folds

    def toggle(self, group: Group) -> None:
        self._folds.symmetric_difference_update({self._names[group]})
        self._lay_out()

    def toggle_all(self) -> None:
        """Folds every group; if they all are, opens those that hold fixes."""
        if all(map(self.is_folded, self._names)):
            with_fixes = [name for group, name in self._names.items() if isinstance(group, ModelGroup)]
            self._folds.difference_update(with_fixes or self._names.values())
        else:
            self._folds.update(self._names.values())
        self._lay_out()

    def reveal(self, fix: Fix) -> int:
        """The fix's row, after opening its group and lifting the filter if need be."""
        if not self.shows(fix):
            self.narrow(Filter())
        group = self.group_of(fix)
        if self.is_folded(group):
            self.toggle(group)
        return self._fix_rows[fix.id]

    def group_above(self, index: int) -> int:
        return next((above for above in range(index, 0, -1) if isinstance(self.rows[above], Group)), index)

    def step(self, start: int, distance: int) -> int:
        """The row that the cursor reaches. A heading is always followed by a group."""
        if len(self.rows) == 1:
            return 0
        index = max(1, min(start + distance, len(self.rows) - 1))
        if isinstance(self.rows[index], Heading):
            return index + (1 if distance >= 0 else -1)
        return index

    @property
    def _folds(self) -> set[str]:
        return self._folded_in_filter if self.filter else self._folded

    def _narrow(self) -> None:
        self._shown: list[_Section] = []
        for heading, groups in self._sections:
            if kept := [group for group in map(self._matching, groups) if group.members]:
                self._shown.append((replace(heading, size=sum(len(group.members) for group in kept)), kept))
        self.matches = sum(heading.size for heading, _ in self._shown)
        self._names = {group: f"{heading.title} {group.title}" for heading, groups in self._shown for group in groups}
        self._groups = {
            fix.id: group for group in self._names if isinstance(group, ModelGroup) for fix in group.members
        }
        self._lay_out()

    def _matching(self, group: Group) -> Group:
        if not self.filter:
            return group
        admits = self.filter.admits
        members: Any = tuple(one for one, row in zip(group.members, self._traits[group], strict=True) if admits(row))
        return replace(group, members=members)

    def _lay_out(self) -> None:
        self.rows: list[Row] = [] if self._shown else [Heading("NO MATCH" if self.filter else "NOTHING FOUND")]
        for heading, groups in self._shown:
            self.rows.append(heading)
            for group in groups:
                self.rows += (group,) if self.is_folded(group) else (group, *group.members)
        self._fix_rows = {row.id: index for index, row in enumerate(self.rows) if isinstance(row, Fix)}


_Contents = tuple[list[_Section], dict[Group, list[Traits]]]
_CONTENTS: WeakKeyDictionary[Planned, _Contents] = WeakKeyDictionary()


def contents(planned: Planned) -> _Contents:
    """Slow for a long plan, the first time. A thread can ask for it ahead of the screen."""
    if planned not in _CONTENTS:
        own: list[Group] = [AsideGroup(Aside.OWN, planned.own_changes)] if planned.own_changes else []
        asides: list[Group] = [*aside_groups(planned.plan)]
        sections = [*_fix_sections(planned.plan), (Heading("YOUR EDITS"), own), (Heading("NO FIX"), asides)]
        _CONTENTS[planned] = sections, {one: list(map(traits, one.members)) for _, groups in sections for one in groups}
    return _CONTENTS[planned]


def _fix_sections(plan: Plan) -> list[_Section]:
    by_heading: dict[tuple[str, Severity | None], dict[str, list[Fix]]] = defaultdict(lambda: defaultdict(list))
    for fix in plan.fixes:
        by_heading[_heading_of(fix)][_OPTIONAL_TITLES.get(fix.kind) or fix.lead.subject].append(fix)
    return [
        (Heading(*heading), [ModelGroup(title, tuple(fixes)) for title, fixes in models.items()])
        for heading, models in by_heading.items()
    ]


def _heading_of(fix: Fix) -> tuple[str, Severity | None]:
    """The title, and the severity whose colour it takes. A rejected request fails as surely as a retired model."""
    if is_optional(fix):
        return "OPTIONAL", None
    if fix.lead.is_rejected:
        return phrases.REJECTED_TITLE, Severity.RETIRED
    return phrases.SEVERITY_TITLES[fix.lead.severity], fix.lead.severity


def aside_groups(plan: Plan) -> list[AsideGroup]:
    covered = {(finding.path, finding.line, finding.column) for fix in plan.fixes for finding in fix.findings}
    members: dict[Aside, list[Finding | Skipped]] = {aside: [] for aside in Aside}
    for finding in sorted(plan.findings, key=lambda finding: finding.severity.rank):
        if (finding.path, finding.line, finding.column) not in covered:
            members[_aside(finding)].append(finding)
    members[Aside.NOT_READ] += plan.skipped
    return [AsideGroup(aside, tuple(rows)) for aside, rows in members.items() if rows]


def _aside(finding: Finding) -> Aside:
    if finding.role is not Role.USE:
        return Aside.NOT_IN_USE
    if finding.is_rejected:
        return Aside.LEFT_OUT
    return {Severity.ACTIVE: Aside.ACTIVE, Severity.UNKNOWN: Aside.UNKNOWN}.get(finding.severity, Aside.LEFT_OUT)
