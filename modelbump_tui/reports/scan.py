"""What every scan format is made from, and the verdict that they share."""

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

from modelbump_tui.config.model_data import data_age_warning
from modelbump_tui.text import phrases
from modelbump_tui.text.diagnostics import coded, some
from registry.model import Severity
from registry.records import record
from rewriters.results import Finding, Plan, Role, Safety

if TYPE_CHECKING:
    from modelbump_tui.reports.baseline import Baseline
    from modelbump_tui.reports.saved_scan import SavedScan


@record
class Scan:
    plan: Plan
    fail_within: int | None = None
    hidden_roles: frozenset[Role] = frozenset()
    list_all: bool = False
    width: int | None = None  # where the text report wraps long sentences
    unfinished: tuple[str, ...] = ()  # a warning for each fix that an earlier run left half made
    fail_on_rejected: bool = False
    baseline: "Baseline | None" = None

    def against(self, earlier: "SavedScan | None") -> "Scan":
        """The same scan, in which the uses that `earlier` holds do not fail."""
        if earlier is None:
            return self
        from modelbump_tui.reports.baseline import compare_with

        return replace(self, baseline=compare_with(earlier, self.plan))

    @property
    def findings(self) -> list[Finding]:
        return [finding for finding in self.plan.findings if finding.is_in_use or finding.role not in self.hidden_roles]

    @property
    def rejected_requests(self) -> int:
        return phrases.rejected_requests(self.plan.findings)

    def is_known(self, finding: Finding) -> bool:
        return self.baseline is not None and finding.key in self.baseline.known

    def fails(self, finding: Finding) -> bool:
        return self._meets_a_limit(finding) and not self.is_known(finding)

    def _meets_a_limit(self, finding: Finding) -> bool:
        if finding.is_rejected:
            return self.fail_on_rejected
        if self.fail_within is None or not finding.is_in_use:
            return False
        near = finding.days_left is not None and finding.days_left <= self.fail_within
        return near or finding.severity is Severity.RETIRED

    @property
    def failed(self) -> bool:
        return self.failure is not None

    def is_urgent(self, finding: Finding) -> bool:
        needs_work = finding.is_rejected or finding.severity.needs_fix or self._meets_a_limit(finding)
        return finding.is_in_use and needs_work

    @property
    def known_and_new(self) -> tuple[int, int]:
        """How many of the urgent findings the baseline holds, and how many it lacks."""
        counts = Counter(self.is_known(one) for one in self.plan.findings if self.is_urgent(one))
        return counts[True], counts[False]

    @property
    def against_baseline(self) -> list[str]:
        if not self.baseline:
            return []
        known, new = self.known_and_new
        return [f"Against the baseline of {self.baseline.earlier.calendar.today}: {known:,} known, {new:,} new."]

    @property
    def data_warning(self) -> str | None:
        return data_age_warning(self.plan.registry_as_of, self.plan.calendar.today)

    @property
    def all_clear(self) -> str | None:
        if any(map(self.is_urgent, self.plan.findings)):
            return None
        if self.unfinished:
            return "An earlier run left a fix half made. No other use of a retired or retiring model was found."
        doubt = f", as far as old data from {self.plan.registry_as_of} can tell" if self.data_warning else ""
        if self.plan.skipped:
            return f"No retired or retiring model was found{doubt}, but {phrases.not_read(self.plan.skipped)}."
        return f"No retired or retiring model is in use{doubt}."

    @property
    def is_in_doubt(self) -> bool:
        return bool(self.data_warning or self.plan.skipped or self.unfinished)

    @property
    def unread_warning(self) -> str | None:
        if not self.plan.skipped:
            return None
        return f"{phrases.not_read(self.plan.skipped)}: {some(one.path for one in self.plan.skipped)}."

    @property
    def ignore_warnings(self) -> list[str]:
        return [coded(one) for one in self.plan.ignore_warnings]

    @property
    def extent(self) -> str:
        files = phrases.count(self.plan.files_scanned, "file")
        return f"Scanned {files} on {self.plan.calendar.today}, with model data from {self.plan.registry_as_of}."

    @property
    def next_step(self) -> list[str]:
        counts = Counter(fix.safety for fix in self.plan.fixes)
        kinds = ", ".join(f"{counts[safety]:,} {safety}" for safety in Safety if counts[safety])
        step = f"{phrases.fix_count(len(self.plan.fixes))}: {kinds}. Run `modelbump fix` to review."
        return [*([step] if counts else []), *([phrases.SAFE_MEANS] if counts[Safety.SAFE] else [])]

    @property
    def failure(self) -> str | None:
        reasons = []
        new = "new " if self.baseline else ""
        if rejected := phrases.rejected_requests(filter(self.fails, self.plan.findings)):
            reasons.append(phrases.count(rejected, f"{new}rejected request"))
        failing = sum(self.fails(finding) for finding in self.plan.findings if not finding.is_rejected)
        limit = phrases.count(self.fail_within or 0, "day")
        if failing:
            reasons.append(f"{phrases.count(failing, f'{new}use')} retired or retiring within {limit}")
        elif self.unfinished and self.fail_within is not None:
            reasons.append("a fix is half made")
        return f"Failed: {', and '.join(reasons)}." if reasons else None
