"""A comparison for programs. It holds the answers, and no prompt."""

import json
from dataclasses import asdict

from modelbump_tui.text import comparing
from modelbump_tui.version import version
from rewriters.verify.compare.result import Compared, Comparison, Table

SCHEMA_VERSION = 1


def comparison_json(result: Comparison) -> str:
    report = {
        "schema_version": SCHEMA_VERSION,
        "tool": "modelbump",
        "version": version(),
        "passed": result.passed,
        "summary": comparing.headline(result),
        "stopped": {"cause": result.stop.cause, "message": str(result.stop)} if result.stop else None,
        "runs": result.runs,
        "calls": {"made": result.made, "reused": result.reused, "left": result.left},
        "budget": result.budget,
        "spent": round(result.spent, 8),
        "answers_file": str(result.file),
        "models": list(map(_models, result.tables)),
        "requests": list(map(_request, result.requests)),
        "skipped": [{"why": why, "count": count} for why, count in result.skipped.items()],
    }
    return json.dumps(report, indent=2) + "\n"


def _models(table: Table) -> dict[str, object]:
    return {
        "old": {"model": table.move.old.shown, **asdict(table.old)},
        "new": {"model": table.move.new.shown, **asdict(table.new)},
        "requests": table.requests,
        "from_recording": table.from_recording,
        "without_baseline": table.without_baseline,
        "request_changes": list(table.changes),
    }


def _request(request: Compared) -> dict[str, object]:
    trial, runs = request.trial, request.runs
    return {
        "number": trial.number,
        "count": trial.count,
        "api": trial.call.api,
        "verdict": request.change.verdict,
        "reason": request.change.reason,
        "baseline": None if not runs.old else "recorded" if request.is_old_gone else "replayed",
        "old": {"model": trial.move.old.shown, "answers": list(map(asdict, runs.old))},
        "new": {"model": trial.move.new.shown, "answers": list(map(asdict, runs.new))},
    }
