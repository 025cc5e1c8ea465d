"""Make every request that a group of uses reaches valid for its new model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from registry.rules.rulebook import Action, Profile
from registry.rules.ruling import Ruling
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Diagnostic, Rank, report
from rewriters.diagnostics.remedies import NO, RemedyKind
from rewriters.flow.evidence import Evidence
from rewriters.languages.nodes import Kind, Node
from rewriters.plan import in_part, questions, target
from rewriters.plan.dependents.reply_readers import read_text_blocks
from rewriters.plan.dependents.reply_text import read_text_property
from rewriters.plan.draft import Draft, Use
from rewriters.plan.parameters import diagnosing, guards, shared_options, workflow_input
from rewriters.plan.parameters.edits import Editor
from rewriters.plan.parameters.releases import removed_calls, sdk_version, working_target
from rewriters.plan.parameters.rulings import Rulings
from rewriters.plan.parameters.shared_call import SharedCalls
from rewriters.plan.parameters.step import Step
from rewriters.plan.parameters.unfollowed import by_name, location
from rewriters.requests.destinations import Destinations
from rewriters.requests.entries import Entry
from rewriters.requests.overrides import override_of
from rewriters.requests.recognise import Visit
from rewriters.requests.wrappers import from_other_packages
from rewriters.results import Safety
from rewriters.scan.sighting import Sighting

Visits = list[tuple[Use, Visit]]


class RequestPlanner:
    def __init__(self, analysis: Analysis, sightings: Sequence[Sighting], rulings: Rulings) -> None:
        self._analysis = analysis
        self._rulings = rulings
        self._shared_calls = SharedCalls(analysis, sightings, rulings)

    def plan(self, draft: Draft, evidence: Evidence) -> None:
        """A change that the request would work without is left out when it stands in the way of the fix."""
        attempt = self._attempt(draft.uses, evidence, with_optional=True)
        if attempt.is_blocked:
            draft.remedies += attempt.exchanged
            attempt = self._attempt(draft.uses, evidence, with_optional=False)
            working_target.name_one(attempt, self._bare_attempt, self._analysis)
        draft.absorb(in_part.harmless_part(attempt) if draft.is_in_part else attempt)
        _leave_bypassed_cases(draft)
        for use in () if draft.is_a_repair else draft.uses:
            if use.sighting.set_by:
                workflow_input.name_model(draft, use)
            else:
                draft.add(use, by_name.changes_near(use, self._analysis))
                draft.add(use, location.doubts(use, self._analysis))

    def can_prepare(self, use: Use, visit: Visit) -> bool:
        """Whether a request that the use was not followed to can be made valid for it, with nothing left in doubt."""
        trial = replace(use, sighting=replace(use.sighting, destinations=Destinations([visit])))
        attempt = self._attempt([trial], Evidence(self._analysis.flow), with_optional=True)
        return bool(attempt.edits) and attempt.safety is Safety.SAFE

    def safety_alone(self, use: Use) -> Safety:
        """What the rules make of a use's own requests. No edit is tried, which would take far longer."""
        draft = Draft([use])
        for visit in use.visits:
            ruling = self._rulings.for_use(use, visit)
            draft.add(use, [*self._objections(draft, use, visit, ruling), *self._unchecked(use, visit, ruling)])
        return draft.safety

    def _bare_attempt(self, uses: list[Use]) -> Draft:
        return self._attempt(uses, Evidence(self._analysis.flow), with_optional=False)

    def _attempt(self, uses: list[Use], evidence: Evidence, with_optional: bool) -> Draft:
        draft = Draft(uses)
        by_call: dict[Node, Visits] = defaultdict(list)
        for use in uses:
            for visit in use.visits:
                by_call[visit.request.site].append((use, visit))
        made = {call: self._plan_call(draft, visits, with_optional) for call, visits in by_call.items()}
        steps = [step for own in made.values() for step in own]

        editor = Editor(draft, self._analysis.project)
        for use in uses:
            for visit in use.visits if use.sighting.is_default else ():
                editor.name_model(use, visit.request)
        for step in steps:
            if step.request.is_an_object:
                editor.take(step)
            elif step.change.action is Action.READ_TEXT_BLOCKS and "reads_content" in step.change.rule.when:
                read_text_property(draft, step, self._rulings.view(step.visit).reply_content, self._analysis)
            elif step.change.action is Action.READ_TEXT_BLOCKS:
                read_text_blocks(draft, step, evidence, self._analysis.recogniser)
            else:
                editor.take(step)
        editor.finish()
        for touch in editor.touched:
            draft.diagnostics += shared_options.check(touch, made, evidence, self._analysis)
        sdk_version.check(draft, steps, self._rulings, self._analysis)
        return draft

    def _plan_call(self, draft: Draft, visits: Visits, with_optional: bool) -> list[Step]:
        attempt, steps = self._judge_call(draft.uses, visits, with_optional)
        if attempt.is_blocked:
            draft.remedies += attempt.exchanged
            # The models that share the call may agree once the target is left to think as it does by default.
            second, fewer = self._judge_call(draft.uses, visits, with_optional, withhold=True)
            attempt, steps = (attempt, steps) if second.is_blocked else (second, fewer)
        elif visits[0][1].request.form.settings and any(
            one.code is Code.MODEL_OVERRIDDEN for one in attempt.diagnostics
        ):
            # A settings file can hold no guard. If the ID alone is enough, the variable's other models go on working.
            second, fewer = self._judge_call(draft.uses, visits, with_optional, withhold=True)
            attempt, steps = (attempt, steps) if second.is_blocked or fewer else (second, fewer)
        draft.absorb(attempt)
        return steps

    def _judge_call(
        self, uses: list[Use], visits: Visits, with_optional: bool, withhold: bool = False
    ) -> tuple[Draft, list[Step]]:
        draft = Draft(uses)
        steps: dict[tuple[object, ...], Step] = {}
        askers: dict[tuple[object, ...], Visits] = defaultdict(list)
        for use, visit in visits:
            ruling = self._rulings.of(visit, use.names, use.sighting.match.platform, withhold=withhold)
            draft.add(use, self._objections(draft, use, visit, ruling))
            if not use.is_a_repair:  # a repair leaves the rest of the request as good as it was
                draft.add(use, self._unchecked(use, visit, ruling))
                removed_calls.settle(draft, use, visit.request, self._analysis.manifests)
            for change in ruling.changes:
                if with_optional or not change.rule.still_accepted:
                    steps[change.key] = sdk_version.spelled_as_chosen(draft, Step(change, use, visit), self._analysis)
                    askers[change.key].append((use, visit))
        return draft, self._for_all_its_models(draft, visits, list(steps.values()), askers, withhold)

    def _for_all_its_models(
        self, draft: Draft, visits: Visits, steps: list[Step], askers: guards.Askers, withhold: bool
    ) -> list[Step]:
        """Guard each step that another of the call's models must not get. Failing that, say whom it harms."""

        def harm_of(some: list[Step]) -> Draft:
            harm = Draft(draft.uses)
            if some:
                self._shared_calls.check(harm, visits, [step.change for step in some], withhold)
            return harm

        felt = (step for step in steps if step.change.action is not Action.READ_TEXT_BLOCKS and not step.change.is_idle)
        shared = [step for step in felt if not guards.is_guarded_already(step)]
        goes_elsewhere = bool(self._analysis.clients.of(visits[0][1]).doubts)
        harm = harm_of(shared)
        # No test of the model can spare a caller that gives the new model already.
        new_names = {use.names[1] for use, _ in visits if not use.is_a_repair}
        unguardable = [one for one in harm.diagnostics if new_names and set(one.detail("other")) == new_names]
        draft.diagnostics += unguardable
        is_of_use = len(unguardable) < len(harm.diagnostics)
        if not is_of_use and not (goes_elsewhere and self._shared_calls.has_others(draft, visits[0][1])):
            return steps
        # Any other server may know only the old spelling of a parameter.
        needy = [step for step in shared if goes_elsewhere or harm_of([step]).diagnostics]
        spared = [step for step in steps if not (step in needy and step.change.rule.still_accepted)]
        with_guards = guards.guarded(spared, askers, needy)
        if with_guards is None and (additions := [step for step in needy if step.change.action is Action.ADD]):
            # What is added can be guarded at the call, even if options that are kept elsewhere cannot.
            needy, with_guards = additions, guards.guarded(steps, askers, additions)
        if with_guards is None:
            draft.absorb(harm)
            return steps
        if needy and draft.decide(RemedyKind.GUARD, visits[0][1].request) == NO:
            draft.diagnostics += map(_at_least_a_doubt, harm.diagnostics)
            return steps
        draft.absorb(harm_of([step for step in shared if step not in needy]))
        return with_guards

    def _objections(self, draft: Draft, use: Use, visit: Visit, ruling: Ruling[Entry]) -> Iterator[Diagnostic]:
        """Each stands where its parameter is written, or at the agent or chain that adds it."""
        request, adders = visit.request, self._rulings.view(visit).sent_by_others if ruling.objections else {}
        for objection in ruling.objections:
            if sdk_version.is_settled_by_raising(objection.rule, use, visit, self._rulings, self._analysis):
                continue
            if "location" in objection.rule.when:
                locations = self._rulings.view(visit).param("location").spots
                if not (standing := questions.ask_for_a_location(draft, use, objection, locations)):
                    continue
                objection = standing
            about = (objection.param, *objection.rule.when)
            places = [*(entry.node for entry in objection.spots), *(adders[one] for one in about if one in adders)]
            at = next(iter(places), request.call)
            diagnostic = diagnosing.of_objection(objection, at, request.spelling)
            library = sdk_version.library_at_fault(request, objection, self._analysis.manifests)
            diagnostic = diagnostic.with_details(library=library)
            yield diagnostic if request.call.contains(at) else diagnostic.with_places(request)

    def _unchecked(self, use: Use, visit: Visit, ruling: Ruling[Entry]) -> Iterator[Diagnostic]:
        """Say what the rules cannot vouch for."""
        request = visit.request
        yield from self._analysis.clients.of(visit).doubts
        if request.form.doubt:
            yield report(Code.LIBRARY_BEHAVIOUR, request, why=request.form.doubt)
        limit = use.target.model.max_output_tokens if use.target and use.target.model else None
        if limit and any(isinstance(cap, float) and cap > limit for cap in request.param("cap").constants):
            yield report(Code.CAP_ABOVE_LIMIT, request, limit=f"{limit:,}")
        if visit.trail.is_guess and (ruling.changes or ruling.rejects):
            yield report(Code.MATCHED_BY_NAME, request)
        if profile := self._analysis.rulebook.profile(use.names[1]):
            yield from self._unseen_parts(use, visit, profile)

    def _unseen_parts(self, use: Use, visit: Visit, profile: Profile) -> Iterator[Diagnostic]:
        request, recogniser = visit.request, self._analysis.recogniser
        carrier = recogniser.request(visit.carrier) if visit.carrier else None
        in_carrier = carrier.unseen if carrier and carrier.form.hides else ()
        if unseen := [*request.unseen, *(one for one in in_carrier if one is not visit.model)]:
            yield report(Code.UNSEEN_OPTIONS, *unseen, request)
        if override := override_of(request):
            yield report(Code.REQUEST_ALTERED, override)
        if not profile.takes_ordinary_request:
            takers = (arrival.call for arrival in from_other_packages(request))
            yield from (report(Code.REQUEST_ALTERED, call) for call in takers if not recogniser.sinks.of(call))
        if not profile.has_rules_for(request.api) and not target.platform_of(use, self._analysis).is_gateway:
            yield report(Code.NO_RULES, request)
        rules = self._analysis.rulebook.applying(*use.names, request.api)
        if any("prefill" in rule.when for rule in rules) and self._rulings.view(visit).has_unseen_messages():
            yield report(Code.MESSAGES_UNSEEN, request)


def _leave_bypassed_cases(draft: Draft) -> None:
    """A test for the old model need not admit the new one, once that has a case of its own."""
    for test in (case.children[0] for case in draft.bypassed if case.name == "if_statement"):
        draft.widened.update(one for one in test.walk() if one.kind is Kind.COMPARE)
        path, inside = test.document.path, range(test.start, test.end + 1)
        draft.edits = [edit for edit in draft.edits if edit.path != path or edit.start not in inside]


def _at_least_a_doubt(diagnostic: Diagnostic) -> Diagnostic:
    return replace(diagnostic, rank=Rank.DOUBT) if diagnostic.rank is Rank.NOTE else diagnostic
