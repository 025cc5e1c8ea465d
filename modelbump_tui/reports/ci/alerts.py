"""Which findings the reports for CI raise, how loudly, and in what words."""

from enum import StrEnum

from modelbump_tui.reports.scan import Scan
from modelbump_tui.text import phrases
from modelbump_tui.text.diagnostics import coded
from registry.model import Confidence, Severity
from registry.records import record
from rewriters.diagnostics import Rank
from rewriters.results import Finding, Fix, Safety

_FIX_WORDS = {Safety.SAFE: "has a safe fix", Safety.REVIEW: "has a fix to review"}


class Level(StrEnum):
    """Listed loudest first."""

    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@record
class Alert:
    finding: Finding
    level: Level
    fix: Fix | None
    is_known: bool = False

    @property
    def end_column(self) -> int | None:
        """Just past the ID. A notice, a call, or an ID that is put together from parts, has only a start."""
        found = self.finding
        if found.is_rejected:
            return None
        return found.column + len(found.model_id) if found.model_id and found.model_id in found.context else None

    @property
    def sentences(self) -> list[str]:
        """Made of IDs, dates and notes. The file's own text is never quoted."""
        found = self.finding
        platform = f" ({found.platform})" if found.platform else ""
        said = [f"{found.subject}{platform}: {deadline(found)}."]
        if self.is_known:
            said.append("It is known from the baseline.")
        if not found.is_in_use:
            said.append(f"It is not in use here ({found.role}).")
        if found.is_rejected:
            offer = _FIX_WORDS.get(found.safety or Safety.MANUAL)
            said.append(f"`modelbump fix` {offer}." if offer else "Repair it by hand.")
        elif found.replacement and found.safety in _FIX_WORDS:
            said.append(f"`modelbump fix` {_FIX_WORDS[found.safety]}, to {found.replacement}.")
        elif found.replacement:
            said.append(f"Move to {found.replacement} by hand.")
        asks = [coded(one) for one in found.diagnostics if one.rank > Rank.NOTE]
        notes = [coded(one) for one in found.diagnostics if one.rank is Rank.NOTE]
        return [*said, *asks, *(self.fix.request_changes if self.fix else ()), *notes]


def deadline(finding: Finding) -> str:
    """Such as "shuts down in 20 days (2027-01-14, reported)". A rejected request has no date."""
    if finding.is_rejected:
        return f"{finding.detail}, so the call fails already"
    doubt = finding.confidence if finding.confidence is not Confidence.CONFIRMED else None
    remarks = ", ".join(str(remark) for remark in (finding.shutdown, doubt) if remark)
    return phrases.finding_deadline(finding) + (f" ({remarks})" if remarks else "")


def alerts(scan: Scan) -> list[Alert]:
    """The most urgent first, so that a limit cuts what matters least."""
    fixes = {finding.key: fix for fix in scan.plan.fixes for finding in fix.findings}
    raised = [
        Alert(finding, _level(finding, scan), fixes.get(finding.key), scan.is_known(finding))
        for finding in scan.findings
        if scan.is_urgent(finding) or (scan.list_all and finding.severity.needs_fix)
    ]
    return sorted(raised, key=_urgency)


def _level(finding: Finding, scan: Scan) -> Level:
    if not finding.is_in_use:
        return Level.NOTE
    # An SDK goes on running after its support ends.
    is_broken = finding.is_rejected or (finding.severity is Severity.RETIRED and finding.kind != "sdk")
    # Code scanning fails a pull request's check on an error.
    if scan.fails(finding) or (is_broken and not scan.is_known(finding)):
        return Level.ERROR
    return Level.NOTE if finding.severity is Severity.DEPRECATED else Level.WARNING


def _urgency(alert: Alert) -> tuple[int, bool, bool, int, bool, int]:
    found = alert.finding
    loudness = list(Level).index(alert.level)
    rank = -1 if found.is_rejected else found.severity.rank
    return loudness, not found.is_in_use, alert.is_known, rank, found.days_left is None, found.days_left or 0
