"""Both directions of following, over one repository, with their results kept."""

from collections.abc import Collection

from rewriters.flow.backward.members import changes_among
from rewriters.flow.backward.origins import Callers, Origins
from rewriters.flow.forward.links import Links
from rewriters.flow.forward.tracer import Tracer
from rewriters.flow.gaps import stopped_at
from rewriters.flow.names import calls, classes
from rewriters.flow.names.modules import Modules
from rewriters.flow.reach import Path, Reach
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node
from rewriters.project import Project

_DEEPEST_SEARCH = 6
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


class Flow:
    def __init__(self, project: Project, libraries: Collection[str], most_steps: int) -> None:
        self.project = project
        self._most_steps = most_steps
        self.origins = Origins(project, Modules(project, libraries), self.callers, self.subclasses)
        self._links = Links(self.origins)
        self._reaches: dict[tuple[Node, Path, bool], Reach] = {}
        self._callers: dict[Node, Callers] = {}
        self._subclasses: dict[Node, list[Node]] = {}
        self._depth = 0

    def reach(self, node: Node, path: Path = (), is_model: bool = False) -> Reach:
        """Where the value at `path` inside `node` goes."""
        key = (node, path, is_model)
        if key not in self._reaches:
            self._reaches[key] = Tracer(self.origins, self._links, self._most_steps, is_model).run(node, path)
        return self._reaches[key]

    def changes_to(self, made: Node) -> list[Node]:
        """The assignments and calls that alter a list or table, under whatever name it has there."""
        aliases = (one for one in self.reach(made).places if any(changes_among([one])) and made in self.origins.of(one))
        return [change.node for change in changes_among(aliases)]

    def callers(self, definition: Node) -> Callers:
        """Who calls a function or makes instances of a class."""
        if definition in self._callers:
            return self._callers[definition]
        if self._depth >= _DEEPEST_SEARCH:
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
        if definition.name in calls.CONSTRUCTORS and (cls := definition.within(Kind.CLASS)):
            return self._constructions(cls, definition)
        reach = self.reach(definition)
        found = [call for node in reach.places if (call := node.within(Kind.CALL, "callee"))]
        if definition.kind is Kind.CLASS and definition.document.family is Family.PYTHON:
            named = (node.within(Kind.MEMBER, "object") for node in reach.places)
            callees = [
                *(one for one in named if one and one.name == "__init__"),
                *definition.document.around("cls", definition),
            ]
            found += filter(None, (node.within(Kind.CALL, "callee") for node in callees))
        handing = list(filter(None, map(self._handing, reach.places)))
        marks = (
            calls.method_name(mark) if mark.kind is Kind.CALL else mark.name for mark in definition.all("decorator")
        )
        stops = (reach.stop,) if reach.stop else ()  # one is enough, and they would multiply through nested searches
        is_open = bool(reach.arrivals or reach.stop) or not _PLAIN_DECORATORS.issuperset(marks)
        return Callers((*found, *handing), is_open or any(map(calls.binds, handing)), stops)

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
