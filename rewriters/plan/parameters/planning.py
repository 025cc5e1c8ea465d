"""Make every request that a group of uses reaches valid for its new model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from registry.rules.rulebook import Action, Profile, Rule
from rewriters.analysis import Analysis
from rewriters.flow.names import calls
from rewriters.languages.nodes import Node
from rewriters.plan.draft import Draft, Use
from rewriters.plan.parameters import sdk_version, shared_options
from rewriters.plan.parameters.edits import Editor
from rewriters.plan.parameters.rules import Ruling, Step
from rewriters.plan.parameters.rulings import Rulings
from rewriters.plan.parameters.shared_call import OtherModels
from rewriters.requests.overrides import override_of
from rewriters.requests.recognise import Visit
from rewriters.requests.request import Request
from rewriters.requests.strays import stray_parameters
from rewriters.requests.wrappers import from_other_packages
from rewriters.scan.sighting import Sighting
from rewriters.wording import some

Visits = list[tuple[Use, Visit]]


class RequestPlanner:
    def __init__(self, analysis: Analysis, sightings: Sequence[Sighting], rulings: Rulings) -> None:
        self._analysis = analysis
        self._rulings = rulings
        self._others = OtherModels(analysis, sightings, rulings)

    def plan(self, draft: Draft) -> None:
        """A change that the request would work without is left out when it stands in the way of the fix."""
        attempt = Draft(draft.uses)
        self._plan(attempt, with_optional=True)
        if attempt.obstacles:
            self._plan(attempt := Draft(draft.uses), with_optional=False)
        draft.absorb(attempt)

    def _plan(self, draft: Draft, with_optional: bool) -> None:
        by_call: dict[Node, list[tuple[Use, Visit]]] = defaultdict(list)
        for use in draft.uses:
            for visit in use.sighting.visits:
                by_call[visit.request.call].append((use, visit))
        editor = Editor(draft, self._analysis.recogniser)
        made = {call: self._plan_call(draft, visits, editor, with_optional) for call, visits in by_call.items()}
        for touch in editor.touched:
            draft.obstacles += shared_options.obstacles(touch, made, self._analysis)
            draft.doubts += shared_options.doubts(touch, self._analysis)
        editor.finish()

    def _plan_call(self, draft: Draft, visits: Visits, editor: Editor, with_optional: bool) -> list[Step]:
        attempt, steps = self._rule(draft.uses, visits, with_optional)
        if attempt.obstacles:
            # The models that share the call may agree once the target is left to think as it does by default.
            second, fewer = self._rule(draft.uses, visits, with_optional, withhold=True)
            attempt, steps = (attempt, steps) if second.obstacles else (second, fewer)
        draft.absorb(attempt)
        for use, visit in visits:
            if use.sighting.is_default and not draft.obstacles:
                editor.name_model(visit.request, use.new_text or "", use.why)
        for visit, step in steps if not draft.obstacles else ():
            editor.take(visit.request, self._rulings.facts(visit), step)
            draft.doubts += sdk_version.too_old(visit.request, step, self._analysis.manifests)
        return [step for _, step in steps]

    def _rule(
        self, uses: list[Use], visits: Visits, with_optional: bool, withhold: bool = False
    ) -> tuple[Draft, list[tuple[Visit, Step]]]:
        draft = Draft(uses)
        steps: dict[tuple[object, ...], tuple[Visit, Step]] = {}
        for use, visit in visits:
            ruling = self._rulings.of(visit, use.names, use.sighting.match.platform, withhold=withhold)
            draft.obstacles += ruling.obstacles
            for name, call in self._rulings.facts(visit).sent_by_others.items() if ruling.obstacles else ():
                draft.obstacles.append(f"{call.place}: {calls.dotted(call.get('callee'))} adds {name} to the request.")
            draft.doubts += [*ruling.doubts, *self._doubts(use, visit, ruling)]
            draft.notes += [*ruling.notes, *self._notes(use, visit)]
            steps |= {step.key: (visit, step) for step in ruling.steps if with_optional or not step.rule.still_accepted}
        changes = [step for _, step in steps.values() if step.action is not Action.READ_TEXT_BLOCKS]
        if changes and not draft.obstacles:
            self._others.check(draft, visits, changes, withhold)
        return draft, list(steps.values())

    def _doubts(self, use: Use, visit: Visit, ruling: Ruling) -> Iterator[str]:
        request, target = visit.request, use.names[1]
        profile = self._analysis.rulebook.profile(target)
        yield from self._analysis.clients.of(visit).doubts
        yield from sdk_version.fixed_table(request, target, self._analysis.manifests)
        if request.form.doubt:
            yield f"{request.place}: {request.form.doubt}"
        if trouble := request.call.document.trouble:
            yield f"{request.call.document.path} was read in part, because {trouble}."
        carrier = self._analysis.recogniser.request(visit.carrier) if visit.carrier else None
        if profile and (unseen := [*request.unseen, *(carrier.unseen if carrier and carrier.form.hides else ())]):
            parts = some([f"{node.text[:40]} at {node.place}" for node in unseen])
            yield f"The request has parts that cannot be seen ({parts}). {target} rejects {profile.rejects}."
        if profile:
            yield from (
                f"{one} {target} rejects {profile.rejects}." for one in self._added_elsewhere(use, request, profile)
            )
        is_routed = self._analysis.registry.platforms[use.sighting.match.platform or use.old.platform].is_gateway
        if profile and not is_routed and request.api.partition(".")[0] != profile.api.partition(".")[0]:
            yield f"{request.place} calls {target} through another provider's API, for which no rules are on record."
        limit = use.target.model.max_output_tokens if use.target and use.target.model else None
        if limit and any(isinstance(cap, float) and cap > limit for cap in visit.request.param("cap").constants):
            yield f"The token cap at {visit.request.place} is above {use.names[1]}'s limit of {limit:,}."
        if visit.trail.is_guess and (ruling.steps or ruling.doubts):
            yield (
                f"The link to the request at {request.place} rests on matching names. Check that the value really goes"
                " there."
            )

    def _added_elsewhere(self, use: Use, request: Request, profile: Profile) -> Iterator[str]:
        recogniser = self._analysis.recogniser
        if place := override_of(request):
            yield f"{place} may change this library's requests on their way."
        for arrival, package in () if profile.takes_ordinary_request else from_other_packages(request):
            if recogniser.is_stranger(arrival):
                yield f"{arrival.call.place} gives the model to {package}, which may add parameters of its own."
        if request.form.later:
            rules = self._analysis.rulebook.applying(*use.names, request.api, request.library.id)
            for pair in stray_parameters(request, _refused(rules, request), recogniser):
                yield f"{pair.place} gives {pair.name} to a model that cannot be traced, and it may be this one."

    def _notes(self, use: Use, visit: Visit) -> Iterator[str]:
        rules = self._analysis.rulebook.applying(*use.names, visit.request.api)
        if any("prefill" in rule.when for rule in rules) and self._rulings.facts(visit).has_unseen_messages():
            yield (
                f"The messages at {visit.request.place} are built at run time. {use.names[1]} rejects them if the last"
                " is the assistant's."
            )


def _refused(rules: Sequence[Rule], request: Request) -> frozenset[str]:
    """This library's keywords for the parameters that the rules may object to."""
    objecting = [rule for rule in rules if not rule.still_accepted and rule.id not in request.library.handles]
    names = {name for rule in objecting if rule.action is not Action.ADD for name in rule.params}
    names |= {"tool_choice"} if any("forces_tool" in rule.when for rule in objecting) else set()
    return frozenset(
        path[-1] for name in names for path in request.paths(name) if len(path[-1]) > 1 and path[-1].isidentifier()
    )
