"""What `verify` found, as text and as JSON. docs/reports.md explains the fields."""

import json
from collections.abc import Iterator
from pathlib import Path

from modelbump_tui.config.model_data import data_age_warning
from modelbump_tui.reports.json_head import json_head
from modelbump_tui.reports.json_report import diagnostic_json
from modelbump_tui.reports.lines import data_date, hanging, paragraphs, styled, titled
from modelbump_tui.text import phrases, verifying
from modelbump_tui.text.diagnostics import some
from modelbump_tui.text.places import place_list, placed
from rewriters.diagnostics import Diagnostic
from rewriters.verify.judging import Verdict
from rewriters.verify.result import Verification
from rewriters.verify.tally import Requests

SCHEMA_VERSION = 1
_COLOURS = {Verdict.ACCEPTED: "green", Verdict.UNKNOWN: "yellow"}
_VERDICT_WIDTH = max(map(len, Verdict))
_MOST_UNREACHED = 20
_MOST_HOSTS = 10


def verification_text(result: Verification, record: Path | None, width: int | None) -> str:
    unreached = [f"{one.model}: {place_list(one.places)}" for one in result.unreached[:_MOST_UNREACHED]]
    if more := len(result.unreached[_MOST_UNREACHED:]):
        unreached.append(f"And {more:,} more, which --format json lists.")
    remarks = [
        *verifying.advice(result),
        *_warnings(result),
        *_recorded(result, record),
        verifying.JUDGED_BY,
    ]
    colour = "red" if not result.is_verified else "yellow" if result.count(Verdict.UNKNOWN) else "green"
    return paragraphs(
        titled("Requests", (line for one in result.requests for line in _lines(one, width))),
        titled("Not judged", (hanging("  - ", one, width) for one in verifying.not_judged(result))),
        titled("Models in the code that no request reached", (hanging("  - ", one, width) for one in unreached)),
        [
            *(styled(line, colour, bold=True) for line in hanging("", verifying.headline(result), width).splitlines()),
            *(hanging("", one, width) for one in remarks),
            *data_date(result.registry_as_of, result.calendar.today),
        ],
    )


def verification_json(result: Verification) -> str:
    report = {
        **json_head(SCHEMA_VERSION, result.calendar.today, result.registry_as_of),
        "registry_warning": data_age_warning(result.registry_as_of, result.calendar.today),
        "verified": result.is_verified,
        "summary": verifying.headline(result),
        "judged_by": verifying.JUDGED_BY,
        "command_status": result.ending.status if result.ending else None,
        "requests": [
            {
                "model": one.name or None,
                "api": one.api,
                "count": one.count,
                "verdict": one.verdict,
                "diagnostics": list(map(_diagnostic, one.diagnostics)),
            }
            for one in result.requests
        ],
        "not_judged": [{"what": why, "count": count} for why, count in result.not_judged],
        "not_reached": [
            {"model": one.model, "places": [{"path": at.path, "line": at.line} for at in one.places]}
            for one in result.unreached
        ],
        "recorded": result.recorded,
        "warnings": _warnings(result),
    }
    return json.dumps(report, indent=2) + "\n"


def _diagnostic(diagnostic: Diagnostic) -> dict[str, object]:
    return diagnostic_json(diagnostic) | ({} if verifying.places(diagnostic) else {"path": None, "line": None})


def _lines(requests: Requests, width: int | None) -> Iterator[str]:
    verdict = styled(requests.verdict.ljust(_VERDICT_WIDTH), _COLOURS.get(requests.verdict, "red"))
    what = f"{requests.name or 'no model'} · {requests.api} · {phrases.count(requests.count, 'request')}"
    yield hanging(f"  {verdict}  ", what, width)
    for one in requests.diagnostics:
        yield hanging("    - ", f"{placed(one.message, verifying.places(one))} [{one.code}]", width)


def _warnings(result: Verification) -> list[str]:
    """The pull request text does not get the other hosts, since they may be private."""
    hosts = some(result.other_hosts, _MOST_HOSTS) if result.other_hosts else ""
    called = [f"The command also called {hosts}. What it sent there was not judged."] if hosts else []
    return [*result.warnings, *called]


def _recorded(result: Verification, record: Path | None) -> list[str]:
    if result.recorded is None:
        return []
    if not result.recorded:
        return [f"Nothing was recorded, so {record} was not written."]
    return [f"{record} holds {phrases.count(result.recorded, 'request')}, prompts included. Do not commit it unread."]
