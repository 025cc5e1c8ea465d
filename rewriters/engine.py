"""The whole pipeline: choose files, find IDs, give roles, plan fixes."""

import gc
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from registry.compare import Candidate, candidates
from registry.deployments import with_deployments
from registry.index import Registry
from registry.load import bundled_registry
from registry.model import Model, Severity
from registry.ports import all_port_facts
from registry.successors import ChoiceError, Selector, Targets, respell
from rewriters.answers import check_answers
from rewriters.diagnostics.remedies import NO, RemedyKind
from rewriters.languages.tidying.joining import tidied
from rewriters.options import Choices, InputError, Options, Progress, silent
from rewriters.plan.draft import Draft, Use
from rewriters.plan.optional.ignore import IGNORE_FILE, ignore_file, ignoring
from rewriters.plan.publish import publish
from rewriters.repository import read_repository
from rewriters.results import Finding, Fix, FixKind, Move, Plan, Role
from rewriters.scan.marked_in_use import as_a_use
from rewriters.scan.sighting import Sighting
from rewriters.scan.unread import read_in_part
from rewriters.source import Source

if TYPE_CHECKING:
    from rewriters.plan.planner import Planner


def check_options(options: Options) -> None:
    _targets_and_selectors(registry_for(options), options)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Nearly all that a survey makes lives to its end, so looking for garbage meanwhile only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def survey(paths: Sequence[Path], options: Options, progress: Progress | None = None) -> Plan:
    """Read the files under `paths` and plan their fixes. Nothing is written."""
    return Survey(paths, options, progress).plan


class Survey:
    """One reading of a repository, which can be planned again with other choices."""

    def __init__(
        self,
        paths: Sequence[Path],
        options: Options,
        progress: Progress | None = None,
        stand_ins: Mapping[str, Source] | None = None,
    ) -> None:
        """`stand_ins` are read in place of the files with those paths."""
        self._options = options
        self._registry = registry_for(options)
        self._targets, self._only = _targets_and_selectors(self._registry, options)
        self._lock = threading.Lock()  # the searches keep state, and a screen asks from its workers
        self._as_uses: dict[Sighting, Sighting] = {}
        self._planners: dict[frozenset[str], Planner] = {}  # by the findings that are marked as in use
        with collector_paused():
            self._reading = read_repository(paths, options, self._registry, progress or silent, stand_ins or {})
            self._analysis = self._reading.analysis
            self._drafts = self._plan(list(self._uses(Choices())), Choices(), progress or silent)
            self.plan = self._publish(self._drafts, Choices())

    def candidates(self, move: Move) -> list[Candidate]:
        return candidates(self._registry, move.old, self._options.calendar)

    def replan(self, choices: Choices) -> Plan:
        self._check_answers(choices)
        with self._lock:
            is_as_scanned = not (choices.targets or choices.ignores or choices.in_use or choices.answers)
            drafts = self._drafts if is_as_scanned else self._plan(list(self._uses(choices)), choices, silent)
            project = self._analysis.project
            ignored = filter(None, (ignoring(fix, choices.ignores, project) for fix in self.plan.fixes))
            moves = [draft for draft in drafts if draft.uses and not draft.is_a_repair]
            accepted = [draft for draft in moves if any(use.sighting.key in choices.extras_for for use in draft.uses)]
            return self._publish([*drafts, *self._extras(accepted, moves, choices)], choices, list(ignored))

    def trial(self, fix: Fix, new_id: str, choices: Choices) -> Fix:
        """What a fix would be if its first model moved to `new_id`."""
        chosen = {finding.key: new_id for finding in fix.findings if finding.registry_id == fix.lead.registry_id}
        return self.planned_alone(fix, replace(choices, targets={**choices.targets, **chosen}))

    def planned_alone(self, fix: Fix, choices: Choices) -> Fix:
        """What a fix would be with these targets and answers. It is quicker than a whole new plan."""
        self._check_answers(choices)
        keys = {finding.key for finding in fix.findings}
        tried = Choices(choices.targets, in_use=choices.in_use, answers=choices.answers)
        with self._lock:
            uses = [use for use in self._uses(tried) if use.site.key in keys]
            drafts = self._plan(uses, tried, silent)
            linked = [sighting for draft in drafts for sighting, _ in draft.linked]
            published = publish([*(use.site for use in uses), *linked], drafts, self._analysis)
            _, fixes = self._reading.ignore_warnings.explained(*published)
        return next((one for one in fixes if any(finding.key == fix.lead.key for finding in one.findings)), fix)

    def _check_answers(self, choices: Choices) -> None:
        for answers in choices.answers.values():
            check_answers({key: answer for key, answer in answers.items() if answer}, self._registry)

    def _plan(self, uses: Sequence[Use], choices: Choices, progress: Progress) -> list[Draft]:
        notices = self._notices_to_port(choices)
        if not uses and not notices:
            return []
        from rewriters.plan.cheaper_targets import CheaperTargets
        from rewriters.plan.dependents.merged_tiers import note_merged_tiers
        from rewriters.plan.with_ports import plan_with_ports

        reading = replace(self._reading, sightings=self._sightings(choices))
        plan = partial(plan_with_ports, self._planner(choices), reading)
        drafts = plan(uses, notices, progress)
        cheaper = CheaperTargets(
            uses, lambda some, ported, beside: plan(some, ported, silent, beside=beside), self._analysis
        )
        if self._options.prefers_cheaper:
            drafts = cheaper.choose(drafts, notices)
        else:
            cheaper.name(drafts)
        note_merged_tiers(drafts, reading.sightings, self._registry)
        return drafts

    def _notices_to_port(self, choices: Choices) -> list[Fix]:
        notices = [] if self._only else self._reading.notices
        portable = {name for facts in all_port_facts() for name in facts.notices} if notices else set()
        return [
            notice
            for notice in notices
            if notice.lead.registry_id in portable
            and not any(finding.key in choices.ignores for finding in notice.findings)
            and self._answers_for(notice.lead.key, choices).get(RemedyKind.PORT) != NO
        ]

    def _planner(self, choices: Choices) -> "Planner":
        from rewriters.plan.planner import Planner  # a repository with nothing to fix is spared its many modules

        marked = _marked(choices)
        if marked not in self._planners:
            self._planners = {marked: Planner(self._analysis, self._sightings(choices))}
        return self._planners[marked]

    def _sightings(self, choices: Choices) -> Sequence[Sighting]:
        """As they were read, but with those that a person has marked turned into uses."""
        if not (marked := _marked(choices)):
            return self._reading.sightings
        for one in self._reading.sightings:
            if one.key in marked and one.role is not Role.USE and one not in self._as_uses:
                self._as_uses[one] = as_a_use(one, self._analysis)
        return [self._as_uses.get(one, one) if one.key in marked else one for one in self._reading.sightings]

    def _uses(self, choices: Choices) -> Iterator[Use]:
        for sighting in self._sightings(choices):
            old, written = sighting.match.model, sighting.written
            is_sent = sighting.role is Role.USE or sighting.is_stored_default
            if not (old and is_sent and sighting.severity.needs_fix):
                continue
            is_wanted = sighting.key in choices.in_use or self._is_wanted(written.name, old)
            if not is_wanted or sighting.key in choices.ignores or self._targets.is_destination(written.name, old):
                continue
            target = self._targets_for(written.name, choices.targets.get(sighting.key)).for_model(written.name, old)
            new_text = respell(self._registry, target, written, sighting.match.platform) if target else None
            yield Use(sighting, old, target, new_text, answers=self._answers_for(sighting.key, choices))
        for use in self._repairs:
            if self._is_wanted(use.sighting.written.name, use.old) and use.site.key not in choices.ignores:
                use.answers = self._answers_for(use.site.key, choices)  # not a copy, since its site must stay the same
                yield use

    def _answers_for(self, key: str, choices: Choices) -> Mapping[str, str]:
        return {**self._options.answers, **choices.answers.get(key, {})}

    def _is_wanted(self, name: str, model: Model) -> bool:
        return not self._only or any(selector.covers(name, model) for selector in self._only)

    @cached_property
    def _rejected_and_left_out(self) -> list[Finding]:
        """A rejected request is still a finding when the run is for other models, though it gets no fix."""
        uses = [use for use in self._repairs if not self._is_wanted(use.sighting.written.name, use.old)]
        drafts = self._planner(Choices()).plan(uses, silent) if uses else []
        findings, _ = publish([use.site for use in uses], drafts, self._analysis)
        return [replace(one, safety=None, diagnostics=(), assumptions=()) for one in findings]

    @cached_property
    def _repairs(self) -> list[Use]:
        live = [one for one in self._reading.sightings if one.visits and one.severity is Severity.ACTIVE]
        if not live:
            return []
        from rewriters.plan.rejected import repairs

        return repairs(live, self._analysis)

    def _targets_for(self, old: str, new: str | None) -> Targets:
        try:
            return self._targets if new is None else Targets(self._registry, self._options.calendar, {old: new})
        except ChoiceError as error:
            raise InputError(str(error)) from None

    def _extras(self, accepted: list[Draft], drafts: list[Draft], choices: Choices) -> list[Draft]:
        if not accepted:
            return []
        from rewriters.plan.optional.tests_and_docs import extras
        from rewriters.plan.rereading import check_files

        optional = extras(accepted, drafts, [*self._sightings(choices), *self._in_docs], self._analysis)
        check_files(optional, self._analysis)
        return [draft for draft in optional if not draft.is_blocked]

    @cached_property
    def _in_docs(self) -> list[Sighting]:
        from rewriters.plan.optional.tests_and_docs import in_docs

        return list(in_docs(self._analysis))

    def _publish(self, drafts: Sequence[Draft], choices: Choices, ignored: Sequence[Fix] = ()) -> Plan:
        reading, project = self._reading, self._analysis.project
        sightings = dict.fromkeys([*self._sightings(choices), *(use.site for draft in drafts for use in draft.uses)])
        findings, fixes = publish(list(sightings), drafts, self._analysis)
        ported = {notice.id for draft in drafts for notice in draft.notices}
        notices = [notice for notice in reading.notices if notice.id not in ported]
        findings += (finding for fix in notices for finding in fix.findings)
        findings += self._rejected_and_left_out
        replaced = {fix.id for fix in ignored}
        fixes += [*ignored, *(fix for fix in notices if not self._only and fix.id not in replaced)]
        findings, fixes = reading.ignore_warnings.explained(findings, fixes)
        shown = {*(finding.path for finding in findings), *(path for fix in fixes for path in fix.paths)}
        shown |= {place.path for fix in fixes for one in fix.diagnostics for place in one.places}
        sources = {
            path: ignore_file(project) if path == IGNORE_FILE else project.source(path) for path in sorted(shown)
        }
        is_new = IGNORE_FILE in sources and not project.lock_file(IGNORE_FILE)
        reasons = (*self._analysis.manifests.broken, *read_in_part(project), *reading.skipped)
        skipped = {one.path: one for one in reasons}
        return Plan(
            root=project.selection.root,
            calendar=self._options.calendar,
            registry_as_of=self._registry.as_of,
            findings=tuple(sorted(findings, key=lambda finding: (finding.path, finding.line, finding.column))),
            fixes=tuple(sorted(fixes, key=_urgency)),
            files_scanned=reading.files_scanned,
            skipped=tuple(skipped[path] for path in sorted(skipped)),
            sources={path: source for path, source in sources.items() if source},
            new_files=frozenset([IGNORE_FILE] if is_new else []),
            tidied=tidied,
            options=self._options,
            ignore_warnings=reading.ignore_warnings.all,
        )


def _marked(choices: Choices) -> frozenset[str]:
    """The keys of the findings that are marked as in use. Ignoring one takes its mark back."""
    return choices.in_use.difference(choices.ignores)


def registry_for(options: Options) -> Registry:
    registry = options.registry or bundled_registry()
    if options.default_platform is not None and options.default_platform not in registry.platforms.all:
        known = ", ".join(registry.platforms.all)
        raise InputError(f"default_platform: {options.default_platform!r} is not one of {known}.")
    try:
        return with_deployments(registry, options.deployments)
    except ChoiceError as error:
        raise InputError(f"deployments: {error}") from None


def _targets_and_selectors(registry: Registry, options: Options) -> tuple[Targets, list[Selector]]:
    check_answers(options.answers, registry)
    try:
        targets = Targets(registry, options.calendar, options.targets)
    except ChoiceError as error:
        raise InputError(f"--to: {error}") from None
    try:
        return targets, [Selector(registry, name) for name in options.only_models]
    except ChoiceError as error:
        raise InputError(f"--model: {error}") from None


def _urgency(fix: Fix) -> tuple[object, ...]:
    lead = fix.lead
    # With no date, a model that is retired comes before the dated ones, and one that is only deprecated after them.
    days = lead.days_left if lead.days_left is not None else 10**6 * (lead.severity.rank - 1)
    return (
        fix.kind in (FixKind.TEST, FixKind.DOCS),
        -1 if lead.kind == "request" else lead.severity.rank,  # it fails already
        days,
        lead.subject,
        lead.path,
        lead.line,
        lead.column,
    )
