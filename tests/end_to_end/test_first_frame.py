"""What stands before the first frame, and what is checked behind it."""

import json
import os
import pty
import subprocess
import sys

import pytest

from modelbump_tui.config.model_data import store_path
from tests.end_to_end.test_terminal import drive, read_until
from tests.helpers.command import COMMAND, TODAY
from tests.helpers.samples import SAFE

# Stops where the scan's thread would begin, which is after the first frame.
NAME_MODULES = """
import json, os, sys
from modelbump_tui.__main__ import main
from modelbump_tui.cli.fix_review import ScreenJob

def name_modules(*_):
    with open(os.environ["MODULES"], "w") as file:
        json.dump(list(sys.modules), file)
    os._exit(0)

ScreenJob._start = name_modules
main()
"""
SLOW = (
    *(
        "git",
        "libcst",
        "tree_sitter",
        "modelbump_tui.config.resolve",
        "modelbump_tui.config.model_data",
        "modelbump_tui.review.decisions",
    ),
    *("modelbump_tui.ui.screens.review", "rewriters.engine", "rewriters.results"),
)


@pytest.fixture
def project(repo):
    repo.commit({"a.py": SAFE})
    return repo


def test_the_first_frame_waits_for_no_slow_import(project, tmp_path):
    listing = tmp_path / "modules.json"
    code, _ = drive(project.root, ["fix"], [], [sys.executable, "-c", NAME_MODULES], MODULES=str(listing))
    imported = set(json.loads(listing.read_text()))
    assert (code, "modelbump_tui.ui.screens.scan" in imported, imported & set(SLOW)) == (0, True, set())


def with_stderr_piped(folder, until=None):
    """The exit code, the terminal's text and stderr."""
    terminal, device = pty.openpty()
    streams = {"stdin": device, "stdout": device, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "fix", *TODAY], cwd=folder, env=os.environ | {"TERM": "xterm"}, **streams) as run:
        try:
            shown = ""
            if until:
                shown = read_until(terminal, lambda text: until in text)
                os.write(terminal, b"q")
            shown += read_until(terminal, lambda _: run.poll() is not None)
            return run.returncode, shown, run.stderr.read().decode()
        finally:
            run.kill()
            os.close(terminal)
            os.close(device)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda repo: repo.git("config", "--unset", "user.email"), "git has no identity"),
        (lambda repo: repo.git("checkout", "--orphan", "empty"), "has no commits"),
        (lambda repo: repo.write({".modelbump.toml": "soon-days = ["}), ".modelbump.toml"),
    ],
    ids=["identity", "head", "settings"],
)
def test_a_late_check_is_still_one_message_and_no_review(project, spoil, message):
    spoil(project)
    code, shown, errors = with_stderr_piped(project.root)
    assert (code, errors.count("\n"), errors[:11], "RETIRED" in shown) == (2, 1, "modelbump: ", False)
    assert message in errors


def test_a_warning_outlasts_the_screen_which_is_not_drawn_on_stderr(project):
    store_path().parent.mkdir(parents=True)
    store_path().write_text("damaged")
    code, _, errors = with_stderr_piped(project.root, until="RETIRED")
    assert (code, errors.count("\n"), errors[:11], "bundled data is used" in errors) == (0, 1, "modelbump: ", True)


@pytest.mark.parametrize("line", ["missing", "--model a,,b?", "--to gpt-4=gpt-4-0314", "--registry no.toml"])
def test_a_typing_mistake_opens_no_screen(project, line):
    code, shown = drive(project.root, ["fix", *line.split(), *TODAY], [])
    assert (code, shown[:11], "\x1b" in shown) == (2, "modelbump: ", False)


def test_the_demo_does_not_promise_to_keep_decisions(tmp_path):
    steps = [("RETIRED", "y"), ("Accepted", "q"), ("The sample project is deleted", "y")]
    assert drive(tmp_path, ["demo"], steps, TMPDIR=str(tmp_path))[0] == 0
