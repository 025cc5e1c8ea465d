"""Many repositories' scans, joined by deadline and judged again for today."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date
from functools import cached_property

from modelbump_tui.config.model_data import FRESH_DAYS
from modelbump_tui.reports.saved_scan import SavedScan
from modelbump_tui.text import phrases
from registry.model import Severity
from registry.records import record
from rewriters.results import Finding, Safety


@record
class Deadline:
    """One repository's uses of one model, API or SDK, or its requests that one model rejects."""

    repository: str
    scan: SavedScan
    findings: tuple[Finding, ...]

    @property
    def lead(self) -> Finding:
        return self.findings[0]

    @property
    def known(self) -> int:
        return sum(one.key in self.scan.known for one in self.findings)

    @property
    def replacements(self) -> list[str]:
        return list(dict.fromkeys(one.replacement for one in self.findings if one.replacement))

    @property
    def safeties(self) -> Counter[Safety | None]:
        return Counter(one.safety for one in self.findings)


@record
class Overview:
    scans: Mapping[str, SavedScan]  # by repository
    today: date

    @cached_property
    def deadlines(self) -> list[Deadline]:
        """What fails already, then by date, then what has no date yet."""
        return sorted((one for name in self.scans for one in self._deadlines_of(name)), key=_urgency)

    @property
    def clean(self) -> list[str]:
        """The repositories with nothing in the table, and no warning."""
        listed = {one.repository for one in self.deadlines} | {name for name, _ in self.warnings}
        return sorted(set(self.scans) - listed)

    @cached_property
    def warnings(self) -> list[tuple[str, str]]:
        """Each repository whose report may lack something, with the reason."""
        return [(name, doubt) for name in sorted(self.scans) for doubt in self._doubts(self.scans[name])]

    @property
    def extent(self) -> str:
        uses = phrases.count(sum(len(one.findings) for one in self.deadlines), "use")
        affected = len({one.repository for one in self.deadlines})
        repositories = phrases.count(len(self.scans), "repository", "repositories")
        return f"{uses} to fix in {affected:,} of {repositories}. Days are counted from {self.today}."

    def _deadlines_of(self, repository: str) -> Iterator[Deadline]:
        scan = self.scans[repository]
        groups: dict[tuple[object, ...], list[Finding]] = defaultdict(list)
        for one in (self._as_of_today(use, scan) for use in scan.uses):
            if one.is_rejected or one.severity.needs_fix:
                groups[one.kind, one.title, one.platform, one.shutdown].append(one)
        return (Deadline(repository, scan, tuple(group)) for group in groups.values())

    def _as_of_today(self, use: Finding, scan: SavedScan) -> Finding:
        if use.shutdown is None:
            return use
        days = (use.shutdown - self.today).days
        if days <= max(scan.calendar.soon_days, 0):
            return replace(use, days_left=days, severity=Severity.RETIRED if days <= 0 else Severity.RETIRING_SOON)
        return replace(use, days_left=days, severity=Severity.DEPRECATED if use.severity.needs_fix else use.severity)

    def _doubts(self, scan: SavedScan) -> Iterator[str]:
        if (age := (self.today - scan.registry_as_of).days) > FRESH_DAYS:
            yield f"its model data is {age:,} days old, so newer retirements may be missing."
        if scan.files_skipped:
            yield f"{phrases.count(scan.files_skipped, 'file')} that may hold a use could not be read in full."
        if not scan.files_scanned:
            yield "no file was scanned."


def _urgency(deadline: Deadline) -> tuple[bool, date, str, str]:
    lead = deadline.lead
    undated = date.min if lead.severity is Severity.RETIRED else date.max
    return not lead.is_rejected, lead.shutdown or undated, lead.title, deadline.repository
