"""How git stores a work tree's files, which `git apply` expects a patch to follow."""

import os
from collections.abc import Iterable
from pathlib import Path

from modelbump_tui.git.runner import Git, GitError, joined
from registry.records import record
from rewriters.files.listing import git_output


@record
class Storage:
    """The defaults hold outside a repository."""

    algorithm: str = "sha1"
    kept_as_utf8: frozenset[str] = frozenset()  # paths with a working-tree-encoding attribute


def git_dir_at(root: Path) -> Path | None:
    """The git directory of the work tree whose top is `root`. Unlike `Git`, this does not load GitPython."""
    output = git_output(root, "rev-parse", "--absolute-git-dir") if (root / ".git").exists() else None
    return Path(os.fsdecode(output.removesuffix(b"\n"))) if output else None


def read_storage(root: Path, paths: Iterable[str]) -> Storage:
    git = Git(root)
    try:
        algorithm = git.run("rev-parse", "--show-object-format").text
        fields = git.run("check-attr", "-z", "--stdin", "working-tree-encoding", stdin=joined(paths)).records
    except GitError:
        return Storage()
    values = zip(fields[::3], fields[2::3], strict=True)
    recoded = (path for path, value in values if value.lower() not in ("unspecified", "unset", "", "utf-8", "utf8"))
    return Storage("sha256" if algorithm == "sha256" else "sha1", frozenset(recoded))
