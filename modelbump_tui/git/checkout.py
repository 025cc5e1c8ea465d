"""The user's repository, as the review and the commands see it."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from modelbump_tui.git import adoption, branches
from modelbump_tui.git.commits import build_commits
from modelbump_tui.git.drafting import make_draft, reasons_to_hold
from modelbump_tui.git.files import Entry, Obstacle, find_obstacles, read_tree
from modelbump_tui.git.head import Head, HeadMovedError, describe_move, read_head
from modelbump_tui.git.outcome import Draft, Outcome
from modelbump_tui.git.runner import Git, GitError
from modelbump_tui.git.switching import Switch
from modelbump_tui.system import signals
from modelbump_tui.system.locks import only_writer
from modelbump_tui.work.renumbering import Renumbering
from rewriters.results import Change, Fix, Plan
from rewriters.source import Source

__all__ = ["Checkout", "GitError"]

# The last two parts of a remote's path, and so never its host or credentials.
_OWNER_AND_NAME = re.compile(r"(?:://[^/]+/|^[^/]+:(?!//))(?:.*/)?([\w.~-]+/[\w.-]+?)(?:\.git)?/?$")
_ABOUT_IDENTITY = re.compile(r"\b(?:ident|identity|name|email)\b")


@dataclass(frozen=True)
class Checkout:
    root: Path
    name: str  # such as "acme/api"
    head: Head  # as it was before the scan; nothing is committed on top of any other
    git_dir: Path  # this work tree's own, where a linked one shares the rest
    _adopted: set[str] = field(default_factory=set, compare=False, repr=False)
    _outcomes: list[Outcome] = field(default_factory=list, compare=False, repr=False)

    @classmethod
    def open(cls, path: Path) -> "Checkout":
        """Checks all that a commit will need, so that no review is wasted."""
        if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a folder that cannot be entered
            raise GitError(f"{path} does not exist.")
        top = Git(path if path.is_dir() else path.parent).attempt("rev-parse", "--show-toplevel")
        if "not a git repository" in top.complaint:
            raise GitError(
                f"{path.resolve()} is not in a git repository. "
                "Run `git init` and commit, or use --write or --diff, which need no git."
            )
        if not top.ok:
            raise GitError(f"git cannot use {path.resolve()}: {top.complaint}")
        git = Git(Path(top.text).resolve())
        head = read_head(git)
        _check_identity(git)
        remote = _OWNER_AND_NAME.search(git.ask("config", "remote.origin.url").text)
        git_dir = Path(git.run("rev-parse", "--absolute-git-dir").text)
        return cls(git.folder, remote[1] if remote else git.folder.name, head, git_dir)

    @property
    def branch(self) -> str | None:
        """None on a detached HEAD."""
        return self.head.branch

    def caught_up(self) -> tuple["Checkout", str | None]:
        """Call before scanning again. Returns the checkout at today's HEAD, and how that has moved, if it has."""
        head = read_head(self._git)
        return replace(self, head=head), None if head == self.head else describe_move(self._git, self.head, head)

    def check_head(self) -> None:
        if read_head(self._git) != self.head:
            raise HeadMovedError("HEAD has moved since the scan, so no branch was made. Run the command again.")

    @property
    def _git(self) -> Git:
        return Git(self.root)

    def default_branch_name(self, today: date) -> str:
        return branches.default_name(self._git, today)

    def check_branch_name(self, name: str) -> None:
        branches.check_name(self._git, name)

    @property
    def adopted(self) -> frozenset[str]:
        return frozenset(self._adopted)

    def read(self, path: str) -> Source | None:
        return adoption.read(self._git, path)

    def adopt(self, path: str) -> Obstacle | None:
        """Call before an editor opens. Unless there is an obstacle, what then changes belongs to the review."""
        if not (obstacle := self.obstacle(path)) and self.read(path):
            self._adopted.add(path)
        return None if path in self._adopted else obstacle

    def obstacle(self, path: str) -> Obstacle | None:
        """What keeps the file, as it is on disk, out of a commit."""
        return find_obstacles(self._git, self._tree(), [self.read(path) or Source(path, b"")]).get(path)

    def readopt(self, paths: Iterable[str]) -> None:
        """For a resumed review. The caller vouches that the files are as that review left them."""
        self._adopted.update(paths)

    def adopted_changes(self) -> list[Change]:
        """Each adopted file that now differs from HEAD."""
        return adoption.changes(self._git, self._tree(), self._adopted) if self._adopted else []

    def held(self, plan: Plan) -> dict[str, str]:
        """The reason, by fix ID, for each fix that cannot be committed."""
        return reasons_to_hold(plan.fixes, self._obstacles(plan, self._tree(), self.adopted_changes()))

    def draft(self, plan: Plan, fixes: Iterable[Fix]) -> Draft:
        """What `commit` would do now."""
        self.check_head()
        return self._draft(plan, fixes, self._tree(), self.adopted_changes())

    def commit(self, plan: Plan, fixes: Iterable[Fix], branch: str | None, switch: bool) -> Outcome:
        """Make the branch, whole or not at all. After an InputError it can be tried again."""
        with only_writer(self.root):
            return self._commit(plan, fixes, branch, switch)

    @property
    def committed(self) -> Outcome | None:
        """The last branch made, for telling the user of it when `commit` was interrupted on its way back."""
        return self._outcomes[-1] if self._outcomes else None

    def _commit(self, plan: Plan, fixes: Iterable[Fix], branch: str | None, switch: bool) -> Outcome:
        git = self._git
        if branch is not None:
            self.check_branch_name(branch)
        with _before_the_branch():
            self.check_head()
            base = self.head.commit
            tree = read_tree(git, base)
            own = self.adopted_changes()
            draft = self._draft_for_the_branch(plan, list(fixes), tree, own)
            if not draft.commits:
                return Outcome(None, draft, False, ())
            notices = [*_caveats(git)]
            tip = build_commits(git, base, tree, plan, draft.commits, own)
            name = branch or self.default_branch_name(plan.calendar.today)
            self.check_head()  # signing may have waited for a passphrase
        with signals.uninterrupted():
            with _before_the_branch():
                branches.create(git.shielded(), name, tip)
            self._outcomes.append(Outcome(name, draft, False, tuple(notices)))
            paths = sorted({path for commit in draft.commits for path in commit.paths})
            move = Switch(git.shielded(), self.git_dir, base, name, paths)
            with move.keeping_permissions(notices):
                moved = move.hand_over(own)
                switched, remark = move.make() if switch else (False, None)
            if remark:
                notices.append(remark)
            if moved and not switched:
                notices.append(f"Your edits to {', '.join(moved)} have moved from the working files to the branch.")
            self._outcomes.append(Outcome(name, draft, switched, tuple(notices)))
        return self._outcomes[-1]

    def _tree(self) -> dict[str, Entry]:
        return read_tree(self._git, read_head(self._git).commit)

    def _draft(self, plan: Plan, fixes: Iterable[Fix], tree: dict[str, Entry], own: Sequence[Change]) -> Draft:
        return make_draft(plan, fixes, self._obstacles(plan, tree, own), [change.after.path for change in own])

    def _draft_for_the_branch(
        self, plan: Plan, fixes: Sequence[Fix], tree: dict[str, Entry], own: Sequence[Change]
    ) -> Draft:
        """Its lines are numbered as they will be on the branch, which is where its reader will look."""
        obstacles, edited = self._obstacles(plan, tree, own), [change.after.path for change in own]
        draft = make_draft(plan, fixes, obstacles, edited)
        made = (edit for change in plan.changes(draft.fixes) for edit in change.edits if edit.path not in obstacles)
        after = Renumbering(plan, made)
        return draft if after.plan is plan else make_draft(after.plan, after.fixes(fixes), obstacles, edited)

    def _obstacles(self, plan: Plan, tree: dict[str, Entry], own: Sequence[Change]) -> dict[str, Obstacle]:
        if plan.root.resolve() != self.root:
            raise GitError(f"The scan covered {plan.root}, not the repository at {self.root}. Use --write or --diff.")
        paths = {path for fix in plan.fixes for path in fix.paths}
        paths -= {change.after.path for change in own if plan.sources.get(change.after.path) == change.after}
        paths -= {path for path in plan.new_files if path not in tree and not os.path.lexists(self.root / path)}
        return find_obstacles(self._git, tree, (plan.sources[path] for path in paths))


@contextmanager
def _before_the_branch() -> Iterator[None]:
    try:
        yield
    except HeadMovedError:
        raise
    except GitError as error:
        raise GitError(f"No branch was made, and your files are as they were. {error}") from None


def _caveats(git: Git) -> Iterator[str]:
    if hooks := branches.commit_hooks(git):
        yield f"This repository's commit hooks were not run: {', '.join(hooks)}."
    if git.ask("config", "--type=bool", "core.sparseCheckout").text == "true":
        yield "This is a sparse checkout. Files outside it were not scanned, and may depend on what has changed."


def _check_identity(git: Git) -> None:
    # Left alone, git may make up an address from the host name. The setting also disables EMAIL.
    strict = git if os.environ.get("EMAIL") else git.with_settings("user.useConfigOnly=true")
    for role in ("GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"):
        reply = strict.attempt("var", role)
        if not reply.ok and not _ABOUT_IDENTITY.search(reply.complaint):
            raise GitError(f"git var failed: {reply.complaint}")
        if not reply.ok:
            raise GitError(
                "git has no identity to commit with. "
                'Set one with `git config user.name "Your Name"` and `git config user.email you@example.com`.'
            )
