"""Runs a program that the user asked for with the user's own input and output, and ends all that it started."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress

from modelbump_tui.system import processes, signals
from rewriters.options import InputError

_SECONDS_TO_TIDY_UP = 5
_STDERR = 2


def find_program(command: Sequence[str]) -> str | Sequence[str]:
    """One word that names no program and has a space in it is a line for the shell. Raises InputError."""
    if program := shutil.which(command[0]):
        return [program, *command[1:]] if sys.platform == "win32" else command  # there `npm` is `npm.cmd`
    if len(command) == 1 and " " in command[0].strip():
        return command[0]
    raise InputError(f"{command[0]} is not a program that can be run. Check its name, and that it is on your PATH.")


def run_attached(command: str | Sequence[str], environment: Mapping[str, str], *, to_stderr: bool) -> int | None:
    """The exit status, or None if we were asked to stop. The program then gets the same signal, and time to end."""
    with ExitStack() as cleanup:
        with signals.uninterrupted():
            try:
                process = subprocess.Popen(
                    command,
                    shell=isinstance(command, str),
                    env=environment,
                    stdout=_STDERR if to_stderr else None,
                    start_new_session=True,
                )
            except OSError as error:
                raise InputError(f"The command could not be started: {error.strerror}.") from None
            cleanup.callback(processes.end, process, has_group=True)
        try:
            return process.wait()
        except KeyboardInterrupt:
            if sys.platform != "win32":  # there the console gives Ctrl-C to every process
                with suppress(OSError):
                    os.killpg(process.pid, signals.received())
            with suppress(subprocess.TimeoutExpired, KeyboardInterrupt):
                process.wait(_SECONDS_TO_TIDY_UP)
            return None
