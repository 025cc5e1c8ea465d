"""Find the requests that the live model which they name is certain to reject."""

from collections.abc import Sequence
from dataclasses import replace

from registry.rules.rulebook import Action
from registry.rules.ruling import Concern
from registry.successors import Target
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Diagnostic, report
from rewriters.files.kinds import is_test
from rewriters.flow.names import calls
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.draft import Use
from rewriters.plan.parameters.rulings import Rulings
from rewriters.requests.branches import Runs
from rewriters.requests.destinations import Destinations
from rewriters.requests.recognise import Visit
from rewriters.results import Role
from rewriters.scan.sighting import Sighting
from rewriters.scan.suppress import silenced_lines

_NOT_SHOWN = (Runs.NEVER, Runs.UNCLEAR)


def repairs(live: Sequence[Sighting], analysis: Analysis) -> list[Use]:
    """Each is a use that stays on its model, cut down to one request which that model rejects."""
    rulings = Rulings(analysis)
    found: dict[tuple[Node, str], Use] = {}
    for sighting in live:
        model = sighting.match.model
        if sighting.role is not Role.USE or not model or not analysis.rulebook.profile(model.id):
            continue
        for visit in sighting.visits:
            alone = replace(sighting, destinations=Destinations([visit]), diagnostics=[])
            use = Use(alone, model, Target(model.id, model), sighting.written.text, is_a_repair=True)
            with analysis.project.reading(visit.request.call.document.path):
                if (key := (visit.request.site, model.id)) not in found and _is_rejected(use, rulings, analysis):
                    found[key] = use
    return list(found.values())


def diagnostic(use: Use, rulings: Rulings) -> Diagnostic:
    """Say what is rejected. A parameter that the repair adds is no fault of the request."""
    (visit,) = use.visits
    ruling = rulings.for_use(use, visit)
    faults = [(one.rule, one.param) for one in ruling.changes if one.action is not Action.ADD]
    faults += [(one.rule, one.subject) for one in ruling.objections if one.concern is Concern.REJECTED]
    settled = (rule for rule in rulings.rules(visit.request, use.names, None) if rule.is_a_rejection)
    added = {one.param for one in ruling.changes if one.action is Action.ADD}
    faults += [
        (rule, name)
        for rule in settled
        if added & rule.when.keys()
        for name in (*rule.params, *(rule.when.keys() - added))
        if rulings.view(visit).param(name).spots
    ]
    names = [visit.request.spelling(name) for _, name in faults]
    return report(Code.REQUEST_REJECTED, visit.request, source=faults[0][0].source if faults else None, param=names)


def _is_rejected(use: Use, rulings: Rulings, analysis: Analysis) -> bool:
    (visit,) = use.visits
    if not rulings.for_use(use, visit).rejects:
        return False
    code = visit.request.site.document.code
    is_silenced = code.line(visit.request.site.start) in silenced_lines(code, analysis.calendar.today)
    is_checked = not is_test(code.path) and code.path not in analysis.project.excluded
    return is_checked and not is_silenced and _is_sure_to_arrive(use.sighting, visit, analysis)


def _is_sure_to_arrive(sighting: Sighting, visit: Visit, analysis: Analysis) -> bool:
    """Whether this very name gets to this call, and the call goes to the provider."""
    trail, call, branches = visit.trail, visit.request.call, visit.request.branches
    if trail.is_guess or trail.is_extended or any(one.rank for one in analysis.clients.of(visit).doubts):
        return False
    if not branches or call.contains(sighting.node):
        return True
    # The program may send some models one way and the rest another, before any of them gets to the call.
    handed = (one.within(Kind.PAIR, "value") or one for one in sighting.reach.places)
    handing = (found for one in handed if (found := one.within(Kind.CALL, "arg")))
    own_calls = (one for one in handing if analysis.origins.entered(one) and not calls.is_getter(one))
    return all(branches.runs(one) not in _NOT_SHOWN for one in (call, *own_calls))
