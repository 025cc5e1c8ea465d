"""Find where in the repository a request came from, and which of its models no request reached."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from registry.index import Registry
from registry.records import record
from rewriters.diagnostics import Diagnostic, Location, Rank
from rewriters.results import Role
from rewriters.scan.sighting import Sighting
from rewriters.verify.tally import Requests


@record
class Unreached:
    model: str
    places: tuple[Location, ...]


class Placer:
    def __init__(self, sightings: Sequence[Sighting], registry: Registry) -> None:
        self._registry = registry
        self._uses: dict[str, list[Sighting]] = defaultdict(list)
        for one in sightings:
            if one.role is Role.USE:
                model = one.match.model
                self._uses[registry.identity(model.id if model else one.written.name)].append(one)

    def placed(self, requests: Requests) -> Requests:
        return replace(requests, diagnostics=tuple(self._placed(one, requests) for one in requests.diagnostics))

    def _uses_of(self, requests: Requests) -> list[Sighting]:
        return self._uses.get(self._identity(requests), [])

    def unreached(self, requests: Sequence[Requests]) -> list[Unreached]:
        reached = set(map(self._identity, requests))
        places: dict[str, set[Location]] = defaultdict(set)  # two platforms can have a model of the same name
        for identity, uses in self._uses.items():
            if identity not in reached:
                places[uses[0].written.text].update(one.location for one in uses)
        return [Unreached(model, tuple(sorted(places[model]))) for model in sorted(places)]

    def _identity(self, requests: Requests) -> str:
        return self._registry.identity(requests.model.id if requests.model else requests.name)

    def _placed(self, diagnostic: Diagnostic, requests: Requests) -> Diagnostic:
        """The surest places count: where its parameter is written, or else the model's calls, or else its ID."""
        uses, subjects = self._uses_of(requests), diagnostic.detail("subject")
        calls = [visit.request for use in uses for visit in use.visits if visit.request.api == requests.rules_api]
        written = [spot.node.location for call in calls for name in subjects for spot in call.param(name).spots]
        called = [call.location for call in calls] if subjects else []
        named = [use.location for use in uses] if diagnostic.rank is not Rank.NOTE else []
        places = sorted(set(written or called or named))
        return replace(diagnostic, at=places[0], related=tuple(places[1:])) if places else diagnostic
