"""The flags that only `modelbump fix` has, and which of them go together."""

from pathlib import Path

from click import UsageError

from modelbump_tui.apply.finish import Finish
from modelbump_tui.cli.options import is_same_file
from registry.records import record


@record
class FixFlags:
    yes: bool
    diff: bool
    write: bool
    form: str
    only: tuple[str, ...]
    tasks: Path | None
    recover: str | None
    include_review: bool
    include_tests: bool
    include_docs: bool
    include_env: bool
    branch: str | None
    no_switch: bool
    pr_body: Path | None
    check: str | None
    verify: str | None
    open_pr: bool

    @property
    def as_json(self) -> bool:
        return self.form == "json"

    @property
    def takes_fixes(self) -> bool:
        return self.yes or self.diff or self.write

    @property
    def prints_tasks(self) -> bool:
        return self.tasks == Path("-")

    @property
    def wants_the_screen(self) -> bool:
        return not (self.takes_fixes or self.as_json or self.prints_tasks)

    @property
    def finish(self) -> Finish:
        return Finish(
            self.branch,
            not self.no_switch,
            self.include_tests,
            self.include_docs,
            self.pr_body,
            self.check,
            self.open_pr,
            self.verify,
        )

    def refuse_conflicts(self) -> None:
        if self.recover and (self.as_json or self.only or self.tasks):
            raise UsageError("--recover makes no new fixes, so --format, --only and --tasks do not apply.")
        if self.as_json and self.diff:
            raise UsageError("Choose one of --diff and --format json. The JSON holds a patch for each fix.")
        if self.prints_tasks and (self.takes_fixes or self.as_json):
            raise UsageError("--tasks needs the name of a file here, since stdout is taken.")
        if self.tasks and self.pr_body and is_same_file(self.tasks, self.pr_body):
            raise UsageError("--tasks and --pr-body each need a file of their own.")
        if self.recover and self.takes_fixes:
            raise UsageError("--recover makes no new fixes, so --yes, --diff and --write do not apply.")
        if self.diff and self.write:
            raise UsageError("Choose one of --diff and --write.")
        if self.include_env and not self.write:
            raise UsageError("--include-env works only with --write.")
        if (self.diff or self.write) and (self.branch is not None or self.no_switch):
            raise UsageError("--diff and --write make no branch, so --branch and --no-switch do not apply.")
        if (self.diff or self.write) and (self.pr_body is not None or self.check is not None or self.open_pr):
            raise UsageError("--diff and --write make no branch, so --pr-body, --check and --open-pr do not apply.")
        if self.check is not None and not self.check.strip():
            raise UsageError("--check needs a command, such as --check 'pytest -q'.")
        if self.verify is not None and (self.diff or self.write):
            raise UsageError("--diff and --write make no branch to verify. Run `modelbump verify` after the edits.")
        if self.verify is not None and not self.verify.strip():
            raise UsageError("--verify needs a command, such as --verify 'pytest -q'.")
        if self.pr_body == Path("-"):
            raise UsageError("--pr-body needs the name of a file: stdout carries the summary.")
        if self.include_review and not (self.takes_fixes or self.as_json):
            raise UsageError("--include-review needs --yes, --diff or --write.")
        if self.recover and self.finish != Finish():
            raise UsageError("--recover makes no new fixes and no branch, so it takes only a PATH.")

    def refuse_conflicts_with_no_screen(self) -> None:
        """A run that only prints the plan or the brief has no use for some flags that a review takes."""
        if self.takes_fixes or not (self.as_json or self.tasks):
            return
        if self.finish != Finish(include_tests=self.include_tests, include_docs=self.include_docs):
            raise UsageError("Without --yes no branch is made, so the flags for a branch do not apply.")
        if self.only and not self.as_json:
            raise UsageError("With no screen, --only needs --yes, --diff, --write or --format json.")
