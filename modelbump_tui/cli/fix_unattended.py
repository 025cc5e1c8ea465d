"""The ways to make fixes with no screen: straight to a branch, as a patch, in place, or only as a plan."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from modelbump_tui.apply.after_commit import Delivery, check_finish
from modelbump_tui.apply.env_files import changes_still_due
from modelbump_tui.apply.finish import Finish
from modelbump_tui.apply.in_place import write_changes
from modelbump_tui.apply.journal import Staging
from modelbump_tui.apply.killed_write import KilledWriteError, find_killed_write, recover, refuse_killed_write
from modelbump_tui.apply.unfinished import env_warning
from modelbump_tui.cli import console
from modelbump_tui.git.checkout import Checkout
from modelbump_tui.git.head import HeadMovedError
from modelbump_tui.git.outcome import Outcome
from modelbump_tui.reports.patch import plan_patch, secrets_in_patch
from modelbump_tui.reports.scan import Scan
from modelbump_tui.reports.summary import commit_summary, edit_summary
from modelbump_tui.review.env_record import EnvRecord
from modelbump_tui.review.env_scan import forget, forget_made, scan_before_env_edits
from modelbump_tui.review.fix_ids import choose_fixes, plain_ids, public_ids
from modelbump_tui.system import signals
from modelbump_tui.system.processes import Watcher
from modelbump_tui.text import phrases
from modelbump_tui.text.diagnostics import some
from modelbump_tui.text.printable import printable
from modelbump_tui.work.by_hand import without, work_left
from modelbump_tui.work.renumbering import Renumbering
from rewriters.engine import Survey
from rewriters.files.env_files import is_env_file, is_private_env_file
from rewriters.files.select import find_root
from rewriters.options import Choices, InputError, Options
from rewriters.results import Fix, FixKind, Plan, Safety

_ENV_LEFT_OUT = "env files may hold secrets, and only --write --include-env edits them"
_CHECK_FAILED, _COULD_NOT_FINISH = 1, 2
_MOST_REPLANS = 2


@dataclass(frozen=True)
class Chosen:
    plan: Plan
    fixes: Sequence[Fix]  # to make without asking
    passed_over: Sequence[Fix]  # left for review
    half_made: Sequence[Fix]  # of either kind, or manual: a review has edited their env files in place

    @property
    def edited_env_files(self) -> set[str]:
        return {path for fix in self.half_made for path in fix.paths if is_env_file(path)}

    def warn_of_half_made(self, but: Iterable[Fix]) -> None:
        made = {fix.id for fix in but}
        for fix in self.half_made:
            if fix.id not in made:
                console.complain(env_warning(fix))


@dataclass(frozen=True)
class Ending:
    """What a run did."""

    chosen: Chosen
    made: Sequence[Fix] = ()  # committed, written or printed, with their lines as they are afterwards
    outcome: Outcome | None = None  # of a commit


@dataclass(frozen=True)
class Job:
    path: Path
    options: Options
    include_review: bool = False
    finish: Finish = field(default_factory=Finish)
    only: Sequence[str] = ()  # the IDs of the fixes to take, in place of the safe ones
    as_json: bool = False  # stdout is kept for the JSON, so the summary goes to stderr

    def root(self) -> Path:
        return find_root([self.path])

    def open_checkout(self) -> Checkout:
        checkout = Checkout.open(self.root())
        check_finish(checkout, self.finish)
        return checkout

    def choose(self, out_of_reach: Callable[[Plan], Iterable[str]]) -> Chosen:
        """`out_of_reach` gives the IDs of fixes that will not be made, which tests and docs must not follow."""
        root = self.root()
        refuse_killed_write(root)
        record = EnvRecord(root)
        scanned = scan_before_env_edits(record, partial(Survey, [self.path], self.options, None))
        forget(record, scanned.settled)
        plan = scanned.plan
        taken = (Safety.SAFE, Safety.REVIEW) if self.include_review else (Safety.SAFE,)
        chosen = [fix for fix in plan.fixes if fix.edits and fix.safety in taken]
        passed_over = [fix for fix in plan.fixes if fix.edits and fix.safety not in taken]
        if self.only:
            # The ID of an edit to tests or docs is known only once the fixes that it follows are chosen.
            known = set(public_ids(plan).values())
            chosen, passed_over = choose_fixes(plan, [one for one in plain_ids(self.only) if one in known]), []
        wanted = {FixKind.TEST: self.finish.include_tests, FixKind.DOCS: self.finish.include_docs}
        if any(wanted.values()):
            plan = scanned.replan(Choices(extras_for=frozenset({fix.id for fix in chosen} - {*out_of_reach(plan)})))
            chosen += (fix for fix in plan.fixes if fix.edits and wanted.get(fix.kind))
        if self.only:
            choose_fixes(plan, self.only)
        return Chosen(plan, chosen, passed_over, scanned.half_made)

    def tell_of_unnamed(self, chosen: Chosen) -> None:
        """With `--only`, a summary that ends well does not mean that the work is done."""
        taken = {fix.id for fix in chosen.fixes}
        if self.only and (left := sum(bool(fix.edits) and fix.id not in taken for fix in chosen.plan.fixes)):
            console.complain(f"--only left out {phrases.count(left, 'other fix', 'other fixes')} that can be made.")


def commit_unseen(job: Job, read_options: Callable[[], Options]) -> Ending:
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


def _plan_and_commit(job: Job, checkout: Checkout) -> Ending:
    chosen = job.choose(checkout.held)
    plan, passed_over = chosen.plan, chosen.passed_over
    delivery = None
    try:
        outcome = checkout.commit(plan, chosen.fixes, job.finish.branch, job.finish.switch)
        made = (edit for change in plan.changes(outcome.draft.fixes) for edit in change.edits)
        passed_over = Renumbering(plan, made).fixes(passed_over)
        forget_made(plan, outcome.draft.fixes)
        chosen.warn_of_half_made(but=outcome.draft.fixes)
        if outcome.branch:
            delivery = Delivery(checkout, plan, outcome, job.finish)
            delivery.run(Watcher(lambda line: console.say(f"{printable(line)}\n", aside=True)))
            return Ending(chosen, outcome.draft.fixes, delivery.outcome)
    finally:  # after Ctrl-C too, the user has to learn of the branch
        if checkout.committed:
            report_branch(delivery.outcome if delivery else checkout.committed, plan, passed_over, aside=job.as_json)
    console.say(commit_summary(outcome, plan, passed_over, console.width(aside=job.as_json)), aside=job.as_json)
    if job.finish.pr_body or job.finish.check or job.finish.verify or job.finish.open_pr:
        console.say(
            "\nWith no branch, there is no pull request text, and nothing to check or push.\n", aside=job.as_json
        )
    return Ending(chosen, (), outcome)


def report_branch(
    outcome: Outcome, plan: Plan | None = None, passed_over: Sequence[Fix] = (), *, aside: bool = False
) -> None:
    summary = commit_summary(outcome, plan, passed_over, console.width(aside=aside))
    _report(summary, f"The branch {outcome.branch} was made.", aside=aside)


def print_json(job: Job, ending: Ending, *, written: bool) -> None:
    from modelbump_tui.reports.plan_json import fix_json, outcome_json, plan_json

    plan, outcome = ending.chosen.plan, ending.outcome
    ids, scan = public_ids(plan), Scan(plan)
    taken, made = {fix.id for fix in ending.chosen.fixes}, {fix.id for fix in ending.made}
    held = {fix.id: reason for fix, reason in outcome.draft.held} if outcome else {}

    def state(fix: Fix) -> dict[str, object]:
        done = {"applied": fix.id in made, "held": held.get(fix.id)} if outcome or written else {}
        return {"chosen": fix.id in taken, **done}

    fixes = (fix_json(plan, fix, ids, **state(fix)) for fix in plan.fixes if fix.id in taken or not job.only)
    half_made = (env_warning(fix) for fix in ending.chosen.half_made if fix.id not in made)
    warnings = filter(None, (*half_made, scan.data_warning, scan.unread_warning, *scan.ignore_warnings))
    report = plan_json(plan, fixes, warnings, **(outcome_json(outcome) if outcome else {}))
    gist = "The files were edited." if made else "No file was changed."
    _report(report, f"The branch {outcome.branch} was made." if outcome and outcome.branch else gist)


def _report(summary: str, gist: str, *, aside: bool = False) -> None:
    """If stdout takes nothing, the error still says what was done."""
    try:
        with signals.uninterrupted():
            console.say(summary, aside=aside)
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
    return _CHECK_FAILED if any(run and not run.passed for run in (outcome.check, outcome.verified)) else 0


def only_plan(job: Job) -> Ending:
    return Ending(job.choose(lambda plan: (fix.id for fix in plan.fixes if all(map(is_private_env_file, fix.paths)))))


def print_patch(job: Job) -> Ending:
    chosen, made, summary = _file_edits(job, include_env=False, written=False)
    console.say_bytes(plan_patch(chosen.plan, made))
    console.say(summary, aside=True)
    for path, places in groupby(secrets_in_patch(chosen.plan, made), attrgetter("path")):
        lines = some(f"{printable(path)}:{place.line}" for place in places)
        console.complain(f"The patch holds what looks like a secret, at {lines}. Do not share it as it is.")
    chosen.warn_of_half_made(but=made)
    return _ending(chosen, made)


def write_in_place(job: Job, include_env: bool) -> Ending:
    if killed := find_killed_write(job.root()):
        if killed.changed:  # whether to go on from the user's changes or back from them is the user's choice
            raise KilledWriteError(killed)
        recover(job.root(), finish=False)
        files = " ".join(killed.file_lists())
        console.complain(f"An earlier run was killed while it was writing. {files} It was undone.")
    chosen, made, summary = _file_edits(job, include_env=include_env, written=True)
    plan, begun = chosen.plan, chosen.edited_env_files
    changes = [change for change in plan.changes(made) if change.before.path not in begun]
    changes += changes_still_due(plan, made, sorted(begun))
    with signals.uninterrupted():
        notes = write_changes(plan.root, changes)
        forget_made(plan, made)
        _report(summary, "The files were edited." if changes else "No file was changed.", aside=job.as_json)
        for note in notes:
            console.complain(note)
        chosen.warn_of_half_made(but=made)
    return _ending(chosen, made)


def _ending(chosen: Chosen, made: Sequence[Fix]) -> Ending:
    after = Renumbering(chosen.plan, (edit for change in chosen.plan.changes(made) for edit in change.edits))
    return Ending(chosen, after.fixes(made))


def recover_killed_write(path: Path, *, finish: bool) -> None:
    root = find_root([path])
    # A run that was kept within a folder of the repository has its journal there.
    done = (
        recover(path.resolve() if Staging.left_in(path.resolve()) else root, finish=finish)
        or "No killed `--write` is left to finish or undo here."
    )
    _report(f"{printable(done)}\n", done)


def _file_edits(job: Job, *, include_env: bool, written: bool) -> tuple[Chosen, list[Fix], str]:
    """Also gives the chosen fixes without their edits to private env files, and the summary that names those."""

    def is_left_out(path: str) -> bool:
        return not include_env and is_private_env_file(path)

    chosen = job.choose(lambda plan: (fix.id for fix in plan.fixes if all(map(is_left_out, fix.paths))))
    plan = chosen.plan
    left_out = dict.fromkeys(filter(is_left_out, plan.sources), _ENV_LEFT_OUT)
    made = [trimmed for fix in chosen.fixes if (trimmed := without(fix, left_out)).edits]
    after = Renumbering(plan, (edit for change in plan.changes(made) for edit in change.edits if written))
    work, width = (
        work_left(after.plan, after.fixes(chosen.fixes), left_out),
        console.width(aside=job.as_json or not written),
    )
    summary = edit_summary(plan, after.fixes(made), after.fixes(chosen.passed_over), work, written=written, width=width)
    return chosen, made, summary
