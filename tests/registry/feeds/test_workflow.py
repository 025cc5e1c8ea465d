"""The daily workflow's script, against a local remote and a stand-in for `gh`."""

import os
import re
import shutil
import subprocess
import textwrap
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="needs bash")

WORKFLOW = (Path(__file__).parents[3] / ".github" / "workflows" / "refresh.yml").read_text(encoding="utf-8")
SCRIPT = textwrap.dedent(re.search(r"run: \|\n((?: {10}.*\n|\n)+)", WORKFLOW)[1])
GH = """
gh() {
  case "$1 $2" in
    "pr list") if [ -e "$RUNNER_TEMP/calls" ]; then echo 7; fi ;;
    "pr "*) echo "$2" >> "$RUNNER_TEMP/calls" ;;
  esac
}
"""
ROWS = "registry/data/rows.csv"


def git(folder, *args):
    return subprocess.run(["git", *args], cwd=folder, capture_output=True, text=True, check=True).stdout


@pytest.fixture
def day(repo, tmp_path):
    """Runs the script in a fresh clone that holds a draft. Gives the calls to `gh` so far, and the branch's rows."""
    repo.commit({ROWS: "old\n"})
    (tmp_path / "report.txt").write_text("1 model changed.\n")

    def run(rows):
        clone, calls = tmp_path / "clone", tmp_path / "calls"
        shutil.rmtree(clone, ignore_errors=True)
        git(tmp_path, "clone", "--branch", "main", "project", "clone")
        (clone / ROWS).write_text(rows)
        env = os.environ | {"BRANCH": "refresh", "RUNNER_TEMP": str(tmp_path)}
        subprocess.run(["bash", "-ec", GH + SCRIPT], cwd=clone, env=env, check=True)
        if not calls.exists():
            return None
        return calls.read_text().split(), git(tmp_path / "project", "show", f"refresh:{ROWS}")

    return run


def test_one_pull_request_is_opened_and_kept_current(day, tmp_path):
    assert day("old\n") is None
    assert day("new\n") == (["create"], "new\n")
    assert day("new\n") == (["create"], "new\n")
    assert day("newer\n") == (["create", "edit"], "newer\n")
    assert "\n    1 model changed." in (tmp_path / "body.md").read_text()


def test_a_reviewers_commit_is_not_overwritten(day, repo, tmp_path):
    day("new\n")
    git(tmp_path / "project", "switch", "refresh")
    repo.commit({ROWS: "corrected\n"})
    git(tmp_path / "project", "switch", "main")
    assert day("newer\n") == (["create"], "corrected\n")
