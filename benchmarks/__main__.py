"""`python -m benchmarks [NAME]...` prints each measurement beside its baseline and its target.

Programs run from compiled bytecode, with their files in the system's cache. ModelBump keeps no cache of its own. Keys
are pressed in the real review, headless, and cost the CPU time of all threads until the frame is drawn. The ratios for
languages include starting the program; tests/properties/test_scaling.py leaves that out.
"""

import argparse
import os
import platform
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from benchmarks import scans
from benchmarks.ratio import Ratio
from benchmarks.screen_keys import large_review
from benchmarks.screen_start import first_screen

_BENCHMARKS: dict[str, Callable[[Path], Iterable[Ratio]]] = {
    "litellm": scans.litellm,
    "memory": scans.memory,
    "langroid": scans.langroid,
    "source": scans.plain_source,
    "application": scans.application,
    "growth": scans.growth,
    "languages": scans.languages,
    "first-screen": first_screen,
    "review": large_review,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Exits 1 if a target is missed.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(_BENCHMARKS)}; all by default")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the downloads here, outside any repository")
    asked = parser.parse_args()
    if unknown := set(asked.names) - set(_BENCHMARKS):
        parser.error(f"there is no benchmark {min(unknown)}")
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    missed = 0
    with tempfile.TemporaryDirectory(prefix="modelbump-benchmarks-") as temporary:
        work = (asked.keep or Path(temporary)).resolve()
        work.mkdir(parents=True, exist_ok=True)
        for ratio in (ratio for name in asked.names or _BENCHMARKS for ratio in _BENCHMARKS[name](work)):
            missed += not ratio.holds
            figures = f"{ratio.measured:8.4g} / {ratio.baseline:<8.4g} {ratio.unit:2} = {ratio.value:5.2f}"
            verdict = "holds" if ratio.holds else "MISSED"
            print(f"{ratio.name:70} {figures}  at most {ratio.limit:<5.3g} {verdict}", flush=True)
    return int(missed > 0)


if __name__ == "__main__":
    raise SystemExit(main())
