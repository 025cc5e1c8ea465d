"""A comparison for the terminal: the calls before they are made, and the result."""

from collections import Counter
from collections.abc import Iterator

from modelbump_tui.reports.lines import hanging, paragraphs, styled, titled
from modelbump_tui.reports.tables import table
from modelbump_tui.text import comparing, phrases
from modelbump_tui.text.comparing import dollars
from rewriters.verify.compare.changes import Verdict
from rewriters.verify.compare.costs import price_of
from rewriters.verify.compare.replaying import Progress, Replay
from rewriters.verify.compare.result import Compared, Comparison, Table
from rewriters.verify.compare.stopping import Cause

_COLOURS = {Verdict.BROKEN: "red", Verdict.FAILED: "red", Verdict.CHANGED: "yellow", Verdict.DIFFERS: "yellow"}
_VERDICT_WIDTH = max(map(len, _COLOURS))
_MOST_LISTED = 10


def estimate_text(replay: Replay, width: int | None) -> str:
    pending, rows = replay.pending, []
    for side, calls in Counter(one.side for one in pending).items():
        likely = sum(one.estimate.likely for one in pending if one.side == side)
        rows.append([side.shown, f"{calls:,}", dollars(likely) if price_of(side.model) else "no price"])
    return paragraphs(
        table(["Model", "Calls", "Estimated cost"], rows, right=(1, 2)),
        [hanging("", one, width) for one in _about_the_calls(replay)],
    )


def progress_line(progress: Progress) -> str:
    done = f"{progress.done:,} of {progress.total:,} calls made, {dollars(progress.spent)} spent."
    if progress.waiting:
        return f"{done} Trying again in {progress.waiting:.0f} s."
    return f"{done} Ctrl-C stops after this call."


def comparison_text(result: Comparison, width: int | None) -> str:
    notable = [one for one in result.requests if one.change.verdict in _COLOURS]
    listed = [_request_line(one, width) for one in notable[:_MOST_LISTED]]
    if more := len(notable[_MOST_LISTED:]):
        listed.append(f"  And {more:,} more, which --format json lists.")
    colour = "red" if not result.passed else "yellow" if notable else "green"
    return paragraphs(
        *(titled(comparing.title(one), _table_lines(one, width)) for one in result.tables),
        titled("Most changed", listed),
        titled("Errors", (hanging("  - ", one, width) for one in _errors(result))),
        titled("Skipped", (hanging("  - ", one, width) for one in comparing.skipped(result.skipped))),
        [
            *(styled(line, colour, bold=True) for line in hanging("", comparing.headline(result), width).splitlines()),
            *(hanging("", one, width) for one in _closing(result)),
        ],
    )


def stop_text(result: Comparison) -> str:
    assert result.stop is not None
    how = "with a larger --budget" if result.stop.cause is Cause.BUDGET else "to go on"
    kept = ": no saved answer is paid for twice" if result.made or result.reused else ""
    return f"{result.stop} Run it again {how}{kept}."


def _about_the_calls(replay: Replay) -> Iterator[str]:
    pending, trials = replay.pending, replay.plan.trials
    likely, most = sum(one.estimate.likely for one in pending), sum(one.estimate.most for one in pending)
    what = f"{phrases.count(len(pending), 'call')} for {phrases.count(len(trials), 'request')}"
    ceiling = f", and at most {dollars(min(most, replay.budget))}" if likely <= replay.budget else ""
    cost = f": about {dollars(likely)}{ceiling}" if most else ""
    yield f"{what} and {phrases.count(replay.runs, 'run')}{cost}. The budget is {dollars(replay.budget)}."
    if likely > replay.budget or any(one.estimate.most > replay.budget for one in pending):
        yield "It will not cover them all: a call starts only if the most that it could cost still fits."
    for name in dict.fromkeys(one.side.shown for one in pending if not price_of(one.side.model)):
        yield f"{name} has no price on record. Its calls are all made, and the budget does not count them."
    if replay.reused:
        yield f"{phrases.count(replay.reused, 'saved answer is', 'saved answers are')} used again, at no cost."
    if repeats := sum(one.count - 1 for one in trials):
        yield f"{phrases.count(repeats, 'more request repeats', 'more requests repeat')} one of these."
    if skipped := sum(replay.plan.skipped.values()):
        yield f"{phrases.count(skipped, 'request is', 'requests are')} skipped. The report says why."
    for name in dict.fromkeys(one.move.old.shown for one in trials if not one.old and not one.recorded):
        yield f"{name} is gone, and where no answer of it was recorded, only the new model is measured."
    for origin, variable in dict.fromkeys((one.destination.origin, one.destination.variable) for one in pending):
        yield f"The prompts go to {origin}, with {f'the key in {variable}' if variable else 'no key'}."


def _table_lines(measured: Table, width: int | None) -> list[str]:
    figures = table(["", "old", "new"], comparing.rows(measured), right=(1, 2))
    return [*figures, *(hanging("  ", one, width) for one in comparing.remarks(measured))]


def _request_line(request: Compared, width: int | None) -> str:
    verdict = request.change.verdict
    what = f"request {request.trial.number} · {request.trial.move.new.shown} · {request.change.reason}"
    return hanging(f"  {styled(verdict.ljust(_VERDICT_WIDTH), _COLOURS[verdict])}  ", what, width)


def _errors(result: Comparison) -> list[str]:
    said = Counter(
        (side.shown, answer.error)
        for one in result.requests
        for side, answers in ((one.trial.move.old, one.runs.old), (one.trial.move.new, one.runs.new))
        for answer in answers
        if answer.error
    )
    return [f"{name}, {phrases.count(n, 'call')}: {error}" for (name, error), n in said.most_common(_MOST_LISTED)]


def _closing(result: Comparison) -> Iterator[str]:
    yield from comparing.unfinished(result)
    if result.requests:
        yield comparing.HOW_TO_READ
    if result.made or result.reused or result.spent:
        yield f"This run made {phrases.count(result.made, 'call')}, and used {dollars(result.spent)} of its budget."
    if result.requests:
        yield f"The answers are in {result.file}. Do not commit it unread."
