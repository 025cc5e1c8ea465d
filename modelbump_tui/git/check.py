"""Runs the user's own command on the new branch."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from modelbump_tui.git.branches import current_branch
from modelbump_tui.git.outcome import Check
from modelbump_tui.git.runner import NO_HOOKS, Git, GitError
from modelbump_tui.system import processes, signals
from modelbump_tui.system.locks import Lock, try_lock
from registry.records import record
from registry.user_files import saving
from rewriters.masking.masks import output_masker

# A git hook sets these, and they would lead the command's own git back to the user's checkout.
_TIED_TO_THE_CHECKOUT = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_PREFIX = "modelbump-check-"


@record
class Place:
    """Where a command finds the branch."""

    top: Path
    folder: Path  # the one to run in
    environment: dict[str, str] | None = None  # None for our own
    is_a_worktree: bool = False
    has_local_changes: bool = False


def run_check(root: Path, branch: str, command: str, watcher: processes.Watcher) -> Check:
    watcher = masking(watcher, command)
    try:
        with on_branch(root, branch) as place:
            status, _ = processes.run(command, place.folder, watcher, environment=place.environment)
        return Check(command, status, place.is_a_worktree, place.has_local_changes)
    except (GitError, OSError) as error:
        watcher.show(f"The check could not be started: {error}")
        return Check(command, None)


def masking(watcher: processes.Watcher, command: str) -> processes.Watcher:
    masked = output_masker(command)
    return replace(watcher, show=lambda line: watcher.show(masked(line)))


@contextmanager
def on_branch(root: Path, branch: str) -> Iterator[Place]:
    """The user's own checkout if that is on the branch, and otherwise a temporary worktree. Raises GitError."""
    git = Git(root)
    _remove_abandoned(git)
    if current_branch(git) == branch:
        is_dirty = bool(git.run("status", "--porcelain", "--untracked-files=no").output)
        yield Place(root, _same_folder(root, root), has_local_changes=is_dirty)
        return
    environment = {name: value for name, value in os.environ.items() if name not in _TIED_TO_THE_CHECKOUT}
    with _worktree(git, branch) as top:
        yield Place(top, _same_folder(root, top), environment, is_a_worktree=True)


def _same_folder(root: Path, top: Path) -> Path:
    """The command was typed for the current folder, so it runs in that folder of the branch."""
    here = Path.cwd().resolve()
    folder = top / here.relative_to(root) if here.is_relative_to(root) else top
    return folder if folder.is_dir() else top


@contextmanager
def _worktree(git: Git, branch: str) -> Iterator[Path]:
    with ExitStack() as cleanup:
        with signals.uninterrupted():
            top = Path(tempfile.mkdtemp(prefix=_PREFIX)) / git.folder.name
            cleanup.enter_context(try_lock(top.parent))
            cleanup.callback(_remove, git, top)
            # Detached, so that the command cannot move the branch.
            git.with_settings(NO_HOOKS).run("worktree", "add", "--detach", str(top), f"refs/heads/{branch}")
        yield top


def _remove(git: Git, top: Path) -> None:
    with signals.uninterrupted():
        saving.remove_folder(top.parent)  # first: git gives up at a read-only folder
        with suppress(GitError):
            git.shielded().attempt("worktree", "remove", "--force", "--force", str(top))


def _remove_abandoned(git: Git) -> None:
    """The worktree of a run that was killed is the one that nobody has locked."""
    for line in git.run("worktree", "list", "--porcelain").text.split("\n")[1:]:
        top = Path(line.removeprefix("worktree "))
        is_temporary = top.parent.parent == Path(tempfile.gettempdir()).resolve()
        if line.startswith("worktree ") and is_temporary and top.parent.name.startswith(_PREFIX):
            with try_lock(top.parent) as lock:
                if lock is Lock.HELD or not top.parent.exists():
                    _remove(git, top)
