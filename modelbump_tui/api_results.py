"""Turns the engine's own types into those of the Python API."""

from collections.abc import Iterable
from dataclasses import fields
from enum import Enum
from typing import Any, cast

from modelbump_tui.api_types import Diagnostic, Finding, Fix, Location, ModelFacts, Rank, Remedy, ScanResult
from modelbump_tui.reports.model_data.model_rows import answer_json, rejects
from modelbump_tui.reports.plan_json import remedy_json
from modelbump_tui.reports.scan import Scan
from registry.index import Registry
from registry.lookup import Answer
from registry.model import Calendar
from rewriters import diagnostics, results


def public_scan(scanned: Scan, warnings: Iterable[str]) -> ScanResult:
    planned, warnings = scanned.plan, (*scanned.ignore_warnings, *warnings)
    return ScanResult(
        root=planned.root,
        checked_on=planned.calendar.today,
        registry_as_of=planned.registry_as_of,
        findings=tuple(_finding(one, scanned) for one in planned.findings),
        failed=scanned.failed,
        rejected_requests=scanned.rejected_requests,
        files_scanned=planned.files_scanned,
        files_skipped={skipped.path: skipped.reason for skipped in planned.skipped},
        warnings=tuple(filter(None, (*scanned.unfinished, scanned.data_warning, scanned.unread_warning, *warnings))),
    )


def _finding(finding: results.Finding, scanned: Scan) -> Finding:
    names = (field.name for field in fields(Finding) if field.name != "known")
    return Finding(**{name: _plain(getattr(finding, name)) for name in names}, known=scanned.is_known(finding))


def _plain(value: object) -> Any:
    """The engine's own types stay inside."""
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    if isinstance(value, dict):
        return {key: _plain(one) for key, one in value.items()}
    if isinstance(value, diagnostics.Diagnostic):
        return public_diagnostic(value)
    return value.value if isinstance(value, Enum) else value


def public_diagnostic(diagnostic: diagnostics.Diagnostic) -> Diagnostic:
    return Diagnostic(
        code=diagnostic.code.value,
        rank=cast(Rank, diagnostic.rank.label),
        message=diagnostic.message,
        path=diagnostic.at.path,
        line=diagnostic.at.line,
        related=tuple(Location(path=one.path, line=one.line) for one in diagnostic.related),
        source=diagnostic.source,
    )


def public_fix(fix: results.Fix, fix_id: str, scanned: Scan) -> Fix:
    return Fix(
        findings=tuple(_finding(one, scanned) for one in fix.findings),
        safety=fix.safety.value,
        paths=fix.paths,
        request_changes=fix.request_changes,
        doubts=fix.doubts,
        notes=fix.notes,
        by_hand=fix.by_hand,
        diagnostics=_plain(fix.diagnostics),
        assumptions=_plain(fix.assumptions),
        id=fix_id,
        remedies=tuple(Remedy(**_plain(remedy_json(one))) for one in fix.remedies),
    )


def public_model(registry: Registry, answer: Answer, calendar: Calendar, warnings: Iterable[str]) -> ModelFacts:
    model, target = answer.match.model, answer.target
    row = answer_json(registry, answer, calendar) | {
        "rejects": model and rejects(model.id),
        "replacement_rejects": target and rejects(target.name),
        "warnings": tuple(warnings),
    }
    return ModelFacts(**{field.name: _plain(row[field.name]) for field in fields(ModelFacts)})
