"""Name a library that is pinned below the release that knows a new keyword or the target."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from packaging.version import Version

from registry.rules.rulebook import Action
from rewriters.diagnostics import Code, Diagnostic, report
from rewriters.manifests import Manifests
from rewriters.plan.draft import Use
from rewriters.plan.parameters.rulings import Rulings
from rewriters.plan.parameters.step import Step
from rewriters.requests.pins import Pin, package_of, pins_below
from rewriters.requests.recognise import Visit


class _Shortfall(NamedTuple):
    pin: Pin
    use: Use
    visit: Visit
    param: str = ""  # what the pinned release is known to lack, if anything is


def check(uses: Sequence[Use], steps: Sequence[Step], rulings: Rulings, manifests: Manifests) -> Iterator[Diagnostic]:
    """Give one diagnostic for each package, with the highest release that anything needs."""
    shortfalls = [one for step in steps for one in _lacking_a_keyword(step, manifests)]
    for use in uses:
        for visit in use.visits:
            shortfalls += _lacking_a_rule(use, visit, rulings)
            # A wrapper translates parameters by its own list of models, which an older release may not have it in.
            pins = pins_below(visit.request, *package_of(visit.request), manifests)
            shortfalls += (_Shortfall(pin, use, visit) for pin in pins)

    by_package: dict[str, list[_Shortfall]] = defaultdict(list)
    for one in shortfalls:
        by_package[one.pin.package].append(one)
    for package, own in by_package.items():
        params = [one.param for one in own if one.param]
        places = [*(one.pin.location for one in own), *(one.visit.request.location for one in own)]
        targets = [one.use.new_text or "" for one in own]
        held, needed = own[0].pin.version, max((one.pin.needed for one in own), key=Version)
        if params:
            words = {"package": package, "version": held, "needed": needed}
            yield report(Code.SDK_TOO_OLD, *places, target=targets, param=params).with_details(**words)
        else:
            upgrade = f"{package} (held at {held}) to {needed} or later"
            yield report(Code.SDK_MAY_BE_OLD, *places, target=targets, upgrade=upgrade)


def _lacking_a_keyword(step: Step, manifests: Manifests) -> Iterator[_Shortfall]:
    request, change, library = step.request, step.change, step.request.library
    is_typed = request.call.document.language == "typescript"
    if change.action is Action.DROP or (library.since_is_for_types and not is_typed):
        return
    name = change.to or change.param
    value = change.value.get("type") if isinstance(change.value, Mapping) else change.value
    releases = ((library.package, library.since), (library.implies.get("package"), library.implies.get("since", {})))
    for package, since in releases:
        for pin in pins_below(request, package, since.get(f"{name}={value}") or since.get(name), manifests):
            yield _Shortfall(pin, step.use, step.visit, name)


def _lacking_a_rule(use: Use, visit: Visit, rulings: Rulings) -> Iterator[_Shortfall]:
    """Later releases of the library settle some objections themselves."""
    for objection in rulings.for_use(use, visit).objections:
        for pin in rulings.pins_too_old_for(visit.request, objection.rule, use.names[1]):
            yield _Shortfall(pin, use, visit, objection.subject)
