"""Judge a request against the model that it names now. Only what is certain to be rejected counts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Generic

from registry.rules.evaluate import evaluate
from registry.rules.rulebook import Action, Rule
from registry.rules.ruling import Change, Concern, Ruling
from registry.rules.view import Given, Param, RequestView, Spot, Truth


def rejections(
    rules: Sequence[Rule], view: RequestView[Spot], made: Sequence[Change[Spot]] = (), is_whole: bool = True
) -> Ruling[Spot]:
    """Return what is rejected, with the changes that lose least of the request.

    `rules` are all of the model's, whatever it replaces. Unless the view `is_whole`, any parameter may be hidden in it.
    """
    refusing = [rule for rule in rules if rule.is_a_rejection and (is_whole or not rule.when)]
    certain = _CertainView(view, refusing)
    plain = _only_certain(evaluate(refusing, certain, made))
    if not _losses(plain):
        return plain
    # Switching reasoning off, say, lets a temperature stay.
    asked_about = {name for rule in refusing for name in rule.when}
    widened = [one for one in rules if one in refusing or (one.action is Action.ADD and asked_about & set(one.params))]
    helped = _only_certain(evaluate(widened, certain, made))
    return helped if _losses(helped) < _losses(plain) else plain


def _only_certain(ruling: Ruling[Spot]) -> Ruling[Spot]:
    kept = (Concern.REJECTED, Concern.NOTE, Concern.DOUBTFUL) if ruling.changes else (Concern.REJECTED,)
    return Ruling(ruling.changes, tuple(one for one in ruling.objections if one.concern in kept))


def _losses(ruling: Ruling[Spot]) -> int:
    dropped = sum(one.action is Action.DROP or bool(one.rule.keep) for one in ruling.changes)
    return dropped + sum(one.concern is Concern.REJECTED for one in ruling.objections)


class _CertainView(Generic[Spot]):
    """Leaves out a parameter that may not be sent, or may have a value that the model takes."""

    def __init__(self, view: RequestView[Spot], rules: Sequence[Rule]) -> None:
        self._view = view
        self._compared = {name for rule in rules for name, test in rule.when.items() if not isinstance(test, str)}
        self._may_pass = {name: rule.may_pass for rule in rules if rule.may_pass for name in rule.params}
        self._mapped = {(name, old) for rule in rules for name in rule.params for old in rule.values}
        # Code that takes one of these from outside mostly gets an empty one, or the one value that is allowed.
        self._must_be_known = {name for rule in rules if rule.keep or rule.only for name in rule.params}
        self._must_be_known |= {
            name for rule in rules if rule.action is Action.PERSON for name in (*rule.when, *rule.params)
        }

    def param(self, name: str) -> Param[Spot]:
        whole = Param(tuple(self._mapped_only_if_certain(name, one) for one in self._view.param(name).given))
        if name in self._compared:  # the evaluator itself leaves a comparison undecided
            return whole
        return Param(tuple(one for one in whole.given if self._is_certain(name, one)))

    def _mapped_only_if_certain(self, name: str, given: Given[Spot]) -> Given[Spot]:
        is_rejected = not given.is_open and all((name, one) in self._mapped for one in given.constants)
        return given if is_rejected or not given.can_be_looked_up else replace(given, can_be_looked_up=False)

    def _is_certain(self, name: str, given: Given[Spot]) -> bool:
        is_unknown = given.is_open and name in self._must_be_known
        may_pass = any(one is None or one in self._may_pass.get(name, ()) for one in given.constants)
        return given.is_certain and not may_pass and not is_unknown

    def amounts(self, name: str) -> Iterable[float]:
        return self._view.amounts(name)

    def is_fact(self, name: str) -> bool:
        return self._view.is_fact(name)

    def fact(self, name: str) -> Truth:
        return self._view.fact(name)

    def can_send(self, name: str, value: object = None) -> bool:
        return self._view.can_send(name, value)
