"""Writing to whatever stdout and stderr turn out to be: a terminal, a closed pipe, a file in any encoding."""

import codecs
import errno
import io
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

import click

from modelbump_tui.text.printable import printable_lines
from rewriters.options import InputError

_PLAIN = {"→": "->", "·": "|", "…": "...", "█": "#"}
_NARROWEST, _WIDEST = 40, 120


def tolerate_any_encoding() -> None:
    codecs.register_error("modelbump", _spell_plainly)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="modelbump")


def has_terminal() -> bool:
    return _is_terminal(sys.stdin) and _is_terminal(sys.stdout) and os.environ.get("TERM") != "dumb"


def width(*, aside: bool = False) -> int | None:
    """Where to wrap long sentences. A pipe or a file gets each on one line, for grep."""
    if not _is_terminal(sys.stderr if aside else sys.stdout):
        return None
    return min(max(shutil.get_terminal_size().columns, _NARROWEST), _WIDEST)


def say(report: str, *, aside: bool = False) -> None:
    """Print a finished report, on stderr if it is an `aside`."""
    stream = sys.stderr if aside else sys.stdout
    if stream is None:
        return
    coloured = _is_terminal(stream) and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    with _writing_to(stream):
        click.echo(report, file=stream, nl=False, color=coloured)


def say_bytes(data: bytes) -> None:
    """Exact bytes for a pipe or a file. A terminal gets text that cannot steer it."""
    if sys.stdout is None or _is_terminal(sys.stdout):
        say(printable_lines(data.decode(errors="replace")))
        return
    with _writing_to(sys.stdout):
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()


def complain(message: str) -> None:
    with suppress(InputError):  # stderr itself is broken
        say(f"modelbump: {printable_lines(message)}\n", aside=True)


def discard(stream: TextIO) -> None:
    """For a stream that has failed. Python flushes once more on exit, and would report the same failure."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


@contextmanager
def _writing_to(stream: TextIO) -> Iterator[None]:
    """A reader that has left, such as `head`, is no error and must not change the exit code."""
    try:
        yield
    except OSError as error:
        discard(stream)
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows reports a closed pipe as EINVAL
            raise InputError(f"Could not write the output: {error.strerror}.") from None


def _spell_plainly(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    text = "".join(_PLAIN.get(char, char) for char in error.object[error.start : error.end])
    return text.encode("ascii", "backslashreplace").decode(), error.end
