"""`fix --tasks`: scans the code as the run leaves it, and writes the brief."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

from modelbump_tui.cli import console
from modelbump_tui.cli.options import check_output
from modelbump_tui.git.outcome import Outcome
from modelbump_tui.reports.tasks import MARK, Brief, tasks_markdown
from modelbump_tui.review.env_record import EnvRecord
from modelbump_tui.review.env_scan import scan_before_env_edits
from modelbump_tui.review.fix_ids import public_ids
from modelbump_tui.text import phrases
from modelbump_tui.text.printable import printable
from modelbump_tui.work.tasks import tasks_of
from registry.user_files.saving import save_output
from rewriters.engine import Survey
from rewriters.files.select import find_root
from rewriters.options import InputError, Options
from rewriters.results import Change, Fix, Plan
from rewriters.source import Source

STDOUT = Path("-")


@dataclass(frozen=True)
class Made:
    """What a run did, as far as the brief has to know."""

    fixes: Sequence[Fix] = ()  # with their lines as they are afterwards
    off_disk: Mapping[str, Source] = field(default_factory=dict)  # the files that only a branch or a patch holds
    branch: str | None = None
    is_a_patch: bool = False

    @classmethod
    def by_commit(cls, plan: Plan, outcome: Outcome, own: Sequence[Change] = ()) -> "Made":
        committed = {path for commit in outcome.draft.commits for path in commit.paths}
        changes = () if outcome.switched else (*own, *plan.changes(outcome.draft.fixes))
        off_disk = {one.after.path: one.after for one in changes if one.after.path in committed}
        return cls(outcome.draft.fixes, off_disk, outcome.branch)


def check_tasks_file(file: Path) -> None:
    """People keep a TASKS.md of their own, so only an earlier brief is written over."""
    if file == STDOUT:
        return
    check_output("--tasks", file)
    if file.is_file():
        with file.open("rb") as opened:
            head = opened.read(len(MARK))
        if head and head != MARK.encode():
            raise InputError(f"--tasks would write over {file}, which is not an earlier brief. Name another file.")


def write_tasks(file: Path, path: Path, options: Options, flags: Mapping[str, Any], made: Made) -> None:
    """A second scan gives the lines and the IDs that the reader will meet."""
    root = find_root([path])
    scanned = scan_before_env_edits(
        EnvRecord(root), lambda stand_ins: Survey([path], options, None, {**made.off_disk, **stand_ins})
    )
    plan = scanned.plan
    brief = Brief(
        plan,
        public_ids(plan),
        made.fixes,
        made.branch,
        made.is_a_patch,
        None if path.resolve() == root else _from_root(path, root),
        list(_scan_flags(flags, root)),
        list(_fix_flags(flags)),
    )
    text = tasks_markdown(brief)
    if file == STDOUT:
        console.say(text)
        return
    try:
        save_output(file, text.encode())
    except OSError as error:
        raise InputError(f"Could not write the tasks to {file}: {error.strerror}.") from None
    console.say(f"Wrote {phrases.count(len(tasks_of(plan)), 'task')} to {printable(str(file))}.\n", aside=True)


def _from_root(path: Path, root: Path) -> str:
    whole = path.resolve()
    name = whole.relative_to(root).as_posix() if whole.is_relative_to(root) else os.fspath(whole)
    return f"./{name}" if name.startswith("-") else name


def _scan_flags(flags: Mapping[str, Any], root: Path) -> Iterator[str]:
    for pattern in flags["exclude"]:
        yield from ("--exclude", pattern)
    for file in flags["registry"]:
        yield from ("--registry", _from_root(file, root))
    if flags["soon_days"] is not None:
        yield from ("--soon-days", str(flags["soon_days"]))
    if flags["today"] != date.today():
        yield from ("--today", str(flags["today"]))


def _fix_flags(flags: Mapping[str, Any]) -> Iterator[str]:
    for flag, pairs in (("--to", flags["targets"]), ("--answer", flags["answers"])):
        for key, value in pairs.items():
            yield from (flag, f"{key}={value}")
    for model in flags["models"]:
        yield from ("--model", model)
    if flags["prefer"]:
        yield from ("--prefer", flags["prefer"])
