"""What the rules say of each request, worked out once."""

from collections.abc import Sequence

from rewriters.analysis import Analysis
from rewriters.plan.draft import Use
from rewriters.plan.parameters.rules import Judge, Ruling, Step
from rewriters.requests.facts import Facts
from rewriters.requests.recognise import Visit


class Rulings:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._known: dict[tuple[object, ...], Ruling] = {}

    def facts(self, visit: Visit) -> Facts:
        return Facts(visit.request, self._analysis.clients.of(visit), self._analysis.manifests)

    def of(
        self,
        visit: Visit,
        names: tuple[str, str],
        platform: str | None,
        made: Sequence[Step] = (),
        withhold: bool = False,
    ) -> Ruling:
        """For a move between `names`, after the steps in `made`. A gateway has rules of its own, so none apply."""
        key = (visit.request, visit.carrier, names, platform, withhold, *(step.key for step in made))
        if key not in self._known:
            request, rulebook = visit.request, self._analysis.rulebook
            is_routed = platform is not None and self._analysis.registry.platforms[platform].is_gateway
            rules = [] if is_routed else rulebook.applying(*names, request.api, request.library.id, platform)
            self._known[key] = Judge(request, self.facts(visit), *names, made, withhold).run(rules, rulebook)
        return self._known[key]

    def for_use(self, use: Use, visit: Visit) -> Ruling:
        return self.of(visit, use.names, use.sighting.match.platform)
