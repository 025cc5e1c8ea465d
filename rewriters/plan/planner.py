"""From uses to drafts of fixes."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Diagnostic, Location, report
from rewriters.diagnostics.remedies import YES, RemedyKind
from rewriters.files.env_files import is_private_env_file
from rewriters.files.kinds import says_it_is_generated
from rewriters.flow.evidence import Evidence
from rewriters.languages.choose import writer_of
from rewriters.languages.nodes import Node
from rewriters.options import Progress
from rewriters.plan import grouping, in_part, other_targets, questions, rejected, target
from rewriters.plan.dependents import tables
from rewriters.plan.dependents.checks import DependentChecks
from rewriters.plan.dependents.old_id_index import OldIdIndex
from rewriters.plan.draft import Draft, Use, blocking_on_fault
from rewriters.plan.gaps.policy import GapPolicy
from rewriters.plan.parameters.own_switches import OwnSwitches
from rewriters.plan.parameters.planning import RequestPlanner
from rewriters.plan.parameters.releases import raised_pins
from rewriters.plan.parameters.rulings import Rulings
from rewriters.plan.rereading import verify
from rewriters.plan.test_code.checks import TestChecks
from rewriters.requests.request import Request
from rewriters.results import Safety
from rewriters.scan.sighting import Sighting


class Planner:
    def __init__(self, analysis: Analysis, sightings: Sequence[Sighting]) -> None:
        self._analysis = analysis
        self._rulings = Rulings(analysis)
        old_ids = OldIdIndex(analysis.project, sightings)
        self._requests = RequestPlanner(analysis, sightings, self._rulings)
        self._switches = OwnSwitches(analysis, self._rulings, old_ids)
        self._dependents = DependentChecks(analysis, old_ids)
        self._tests = TestChecks(analysis, old_ids, self._rulings)
        self._gaps = GapPolicy(analysis, old_ids, self._rulings)

    def plan(self, wanted: Sequence[Use], progress: Progress, beside: Mapping[Node, str] | None = None) -> list[Draft]:
        """`beside` has the new values of the uses that move too, and are not planned now."""
        wanted = other_targets.adjusted(wanted, self._rulings, self._analysis)
        # A use whose own ID cannot change holds no other back, so it is a fix by itself.
        alone = [self._begin([questions.answered(use, self._analysis)]) for use in wanted if not use.is_a_repair]
        free = [draft.uses[0] for draft in alone if not draft.is_blocked]
        for use in free:
            with blocking_on_fault(use, use.sighting.diagnostics):
                self._add_possible_visits(use)
        self._join_those_that_prepare(free)
        groups = grouping.group(free, self._rulings, self._analysis)
        drafts = [*(draft for draft in alone if draft.is_blocked), *map(self._begin, groups)]
        moving = {**(beside or {}), **{use.sighting.node: use.whole_texts[1] for use in free}}
        drafts += map(Draft, grouping.by_call([use for use in wanted if use.is_a_repair]))
        for done, draft in enumerate(drafts):
            progress("Planning fixes", done, len(drafts))
            can_be_edited = draft.is_a_repair or all(map(target.keeps_its_call, draft.uses))
            draft.is_in_part = can_be_edited and draft.answer(RemedyKind.IN_PART) == YES
            with blocking_on_fault(draft.uses[0], draft.diagnostics):
                if draft.is_a_repair:
                    self._repair(draft)
                else:
                    self._complete(draft, moving)
            if can_be_edited:
                in_part.offer(draft)
        tables.share_rows(drafts)
        self._gaps.judge_together(drafts)
        raised_pins.write(drafts, self._analysis)
        progress("Checking the result", 0, 1)
        verify(drafts, self._analysis)
        return drafts

    def ports_asked_for(self, draft: Draft) -> list[tuple[str, Request]]:
        """Each port's name, with the request that a rule wants it for, as that is written for any model."""
        found: list[tuple[str, Request]] = []
        for use in (one for one in draft.uses if one.new_text and not one.is_a_repair):
            with blocking_on_fault(use, draft.diagnostics):
                for whole, visit in zip(use.visits_for_any_model, use.visits, strict=True):
                    found += ((one.rule.port, whole.request) for one in self._rulings.for_use(use, visit).objections)
        return [(name, request) for name, request in dict.fromkeys(found) if name]

    def _add_possible_visits(self, use: Use) -> None:
        """A guard changes nothing for other models, so a request that may get this one can be made ready for it."""
        likely = self._gaps.requests_to_guard(use) if target.keeps_its_call(use) else []
        if all(self._requests.can_prepare(use, visit) for visit in likely):
            use.possible_visits = tuple(likely)

    def _join_those_that_prepare(self, uses: Sequence[Use]) -> None:
        """A use joins the fix that changes, for the same model, a request which it may reach unseen.

        Either could be accepted without the other otherwise. A fix that may be safe is left alone, and so is one
        that is blocked.
        """
        arriving = {
            (visit.request.site, use.whole_texts[1]): use for use in reversed(uses) for visit in use.sighting.visits
        }
        targets, safety_of = {text for _, text in arriving}, cache(self._safety_at_best)
        for use in (one for one in uses if one.whole_texts[1] in targets and not one.possible_visits):
            with blocking_on_fault(use, use.sighting.diagnostics):
                others = (arriving.get((one.site, use.whole_texts[1])) for one in self._gaps.requests_at_risk(use))
                use.relies_on = tuple(one for one in others if one and safety_of(one) is Safety.REVIEW)

    def _safety_at_best(self, use: Use) -> Safety:
        safety = self._requests.safety_alone(use)
        is_in_doubt = Safety.of(use.sighting.diagnostics) is Safety.REVIEW or self._gaps.is_in_doubt(use)
        return Safety.REVIEW if safety is Safety.SAFE and is_in_doubt else safety

    def _begin(self, uses: list[Use]) -> Draft:
        draft = Draft(uses)
        for use in uses:
            draft.add(use, use.sighting.diagnostics)
            questions.ask(draft, use, self._analysis)
            draft.add(use, [*target.notes(use), *use.about_its_target])
        return draft

    def _complete(self, draft: Draft, moving: Mapping[Node, str]) -> None:
        """A blocked fix is planned to its end too, so that it can list all that must change."""
        if not all(use.new_text and not use.sighting.written.is_fine_tune for use in draft.uses):
            return
        keeps_its_calls = all(map(target.keeps_its_call, draft.uses))
        evidence = Evidence(self._analysis.flow)
        if keeps_its_calls:
            self._switches.widen_guards(draft)
            self._switches.join_lists(draft)
            self._requests.plan(draft, evidence)
        for use in draft.uses:
            draft.add(use, self._variables_to_set(use))
            if keeps_its_calls:
                self._move(draft, use)
        edited_so_far = len(draft.edits)
        self._dependents.check(draft, evidence, moving)
        self._switches.settle(draft)
        self._tests.check(draft)
        if keeps_its_calls:
            self._gaps.judge(draft, evidence)
        if not draft.is_blocked:
            draft.add(draft.uses[0], self._about_edited_files(draft))
        if draft.is_blocked:
            for edit in draft.edits[edited_so_far:]:
                draft.report(draft.uses[0], Code.DEPENDENT_BY_HAND, self._location(edit.path, edit.start))

    def _repair(self, draft: Draft) -> None:
        evidence = Evidence(self._analysis.flow)
        for use in draft.uses:
            draft.add(use, [rejected.diagnostic(use, self._rulings)])
        self._switches.join_lists(draft)
        self._requests.plan(draft, evidence)
        self._tests.check_requests(draft)
        self._gaps.judge_searches(draft, evidence)
        if not draft.is_blocked:
            draft.add(draft.uses[0], self._about_edited_files(draft))

    def _move(self, draft: Draft, use: Use) -> None:
        sighting = use.sighting
        if not use.target or not use.new_text:
            return
        is_written = sighting.is_default or use in draft.moved_whole  # a default becomes a parameter to add
        if not is_written and not sighting.references and not draft.is_blocked:
            before, after = sighting.frame or ("", "")
            text = before + use.new_text + after
            writer = writer_of(sighting.document)
            draft.write(use, writer.replace_text(sighting.node, sighting.start, sighting.end, text, use.why))
        draft.add(use, target.doubts(use, use.target, self._analysis))

    def _variables_to_set(self, use: Use) -> Iterator[Diagnostic]:
        for variable in grouping.variables_of(use.sighting, self._analysis):
            if variable.isupper() and not is_private_env_file(use.sighting.document.path):
                new = use.new_text or ""
                yield report(Code.SET_VARIABLE, use.sighting, variable=variable, from_id=use.old_text, to_id=new)

    def _about_edited_files(self, draft: Draft) -> Iterator[Diagnostic]:
        project = self._analysis.project
        for path, edit in {edit.path: edit for edit in reversed(draft.edits)}.items():
            if path in project.excluded:
                yield report(Code.EXCLUDED_FILE, self._location(path, edit.start))
            elif (source := project.source(path)) and says_it_is_generated(source.utf8):
                yield report(Code.GENERATED_FILE, self._location(path, edit.start))

    def _location(self, path: str, offset: int) -> Location:
        source = self._analysis.project.source(path)
        return Location(path, source.line(offset) if source else 1)
