"""`modelbump fix`: its flags, and which way of working they choose."""

import os
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from modelbump_tui.cli import console
from modelbump_tui.cli.completion import model_ids
from modelbump_tui.cli.fix_flags import FixFlags
from modelbump_tui.cli.fix_review import ScreenJob
from modelbump_tui.cli.options import PATH, configured, shared_flags
from rewriters.options import InputError, Options

if TYPE_CHECKING:
    from modelbump_tui.cli.fix_tasks import Made
    from modelbump_tui.cli.fix_unattended import Ending

_NO_TERMINAL = (
    "The review screen needs a terminal. Without one, use --yes to commit the safe fixes, "
    "--diff to print them as a patch, or --write to make them in place."
)
_EXAMPLES = """\b
Examples:
  modelbump fix                            Review each fix, then commit to a branch
  modelbump fix --yes --branch models      Commit the safe fixes, with no screen
  modelbump fix --check pytest --open-pr   Test the branch, then open a pull request
  modelbump fix --diff > models.patch      Print them as a patch
  modelbump fix --write --include-env      Edit files in place, .env included
  modelbump fix --format json              Print the plan, with an ID for each fix
  modelbump fix --yes --tasks TASKS.md     Commit, and write a brief of what is left
"""


@click.command(epilog=_EXAMPLES)
@click.argument("path", default=".", type=PATH)
@click.option("-y", "--yes", is_flag=True, help="Accept every safe fix and commit, with no screen.")
@click.option("--diff", is_flag=True, help="Print the safe fixes as a patch for `git apply`.")
@click.option("--write", is_flag=True, help="Make the safe fixes in place, with no commit.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json"]),
    default="text",
    help="json prints the plan, and changes nothing without --yes or --write.",
)
@click.option("--only", metavar="ID", multiple=True, help="Take this fix, even if it needs review. Repeatable.")
@click.option("--tasks", metavar="FILE", type=PATH, help="Write what is left to FILE, for a colleague or an agent.")
@click.option("--recover", type=click.Choice(["finish", "undo"]), help="Finish or undo a --write that was killed.")
@click.option("--include-review", is_flag=True, help="With --yes, --diff or --write: also take fixes that need review.")
@click.option("--include-tests", is_flag=True, help="Also update tests that still name a model that has moved.")
@click.option("--include-docs", is_flag=True, help="Also update comments and docs that do. Never changelogs.")
@click.option("--include-env", is_flag=True, help="With --write: also edit env files that are not examples.")
@click.option("--branch", metavar="NAME", help="The new branch.  [default: modelbump/<date>]")
@click.option("--no-switch", is_flag=True, help="Stay on the current branch.")
@click.option("--pr-body", metavar="FILE", type=PATH, help="Also write the pull request text to FILE.")
@click.option("--check", metavar="COMMAND", help="Run COMMAND on the new branch, and record the result in that text.")
@click.option(
    "--verify", metavar="COMMAND", help="Run COMMAND on the new branch, and judge the requests that it sends."
)
@click.option("--open-pr", is_flag=True, help="Push the branch, and open the pull request with gh or glab.")
@click.option(
    "--model", "models", metavar="ID", multiple=True, shell_complete=model_ids, help="Fix only this model. Repeatable."
)
@shared_flags
def fix(path: Path, **given: Any) -> int:
    """Review the fixes and commit them to a new branch.

    PATH is a folder or a file. The default is the current folder. Your uncommitted work is never committed or lost.
    """
    flags = FixFlags(**{field.name: given.pop(field.name) for field in fields(FixFlags)})
    flags.refuse_conflicts()
    if flags.recover:
        from modelbump_tui.cli.fix_unattended import recover_killed_write

        recover_killed_write(path, finish=flags.recover == "finish")
        return 0
    if flags.tasks:
        from modelbump_tui.cli.fix_tasks import check_tasks_file

        check_tasks_file(flags.tasks)
    if flags.wants_the_screen and console.has_terminal():
        return _review(path, flags, shared=given)
    flags.refuse_conflicts_with_no_screen()
    return _without_a_screen(path, flags, shared=given)


def _without_a_screen(path: Path, flags: FixFlags, shared: dict[str, Any]) -> int:
    from modelbump_tui.apply.killed_write import refuse_killed_write
    from modelbump_tui.cli import fix_unattended

    def read_options() -> Options:
        return configured([path], **shared).options

    job = fix_unattended.Job(path, read_options(), flags.include_review, flags.finish, flags.only, flags.as_json)
    if flags.diff:
        ending = fix_unattended.print_patch(job)
    elif flags.write:
        ending = fix_unattended.write_in_place(job, flags.include_env)
    elif flags.yes:
        ending = fix_unattended.commit_unseen(job, read_options)
    elif flags.as_json:
        ending = fix_unattended.only_plan(job)
    else:
        refuse_killed_write(job.root())
        if not flags.tasks:
            raise InputError(_NO_TERMINAL)
        _hand_over(flags.tasks, path, shared, None)
        return 0
    if flags.as_json:
        fix_unattended.print_json(job, ending, written=flags.write)
    if flags.takes_fixes:
        job.tell_of_unnamed(ending.chosen)
    code = fix_unattended.conclude(ending.outcome)
    if flags.tasks:
        _hand_over(flags.tasks, path, shared, _made(ending, is_a_patch=flags.diff))
    return code


def _made(ending: "Ending", *, is_a_patch: bool) -> "Made":
    from modelbump_tui.cli.fix_tasks import Made

    plan = ending.chosen.plan
    if ending.outcome:
        return Made.by_commit(plan, ending.outcome)
    patched = {change.after.path: change.after for change in plan.changes(ending.made) if is_a_patch}
    return Made(ending.made, patched, is_a_patch=is_a_patch)


def _hand_over(file: Path, path: Path, shared: dict[str, Any], made: "Made | None") -> None:
    from modelbump_tui.cli.fix_tasks import Made, write_tasks

    options = configured([path], lambda _said_already: None, **shared).options
    write_tasks(file, path, options, shared, made or Made())


def _review(path: Path, flags: FixFlags, shared: dict[str, Any]) -> int:
    finish, tasks = flags.finish, flags.tasks
    warnings: list[str] = []  # the screen would hide them
    job = ScreenJob(path, lambda: configured([path], warnings.append, **shared).options, finish, flags.only)
    names = (shared["targets"], shared["answers"], shared["models"], shared["registry"], finish.pr_body, finish.open_pr)
    try:
        # A typing mistake is refused with no screen flashing by, which is worth the wait.
        if any(names) or finish.branch is not None or not os.path.exists(path):  # noqa: PTH110 - it never raises
            job.check()
        outcome = job.review()
    finally:
        for warning in dict.fromkeys(warnings):
            console.complain(warning)

    from modelbump_tui.cli.fix_unattended import conclude

    code = conclude(outcome)
    if tasks and (review := job.reviewed):
        from modelbump_tui.cli.fix_tasks import Made

        made = Made.by_commit(review.plan, outcome, review.planned.own_changes) if outcome else None
        _hand_over(tasks, path, shared, made)
    return code
