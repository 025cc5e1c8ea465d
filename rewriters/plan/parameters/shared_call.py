"""A call that also serves other models must go on working for them."""

from collections import defaultdict
from collections.abc import Sequence

from registry.rules.rulebook import Action
from registry.spelling import WELL_FORMED_ID
from rewriters.analysis import Analysis
from rewriters.flow.names import calls
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.draft import Draft, Use
from rewriters.plan.parameters.rules import Step
from rewriters.plan.parameters.rulings import Rulings
from rewriters.requests.models import served_by
from rewriters.requests.recognise import Visit
from rewriters.requests.request import Request
from rewriters.results import Role
from rewriters.scan.sighting import Sighting
from rewriters.wording import some


class OtherModels:
    def __init__(self, analysis: Analysis, sightings: Sequence[Sighting], rulings: Rulings) -> None:
        self._analysis = analysis
        self._rulings = rulings
        # Following forward sees what going back cannot, such as a table that is changed under another name.
        self._arriving: dict[Node, list[Node]] = defaultdict(list)
        self._set_blindly: dict[str, list[Node]] = defaultdict(list)
        for sighting in sightings:
            for target in sighting.reach.set_blindly:
                self._set_blindly[target.name].append(sighting.node)
            for visit in sighting.visits if sighting.role is Role.USE and sighting.node.kind is Kind.STRING else ():
                if not visit.trail.is_guess and not visit.trail.is_extended:
                    self._arriving[visit.request.call].append(sighting.node)

    def check(self, draft: Draft, visits: list[tuple[Use, Visit]], steps: list[Step], withhold: bool) -> None:
        for use, visit in {use.names: (use, visit) for use, visit in visits}.values():
            self._check_sharer(
                draft, visit, use.names, use.sighting.match.platform, steps, use.sighting.place, withhold
            )
        self._check_staying(draft, visits[0][1], steps)

    def _check_staying(self, draft: Draft, visit: Visit, steps: list[Step]) -> None:
        request = visit.request
        moving = {use.sighting.node for use in draft.uses}
        served = served_by(request, self._analysis.recogniser, moving)
        blind = (node for name in request.model_attributes() for node in self._set_blindly[name])
        unknown = [*served.unknown, *(node for node in blind if node not in moving)]
        for literal in (
            node for node in dict.fromkeys([*served.literals, *self._arriving[request.call]]) if node not in moving
        ):
            hits = self._analysis.finder.find(literal.name.encode())
            name = hits[0].written.name if hits else literal.name.rpartition("=")[2]
            if self._is_really_served(literal, name, request):
                self._check_sharer(draft, visit, (name, name), None, steps, literal.place, stays=True)
            elif not name.startswith("$"):
                unknown.append(literal)
        risky = [step for step in steps if step.action is not Action.DROP and not step.rule.suits_older_models]
        sources = [*(f"the variable {name}" for name in served.variables), *(node.place for node in unknown)]
        if sources and risky:
            added = " and ".join(dict.fromkeys(step.to or step.param for step in risky))
            draft.doubts.append(
                f"The model at {request.place} can also come from {some(sources)}, and older models reject {added}."
            )
        elif sources and any(step.action is Action.DROP for step in steps):
            draft.notes.append(
                f"The model at {request.place} can also come from {some(sources)}; the change applies to that model"
                " too."
            )

    def _is_really_served(self, literal: Node, name: str, request: Request) -> bool:
        """False for text that is no model's name, and for another provider's model that has a client of its own."""
        registry = self._analysis.registry
        visits = self._analysis.recogniser.destinations(self._analysis.flow.reach(literal), name).visits
        if not WELL_FORMED_ID.fullmatch(name) or "://" in name:
            return False
        owner = request.api.partition(".")[0]
        is_routed = len({(visit.request.library, calls.dotted(visit.carrier)) for visit in visits}) > 1
        return not is_routed or registry.platforms.maker_of(registry.family(name)) == owner

    def _check_sharer(
        self,
        draft: Draft,
        visit: Visit,
        names: tuple[str, str],
        platform: str | None,
        steps: list[Step],
        place: str,
        withhold: bool = False,
        stays: bool = False,
    ) -> None:
        """One of the models that a call serves, after the changes that the others asked for."""
        registry, request, name = self._analysis.registry, visit.request, names[1]
        own = (
            {step.key for step in self._rulings.of(visit, names, platform, withhold=withhold).steps}
            if not stays
            else set()
        )
        foreign = [step for step in steps if step.key not in own]
        if not foreign or draft.obstacles:
            return
        maker = registry.platforms.maker_of(registry.family(name))
        profile = self._analysis.rulebook.profile(name)
        before, after = (
            self._rulings.of(visit, names, platform, withhold=withhold),
            self._rulings.of(visit, names, platform, steps, withhold),
        )
        is_worse = {step.key for step in after.steps} - {step.key for step in before.steps} or len(
            after.obstacles
        ) > len(before.obstacles)
        for step in foreign:
            is_same_maker = any(api.startswith(f"{maker}.") for api in step.rule.apis)
            is_harmless = step.rule.suits_older_models and is_same_maker
            takes_it = profile is not None and self._analysis.rulebook.matches(name, step.rule.targets)
            if is_worse or not (step.action is Action.DROP or is_harmless or takes_it):
                draft.obstacles.append(
                    f"{request.place} also serves {name} ({place}), which may not take the same change. {step.why} "
                    "Give each model its own parameters, or move both to one target."
                )
                return
            if not is_harmless:
                draft.doubts.append(
                    f"{request.place} also serves {name} ({place}), and the change to {step.param} applies to it too."
                )
