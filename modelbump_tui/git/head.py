"""Where HEAD is, and how it has moved. A plan holds only for the commit that was scanned."""

from dataclasses import dataclass

from modelbump_tui.git.branches import current_branch
from modelbump_tui.git.runner import Git, GitError
from modelbump_tui.text import phrases
from rewriters.diagnostics import some

_SHORT_ID = 8


class HeadMovedError(GitError):
    """The fixes have to be planned again."""


@dataclass(frozen=True)
class Head:
    commit: str
    branch: str | None  # None when it is detached


def read_head(git: Git) -> Head:
    reply = git.ask("rev-parse", "-q", "--verify", "HEAD^{commit}")
    if not reply.ok:
        raise GitError(f"{git.folder} has no commits to start a branch from. Commit first, or use --write or --diff.")
    return Head(reply.text, current_branch(git))


def describe_move(git: Git, before: Head, after: Head) -> str:
    """Such as "main has 2 new commits. Changed: app.py." The old commit may be gone, and less is then said."""
    changed = git.attempt("diff-tree", "-r", "--name-only", "-z", before.commit, after.commit).records
    return _route(git, before, after) + (f" Changed: {some(changed)}." if changed else "")


def _route(git: Git, before: Head, after: Head) -> str:
    old, new = before.commit[:_SHORT_ID], after.commit[:_SHORT_ID]
    if before.branch != after.branch:
        return f"The checkout went from {before.branch or old} to {after.branch or new}."
    name = after.branch or "HEAD"
    counts = git.attempt("rev-list", "--left-right", "--count", f"{before.commit}...{after.commit}").text
    lost, _, gained = counts.partition("\t")
    if lost == "0":
        return f"{name} has {phrases.count(int(gained), 'new commit')}."
    return f"{name} went from {old} to {new}."
