"""The commands that open the screen, in a pseudo-terminal."""

import os
import pty
import select
import subprocess
import sysconfig
import time
from pathlib import Path

import pytest

from tests.helpers.command import COMMAND, TODAY
from tests.helpers.hosting import ADDRESSES, Host, saved_text
from tests.helpers.repos import Repo
from tests.helpers.samples import FIXED

# Each key is pressed once the text before it has appeared.
COMMIT_SAFE_FIXES = [("RETIRED", "A"), ("Accepted", "c"), ("Replace ", "\r"), ("verify requests", "q")]


def drive(folder, args, steps, command=COMMAND, **env):
    """The exit code, and what was printed after the last key."""
    terminal, device = pty.openpty()
    env = os.environ | {"TERM": "xterm", "COLUMNS": "120", "LINES": "40"} | env
    process = subprocess.Popen([*command, *args], cwd=folder, env=env, stdin=device, stdout=device, stderr=device)
    try:
        for text, key in steps:
            read_until(terminal, lambda shown, text=text: text in shown)
            os.write(terminal, key.encode())
        shown = read_until(terminal, lambda _: process.poll() is not None)
        return process.returncode, shown
    finally:
        process.kill()
        process.wait()
        os.close(terminal)
        os.close(device)


def read_until(terminal, done):
    data, deadline = b"", time.monotonic() + 60
    while True:
        finished = done(data.decode(errors="replace"))
        if select.select([terminal], [], [], 0.05)[0]:
            data += os.read(terminal, 65536)
        elif finished:
            return data.decode(errors="replace")
        assert time.monotonic() < deadline, data.decode(errors="replace")[-2000:]


def test_the_summary_stays_in_the_terminal(project):
    code, shown = drive(project.root, ["fix", "--branch", "bump", *TODAY], COMMIT_SAFE_FIXES)
    assert (code, project.show("bump", "app/llm.py")) == (0, FIXED)
    assert "Committed 1 fix to the branch bump" in shown


def test_the_installed_command_goes_from_start_to_pull_request(project, monkeypatch):
    host = Host(project, monkeypatch)
    host.install("gh")
    installed = [Path(sysconfig.get_path("scripts"), "modelbump")]
    steps = [*COMMIT_SAFE_FIXES[:-1], ("The check passed", "p"), ("Pushed, and opened", "q")]
    code, shown = drive(project.root, ["fix", "--branch", "bump", "--check", "echo ok", *TODAY], steps, installed)
    assert (code, project.current_branch(), host.bare.show("bump", "app/llm.py")) == (0, "bump", FIXED)
    assert f"Pushed, and opened {ADDRESSES['gh']}" in shown
    assert "`echo ok` **passed**" in saved_text(project)


def test_quitting_stops_the_check_and_removes_its_worktree(project):
    args = ["fix", "--branch", "bump", "--no-switch", "--check", "echo started-$((1+1)); sleep 600", *TODAY]
    code, shown = drive(project.root, args, [*COMMIT_SAFE_FIXES[:-1], ("started-2", "q")])
    assert (code, len(project.git("worktree", "list").splitlines())) == (1, 1)
    assert "The check did not finish" in shown


def test_a_taken_branch_name_is_refused_before_the_review(project):
    code, shown = drive(project.root, ["fix", "--branch", "main"], [])
    assert code == 2
    assert shown.startswith("modelbump: The branch main already exists")


@pytest.fixture
def temporary(tmp_path):
    (tmp_path / "temporary").mkdir()
    return tmp_path / "temporary"


def test_the_demo_is_kept_after_a_commit(tmp_path, temporary):
    code, shown = drive(tmp_path, ["demo"], COMMIT_SAFE_FIXES, TMPDIR=str(temporary))
    (folder,) = temporary.iterdir()
    assert (code, Repo(folder).current_branch()) == (0, "modelbump/2026-12-25")
    assert f"The sample project is in {folder.resolve()}" in shown


def test_the_demo_leaves_nothing_otherwise(tmp_path, temporary):
    code, shown = drive(tmp_path, ["demo"], [("RETIRED", "q")], TMPDIR=str(temporary))
    assert (code, list(temporary.iterdir())) == (0, [])
    assert "Nothing was committed." in shown
