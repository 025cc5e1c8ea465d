"""Where a value turns up once it is stored in a name, an attribute or an object."""

from registry.patterns import lazy_pattern
from registry.records import record
from rewriters.flow.backward import positions
from rewriters.flow.backward.origins import Origins
from rewriters.flow.backward.positions import Position
from rewriters.flow.forward.links import Links
from rewriters.flow.forward.search import Search
from rewriters.flow.names import calls, classes, scopes
from rewriters.flow.reach import Attribute, Path
from rewriters.flow.values import ANY, External, Instance, Unknown, matches
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node

_ATTRIBUTE = lazy_pattern(rb"\.([\w\x80-\xff]+)(\()?")
_METHODS = frozenset(
    word.encode()
    for word in (*calls.GETTERS, *calls.KEEPERS, *calls.SETTLERS, *calls.DUMPERS, "then", "items", "__dict__")
)


@record
class _MayRead:
    """After an object's name, anything but another of its attributes."""

    key: str
    is_object: bool  # its own methods are followed through its class

    def __call__(self, code: bytes, offset: int) -> bool:
        after = _ATTRIBUTE.match(code, offset)
        return (
            not after or after[1] in _METHODS or after[1].decode() == self.key or bool(after[2] and not self.is_object)
        )


class Storing:
    def __init__(self, search: Search, origins: Origins, links: Links) -> None:
        self._search = search
        self._origins = origins
        self._links = links

    def store(self, target: Node, path: Path) -> None:
        if target.kind is Kind.PARAM:
            self._search.go(target.get("target"), path, stored=True)
        elif target.kind is Kind.NAME:
            self._bind(target, path)
        elif target.kind in (Kind.MEMBER, Kind.INDEX):
            if not path:
                self._search.reach.holders.append(target)
            self.change(target.get("object"), (target.name or ANY, *path), is_attribute=not target.form)
        elif path and target.kind is Kind.LIST:
            self._unpack(target, path)
        elif not path and target.kind is Kind.MAP:
            self._search.reach.holders.append(target)  # a pattern takes it apart
        elif path:
            for item in target.all("item"):
                if item.kind is Kind.PAIR and matches(item.name, path[0]):
                    self._search.go(item.get("value"), path[1:], stored=True)
                elif item.kind is Kind.SPREAD and all(one.name != path[0] for one in target.children):
                    self._search.go(item.get("value"), path, stored=True)

    def _unpack(self, pattern: Node, path: Path) -> None:
        if path[0] != ANY and not path[0].isdecimal():
            self._search.lose(pattern)  # a named tuple, or an object with an order of its own
        source = pattern.parent.get("value") if pattern.parent and pattern.parent.kind is Kind.ASSIGN else None
        for index, item in enumerate(pattern.all("item")):
            if item.kind is Kind.SPREAD and (position := Position(0).plus(path[0]).minus(index)):
                self._search.go(item.get("value"), (position.as_item, *path[1:]), stored=True)
            elif item.kind is not Kind.SPREAD:
                key = positions.from_start(positions.in_pattern(item, pattern), source, self._origins)
                self._search.go(item if matches(key, path[0]) else None, path[1:], stored=True)

    def _bind(self, name: Node, path: Path) -> None:
        if not path:
            self._search.reach.holders.append(name)
        for use in scopes.uses_of(
            name, _MayRead(path[0], isinstance(path[0], Attribute)) if path and path[0] != ANY else None
        ):
            self._search.go(use, path)
        scope = scopes.scope_of(name)
        if name.parent and name.parent.form == "field":
            scope = name.enclosing(Kind.CLASS) or scope
        if scope.kind is Kind.CLASS or (scope.kind is Kind.MODULE and scope.document.family is not Family.DATA):
            self._search.jump(scope, self._search.stored_in(scope, name.name, path))

    def change(self, container: Node | None, path: Path, is_attribute: bool = False) -> None:
        """The value is put into an existing object, so everything that holds that object now holds the value."""
        if not container:
            return
        if calls.dotted(container) in ("os.environ", "process.env"):
            for reader in self._links.environment_readers(path[0], container):
                self._search.jump(reader, path[1:], stored=scopes.binder(reader) is not None)
        for value in self._origins.of(container):
            owner = value.of if isinstance(value, Instance) else value
            if isinstance(owner, Node) and owner.kind in (Kind.CLASS, Kind.MODULE):
                self._search.jump(owner, self._search.stored_in(owner, path[0], path[1:]))
                self._into_own_code(owner, path)
            elif isinstance(owner, Node) and owner.kind in (Kind.MAP, Kind.LIST, Kind.CALL):
                self._search.go(owner, path)
            elif isinstance(owner, Unknown | External):
                self._search.lose(container)
        if container.kind is Kind.NAME and not classes.own_class(container):
            is_object = is_attribute and container.document.family is Family.PYTHON
            for binding in scopes.bindings_of(container):
                inside = self._search.stored_in(binding, path[0], path[1:]) if is_object else path
                self._search.go(binding, inside, stored=True)

    def _into_own_code(self, owner: Node, path: Path) -> None:
        """A module reads what is set on it as its variable, and a class may take it with a setter."""
        if owner.kind is Kind.MODULE:
            for binding in scopes.bindings_in(owner, path[0]):
                self._search.jump(binding, path[1:], stored=True)
            return
        targets = (one for cls in self._origins.lineage(owner) for one in scopes.bindings_in(cls, path[0]))
        for method in filter(None, (one.within(Kind.FUNCTION) for one in targets)):
            for param in calls.parameters(method) if classes.is_setter(method) else ():
                self._search.jump(param, path[1:], stored=True)

    def into_class(self, cls: Node, path: Path) -> None:
        for one in self._origins.lineage(cls):
            for node in classes.selves(one, path[0]):
                self._search.jump(node, path)
