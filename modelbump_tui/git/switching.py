"""Moves the user's checkout to the new branch, or leaves it as it was.

git does neither for sure. It writes the files, then the index, then HEAD, and a failure undoes none of that.
"""

import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from modelbump_tui.git.branches import current_branch
from modelbump_tui.git.files import Entry, read_tree, set_in_index, uncommitted
from modelbump_tui.git.runner import Git, GitError, joined
from modelbump_tui.system.processes import command_line
from registry.user_files import saving
from rewriters.results import Change

_UNFINISHED = {
    "MERGE_HEAD": "a merge",
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
    "BISECT_LOG": "a bisection",
}


@dataclass(frozen=True)
class Switch:
    """`paths` are the files that differ between `base`, which is checked out, and the branch."""

    git: Git
    git_dir: Path
    base: str
    branch: str
    paths: Sequence[str]

    @contextmanager
    def keeping_permissions(self, notices: list[str]) -> Iterator[None]:
        """git knows only whether a file is executable, and writes each one anew with the default mode."""
        files = [_Kept.read(self.git.folder, path) for path in self.paths]
        try:
            yield
        finally:
            notices.extend(filter(None, (file.restore_permissions() for file in files)))

    def hand_over(self, own: Sequence[Change]) -> list[str]:
        """Takes the user's edits out of the working files, since the branch holds them and git would not switch."""
        files = [_Kept.read(self.git.folder, change.after.path) for change in own]
        unchanged = [(file, change) for file, change in zip(files, own, strict=True) if file.data == change.after.data]
        paths = [file.path for file, _ in unchanged]
        try:
            if paths:
                self.git.run("checkout-index", "--force", "--index", "-z", "--stdin", stdin=joined(paths))
        except GitError:
            return [file.path for file, change in unchanged if not file.put_back(change.before.data)]
        return paths

    def make(self) -> tuple[bool, str | None]:
        """Whether the checkout is now on the branch, and what the user should know."""
        for marker, operation in _UNFINISHED.items():
            if (self.git_dir / marker).exists():
                return False, f"Did not switch to the branch: {operation} is in progress."
        try:
            start = current_branch(self.git)
            dirty = uncommitted(self.git).intersection(self.paths)
            if dirty or self.git.run("rev-parse", "HEAD").text != self.base:
                return False, f"Did not switch to the branch: {min(dirty, default='HEAD')} has changed meanwhile."
            files = [_Kept.read(self.git.folder, path) for path in self.paths]
            reply = self.git.attempt("switch", "--quiet", "--no-guess", "--no-recurse-submodules", self.branch)
        except GitError as error:
            return False, f"Did not switch to the branch: {_first_line(str(error))}."
        said = f"git said: {_first_line(reply.complaint)}"
        # git reports a file that it could not write, but not always in its status.
        if reply.ok and not reply.complaint:
            return True, None
        try:
            wanted = self._checked_out(read_tree(self.git, f"refs/heads/{self.branch}"))
            has_moved = current_branch(self.git) == self.branch
            if has_moved and not any(file.is_unfinished(wanted[file.path]) for file in files):
                # A failing post-checkout hook fails the command after it has switched.
                return True, None if reply.ok else f"Switched to the branch, but then {said}."
            if self._go_back(start if has_moved else None, has_moved, files, wanted):
                return False, f"Did not switch to the branch: {said}."
        except GitError:
            pass
        repair = command_line("git", "restore", "--staged", "--worktree", "--", *self.paths)
        return False, (
            f"Switching to the branch may have stopped half way: {said}. No work of yours was in the files that it "
            f"touches. If `git status` lists them, run this in {self.git.folder}: {repair}"
        )

    def _checked_out(self, tree: dict[str, Entry]) -> dict[str, bytes | None]:
        """What git meant to write. None where a filter fails."""
        replies = {
            path: self.git.attempt("cat-file", "--filters", f"--path={path}", tree[path].blob) for path in self.paths
        }
        return {path: reply.output if reply.ok else None for path, reply in replies.items()}

    def _go_back(
        self, start: str | None, has_moved: bool, files: Iterable["_Kept"], wanted: dict[str, bytes | None]
    ) -> bool:
        put_back = [file.put_back(wanted[file.path]) for file in files]
        if has_moved and start:
            self.git.run("symbolic-ref", "HEAD", f"refs/heads/{start}")
        elif has_moved:
            self.git.run("update-ref", "--no-deref", "HEAD", self.base)
        if staged := sorted(uncommitted(self.git).intersection(self.paths)):
            tree, absent = read_tree(self.git, self.base), Entry("0", "0" * len(self.base))
            set_in_index(self.git, {path: tree.get(path, absent) for path in staged})
        return all(put_back)


@dataclass(frozen=True)
class _Kept:
    """A working file, as it was before git touched it."""

    file: Path
    path: str
    data: bytes | None  # None if there was none
    permissions: saving.Permissions | None

    @classmethod
    def read(cls, root: Path, path: str) -> "_Kept":
        try:
            return cls(root / path, path, (root / path).read_bytes(), saving.Permissions.read(root / path))
        except OSError:
            return cls(root / path, path, None, None)

    def is_unfinished(self, wanted: bytes | None) -> bool:
        now = self._now()
        return now != wanted and (now == self.data or _is_written_by_git(now, wanted))

    def put_back(self, wanted: bytes | None) -> bool:
        """What someone else has written meanwhile stays."""
        now = self._now()
        if now != self.data and _is_written_by_git(now, wanted):
            with suppress(OSError):
                self.file.unlink(missing_ok=True)  # first, since the disk may be full
                if self.data is not None:
                    self.file.parent.mkdir(parents=True, exist_ok=True)
                    self.file.touch(0o600)
                    self.restore_permissions()
                    saving.save_file(self.file, self.data)
        return self._now() == self.data

    def restore_permissions(self) -> str | None:
        """Returns a notice if the file could not get its mode back."""
        if self.permissions is None or self.file.is_symlink():
            return None
        try:
            self.permissions.give_to(self.file)
        except OSError as error:
            mode = stat.S_IMODE(self.permissions.status.st_mode)
            return f"{self.path} had the mode {mode:04o}, which could not be set again: {error.strerror}."
        return None

    def _now(self) -> bytes | None:
        try:
            return self.file.read_bytes()
        except OSError:
            return None


def _is_written_by_git(now: bytes | None, wanted: bytes | None) -> bool:
    """git deletes a file, and then writes it from the start."""
    return not now or (wanted is not None and wanted.startswith(now))


def _first_line(text: str) -> str:
    return text.partition("\n")[0].rstrip(".")
