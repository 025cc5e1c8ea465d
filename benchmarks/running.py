"""Run a command as a user would, and measure it. It needs POSIX."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.samples import TODAY

MODELBUMP = [sys.executable, "-P", "-m", "modelbump_tui"]
SCAN = [*MODELBUMP, "scan", "--format", "json", "--today", TODAY]


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float  # in all threads, with the time in the kernel
    megabytes: float  # the most that it held in memory


def environment(work: Path) -> dict[str, str]:
    """Programs run from compiled bytecode, as installed ones do; the first round writes it. Nothing else is cached."""
    kept = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return kept | {"PYTHONPYCACHEPREFIX": str(work / "bytecode"), "XDG_DATA_HOME": str(work / "data")}


def run(command: Sequence[str], folder: Path, work: Path) -> Run:
    start = time.perf_counter()
    with (work / "output").open("wb") as output:
        process = subprocess.Popen(
            command, cwd=folder, env=environment(work), stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    _, status, usage = os.wait4(process.pid, 0)
    seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{command[0]} failed: {(work / 'output').read_text(errors='replace')[-1000:]}")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Run(seconds, usage.ru_utime + usage.ru_stime, megabytes)
