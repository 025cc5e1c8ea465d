"""Turn the steps that the rules ask for into changes to the code, and have the writers spell them."""

from dataclasses import dataclass, field
from typing import Any, cast

from registry.rules.rulebook import Action
from rewriters.diagnostics import Code, Diagnostic, Rank
from rewriters.flow.evidence import ALIASES
from rewriters.flow.names import calls, scopes
from rewriters.flow.reach import Path
from rewriters.languages.choose import writer_of
from rewriters.languages.document import Family
from rewriters.languages.editing import layout, statements
from rewriters.languages.editing.changes import Add, Change, Keep, Pair, Remove, Rename, SetValue, Value
from rewriters.languages.editing.writer import Cannot
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.draft import Draft, Use
from rewriters.plan.parameters.step import Step
from rewriters.plan.parameters.unused_variable import left_unused
from rewriters.project import Project
from rewriters.requests.entries import Entry
from rewriters.requests.request import Request

_PURE_CALLS = frozenset(["float", "int", "Number", "parseFloat", "parseInt", "get", "getenv", "getattr", "min", "max"])


@dataclass(frozen=True)
class Touch:
    """A step changes `key` in the object that `holder` stands for."""

    step: Step
    holder: Node
    key: str


@dataclass
class _Rearranged:
    use: Use  # the first that changes the container
    dropped: dict[Node, str] = field(default_factory=dict)
    added: dict[str, Any] = field(default_factory=dict)  # nested as it will be written
    reasons: dict[str, str] = field(default_factory=dict)
    untyped: set[str] = field(default_factory=set)

    def changes(self, container: Node) -> list[Change]:
        changes: list[Change] = [Remove(item, why) for item, why in self.dropped.items()]
        for name, value in self.added.items():
            item = value if name.startswith("#") else Pair(name, value, name in self.untyped)
            changes.append(Add(container, item, self.reasons[name]))
        return changes


class Editor:
    """Collects the changes of one fix, since two requests may share an object."""

    def __init__(self, draft: Draft, project: Project) -> None:
        self._draft = draft
        self._project = project
        self._containers: dict[Node, _Rearranged] = {}
        self._statements: dict[Node, tuple[Entry, Step]] = {}
        self.touched: list[Touch] = []

    def take(self, step: Step) -> None:
        change = step.change
        if change.action is Action.ADD:
            self._add(step, change.param, _new_value(step))
        for entry in change.spots:
            if entry.node.document.family is Family.DATA:
                self._say(step.report(Code.OPTIONS_IN_CONFIG, entry.node, step.request))
                return
            self._change(step, entry)
            self.touched.append(Touch(step, _holder(entry), entry.name))
        self._draft.changes.append(step.as_work(Code.CHANGE_BY_HAND))

    def name_model(self, use: Use, request: Request) -> None:
        path = next(path for path in request.model_paths() if not path[-1].startswith("#"))
        if not self._put(use, request, path, use.new_text or "", use.why):
            why = "The call names no model, and its options are built elsewhere."
            self._draft.report(use, Code.PARAMETER_NOT_WRITABLE, request, change="Name {target}", why=why)

    def _say(self, diagnostic: Diagnostic) -> None:
        self._draft.diagnostics.append(diagnostic)

    def finish(self) -> None:
        for statement, (entry, step) in self._statements.items():
            whole = statements.whole_statement(statement, self._statements, _is_pure)
            written = writer_of(whole.document).remove_statement(whole, step.why) if whole else None
            if written is None or isinstance(written, Cannot):
                self._leave(entry, step)
            else:
                self._draft.edits += written
        for container, rearranged in self._containers.items():
            self._write(rearranged.use, container, *rearranged.changes(container))

    def _write(self, use: Use, near: Node, *changes: Change) -> None:
        self._draft.write(use, writer_of(near.document).change_items(changes))

    def _rearranged(self, container: Node, use: Use) -> _Rearranged:
        return self._containers.setdefault(container, _Rearranged(use))

    def _change(self, step: Step, entry: Entry) -> None:
        request, change = step.request, step.change
        if change.rule.as_list and _may_be_empty(request, entry):
            why = "The list that takes its place must not hold an empty value."
            self._say(step.report(Code.PARAMETER_UNKNOWN, entry.node, unknown=f"the value of {entry.name}", why=why))
        if change.action is Action.DROP:
            self._drop(step, entry)
        elif change.action is not Action.RENAME and entry.value:
            self._write(step.use, entry.node, self._set(step, entry.value))
        elif not request.paths(change.to):
            self._say(
                step.report(
                    Code.LIBRARY_CANNOT_SEND, request, library=request.library.name, param=change.to, why=step.why
                )
            )
        elif entry.value and not (name := _name_beside(step, entry)):
            self._drop(step, entry)
            self._add(step, change.to, Keep(entry.value) if change.value is None else _new_value(step))
        elif entry.value:
            changes: list[Change] = [Rename(entry.node, name, step.why)]
            if change.rule.as_list:
                changes.append(SetValue(entry.value, [Keep(entry.value)], step.why))
            elif change.value is not None:
                changes.append(self._set(step, entry.value))
            self._write(step.use, entry.node, *changes)

    def _set(self, step: Step, value: Node) -> SetValue:
        self._check_type(step, value)
        return SetValue(value, _new_value(step), step.why)

    def _check_type(self, step: Step, near: Node) -> None:
        name = step.change.to or step.change.param
        enum = step.request.library.enums.get(name)
        if enum and near.document.language == "typescript":
            self._say(step.report(Code.ENUM_VALUE, near, enum=enum, param=step.request.spelling(name)))

    def _drop(self, step: Step, entry: Entry) -> None:
        node, rule = entry.node, step.change.rule
        is_for_todays_value = rule.only or "empty" in rule.when.values()
        if is_for_todays_value and _may_be_left_out(entry):
            self._say(step.report(Code.PARAMETER_IGNORED, node))
        for variable in left_unused(entry, self._project):
            self._say(step.report(Code.VARIABLE_UNUSED, variable))
        if entry.value and not _is_pure(entry.value):
            self._say(step.report(Code.SIDE_EFFECT_REMOVED, node))
        if (node.slot in ("arg", "item") and node.kind is not Kind.STRING) or node.slot == "item":
            if node.parent and layout.has_brackets(node.parent):
                self._rearranged(node.parent, step.use).dropped[node] = step.why
                return
        elif node.parent:
            self._statements[node.parent] = entry, step
            return
        self._leave(entry, step)

    def _leave(self, entry: Entry, step: Step) -> None:
        self._say(step.as_work(Code.PARAMETER_NOT_WRITABLE, entry.node))

    def _add(self, step: Step, name: str, value: Value) -> None:
        request = step.request
        homes = self._put(step.use, request, request.paths(name)[0], value, step.why)
        self.touched += [Touch(step, home, key) for home, key in homes]
        if homes:
            self._check_type(step, request.call)
        else:
            self._say(step.as_work(Code.PARAMETER_NOT_WRITABLE, request, Rank.DOUBT))

    def _put(self, use: Use, request: Request, path: Path, value: Value, why: str) -> list[tuple[Node, str]]:
        """Write a value at a path, inside the objects that exist. Gives each changed object with its new key."""
        depth = next((index for index in range(len(path) - 1, 0, -1) if _is_there(request, path[:index])), 0)
        key, containers = path[depth], request.fields(path[:depth]).containers
        is_writable = all(home.document.family is not Family.DATA and layout.has_brackets(home) for home in containers)
        is_next_argument = key == f"#{len(request.call.all('arg'))}"
        if (
            not containers
            or not is_writable
            or (request.at(path[: depth + 1]) and path not in request.model_paths())  # a later call may name another
            or (key.startswith("#") and not is_next_argument)
        ):
            return []
        homes = containers if depth else _beside_model(request, containers)
        for home in homes:
            table = self._rearranged(home, use).added
            for step in path[depth:-1]:
                table = table.setdefault(step, {})
            table[path[-1]] = value
            self._containers[home].reasons[key] = why
            self._containers[home].untyped.update(request.library.untyped)
        return [(home, key) for home in homes]


def _new_value(step: Step) -> Value:
    """A rule's value is plain data, which every writer can spell."""
    return cast(Value, step.change.value)


def _is_there(request: Request, path: Path) -> bool:
    fields = request.fields(path)
    return bool(fields.containers or fields.unseen)


def _beside_model(request: Request, homes: list[Node]) -> list[Node]:
    """In `create(**params)`, a new parameter goes into the object that names the model."""
    holders = {entry.node.parent for entry in request.model_entries()}
    holder = holders.pop() if len(holders) == 1 else None
    if (
        not holder
        or not layout.has_brackets(holder)
        or any(arg.kind is not Kind.SPREAD for arg in request.call.all("arg"))
    ):
        return homes
    is_near = holder.document is request.call.document and holder.enclosing(Kind.FUNCTION) is request.call.enclosing(
        Kind.FUNCTION
    )
    # Another call that spreads it would get the keyword twice.
    takers = {arrival.call for arrival in request.evidence.follow(holder, ("model",), ALIASES).arrivals}
    return [holder] if is_near and takers == {request.call} else homes


def _may_be_left_out(entry: Entry) -> bool:
    return (
        entry.value is not None
        and entry.value.kind is Kind.NAME
        and any(one.enclosing(Kind.PARAM) for one in scopes.bindings_of(entry.value))
    )


def _may_be_empty(request: Request, entry: Entry) -> bool:
    own = request.read([entry])
    return own.is_open or None in own.constants or _may_be_left_out(entry)


def _name_beside(step: Step, entry: Entry) -> str:
    """The new key, if it belongs in the same object as the old one."""
    request, change = step.request, step.change
    homes = [path[:-1] for path in request.paths(change.param) if entry in request.at(path)]
    return next((path[-1] for path in request.paths(change.to) if path[:-1] in homes), "")


def _holder(entry: Entry) -> Node:
    """The expression for the object that has this entry."""
    node = entry.node
    if node.kind is Kind.MEMBER and node.slot == "target":
        return node.get("object") or node
    call = node.enclosing(Kind.CALL)
    if call and calls.method_name(call) in calls.CHANGERS and node.parent in (call, *call.children):
        return calls.receiver(call) or node
    return node.parent or node


def _is_pure(expression: Node) -> bool:
    effects = (one for one in expression.walk() if one.kind in (Kind.CALL, Kind.ASSIGN))
    return all(calls.method_name(one) in _PURE_CALLS for one in effects)
