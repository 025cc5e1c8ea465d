"""The Python API."""

import json
import subprocess
import sys
from dataclasses import asdict, replace
from datetime import date, datetime, timedelta

import pytest

import modelbump_tui
from modelbump_tui import Diagnostic, InputError, plan, scan
from tests.helpers.command import modelbump
from tests.helpers.samples import FIXED, PROJECT, RETIRED, SUCCESSOR

TODAY = date(2026, 12, 25)


@pytest.fixture
def project(repo):
    repo.commit(PROJECT)
    return repo


def python(folder, code):
    return subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)


def test_findings_are_those_of_the_json_report(project):
    report = json.loads(modelbump(project.root, "scan", "--format=json").out)
    result = scan(project.root, today=TODAY, fail_within=0)
    assert json.loads(json.dumps([asdict(one) for one in result.findings], default=str)) == report["findings"]
    assert type(result.findings[0].severity) is str
    assert (result.root, result.failed, result.files_scanned, result.warnings) == (project.root, True, 5, ())


def test_a_baseline_marks_what_it_holds(project):
    modelbump(project.root, "scan", "--format=json", "--output=known.json")
    planned = plan(project.root, today=TODAY, fail_within=30, baseline=project.root / "known.json")
    assert (planned.scan.failed, [fix.findings[0].known for fix in planned.fixes]) == (False, [True] * 3)
    project.write({".modelbump.toml": 'fail-within = 30\nbaseline = "known.json"\n'})
    assert [scan(project.root, today=TODAY, baseline=given).failed for given in (None, False)] == [False, True]
    with pytest.raises(InputError, match="baseline: True is neither"):
        scan(project.root, baseline=True)


def test_prefer_wins_over_the_setting_and_loses_to_a_target(project):
    def target(**keywords):
        return scan(project.root / "app", today=TODAY, **keywords).findings[0].replacement

    assert target(prefer="cheaper") == "claude-haiku-5-5"
    assert "claude-haiku-5-5" in modelbump(project.root, "fix", "--diff", "--prefer=cheaper").out
    project.write({".modelbump.toml": 'prefer = "cheaper"\n'})
    assert (target(), target(prefer="successor")) == ("claude-haiku-5-5", SUCCESSOR)
    assert target(to={RETIRED: SUCCESSOR}) == SUCCESSOR
    with pytest.raises(InputError, match="prefer: 'cheap' is neither"):
        target(prefer="cheap")


def test_diagnostics_are_plain_exported_types(project):
    [manual] = [fix for fix in plan(project.root, today=TODAY).fixes if fix.safety == "manual"]
    first = manual.diagnostics[0]
    assert isinstance(first, Diagnostic)
    assert (first.code, first.rank, first.path, first.line) == ("embedding", "blocker", "search.py", 3)
    assert (type(first.code), manual.doubts[0]) == (str, first.message)
    assert (manual.findings[0].diagnostics, manual.assumptions) == (manual.diagnostics, ())


def test_the_patch_holds_safe_fixes_unless_told_otherwise(project):
    work = project.work()
    planned = plan(str(project.root), today=datetime(2026, 12, 25, 9))
    assert project.work() == work
    assert sorted(fix.safety for fix in planned.fixes) == ["manual", "review", "safe"]
    assert b"config.yaml" in planned.patch(planned.fixes)
    assert planned.patch([]) == b""
    project.run("apply", stdin=planned.patch())
    assert (project.git("diff", "--name-only"), project.read("app/llm.py")) == ("app/llm.py", FIXED)
    with pytest.raises(ValueError, match="another plan"):
        planned.patch([replace(planned.fixes[0], paths=("other.py",))])


def test_an_env_file_stays_private(repo):
    repo.write({".env": f"KEY=sk-secret\nCHAT_MODEL={RETIRED}\n"})
    planned = plan(repo.root, today=TODAY)
    assert [fix.paths for fix in planned.fixes] == [(".env",)]
    assert planned.patch(planned.fixes) == b""
    assert "sk-secret" not in repr(planned)


def test_warns_of_old_data(tmp_path):
    late = scan(tmp_path).registry_as_of + timedelta(31)
    assert "31 days old" in scan(tmp_path, today=late).warnings[0]


@pytest.mark.parametrize(
    "bad", [{"soon_days": -1}, {"fail_within": "3"}, {"today": "2026-12-25"}, {"to": {"a": "b c"}}, {"registry": "no"}]
)
def test_bad_input(tmp_path, bad):
    with pytest.raises(InputError):
        scan(tmp_path, **bad)


def test_every_export_is_there():
    released = {"Diagnostic", "Finding", "Fix", "InputError", "Location", "PlanResult", "ScanResult", "plan", "scan"}
    assert {getattr(modelbump_tui, name).__name__ for name in modelbump_tui.__all__} >= released


def test_importing_the_package_loads_nothing_else(tmp_path):
    code = "import sys; before = {*sys.modules}; import modelbump_tui; print({*sys.modules} - before)"
    assert python(tmp_path, code).stdout == "{'modelbump_tui'}\n"


def test_needs_no_screen_or_command_line_library(project):
    use = "import sys, modelbump_tui; modelbump_tui.plan().patch()"
    assert python(project.root, f"{use}; print({{'textual', 'click', 'rich'}} & {{*sys.modules}})").stdout == "set()\n"


def test_never_runs_the_callers_own_registry_module(project):
    project.write({"registry.py": "import os; os._exit(99)\n"})
    done = python(project.root, "from modelbump_tui import scan")
    assert done.returncode == 1
    assert "registry.py hides ModelBump's own" in done.stderr
