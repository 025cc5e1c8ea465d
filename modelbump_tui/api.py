"""The Python API. Neither function writes a file, prints or uses the network."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import fields
from datetime import date, datetime
from enum import Enum
from functools import partial
from pathlib import Path
from typing import Any, Literal, cast

from modelbump_tui.api_types import Diagnostic, Finding, Fix, Location, PlanResult, Rank, ScanResult
from modelbump_tui.apply.unfinished import unfinished_work
from modelbump_tui.config.resolve import Asked, configure
from modelbump_tui.config.settings import PREFERENCES
from modelbump_tui.reports.patch import plan_patch
from modelbump_tui.reports.saved_scan import read_saved_scan
from modelbump_tui.reports.scan import Scan
from modelbump_tui.work.by_hand import without
from rewriters import diagnostics, results
from rewriters.engine import survey
from rewriters.files.env_files import is_private_env_file
from rewriters.options import InputError

_Path = str | os.PathLike[str]


def scan(
    *paths: _Path,
    today: date | None = None,
    soon_days: int | None = None,
    fail_within: int | None = None,
    exclude: Iterable[str] = (),
    to: Mapping[str, str] | None = None,
    registry: Iterable[_Path] = (),
    fail_on_rejected: bool | None = None,
    answers: Mapping[str, str] | None = None,
    baseline: _Path | Literal[False] | None = None,
    prefer: str | None = None,
) -> ScanResult:
    """Find the models, rejected requests, and retired APIs and SDKs under `paths` (by default the current folder).

    Each keyword means what the flag of `modelbump scan` with that name does, and wins over the project's settings.
    `baseline=False` is `--no-baseline`.
    Raises InputError for a bad path, setting, registry file or target.
    """
    return plan(
        *paths,
        today=today,
        soon_days=soon_days,
        fail_within=fail_within,
        exclude=exclude,
        to=to,
        registry=registry,
        fail_on_rejected=fail_on_rejected,
        answers=answers,
        baseline=baseline,
        prefer=prefer,
    ).scan


def plan(
    *paths: _Path,
    today: date | None = None,
    soon_days: int | None = None,
    fail_within: int | None = None,
    exclude: Iterable[str] = (),
    to: Mapping[str, str] | None = None,
    registry: Iterable[_Path] = (),
    fail_on_rejected: bool | None = None,
    answers: Mapping[str, str] | None = None,
    baseline: _Path | Literal[False] | None = None,
    prefer: str | None = None,
) -> PlanResult:
    """`scan`, and also give the fixes, which `PlanResult.patch` turns into a patch."""
    for name, days in (("soon_days", soon_days), ("fail_within", fail_within)):
        if days is not None and (type(days) is not int or days < 0):
            raise InputError(f"{name}: {days!r} is not a number of days, such as 30.")
    if fail_on_rejected is not None and not isinstance(fail_on_rejected, bool):
        raise InputError(f"fail_on_rejected: {fail_on_rejected!r} is neither True nor False.")
    if today is not None and not isinstance(today, date):
        raise InputError(f"today: {today!r} is not a datetime.date.")
    if prefer not in (None, *PREFERENCES):
        raise InputError(f"prefer: {prefer!r} is neither 'successor' nor 'cheaper'.")
    if not (baseline is None or baseline is False or isinstance(baseline, str | os.PathLike)):
        raise InputError(f"baseline: {baseline!r} is neither a path nor False.")
    day = today.date() if isinstance(today, datetime) else today or date.today()
    files = tuple(map(Path, _several(registry)))
    asked = Asked(
        day,
        soon_days,
        fail_within,
        _several(exclude),
        dict(to or {}),
        files,
        fail_on_rejected=fail_on_rejected,
        answers=dict(answers or {}),
        baseline=baseline if baseline is None or baseline is False else Path(baseline),
        prefer=prefer,
    )
    places = [Path(path) for path in paths or ["."]]
    configuration = configure(places, asked)
    earlier = read_saved_scan(configuration.baseline) if configuration.baseline else None
    planned = survey(places, configuration.options)
    unfinished = unfinished_work(planned.root, places, configuration.options, tidy=False)
    scanned = Scan(
        planned, configuration.fail_within, unfinished=unfinished, fail_on_rejected=configuration.fail_on_rejected
    ).against(earlier)
    fixes = {_fix(fix, scanned): fix for fix in planned.fixes}
    result = _scan_result(scanned, configuration.warnings)
    return PlanResult(scan=result, fixes=tuple(fixes), _patch=partial(_patch, planned, fixes))


def _several(given: Any) -> tuple[Any, ...]:
    """A lone string would otherwise be taken letter by letter."""
    return (given,) if isinstance(given, str | os.PathLike) else tuple(given)


def _scan_result(scanned: Scan, warnings: Iterable[str]) -> ScanResult:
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
    if isinstance(value, diagnostics.Diagnostic):
        return _diagnostic(value)
    return value.value if isinstance(value, Enum) else value


def _diagnostic(diagnostic: diagnostics.Diagnostic) -> Diagnostic:
    return Diagnostic(
        code=diagnostic.code.value,
        rank=cast(Rank, diagnostic.rank.label),
        message=diagnostic.message,
        path=diagnostic.at.path,
        line=diagnostic.at.line,
        related=tuple(Location(path=one.path, line=one.line) for one in diagnostic.related),
        source=diagnostic.source,
    )


def _fix(fix: results.Fix, scanned: Scan) -> Fix:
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
    )


def _patch(planned: results.Plan, known: Mapping[Fix, results.Fix], fixes: Iterable[Fix]) -> bytes:
    chosen = list(fixes)
    if not all(fix in known for fix in chosen):
        raise ValueError("A fix belongs to another plan.")
    left_out = dict.fromkeys(filter(is_private_env_file, planned.sources), "")
    return plan_patch(planned, (without(known[fix], left_out) for fix in chosen))
