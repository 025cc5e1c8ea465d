"""The API's results, cut down to what an agent needs: every word of a reply takes up its context."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from modelbump_tui.api_types import (
    Applied,
    Diagnostic,
    Finding,
    Fix,
    Judgement,
    Location,
    ModelFacts,
    PlanResult,
    ScanResult,
)
from modelbump_tui.text.verifying import JUDGED_BY

SCHEMA_VERSION = 1
MOST_CHARACTERS = 12_000  # in one page of a list, unless its first entry is longer
_MOST_PLACES = 12
_MOST_DIAGNOSTICS = 20
_LONGEST_PATCH = 8_000
_URGENCY = ("retired", "retiring_soon", "deprecated")

Json = dict[str, Any]


def reply(fields: Json) -> str:
    return _text({"schema_version": SCHEMA_VERSION, **fields})


def of_model(facts: ModelFacts) -> Json:
    return _filled(asdict(facts))


def of_judgement(judgement: Judgement) -> Json:
    return _filled(asdict(judgement) | {"diagnostics": _diagnostics(judgement.diagnostics), "judged_by": JUDGED_BY})


def of_scan(result: ScanResult, everything: bool, offset: int) -> Json:
    """The most urgent first. Unless `everything` is wanted, only what has to change."""
    shown = sorted((one for one in result.findings if everything or _needs_work(one)), key=_urgency)
    return {
        **_about(result),
        "files_scanned": result.files_scanned,
        "rejected_requests": result.rejected_requests,
        "not_listed": len(result.findings) - len(shown),
        **_page("findings", len(shown), map(_finding, shown[offset:]), offset),
    }


def of_plan(planned: PlanResult, offset: int) -> Json:
    return {
        **_about(planned.scan),
        "by_safety": Counter(fix.safety for fix in planned.fixes),
        **_page("fixes", len(planned.fixes), map(_outline, planned.fixes[offset:]), offset),
    }


def of_fixes(planned: PlanResult, ids: Sequence[str], offset: int) -> Json:
    fixes = list(dict.fromkeys(map(planned.fix, ids)))
    details = (_in_full(fix, planned) for fix in fixes[offset:])
    return {**_about(planned.scan), **_page("fixes", len(fixes), details, offset)}


def of_applied(applied: Applied) -> Json:
    more = {"paths": _first(applied.paths, _MOST_DIAGNOSTICS), "diagnostics": _diagnostics(applied.diagnostics)}
    return {"fixes": applied.fixes, **_filled(asdict(applied) | more)}


def _about(result: ScanResult) -> Json:
    return _filled({"checked_on": result.checked_on, "warnings": result.warnings})


def _needs_work(finding: Finding) -> bool:
    is_in_use = finding.role == "use" or (finding.kind != "model" and finding.role != "test")
    return finding.kind == "request" or (is_in_use and finding.severity in _URGENCY)


def _urgency(finding: Finding) -> tuple[bool, bool, int]:
    rank = _URGENCY.index(finding.severity) if finding.severity in _URGENCY else len(_URGENCY)
    return not _needs_work(finding), finding.kind != "request", rank


def _finding(finding: Finding) -> Json:
    shown = ("kind", "model_id", "platform", "role", "severity", "shutdown", "replacement", "safety")
    detail = None if finding.kind == "model" else finding.detail
    return _filled({"at": _place(finding), **{name: getattr(finding, name) for name in shown}, "detail": detail})


def _outline(fix: Fix) -> Json:
    return _filled(
        {
            "id": fix.id,
            "safety": fix.safety,
            "change": _first(map(_change, fix.findings)),
            "at": _first(map(_place, fix.findings)),
            "shutdown": fix.findings[0].shutdown,
            "codes": _first(one.code for one in fix.diagnostics if one.rank != "note"),
            "questions": [one.key for one in fix.remedies if one.answer is None],
        }
    )


def _in_full(fix: Fix, planned: PlanResult) -> Json:
    [entry] = json.loads(planned.as_json(fix))["fixes"]
    patch: str | None = entry["patch"]
    withheld = entry["patch_withheld"]
    if patch and len(patch) > _LONGEST_PATCH:
        withheld = f"It has {len(patch.splitlines()):,} lines. Apply the fix, and read the files."
        patch = None
    details = {
        "codes": None,
        "source": fix.findings[0].source,
        "paths": _first(fix.paths),
        "request_changes": _first(fix.request_changes),
        "diagnostics": _diagnostics(fix.diagnostics),
        "remedies": [
            _filled({"key": one.key, "description": one.description, "answer": one.answer, "options": one.options})
            for one in fix.remedies
        ],
        "patch": patch,
        "patch_withheld": withheld,
    }
    return _filled(_outline(fix) | details)


def _change(finding: Finding) -> str:
    if finding.kind != "model":
        return " ".join(filter(None, (finding.model_id, finding.detail)))
    return " -> ".join(filter(None, (finding.model_id, finding.replacement)))


def _diagnostics(diagnostics: Sequence[Diagnostic]) -> list[Json]:
    shown = [
        {
            "code": one.code,
            "rank": one.rank,
            "message": one.message,
            "at": _first([_place(one), *map(_place, one.related)]) if one.path else None,
            "source": one.source,
        }
        for one in diagnostics[:_MOST_DIAGNOSTICS]
    ]
    rest = len(diagnostics) - len(shown)
    return [*map(_filled, shown), *([{"more": rest}] if rest else [])]


def _place(place: Finding | Diagnostic | Location) -> str:
    return f"{place.path}:{place.line}"


def _first(texts: Iterable[str], most: int = _MOST_PLACES) -> list[str]:
    distinct = list(dict.fromkeys(texts))
    return distinct if len(distinct) <= most else [*distinct[:most], f"and {len(distinct) - most:,} more"]


def _page(name: str, total: int, entries: Iterable[Json], offset: int) -> Json:
    page: list[Json] = []
    size = 0
    for entry in entries:
        size += len(_text(entry))
        if page and size > MOST_CHARACTERS:
            return {"total": total, "next_offset": offset + len(page), name: page}
        page.append(entry)
    return {"total": total, name: page}


def _filled(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value not in (None, "", (), [])}


def _text(fields: Json) -> str:
    """Pure ASCII, since a file's name may not be valid Unicode."""
    return json.dumps(fields, separators=(",", ":"), default=str)
