"""Judge a setting by the requests that it may reach out of our sight."""

import re
from collections.abc import Iterator, Sequence

from registry.rules.rulebook import Profile
from rewriters.analysis import Analysis
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind
from rewriters.plan.draft import Draft, Use
from rewriters.plan.neighbours import risky_neighbours
from rewriters.plan.parameters.by_name import Nearby
from rewriters.plan.parameters.named_changes import changes_needed
from rewriters.plan.parameters.rulings import Rulings
from rewriters.plan.suspects import Suspects, signs_of
from rewriters.requests.models import served_by
from rewriters.requests.pins import pin_of
from rewriters.wording import some


class UnseenRequests:
    def __init__(self, analysis: Analysis, rulings: Rulings) -> None:
        self._analysis = analysis
        self._rulings = rulings
        self._by_move: dict[tuple[tuple[str, str], str], Suspects] = {}

    def doubts(self, use: Use) -> Iterator[str]:
        sighting, target = use.sighting, use.names[1]
        profile = self._analysis.rulebook.profile(target)
        strangers = [arrival.call.place for arrival in sighting.destinations.strangers]
        if profile:
            yield from self._named_changes(use, profile.api)
        if not profile:
            return
        if not strangers and not all(visit.trail.is_guess for visit in sighting.visits):
            escapes = [node.place for node in sighting.destinations.escapes]
            if (escapes or signs_of(sighting)) and (blind := self._suspects(use, profile.api).beyond_visits(sighting)):
                lost = f"It is not followed beyond {some(escapes)}" if escapes else "Other code can look it up by name"
                yield f"{lost}, and {_may_be_sent(blind, target, profile)}"
            return
        where = (
            f"It is passed to code that cannot be seen at {some(strangers)}"
            if strangers
            else "No request that it reaches can be seen"
        )
        if not profile.takes_ordinary_request:
            yield f"{where}. {target} rejects {profile.rejects}."
            return
        if not sighting.visits:
            yield from self._of_its_host(use, profile.api)
        rules = self._analysis.rulebook.applying(*use.names, profile.api)
        if sighting.document.family is not Family.OTHER_CODE and (
            beside := risky_neighbours(sighting, rules, self._analysis)
        ):
            yield f"{where}, and {some(beside)} is set beside it. {target} rejects {profile.rejects}."
        if any("rebuilds_tool_calls" in rule.when for rule in rules):
            yield from self._old_tool_loops(use)
        if rejected := self._suspects(use, profile.api).with_open_model(sighting):
            yield f"{where}, and {_may_be_sent(rejected, target, profile)}"

    def _of_its_host(self, use: Use, api: str) -> Iterator[str]:
        """What is known of where the request goes, though its client cannot be seen."""
        sighting, maker = use.sighting, api.partition(".")[0]
        platform = sighting.match.platform or use.old.platform
        if platform == maker:
            yield from self._analysis.clients.redirecting_variables(maker, sighting.node)
        for rule in self._analysis.rulebook.applying(*use.names, api, "", platform):
            allowed = "|".join(rule.when.get("location", {}).get("not", ()))
            is_named = rf"""(?i)(?:location|region)s?\W{{1,4}}(?:{allowed})(?![\w-])"""
            if allowed and not re.search(is_named.encode(), sighting.document.code.utf8):
                yield rule.why.format(target=use.names[1])

    def _old_tool_loops(self, use: Use) -> Iterator[str]:
        for call in (arrival.call for arrival in use.sighting.destinations.strangers):
            has_tools = any(
                node.within(Kind.PAIR, "key") or node.kind is Kind.PAIR for node in call.document.around("tools")
            )
            if has_tools and (pin := pin_of(call, self._analysis.origins, self._analysis.manifests)):
                yield f"{pin}. Check that in a tool loop it sends the thinking of {use.names[1]} back, as that needs."

    def _named_changes(self, use: Use, api: str) -> Iterator[str]:
        """What must change in the languages whose requests are not rewritten."""
        sighting, analysis = use.sighting, self._analysis
        platform = sighting.match.platform
        if platform and analysis.registry.platforms[platform].is_gateway:
            return
        nearby = Nearby(sighting, api.partition(".")[0], analysis)
        if nearby.has_requests:
            yield from changes_needed(analysis.rulebook.applying(*use.names, api, "", platform), nearby, *use.names)

    def warn_of_clashes(self, drafts: Sequence[Draft]) -> None:
        """A request that one fix changes may also be where another fix's untraced setting ends up."""
        applications = self._analysis.project.applications
        untraced = (use for draft in drafts for use in draft.uses if draft.edits and not use.sighting.visits)
        loose = {(use.names, applications.of(use.sighting.document.path)): use for use in untraced}
        for draft in drafts if loose else ():
            changed = {visit.request: (use, visit) for use in draft.uses for visit in use.sighting.visits}
            for request, (use, visit) in changed.items():
                steps = self._rulings.for_use(use, visit).steps
                if not steps or not served_by(request, self._analysis.recogniser).unknown:
                    continue
                for other in loose.values():
                    if applications.are_apart(other.sighting.document.path, request.call.document.path):
                        continue
                    again = self._rulings.of(visit, other.names, None, steps).steps
                    if clash := next((one for one in again if one.param in {step.param for step in steps}), None):
                        draft.doubts.append(
                            f"If the setting at {other.sighting.place} also reaches {request.place}, "
                            f"this change breaks it: {clash.why} Move both to one target with --to."
                        )

    def _suspects(self, use: Use, api: str) -> Suspects:
        application = self._analysis.project.applications.of(use.sighting.document.path)
        if (key := (use.names, application)) not in self._by_move:
            self._by_move[key] = Suspects(self._analysis, self._rulings, use.names, api, application)
        return self._by_move[key]


def _may_be_sent(requests: list[str], target: str, profile: Profile) -> str:
    return f"it may be the model of the request at {some(requests)}. {target} rejects {profile.rejects}."
