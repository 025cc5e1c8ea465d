"""What a repository has yet to leave."""

from collections import defaultdict
from dataclasses import dataclass

from rewriters.results import Finding, Plan


@dataclass(frozen=True)
class Exposure:
    first: Finding
    uses: int


def exposures(plan: Plan) -> tuple[Exposure, ...]:
    """What `scan` would list, as one entry a model, most urgent first."""
    groups: dict[tuple[str, str | None], list[Finding]] = defaultdict(list)
    for finding in plan.findings:
        if finding.is_in_use and finding.severity.needs_fix:
            groups[finding.subject, finding.platform].append(finding)
    return tuple(sorted((Exposure(group[0], len(group)) for group in groups.values()), key=_urgency))


def _urgency(exposure: Exposure) -> tuple[int, bool, int, str]:
    first = exposure.first
    return first.severity.rank, first.days_left is None, first.days_left or 0, first.subject
