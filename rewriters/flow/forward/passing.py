"""Where a value turns up once it is passed to a call, or returned from one."""

from dataclasses import replace

from rewriters.flow.backward import positions
from rewriters.flow.backward.origins import Origins
from rewriters.flow.backward.positions import Position
from rewriters.flow.forward.links import Links
from rewriters.flow.forward.search import Search
from rewriters.flow.forward.storing import Storing
from rewriters.flow.gaps import GapKind
from rewriters.flow.names import calls, classes, promises, relays, scopes, tables
from rewriters.flow.reach import Arrival, Attribute, Path, as_data
from rewriters.flow.values import ANY, nodes
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node


class Passing:
    def __init__(self, search: Search, origins: Origins, links: Links, storing: Storing) -> None:
        self._search = search
        self._origins = origins
        self._links = links
        self._storing = storing

    def into(self, container: Node, path: Path) -> None:
        if container.kind is not Kind.CALL:
            self._search.go(container, path)
        elif calls.makes_map(container) or (path[0] == "default" and not self._origins.entered(container)):
            self.argument(container, container, path)
        else:
            self._enter(container, path)

    def spread(self, spread: Node, container: Node, path: Path) -> None:
        is_call = container.kind is Kind.CALL
        if container.kind is Kind.MAP or spread.form == "**":
            later = (one for one in container.children if one.start > spread.start and one.kind is Kind.PAIR)
            if all(one.name != path[0] for one in later):
                self.into(container, as_data(path[:1]) + path[1:])
        elif is_call and not self._origins.entered(container):
            self.into(container, (ANY, *path[1:]))
        else:
            position = positions.position_of(spread, container, self._origins).plus(path[0])
            self.into(container, (position.as_argument if is_call else position.as_item, *path[1:]))

    def argument(self, call: Node, argument: Node, path: Path) -> None:
        """`argument` is the call itself for a keyword, which is then the first step of the path."""
        name = calls.method_name(call)
        if calls.environment_name(call) and argument in calls.fallbacks(call):
            self._search.go(call, path)
            if name == "setdefault":
                self._storing.change(calls.receiver(call), (calls.first_text(call) or ANY, *path))
        elif argument is call:
            self._keyword_of_library(call, path)
        elif self._origins.entered(call):
            self._by_position(call, argument, path)
        elif (calls.is_getter(call) or calls.reads_a_setting(call)) and argument in calls.fallbacks(call):
            self._search.go(call, path)
            if name == "setdefault":
                self._storing.change(calls.receiver(call), (calls.first_text(call) or ANY, *path))
        elif name == "getattr" and path:
            wanted = calls.positional(call)[1:2]
            if wanted and wanted[0].kind is not Kind.STRING:
                self._search.lose(call, GapKind.READ_BY_NAME)
            self._search.go(call if wanted and wanted[0].name == path[0] else None, path[1:])
        elif name == "setattr" and (given := calls.positional(call))[2:] == [argument] and given[1].kind is Kind.STRING:
            self._storing.change(given[0], (given[1].name, *path), is_attribute=True)
        elif self._goes_no_further(call, argument, path):
            return
        elif argument is tables.key_given_back(call, self._origins):
            self._search.go(call, path)
        elif argument in calls.wrapped(call):
            self._wrap(call, path)
        elif argument is calls.awaited(call):
            self._search.go(call, path)
        elif promise := promises.settled_by(call):
            self._search.go(promise, path)
        elif name in ("asdict", "vars"):
            self._search.go(call, as_data(path))
        elif name == "shuffle" and path:
            self._storing.change(argument, (ANY, *path[1:]))
        elif name in calls.CHANGERS and calls.receiver(call):
            self._storing.change(calls.receiver(call), path if name in ("update", "extend") else (ANY, *path))
        elif name == "enumerate" and path:
            self._search.go(call, (ANY, "1", *path[1:]))
        else:
            self._by_position(call, argument, path)

    def out_of(self, function: Node, path: Path) -> None:
        if not path and (title := function.get("target") or function.within(Kind.PAIR)):
            self._search.reach.holders.append(title)
        if classes.is_property(function) and function.parent:
            self._search.jump(function.parent, self._search.stored_in(function.parent, function.name, path))
        elif self._search.leave(function, path):
            return
        elif (pair := function.within(Kind.PAIR)) and pair.name == "default_factory":
            self._search.go(pair.parent, path)
        elif (each := function.within(Kind.CALL, "arg")) and calls.method_name(each) in ("map", "then"):
            self._search.go(each, (ANY, *path) if calls.method_name(each) == "map" else path)
        else:
            callers = self._origins.callers(function)
            for call in callers.calls:
                self._search.jump(call, path)
            if callers.is_open or not callers.calls:
                self._search.lose(function, GapKind.OPEN_CALLERS)
            self._search.reach.gaps += callers.gaps

    def _goes_no_further(self, call: Node, argument: Node, path: Path) -> bool:
        """Whether the call reads only the keys of what holds the value, or only writes to it."""
        name = calls.method_name(call)
        if name == "keys":
            return bool(path) and calls.dotted(calls.receiver(call)) == "Object"
        if name != "setattr" or not (copying := tables.copying(call)):
            return False
        if argument is copying.owner:
            return classes.own_class(argument) is not None
        # The row was stored under its own key, where the loop took it from its table.
        return argument is copying.value and copying.items in self._search.reach.passages

    def _relay(self, call: Node, path: Path) -> bool:
        """Follow a model object through a library's call that hands it on. False for any other call."""
        relay = relays.relay_of(call, self._origins) if path[0] == "#0" and path[1:] else None
        if relay and path[1] == relay.wraps:
            self._search.go(call, path[2:])
            if relays.may_alter_requests(call, relay, self._origins):
                self._search.lose(call, GapKind.UNKNOWN_CALL)
        elif relay and path[1] in relay.tables.values():
            self._search.go(call, path[1:])
        else:
            return False
        return True

    def _by_position(self, call: Node, argument: Node, path: Path) -> None:
        self._enter(call, (positions.position_of(argument, call, self._origins).as_argument, *path))

    def _wrap(self, call: Node, path: Path) -> None:
        name = calls.method_name(call)
        if name == "assign" and path:
            self._storing.change(calls.positional(call)[0], path)
        if name in calls.ITERATORS and call.document.family is Family.PYTHON and _is_under_a_key(path):
            return
        if name == "dict" and path and path[0].isdecimal():
            self._search.lose(call)  # a list of pairs
        elif path and (name == "values" or (name in calls.REORDERERS and path[0].isdecimal())):
            self._search.go(call, (ANY, *path[1:]))
        else:
            self._search.go(call, path[1:] if name == "choice" else ("0", *path) if name == "useState" else path)

    def _keyword_of_library(self, call: Node, path: Path) -> None:
        if calls.makes_map(call):
            self._search.go(call, path)
        elif option := calls.option_name(call):
            readers = list(self._links.option_readers(call, option))
            for reader, rest in readers:
                self._search.jump(reader, (*rest, *path[1:]), stored=reader.kind is Kind.PARAM)
            if not readers:
                self._search.lose(call.get("callee") or call)
        elif calls.wrapped(call) or calls.is_getter(call) or calls.environment_name(call):
            self._search.go(call, path[1:])
        else:
            self._search.lose(call, GapKind.UNKNOWN_CALL)

    def _enter(self, call: Node, path: Path) -> None:
        callees = self._origins.entered(call)
        if not callees and path[0] in ("#1", "options") and path[1:] and calls.choices_offered(call):
            self._search.go(call, path[2:], trail=replace(self._search.trail, is_picked=True))
            if calls.keyword(call, "key", "on_change"):  # the pick is then also kept in the session's state
                self._search.lose(call)
            return
        if not callees and self._relay(call, path):
            return
        if not callees and calls.method_name(call) == "gather":
            self._search.go(
                call, (positions.of_argument(path[0]).as_item if positions.is_argument(path[0]) else ANY, *path[1:])
            )
        elif not callees and calls.method_name(call) == "update" and not positions.is_argument(path[0]):
            self._storing.change(calls.receiver(call), path)
        elif not callees and path[0] == "default_factory":
            self._search.go(call, path[1:])
        elif not callees and not any(isinstance(step, Attribute) for step in path):
            self._search.reach.arrivals.append(Arrival(call, path, self._search.trail))
        elif not callees:
            self._search.lose(call, GapKind.UNKNOWN_CALL)
        for callee in callees:
            function = self._origins.constructor(callee) if callee.kind is Kind.CLASS else callee
            if function:
                self._pass(call, function, path)
                if positions.is_argument(path[0]) and self._has_its_arguments_moved(function):
                    self._search.lose(call)
            else:
                self._fill(call, callee, path)

    def _has_its_arguments_moved(self, function: Node) -> bool:
        """Whether a decorator calls it with arguments of its own before the caller's, as in `work(db, *args)`."""
        marks = (mark.get("callee") or mark for mark in function.all("decorator"))
        for decorator in (one for mark in marks for one in nodes(self._origins.of(mark), Kind.FUNCTION)):
            parts = list(decorator.walk())
            given = {one.name for one in parts if one.kind is Kind.PARAM and not one.form}
            for call in (one for one in parts if one.kind is Kind.CALL and calls.dotted(one.get("callee")) in given):
                wrapper = call.enclosing(Kind.FUNCTION)
                own = [param.name for param in wrapper.all("param") if not param.form] if wrapper else []
                hands_on_the_rest = any(one.kind is Kind.SPREAD and one.form == "*" for one in call.all("arg"))
                if hands_on_the_rest and [argument.text for argument in calls.positional(call)] != own:
                    return True
        return False

    def _pass(self, call: Node, function: Node, path: Path) -> None:
        targets = (
            self._in_order(call, function, path) if positions.is_argument(path[0]) else self._by_keyword(function, path)
        )
        for param, inside in targets:
            self._search.enter(call, function, param, inside)

    def _by_keyword(self, function: Node, path: Path) -> list[tuple[Node, Path]]:
        params = calls.parameters(function)
        named = [(one, path[1:]) for one in params if path[0] in (one.name, ANY) and not one.form.startswith("*")]
        return named + [(one, path) for one in params if one.form == "**" and (not named or path[0] == ANY)]

    def _in_order(self, call: Node, function: Node, path: Path) -> list[tuple[Node, Path]]:
        position = positions.of_argument(path[0]).minus(positions.skipped(call, function, self._origins))
        if position is None:
            return []  # the function itself, or `self`, which is followed through its class
        plain = positions.by_position(function)
        found = [(one, path[1:]) for index, one in enumerate(plain) if position.may_be(Position(index))]
        if beyond := position.minus(len(plain)):
            found += [(one, (beyond.as_item, *path[1:])) for one in function.all("param") if one.form == "*"]
        if not found and function.document.holds("arguments"):
            self._search.lose(call)
        return found

    def _fill(self, call: Node, cls: Node, path: Path) -> None:
        """A class with no constructor of its own stores each argument under its field."""
        lineage = self._origins.lineage(cls)
        if positions.is_argument(path[0]):
            position, first = positions.of_argument(path[0]), positions.skipped(call, cls, self._origins)
            fields = enumerate(classes.positional_fields(lineage), first)
            names = [name for index, name in fields if position.may_be(Position(index))]
        else:
            names = [path[0]] if any(path[0] in classes.fields(one) for one in lineage) else []
        if not names:
            self._search.reach.arrivals.append(Arrival(call, path, self._search.trail))
        for name in names:
            self._fill_field(call, lineage, name, path[1:])

    def _fill_field(self, call: Node, lineage: list[Node], name: str, path: Path) -> None:
        if not path:
            self._search.reach.holders += [target for one in lineage for target in scopes.bindings_in(one, name)]
        inside = self._search.stored_in(lineage[0], name, path)
        self._search.go(call, inside)
        for one in lineage:
            self._storing.into_class(one, inside)


def _is_under_a_key(path: Path) -> bool:
    """Going through a table gives only its keys."""
    return bool(path) and not isinstance(path[0], Attribute) and path[0].isidentifier()
