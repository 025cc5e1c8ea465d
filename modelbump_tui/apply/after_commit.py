"""What follows the commits: the pull request text, the user's check, the verification and the push."""

from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from modelbump_tui.apply.finish import Finish
from modelbump_tui.git import publishing, remotes
from modelbump_tui.git.check import run_check
from modelbump_tui.git.checkout import Checkout
from modelbump_tui.git.outcome import Check, Outcome, Request, Verified
from modelbump_tui.git.runner import Git, GitError
from modelbump_tui.reports.pull_request import pull_request, title
from modelbump_tui.system.processes import Watcher, command_line
from modelbump_tui.text import phrases
from registry.user_files.saving import save_output
from rewriters.masking.masks import masked_command
from rewriters.options import InputError, Options
from rewriters.results import Plan

NO_REMOTE = "This repository has no remote to push to. Add one with `git remote add origin URL`."
_LONGEST_NAME = 200


def check_finish(checkout: Checkout, finish: Finish) -> None:
    """Refuse now what would fail after the review."""
    if finish.branch is not None:
        checkout.check_branch_name(finish.branch)
    if finish.open_pr and remotes.push_remote(Git(checkout.root), checkout.branch) is None:
        raise InputError(NO_REMOTE)
    if finish.pr_body and finish.pr_body.is_dir():
        raise InputError(f"--pr-body needs the name of a file, and {finish.pr_body} is a folder.")
    if finish.pr_body and not finish.pr_body.parent.is_dir():
        raise InputError(f"--pr-body cannot be written: there is no folder {finish.pr_body.parent}.")


def saved_text_file(git_dir: Path, branch: str) -> Path:
    name = quote(branch.replace("/", "-"), errors="surrogateescape")[:_LONGEST_NAME]
    return git_dir / "modelbump" / "pull-requests" / f"{name}.md"


class Delivery:
    """Starts by saving the text. No step raises: the branch exists, and `outcome` has to say so whatever follows."""

    def __init__(self, checkout: Checkout, plan: Plan, committed: Outcome, finish: Finish) -> None:
        assert committed.branch is not None
        self.finish = finish
        self._checkout = checkout
        self._plan = plan
        self._committed = committed
        self._branch = committed.branch
        self.remote: remotes.Remote | None = None
        self._base: str | None = None
        self._notices = [*committed.notices]
        self._no_remote = NO_REMOTE
        try:
            self._find_remote()
        except GitError as error:
            self._no_remote = f"The remote could not be looked up, so nothing can be pushed. {error}"
            self._notices.append(self._no_remote)
        self._file = saved_text_file(checkout.git_dir, self._branch)
        # Until a step ends, it stands as unfinished, which is the truth if we are interrupted.
        self._check = Check(finish.check, None) if finish.check else None
        self._verified = Verified(finish.verify) if finish.verify else None
        self._request: Request | None = None
        self._unwritten: dict[Path, str] = {}
        self._save()

    @property
    def text(self) -> str:
        return pull_request(self._plan, self._committed.draft, self._check, self._verified)

    @property
    def can_publish(self) -> bool:
        return self.remote is not None and not (self._request and self._request.opened)

    @property
    def outcome(self) -> Outcome:
        return replace(
            self._committed,
            notices=tuple(self._notices),
            next_steps=self._next_steps(),
            check=self._check,
            verified=self._verified,
            request=self._request,
            write_errors=tuple(self._unwritten.values()),
        )

    def run(self, watcher: Watcher) -> None:
        """All that the command line asked for."""
        self.check(watcher)
        if self.finish.verify:
            self.verify(self.finish.verify, watcher)
        if not self.finish.open_pr:
            return
        if self._check and not self._check.passed:
            self._request = Request("Nothing was pushed, since the check did not pass.")
        elif self._verified and not self._verified.passed:
            self._request = Request("Nothing was pushed, since the branch was not verified.")
        else:
            self.publish(watcher)

    def check(self, watcher: Watcher) -> None:
        if command := self.finish.check:
            watcher.show(f"$ {masked_command(command)}")
            self._check = run_check(self._checkout.root, self._branch, command, watcher)
            self._save()

    def verify(self, command: str, watcher: Watcher) -> None:
        from modelbump_tui.apply.verifying import verify_branch  # its servers are slow to load, and seldom wanted

        self._verified, options = Verified(command), self._plan.options or Options(self._plan.calendar)
        watcher.show(f"$ modelbump verify -- {masked_command(command)}")
        self._verified = verify_branch(self._checkout.root, self._branch, command, options, watcher)
        self._save()

    def publish(self, watcher: Watcher) -> None:
        if self.remote is None:
            self._request = Request(self._no_remote, failed=True)
            return
        pushed = bool(self._request and self._request.pushed)
        self._save()
        if self._file in self._unwritten:
            self._request = Request("Nothing was pushed, since the text could not be saved.", pushed, failed=True)
            return
        self._request = Request("Pushing was interrupted. The branch is kept.", pushed, failed=True)
        heading = title(self._committed.draft)
        proposal = publishing.Proposal(self._checkout.root, self.remote, self._branch, self._base, heading, self.text)
        self._request = publishing.publish(proposal, self._file, watcher, pushed=pushed)

    def _find_remote(self) -> None:
        git, start = Git(self._checkout.root), self._checkout.branch
        if remote := remotes.push_remote(git, start):
            self._base = remotes.base_on(git, remote, start)
            parent = f"refs/heads/{self._branch}~{len(self._committed.draft.commits)}"
            if unpushed := remotes.unpushed(git, remote, parent):
                commits = phrases.count(unpushed, "earlier commit")
                self._notices.append(f"The branch also carries {commits} of yours that {remote.name} did not have.")
        self.remote = remote

    def _save(self) -> None:
        self._unwritten = {}
        data = self.text.encode()
        for file in filter(None, (self._file, self.finish.pr_body)):
            try:
                if file == self._file:
                    file.parent.mkdir(parents=True, exist_ok=True)
                save_output(file, data)
            except OSError as error:
                self._unwritten[file] = f"Could not write the pull request text to {file}: {error.strerror}."

    def _next_steps(self) -> tuple[str, ...]:
        root, name = self._checkout.root, command_line(self._branch)
        git = "git" if Path.cwd().is_relative_to(root) else f"git -C {command_line(str(root))}"
        request = self._request or Request("")
        steps = [] if self._committed.switched else [f"Switch to the branch: {git} switch {name}"]
        steps.append(f"Read the changes: {git} log -p -{len(self._committed.draft.commits)} {name}")
        if self._check is None:
            steps.append("Run your tests, and compare some real answers.")
        elif self._check.passed:
            steps.append("Compare some real answers.")
        else:
            steps.append("Run the check on the branch, and commit what it needs to pass.")
        if self._verified is None:
            steps.append("Judge the requests that it sends: modelbump verify -- COMMAND")
        if self.remote and not request.pushed:
            steps.append(f"Push: {git} push -u {command_line(self.remote.name)} {name}")
        if self.remote and not request.opened and (link := self.remote.compare_link(self._branch, self._base)):
            steps.append(f"Open the pull request: {link}")
        if saved := [file for file in (self.finish.pr_body, self._file) if file and file not in self._unwritten]:
            steps.append(f"The pull request text is in {_short(saved[0])}")
        return tuple(steps)


def _short(file: Path) -> Path:
    return file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file
