"""Write the ports that a plan calls for, and say why the others cannot be written."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from registry.model import Severity
from registry.ports import PortFacts, port_facts
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Diagnostic, Location, report
from rewriters.diagnostics.remedies import NO, RemedyKind
from rewriters.files.kinds import is_test
from rewriters.languages.nodes import Node
from rewriters.plan.draft import Draft
from rewriters.plan.ports import catalogue
from rewriters.plan.ports.port import CannotPortError, Port
from rewriters.requests.request import Request
from rewriters.results import Fix, Role
from rewriters.scan.sighting import Sighting

Asked = list[tuple[str, Request, Draft]]  # a port's name, the call, and the fix whose rules ask for it


@dataclass(eq=False)
class Attempt:
    """One port, with what asked for it."""

    port: Port
    drafts: list[Draft] = field(default_factory=list)
    notices: list[Fix] = field(default_factory=list)
    request: Request | None = None

    def refusal(self, error: CannotPortError) -> Diagnostic:
        """It gives the steps for the parameters that this call has."""
        request, facts = self.request, self.port.facts
        given = {entry.name for entry in request.fields(request.root).entries} if request else set(facts.steps)
        steps = " ".join(text for key, text in facts.steps.items() if key in ("call", "reply", *given))
        return report(Code.NOT_PORTED, error.at, self.port.at, source=facts.source, fault=error.why, advice=steps)


class Finder:
    def __init__(self, analysis: Analysis, sightings: Sequence[Sighting], drafts: Sequence[Draft]) -> None:
        self._analysis = analysis
        moving = {use.sighting for draft in drafts for use in draft.uses}
        self._staying = [one for one in sightings if one.role is Role.USE and one not in moving]
        self.refusals: list[tuple[Attempt, Diagnostic]] = []

    def attempts(self, asked: Asked, notices: Sequence[Fix]) -> list[Attempt]:
        """A call gets one port at a time. The next is asked for when the ported code is planned."""
        found = list(self._for_notices(notices))
        taken = {call for attempt in found for call in attempt.port.calls}
        for name, write in catalogue.FOR_A_RULE.items():
            facts, askers = port_facts(name), defaultdict(list)
            own = [(request, draft) for one, request, draft in asked if one == (facts.instead_of or name)]
            requests = {request.call: request for request, _ in own}
            for request, draft in own:
                askers[request.call].append(draft)
            wanted = [one for call, one in requests.items() if call not in taken and one.library.id in facts.libraries]
            found += self._for_calls(facts, write, {request: askers[request.call] for request in wanted})
            taken |= {request.call for request in wanted}
        return found

    def _for_notices(self, notices: Sequence[Fix]) -> Iterator[Attempt]:
        for name, write in catalogue.FOR_NOTICES.items():
            facts, by_application = port_facts(name), defaultdict(list)
            for notice in (one for one in notices if one.lead.registry_id in facts.notices):
                by_application[self._analysis.project.applications.of(notice.lead.path)].append(notice)
            for own in by_application.values():
                at = Location(own[0].lead.path, own[0].lead.line)
                attempt = Attempt(Port(facts, self._analysis, at), notices=own)
                if self._succeeds(attempt, partial(write, attempt.port, own)) and attempt.port.edits:
                    yield attempt

    def _for_calls(
        self, facts: PortFacts, write: Callable[[Port, Request], None], askers: dict[Request, list[Draft]]
    ) -> list[Attempt]:
        def port_call(port: Port, request: Request) -> None:
            self._require_no_model_to_stay(request.call)
            write(port, request)

        found = []
        for request, drafts in askers.items():
            attempt = Attempt(Port(facts, self._analysis, request.location), drafts, request=request)
            if any(draft.answer(RemedyKind.PORT) == NO for draft in drafts):
                for draft in drafts:
                    draft.decide(RemedyKind.PORT, request)
            elif self._succeeds(attempt, partial(port_call, attempt.port, request)):
                found.append(attempt)
        return self._with_all_their_partners(found)

    def _with_all_their_partners(self, attempts: list[Attempt]) -> list[Attempt]:
        """A reader that two calls share can change only if both calls do."""
        ported = {call for attempt in attempts for call in attempt.port.calls}
        for attempt in attempts:
            if left := sorted(attempt.port.partners - ported, key=lambda call: call.location):
                error = CannotPortError(left[0], "the code that reads its reply also reads that of another call")
                self.refusals.append((attempt, attempt.refusal(error)))
                return self._with_all_their_partners([one for one in attempts if one is not attempt])
        return attempts

    def _require_no_model_to_stay(self, call: Node) -> None:
        for other in self._staying:
            reaches_it = any(visit.request.call is call for visit in other.visits)
            if reaches_it and other.severity is not Severity.ACTIVE and not is_test(other.document.path):
                raise CannotPortError(other, "the call also serves a model that does not move")

    def _succeeds(self, attempt: Attempt, write: Callable[[], None]) -> bool:
        try:
            write()
        except CannotPortError as error:
            self.refusals.append((attempt, attempt.refusal(error)))
        except Exception as fault:  # one port must never stop the other fixes
            failure = CannotPortError(attempt.port.at, f"working it out failed ({type(fault).__name__})")
            self.refusals.append((attempt, attempt.refusal(failure)))
        else:
            return True
        return False
