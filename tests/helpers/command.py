"""Runs a `modelbump` command line, with no terminal."""

import os
import subprocess
import sys
from contextlib import chdir
from functools import partial

from click.testing import CliRunner

from modelbump_tui.cli.root import run

COMMAND = [sys.executable, "-m", "modelbump_tui"]
TODAY = ["--today", "2026-12-25"]


def modelbump(folder, *args, code=0, env=None, command=None):
    """`scan` and `fix` get a fixed day, which `args` can override.

    Starting Python costs far more than a short run, so the line runs in the test's own process. With a `command` or
    an `env` it gets a new one, since both can change how Python starts.
    """
    dated = [args[0], *TODAY, *args[1:]] if args and args[0] in ("scan", "fix") else args
    arguments = [os.fspath(argument) for argument in dated]
    if command or env:
        done = _in_a_new_process(folder, [*(command or COMMAND), *arguments], env or {})
    else:
        done = _in_this_process(folder, arguments)
    done.out, done.err = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
    assert "Traceback" not in done.err, done.err
    assert done.returncode == code, done.out + done.err
    return done


# Always in a new process, as a user runs it. The end-to-end tests use this.
modelbump_process = partial(modelbump, command=COMMAND)


def _in_a_new_process(folder, command, env):
    return subprocess.run(command, cwd=folder, env=os.environ | env, stdin=subprocess.DEVNULL, capture_output=True)


def _in_this_process(folder, arguments):
    with chdir(folder), CliRunner().isolation() as (stdout, stderr, _):
        code = run(arguments)
        return subprocess.CompletedProcess(arguments, code, stdout.getvalue(), stderr.getvalue())
