"""The figures for all the requests that move between the same two models."""

from collections.abc import Callable, Iterable, Sequence
from statistics import fmean, median

from registry.records import record
from rewriters.verify.compare.answers import Answer
from rewriters.verify.compare.changes import Aspect, Fault, Pairs, Runs, agreement, answered, shared_words, whole_text
from rewriters.verify.compare.costs import Price


@record
class Figures:
    """Of one model. Its agreement is with the old model's answers, so the old model's own is the yardstick."""

    answers: int
    errors: int
    refused: int
    empty: int
    cut: int
    valid_json: float | None  # this and the next five are shares, from 0 to 1
    same_tool: float | None
    same_arguments: float | None
    same_json_keys: float | None
    same_short_answer: float | None
    shared_words: float | None
    characters: float | None  # the median
    input_tokens: float | None  # the mean
    output_tokens: float | None
    dollars_a_call: float | None
    seconds: float | None  # the median


def of_old(requests: Sequence[Runs], price: Price | None) -> Figures:
    return _figures(requests, lambda runs: runs.old, lambda runs: runs.old_pairs, price)


def of_new(requests: Sequence[Runs], price: Price | None) -> Figures:
    return _figures(requests, lambda runs: runs.new, lambda runs: runs.mixed_pairs, price)


def _figures(
    requests: Sequence[Runs],
    side: Callable[[Runs], Sequence[Answer]],
    pairs: Callable[[Runs], Pairs],
    price: Price | None,
) -> Figures:
    every = [(runs, answer) for runs in requests for answer in side(runs)]
    faults = [fault for runs, answer in every for fault in runs.faults(answer)]
    good = answered([answer for _, answer in every])

    def agreeing(aspect: Aspect) -> float | None:
        return _over(fmean, (agreement(aspect, pairs(runs)) for runs in requests if aspect in runs.aspects))

    return Figures(
        answers=len(every),
        errors=faults.count(Fault.ERROR),
        refused=faults.count(Fault.REFUSED),
        empty=faults.count(Fault.EMPTY),
        cut=faults.count(Fault.CUT),
        valid_json=_over(fmean, (runs.has_valid_json(answer) for runs, answer in every)),
        same_tool=agreeing(Aspect.TOOL),
        same_arguments=agreeing(Aspect.ARGUMENTS),
        same_json_keys=agreeing(Aspect.JSON_KEYS),
        same_short_answer=agreeing(Aspect.SHORT_ANSWER),
        shared_words=_over(fmean, (shared_words(pairs(runs)) for runs in requests)),
        characters=_over(median, (len(whole_text(one)) for one in good)),
        input_tokens=_over(fmean, (one.input_tokens for one in good)),
        output_tokens=_over(fmean, (one.output_tokens for one in good)),
        dollars_a_call=_over(fmean, map(price.of_answer, good)) if price else None,
        seconds=_over(median, (one.seconds for one in good)),
    )


def _over(average: Callable[[list[float]], float], values: Iterable[float | None]) -> float | None:
    known = [one for one in values if one is not None]
    return average(known) if known else None
