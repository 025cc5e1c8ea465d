"""Where a value turns up once what holds it is indexed, or has a method of the language's own called."""

from dataclasses import replace

from rewriters.flow.backward import positions
from rewriters.flow.backward.origins import Origins
from rewriters.flow.forward.search import Search
from rewriters.flow.forward.storing import Storing
from rewriters.flow.gaps import GapKind
from rewriters.flow.names import calls, relays, tables
from rewriters.flow.reach import Attribute, Path, Trail, as_data
from rewriters.flow.values import ANY, matches, nodes
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node

_AFTER_A_ROUTE = ("/", ":", ",", "@")
_ABOUT_THE_OBJECT = ("__name__", "__qualname__", "__module__", "__doc__")  # never one of its items


class Accessing:
    def __init__(self, search: Search, origins: Origins, storing: Storing) -> None:
        self._search = search
        self._origins = origins
        self._storing = storing

    def access(self, access: Node, path: Path) -> None:
        call = access.within(Kind.CALL, "callee")
        key = positions.from_start(
            access.name if access.kind is Kind.MEMBER else ANY, access.get("object"), self._origins
        )
        if key in _ABOUT_THE_OBJECT:
            return
        if calls.is_slice(access):
            if path:
                self._search.go(access, (ANY, *path[1:]), trail=self._picked)
            else:
                self._search.lose(access)
        elif path and matches(key, path[0]) and not (call and path[0] == ANY and not access.form):
            if key != ANY or not isinstance(path[0], Attribute):
                self._search.go(access, path[1:], trail=self._picked if key == ANY else None)
            else:
                self._search.lose(access)
        elif call:
            self._method(call, key, path)
        elif key == "__dict__":
            self._search.go(access, as_data(path[:1]) + path[1:])
        elif key == "value" and not path:
            self._search.go(access, path)
        elif not path and (key.lstrip("-").isdecimal() or key == "__eq__"):
            self._search.lose(access)

    @property
    def _picked(self) -> Trail:
        return replace(self._search.trail, is_picked=True)

    def _method(self, call: Node, name: str, path: Path) -> None:
        is_listed = bool(path) and (path[0] == ANY or path[0].isdecimal())
        if is_listed and name in calls.SHIFTERS and path[0] != ANY:
            self._storing.change(calls.receiver(call), (ANY, *path[1:]))
        if is_listed and name in calls.SORTERS:
            self.sort(call, path[1:])
        if is_listed and name in calls.TAKERS:
            self._search.go(call, path[1:], trail=self._picked)
        elif path and name in calls.EACH:
            self._call_back(call, path[1:])
            if name in ("find", "findLast", "filter"):
                self._search.go(call, path[1:] if name != "filter" else (ANY, *path[1:]), trail=self._picked)
        elif is_listed and name in calls.REORDERING_METHODS:
            self._search.go(call, (ANY, *path[1:]))
        elif path and name in calls.GETTERS:
            wanted = calls.first_text(call)
            if matches(wanted or ANY, path[0]):
                self._search.go(call, path[1:], trail=None if wanted else self._picked)
        elif path and name == "at" and calls.positional(call):
            self._search.go(call if matches(calls.positional(call)[0].name or ANY, path[0]) else None, path[1:])
        elif name in calls.KEEPERS or name in calls.DUMPERS:
            self._search.go(call, (ANY, *path[1:]) if name == "values" else as_data(path))
        elif name in calls.SETTLERS:
            self._search.go(call, path)
        elif name == "then":
            self._call_back(call, path)
        elif path[1:] and (table := relays.table_read_by(name)):
            keys = relays.keys_asked(call, self._origins)
            if table == path[0] and any(matches(key, path[1]) for key in keys):
                self._search.go(call, path[2:], trail=self._picked if ANY in keys else None)
        elif path and name == "keys" and not calls.positional(call):
            return  # the value is under a key, and is not one
        elif path and name == "items":
            self._copy_rows(call, path)
            self._search.go(call, (ANY, "1", *path[1:]))
        elif name in calls.DERIVERS and not path:
            is_split = "split" in name or "partition" in name
            cut, trail = nodes(tuple(calls.positional(call)[:1]), Kind.STRING, Kind.PATTERN), self._search.trail
            is_reworded = trail.is_reworded or any(not one.name.endswith(_AFTER_A_ROUTE) for one in cut)
            split_at = "" if trail.is_guess else calls.route_separator(call)
            trail = replace(trail, is_guess=True, is_cut=True, is_reworded=is_reworded, split_at=split_at)
            self._search.go(call, (ANY,) if is_split else (), trail=trail)
        elif (
            name not in calls.CHANGERS and name not in calls.SHIFTERS and not (path and isinstance(path[0], Attribute))
        ):
            self._search.lose(call, GapKind.UNKNOWN_CALL)

    def _copy_rows(self, items: Node, path: Path) -> None:
        loop = items.within(Kind.LOOP, "value")
        for copying in tables.copyings_in(loop) if loop else ():
            if copying.items is items and path[0] == ANY:
                self._search.lose(copying.value)
            elif copying.items is items:
                self._storing.change(copying.owner, (copying.attribute_for(path[0]), *path[1:]), is_attribute=True)

    def sort(self, call: Node, path: Path) -> None:
        """Each item is given to the function that orders them."""
        order = calls.keyword(call, "key") if call.document.family is Family.PYTHON else call.get("arg")
        functions = nodes(self._origins.of(order), Kind.FUNCTION)
        for param in (param for function in functions for param in calls.parameters(function)[:2]):
            self._search.go(param, path, stored=True)
        if order and not functions:
            self._search.lose(call)

    def _call_back(self, call: Node, path: Path) -> None:
        functions = nodes(self._origins.of(call.get("arg")), Kind.FUNCTION)
        for function in functions:
            self._search.go(next(iter(function.all("param")), None), path, stored=True)
        if not functions and calls.method_name(call) != "filter":
            self._search.lose(call)
