"""List a folder's files as git sees them, with or without git."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from rewriters.files.env_files import is_env_file
from rewriters.source import Source

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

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
        "dist",
        "build",
        "target",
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
        "coverage",
        "htmlcov",
    ]
)


def git_output(folder: Path, *arguments: str) -> bytes | None:
    # A repository's own config can name a file-system monitor, which is a command that nobody asked to run.
    command = ["git", "-c", "core.fsmonitor=false", *arguments]
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    except OSError:
        return None
    return done.stdout if done.returncode == 0 else None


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
        return Source(path.name, path.read_bytes()).text.splitlines() if path.is_file() else []
    except OSError:
        return []


def list_files(folder: Path, unreadable: list[Path]) -> Iterator[str]:
    """Paths below `folder` that git does not ignore, and env files even if it does."""
    listed = git_output(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    if listed is None or work_tree(folder) is None:
        yield from _walk(folder, unreadable)
        return
    ignored = git_output(folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    yield from filter(is_env_file, _names(ignored or b""))
    submodules = (folder / ".gitmodules").exists()
    for name in _names(listed):
        is_repository = name.endswith("/") or (submodules and os.path.lexists(folder / name / ".git"))
        if not is_repository:
            yield name
        elif FOREIGN_FOLDERS.isdisjoint(name.split("/")) and not (folder / name).is_symlink():
            yield from (f"{name.rstrip('/')}/{inner}" for inner in list_files(folder / name, unreadable))


def _names(output: bytes) -> list[str]:
    return list(dict.fromkeys(os.fsdecode(output).split("\0")[:-1]))


def _walk(top: Path, unreadable: list[Path]) -> Iterator[str]:
    pending: list[tuple[str, tuple[tuple[str, GitIgnoreSpec], ...]]] = [("", ())]
    while pending:
        prefix, rules = pending.pop()
        if patterns := read_patterns(top / prefix / ".gitignore"):
            rules = ((prefix, ignore_spec(patterns)), *rules)
        try:
            entries = list(os.scandir(top / prefix))
        except OSError:
            unreadable.append(top / prefix)
            continue
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False)
            path = prefix + entry.name + ("/" if is_folder else "")
            verdicts = (spec.check_file(path.removeprefix(base)).include for base, spec in rules)
            if next((verdict for verdict in verdicts if verdict is not None), False) and not is_env_file(path):
                continue
            if not is_folder:
                yield path
            elif entry.name not in FOREIGN_FOLDERS:
                pending.append((path, rules))
