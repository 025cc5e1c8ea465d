"""What the scans are timed on, and against. Packages are downloaded once, and never installed or run."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from itertools import count
from pathlib import Path

from benchmarks.running import SCAN
from benchmarks.samples import many_fixes, write

LITELLM = "litellm==1.114.2"
LITELLM_WITH_DASHBOARD = "litellm==1.115.1"  # it also has 15 MB of minified scripts
LANGROID = "langroid==0.69.16"  # small, but its objects travel far
KHOJ = "khoj==1.21.0"
EARLIER_COMMIT = "d9dd8db"
_PEER = "llm-sunset==0.3.1"
_SOURCE_BYTES = 100_000_000
_PLANTED = 36


def package(work: Path, requirement: str) -> Path:
    root = work / requirement.replace("==", "-")
    if not root.exists():
        flags = ["--quiet", "--no-deps", "--only-binary=:all:", "--ignore-requires-python"]
        wheels = work / "wheels" / root.name
        subprocess.run([sys.executable, "-m", "pip", "download", *flags, "--dest", wheels, requirement], check=True)
        shutil.unpack_archive(next(wheels.glob("*.whl")), wheels / "unpacked", "zip")
        (wheels / "unpacked").rename(root)
    return root


def peer(work: Path) -> list[str]:
    """The command, from an environment of its own."""
    program = work / "peer" / "bin" / "llm-sunset"
    if not program.exists():
        venv.create(work / "peer", with_pip=True)
        subprocess.run([program.with_name("pip"), "install", "--quiet", _PEER], check=True)
    return [str(program), "scan", "--offline", "--no-fail", "."]


def earlier_scan(work: Path) -> list[str]:
    """The scan of an earlier commit, run with this environment's libraries."""
    root, archive = work / EARLIER_COMMIT, work / f"{EARLIER_COMMIT}.zip"
    if not root.exists():
        repository = Path(__file__).parent.parent
        subprocess.run(["git", "-C", repository, "archive", "--output", archive, EARLIER_COMMIT], check=True)
        shutil.unpack_archive(archive, root)
    return ["env", f"PYTHONPATH={root}", *SCAN]


def plain_source(work: Path) -> Path:
    """Copies of this Python's standard library, and a few dozen calls of retired models."""
    root, library = work / "plain-source", Path(sysconfig.get_path("stdlib"))
    if root.exists():
        return root
    modules = [file for file in sorted(library.rglob("*.py")) if "site-packages" not in file.parts]
    draft, size = work / "plain-source-draft", 0
    write(draft, many_fixes(_PLANTED))
    for copy in count():
        for file in modules:
            target = draft / f"copy_{copy}" / file.relative_to(library)
            target.parent.mkdir(parents=True, exist_ok=True)
            size += target.write_bytes(file.read_bytes())
            if size >= _SOURCE_BYTES:
                return draft.rename(root)
    raise AssertionError
