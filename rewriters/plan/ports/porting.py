"""Port the calls, read the result again, plan the models' moves in it, and make one fix of both steps."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from rewriters.diagnostics import Code, Diagnostic, Rank, report
from rewriters.diagnostics.remedies import YES, Remedy, RemedyKind
from rewriters.languages.nodes import Node
from rewriters.plan import rereading
from rewriters.plan.draft import Draft, Use
from rewriters.plan.ports import imports, stand_ins
from rewriters.plan.ports.finding import Asked, Attempt, Finder
from rewriters.plan.ports.folding import FirstRound, in_order
from rewriters.plan.ports.port import CannotPortError
from rewriters.repository import Reading, read_again
from rewriters.results import Fix, Role, Safety
from rewriters.scan.marked_in_use import as_a_use
from rewriters.scan.sighting import Sighting
from rewriters.source import Edit

Replan = Callable[[Reading, Sequence[Use]], list[Draft]]


@dataclass(eq=False)
class _Bundle:
    """Ports that must be accepted together, with the fixes of the models that reach their calls."""

    attempts: list[Attempt]
    drafts: list[Draft]

    @property
    def notices(self) -> list[Fix]:
        return [notice for attempt in self.attempts for notice in attempt.notices]


class Porter:
    def __init__(self, reading: Reading, wanted: Sequence[Use], replan: Replan) -> None:
        self._reading = reading
        self._project = reading.analysis.project
        self._wanted = {use.sighting: use for use in wanted if not use.is_a_repair}
        self._replan = replan

    def with_ports(self, drafts: list[Draft], asked: Asked, notices: Sequence[Fix]) -> list[Draft]:
        """A fix that a port finishes takes the place of those that it joins."""
        finder = Finder(self._reading.analysis, self._reading.sightings, drafts)
        attempts, refusals = finder.attempts(asked, notices), finder.refusals
        for bundle in _bundles(attempts, [draft for draft in drafts if not draft.is_a_repair]):
            try:
                drafts = self._with_port(bundle, drafts)
            except CannotPortError as error:
                refusals += ((attempt, attempt.refusal(error)) for attempt in bundle.attempts)
        for attempt, refusal in refusals:
            for draft in attempt.drafts:
                draft.add(draft.uses[0], [refusal])
            settled = [notice for draft in drafts for notice in draft.notices]
            left = [notice for notice in attempt.notices if notice not in settled]
            drafts += (Draft([], diagnostics=[*one.diagnostics, refusal], notices=[one]) for one in left)
        return drafts

    def _with_port(self, bundle: _Bundle, drafts: list[Draft]) -> list[Draft]:
        ports = [attempt.port for attempt in bundle.attempts]
        edits = in_order([*(edit for port in ports for edit in port.edits), *imports.edits_for(ports)])
        self._require_sound(bundle, edits)
        if all(attempt.notices for attempt in bundle.attempts) and self._can_stay_apart(bundle.drafts, edits):
            bundle.drafts = []
        first = FirstRound(edits, self._project)
        uses = [self._wanted[use.sighting] for draft in bundle.drafts for use in draft.uses]
        after = read_again(self._reading, list(first.sources.values()), {use.sighting.document.path for use in uses})
        twins = _twins(self._reading.sightings, [use.sighting for use in uses], after.sightings)
        calls = {call for port in ports for call in port.calls}
        later = self._replan(after, [_in_ported_code(use, twins, calls, after) for use in uses]) if uses else []
        originals = {twin: original for original, twin in twins.items()}
        finished = self._finished(bundle, later, originals, first)

        ported = _folded(finished, first, originals)
        ported.notices = self._settled_notices(bundle, after, first)
        self._describe(ported, bundle)
        moved = {use.sighting for use in ported.uses}
        others = [draft for draft in drafts if moved.isdisjoint(use.sighting for use in draft.uses)]
        beside = (edit for draft in others if not draft.is_blocked for edit in draft.edits)
        self._require_sound(bundle, [*ported.edits, *(edit for edit in beside if edit.path in first.sources)])
        return [*others, ported]

    def _require_sound(self, bundle: _Bundle, edits: Sequence[Edit]) -> None:
        if fault := self._fault(edits):
            raise CannotPortError(bundle.attempts[0].port.at, f"the rewrite was tried, and {fault}")

    def _fault(self, edits: Sequence[Edit]) -> str:
        for document in self._project.documents(dict.fromkeys(edit.path for edit in edits)):
            if document.path in self._project.excluded:
                return "it changes a file that is excluded"
            if fault := rereading.fault(document, sorted({edit for edit in edits if edit.path == document.path})):
                return fault
        return ""

    def _can_stay_apart(self, drafts: Sequence[Draft], edits: Sequence[Edit]) -> bool:
        """A safe fix that writes nothing into the call but its ID stays safe, beside a port that can wait."""
        for draft in drafts:
            ids = {use.new_text for use in draft.uses}
            writes_more = draft.changes and any(edit.text not in ("", *ids) for edit in draft.edits)
            if draft.safety is not Safety.SAFE or writes_more:
                return False
        return not self._fault([*edits, *(edit for draft in drafts for edit in draft.edits)])

    def _finished(
        self, bundle: _Bundle, later: list[Draft], originals: dict[Sighting, Sighting], first: FirstRound
    ) -> list[Draft]:
        """A model that is stuck for another reason holds back only a port that it asked for."""
        askers = {use.sighting for attempt in bundle.attempts for draft in attempt.drafts for use in draft.uses}
        stuck_before = {use.sighting for draft in bundle.drafts if draft.is_blocked for use in draft.uses}
        for draft in (one for one in later if one.is_blocked):
            own = {originals[use.sighting] for use in draft.uses}
            if own & askers or not own <= stuck_before:
                _tell_what_is_left(draft, [one for one in bundle.drafts if one.uses[0].sighting in own], first)
                raise CannotPortError(bundle.attempts[0].port.at, "the ported call would still need work by hand")
        finished = [draft for draft in later if not draft.is_blocked]
        moved = {originals[use.sighting] for draft in finished for use in draft.uses}
        if any(0 < sum(use.sighting in moved for use in draft.uses) < len(draft.uses) for draft in bundle.drafts):
            raise CannotPortError(bundle.attempts[0].port.at, "only some of the call's models could move")
        return finished

    def _settled_notices(self, bundle: _Bundle, after: Reading, first: FirstRound) -> list[Fix]:
        left = {notice.id for notice in after.notices}
        if any(notice.id in left for notice in bundle.notices):
            raise CannotPortError(bundle.attempts[0].port.at, "some of the old code would be left")
        return [one for one in self._reading.notices if one.lead.path in first.sources and one.id not in left]

    def _describe(self, ported: Draft, bundle: _Bundle) -> None:
        said: list[Diagnostic] = []
        ports = [attempt.port for attempt in bundle.attempts]
        ported.changes[:0] = (report(Code.PORTED, port.at, why=port.why) for port in ports)
        for port in ports:
            why = f"{port.why} {port.facts.differences}"
            said.append(report(Code.PORTED, port.at, source=port.facts.source, why=why))
            said += (*port.diagnostics, *stand_ins.doubts(port))
        ported.diagnostics[:0] = map(ported.uses[0].naming, said) if ported.uses else said
        if any(attempt.drafts for attempt in bundle.attempts):
            ported.remedies.append(Remedy(RemedyKind.PORT, str(RemedyKind.PORT), bundle.attempts[0].port.at, YES))


def _bundles(attempts: Sequence[Attempt], drafts: Sequence[Draft]) -> list[_Bundle]:
    """Ports belong together if they share a model's fix, or change one file in the same way."""
    bundles: list[_Bundle] = []
    for attempt in attempts:
        new = _Bundle([attempt], _reaching({*attempt.port.calls, *attempt.port.partners}, drafts))
        for old in [one for one in bundles if not set(_ties(one)).isdisjoint(_ties(new))]:
            bundles.remove(old)
            new = _Bundle([*old.attempts, *new.attempts], list(dict.fromkeys([*old.drafts, *new.drafts])))
        bundles.append(new)
    return bundles


def _ties(bundle: _Bundle) -> Iterator[object]:
    yield from bundle.drafts
    yield from ((attempt.port.facts.id, edit.path) for attempt in bundle.attempts for edit in attempt.port.edits)


def _reaching(calls: set[Node], drafts: Sequence[Draft]) -> list[Draft]:
    """The fixes that reach these calls, and those that share other calls with them."""
    visited = {draft: {visit.request.call for use in draft.uses for visit in use.sighting.visits} for draft in drafts}
    found = [draft for draft in drafts if visited[draft] & calls]
    more = calls.union(*(visited[draft] for draft in found))
    return found if more == calls else _reaching(more, drafts)


def _twins(
    before: Sequence[Sighting], wanted: Sequence[Sighting], after: Sequence[Sighting]
) -> dict[Sighting, Sighting]:
    """A port keeps each ID, and their order, so the nth in a file is the nth afterwards."""
    found: dict[Sighting, Sighting] = {}
    later, marked = _by_file_and_id(after), {one.key: one for one in wanted}
    for key, own in _by_file_and_id(before).items():
        if len(own) == len(later[key]):
            found.update(zip((marked.get(one.key, one) for one in own), later[key], strict=True))
    if lost := [one for one in wanted if one not in found]:
        raise CannotPortError(lost[0], "the model cannot be found again in the ported code")
    return found


def _by_file_and_id(sightings: Sequence[Sighting]) -> dict[tuple[str, str], list[Sighting]]:
    found: dict[tuple[str, str], list[Sighting]] = defaultdict(list)
    for one in sorted(sightings, key=lambda one: one.file_offset):
        found[one.document.path, one.written.text].append(one)
    return found


def _in_ported_code(use: Use, twins: dict[Sighting, Sighting], ported: set[Node], after: Reading) -> Use:
    """Once a call of its model is ported, the rules judge each of its calls, and so find any that was left."""
    twin, target = twins[use.sighting], use.target
    if twin.role is not Role.USE:
        twin = twins[use.sighting] = as_a_use(twin, after.analysis)
    reaches_a_port = any(visit.request.call in ported for visit in use.sighting.visits)
    if target and target.model and target.model.api == "chat" and use.old.kind == "completion" and reaches_a_port:
        target = replace(target, needs_port=False)
    return replace(use, sighting=twin, target=target, joined=(), possible_visits=(), relies_on=())


def _tell_what_is_left(blocked: Draft, drafts: Sequence[Draft], first: FirstRound) -> None:
    left = [one for one in blocked.diagnostics if one.rank is Rank.BLOCKER or one.code is Code.NOT_PORTED]
    for draft in (one for one in drafts if one.is_blocked):
        draft.diagnostics += map(first.diagnostic_before, left)


def _folded(later: Sequence[Draft], first: FirstRound, originals: dict[Sighting, Sighting]) -> Draft:
    ported = Draft([], first.then([edit for draft in later for edit in draft.edits]))
    for draft in later:
        uses = {use: replace(use, sighting=originals[use.sighting]) for use in draft.uses}
        ported.uses += uses.values()
        ported.linked += ((originals[one], uses[use]) for one, use in draft.linked if one in originals and use in uses)
        ported.diagnostics += map(first.diagnostic_before, draft.standing)
        ported.changes += draft.changes
        ported.assumptions |= draft.assumptions
        ported.remedies += (replace(one, at=first.location_before(one.at)) for one in draft.remedies)
    return ported
