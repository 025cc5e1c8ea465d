"""Find a library that is pinned below the release that knows a new keyword or the target."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from registry.rules.rulebook import Action, Rule
from registry.rules.ruling import Concern, Objection
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Diagnostic, Rank, report
from rewriters.diagnostics.remedies import UPGRADE, RemedyKind
from rewriters.manifests import Manifests
from rewriters.manifests.versions import rank
from rewriters.plan.draft import Draft, Use
from rewriters.plan.parameters import diagnosing
from rewriters.plan.parameters.releases.pinned_spelling import (
    is_plain_once_raised,
    pins_lacking,
    releases_needed,
    spelled_for_its_pin,
)
from rewriters.plan.parameters.rulings import Rulings
from rewriters.plan.parameters.step import Step
from rewriters.requests.pins import Pin, is_known_to_reach, package_of, pins_below
from rewriters.requests.recognise import Visit
from rewriters.requests.releases import can_be_raised, has_only_its_fields, pins_in_the_way
from rewriters.requests.request import Request


class _Shortfall(NamedTuple):
    pin: Pin
    use: Use
    visit: Visit
    param: str = ""  # what the pinned release is known to lack, if anything is
    fails: bool = False  # the edit has a keyword that the pinned release does not know


def spelled_as_chosen(draft: Draft, step: Step, analysis: Analysis) -> Step:
    """Spell the step for its pin, unless a person would rather raise it. `check` raises the pins of a plain step."""
    spelled = spelled_for_its_pin(step, analysis.manifests)
    if spelled == step or not is_plain_once_raised(step):
        return spelled
    pins = list(pins_lacking(step, analysis.manifests))
    if not pins or not all(can_be_raised(pin, step.request, analysis.manifests) for pin in pins):
        return spelled
    return step if draft.decide(RemedyKind.OLD_SDK, pins[0], RemedyKind.OLD_SDK.options) == UPGRADE else spelled


def check(draft: Draft, steps: Sequence[Step], rulings: Rulings, analysis: Analysis) -> None:
    """Ask for each pin to be raised. Where it cannot be, name it, with the highest release that anything needs."""
    manifests = analysis.manifests
    shortfalls = [one for step in steps for one in _lacking_a_keyword(step, manifests)]
    draft.diagnostics += _of_unknown_releases(steps, manifests)
    for use in draft.uses:
        draft.add(use, _of_idle_model_objects(use, rulings, analysis))
        for visit in use.visits:
            shortfalls += _lacking_a_rule(use, visit, rulings)
            # A wrapper translates parameters by its own list of models, which an older release may not have it in.
            pins = pins_below(visit.request, *package_of(visit.request), manifests)
            shortfalls += (_Shortfall(pin, use, visit) for pin in pins)

    by_package: dict[str, list[_Shortfall]] = defaultdict(list)
    for one in shortfalls:
        by_package[one.pin.package].append(one)
    for own in by_package.values():
        stuck = [one for one in own if not can_be_raised(one.pin, one.visit.request, manifests)]
        if stuck:
            draft.diagnostics.append(_naming_the_pin(own))
        else:
            draft.pins_to_raise += (one.pin for one in own)


def is_settled_by_raising(rule: Rule, use: Use, visit: Visit, rulings: Rulings, analysis: Analysis) -> bool:
    """Whether a later release takes care of the rule, and the fix can move the pin to it."""
    pins = rulings.pins_too_old_for(visit.request, rule, use.names[1])
    return bool(pins) and all(can_be_raised(pin, visit.request, analysis.manifests) for pin in pins)


def library_at_fault(request: Request, objection: Objection[Hashable], manifests: Manifests) -> str:
    """The library's name, and the releases in which it cannot send a parameter, if later ones can."""
    is_unsent = objection.concern in (Concern.CANNOT_SEND, Concern.STARVED_BY_LIBRARY) and request.paths(
        objection.param
    )
    pins = pins_in_the_way(request, objection.param, objection.rule.value, manifests) if is_unsent else []
    return f"{request.library.name} before {pins[0].needed}" if pins else request.library.name


def _of_unknown_releases(steps: Sequence[Step], manifests: Manifests) -> Iterator[Diagnostic]:
    """A field that the release lacks breaks the build, so it is not enough that an install would get the newest."""
    by_library: dict[str, list[tuple[str, Step]]] = defaultdict(list)
    for step in (one for one in steps if has_only_its_fields(one.request)):
        for package, needed in releases_needed(step):
            is_too_old = pins_below(step.request, package, needed, manifests)  # which is dealt with by itself
            if not is_too_old and not is_known_to_reach(step.request.call, package, needed, manifests):
                by_library[step.request.library.name].append((needed, step))
    for library, own in by_library.items():
        requests, params = [step.request for _, step in own], [step.written_param for _, step in own]
        highest = max((needed for needed, _ in own), key=rank)
        yield report(Code.SDK_VERSION_UNKNOWN, *requests, library=library, param=params, needed=highest)


def _of_idle_model_objects(use: Use, rulings: Rulings, analysis: Analysis) -> Iterator[Diagnostic]:
    """A release that fails every request to the target also fails one that cannot be seen, or is not written yet."""
    profile, sent = analysis.rulebook.profile(use.names[1]), {visit.carrier for visit in use.sighting.visits}
    for carrier in use.sighting.destinations.carriers:
        request = analysis.recogniser.request(carrier, api=profile.api) if profile and carrier not in sent else None
        if not request:
            continue
        for rule in rulings.rules(request, use.names, use.sighting.match.platform):
            holds = (name in request.library.traits and test == "set" for name, test in rule.when.items())
            if rule.action is Action.PERSON and rule.when and not rule.params and all(holds):
                yield diagnosing.of_objection(Objection(Concern.REJECTED, rule, rule.why), carrier)


def _naming_the_pin(shortfalls: Sequence[_Shortfall]) -> Diagnostic:
    places = [*(one.pin.location for one in shortfalls), *(one.visit.request.location for one in shortfalls)]
    targets = [one.use.new_text or "" for one in shortfalls]
    package, held = shortfalls[0].pin.package, shortfalls[0].pin.version
    needed = max((one.pin.needed for one in shortfalls), key=rank)
    if params := [one.param for one in shortfalls if one.param]:
        weight = Rank.BLOCKER if any(one.fails for one in shortfalls) else Rank.DOUBT
        said = report(Code.SDK_TOO_OLD, *places, rank=weight, target=targets, param=params)
        return said.with_details(package=package, version=held, needed=needed)
    upgrade = f"{package} (held at {held}) to {needed} or later"
    return report(Code.SDK_MAY_BE_OLD, *places, target=targets, upgrade=upgrade)


def _lacking_a_keyword(step: Step, manifests: Manifests) -> Iterator[_Shortfall]:
    if not step.detour and not (step.is_cast and step.request.library.since_is_for_types):
        for pin in pins_lacking(step, manifests):
            yield _Shortfall(pin, step.use, step.visit, step.written_param, fails=True)


def _lacking_a_rule(use: Use, visit: Visit, rulings: Rulings) -> Iterator[_Shortfall]:
    """Later releases of the library settle some objections themselves."""
    for objection in rulings.for_use(use, visit).objections:
        for pin in rulings.pins_too_old_for(visit.request, objection.rule, use.names[1]):
            yield _Shortfall(pin, use, visit, objection.subject)
