"""What a key or attribute of a value can be: in a table, a module, an instance or the environment."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from registry.patterns import lazy_pattern
from rewriters.flow.backward import positions
from rewriters.flow.backward.positions import Position
from rewriters.flow.names import attributes, calls, classes, scopes, tables
from rewriters.flow.names.environment import ENVIRONMENT_OBJECTS
from rewriters.flow.reach import MOST_FILES
from rewriters.flow.values import (
    ANY,
    Change,
    External,
    Instance,
    Keywords,
    Package,
    Reordered,
    Rest,
    TableValues,
    Unknown,
    Value,
    Values,
    Variable,
)
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node

if TYPE_CHECKING:
    from rewriters.flow.backward.origins import Origins

_MAY_CHANGE = lazy_pattern(
    rb"[\s)\\]*(?:[\[#]|\.\s*(?:%s|[\w\x80-\xff]+\s*(?:[-+*/|&^%%@<>]*=(?!=)|:|in\b)))"
    % "|".join(sorted(calls.CHANGERS)).encode()
)


class Members:
    def __init__(self, origins: "Origins") -> None:
        self._origins = origins

    def module(self, name: str, at: Node) -> Value:
        path = self._origins.modules.resolve(name, at.document)
        return External(name) if path is None else self._module_at(path, at)

    def _module_at(self, path: str, at: Node) -> Value:
        if path.endswith("/") or not path:
            return Package(path)
        document = self._origins.project.document(path)
        return document.root if document else Unknown(at)

    def imported(self, node: Node) -> Values:
        module = self.module(node.name.partition(".")[0] if node.form == "." else node.name, node)
        if node.form in ("", "."):
            return (module,)
        if node.form == "default" and isinstance(module, External):
            return (module,)
        found = self._origins.member([module], node.form, node)
        return found or ((module,) if node.form == "default" else (Unknown(node),))

    def starred(self, module: Node, key: str, at: Node, over: Sequence[Node] = ()) -> Values:
        """What star imports bring under `key`, in place of the bindings `over`."""
        document = module.document
        if "stars" not in document.memo:
            imports = document.imports_with("import*") if b"port *" in document.code.utf8 else []
            document.memo["stars"] = [node for node in imports if node.form == "*"]
        stars = (self.module(node.name, node) for node in document.memo["stars"] if scopes.is_overridden(over, node))
        return self._origins.member((star for star in stars if not isinstance(star, External)), key, at)

    def environment(self, variable: str, at: Node) -> Values:
        return (
            Variable(variable),
            *(value for node in self._origins.outside.definitions(variable, at) for value in self._origins.of(node)),
        )

    def of(self, value: Value, key: str, at: Node) -> Iterable[Value]:
        if isinstance(value, External):
            if value.name in ENVIRONMENT_OBJECTS and key not in (ANY, *calls.GETTERS):
                return self.environment(key, at)
            return [replace(value, name=f"{value.name}.{key}")]
        if isinstance(value, Instance):
            return self._attribute(value, key, at, may_be_subclass=not value.call)
        if isinstance(value, Keywords | Rest):
            return self._gathered(value, key)
        if isinstance(value, Reordered):
            source = value.source
            whole = self._origins.bound(source) if scopes.binder(source) else self._origins.of(source)
            return [Unknown(at)] if key.isidentifier() else self._origins.items(whole, at)
        if isinstance(value, TableValues):
            return (
                [Unknown(at)] if key.isidentifier() else self._origins.member(self._origins.of(value.source), ANY, at)
            )
        if isinstance(value, Change):
            return self._changed(value.node, key)
        if isinstance(value, Package):
            path = self._origins.modules.submodule(value.folder, key)
            return [self._module_at(path, at)] if path else []
        if not isinstance(value, Node):
            return [value]
        if value.kind is Kind.MODULE:
            return self._exported(value, key, at)
        if value.kind is Kind.CLASS:
            return self._attribute(Instance(value), key, at, may_be_subclass=False)
        if value.kind is Kind.STRING and key == "value":
            return [value]
        if value.kind is Kind.TEMPLATE and not value.form:
            return [one for part in value.children for one in self._origins.member(self._origins.of(part), ANY, at)]
        return self._item(value, key, at) if value.kind in (Kind.MAP, Kind.LIST, Kind.CALL) else []

    def _gathered(self, value: Keywords | Rest, key: str) -> Iterator[Value]:
        function, callers = value.function, self._origins.callers(value.function)
        if callers.is_open or not callers.calls or (isinstance(value, Keywords) and not key.isidentifier()):
            yield Unknown(function)
        for call in callers.calls:
            if isinstance(value, Keywords):
                yield from self._origins.passed(call, key, None)
            elif not key.isidentifier():
                before = positions.skipped(call, function, self._origins) + len(positions.by_position(function))
                yield from self._origins.passed(call, "", Position(before).plus(key))

    def _item(self, container: Node, key: str, at: Node) -> Iterator[Value]:
        items = container.all("arg" if container.kind is Kind.CALL else "item")
        if container.kind is Kind.LIST and key != ANY and not key.lstrip("-").isdecimal():
            return
        if container.kind is Kind.LIST and key != ANY and positions.is_written_out(container):
            items = items[int(key) :][:1]
        elif container.kind is Kind.LIST and key.isdecimal():
            yield from self._origins.passed(container, "", Position(int(key)))
            return
        for item in reversed(items):
            if item.kind is Kind.PAIR:
                if key == ANY or item.name in (key, ""):
                    yield from self._origins.of(item.get("value"))
                if item.name == key:
                    return  # a later entry hides the earlier ones
            elif item.kind is Kind.SPREAD or container.kind is not Kind.LIST:
                spread = item.get("value") if item.kind is Kind.SPREAD else item
                yield from self._origins.member(
                    self._origins.of(spread), ANY if container.kind is Kind.LIST else key, at
                )
            else:
                yield from self._origins.of(item)

    def _changed(self, change: Node, key: str) -> Iterable[Value]:
        if change.kind is not Kind.CALL:
            return self._origins.bound(change) if key == ANY or change.kind is Kind.INDEX or change.name == key else []
        name, arguments = calls.method_name(change), calls.positional(change)
        if name == "update":
            return self._item(change, key, change)
        if name == "setdefault" and calls.first_text(change) not in (key, None) and key != ANY:
            return []
        added = (
            self._origins.of(arguments[-1]) if arguments and (name == "setdefault" or not key.isidentifier()) else ()
        )
        return self._origins.member(added, ANY, change) if name == "extend" else added

    def _exported(self, module: Node, key: str, at: Node) -> Iterator[Value]:
        if module.document.family is Family.DATA and key == "default" and _is_imported_whole(module, at):
            yield module
        elif module.document.family is Family.DATA:
            yield from self._origins.member(
                (value for node in module.children for value in self._origins.of(node)), key, at
            )
        elif bindings := scopes.bindings_in(module, key):
            found = [value for binding in bindings for value in (*self._origins.bound(binding), *changes_to(binding))]
            path = self._origins.modules.submodule(module.document.path, key)
            yield from [self._module_at(path, at)] if path and all(isinstance(one, Unknown) for one in found) else found
            yield from self.starred(module, key, at, bindings)
        elif path := self._origins.modules.submodule(module.document.path, key):
            yield self._module_at(path, at)
        else:
            whole = [
                value for binding in scopes.bindings_in(module, "exports") for value in self._origins.bound(binding)
            ]
            yield from whole if key == "default" else self._origins.member(whole, key, at)
            yield from self.starred(module, key, at)

    def _attribute(self, instance: Instance, key: str, at: Node, may_be_subclass: bool) -> Iterator[Value]:
        lineage = self._origins.lineage(instance.of)
        targets = next(filter(None, (classes.assigned(cls, key) for cls in lineage)), [])
        methods = [target.parent for target in targets if target.parent and target.parent.kind is Kind.FUNCTION]
        if methods:
            subclasses = self._origins.descendants(instance.of) if may_be_subclass else ()
            for target in (*targets, *(one for cls in subclasses for one in scopes.bindings_in(cls, key))):
                yield from self._held_by(target, at)
            return
        if not self._origins.constructor(instance.of) and not classes.is_enum(instance.of):
            fields = classes.positional_fields(lineage)
            may_be_given = not instance.call and (bool(targets) or key in fields or self._is_ever_a_key(key, instance))
            callers = self._origins.callers(instance.of) if may_be_given else None
            made = callers.calls if callers else tuple(filter(None, [instance.call]))
            if callers and callers.gaps:
                yield Unknown(instance.of, gave_up=True)
            position = fields.index(key) if key in fields else None
            given = [value for call in made for value in self._origins.given(call, instance.of, key, position)]
            yield from given
            if instance.call and given and calls.keyword(instance.call, key):
                return
        if not instance.call:
            targets += [one for cls in self._origins.descendants(instance.of) for one in classes.assigned(cls, key)]
        for target in targets:
            yield from self._held_by(target, at)
            if target.kind is Kind.NAME and self._origins.is_settings(instance.of):
                yield from self.environment(classes.settings_variable(instance.of, target), target)
        for cls in lineage:
            yield from changes_among(classes.accesses(cls, key))
        setters = {cls: tables.copyings_in(cls) for cls in lineage if classes.blind_writes(cls)}
        copyings = [one for found in setters.values() for one in found if classes.own_class(one.owner)]
        copied = [value for one in copyings for value in self._copied(one, key)]
        yield from copied
        if not targets and not copied:
            yield from self._inherited(instance, lineage, key, at)
            return
        yield from self._set_from_outside(lineage, key, at)
        if sum(map(classes.blind_writes, setters)) > len(copyings):
            yield Unknown(instance.of)

    def _copied(self, copying: tables.Copying, attribute: str) -> Iterator[Value]:
        """What a loop over a table gives to one attribute, including what it puts in place of the row's value."""
        table = self._origins.of(calls.receiver(copying.items)) or (Unknown(copying.items),)
        rows = [one for key in copying.keys_for(attribute) for one in self._origins.member(table, key, copying.value)]
        yield from rows
        for binding in scopes.bindings_of(copying.value) if rows else ():
            if binding is not copying.variable:
                yield from self._origins.bound(binding)

    def _is_ever_a_key(self, name: str, instance: Instance) -> bool:
        """Whether some file may give it as a keyword. If none does, no call of a class needs to be found for it."""
        project, family = self._origins.project, instance.of.document.family
        if family is not Family.PYTHON or not name.isidentifier():
            return True
        if (key := ("is a key", name)) not in project.memo:
            sign, code = re.compile(rb"""%s(?:\s*=(?!=)|\\?["']\s*[:\]])""" % name.encode()), project.code(family)
            project.memo[key] = any(sign.search(code[path]) for path in project.holding(name, family))
        return bool(project.memo[key]) or bool(project.holding(name, Family.DATA))

    def _held_by(self, target: Node, at: Node) -> Values:
        method = target.within(Kind.FUNCTION)
        if method and classes.is_setter(method):
            return ()
        return (
            self._origins.results.returned(method, at, ())
            if method and classes.is_property(method)
            else self._origins.bound(target)
        )

    def _inherited(self, instance: Instance, lineage: list[Node], key: str, at: Node) -> Values:
        """From a library's class, which is made with what the instance and its constructors are given."""
        bases = (value for cls in lineage for base in cls.all("base") for value in self._origins.of(base))
        if not (names := [base.name for base in bases if isinstance(base, External)]):
            return (Unknown(at),)
        made = tuple(filter(None, [instance.call, *(call for cls in lineage for call in classes.super_calls(cls))]))
        return tuple(External(f"{name}().{key}", made) for name in names)

    def _set_from_outside(self, lineage: list[Node], key: str, at: Node) -> Iterator[Value]:
        paths = attributes.setting(key, self._origins.project, at.document.family)
        if not paths:
            return
        if len(paths) > MOST_FILES:
            naming = set(self._origins.project.holding(lineage[0].name, at.document.family))
            paths = [path for path in paths if path in naming]
        if len(paths) > MOST_FILES:
            yield Unknown(at, gave_up=True)
        assigns = re.compile(rb"\.%s\s*(?:[-+*/|&?]*=(?!=)|:)" % re.escape(key.encode()))
        for document in self._origins.project.documents(paths[:MOST_FILES]):
            for node in (document.at(match.start() + 1) for match in assigns.finditer(document.code.utf8)):
                owner = node.get("object") if node.kind is Kind.MEMBER and node.slot == "target" else None
                if owner and not classes.own_class(owner):
                    for value in self._origins.of(owner):
                        cls = value.of if isinstance(value, Instance) else value
                        if (
                            isinstance(cls, Node)
                            and cls.kind is Kind.CLASS
                            and lineage[0] in self._origins.lineage(cls)
                        ):
                            yield from self._origins.bound(node)


def _is_imported_whole(config: Node, at: Node) -> bool:
    """To JavaScript, a JSON file is the `default` of its module, unless it has such a key itself."""
    return at.document.family is Family.JAVASCRIPT and not any(
        pair.name == "default" for table in config.children for pair in table.children
    )


def changes_to(binding: Node) -> Iterator[Change]:
    return changes_among(scopes.uses_of(binding, _MAY_CHANGE.match))


def changes_among(uses: Iterable[Node]) -> Iterator[Change]:
    for use in uses:
        access = use.within(Kind.MEMBER, "object") or use.within(Kind.INDEX, "object")
        if access and access.slot == "target":
            yield Change(access)
        elif access and access.name in calls.CHANGERS and (call := access.within(Kind.CALL, "callee")):
            yield Change(call)
