"""The findings and fixes that retired APIs and SDKs become."""

from datetime import date

import pytest

from modelbump_tui.reports.scan import Scan
from modelbump_tui.reports.text import text_report
from modelbump_tui.ui.diff import around_all
from registry.model import Calendar, Severity
from rewriters.engine import survey
from rewriters.languages import choose
from rewriters.options import Options
from rewriters.results import Role, Safety
from tests.helpers.engine import TODAY, plan_of, write

AGENT = "import openai\nc.beta.threads.create(), c.beta.assistants.list()\né = c.beta.threads.runs.list()\n"
OLD_CALL = "import openai\nopenai.ChatCompletion.create()\n"
OLD_SDK = '{"dependencies": {"aws-sdk": "2"}}'


def test_one_manual_fix_for_each_notice_and_file(tmp_path):
    plan = plan_of(tmp_path, {"a.py": AGENT + "c.evals.list()", "b.py": AGENT.encode("utf-16")})
    assert [(fix.id, [(one.line, one.column) for one in fix.findings]) for fix in plan.fixes] == [
        ("a.py:openai-assistants", [(2, 3), (3, 7)]),
        ("b.py:openai-assistants", [(2, 3), (3, 7)]),
        ("a.py:openai-evals", [(4, 3)]),
    ]
    assert {(fix.safety, fix.moves, fix.edits) for fix in plan.fixes} == {(Safety.MANUAL, (), ())}
    lead = plan.fixes[0].lead
    assert (lead.kind, lead.model_id, lead.role, lead.safety) == ("api", None, Role.USE, Safety.MANUAL)
    assert (lead.severity, lead.shutdown, lead.days_left) == (Severity.RETIRED, date(2026, 8, 26), -121)
    assert set(plan.sources) == {"a.py", "b.py"}


@pytest.mark.parametrize(("path", "fails"), [("app/a.py", True), ("tests/a.py", False)])
def test_a_notice_in_a_test_never_fails_ci(tmp_path, path, fails):
    plan = plan_of(tmp_path, {path: AGENT})
    assert (len(plan.fixes), Scan(plan, fail_within=30).failed) == (1, fails)


def test_only_scanned_files_count(tmp_path):
    write(tmp_path, {"app/old/package.json": OLD_SDK, "app/.modelbumpignore": "old/", "web/package.json": OLD_SDK})
    write(tmp_path, {"app/a.py": AGENT, "app/b.py": AGENT, "app/node_modules/x/package.json": OLD_SDK})
    plan = survey([tmp_path / "app"], Options(Calendar(TODAY), exclude=("b.py",)))
    assert {finding.path for finding in plan.findings} == {"a.py"}


def test_choosing_a_model_leaves_out_the_fixes(tmp_path):
    plan = plan_of(tmp_path, {"a.py": AGENT}, only_models=("gpt-4o",))
    assert (len(plan.findings), plan.fixes) == (2, ())


@pytest.mark.parametrize(
    ("requirement", "expected"),
    [
        ("openai==0.28.1", [("api", Severity.DEPRECATED), ("sdk", Severity.DEPRECATED)]),
        ("openai>=0.28", [("api", Severity.RETIRED)]),
    ],
)
def test_old_calls_have_no_deadline_while_the_old_release_is_pinned(tmp_path, requirement, expected):
    plan = plan_of(tmp_path, {"a.py": OLD_CALL, "requirements.txt": requirement})
    assert [(finding.kind, finding.severity) for finding in plan.findings] == expected


@pytest.mark.parametrize(("locked", "notes"), [("0.28.1", [("uv.lock holds openai at 0.28.1.",)]), ("2.0.0", [])])
def test_the_lock_file_decides_an_open_range(tmp_path, locked, notes):
    files = {
        "pyproject.toml": '[project]\ndependencies = ["openai>=0.27"]',
        "uv.lock": f'[[package]]\nname = "openai"\nversion = "{locked}"',
    }
    assert [fix.notes[1:] for fix in plan_of(tmp_path, files).fixes] == notes


@pytest.mark.parametrize(
    ("path", "text", "context"),
    [
        ("a.py", 'get("/contacts?hapikey=0000-secret")', 'get("/contacts?hapikey…'),
        (".env", "URL=https://user:secret@api.openai.com/v1/threads?key=secret", "api.openai.com/v1/threads"),
    ],
)
def test_keys_stay_out_of_reports(tmp_path, path, text, context):
    assert [finding.context for finding in plan_of(tmp_path, {path: text}).findings] == [context]


def test_an_sdk_loses_support_and_is_not_shut_down(tmp_path):
    report = text_report(Scan(plan_of(tmp_path, {"package.json": OLD_SDK})))
    assert "Support ended 473 days ago · 2025-09-08" in report
    assert "Migration guide: https://" in report


def test_the_preview_shows_neighbouring_calls_once(tmp_path):
    plan = plan_of(tmp_path, {"a.py": AGENT + "pass\n" * 9 + "c.beta.threads.create()"})
    hunks = around_all(plan.sources["a.py"], plan.findings)
    assert [[f"{line.number}{line.sign}".strip() for line in hunk.lines] for hunk in hunks] == [
        ["1", "2>", "3>", "4", "5"],
        ["11", "12", "13>"],
    ]


def test_files_that_cannot_match_are_not_parsed(tmp_path, monkeypatch):
    parsed, parse = [], choose.parse
    monkeypatch.setattr(choose, "parse", lambda source: parsed.append(source.path) or parse(source))
    files = {
        "current.py": "import openai, anthropic\nc.chat.completions.create()\nc.responses.create()",
        "forum.py": "board.beta.threads.list()",
        "http.py": 'post("https://api.openai.com/v1/responses")',
        "package.json": '{"dependencies": {"react": "19"}}',
        "agent.py": AGENT,
    }
    plan_of(tmp_path, files)
    assert parsed == ["agent.py"]
