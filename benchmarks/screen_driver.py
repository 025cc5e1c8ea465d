"""The real review, headless in a process of its own, pressing the keys that it is sent."""

import asyncio
import multiprocessing
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

from textual.events import Key
from textual.keys import key_to_character

from benchmarks.samples import TODAY
from modelbump_tui.apply.finish import Finish
from modelbump_tui.git.checkout import Checkout
from modelbump_tui.review.session import Workbench
from modelbump_tui.ui.app import ReviewApp
from registry.model import Calendar
from rewriters.engine import Survey
from rewriters.options import Options

_SIZE = (140, 40)
_QUIET_SECONDS = 0.04  # more than two of Textual's frames
_BEAT_SECONDS = 0.002


@dataclass(frozen=True)
class Cost:
    cpu: float  # seconds a key, in all threads, until its frame is drawn and its work is done
    stall: float  # the longest that the event loop kept a timer waiting; 0 unless it was watched


Press = Callable[[Sequence[str], bool], Cost]
"""Takes keys as Textual names them, and whether to watch for stalls, which itself takes CPU time."""


@contextmanager
def open_review(root: Path) -> Iterator[Press]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(root, theirs))
    process.start()
    theirs.close()

    def press(keys: Sequence[str], watch: bool) -> Cost:
        ours.send((keys, watch))
        cost: Cost = ours.recv()
        return cost

    try:
        press([], False)  # waits for the scan
        yield press
    finally:
        process.kill()
        process.join()


def _serve(root: Path, pipe: Connection) -> None:
    asyncio.run(_review(root, pipe))


async def _review(root: Path, pipe: Connection) -> None:
    scan = partial(Survey, [root], Options(Calendar(date.fromisoformat(TODAY))))
    app = ReviewApp(root.name, partial(Workbench, scan, Checkout.open(root)), Finish())
    async with app.run_test(size=_SIZE):
        while not app.review:
            if app.failure:
                raise app.failure
            await asyncio.sleep(_QUIET_SECONDS)
        await _settle(app)
        while True:
            keys, watch = await asyncio.to_thread(pipe.recv)
            pipe.send(await _press(app, keys, watch))


async def _press(app: ReviewApp, keys: Sequence[str], watch: bool) -> Cost:
    """Not through the Pilot, whose own work on each key would pad both sides alike."""
    delays = [0.0]
    heart = asyncio.create_task(_beat(delays)) if watch else None
    start = time.process_time()
    for key in keys:
        app.post_message(Key(key, key_to_character(key)))
        await _settle(app)
    if heart:
        heart.cancel()
    return Cost((time.process_time() - start) / max(len(keys), 1), max(delays))


async def _beat(delays: list[float]) -> None:
    while True:
        due = time.perf_counter() + _BEAT_SECONDS
        await asyncio.sleep(_BEAT_SECONDS)
        delays.append(time.perf_counter() - due)


async def _settle(app: ReviewApp) -> None:
    while True:
        before = time.process_time()
        await asyncio.sleep(_QUIET_SECONDS)
        if time.process_time() - before < _QUIET_SECONDS / 8 and not app.workers and not _is_planning(app):
            return


def _is_planning(app: ReviewApp) -> bool:
    """While git runs, this process is idle and yet not done."""
    return bool(getattr(app.screen, "is_planning", False))
