"""Where the successor at least doubles the price, find the cheapest model of its maker that makes as good a fix.

A model is tried by planning the fix with it, so the rules, the libraries and the dependents all have their say.
"""

from collections import Counter
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import replace

from registry.model import Confidence, Model
from registry.prices import cheaper_than, price_ratios
from registry.successors import Target, respell
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Diagnostic, Rank, report
from rewriters.languages.nodes import Node
from rewriters.plan.draft import Draft, Use
from rewriters.results import Fix, Safety
from rewriters.scan.sighting import Sighting

# Each trial costs as much as the fix did. Where the model is only to be named, a few fixes make the point.
MOST_FIXES_TRIED = 20

PlanSome = Callable[[Sequence[Use], Sequence[Fix], Mapping[Node, str]], list[Draft]]
"""Plans some uses and notices, given the new values of the uses that it leaves out."""

_Tries = dict[Sighting, list[Model]]  # the models that are still to be tried, the cheapest first


class CheaperTargets:
    def __init__(self, wanted: Sequence[Use], plan: PlanSome, analysis: Analysis) -> None:
        self._wanted = wanted
        self._moves = {use.sighting: use for use in wanted if not use.is_a_repair}
        self._plan = plan
        self._analysis = analysis
        self._models: dict[tuple[Model, Model], list[Model]] = {}

    def name(self, drafts: Sequence[Draft]) -> None:
        found = self._search(drafts, MOST_FIXES_TRIED)
        for draft in drafts:
            for use in (one for one in draft.uses if one.sighting in found and not one.is_a_repair):
                draft.add(use, [_remark(Code.CHEAPER_TARGET, use, found[use.sighting])])

    def choose(self, drafts: list[Draft], notices: Sequence[Fix]) -> list[Draft]:
        """All is planned again, since fixes can share a row, a helper or a pin."""
        if not (found := self._search(drafts, len(drafts))):
            return drafts
        usual = {use.sighting: use for draft in drafts for use in draft.uses if not use.is_a_repair}
        uses = [use if use.is_a_repair else self._moved(use.sighting, found.get(use.sighting)) for use in self._wanted]
        drafts = self._plan(uses, notices, {})
        for draft in drafts:
            for use in (one for one in draft.uses if one.target and one.target.is_the_cheapest):
                draft.add(use, [_remark(Code.CHEAPER_TARGET_CHOSEN, usual[use.sighting], found[use.sighting])])
        return drafts

    def _search(self, drafts: Sequence[Draft], most_fixes: int) -> dict[Sighting, Model]:
        """Each round gives every unsettled fix one trial."""
        pending = dict(self._worth_trying(drafts, most_fixes))
        moving = {use.sighting.node: use.whole_texts[1] for draft in drafts for use in draft.uses if use.new_text}
        found: dict[Sighting, Model] = {}
        while pending:
            tried = {draft: _next_trial(tries) for draft, tries in pending.items()}
            uses = [
                self._moved(use.sighting, models.get(use.sighting) or found.get(use.sighting))
                for draft, models in tried.items()
                for use in draft.uses
            ]
            trials = self._plan(uses, [notice for draft in tried for notice in draft.notices], moving)
            results = {use.sighting: (use, trial) for trial in trials for use in trial.uses}
            for draft, models in tried.items():
                if _works(draft, models, results):
                    found |= models
                    moving |= {one.node: results[one][0].whole_texts[1] for one in models}
                left = {one: rest[1:] if one in models else rest for one, rest in pending.pop(draft).items()}
                if tries := {one: rest for one, rest in left.items() if rest and one not in found}:
                    pending[draft] = tries
        return found

    def _worth_trying(self, drafts: Sequence[Draft], most_fixes: int) -> Iterator[tuple[Draft, _Tries]]:
        """Nothing shows that a model takes the request of a fix that is left to a person."""
        counts: Counter[Model] = Counter()
        for draft in (one for one in drafts if not one.is_a_repair and not one.is_blocked and not one.is_in_part):
            dear = [use for use in draft.uses if self._cheaper(use)]
            if any(counts[use.old] < most_fixes for use in dear):
                counts.update({use.old for use in dear})
                yield draft, {use.sighting: self._cheaper(use) for use in dear}

    def _cheaper(self, use: Use) -> list[Model]:
        """Those with rules on record. A target that a person chose stands, as does a deployment that they named."""
        target, analysis = use.target, self._analysis
        if not target or not target.model or target.is_chosen or Code.DEPLOYMENT_NAME in use.settled:
            return []
        if (key := (use.old, target.model)) not in self._models:
            models = cheaper_than(target.model, use.old, analysis.registry, analysis.calendar)
            self._models[key] = [model for model in models if analysis.rulebook.profile(model.id)]
        return self._models[key]

    def _moved(self, sighting: Sighting, model: Model | None) -> Use:
        """The use as it was before any planning, with `model` as its target if there is one."""
        use = replace(self._moves[sighting], joined=(), possible_visits=())
        if not model or not use.target:
            return use
        target = Target(model.id, model, Confidence.CONFIRMED, needs_port=use.target.needs_port, is_the_cheapest=True)
        new_text = respell(self._analysis.registry, target, sighting.written, sighting.match.platform)
        return replace(use, target=target, new_text=new_text)


def _next_trial(tries: _Tries) -> dict[Sighting, Model]:
    """One model at a time, so that a failure is known to be that model's."""
    model = next(iter(tries.values()))[0]
    return {sighting: model for sighting, models in tries.items() if models[0] is model}


def _works(draft: Draft, tried: Container[Sighting], results: Mapping[Sighting, tuple[Use, Draft]]) -> bool:
    """Whether each use got the model that was tried, and the fix asks nothing more of a person."""
    for sighting in (use.sighting for use in draft.uses):
        if sighting not in results:
            return False
        use, trial = results[sighting]
        if sighting in tried and not (use.target and use.target.is_the_cheapest):
            return False
        if trial.safety is not Safety.SAFE and not _doubts(trial) <= _doubts(draft):
            return False
    return True


def _doubts(draft: Draft) -> set[tuple[Code, Rank]]:
    return {(one.code, one.rank) for one in draft.standing if one.rank >= Rank.DOUBT}


def _remark(code: Code, usual: Use, cheaper: Model) -> Diagnostic:
    """`usual` has the target that the price is too high for."""
    assert usual.target and usual.target.model
    return report(
        code,
        usual.sighting,
        usual=usual.target.name,
        rise=_times(usual.old, usual.target.model),
        cheaper=cheaper.id,
        cost=_prices(cheaper),
    )


def _prices(model: Model) -> str:
    sides = {"in": model.input_price, "out": model.output_price}
    prices = (f"${price:.3f}".removesuffix("0") + f" {side}" for side, price in sides.items() if price)
    return f"{' and '.join(prices)} per million tokens"


def _times(old: Model, new: Model) -> str:
    """Such as "4 to 8"."""
    figures = (f"{ratio:.0f}" if ratio >= 10 else f"{ratio:.2g}" for ratio in sorted(price_ratios(old, new)))
    return " to ".join(dict.fromkeys(figures))
