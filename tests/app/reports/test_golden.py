"""Whole reports, compared with golden/. To rewrite those files, run with UPDATE_GOLDEN=1 and read the diff."""

import os
from dataclasses import replace
from datetime import date
from pathlib import Path

import click
import pytest

from modelbump_tui.git.outcome import Commit, Draft, Outcome
from modelbump_tui.reports.ci.job_summary import markdown_report
from modelbump_tui.reports.json_report import json_report
from modelbump_tui.reports.pull_request import pull_request
from modelbump_tui.reports.scan import Scan
from modelbump_tui.reports.summary import commit_summary, edit_summary
from modelbump_tui.reports.text import text_report
from modelbump_tui.version import version
from modelbump_tui.work.by_hand import work_left
from registry.model import Confidence, Model, Severity, Status
from rewriters.diagnostics import Assumption
from rewriters.results import Finding, Fix, Move, Plan, Role, Safety, Skipped
from rewriters.source import Edit
from tests.helpers.plans import (
    AGED,
    CALENDAR,
    FRESH,
    NEW,
    RETIRED_MOVE,
    SOON_MOVE,
    blocker,
    diagnosed,
    doubt,
    finding,
    known_work,
    note,
    todo,
)

VECTORS = Model("acme", "embed-1", status=Status.ANNOUNCED, shutdown=date(2027, 6, 1), shutdown_is_earliest=True)
REROUTED = Model(
    "acme",
    "chat-0",
    status=Status.GONE,
    still_answers=True,
    confidence=Confidence.REPORTED,
    source="https://example.com/forum",
)


def fix(path, line, move, *diagnostics, **more):
    found = finding(path, line, move.old, replacement=move.new_id)
    plain = Fix(found.place, (found,), (move,), Safety.SAFE, (Edit(path, 0, 5, move.new_id),))
    return diagnosed(plain, *diagnostics, **more)


ODD = "worker/\x1b[31msum.ts"
UNSEEN = doubt("Its request is out of sight.", "app/call.py:7")
SPREAD = doubt(
    "Options are spread into the call.", f"{ODD}:9", "worker/options.ts:2", source="https://example.com/rules"
)
FIXES = (
    fix("app/llm.py", 14, RETIRED_MOVE, note("Answers are longer."), assumptions=[Assumption.TEST_CODE]),
    fix(ODD, 8, RETIRED_MOVE, SPREAD, known_work("prices.py:4"), assumptions=[Assumption.KNOWN_SINK]),
    fix("app/chat.py", 2, Move(REROUTED.id, NEW.id, REROUTED, None, "your choice"), known_work("prices.py:4")),
    fix("config.yaml", 1, SOON_MOVE, UNSEEN),
    fix("config.yaml", 12, SOON_MOVE, UNSEEN),
    fix(
        "index.py",
        3,
        Move(VECTORS.id, None, VECTORS, None, ""),
        doubt("The index may be shared.", "index.py:20"),
        todo("Widen the column.", "schema.sql:5"),
        blocker("Embed the texts again.", "index.py:3"),
    ),
)
NOT_URGENT = (
    finding("prices.py", 4, role=Role.CATALOG, context='"old-1": 0.25,'),
    finding("tests/test_llm.py", 9, AGED, role=Role.TEST),
    finding("app/new.py", 5, FRESH),
    Finding("app/new.py", 6, 10, "mystery-9", Role.USE, Severity.UNKNOWN, 'model = "mystery-9"', "a model setting"),
)
PLAN = Plan(
    Path("project"),
    CALENDAR,
    date(2026, 12, 20),
    (*(each.lead for each in FIXES), *NOT_URGENT),
    FIXES,
    1204,
    (Skipped("data/big.json", "larger than 2 MB"),),
)
SMALL_PLAN = replace(PLAN, findings=(FIXES[1].lead, NOT_URGENT[0], NOT_URGENT[3]), fixes=FIXES[1:2])
DRAFT = Draft(
    (Commit("Replace old-1 with new-22", "", FIXES[:2], ("app/llm.py", "worker/sum.ts")),),
    ((FIXES[2], "app/chat.py has uncommitted changes"),),
    work_left(PLAN, FIXES[:2], {}),
)
OUTCOME = Outcome("bump", DRAFT, True, ("Hooks were not run.",), ("Push: git push -u origin bump",))

REPORTS = {
    "scan.txt": lambda: text_report(Scan(PLAN, fail_within=30)),
    "scan-wrapped.txt": lambda: text_report(Scan(SMALL_PLAN, width=60)),
    "job-summary.md": lambda: markdown_report(Scan(PLAN)),
    "pull-request.md": lambda: pull_request(PLAN, replace(DRAFT, left_out=FIXES[3:5])),
    "scan-all.txt": lambda: text_report(Scan(SMALL_PLAN, list_all=True)),
    "scan-clean.txt": lambda: text_report(Scan(replace(PLAN, findings=NOT_URGENT, fixes=(), skipped=()), 30)),
    "scan.json": lambda: json_report(Scan(SMALL_PLAN, 30)).replace(f'"version": "{version()}"', '"version": "0"'),
    "committed.txt": lambda: commit_summary(OUTCOME, PLAN, FIXES[3:5]),
    "nothing-committed.txt": lambda: commit_summary(
        Outcome(None, replace(DRAFT, commits=(), work=work_left(PLAN, [], {})), False, (), ())
    ),
    "written.txt": lambda: edit_summary(PLAN, FIXES[:1], FIXES[3:4], work_left(PLAN, FIXES[:1], {}), written=True),
}


@pytest.mark.parametrize("name", REPORTS)
def test_report_is_unchanged(name):
    golden = Path(__file__).parent / "golden" / name
    report = click.unstyle(REPORTS[name]())
    if os.environ.get("UPDATE_GOLDEN"):
        golden.write_bytes(report.encode())
    assert report == golden.read_text(encoding="utf-8")
