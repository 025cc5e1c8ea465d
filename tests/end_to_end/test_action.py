"""Runs the scripts in action.yml as a runner would, with a stand-in for `gh` and a bare repository as the remote."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from modelbump_tui import action
from tests.helpers.command import modelbump
from tests.helpers.hosting import Host
from tests.helpers.samples import FIXED, PROJECT, REJECTED, RETIRED

HOME = Path(__file__).parents[2]
ACTION = yaml.safe_load((HOME / "action.yml").read_text())
STEPS = {step.get("id"): step for step in ACTION["runs"]["steps"]}
BASH = shutil.which("bash")
ADDRESS = "https://github.com/acme/api/pull/1"
_GH = """\
import json, os, pathlib, sys
store = pathlib.Path(__file__).with_name("requests.json")
requests = json.loads(store.read_text())
assert os.environ["GH_TOKEN"] == "token"
if store.with_name(f"refuse-{sys.argv[2]}").exists():
    sys.exit("HTTP 403")
if sys.argv[2] == "list":
    assert "--repo=github.com/acme/api" in sys.argv
    print(json.dumps([one for one in requests if (one["state"] == "OPEN") == ("--state=open" in sys.argv)]))
else:
    given = dict(zip(sys.argv[3::2], sys.argv[4::2]))
    url = f"https://github.com/acme/api/pull/{len(requests) + 1}"
    new = {"headRefName": given["--head"], "state": "OPEN", "isCrossRepository": False, "url": url}
    store.write_text(json.dumps([*requests, new | {"body": open(given["--body-file"]).read()}]))
    print(url)
"""


class Runner:
    def __init__(self, repo, monkeypatch):
        self.repo, self.host = repo, Host(repo, monkeypatch)
        self.programs = Path(os.environ["PATH"])
        (self.programs / "gh").write_text(f"#!{sys.executable}\n{_GH}")
        (self.programs / "gh").chmod(0o755)
        self.store = self.programs / "requests.json"
        self.store.write_text("[]")
        repo.git("config", "--remove-section", "user")

    @property
    def requests(self):
        return json.loads(self.store.read_text())

    def change_requests(self, **fields):
        self.store.write_text(json.dumps([one | fields for one in self.requests]))

    def run(self, step, inputs=(), event="schedule", code=0):
        given = {name: spec["default"] for name, spec in ACTION["inputs"].items()}
        given |= {"token": "token", "today": "2026-12-25", "update-registry": "false", **dict(inputs)}
        values = {f"inputs.{name}": value for name, value in given.items()}
        values["steps.install.outputs.python"] = sys.executable
        temp = self.repo.root.parent
        files = {name: temp / name for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
        for file in files.values():
            file.write_text("")
        env = {name: values[text.strip("${} ")] for name, text in STEPS[step]["env"].items()}
        env |= {"RUNNER_TEMP": temp, "GITHUB_EVENT_NAME": event, "GITHUB_SERVER_URL": "https://github.com", **files}
        script = [BASH, "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[step]["run"]]
        done = subprocess.run(script, cwd=self.repo.root, env={**os.environ, **env}, capture_output=True, text=True)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == code, done.stdout + done.stderr
        outputs = re.findall(r"([\w-]+)<<(\w+)\n(.*?)\n\2\n", files["GITHUB_OUTPUT"].read_text(), re.S)
        summary = files["GITHUB_STEP_SUMMARY"].read_text(encoding="utf-8")
        return SimpleNamespace(log=done.stdout, outputs={name: text for name, _, text in outputs}, summary=summary)


@pytest.fixture
def runner(repo, monkeypatch):
    repo.commit(PROJECT | {"registry.py": "import os; os._exit(99)\n"})
    return Runner(repo, monkeypatch)


def test_no_expression_is_pasted_into_a_script():
    assert [step for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")] == []


def test_scan_reports_three_ways_and_leaves_failing_to_the_last_step(runner):
    done = runner.run("scan", {"fail-within": "30"})
    assert "::error file=app/llm.py,line=3," in done.log
    assert f"`{RETIRED}`" in done.summary
    assert json.loads(Path(done.outputs["sarif-file"]).read_text())["runs"][0]["results"]
    assert [done.outputs[name] for name in ("failed", "upload", "propose")] == ["true", "true", "false"]
    assert runner.repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(("event", "proposes"), [("schedule", "true"), ("pull_request_target", "false")])
def test_proposes_only_from_trusted_events(runner, event, proposes):
    assert runner.run("scan", {"open-pr": "true"}, event).outputs["propose"] == proposes


@pytest.mark.parametrize(
    ("setting", "given", "failed"), [("false", "true", "true"), ("true", "", "true"), ("true", "false", "false")]
)
def test_fail_on_rejected_wins_over_the_setting(runner, setting, given, failed):
    runner.repo.write({"ask.py": REJECTED, ".modelbump.toml": f"fail-on-rejected = {setting}\n"})
    done = runner.run("scan", {"fail-on-rejected": given})
    assert done.outputs["failed"] == failed
    assert "### Rejected requests" in done.summary


def test_a_baseline_spares_what_it_holds(runner):
    modelbump(runner.repo.root, "scan", "--format=json", "--output=known.json")
    done = runner.run("scan", {"fail-within": "30", "baseline": "known.json"})
    assert (done.outputs["failed"], "3 known, 0 new" in done.summary) == ("false", True)
    assert "There is no report none.json" in runner.run("scan", {"baseline": "none.json"}, code=2).log


def test_inputs_are_never_run(runner):
    folder = "-a $(echo >ran) `echo >ran`; b"
    runner.repo.write({f"{folder}/c.yaml": f"model: {RETIRED}\n", f"{folder}/d.yaml": f"model: {RETIRED}\n"})
    done = runner.run("scan", {"path": folder, "exclude": '"; echo >ran; "\nd.yaml\n'})
    assert "Scanned 1 file" in done.log
    assert not (runner.repo.root / "ran").exists()


@pytest.mark.parametrize(
    ("step", "name"),
    [
        *(("scan", name) for name in ("fail-within", "fail-on-rejected", "today", "open-pr")),
        ("propose", "branch-prefix"),
    ],
)
def test_a_bad_input_is_one_error(runner, step, name):
    [line] = runner.run(step, {name: "x\n::y"}, code=2).log.splitlines()
    assert line.startswith(f"::error title=ModelBump::{name}: ")


def test_opens_one_pull_request_of_safe_fixes(runner):
    assert runner.run("propose").outputs == {"pull-request": ADDRESS}
    [request] = runner.requests
    branch, hosted = request["headRefName"], runner.host.bare
    assert hosted.changed(branch) == ["app/llm.py"]
    assert hosted.show(branch, "app/llm.py") == FIXED
    assert hosted.git("log", "-1", "--format=%an", branch) == "github-actions[bot]"
    assert RETIRED in request["body"]
    assert runner.repo.current_branch() == "main"

    runner.repo.write({"more.py": PROJECT["app/llm.py"]})
    assert runner.run("propose").outputs == {"pull-request": ADDRESS}
    assert (len(runner.requests), hosted.branches()) == (1, ["main", branch])


@pytest.mark.parametrize(
    ("fields", "total"), [({"state": "CLOSED"}, 1), ({"state": "MERGED"}, 2), ({"isCrossRepository": True}, 2)]
)
def test_only_a_refusal_in_this_repository_stops_the_same_fixes(runner, fields, total):
    runner.run("propose")
    runner.change_requests(**fields)
    runner.run("propose")
    assert len(runner.requests) == total


def test_proposes_nothing_without_a_safe_fix(runner):
    assert "no safe fixes" in runner.run("propose", {"exclude": "app/"}).log
    assert runner.host.bare.branches() == ["main"]


def test_pushes_nothing_when_the_open_requests_cannot_be_listed(runner):
    (runner.programs / "refuse-list").touch()
    assert "HTTP 403" in runner.run("propose", code=2).log
    assert runner.host.bare.branches() == ["main"]


def test_recovers_from_a_push_that_got_no_request(runner):
    (runner.programs / "refuse-create").touch()
    runner.run("propose", code=2)
    (runner.programs / "refuse-create").unlink()
    assert runner.run("propose").outputs == {"pull-request": ADDRESS}


def test_a_failed_refresh_is_a_warning(repo, monkeypatch, capsys):
    calls = []
    monkeypatch.setattr(action, "run", lambda arguments: calls.append(arguments) or 2)
    monkeypatch.chdir(repo.root)
    for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("RUNNER_TEMP", str(repo.root.parent))
    monkeypatch.setenv("INPUT_UPDATE_REGISTRY", "true")
    assert (action.main("scan"), calls) == (0, [("registry", "update")])
    assert "::warning::The model data could not be refreshed" in capsys.readouterr().out
