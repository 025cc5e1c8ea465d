"""The three ways to make fixes with no screen: straight to a branch, as a patch, or in place."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from modelbump_tui.apply.after_commit import Delivery, check_finish
from modelbump_tui.apply.finish import Finish
from modelbump_tui.apply.in_place import undo_killed_run, write_changes
from modelbump_tui.cli import console
from modelbump_tui.git.checkout import Checkout
from modelbump_tui.git.head import HeadMovedError
from modelbump_tui.git.outcome import Outcome
from modelbump_tui.reports.patch import plan_patch, secrets_in_patch
from modelbump_tui.reports.summary import commit_summary, edit_summary
from modelbump_tui.system import signals
from modelbump_tui.system.processes import Watcher
from modelbump_tui.text.diagnostics import some
from modelbump_tui.text.printable import printable
from modelbump_tui.work.by_hand import without, work_left
from rewriters.files.env_files import is_private_env_file
from rewriters.options import Choices, InputError, Options
from rewriters.results import Fix, FixKind, Plan, Safety

_ENV_LEFT_OUT = "env files may hold secrets, and only --write --include-env edits them"
_CHECK_FAILED, _COULD_NOT_FINISH = 1, 2
_MOST_REPLANS = 2


@dataclass(frozen=True)
class Job:
    path: Path
    options: Options
    include_review: bool = False
    finish: Finish = field(default_factory=Finish)

    def root(self) -> Path:
        from rewriters.files.select import find_root

        return find_root([self.path])

    def open_checkout(self) -> Checkout:
        checkout = Checkout.open(self.root())
        check_finish(checkout, self.finish)
        return checkout

    def choose(self, out_of_reach: Callable[[Plan], Iterable[str]]) -> tuple[Plan, list[Fix], list[Fix]]:
        """The plan, the fixes to make without asking, and those that were passed over for review.

        `out_of_reach` gives the IDs of fixes that will not be made, which tests and docs must not follow.
        """
        from rewriters.engine import Survey

        survey = Survey([self.path], self.options)
        plan = survey.plan
        taken = (Safety.SAFE, Safety.REVIEW) if self.include_review else (Safety.SAFE,)
        chosen = [fix for fix in plan.fixes if fix.edits and fix.safety in taken]
        passed_over = [fix for fix in plan.fixes if fix.edits and fix.safety not in taken]
        wanted = {FixKind.TEST: self.finish.include_tests, FixKind.DOCS: self.finish.include_docs}
        if any(wanted.values()):
            plan = survey.replan(Choices(extras_for=frozenset({fix.id for fix in chosen} - {*out_of_reach(plan)})))
            chosen += (fix for fix in plan.fixes if fix.edits and wanted.get(fix.kind))
        return plan, chosen, passed_over


def commit_unseen(job: Job, read_options: Callable[[], Options]) -> Outcome:
    """If HEAD moves meanwhile, it starts again. The settings may have moved with it."""
    checkout = job.open_checkout()
    for _ in range(_MOST_REPLANS):
        try:
            return _plan_and_commit(job, checkout)
        except HeadMovedError:
            checkout, how = checkout.caught_up()
            console.complain(f"HEAD moved during the scan, so the fixes are planned again. {how or ''}".strip())
            job = replace(job, options=read_options())
    return _plan_and_commit(job, checkout)


def _plan_and_commit(job: Job, checkout: Checkout) -> Outcome:
    plan, chosen, passed_over = job.choose(checkout.held)
    delivery = None
    try:
        outcome = checkout.commit(plan, chosen, job.finish.branch, job.finish.switch)
        if outcome.branch:
            delivery = Delivery(checkout, plan, outcome, job.finish)
            delivery.run(Watcher(lambda line: console.say(f"{printable(line)}\n", aside=True)))
            return delivery.outcome
    finally:  # after Ctrl-C too, the user has to learn of the branch
        if checkout.committed:
            report_branch(delivery.outcome if delivery else checkout.committed, plan, passed_over)
    console.say(commit_summary(outcome, plan, passed_over, console.width()))
    if job.finish.pr_body or job.finish.check or job.finish.open_pr:
        console.say("\nWith no branch, there is no pull request text, and nothing to check or push.\n")
    return outcome


def report_branch(outcome: Outcome, plan: Plan | None = None, passed_over: Sequence[Fix] = ()) -> None:
    _report(commit_summary(outcome, plan, passed_over, console.width()), f"The branch {outcome.branch} was made.")


def _report(summary: str, gist: str) -> None:
    """If stdout takes nothing, the error still says what was done."""
    try:
        with signals.uninterrupted():
            console.say(summary)
    except InputError as error:
        raise InputError(f"{error} {gist}") from None


def conclude(outcome: Outcome | None) -> int:
    """Names what went wrong after the branch was made, and gives the exit code."""
    if outcome is None:
        return 0
    problems = [
        *outcome.write_errors,
        *([outcome.request.message] if outcome.request and outcome.request.failed else []),
    ]
    if problems:
        console.complain(" ".join(problems))
        return _COULD_NOT_FINISH
    return _CHECK_FAILED if outcome.check and not outcome.check.passed else 0


def print_patch(job: Job) -> None:
    plan, made, summary = _file_edits(job, include_env=False, written=False)
    console.say_bytes(plan_patch(plan, made))
    console.say(summary, aside=True)
    for path, places in groupby(secrets_in_patch(plan, made), attrgetter("path")):
        lines = some(f"{printable(path)}:{place.line}" for place in places)
        console.complain(f"The patch holds what looks like a secret, at {lines}. Do not share it as it is.")


def write_in_place(job: Job, include_env: bool) -> None:
    for note in undo_killed_run(job.root()):
        console.complain(note)
    plan, made, summary = _file_edits(job, include_env=include_env, written=True)
    changes = plan.changes(made)
    with signals.uninterrupted():
        notes = write_changes(plan.root, changes)
        _report(summary, "The files were edited." if changes else "No file was changed.")
        for note in notes:
            console.complain(note)


def _file_edits(job: Job, *, include_env: bool, written: bool) -> tuple[Plan, list[Fix], str]:
    """The chosen fixes without their edits to private env files, and the summary that names those."""

    def is_left_out(path: str) -> bool:
        return not include_env and is_private_env_file(path)

    plan, chosen, passed_over = job.choose(lambda plan: (f.id for f in plan.fixes if all(map(is_left_out, f.paths))))
    left_out = dict.fromkeys(filter(is_left_out, plan.sources), _ENV_LEFT_OUT)
    made = [trimmed for fix in chosen if (trimmed := without(fix, left_out)).edits]
    work, width = work_left(plan, chosen, left_out), console.width(aside=not written)
    return plan, made, edit_summary(plan, made, passed_over, work, written=written, width=width)
