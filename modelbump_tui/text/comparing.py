"""The sentences and the table of a comparison, for the reports and the screen. None holds a prompt or an answer."""

from collections.abc import Callable, Iterator, Mapping

from modelbump_tui.text import phrases
from rewriters.verify.compare.changes import SHORT, Verdict
from rewriters.verify.compare.figures import Figures
from rewriters.verify.compare.result import Comparison, Table
from rewriters.verify.compare.stopping import Cause

MEANINGS = {
    Verdict.BROKEN: "The new model shows a fault that the old one never did",
    Verdict.FAILED: "Both models give nothing but errors",
    Verdict.CHANGED: "The old model repeats itself, and the new one never agrees",
    Verdict.DIFFERS: "It differs from the only old answer, which may be chance",
    Verdict.VARIES: "It differs, but so do one model's own runs",
    Verdict.REWORDED: "Only the wording differs, and that is not judged",
    Verdict.UNPAIRED: "There is no old answer to compare it with",
    Verdict.SAME: "The old model gave each of these answers too",
}
HOW_TO_READ = (
    "Agreement is with the old model's answers, so the old model's column shows how well it agrees with itself. "
    f"A short answer has up to {SHORT} characters. Costs are at list prices. Which answer is better is not judged."
)
_CAUSES = {
    Cause.BUDGET: "the budget did not cover them",
    Cause.KEY: "a key was refused",
    Cause.SERVER: "the server failed",
    Cause.RATE_LIMIT: "of a rate limit",
    Cause.DISK: "an answer could not be saved",
    Cause.INTERRUPTED: "the run was interrupted",
}
_NONE = "-"


def dollars(amount: float) -> str:
    return "under $0.0001" if 0 < amount < 0.0001 else phrases.price(round(amount, 2) if amount >= 0.1 else amount)


def headline(result: Comparison) -> str:
    if not result.requests:
        return "Nothing was compared."
    counts = ", ".join(f"{number:,} {verdict}" for verdict, number in result.verdicts.items())
    return f"Compared {phrases.count(len(result.requests), 'request')}: {counts}."


def unfinished(result: Comparison) -> list[str]:
    """Without the server's name or its words."""
    if not result.stop or not result.left:
        return []
    calls = phrases.count(result.left, "call was", "calls were")
    return [f"This is not complete: {calls} not made, because {_CAUSES[result.stop.cause]}."]


def title(table: Table, spell: Callable[[str], str] = str) -> str:
    return f"{spell(table.move.old.shown)} → {spell(table.move.new.shown)} · {phrases.count(table.requests, 'request')}"


def rows(table: Table) -> list[tuple[str, str, str]]:
    """A measure, and its value for each model. One that neither has is left out."""
    old, new = _cells(table.old), _cells(table.new)
    old = old if table.old.answers else dict.fromkeys(old, _NONE)
    return [(name, old[name], new[name]) for name in new if (old[name], new[name]) != (_NONE, _NONE)]


def remarks(table: Table) -> Iterator[str]:
    """What a reader of the table has to know."""
    old = table.move.old.shown
    gone = f"{old} is gone" if table.move.is_old_gone else f"The server does not have {old}"
    if table.from_recording:
        yield f"{gone}, so recorded answers are the baseline of {phrases.count(table.from_recording, 'request')}."
    if table.without_baseline:
        requests = phrases.count(table.without_baseline, "request has", "requests have")
        yield (
            f"{gone} and {requests} no recorded answer, so there only the new model is measured. "
            "`verify --record` stores no answers. A VCR cassette or a HAR file does."
        )
    if table.changes:
        some = (text + (f" (in {n:,})" if n < table.requests else "") for text, n in table.changes.items())
        yield f"For the new model: {'; '.join(some)}."


def skipped(reasons: Mapping[str, int]) -> list[str]:
    return [f"{phrases.count(number, 'request')}: {why}" for why, number in reasons.items()]


def _cells(figures: Figures) -> dict[str, str]:
    cost = figures.dollars_a_call
    return {
        "Answers": _number(figures.answers),
        "Errors": _number(figures.errors),
        "Refused": _number(figures.refused),
        "Empty": _number(figures.empty),
        "Cut at the cap": _number(figures.cut),
        "Valid JSON": _share(figures.valid_json),
        "Same JSON keys": _share(figures.same_json_keys),
        "Same tool": _share(figures.same_tool),
        "Same arguments": _share(figures.same_arguments),
        "Same short answer": _share(figures.same_short_answer),
        "Words in common": _share(figures.shared_words),
        "Characters, median": _number(figures.characters),
        "Input tokens, mean": _number(figures.input_tokens),
        "Output tokens, mean": _number(figures.output_tokens),
        "Cost of 1,000 calls": _NONE if cost is None else dollars(cost * 1000),
        "Latency, median": _NONE if figures.seconds is None else f"{figures.seconds:.2f} s",
    }


def _number(value: float | None) -> str:
    return _NONE if value is None else f"{value:,.0f}"


def _share(value: float | None) -> str:
    """Only all is 100%, and only none is 0%."""
    if value is None:
        return _NONE
    return f"{value if value in (0, 1) else min(max(value, 0.01), 0.99):.0%}"
