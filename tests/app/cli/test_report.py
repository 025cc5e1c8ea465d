"""`modelbump report`: many repositories' scans as one table."""

import csv
import json
from pathlib import Path

import pytest

from modelbump_tui.reports.deadlines.repository_names import repository_names
from tests.app.reports.test_released_json import RELEASED
from tests.helpers.command import modelbump
from tests.helpers.repos import write_files
from tests.helpers.samples import REJECTED, REVIEW, SAFE

REPOSITORIES = {
    "billing": {"a.py": SAFE, "b.py": SAFE, "c.yaml": REVIEW},
    "chat": {"a.py": REJECTED, "b.yaml": REVIEW},
    "site": {"a.py": "# We began with gpt-4.\n"},
}


@pytest.fixture
def scans(tmp_path):
    for name, files in REPOSITORIES.items():
        write_files(tmp_path / name, files)
        modelbump(tmp_path / name, "scan", "--format=json", "--output=scan.json")
    return tmp_path


def report(folder, *arguments, code=0):
    return modelbump(folder, "report", "--today=2027-01-04", *arguments, code=code)


def rows(folder, *arguments):
    return list(csv.DictReader(report(folder, "--format=csv", *arguments).out.splitlines()))


def test_the_text_table(scans):
    assert report(scans, "site/scan.json", "chat/scan.json", "billing/scan.json", "./chat/scan.json").out == (
        "  Shutdown    Days  Repository  Model or API                   Uses  Fixes\n"
        "  fails now         chat        gpt-6-luna rejects max_tokens     1  safe\n"
        "  2026-04-20  -259  billing     claude-3-haiku-20240307           2  safe\n"
        "  2027-01-14    10  billing     gpt-4o                            1  review\n"
        "  2027-01-14    10  chat        gpt-4o                            1  review\n"
        "\n"
        "Nothing to fix: site.\n"
        "5 uses to fix in 2 of 3 repositories. Days are counted from 2027-01-04.\n"
    )


@pytest.mark.parametrize(
    ("today", "days", "severity"),
    [("2026-01-14", "365", "deprecated"), ("2027-01-13", "1", "retiring_soon"), ("2027-01-14", "0", "retired")],
)
def test_deadlines_are_judged_again(scans, today, days, severity):
    last = rows(scans, "*/scan.json", f"--today={today}")[-1]
    assert (last["repository"], last["days_left"], last["severity"]) == ("chat", days, severity)
    assert (last["checked_on"], last["schema_version"]) == ("2026-12-25", "1")


def test_known_uses_are_counted(scans):
    write_files(scans / "billing", {"d.py": SAFE})
    modelbump(scans / "billing", "scan", "--format=json", "--baseline=scan.json", "--output=../billing.json")
    assert [(one["uses"], one["known"]) for one in rows(scans, "billing.json")] == [("3", "2"), ("1", "1")]


def test_a_report_of_the_first_release(tmp_path):
    write_files(tmp_path, {"old.json": json.dumps(RELEASED)})
    subjects = [one["subject"] for one in rows(tmp_path, "old.json")]
    assert subjects == ["text-embedding-004", "claude-3-haiku-20240307", "OpenAI Assistants API"]


@pytest.mark.parametrize("form", ["text", "markdown", "csv"])
def test_a_stale_report_is_not_called_clean(scans, form):
    done = report(scans, "site/scan.json", "--today=2028-01-01", f"--format={form}")
    assert "newer retirements may be missing" in done.out + done.err
    assert "Nothing to fix" not in done.out


def test_text_from_a_report_can_only_be_read(tmp_path):
    odd = {"model_id": "=1+1|@all", "path": "+a;-b.py", "platform": "<b>\x1b[2J", "source": "javascript:x"}
    write_files(tmp_path, {"@team.json": json.dumps(RELEASED | {"findings": [RELEASED["findings"][0] | odd]})})
    (row,) = rows(tmp_path, "@team.json")
    assert (row["repository"], row["subject"], row["first_place"]) == ("'@team", "'=1+1|@all", "'+a;'-b.py:3")
    report(tmp_path, "@team.json", "--format=markdown", "--output=all.md")
    expected = "| 2026-04-20 | -259 | `@team` | `=1+1\\|@all`<br>`<b>␛[2J` | `claude-haiku-4-5-20251001` | 1 | safe |"
    assert expected in (tmp_path / "all.md").read_text(encoding="utf-8")


def test_bad_input_loses_nothing(scans):
    write_files(scans, {"all.csv": "kept", "notes.json": "{}"})
    kept = (scans / "chat/scan.json").read_bytes()
    assert "notes.json is not a scan's" in report(scans, "chat/scan.json", "notes.json", "--output=all.csv", code=2).err
    assert "one of the reports" in report(scans, "*/scan.json", "--output=chat/scan.json", code=2).err
    assert "There is no report none.json" in report(scans, "none.json", code=2).err
    assert ((scans / "all.csv").read_text(), (scans / "chat/scan.json").read_bytes()) == ("kept", kept)


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ("/x/billing.json /x/expense-report.json", "billing expense-report"),
        ("/x/billing/scan.json /x/chat/build/modelbump-report.json", "billing chat"),
        ("/x/modelbump-billing.json /x/chat.modelbump.json", "billing chat"),
        ("/x/billing/gen/llm.json /x/chat/gen/llm.json", "billing chat"),
        ("/x/eu/api.json /x/us/api.json /x/web.json", "eu/api us/api web"),
        ("/x/a/scan.json /x/a/report.json", "/x/a/scan.json /x/a/report.json"),
    ],
)
def test_repositories_get_distinct_names(files, names):
    given = [Path(one) for one in files.split()]
    assert [Path(one) for one in repository_names(given)] == [Path(one) for one in names.split()]
