"""`modelbump demo`: the review, on a sample repository."""

import shutil
import tempfile
from pathlib import Path

import click

from modelbump_tui.apply.finish import Finish
from modelbump_tui.cli import console
from modelbump_tui.cli.fix_review import ScreenJob
from modelbump_tui.text.printable import printable
from registry.model import Calendar
from rewriters.options import InputError, Options

_EXAMPLES = """\b
Example:
  modelbump demo
"""


@click.command(epilog=_EXAMPLES)
def demo() -> int:
    """Try the review on a throw-away sample project.

    The project is made in a temporary folder. It is kept if you commit, so that you can read the branch.
    """
    if not console.has_terminal():
        raise InputError("The demo opens the review screen, which needs a terminal.")
    if shutil.which("git") is None:
        raise InputError("The demo needs git, which is not installed or not on PATH.")

    from modelbump_tui.cli.fix_unattended import conclude
    from modelbump_tui.demo import DEMO_DAY, create_demo

    folder = Path(tempfile.mkdtemp(prefix="modelbump-demo-")).resolve()
    outcome = None
    try:
        create_demo(folder)
        outcome = ScreenJob(folder, lambda: Options(Calendar(DEMO_DAY)), Finish()).review(is_demo=True)
    finally:
        if outcome is None or outcome.branch is None:
            shutil.rmtree(folder, ignore_errors=True)
    if outcome and outcome.branch:
        console.say(f"\nThe sample project is in {printable(str(folder))}. Delete it when you are done.\n")
    console.say("Run `modelbump fix` in a project of your own to do the same there.\n")
    return conclude(outcome)
