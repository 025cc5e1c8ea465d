"""Ctrl-C, `kill` and a closed terminal all end a run in one way: by KeyboardInterrupt, so that it tidies up."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
# `timeout`, `uv run` and shells pass on a signal that we have had already.
_ECHO_SECONDS = 1


@dataclass
class _State:
    number: int = 0
    since: float = 0
    is_deferring: bool = False
    is_pending: bool = False


_state = _State()


def watch_signals() -> None:
    """A signal that was ignored at the start, as under `nohup`, stays ignored."""
    watched = [number for number in _SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    for number in watched:
        signal.signal(number, _stop)
    if sys.platform != "win32":  # a forked worker has nothing to tidy up
        os.register_at_fork(after_in_child=lambda: [signal.signal(number, signal.SIG_DFL) for number in watched])


def end_at_once_on_signals(busy: threading.Lock) -> None:
    """For a server, whose read of stdin would outlast a KeyboardInterrupt. Work under `busy` ends first."""

    def end(number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # a second signal does not wait
        with busy:
            os._exit(128 + number)

    for number in _SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, end)


def was_asked() -> bool:
    """For threads, which the KeyboardInterrupt does not reach."""
    return bool(_state.number)


def received() -> int:
    return _state.number or signal.SIGINT


def exit_code() -> int:
    return 128 + received()


@contextmanager
def uninterrupted() -> Iterator[None]:
    """A first signal takes effect after the block. A second does not wait."""
    if _state.is_deferring or threading.current_thread() is not threading.main_thread():
        yield
        return
    _state.is_deferring = True
    try:
        yield
    finally:
        _state.is_deferring = False
    if _state.is_pending:
        _interrupt()


def _stop(number: int, _frame: object) -> None:
    if _state.number:
        if time.monotonic() - _state.since > _ECHO_SECONDS:
            _interrupt()
        return
    _state.number, _state.since, _state.is_pending = number, time.monotonic(), True
    if asyncio := sys.modules.get("asyncio"):
        # Between two callbacks, so that the screen is not torn down in the middle of drawing.
        with suppress(RuntimeError, AttributeError):  # no loop is running, or the module is still loading
            asyncio.get_running_loop().call_soon_threadsafe(_interrupt)
            return
    if not _state.is_deferring:
        _interrupt()


def _interrupt() -> None:
    _state.is_pending = False
    raise KeyboardInterrupt
