"""List a folder's files as git sees them, with or without git."""

from __future__ import annotations

import os
import subprocess
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, auto
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from registry.patterns import lazy_pattern
from registry.user_files.decoding import decode
from rewriters.files.build_output import BUILD_FOLDERS
from rewriters.files.env_files import is_env_file

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# Dependencies, and the folders that a tool keeps for itself.
FOREIGN_FOLDERS = frozenset(
    [
        ".git",
        ".hg",
        ".svn",
        "node_modules",
        "bower_components",
        "jspm_packages",
        ".yarn",
        ".pnpm-store",
        "vendor",
        "third_party",
        "Pods",
        ".venv",
        "venv",
        "site-packages",
        "__pypackages__",
        "__pycache__",
        ".tox",
        ".nox",
        ".eggs",
        ".mypy_cache",
        ".ruff_cache",
        ".pytest_cache",
        ".ipynb_checkpoints",
        ".next",
        ".nuxt",
        ".output",
        ".svelte-kit",
        ".turbo",
        ".cache",
        ".gradle",
        ".terraform",
        ".serverless",
        "cdk.out",
        "htmlcov",
    ]
)
# A virtual environment and Cargo's output can have any name, and hold one of these.
FOREIGN_MARKS = ("pyvenv.cfg", "CACHEDIR.TAG")
_MOST_IGNORED_ENTRIES = 5000  # looked at in one ignored folder, which may hold a whole data set
_CLOSED_FOLDER = lazy_pattern(rb"(?m)^warning: could not open directory '(.*)': ")


class State(Enum):
    TRACKED = auto()
    UNTRACKED = auto()
    SPARSE = auto()  # tracked, and git may have left it out of the work tree
    CLOSED = auto()  # a folder that cannot be opened; its name ends in a slash, or is empty


_STATES = {"?": State.UNTRACKED, "S": State.SPARSE}


def git_output(folder: Path, *arguments: str) -> bytes | None:
    done = _git(folder, *arguments)
    return done.stdout if done else None


def _git(folder: Path, *arguments: str) -> subprocess.CompletedProcess[bytes] | None:
    # A repository's own config can name a file-system monitor, which is a command that nobody asked to run.
    command = ["git", "-c", "core.fsmonitor=false", *arguments]
    in_english = {**os.environ, "LC_ALL": "C"}
    try:
        done = subprocess.run(
            command, cwd=folder, env=in_english, capture_output=True, stdin=subprocess.DEVNULL, check=False
        )
    except OSError:
        return None
    return done if done.returncode == 0 else None


def work_tree(folder: Path) -> Path | None:
    """The top of the repository that `folder` is part of. A folder that git ignores is part of none."""
    top = git_output(folder, "rev-parse", "--show-toplevel")
    if not top:
        return None
    root = Path(os.fsdecode(top.removesuffix(b"\n"))).resolve()
    return None if root != folder and git_output(folder, "check-ignore", ".") else root


def ignore_spec(lines: list[str]) -> GitIgnoreSpec:
    """Like git, pass over a pattern that means nothing."""
    from pathspec import GitIgnoreSpec  # slow to import, and most runs leave the patterns to git

    def is_pattern(line: str) -> bool:
        try:
            GitIgnoreSpec.from_lines([line])
        except ValueError:
            return False
        return True

    return GitIgnoreSpec.from_lines(filter(is_pattern, lines))


def read_patterns(path: Path) -> list[str]:
    try:
        return decode(path.read_bytes()).text.splitlines() if path.is_file() else []
    except OSError:
        return []


def list_files(folder: Path) -> Iterator[tuple[str, State]]:
    """Paths below `folder` that git does not ignore, and env files even if it does."""
    listed = work_tree(folder) and _git(folder, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
    if not listed:
        yield from _walk(folder)
        return
    yield from ((os.fsdecode(name), State.CLOSED) for name in _CLOSED_FOLDER.findall(listed.stderr))
    ignored = git_output(folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    for name in _names(ignored or b""):
        yield from _ignored_env_files(folder, name)
    submodules = (folder / ".gitmodules").exists()
    for entry in _names(listed.stdout):
        tag, name = entry[0], entry[2:]
        is_repository = name.endswith("/") or (submodules and os.path.lexists(folder / name / ".git"))
        if not is_repository:
            yield name, _STATES.get(tag, State.TRACKED)
        elif FOREIGN_FOLDERS.isdisjoint(name.split("/")) and not (folder / name).is_symlink():
            yield from ((f"{name.rstrip('/')}/{inner}", state) for inner, state in list_files(folder / name))


def _names(output: bytes) -> list[str]:
    return list(dict.fromkeys(os.fsdecode(output).split("\0")[:-1]))


def _ignored_env_files(top: Path, ignored: str) -> Iterator[tuple[str, State]]:
    """The ignored file if it is one, or those in the ignored folder, nearest first."""
    pending, budget = deque([ignored]), _MOST_IGNORED_ENTRIES
    while pending:
        path = pending.popleft()
        folders = path.split("/")[:-1]
        if not path.endswith("/"):
            yield from [(path, State.UNTRACKED)] if is_env_file(path) else []
        elif budget and FOREIGN_FOLDERS.isdisjoint(folders) and folders[-1] not in BUILD_FOLDERS:
            if any(os.path.lexists(top / path / mark) for mark in (".git", *FOREIGN_MARKS)):
                continue
            with suppress(OSError), os.scandir(top / path) as entries:
                for entry in islice(entries, budget):
                    pending.append(path + entry.name + ("/" if entry.is_dir(follow_symlinks=False) else ""))
                    budget -= 1


def _walk(top: Path) -> Iterator[tuple[str, State]]:
    pending: list[tuple[str, tuple[tuple[str, GitIgnoreSpec], ...]]] = [("", ())]
    while pending:
        prefix, rules = pending.pop()
        if patterns := read_patterns(top / prefix / ".gitignore"):
            rules = ((prefix, ignore_spec(patterns)), *rules)
        try:
            entries = list(os.scandir(top / prefix))
        except OSError:
            yield prefix, State.CLOSED
            continue
        if prefix and any(entry.name in FOREIGN_MARKS for entry in entries):
            continue
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False)
            path = prefix + entry.name + ("/" if is_folder else "")
            verdicts = (spec.check_file(path.removeprefix(base)).include for base, spec in rules)
            if next((verdict for verdict in verdicts if verdict is not None), False):
                yield from _ignored_env_files(top, path)
            elif not is_folder:
                yield path, State.UNTRACKED
            elif entry.name not in FOREIGN_FOLDERS:
                pending.append((path, rules))
