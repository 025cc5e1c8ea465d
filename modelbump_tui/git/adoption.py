"""Edits that the user made to clean files during the review, and that are committed with it."""

import difflib
from collections.abc import Iterable
from itertools import accumulate

from modelbump_tui.git.files import Entry, is_checkout_of
from modelbump_tui.git.runner import Git
from rewriters.results import Change
from rewriters.source import Edit, Source


def read(git: Git, path: str) -> Source | None:
    file = git.folder / path
    try:
        return None if file.is_symlink() else Source(path, file.read_bytes())
    except OSError:
        return None


def changes(git: Git, tree: dict[str, Entry], paths: Iterable[str]) -> list[Change]:
    """A file that has been staged since is the user's own work again."""
    paths = sorted(path for path in paths if path in tree and tree[path].is_file)
    staged = git.run("diff-index", "--cached", "--name-only", "-z", "HEAD").records if paths else []
    found = []
    for path in paths:
        after = None if path in staged else read(git, path)
        if after and not is_checkout_of(git, after, tree[path]):
            before = Source(path, git.run("cat-file", "--filters", f"--path={path}", tree[path].blob).output)
            found.append(Change(before, after, edits_between(before, after)))
    return found


def edits_between(before: Source, after: Source) -> tuple[Edit, ...]:
    old, new = before.utf8.splitlines(keepends=True), after.utf8.splitlines(keepends=True)
    starts = [0, *accumulate(map(len, old))]
    return tuple(
        Edit(before.path, starts[first], starts[last], b"".join(new[start:end]).decode(), "Your own edit.")
        for tag, first, last, start, end in difflib.SequenceMatcher(None, old, new).get_opcodes()
        if tag != "equal"
    )
