"""Follow an expression back to everything that it can be."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from registry.records import record
from rewriters.flow.backward import positions
from rewriters.flow.backward.members import Members, changes_to
from rewriters.flow.backward.positions import Position
from rewriters.flow.backward.returns import Returns
from rewriters.flow.gaps import Gap
from rewriters.flow.names import calls, classes, scopes, shell_names, tables
from rewriters.flow.names.environment import ENVIRONMENT_OBJECTS, Outside, is_loader
from rewriters.flow.names.linked import linked_calls
from rewriters.flow.names.linked.fields import Field, Fields
from rewriters.flow.names.linked.objects import Objects
from rewriters.flow.names.linked.packages import Packages
from rewriters.flow.names.linked.request_objects import RequestObjects
from rewriters.flow.names.modules import Modules
from rewriters.flow.values import (
    ANY,
    External,
    Instance,
    Keywords,
    Reordered,
    Rest,
    Stack,
    Unknown,
    Value,
    Values,
    is_plain_container,
    nodes,
)
from rewriters.languages.nodes import Kind, Node
from rewriters.project import Project

_DEEPEST = 40
_MOST_VALUES = 300
_LITERALS = (Kind.STRING, Kind.TEMPLATE, Kind.CONSTANT, Kind.PATTERN, Kind.MAP, Kind.LIST, Kind.FUNCTION, Kind.CLASS)


@record
class Callers:
    calls: tuple[Node, ...] = ()
    is_open: bool = False  # it is also called from somewhere that we cannot see
    gaps: tuple[Gap, ...] = ()  # where the search for them stopped early


class Origins:
    def __init__(
        self,
        project: Project,
        modules: Modules,
        callers: Callable[[Node], Callers],
        subclasses: Callable[[Node], list[Node]],
    ) -> None:
        self.project = project
        self.modules = modules
        self.outside = Outside(project)
        self.packages = Packages(project)
        self.fields = Fields(self.packages)
        self.objects = Objects(self.packages, self.fields)
        self.request_objects = RequestObjects(self.packages, self.fields, self.objects)
        self.callers = callers
        self._subclasses = subclasses
        self._members = Members(self)
        self.results = Returns(self, self._members)
        self._known: dict[object, Values] = {}
        self._callees: dict[Node, list[Node]] = {}
        self._depth = 0

    def of(self, node: Node | None, stack: Stack = ()) -> Values:
        if not node:
            return ()
        found = self._known.get((node, stack))
        return self._remember((node, stack), node, partial(self._evaluate, node, stack)) if found is None else found

    def member(self, values: Iterable[Value], key: str, at: Node) -> Values:
        found: list[Value] = []
        for value in values:
            if isinstance(value, External) and value.name in ENVIRONMENT_OBJECTS:  # it depends on who reads it
                found += self._remember((value, key, at), at, partial(self._members.of, value, key, at))
            else:
                found += self._remember((value, key, "member"), at, partial(self._members.of, value, key, at))
        return tuple(dict.fromkeys(found))

    def bound(self, target: Node, stack: Stack = ()) -> Values:
        """What is given to a name, attribute or pattern on the left of an assignment."""
        return self._remember((target, stack, "bound"), target, lambda: self._bound(target, stack))

    def items(self, values: Values, at: Node) -> Values:
        """What a loop over them gives. A table gives its keys, which are not followed."""
        lists = [one for one in values if not nodes((one,), Kind.MAP)]
        found = self.member(lists, ANY, at)
        return found if found and len(lists) == len(values) else (*found, Unknown(at))

    def texts(self, node: Node | None, budget: int = 4) -> list[str]:
        """Each text that an expression can be, with `{}` for a part that cannot be known."""
        found: list[str] = []
        for value in self.of(node):
            if isinstance(value, Node) and value.kind is Kind.STRING:
                found.append(value.name)
            elif isinstance(value, Node) and value.kind is Kind.TEMPLATE and budget:
                joined = [""]
                for part in value.children:
                    joined = [head + tail for head in joined for tail in self.texts(part, budget - 1) or ["{}"]][:8]
                found += joined
            else:
                found.append("{}")
        return list(dict.fromkeys(found))

    def callees(self, call: Node, stack: Stack = ()) -> list[Node]:
        """The repository's functions and classes that a call may run."""
        if not stack and (found := self._callees.get(call)) is not None:
            return found
        if call.document.is_linked_by_name:
            return linked_calls.callees(call, self.packages)
        if calls.is_of_a_string(call):
            return []
        callee = call.get("callee")
        values = self.of(callee, stack)
        if callee and callee.name == "cls" and (cls := classes.own_class(callee)):
            return [cls]
        if instances := [value for value in values if isinstance(value, Instance)]:
            values += self.member(
                (one for one in instances if classes.is_callable(self.lineage(one.of))), "__call__", call
            )
        found = nodes(values, Kind.FUNCTION, Kind.CLASS)
        if not stack and not self._depth:  # in the middle of a cycle, the answer may be only a part
            self._callees[call] = found
        return found

    def entered(self, call: Node) -> list[Node]:
        """Those that get its arguments, whether or not it runs them itself."""
        if found := self.callees(call):
            return found
        function = calls.handed(call)[0]
        return nodes(self.of(function), Kind.FUNCTION, Kind.CLASS) if function else []

    def descendants(self, cls: Node) -> list[Node]:
        found = [cls]
        for one in found:
            found += [subclass for subclass in self._subclasses(one) if subclass not in found]
        return found[1:]

    def lineage(self, cls: Node) -> list[Node]:
        """The class and its bases in this repository, nearest first."""
        found = [cls]
        for one in found:
            found += [
                base for node in one.all("base") for base in nodes(self.of(node), Kind.CLASS) if base not in found
            ]
        return found

    def constructor(self, cls: Node) -> Node | None:
        return next(filter(None, map(classes.own_constructor, self.lineage(cls))), None)

    def is_settings(self, cls: Node) -> bool:
        return any(base.name == "BaseSettings" for one in self.lineage(cls) for base in one.all("base"))

    def loaded(self, call: Node) -> Node | None:
        """The config file that a call such as `yaml.safe_load(open("app.yaml"))` reads."""
        pending = calls.positional(call)[:1] if is_loader(call) else []
        seen: set[Node] = set()
        while pending and len(seen) < 40:
            for node in pending.pop().walk():
                if node.kind is Kind.STRING and (config := self.outside.config_named(node.name, call.document)):
                    return config.root
                if node.kind in (Kind.NAME, Kind.MEMBER) and node not in seen:
                    seen.add(node)
                    for value in self._last_given(node):
                        pending += value.calls if isinstance(value, External) else nodes((value,), *_LITERALS[:2])
                        pending += [value.node] if isinstance(value, Unknown) and value.node.name == "/" else []
        return None

    def _last_given(self, node: Node) -> Values:
        """A name such as `f` is bound again for each file that is opened."""
        earlier = [one for one in scopes.bindings_of(node) if one.start < node.start] if node.kind is Kind.NAME else []
        return self.bound(max(earlier, key=lambda one: one.start)) if earlier[1:] else self.of(node)

    def _remember(self, key: object, at: Node, work: Callable[[], Iterable[Value]]) -> Values:
        if key in self._known:
            return self._known[key]
        if self._depth >= _DEEPEST:
            return (Unknown(at, gave_up=True),)
        self._known[key] = ()  # a cycle adds nothing new
        self._depth += 1
        try:
            values = tuple(dict.fromkeys(work()))
        finally:
            self._depth -= 1
        self._known[key] = values if len(values) <= _MOST_VALUES else (*values[:_MOST_VALUES], Unknown(at, True))
        return self._known[key]

    def _evaluate(self, node: Node, stack: Stack) -> Iterable[Value]:
        if node.kind in _LITERALS or node.kind is Kind.UNION:
            return [node]
        if node.document.is_linked_by_name and (field := self.fields.at(node)):
            return self._remember((field, node.document.ecosystem), node, partial(self._field, field, node))
        if node.kind is Kind.NAME:
            return self._name(node, stack)
        if given_back := tables.key_given_back(node, self):
            return self.of(given_back, stack)
        if node.kind is Kind.CALL:
            return self.results.of(node, stack)
        if options := node.all("option") + node.all("case"):
            return [value for option in options for value in self.of(option, stack)]
        if node.kind is Kind.ASSIGN:
            return self.of(node.get("value"), stack)
        if calls.is_slice(node) and (whole := node.get("object")):
            return [Reordered(whole, keeps_the_end=node.text.rstrip("] ").endswith(":"))]
        if node.kind in (Kind.MEMBER, Kind.INDEX):
            key = node.name if node.kind is Kind.MEMBER else ANY
            owners = self.of(node.get("object"), stack)
            if node.slot == "callee" and not node.form and key in calls.OF_CONTAINERS:
                # `options.get` is no item of `options`, and looking for one would follow all that is put there.
                owners = tuple(one for one in owners if not is_plain_container(one))
            found = self.member(owners, key, node)
            if node.document.is_linked_by_name and node.slot != "callee":  # a library's constant stands for itself
                found = tuple(Unknown(node) if isinstance(one, External) else one for one in found)
            return found or [Unknown(node)]
        return [Unknown(node)]

    def _field(self, field: Field, read: Node) -> Iterator[Value]:
        targets = self.fields.targets(field, read)
        given = [value for target in targets for value in (*self.bound(target), *changes_to(target))]
        given += (value for node in self.fields.values_given(field, read) for value in self.of(node))
        yield from given
        if not given or not self.fields.is_closed(field, read):
            yield Unknown(targets[0] if targets else read)

    def _name(self, name: Node, stack: Stack) -> Iterator[Value]:
        is_inherited = shell_names.may_be_inherited(name)
        yield from self._members.environment(name.name, name) if is_inherited else ()
        if arguments := shell_names.arguments_for(name):
            yield from (value for argument in arguments for value in self.of(argument))
        elif cls := classes.own_class(name):
            yield Instance(cls)
        elif name.name == "super" and (cls := name.enclosing(Kind.CLASS)):
            yield from (value for base in cls.all("base") for value in self.of(base))
        elif bindings := scopes.bindings_of(name):
            for binding in bindings:
                yield from self.bound(binding, stack)
                yield from self._remember((binding, "changes"), name, partial(changes_to, binding))
            yield from self._members.starred(name.document.root, name.name, name, bindings)
        elif not is_inherited:
            yield from self._members.starred(name.document.root, name.name, name) or [
                External(name.name, is_imported=False)
            ]

    def _bound(self, target: Node, stack: Stack) -> Iterable[Value]:
        parent = target.parent
        if not parent:
            return []
        if parent.kind in (Kind.FUNCTION, Kind.CLASS):
            return [parent]
        if parent.kind is Kind.IMPORT:
            return self._members.imported(parent)
        if parent.kind is Kind.PARAM:
            given = self._arguments(parent, stack) if parent.slot == "param" else self.bound(parent, stack)
            return [*self.of(parent.get("value")), *given]
        if parent.kind is Kind.LOOP:
            return self.items(self.of(parent.get("value"), stack), target)
        if parent.kind is Kind.ASSIGN:
            return self.of(parent.get("value"), stack)
        if parent.kind is Kind.CASE and parent.parent:
            return self.of(parent.parent.get("test"), stack)
        if parent.kind is Kind.LIST and calls.is_state(parent) and parent.children[0] is target:
            return self.bound(parent, stack)
        if parent.kind is Kind.LIST:
            index = positions.in_pattern(target, parent)
            return self.member(self.bound(parent, stack), index, target) or [Unknown(target)]
        if parent.kind is Kind.SPREAD and parent.parent and parent.parent.kind is Kind.LIST:
            return [Reordered(parent.parent)]
        whole = self.bound(parent.parent, stack) if parent.parent else ()
        return self.member(whole, parent.name, target) if parent.kind is Kind.PAIR else whole

    def _arguments(self, param: Node, stack: Stack) -> Iterator[Value]:
        function = param.enclosing(Kind.FUNCTION)
        if not function:
            yield Unknown(param)
            return
        if param.form in ("*", "**"):
            yield Rest(function) if param.form == "*" else Keywords(function)
            return
        if (each := function.within(Kind.CALL, "arg")) and calls.method_name(each) in calls.EACH:
            yield from self.member(self.of(calls.receiver(each)), ANY, param) or [Unknown(param)]
            return
        entered = bool(stack) and function in self.callees(stack[-1], stack[:-1])
        callers = Callers(stack[-1:]) if entered else self.callers(function)
        listed = positions.by_position(function)
        index = listed.index(param) if param in listed else None
        for call in callers.calls:
            yield from self.given(call, function, param.name, index, stack[:-1] if entered else ())
        if callers.is_open or not callers.calls:
            yield Unknown(param, gave_up=bool(callers.gaps))
            yield from self.annotated(param.get("type"))

    def given(self, call: Node, callee: Node, name: str, index: int | None, stack: Stack = ()) -> Iterator[Value]:
        """What a call gives to one of the callee's parameters or fields."""
        position = None if index is None else Position(positions.skipped(call, callee, self) + index)
        return self.passed(call, name, position, stack)

    def passed(self, call: Node, name: str, wanted: Position | None, stack: Stack = ()) -> Iterator[Value]:
        """What a call gives by this keyword, or in this position."""
        for arg, position in positions.positions(call, self) if wanted else ():
            if arg.kind is Kind.SPREAD and wanted and (inside := wanted.minus(position.first)):
                index = inside.as_item if position.is_exact else ANY
                yield from self.member(self.of(arg.get("value"), stack), index, arg)
            elif arg.kind is not Kind.SPREAD and wanted and position.may_be(wanted):
                yield from self.of(arg, stack)
                if position.is_exact and wanted.is_exact:
                    return
        for arg in call.all("arg") if name else ():
            if arg.kind is Kind.PAIR and arg.name == name:
                yield from self.of(arg.get("value"), stack)
            elif arg.form == "**":
                yield from self.member(self.of(arg.get("value"), stack), name, arg)

    def annotated(self, annotation: Node | None) -> Iterator[Value]:
        """An instance of each class that a type names."""
        for node in annotation.walk(stop_at=(Kind.MEMBER,)) if annotation else ():
            for value in self.of(node) if node.kind in (Kind.NAME, Kind.MEMBER) else ():
                if isinstance(value, Node) and value.kind is Kind.CLASS:
                    yield Instance(value)
                elif isinstance(value, External) and "." in value.name and not value.name.startswith("typing"):
                    yield External(f"{value.name}()")
