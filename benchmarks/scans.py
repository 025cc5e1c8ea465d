"""`modelbump scan` beside llm-sunset and ripgrep, and beside itself on a tenth of the work."""

import re
import shutil
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks import subjects
from benchmarks.ratio import Ratio, best_of
from benchmarks.running import MODELBUMP, SCAN, run
from benchmarks.samples import SHAPES, TODAY, many_fixes, write
from registry.load import bundled_registry
from rewriters.files.model_ids import IdFinder

_SMALL, _LARGE = 500, 5000


def _race(ours: Sequence[str], theirs: Sequence[str], folder: Path, work: Path) -> list[float]:
    return best_of(partial(_seconds, ours, folder, work), partial(_seconds, theirs, folder, work))


def _seconds(command: Sequence[str], folder: Path, work: Path) -> float:
    return run(command, folder, work).seconds


def litellm(work: Path) -> Iterator[Ratio]:
    root = subjects.package(work, subjects.LITELLM)
    ours, theirs = _race(SCAN, subjects.peer(work), root, work)
    yield Ratio("litellm, against llm-sunset", ours, theirs, 1 / 3)
    yield Ratio("litellm, memory", run(SCAN, root, work).megabytes, 300, 1, "MB")


def plain_source(work: Path) -> Iterator[Ratio]:
    if not shutil.which("rg"):
        raise SystemExit("This benchmark needs ripgrep.")
    shapes = "|".join(map(re.escape, IdFinder(bundled_registry()).needles)).replace("\\ ", " ").replace("\\-", "-")
    search = ["rg", "--no-unicode", "--line-number", rf"(?:{shapes})[\w.-]*", "."]
    ours, theirs = _race(SCAN, search, subjects.plain_source(work), work)
    yield Ratio("100 MB of source, against ripgrep", ours, theirs, 5)


def application(work: Path) -> Iterator[Ratio]:
    for name in subjects.APPLICATIONS:
        ours, theirs = _race(SCAN, subjects.peer(work), subjects.package(work, name), work)
        yield Ratio(f"{name}, against llm-sunset", ours, theirs, 1)


def growth(work: Path) -> Iterator[Ratio]:
    """The patch is asked for, so that the edits are made as well as planned."""
    patch = [*MODELBUMP, "fix", "--diff", "--include-review", "--today", TODAY]
    for name, shape in {**SHAPES, "files with no finding": _quiet_files}.items():
        large, small = (write(work / "growth" / f"{name} {size}", shape(size)) for size in (_LARGE, _SMALL))
        more, fewer = best_of(partial(_seconds, patch, large, work), partial(_seconds, patch, small, work), rounds=3)
        yield Ratio(f"Ten times as much, {name}", more, fewer, 12)


def _quiet_files(size: int) -> dict[str, str]:
    text = "".join(f"def add_{number}(value):\n    return value + {number}\n\n\n" for number in range(50))
    return many_fixes(1) | {f"lib/part_{number // 100}/file_{number}.py": text for number in range(size * 4)}
