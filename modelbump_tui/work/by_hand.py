"""All the work that must be done by hand."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from modelbump_tui.text.diagnostics import must_do, sentence
from modelbump_tui.work.env_files import env_edits
from modelbump_tui.work.manual import ManualJob, manual_jobs
from registry.records import record
from rewriters.diagnostics import Diagnostic
from rewriters.files.env_files import is_private_env_file
from rewriters.results import Fix, Plan


@record
class Work:
    """What must be done, as against what only needs a look: `text.diagnostics.to_check` gives that."""

    steps: tuple[Diagnostic, ...] = ()  # what the fixes that are made still need
    env_edits: tuple[str, ...] = ()  # their edits to the env files that are left out
    manual: tuple[ManualJob, ...] = ()  # the fixes that have no edits

    def __bool__(self) -> bool:
        return bool(self.steps or self.env_edits or self.manual)

    @property
    def sentences(self) -> tuple[str, ...]:
        return (*map(sentence, self.steps), *self.env_edits, *(job.sentence for job in self.manual))


def without(fix: Fix, left_out: Mapping[str, str]) -> Fix:
    """The fix, less its edits to the files that are left out."""
    return replace(fix, edits=tuple(edit for edit in fix.edits if edit.path not in left_out))


def without_private_env_files(fixes: Iterable[Fix]) -> list[Fix]:
    return [without(fix, dict.fromkeys(filter(is_private_env_file, fix.paths), "")) for fix in fixes]


def work_left(plan: Plan, made: Iterable[Fix], left_out: Mapping[str, str]) -> Work:
    """`left_out` gives the reason for each env file that is not edited."""
    # A fix that lies in such files alone is the user's job, whether or not it was accepted.
    out_of_reach = [fix for fix in plan.fixes if fix.edits and all(path in left_out for path in fix.paths)]
    fixes = [*made, *out_of_reach]
    edits = (edit for fix in fixes for edit in env_edits(plan, fix, left_out))
    steps = tuple(must_do(fixes))
    return Work(steps, tuple(dict.fromkeys(edits)), tuple(manual_jobs(plan.fixes, after=steps)))
