"""The requests that a value may reach out of our sight, and that would fail on its new model."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from rewriters.analysis import Analysis
from rewriters.files.kinds import is_test
from rewriters.flow.names import scopes
from rewriters.flow.names.environment import variable_set_by
from rewriters.flow.reach import Trail
from rewriters.flow.values import External
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.parameters.rulings import Rulings
from rewriters.requests.models import served_by
from rewriters.requests.recognise import Visit
from rewriters.requests.request import Request
from rewriters.scan.sighting import Sighting

_MOST_FILES = 100
_MOST_NAMED = 3
# Ways to read a value by a name that is worked out at run time. No identifier equals these keys.
_READS = {
    "any name": re.compile(r"\b(?:import_module|__import__|import|require|getattr|globals|locals|vars|eval)\(\)"),
    "any variable": re.compile(r"\b(?:environ|getenv|env)\b"),
    "any file": re.compile(r"(?:load|loads|parse)\(\)"),
}


def signs_of(sighting: Sighting) -> list[str]:
    """What may stand in code that reads this value with no link that can be followed."""
    if sighting.document.family is Family.DATA:
        return ["any variable" if variable_set_by(sighting.node) else "any file"]
    reach = sighting.reach
    names = [one for one in reach.holders if one.kind is Kind.NAME and not one.within(Kind.PARAM)]
    constants = [one for one in names if one.name.isupper()]
    objects = [one for use in reach.passages if use.kind is Kind.NAME for one in scopes.bindings_of(use)]
    importable = (one.name for one in (*constants, *objects) if scopes.scope_of(one).kind is Kind.MODULE)
    return ["any name", *dict.fromkeys(importable)] if names or objects else []


def _signs_in(source: str) -> Iterator[str]:
    yield from (sign for sign, pattern in _READS.items() if pattern.search(source))
    yield from source.split(".")[1:]


def _is_routed(request: Request) -> bool:
    """A router is given its own name for a model, which may stand for any of them."""
    callees = request.flow.origins.of(request.call.get("callee")) if request.library.router else ()
    return any(isinstance(one, External) and f".{request.library.router}()" in one.name for one in callees)


class Suspects:
    """For one move, given as its old and new `names`, to a model of `api`, in one application."""

    def __init__(
        self, analysis: Analysis, rulings: Rulings, names: tuple[str, str], api: str, application: str
    ) -> None:
        self._rulings, self._names = rulings, names
        self._open: list[Request] = []
        self._blind: list[Request] = []  # their model comes from code that is not followed
        self._by_literal: dict[Node, list[Request]] = defaultdict(list)
        self._by_sign: dict[str, list[Request]] = defaultdict(list)
        self._by_attribute: dict[str, list[Request]] = defaultdict(list)
        maker, recogniser = api.partition(".")[0], analysis.recogniser
        calling = recogniser.files_calling(maker)
        near = (path for path in sorted(calling) if not analysis.project.applications.is_outside(path, application))
        self._paths = [path for path in near if not is_test(path)]
        for document in analysis.project.documents(self._paths if len(self._paths) <= _MOST_FILES else ()):
            for found in recogniser.requests_in(document, calling[document.path]):
                if (request := recogniser.request(found.call, names[1])) and request.api.partition(".")[0] == maker:
                    self._add(request, analysis)

    def with_open_model(self, sighting: Sighting) -> list[str]:
        """For a value that reaches no request in sight."""
        return self._too_many() or self._places(sighting, self._open, set())

    def beyond_visits(self, sighting: Sighting) -> list[str]:
        """For one that does reach some, and may have been lost on its way to others."""
        seen = {visit.request.call for visit in sighting.visits}
        if sighting.destinations.escapes:
            reading = (one for target in sighting.reach.set_blindly for one in self._by_attribute.get(target.name, ()))
            return self._too_many() or self._places(sighting, chain(self._blind, filter(self._may_fail, reading)), seen)
        return self._places(sighting, (one for sign in signs_of(sighting) for one in self._by_sign.get(sign, ())), seen)

    def _too_many(self) -> list[str]:
        count = len(self._paths)
        return [f"one of {count} files, which are too many to check"] if count > _MOST_FILES else []

    def _places(self, sighting: Sighting, others: Iterable[Request], seen: set[Node]) -> list[str]:
        requests = chain(filter(self._may_fail, self._by_literal.get(sighting.node, ())), others)
        return [request.place for request in islice((one for one in requests if one.call not in seen), _MOST_NAMED)]

    def _add(self, request: Request, analysis: Analysis) -> None:
        for name in request.model_attributes():
            self._by_attribute[name].append(request)
        served = served_by(request, analysis.recogniser)
        if not served.is_open and not _is_routed(request):
            for literal in served.literals:
                self._by_literal[literal].append(request)
        elif self._may_fail(request):
            self._open.append(request)
            self._blind += [request] if served.unknown else []
            for sign in dict.fromkeys(sign for source in served.sources for sign in _signs_in(source)):
                self._by_sign[sign].append(request)

    def _may_fail(self, request: Request) -> bool:
        return bool(request.unseen or self._rulings.of(Visit(request, Trail()), self._names, None).rejects)
