"""One line on a terminal's stderr that says what a long run is doing."""

import os
import sys
import time

from modelbump_tui.cli import console
from modelbump_tui.text.printable import printable

_QUIET_SECONDS = 0.5  # a short run shows nothing
_SECONDS_BETWEEN = 0.1


class ProgressLine:
    def __init__(self, *, is_eager: bool = False) -> None:
        """An eager one shows every text at once, for steps that are few and may each be long."""
        self._is_eager = is_eager
        self._is_wanted = sys.stderr is not None and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._due = time.monotonic() + _QUIET_SECONDS
        self._width = 0

    def __enter__(self) -> "ProgressLine":
        return self

    def __exit__(self, *_: object) -> None:
        if self._width:
            console.say(f"\r{' ' * self._width}\r", aside=True)

    def show(self, text: str) -> None:
        if not self._is_wanted or (time.monotonic() < self._due and not self._is_eager):
            return
        self._due = time.monotonic() + _SECONDS_BETWEEN
        # A line that wraps cannot be overwritten. In ASCII, its length is its width.
        line = printable(text).expandtabs(1).encode("ascii", "replace").decode()[-max(_columns() - 1, 1) :]
        console.say(f"\r{line:{self._width}}", aside=True)
        self._width = len(line)


def _columns() -> int:
    try:
        return os.get_terminal_size(sys.stderr.fileno()).columns or 80
    except OSError:
        return 80
