"""What will be committed, and what was."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from modelbump_tui.work.by_hand import Work
from rewriters.results import Fix

if TYPE_CHECKING:
    from rewriters.verify.result import Verification


@dataclass(frozen=True)
class Commit:
    subject: str
    body: str
    fixes: tuple[Fix, ...]
    paths: tuple[str, ...]


@dataclass(frozen=True)
class Draft:
    commits: tuple[Commit, ...]
    held: tuple[tuple[Fix, str], ...]  # accepted fixes that cannot be committed, each with the reason
    work: Work
    left_out: tuple[Fix, ...] = ()  # model fixes that were on offer, and were skipped or never decided

    @property
    def fixes(self) -> tuple[Fix, ...]:
        return tuple(fix for commit in self.commits for fix in commit.fixes)

    @property
    def by_hand(self) -> tuple[str, ...]:
        return self.work.sentences


@dataclass(frozen=True)
class Check:
    """A run of the user's own command on the branch."""

    command: str
    status: int | None  # None when it did not finish
    in_worktree: bool = False
    with_local_changes: bool = False

    @property
    def passed(self) -> bool:
        return self.status == 0


@dataclass(frozen=True)
class Verified:
    """A run of the user's own command on the branch, under `verify`."""

    command: str
    result: "Verification | None" = None  # None when it did not finish
    in_worktree: bool = False
    with_local_changes: bool = False

    @property
    def passed(self) -> bool:
        return self.result is not None and self.result.is_verified


@dataclass(frozen=True)
class Request:
    """How far opening the pull request got."""

    message: str
    pushed: bool = False
    opened: bool = False
    failed: bool = False


@dataclass(frozen=True)
class Outcome:
    branch: str | None  # None when there was nothing to commit
    draft: Draft
    switched: bool
    notices: tuple[str, ...]
    next_steps: tuple[str, ...] = ()
    check: Check | None = None
    request: Request | None = None
    write_errors: tuple[str, ...] = ()
    verified: Verified | None = None
