"""The requests whose model cannot be traced back. They are the other half of a gap: any lost value may end up there."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import chain, islice

from registry.patterns import lazy_pattern
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Diagnostic, report
from rewriters.files.kinds import is_test
from rewriters.flow.forward.unread import is_an_unread_default, is_never_given
from rewriters.flow.names import scopes
from rewriters.flow.names.environment import variable_set_by
from rewriters.flow.reach import Trail
from rewriters.flow.values import External, nodes
from rewriters.languages.document import LINKED_BY_IMPORT, Family
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.draft import Draft, Use
from rewriters.plan.parameters.rulings import Rulings
from rewriters.requests.enum_arms import is_for_other_models
from rewriters.requests.models import served_by
from rewriters.requests.recognise import Visit
from rewriters.requests.request import Request
from rewriters.requests.sinks import Sink
from rewriters.scan.sighting import Sighting

_MOST_FILES = 100
_MOST_NAMED = 3
_MOST_GUARDED = 6  # beyond this, few of them can be the one, and the diff would be mostly noise
# Ways to read a value by a name that is worked out at run time. No identifier equals these keys.
_READS = {
    "any name": lazy_pattern(r"\b(?:import_module|__import__|import|require|getattr|globals|locals|vars|eval)\(\)"),
    "any variable": lazy_pattern(r"\b(?:environ|getenv|env)\b"),
    "any file": lazy_pattern(r"(?:load|loads|parse)\(\)"),
}


class UntracedRequests:
    def __init__(self, analysis: Analysis, rulings: Rulings) -> None:
        self._analysis = analysis
        self._rulings = rulings
        self._indexes: dict[tuple[tuple[str, str], str], _Index] = {}
        self._at_risk: dict[tuple[Sighting, tuple[str, str]], list[Request]] = {}

    def that_may_get(self, use: Use, api: str, is_lost: bool, planned: Container[Node]) -> Iterator[Diagnostic]:
        """Name the requests that this value might reach unseen, and that would fail on its target.

        `planned` are the calls that the same fix already makes valid.
        """
        if (is_lost or _is_stored(use.sighting)) and self._index(use, api).has_too_many_files:
            yield report(Code.TOO_MANY_REQUESTS, use.sighting)
        elif failing := list(islice(self._failing(use, api, is_lost, planned), _MOST_NAMED)):
            yield report(Code.UNTRACED_REQUEST, *failing)

    def to_guard(self, use: Use, api: str) -> list[Visit]:
        """The failing requests that this value is likely to reach, as each is if it does.

        That is so for a value that is stored, or that is in use though it was followed to no request. There are
        none if a guard is out of the question for any of them.
        """
        sighting = use.sighting
        is_bare = not sighting.written.prefix and not sighting.written.tag
        if not is_bare:
            return []
        failing = self.at_risk(use, api)
        visits = list(filter(None, map(self._as_a_visit, failing)))
        hosts = {host for visit in visits for host in self._analysis.clients.of(visit).platforms}
        go_to_its_host = hosts <= {None, sighting.match.platform or use.old.platform}
        return visits if go_to_its_host and len(visits) == len(failing) <= _MOST_GUARDED else []

    def at_risk(self, use: Use, api: str) -> list[Request]:
        """The first few failing requests that a value may reach if it is stored, or followed to none."""
        if (key := (use.sighting, use.names)) not in self._at_risk:
            planned = {visit.request.site for visit in use.sighting.visits}
            is_lost = not planned and not is_an_unread_default(use.sighting.reach, self._analysis.origins)
            failing = () if use.is_only_asked_about else self._failing(use, api, is_lost, planned)
            self._at_risk[key] = list(islice(failing, _MOST_GUARDED + 1))
        return self._at_risk[key]

    def _as_a_visit(self, request: Request) -> Visit | None:
        """None unless the request is given the model's name as it is, so that a guard can test it."""
        recogniser, origins = self._analysis.recogniser, self._analysis.origins
        given = Visit(request, Trail()).model
        wrapping = recogniser.request(given) if given and given.kind is Kind.CALL else None
        visit = Visit(request, Trail(), given if wrapping and wrapping.form.carries_model else None)
        forms = (form for form in recogniser.libraries.forms if form.library.id == request.library.id)
        takes_an_object = any(form.carries_model for form in forms)
        if not visit.model or (takes_an_object and not visit.carrier):
            return None
        return None if nodes(origins.of(visit.model), Kind.TEMPLATE) else visit

    def _failing(self, use: Use, api: str, is_lost: bool, planned: Container[Node]) -> Iterator[Request]:
        """Find the requests that the value may reach unseen, and that its target would reject.

        A value that is lost may reach any of them. One that is stored may come back to any whose model is unknown. Any
        other can only be looked up by its name.
        """
        sighting = use.sighting
        is_stored, names = _is_stored(sighting), _names_to_look_up(sighting)
        if not is_lost and not is_stored and not names:
            return
        index = self._index(use, api)
        if is_lost:
            own = self._variable_read(sighting)
            candidates = [one for one in index.open if not own or own in index.variables_alone.get(one, [own])]
        else:
            candidates = [
                *(index.unknown if is_stored else ()),
                *(one for name in names for one in index.by_name[name]),
            ]
        traced_back = [*index.by_literal[sighting.node], *index.cut_short]
        on_its_attribute = (one for target in sighting.reach.set_blindly for one in index.by_attribute[target.name])
        for request in dict.fromkeys(chain(traced_back, candidates, on_its_attribute)):
            is_judged = request.site in planned or request.site in sighting.left_alone
            if not is_judged and self._may_fail(request, use):
                yield request

    def _variable_read(self, sighting: Sighting) -> str:
        """The variable that an env file gives the value to, where only Python or JavaScript is seen to read it."""
        families = {one.document.family for one in sighting.reach.places if one is not sighting.node}
        is_followed = bool(families) and families <= {*LINKED_BY_IMPORT}
        return (variable_set_by(sighting.node) or "") if is_followed and not sighting.destinations.gaps else ""

    def warn_of_clashes(self, drafts: Sequence[Draft]) -> None:
        """A request that one fix changes may also be where another fix's untraced setting ends up."""
        applications = self._analysis.project.applications
        untraced = (use for draft in drafts for use in draft.uses if not use.sighting.visits)
        loose = list({(use.names, applications.of(use.sighting.document.path)): use for use in untraced}.values())
        if not loose:
            return
        for draft in drafts:
            for use in draft.uses:
                for visit in use.visits:
                    draft.add(use, self._clashes(draft, use, visit, loose))

    def _clashes(self, draft: Draft, use: Use, visit: Visit, loose: Sequence[Use]) -> Iterator[Diagnostic]:
        changes, request = self._rulings.for_use(use, visit).changes, visit.request
        changes = tuple(one for one in changes if (request.call, one.key) not in draft.guarded)
        if not changes or not served_by(request, self._analysis.recogniser).unknown:
            return
        changed = {change.param for change in changes if change.param}
        for other in loose:
            if self._analysis.project.applications.are_apart(other.sighting.document.path, request.call.document.path):
                continue
            undone = [
                one.param for one in self._rulings.of(visit, other.names, None, changes).changes if one.param in changed
            ]
            if undone:
                yield report(Code.TARGETS_CLASH, request, other.sighting, other=other.names[1], param=undone)

    def _may_fail(self, request: Request, use: Use) -> bool:
        rules = self._analysis.rulebook.applying(*use.names, request.api)
        if not any(rule.targets for rule in rules):
            return False  # this API is for another kind of model
        if self._goes_to_another_host(request, use) or self._is_for_other_models(request, use):
            return False
        return bool(request.unseen) or self._rulings.of(Visit(request, Trail()), use.names, None).rejects

    def _is_for_other_models(self, request: Request, use: Use) -> bool:
        """An enum gains the new model only if it has the old one."""
        model, origins = Visit(request, Trail()).model, self._analysis.origins
        return model is not None and all(is_for_other_models(model, text, origins) for text in use.whole_texts)

    def _goes_to_another_host(self, request: Request, use: Use) -> bool:
        """Hosts such as Groq share OpenAI's calls, and their models with no other platform's client."""
        platforms = self._analysis.registry.platforms
        if not platforms[use.old.platform].compatible_api:
            return False
        hosts = self._analysis.clients.of(Visit(request, Trail())).platforms
        return bool(hosts) and all(one and one != use.old.platform and not platforms[one].is_gateway for one in hosts)

    def _index(self, use: Use, api: str) -> "_Index":
        application = self._analysis.project.applications.of(use.sighting.document.path)
        if (key := (use.names, application)) not in self._indexes:
            self._indexes[key] = _Index(self._analysis, use.names[1], api.partition(".")[0], application)
        return self._indexes[key]


class _Index:
    """One application's requests to one maker, by where each takes its model from."""

    def __init__(self, analysis: Analysis, target: str, maker: str, application: str) -> None:
        self.open: list[Request] = []  # the model can be something that the repository does not spell out
        self.unknown: list[Request] = []  # those of them whose model comes from code that is not followed
        self.cut_short: list[Request] = []  # those of them for which the search stopped at a limit
        self.by_name: dict[str, list[Request]] = defaultdict(list)  # the open ones, by how they look the model up
        self.variables_alone: dict[Request, list[str]] = {}  # the open ones that only these variables can change
        self.by_literal: dict[Node, list[Request]] = defaultdict(list)
        self.by_attribute: dict[str, list[Request]] = defaultdict(list)

        project, recogniser = analysis.project, analysis.recogniser
        calling = recogniser.files_calling(maker)
        paths = [
            one for one in sorted(calling) if not is_test(one) and not project.applications.is_outside(one, application)
        ]
        self.has_too_many_files = len(paths) > _MOST_FILES
        if self.has_too_many_files:
            return
        for document in project.documents(paths):
            for found in recogniser.requests_in(document, calling[document.path]):
                request = recogniser.request(found.call, target)
                if request and request.api.partition(".")[0] == maker:
                    for as_called in request.by_caller:
                        self._add(as_called, analysis)

    def _add(self, request: Request, analysis: Analysis) -> None:
        for name in request.model_attributes():
            self.by_attribute[name].append(request)
        served = served_by(request, analysis.recogniser)
        for literal in served.literals:
            self.by_literal[literal].append(request)
        is_unknown = not all(is_never_given(one, analysis.origins) for one in served.unknown)
        if is_unknown or served.variables or _is_routed(request):
            self.open.append(request)
        if not is_unknown and not _is_routed(request):
            self.variables_alone[request] = served.variables
        if is_unknown:
            self.unknown.append(request)
        if served.gave_up:
            self.cut_short.append(request)
        for name in dict.fromkeys(name for source in served.sources for name in _names_looked_up(source)):
            self.by_name[name].append(request)


def _is_stored(sighting: Sighting) -> bool:
    return not sighting.destinations.sinks.isdisjoint([Sink.STORES, Sink.KEEPS])


def _names_to_look_up(sighting: Sighting) -> list[str]:
    """What may stand in code that reads this value with no link that can be followed."""
    if sighting.document.family is Family.DATA:
        return ["any variable" if variable_set_by(sighting.node) else "any file"]
    reach = sighting.reach
    names = [one for one in reach.holders if one.kind is Kind.NAME and not one.within(Kind.PARAM)]
    constants = [one for one in names if one.name.isupper()]
    objects = [one for use in reach.passages if use.kind is Kind.NAME for one in scopes.bindings_of(use)]
    importable = (one.name for one in (*constants, *objects) if scopes.scope_of(one).kind is Kind.MODULE)
    return ["any name", *dict.fromkeys(importable)] if names or objects else []


def _names_looked_up(source: str) -> Iterator[str]:
    yield from (name for name, pattern in _READS.items() if pattern.search(source))
    yield from source.split(".")[1:]


def _is_routed(request: Request) -> bool:
    """A router is given its own name for a model, which may stand for any of them."""
    callees = request.flow.origins.of(request.call.get("callee")) if request.library.router else ()
    return any(isinstance(one, External) and f".{request.library.router}()" in one.name for one in callees)
