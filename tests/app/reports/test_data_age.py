"""Every report gives the data's date, and none calls a project clean on old data without saying so."""

from datetime import timedelta
from pathlib import Path

import pytest

from modelbump_tui.git.outcome import Draft, Outcome
from modelbump_tui.reports.ci.annotations import github_report
from modelbump_tui.reports.ci.job_summary import markdown_report
from modelbump_tui.reports.ci.sarif import sarif_report
from modelbump_tui.reports.json_report import json_report
from modelbump_tui.reports.pull_request import pull_request
from modelbump_tui.reports.scan import Scan
from modelbump_tui.reports.summary import commit_summary, edit_summary
from modelbump_tui.reports.text import text_report
from modelbump_tui.work.by_hand import Work
from rewriters.results import Plan
from tests.helpers.command import modelbump
from tests.helpers.plans import CALENDAR

EMPTY = Draft((), (), Work())
REPORTS = {
    **{
        report.__name__: lambda plan, report=report: report(Scan(plan))
        for report in (text_report, json_report, sarif_report, github_report, markdown_report)
    },
    "committed": lambda plan: commit_summary(Outcome(None, EMPTY, False, ()), plan),
    "written": lambda plan: edit_summary(plan, [], [], Work(), written=True),
    "pull request": lambda plan: pull_request(plan, EMPTY),
}


@pytest.mark.parametrize("age", [30, 31])
@pytest.mark.parametrize("name", REPORTS)
def test_gives_the_date_and_warns_after_30_days(name, age):
    as_of = CALENDAR.today - timedelta(age)
    text = REPORTS[name](Plan(Path(), CALENDAR, as_of, (), (), 1))
    assert str(as_of) in text
    assert ("registry update" in text) is (age > 30)
    assert ("model is in use." in text) <= (age <= 30)


@pytest.mark.parametrize(("flag", "aside"), [("--format=text", False), ("--format=sarif", True), ("--output=x", True)])
def test_a_report_that_nobody_reads_warns_on_stderr_too(tmp_path, flag, aside):
    assert ("days old" in modelbump(tmp_path, "scan", flag, "--today=2099-01-01").err) is aside
