"""The history as JSON and as CSV. docs/reports.md explains the fields."""

import json
from dataclasses import asdict

from modelbump_tui.history.exposure import Exposure
from modelbump_tui.history.intervals import FEWEST_CASES
from modelbump_tui.history.study import Repository, Study
from modelbump_tui.history.summary import CAVEATS
from modelbump_tui.reports.spreadsheet import csv_text
from registry.model_fields import plain

SCHEMA_VERSION = 1
FIELDS = (
    "repo",
    "commit",
    "date",
    "from_model",
    "to_model",
    "evidence",
    "days_from_shutdown",
    "notice_used",
    "same_provider",
    "follows_recommendation",
    "tier_change",
    "generation_change",
    "target_retiring_now",
    "target_already_announced",
    "target_shut_down_before",
    "ai_assisted",
)
# Some spreadsheets also take the full-width forms of these signs.
_DIGITS = 4


def history_json(study: Study) -> str:
    """Pure ASCII, so that it is the same in every locale."""
    report = {
        "schema_version": SCHEMA_VERSION,
        "migrations": [{name: getattr(one, name) for name in FIELDS} for one in study.migrations],
        "summary": {
            "checked_on": study.today,
            "registry_as_of": study.registry_as_of,
            "registry_warning": study.data_warning,
            "rev": study.rev,
            "since": study.since,
            "retired_by": study.retired_by,
            "repositories": [_repository(one) for one in study.repositories],
            "unreadable": [asdict(one) for one in study.unreadable],
            "fewest_cases_for_interval": FEWEST_CASES,
            **asdict(study.summary),
            "caveats": CAVEATS,
        },
    }
    return json.dumps(_rounded(report), indent=2, default=plain) + "\n"


def history_csv(study: Study) -> str:
    return csv_text(FIELDS, ([_rounded(getattr(one, name)) for name in FIELDS] for one in study.migrations))


def _repository(repository: Repository) -> dict[str, object]:
    history, exposed = repository.history, repository.exposed
    return {
        "repo": history.name,
        "commits": history.commits,
        "is_shallow": history.is_shallow,
        "exposed": None if exposed is None else [_exposure(one) for one in exposed],
        "files_skipped": repository.files_skipped,
    }


def _exposure(exposure: Exposure) -> dict[str, object]:
    names = ("kind", "model_id", "platform", "severity", "shutdown", "days_left", "replacement", "path", "line")
    return {name: getattr(exposure.first, name) for name in names} | {"uses": exposure.uses}


def _rounded(value: object) -> object:
    """The last digits of a float differ between machines."""
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(item) for item in value]
    return round(value, _DIGITS) if isinstance(value, float) else value
