"""Where a library cannot send what the target needs, name a target that would work."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from registry.compare import candidates, compare
from registry.model import Model, Severity
from registry.successors import Target
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Diagnostic, Rank
from rewriters.plan.draft import Draft, Use
from rewriters.plan.other_targets import moved_to

_ABOUT_THE_LIBRARY = (Code.LIBRARY_CANNOT_SEND, Code.SDK_TOO_OLD, Code.LIBRARY_BEHAVIOUR)
# With one of these, a request is not known to work until a person has changed it.
_NOT_WORKING = (Code.SDK_TOO_OLD, Code.SMALL_CAP, Code.CAP_ABOVE_LIMIT, Code.NO_RULES, Code.PARAMETER_NOT_WRITABLE)

Attempt = Callable[[list[Use]], Draft]
"""Plans the requests of some uses."""


def name_one(draft: Draft, attempt: Attempt, analysis: Analysis) -> None:
    """`draft` has what is said of the requests. Its gravest word on the library gains the choice."""
    causes = (
        [one for one in draft.diagnostics if _is_a_cause(one)] if draft.is_blocked and not draft.is_a_repair else []
    )
    if not causes:
        return
    choices = []
    for old in dict.fromkeys(use.old_text for use in draft.uses):
        uses = [use for use in draft.uses if use.old_text == old]
        if len(uses) < len(draft.uses) and not attempt(uses).is_blocked:
            continue
        if not (name := _working(uses, attempt, analysis)):
            return
        choices.append(("choice", f"--to {old}={name}"))
    gravest = max(one.rank for one in causes)
    draft.diagnostics = [
        replace(one, details=(*one.details, *choices)) if one in causes and one.rank is gravest else one
        for one in draft.diagnostics
    ]


def _is_a_cause(diagnostic: Diagnostic) -> bool:
    """A parameter that cannot be sent is only a doubt by itself, but tools may then be refused."""
    is_grave = diagnostic.rank is Rank.BLOCKER or diagnostic.code is Code.LIBRARY_CANNOT_SEND
    return is_grave and diagnostic.code in _ABOUT_THE_LIBRARY


def _working(uses: Sequence[Use], attempt: Attempt, analysis: Analysis) -> str:
    old = uses[0].old
    for model in sorted(_of_its_maker(old, analysis), key=lambda one: _distance(old, one, analysis)):
        trial = attempt([moved_to(use, Target(model.id, model), analysis) for use in uses])
        if not trial.is_blocked and not any(one.code in _NOT_WORKING for one in trial.diagnostics):
            return model.id
    return ""


def _of_its_maker(old: Model, analysis: Analysis) -> Iterator[Model]:
    """The live models for which rules are on record, the newest first."""
    registry = analysis.registry
    maker = registry.platforms.maker_of(registry.family(old.id))
    for model in (one.model for one in candidates(registry, old, analysis.calendar)):
        is_live = model.severity(analysis.calendar) is Severity.ACTIVE
        if is_live and registry.platforms.maker_of(registry.family(model.id)) == maker:
            yield from [model] if analysis.rulebook.profile(model.id) else []


def _distance(old: Model, new: Model, analysis: Analysis) -> tuple[int, float]:
    """In tiers, and then in price."""
    tiers, between = list(analysis.registry.forms.tiers), compare(old, new)
    steps = (
        abs(tiers.index(between.old_tier) - tiers.index(between.new_tier))
        if between.old_tier and between.new_tier
        else 0
    )
    before, after = ((one.input_price or 0) + (one.output_price or 0) for one in (old, new))
    return steps, abs(math.log(after / before)) if before and after else math.inf
