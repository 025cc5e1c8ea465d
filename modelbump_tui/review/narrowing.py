"""Keeps a review to the fixes that `--only` names."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from modelbump_tui.review.fix_ids import choose_fixes, public_ids
from rewriters.engine import Survey
from rewriters.options import Choices, Options, Progress
from rewriters.results import Fix, Plan
from rewriters.source import Source


class Narrowing:
    """It remembers the fixes that were not named, so that a named one stays in view when its line is edited."""

    def __init__(self, named: Sequence[str]) -> None:
        self._named = named
        self._unnamed: set[str] | None = None

    def left_out(self, plan: Plan) -> list[Fix]:
        """The first call raises InputError for an ID that is unknown or manual."""
        ids = public_ids(plan)
        if self._unnamed is None:
            self._unnamed = set(ids.values()) - {ids[fix.id] for fix in choose_fixes(plan, self._named, ids)}
        return [fix for fix in plan.fixes if ids[fix.id] in self._unnamed]


class NarrowedSurvey(Survey):
    def __init__(
        self,
        paths: Sequence[Path],
        options: Options,
        progress: Progress,
        stand_ins: Mapping[str, Source],
        narrowing: Narrowing,
    ) -> None:
        super().__init__(paths, options, progress, stand_ins)
        self._hidden = {finding.key for fix in narrowing.left_out(self.plan) for finding in fix.findings}
        self.plan = self._narrowed(self.plan)

    def replan(self, choices: Choices) -> Plan:
        return self._narrowed(super().replan(choices))

    def _narrowed(self, plan: Plan) -> Plan:
        shown = (fix for fix in plan.fixes if any(finding.key not in self._hidden for finding in fix.findings))
        return replace(plan, fixes=tuple(shown))
