"""Give a use another target than the recommended one, where the program around it calls for that."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from registry.compare import candidates
from registry.model import Confidence
from registry.rules.ruling import Concern
from registry.successors import Target, respell
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, report
from rewriters.files.kinds import is_test
from rewriters.flow.backward import positions
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.draft import Use, blocking_on_fault
from rewriters.plan.parameters.rulings import Rulings
from rewriters.requests.recognise import Visit

_FAILING = (Concern.REJECTED, Concern.DOUBTFUL, Concern.CANNOT_SEND, Concern.STARVED_BY_LIBRARY)


def adjusted(uses: Sequence[Use], rulings: Rulings, analysis: Analysis) -> list[Use]:
    """A target that a person chose always stands."""
    movable = [use for use in uses if use.target and use.target.model and not use.is_a_repair]
    changed: dict[Use, Use] = {}
    for use in movable:
        with blocking_on_fault(use, use.sighting.diagnostics):
            if not use.target or use.target.is_chosen:
                continue
            if other := _like_its_callers(use, movable, rulings, analysis) or _for_its_library(use, rulings, analysis):
                changed[use] = other
    for rivals in _cases_of_each_switch(movable):
        changed.update(_kept_apart([one for one in rivals if one not in changed], analysis))
    return [changed.get(use, use) for use in uses]


def _like_its_callers(use: Use, uses: Sequence[Use], rulings: Rulings, analysis: Analysis) -> Use | None:
    """A default that every known caller replaces follows their model, if its own successor would not suit."""
    if not _is_always_replaced(use.sighting.node, analysis) or not _objections(use, rulings):
        return None
    requests = {visit.request.call for visit in use.sighting.visits}
    sharing = (one for one in uses if one is not use and one.old.platform == use.old.platform)
    targets = {one.target for one in sharing if requests & {visit.request.call for visit in one.sighting.visits}}
    if len(targets) != 1 or not (target := targets.pop()):
        return None
    other = moved_to(use, target, analysis)
    return None if _objections(other, rulings) else other


def _for_its_library(use: Use, rulings: Rulings, analysis: Analysis) -> Use | None:
    """The successor would take the request and may give no text, so a model of the same line that answers is better.

    A request that the successor rejects is left to a person, who is told of a target that would work.
    """
    starved = [visit for visit in use.visits if Concern.STARVED_BY_LIBRARY in _concerns(use, [visit], rulings)]
    if not starved or Concern.REJECTED in _concerns(use, use.visits, rulings):
        return None
    for one in candidates(analysis.registry, use.old, analysis.calendar):
        if one.is_same_line and not one.is_recommended and analysis.rulebook.profile(one.name):
            other = moved_to(use, Target(one.name, one.model), analysis)
            if _concerns(other, other.visits, rulings).isdisjoint(_FAILING):
                request = starved[0].request
                doubt = report(Code.TARGET_FOR_THE_LIBRARY, request, library=request.library.name, usual=use.names[1])
                return replace(other, about_its_target=(doubt,))
    return None


def _concerns(use: Use, visits: Sequence[Visit], rulings: Rulings) -> set[Concern]:
    return {one.concern for visit in visits for one in rulings.for_use(use, visit).objections}


def _is_always_replaced(default: Node, analysis: Analysis) -> bool:
    param = default.within(Kind.PARAM, "value")
    function = param.within(Kind.FUNCTION, "param") if param else None
    if not param or not function:
        return False
    callers, listed = analysis.origins.callers(function), positions.by_position(function)
    index = listed.index(param) if param in listed else None
    given = [
        any(True for _ in analysis.origins.given(call, function, param.name, index))
        for call in callers.calls
        if not is_test(call.document.path)
    ]
    return bool(given) and all(given)


def _objections(use: Use, rulings: Rulings) -> bool:
    found = (one for visit in use.visits for one in rulings.for_use(use, visit).objections)
    return any(one.concern is not Concern.NOTE for one in found)


def _cases_of_each_switch(uses: Sequence[Use]) -> Iterator[list[Use]]:
    by_switch: dict[Node, dict[Use, None]] = defaultdict(dict)
    for use in uses:
        for place in use.sighting.reach.places if not use.sighting.references else ():
            case = place.within(Kind.CASE, "operand") if place is not use.sighting.node else None
            if case and case.parent and not is_test(case.document.path):
                by_switch[case.parent][use] = None
    return (list(rivals) for rivals in by_switch.values())


def _kept_apart(rivals: list[Use], analysis: Analysis) -> Iterator[tuple[Use, Use]]:
    """Of the models that a switch tells apart, the cheapest keeps a shared successor. Each other stays in its line."""
    taken = {use.names[1] for use in rivals}
    keepers: dict[str, Use] = {}
    for use in sorted(rivals, key=lambda one: (not (one.target and one.target.is_chosen), one.old.input_price or 0)):
        keeper = keepers.setdefault(use.names[1], use)
        if keeper.old is use.old or (use.target and use.target.is_chosen):
            continue
        live = candidates(analysis.registry, use.old, analysis.calendar)
        if choice := next((one for one in live if one.is_same_line and one.name not in taken), None):
            taken.add(choice.name)
            doubt = report(Code.TARGET_KEPT_APART, use.sighting, keeper.sighting, shared=use.names[1])
            yield use, replace(moved_to(use, Target(choice.name, choice.model), analysis), about_its_target=(doubt,))


def moved_to(use: Use, target: Target, analysis: Analysis) -> Use:
    target = replace(target, confidence=Confidence.INFERRED, through=(), is_chosen=False, is_the_cheapest=False)
    new_text = respell(analysis.registry, target, use.sighting.written, use.sighting.match.platform)
    return replace(use, target=target, new_text=new_text)
