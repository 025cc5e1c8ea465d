"""Leaves a project as a `--write` that was killed between two files does, with no process to kill."""

from contextlib import suppress
from unittest.mock import patch

from modelbump_tui.apply.journal import Staging
from tests.helpers.command import modelbump

CALLER = """\
from openai import OpenAI
from settings import MODEL
OpenAI().chat.completions.create(model=MODEL, messages=[], max_tokens=5)
"""
ONE_FIX = {"settings.py": b'MODEL = "gpt-4o"\n', "x.py": CALLER.encode(), "y.py": CALLER.encode()}


class _Killed(BaseException):
    pass


def kill_after(moves, root, *args):
    """Runs `modelbump fix`. After that many files have been replaced, no other is, and none is put back."""
    move_in, left = Staging.move_in, iter(range(moves))

    def move_or_die(*arguments):
        if next(left, None) is None:
            raise _Killed
        move_in(*arguments)

    with patch.object(Staging, "move_in", move_or_die), suppress(_Killed):
        modelbump(root, "fix", *args)
