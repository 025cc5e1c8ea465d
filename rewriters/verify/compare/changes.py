"""Tell whether the new model's answers to one request differ by more than the old model's own do."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from itertools import combinations, product
from statistics import fmean

from registry.records import record
from rewriters.verify.compare.answers import NOT_JSON, Answer, in_one_spelling, parsed

SHORT = 80  # characters. Longer texts seldom repeat, and are not expected to
_LENGTH_FACTOR = 2
# Chinese and Japanese have no spaces, so there each character stands for a word.
WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+")

Pairs = Sequence[tuple[Answer, Answer]]


class Verdict(StrEnum):
    """Listed most changed first."""

    BROKEN = "broken"  # the new model shows a fault that the old one never did
    FAILED = "failed"  # both give nothing but errors
    CHANGED = "changed"  # the old model repeats itself, and the new one never gives any of its answers
    DIFFERS = "differs"  # from the only old answer, so it may be chance
    VARIES = "varies"  # no more than the runs can explain
    REWORDED = "reworded"
    UNPAIRED = "unpaired"  # there is no old answer
    SAME = "same"


class Fault(StrEnum):
    ERROR = "an error"
    REFUSED = "a refusal"
    EMPTY = "an empty answer"
    CUT = "a cut answer"
    BAD_JSON = "invalid JSON"


class Aspect(StrEnum):
    """What two answers can agree on exactly."""

    TOOL = "the choice of tool"
    ARGUMENTS = "the tool's arguments"
    JSON_KEYS = "the JSON's keys"
    SHORT_ANSWER = "the short answer"


_VALUES: dict[Aspect, Callable[[Answer], object]] = {
    Aspect.TOOL: lambda answer: tuple(sorted(call.name for call in answer.calls)),
    Aspect.ARGUMENTS: lambda answer: tuple(sorted((call.name, call.arguments) for call in answer.calls)),
    Aspect.JSON_KEYS: lambda answer: _keys(answer.text),
    Aspect.SHORT_ANSWER: lambda answer: in_one_spelling(answer.text),
}


@record
class Change:
    verdict: Verdict
    reason: str = ""  # in our own words, with nothing from an answer
    distance: float = 0  # how many fewer words the new answers share with the old than those do with each other


@record
class Runs:
    """Each model's answers to one request."""

    old: tuple[Answer, ...]
    new: tuple[Answer, ...]
    asks_for_json: bool = False

    @property
    def expects_json(self) -> bool:
        """The request asks for it, or the old model always gave it."""
        texts = [one.text for one in answered(self.old) if one.text.strip()]
        return self.asks_for_json or (bool(texts) and all(isinstance(parsed(one), dict | list) for one in texts))

    @property
    def aspects(self) -> list[Aspect]:
        """Those that mean something for this request."""
        old, new = answered(self.old), answered(self.new)
        texts = [one.text.strip() for one in old if not one.calls]
        applies = {
            Aspect.TOOL: any(one.calls for one in (*old, *new)),
            Aspect.ARGUMENTS: any(one.calls for one in old),
            Aspect.JSON_KEYS: bool(texts) and self.expects_json,
            Aspect.SHORT_ANSWER: any(texts) and max(map(len, texts)) <= SHORT,
        }
        return [aspect for aspect in Aspect if applies[aspect]]

    @property
    def old_pairs(self) -> Pairs:
        return list(combinations(answered(self.old), 2))

    @property
    def mixed_pairs(self) -> Pairs:
        return list(product(answered(self.old), answered(self.new)))

    def faults(self, answer: Answer) -> list[Fault]:
        if answer.error or answer.is_refused:
            return [Fault.ERROR if answer.error else Fault.REFUSED]
        shown = {
            Fault.EMPTY: not answer.text.strip() and not answer.calls,
            Fault.CUT: answer.is_cut,
            Fault.BAD_JSON: self.has_valid_json(answer) is False,
        }
        return [fault for fault, is_shown in shown.items() if is_shown]

    def has_valid_json(self, answer: Answer) -> bool | None:
        """In its tools' arguments, or else in its text. None where no JSON is due."""
        if answer.calls:
            return all(parsed(call.arguments) is not NOT_JSON for call in answer.calls)
        return parsed(answer.text) is not NOT_JSON if self.expects_json and not answer.error else None


def answered(answers: Sequence[Answer]) -> list[Answer]:
    return [one for one in answers if not one.error]


def whole_text(answer: Answer) -> str:
    return "\n".join(filter(None, [answer.text.strip(), *(f"{one.name} {one.arguments}" for one in answer.calls)]))


def agreement(aspect: Aspect, pairs: Pairs) -> float | None:
    value = _VALUES[aspect]
    return fmean(value(one) == value(other) for one, other in pairs) if pairs else None


def shared_words(pairs: Pairs) -> float | None:
    """The mean share of words that two answers have in common, in any order."""
    words = {one: Counter(WORD.findall(whole_text(one).lower())) for one in {one for pair in pairs for one in pair}}
    sizes = [((words[one] & words[other]).total(), words[one].total() + words[other].total()) for one, other in pairs]
    return fmean(2 * common / both if both else 1 for common, both in sizes) if pairs else None


def change_of(runs: Runs) -> Change:
    verdict, reason = min(_findings(runs), key=lambda found: list(Verdict).index(found[0]))
    mixed, own = shared_words(runs.mixed_pairs), shared_words(runs.old_pairs)
    return Change(verdict, reason, 0 if mixed is None else (1 if own is None else own) - mixed)


def _findings(runs: Runs) -> Iterator[tuple[Verdict, str]]:
    old, new = answered(runs.old), answered(runs.new)
    if runs.old and not old and not new:
        yield Verdict.FAILED, "errors from both models"
    yield from _of_faults(runs)
    if not old or not new:
        yield Verdict.UNPAIRED, "no old answer"
        return
    for aspect in runs.aspects:
        yield from _of_aspect(aspect, old, new)
    yield from _of_length(old, new)
    is_same = {in_one_spelling(one.text) for one in new} <= {in_one_spelling(one.text) for one in old}
    yield (Verdict.SAME, "") if is_same else (Verdict.REWORDED, "the wording")


def _of_faults(runs: Runs) -> Iterator[tuple[Verdict, str]]:
    before, after = (Counter(fault for one in side for fault in runs.faults(one)) for side in (runs.old, runs.new))
    has_baseline, total = bool(answered(runs.old)), len(runs.new)
    for fault in (one for one in Fault if after[one]):
        how_often = f"{fault} in {after[fault]} of {total} runs" if total > 1 else fault.value
        is_only_errors = has_baseline and not answered(runs.new)  # a passing error of the old model is no excuse
        if fault is Fault.CUT and not has_baseline:  # the cap may be meant to cut it
            yield Verdict.UNPAIRED, how_often
        elif not before[fault] or is_only_errors:
            yield Verdict.BROKEN, how_often
        elif after[fault] / total > before[fault] / len(runs.old):
            yield Verdict.VARIES, how_often


def _of_aspect(aspect: Aspect, old: list[Answer], new: list[Answer]) -> Iterator[tuple[Verdict, str]]:
    before, after = ({_VALUES[aspect](one) for one in side} for side in (old, new))
    if after <= before:
        return
    if before & after:
        yield Verdict.VARIES, aspect
    elif len(old) == 1:
        yield Verdict.DIFFERS, aspect
    else:
        yield Verdict.CHANGED if len(before) < len(old) else Verdict.VARIES, aspect


def _of_length(old: list[Answer], new: list[Answer]) -> Iterator[tuple[Verdict, str]]:
    before, after = ([len(whole_text(one)) for one in side] for side in (old, new))
    verdict = Verdict.CHANGED if len(old) > 1 else Verdict.DIFFERS
    if min(after) > max(_LENGTH_FACTOR * max(before), SHORT):
        yield verdict, "over twice as long"
    elif min(before) > max(_LENGTH_FACTOR * max(after), SHORT):
        yield verdict, "under half as long"


def _keys(written: str) -> str:
    value = parsed(written)
    return json.dumps(sorted(value)) if isinstance(value, dict) else type(value).__name__
