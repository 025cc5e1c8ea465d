"""The plan as JSON. docs/agents.md describes each field."""

import json
from collections.abc import Iterable, Mapping

from modelbump_tui.git.outcome import Outcome
from modelbump_tui.reports.json_head import json_head
from modelbump_tui.reports.json_report import diagnostic_json, finding_json
from modelbump_tui.reports.patch import plan_patch, secrets_in_patch
from modelbump_tui.text.places import place_list
from modelbump_tui.work.by_hand import without_private_env_files
from rewriters.diagnostics.remedies import Remedy
from rewriters.results import Fix, Plan

SCHEMA_VERSION = 1

Json = dict[str, object]


def plan_json(plan: Plan, fixes: Iterable[Json], warnings: Iterable[str], **ending: object) -> str:
    """Pure ASCII, so that it is the same in every locale. `ending` says what the run did."""
    report = {
        **json_head(SCHEMA_VERSION, plan.calendar.today, plan.registry_as_of),
        "warnings": list(warnings),
        **ending,
        "fixes": list(fixes),
    }
    return json.dumps(report, indent=2) + "\n"


def fix_json(plan: Plan, fix: Fix, ids: Mapping[str, str], **state: object) -> Json:
    return {
        "id": ids[fix.id],
        "kind": fix.kind,
        "safety": fix.safety,
        **state,
        "paths": fix.paths,
        "findings": list(map(finding_json, fix.findings)),
        "request_changes": fix.request_changes,
        "diagnostics": list(map(diagnostic_json, fix.diagnostics)),
        "assumptions": fix.assumptions,
        "remedies": list(map(remedy_json, fix.remedies)),
        **_patch(plan, fix),
    }


def remedy_json(remedy: Remedy) -> Json:
    return {
        "key": remedy.key,
        "description": remedy.kind.wording,
        "answer": remedy.answer or None,
        "options": remedy.options,
        "path": remedy.at.path,
        "line": remedy.at.line,
    }


def outcome_json(outcome: Outcome) -> Json:
    return {
        "branch": outcome.branch,
        "switched": outcome.switched,
        "check_passed": outcome.check and outcome.check.passed,
        "verified": outcome.verified and outcome.verified.passed,
        "pull_request_opened": bool(outcome.request and outcome.request.opened),
    }


def _patch(plan: Plan, fix: Fix) -> Json:
    """JSON ends up in logs and prompts, and a masked patch would not apply, so one with a secret is withheld."""
    shared = without_private_env_files([fix])
    if secrets := secrets_in_patch(plan, shared):
        reason = f"It holds what looks like a secret, at {place_list(secrets)}. `fix --diff --only ID` prints it."
        return {"patch": None, "patch_encoding": None, "patch_withheld": reason}
    data = plan_patch(plan, shared)
    try:
        return {"patch": data.decode(), "patch_encoding": "utf-8", "patch_withheld": None}
    except UnicodeDecodeError:  # Latin-1 has a character for every byte
        return {"patch": data.decode("latin-1"), "patch_encoding": "latin-1", "patch_withheld": None}
