"""What `fix` leaves in the terminal: what was done, what was not, and what comes next."""

from collections.abc import Iterator, Sequence

from modelbump_tui.git.outcome import Check, Draft, Outcome
from modelbump_tui.reports.lines import data_date, paragraphs, section, skipped_files, styled
from modelbump_tui.text import phrases
from modelbump_tui.text.diagnostics import doubts_by_place, some
from modelbump_tui.text.printable import printable
from rewriters.results import Fix, FixKind, Plan, Safety


def commit_summary(outcome: Outcome, plan: Plan | None = None, passed_over: Sequence[Fix] = ()) -> str:
    """`passed_over` holds the review fixes that a run with no screen did not take."""
    draft = outcome.draft
    if outcome.branch is None:
        headline = _nothing_done("commit", bool(draft.held or draft.by_hand or passed_over))
    else:
        switched = ", and switched to it" if outcome.switched else ""
        headline = f"Committed {contents(draft)} to the branch {outcome.branch}{switched}."
    commits = (f"{commit.subject} ({phrases.count(len(commit.paths), 'file')})" for commit in draft.commits)
    return paragraphs(
        section(headline, commits) or [styled(headline, bold=True)],
        section(
            "Held back (commit the files and run again, or edit in place with --write)",
            dict.fromkeys(f"{phrases.fix_title(fix)}: {reason}" for fix, reason in draft.held),
        ),
        *_aftermath(draft.fixes, passed_over, draft.by_hand),
        skipped_files(plan) if plan else [],
        [printable(notice) for notice in outcome.notices],
        [styled(check_result(outcome.check), "green" if outcome.check.passed else "red")] if outcome.check else [],
        [styled(outcome.request.message, bold=True)] if outcome.request and not outcome.request.failed else [],
        section("Next", outcome.next_steps),
        data_date(plan.registry_as_of, plan.calendar.today) if plan else [],
    )


def contents(draft: Draft) -> str:
    """Such as "3 fixes and your own edits"."""
    own = ["your own edits"] if any(not commit.fixes for commit in draft.commits) else []
    return " and ".join([phrases.fix_count(len(draft.fixes)), *own] if draft.fixes or not own else own)


def check_result(check: Check) -> str:
    text = f"The check {phrases.check_verdict(check.status)}."
    if check.passed:
        return text
    bare = " It ran in a temporary worktree, without your untracked and ignored files." if check.in_worktree else ""
    return f"{text}{bare} The branch is kept."


def edit_summary(
    plan: Plan, made: Sequence[Fix], passed_over: Sequence[Fix], by_hand: Sequence[str], *, written: bool
) -> str:
    """For `--write`, or for `--diff` when nothing was `written`."""
    paths = sorted({path for fix in made for path in fix.paths})
    extent = f"{phrases.fix_count(len(made))} in {phrases.count(len(paths), 'file')}"
    headline = f"Made {extent}. Nothing was committed." if written else f"The patch holds {extent}."
    return paragraphs(
        section(headline, paths) or [styled(_nothing_done("change", bool(by_hand or passed_over)), bold=True)],
        *_aftermath(made, passed_over, by_hand),
        skipped_files(plan),
        data_date(plan.registry_as_of, plan.calendar.today),
    )


def _nothing_done(verb: str, something_is_left: bool) -> str:
    return f"Nothing to {verb}." if something_is_left else f"Nothing to {verb}: there are no fixes to make."


def _doubts(made: Sequence[Fix]) -> Iterator[str]:
    for places, doubts in doubts_by_place(made):
        if len(doubts) == 1:
            yield f"{some(places)}: {doubts[0]}"
        else:
            yield f"{some(places)}:"
            yield from (f"  {doubt}" for doubt in doubts)


def _aftermath(made: Sequence[Fix], passed_over: Sequence[Fix], by_hand: Sequence[str]) -> list[list[str]]:
    moving = [fix for fix in made if fix.kind is FixKind.MODEL]
    costs = dict.fromkeys(
        f"{phrases.move_title(move)}: {phrases.cost_and_tier(move)}" for fix in moving for move in fix.moves
    )
    caveat = [phrases.SAFE_MEANS] if any(fix.safety is Safety.SAFE for fix in moving) else []
    return [
        section("What changes", [*costs, *dict.fromkeys(note for fix in made for note in fix.notes), *caveat]),
        section("To check", _doubts(made)),
        section(
            "Left for review (run `modelbump fix`, or add --include-review)",
            (phrases.fix_title(fix) for fix in passed_over),
        ),
        section("To do by hand", by_hand),
    ]
