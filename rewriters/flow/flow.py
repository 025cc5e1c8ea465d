"""Both directions of following, over one repository, with their results kept."""

from collections.abc import Collection
from dataclasses import dataclass, field

from rewriters.files.kinds import is_test
from rewriters.flow.backward.members import changes_among
from rewriters.flow.backward.origins import Callers, Origins
from rewriters.flow.backward.receivers import Answer, has_method
from rewriters.flow.forward.links import Links
from rewriters.flow.forward.tracer import Tracer
from rewriters.flow.gaps import Gap, stopped_at
from rewriters.flow.names import calls, classes, decorators, scopes
from rewriters.flow.names.call_sites import CallSites
from rewriters.flow.names.linked import linked_calls
from rewriters.flow.names.modules import Modules
from rewriters.flow.reach import Path, Reach
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node
from rewriters.project import Project

_DEEPEST_SEARCH = 6
_SHORT_SEARCH = 200  # steps
# These decorators leave a function to its own callers; any other may hand it to a framework.
_PLAIN_DECORATORS = frozenset(
    [
        "staticmethod",
        "classmethod",
        "property",
        "cached_property",
        "abstractmethod",
        "override",
        "wraps",
        "cache",
        "lru_cache",
        "retry",
        "on_exception",
        "dataclass",
        "define",
        "traceable",
        "observe",
    ]
)


@dataclass
class _Uses:
    """Where a function or class turns up as a value."""

    places: dict[Node, None] = field(default_factory=dict)
    escapes: bool = False  # code that is not followed may have it too
    stops: list[Gap] = field(default_factory=list)

    def add(self, reach: Reach) -> None:
        self.places |= dict.fromkeys(reach.places)
        self.escapes |= bool(reach.arrivals)
        self.stops += filter(None, [reach.stop])


class Flow:
    def __init__(self, project: Project, libraries: Collection[str], most_steps: int) -> None:
        self.project = project
        self._most_steps = most_steps
        self.origins = Origins(project, Modules(project, libraries), self.callers, self.subclasses)
        self._links = Links(self.origins)
        self._call_sites = CallSites(project)
        self._reaches: dict[tuple[Node, Path, bool], Reach] = {}
        self._reaches_before_a_stop: dict[Node, Reach] = {}
        self._callers: dict[Node, Callers] = {}
        self._subclasses: dict[Node, list[Node]] = {}
        self._depth = 0

    def reach(self, node: Node, path: Path = (), is_model: bool = False) -> Reach:
        """Where the value at `path` inside `node` goes."""
        key = (node, path, is_model)
        if key not in self._reaches:
            self._reaches[key] = Tracer(self.origins, self._links, self._most_steps, is_model).run(node, path)
        return self._reaches[key]

    def may_reach(self, start: Node, place: Node) -> bool:
        """Whether the value gets there, or its search stops early."""
        if start not in self._reaches_before_a_stop:
            tracer = Tracer(self.origins, self._links, self._most_steps, is_model=False)
            self._reaches_before_a_stop[start] = tracer.run_to_first_stop(start)
        reach = self._reaches_before_a_stop[start]
        return place in reach.places or reach.stop is not None

    def changes_to(self, made: Node) -> list[Node]:
        """The assignments and calls that alter a list or table, under whatever name it has there."""
        aliases = (one for one in self.reach(made).places if any(changes_among([one])) and made in self.origins.of(one))
        return [change.node for change in changes_among(aliases)]

    def callers(self, definition: Node) -> Callers:
        """Who calls a function or makes instances of a class."""
        if definition in self._callers:
            return self._callers[definition]
        is_in_a_bundle = definition.within(Kind.CLASS) and self.project.is_bundle(definition.document.path)
        if self._depth >= _DEEPEST_SEARCH or is_in_a_bundle:  # there, whole libraries would be read for one method
            return Callers(is_open=True, gaps=stopped_at(definition))
        self._callers[definition] = Callers(is_open=True)  # the answer for whoever asks during the search
        self._depth += 1
        try:
            self._callers[definition] = self._find_callers(definition)
        finally:
            self._depth -= 1
        return self._callers[definition]

    def subclasses(self, cls: Node) -> list[Node]:
        """The classes that have it as a base."""
        if cls not in self._subclasses:
            self._subclasses[cls] = []  # the answer for whoever asks during the search
            reach = Tracer(self.origins, self._links, self._most_steps, is_model=False).run_to_bases(cls)
            self._subclasses[cls] = [one for node in reach.places if (one := node.within(Kind.CLASS, "base"))]
        return self._subclasses[cls]

    def _find_callers(self, definition: Node) -> Callers:
        if definition.document.is_linked_by_name:
            sites = linked_calls.callers(definition, self.origins.packages)
            return Callers(sites.items, bool(sites.gaps), tuple(gap for gap in sites.gaps if gap.stops_the_search))
        if definition.name in calls.CONSTRUCTORS and (cls := definition.within(Kind.CLASS)):
            return self._constructions(cls, definition)
        uses = self._uses_of(definition)
        found = [call for node in uses.places if (call := node.within(Kind.CALL, "callee"))]
        if definition.kind is Kind.CLASS and definition.document.family is Family.PYTHON:
            named = (node.within(Kind.MEMBER, "object") for node in uses.places)
            callees = [
                *(one for one in named if one and one.name == "__init__"),
                *definition.document.around("cls", definition),
            ]
            found += filter(None, (node.within(Kind.CALL, "callee") for node in callees))
        handing = list(filter(None, map(self._handing, uses.places)))
        stops = tuple(uses.stops[:1])  # one is enough, and they would multiply through nested searches
        is_open = uses.escapes or bool(stops) or not all(map(self._is_plain, definition.all("decorator")))
        return Callers((*found, *handing), is_open or any(map(calls.binds, handing)), stops)

    def _is_plain(self, decorator: Node) -> bool:
        name = calls.method_name(decorator) if decorator.kind is Kind.CALL else decorator.name
        return name in _PLAIN_DECORATORS or decorators.only_passes_through(decorator, self.origins)

    def _uses_of(self, definition: Node) -> _Uses:
        """A method is looked up by its name. Following it forward means following every object that has it."""
        uses, title = _Uses(), definition.get("target")
        is_method = definition.kind is Kind.FUNCTION and definition.within(Kind.CLASS)
        sites = self._call_sites.named(definition.name, definition.document.family) if is_method else None
        if sites is None or not title:
            uses.add(self.reach(definition))
            return uses
        uses.stops += sites.gaps
        is_special = definition.name.startswith("__") and definition.name.endswith("__")
        uses.escapes = is_special  # Python itself calls it, with no name written
        reads = list(scopes.uses_of(title))  # in the body of its class
        answers = {site.read: has_method(site.owner, definition, self.origins) for site in sites.items}
        reads += (read for read, answer in answers.items() if answer is Answer.YES)
        reads += () if is_special else self._met_forward(definition, answers, uses)
        for read in reads:
            if read.slot == "callee":
                uses.places[read] = None
            else:
                uses.add(self.reach(read))
        return uses

    def _met_forward(self, method: Node, answers: dict[Node, Answer], uses: _Uses) -> list[Node]:
        """Some ways can be followed only forward. Outside tests, a site that neither way settles is a gap."""
        others = {read: answer for read, answer in answers.items() if answer is not Answer.YES}
        if not others:
            return []
        reach = Tracer(self.origins, self._links, _SHORT_SEARCH, is_model=False).run(method, ())
        for read, answer in others.items():
            if read in reach.places or answer is Answer.NO or is_test(read.document.path):
                continue
            uses.escapes = True
            if reach.stop or answer is Answer.CUT_SHORT:
                uses.stops += stopped_at(read)
        return [read for read in others if read in reach.places]

    def _handing(self, function: Node) -> Node | None:
        """The call that has this function run with its other arguments."""
        call = (function.within(Kind.MEMBER, "object") or function).parent
        is_handed = call and call.kind is Kind.CALL and calls.handed(call)[0] is function
        return call if call and is_handed and not self.origins.callees(call) else None

    def _constructions(self, cls: Node, constructor: Node) -> Callers:
        callers = self.callers(cls)
        found = list(callers.calls)
        for subclass in self.subclasses(cls):
            if self.origins.constructor(subclass) is constructor:
                found += self.callers(subclass).calls
            found += classes.super_calls(subclass)
        return Callers(tuple(found), callers.is_open, callers.gaps)
