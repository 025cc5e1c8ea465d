"""Runs a program that the user asked for, and hands over its output line by line."""

import os
import re
import shlex
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import field
from pathlib import Path
from queue import Empty, Queue
from typing import IO

from modelbump_tui.system import signals
from registry.records import record

_TERMINAL_CODES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b[()][A-Z0-9]")
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")
_LONGEST_LINE = 65_536
_POLL_SECONDS = 0.1
_SECONDS_TO_END = 3


@record
class Watcher:
    """Whoever waits for the program."""

    show: Callable[[str], None]
    stop: threading.Event = field(default_factory=threading.Event)
    has_screen: bool = False  # if so, nothing may ask for a password on the terminal

    @property
    def wants_stop(self) -> bool:
        return self.stop.is_set() or signals.was_asked()


def command_line(*words: str) -> str:
    """As the user would type it in this system's shell."""
    if sys.platform == "win32":
        return " ".join(word if re.fullmatch(r"[\w./:\\=-]+", word) else f'"{word}"' for word in words)
    return shlex.join(words)


def without_credentials(text: str) -> str:
    return _CREDENTIALS.sub("", text)


def run(
    command: str | Sequence[str],
    folder: Path,
    watcher: Watcher,
    *,
    environment: Mapping[str, str] | None = None,
    may_prompt: bool = False,
) -> tuple[int | None, list[str]]:
    """The exit status, which is None if it was stopped, and the last lines. A string goes to the shell."""
    if watcher.wants_stop:
        return None, []
    apart = watcher.has_screen or not may_prompt
    with ExitStack() as cleanup:
        with signals.uninterrupted():
            process = subprocess.Popen(
                command,
                shell=isinstance(command, str),
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=apart,
            )
            cleanup.callback(end, process, apart)
        return _follow(process, apart, watcher)


def _follow(process: subprocess.Popen[bytes], has_group: bool, watcher: Watcher) -> tuple[int | None, list[str]]:
    lines: Queue[bytes] = Queue(1000)
    threading.Thread(target=_read, args=(process.stdout, lines), daemon=True).start()
    last: list[str] = []
    while not watcher.wants_stop:
        ended = process.poll() is not None
        if ended and has_group:
            _signal(process, has_group)  # what it left running would hold the pipe open
        try:
            raw = lines.get(timeout=_POLL_SECONDS * (5 if ended else 1))
        except Empty:
            if ended:
                return process.returncode, last
            continue
        if raw:
            last = [*last[-19:], _clean(raw)]
            watcher.show(last[-1])
        elif _has_ended(process, _POLL_SECONDS):
            return process.returncode, last
    return None, last


def end(process: subprocess.Popen[bytes], has_group: bool) -> None:
    """Ask it and all that it started to end, and then make them."""
    _signal(process, has_group)
    try:
        _has_ended(process, _SECONDS_TO_END)
    finally:
        _signal(process, has_group, force=True)
        process.wait()


def _read(stream: IO[bytes], lines: Queue[bytes]) -> None:
    with stream:
        while line := stream.readline(_LONGEST_LINE):
            lines.put(line)
    lines.put(b"")


def _clean(raw: bytes) -> str:
    """A progress bar redraws its line, and only the last drawing counts."""
    text = _TERMINAL_CODES.sub("", raw.decode(errors="replace")).rstrip()
    return without_credentials(text.rpartition("\r")[2])


def _has_ended(process: subprocess.Popen[bytes], seconds: float) -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    return process.returncode is not None


def _signal(process: subprocess.Popen[bytes], has_group: bool, *, force: bool = False) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            if process.poll() is None:  # ending the shell alone would leave its command running
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
            process.kill()
        elif has_group:
            os.killpg(process.pid, signal.SIGKILL if force else signal.SIGTERM)
        else:
            process.send_signal(signal.SIGKILL if force else signal.SIGTERM)
