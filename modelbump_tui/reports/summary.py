"""What `fix` leaves in the terminal: what was done, what was not, and what comes next."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from modelbump_tui.git.outcome import Check, Draft, Outcome
from modelbump_tui.reports.lines import data_date, hanging, paragraphs, section, skipped_files, styled, titled
from modelbump_tui.text import phrases
from modelbump_tui.text.diagnostics import EXPLAIN_HINT, coded, doubt_codes, to_check, to_know
from modelbump_tui.text.places import location, place_list
from modelbump_tui.text.printable import printable
from modelbump_tui.work.by_hand import Work
from modelbump_tui.work.manual import ManualJob
from rewriters.results import Fix, FixKind, Plan, Safety


def commit_summary(
    outcome: Outcome, plan: Plan | None = None, passed_over: Sequence[Fix] = (), width: int | None = None
) -> str:
    """`passed_over` holds the review fixes that a run with no screen did not take."""
    draft = outcome.draft
    if outcome.branch is None:
        headline = _nothing_done("commit", bool(draft.held or draft.work or passed_over), plan)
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
        *_aftermath(draft.fixes, passed_over, draft.work, width),
        skipped_files(plan) if plan else [],
        [printable(notice) for notice in outcome.notices],
        [styled(check_result(outcome.check), "green" if outcome.check.passed else "red")] if outcome.check else [],
        _verification(outcome, width),
        [styled(outcome.request.message, bold=True)] if outcome.request and not outcome.request.failed else [],
        section("Next", outcome.next_steps),
        data_date(plan.registry_as_of, plan.calendar.today) if plan else [],
    )


def _verification(outcome: Outcome, width: int | None) -> list[str]:
    if not (verified := outcome.verified):
        return []
    from modelbump_tui.reports.verified_branch import headline, items
    from modelbump_tui.text.verifying import JUDGED_BY

    heading = styled(headline(verified), "green" if verified.passed else "red")
    return [heading, *_bullets([*items(verified, outcome.draft), JUDGED_BY], width)]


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
    plan: Plan, made: Sequence[Fix], passed_over: Sequence[Fix], work: Work, *, written: bool, width: int | None = None
) -> str:
    """For `--write`, or for `--diff` when nothing was `written`."""
    paths = sorted({path for fix in made for path in fix.paths})
    extent = f"{phrases.fix_count(len(made))} in {phrases.count(len(paths), 'file')}"
    headline = f"Made {extent}. Nothing was committed." if written else f"The patch holds {extent}."
    return paragraphs(
        section(headline, paths) or [styled(_nothing_done("change", bool(work or passed_over), plan), bold=True)],
        *_aftermath(made, passed_over, work, width),
        skipped_files(plan),
        data_date(plan.registry_as_of, plan.calendar.today),
    )


def _nothing_done(verb: str, something_is_left: bool, plan: Plan | None) -> str:
    if plan and plan.skipped and not something_is_left:
        return f"Nothing to {verb}: no fix was found, but {phrases.not_read(plan.skipped)}."
    return f"Nothing to {verb}." if something_is_left else f"Nothing to {verb}: there are no fixes to make."


def _aftermath(made: Sequence[Fix], passed_over: Sequence[Fix], work: Work, width: int | None) -> list[list[str]]:
    """What must be done comes first, then what to check, and last what is only good to know."""
    steps = [*map(coded, work.steps), *work.env_edits]
    has_codes = work.manual or any(fix.diagnostics for fix in (*made, *passed_over))
    return [
        titled("Must be done", _bullets(steps, width)),
        titled("Must be fixed by hand", (line for job in work.manual for line in _manual_job(job, width))),
        titled(
            "Left for review (run `modelbump fix`, or add --include-review)",
            _bullets(map(_passed_over, passed_over), width),
        ),
        titled("To check", _bullets(map(coded, to_check(made)), width)),
        titled("What changes", _bullets(_changes(made), width)),
        [EXPLAIN_HINT] if has_codes else [],
    ]


def _bullets(texts: Iterable[str], width: int | None, indent: str = "  ") -> list[str]:
    return [hanging(f"{indent}- ", text, width) for text in texts]


def _manual_job(job: ManualJob, width: int | None) -> list[str]:
    steps = [f"{job.item(one)} [{one.code}]" for one in (*job.steps, *job.guides)]
    if job.checks:
        steps.append(f"`modelbump scan` also lists {phrases.count(len(job.checks), 'thing')} to check.")
    return [*_bullets([job.heading()], width), *_bullets(steps, width, indent="    ")]


def _passed_over(fix: Fix) -> str:
    codes = doubt_codes([fix])
    return phrases.fix_title(fix) + (f" [{codes}]" if codes else "")


def _repairs(made: Sequence[Fix]) -> Iterator[str]:
    """Calls that get the same changes are one item."""
    alike: dict[tuple[str, ...], list[Fix]] = defaultdict(list)
    for fix in (fix for fix in made if fix.is_a_repair):
        alike[fix.request_changes].append(fix)
    for changes, fixes in alike.items():
        repaired = phrases.count(len(fixes), "rejected request is", "rejected requests are")
        yield " ".join([f"{place_list(location(fix.lead) for fix in fixes)}: {repaired} repaired.", *changes])


def _changes(made: Sequence[Fix]) -> Iterator[str]:
    moving = [fix for fix in made if fix.kind is FixKind.MODEL]
    yield from _repairs(moving)
    yield from (f"{fix.lead.place}: {' '.join(fix.request_changes)}" for fix in moving if fix.is_only_a_port)
    for move in phrases.distinct_moves(moving):
        yield f"{phrases.move_title(move)}: {phrases.cost_and_tier(move)}"
    yield from map(coded, to_know(made))
    if any(fix.safety is Safety.SAFE for fix in moving):
        yield phrases.SAFE_MEANS
