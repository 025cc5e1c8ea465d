"""The scan as JSON. docs/reports.md explains the fields."""

import json
from collections import Counter
from collections.abc import Iterable
from enum import StrEnum

from modelbump_tui.reports.json_head import json_head
from modelbump_tui.reports.scan import Scan
from registry.model import Severity
from rewriters.diagnostics import Diagnostic
from rewriters.results import Finding, Role, Safety

SCHEMA_VERSION = 1


def json_report(scan: Scan) -> str:
    """Pure ASCII, so that it is the same in every locale."""
    plan, findings = scan.plan, scan.findings
    report = {
        **json_head(SCHEMA_VERSION, plan.calendar.today, plan.registry_as_of),
        "registry_warning": scan.data_warning,
        "soon_days": plan.calendar.soon_days,
        "fail_within": scan.fail_within,
        "fail_on_rejected": scan.fail_on_rejected,
        "baseline": _baseline(scan),
        "failed": scan.failed,
        "files_scanned": plan.files_scanned,
        "files_skipped": [{"path": skipped.path, "reason": skipped.reason} for skipped in plan.skipped],
        "files_warning": scan.unread_warning,
        "ignore_warnings": [diagnostic_json(one) for one in plan.ignore_warnings],
        "unfinished": scan.unfinished,
        "summary": {
            "findings": len(findings),
            "rejected_requests": scan.rejected_requests,
            "by_severity": _tally(Severity, (finding.severity for finding in findings)),
            "by_role": _tally(Role, (finding.role for finding in findings)),
            "uses_by_severity": _tally(Severity, (finding.severity for finding in findings if finding.is_in_use)),
            "fixes_by_safety": _tally(Safety, (fix.safety for fix in plan.fixes)),
        },
        "findings": [finding_json(finding) | {"known": scan.is_known(finding)} for finding in findings],
    }
    return json.dumps(report, indent=2) + "\n"


def _baseline(scan: Scan) -> dict[str, object] | None:
    if not scan.baseline:
        return None
    known, new = scan.known_and_new
    return {"checked_on": scan.baseline.earlier.calendar.today.isoformat(), "known": known, "new": new}


def _tally(kinds: type[StrEnum], values: Iterable[StrEnum]) -> dict[str, int]:
    counts = Counter(values)
    return {kind.value: counts[kind] for kind in kinds}


def finding_json(finding: Finding) -> dict[str, object]:
    return {
        "path": finding.path,
        "line": finding.line,
        "column": finding.column,
        "kind": finding.kind,
        "model_id": finding.model_id,
        "registry_id": finding.registry_id,
        "platform": finding.platform,
        "severity": finding.severity,
        "shutdown": finding.shutdown.isoformat() if finding.shutdown else None,
        "shutdown_is_earliest": finding.shutdown_is_earliest,
        "days_left": finding.days_left,
        "replacement": finding.replacement,
        "role": finding.role,
        "context": finding.context,
        "detail": finding.detail,
        "safety": finding.safety,
        "notes": finding.notes,
        "source": finding.source,
        "confidence": finding.confidence,
        "diagnostics": [diagnostic_json(one) for one in finding.diagnostics],
        "assumptions": finding.assumptions,
    }


def diagnostic_json(diagnostic: Diagnostic) -> dict[str, object]:
    return {
        "code": diagnostic.code,
        "rank": diagnostic.rank.label,
        "message": diagnostic.message,
        "path": diagnostic.at.path,
        "line": diagnostic.at.line,
        "related": [{"path": one.path, "line": one.line} for one in diagnostic.related],
        "source": diagnostic.source,
    }
