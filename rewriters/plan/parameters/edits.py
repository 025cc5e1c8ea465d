"""Turn the steps that the rules ask for into edits."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from registry.rules.rulebook import Action
from rewriters.flow.names import calls, scopes
from rewriters.flow.reach import Path
from rewriters.languages.choose import dialect_of
from rewriters.languages.document import Family
from rewriters.languages.editing import layout, statements
from rewriters.languages.editing.dialect import Code
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.dependents.reply_readers import read_text_blocks
from rewriters.plan.draft import Draft
from rewriters.plan.parameters.rules import Step
from rewriters.plan.parameters.unused_variable import left_unused
from rewriters.requests.entries import Entry
from rewriters.requests.facts import Facts
from rewriters.requests.recognise import Recogniser
from rewriters.requests.request import Request
from rewriters.source import Edit

_PURE_CALLS = frozenset(["float", "int", "Number", "parseFloat", "parseInt", "get", "getenv", "getattr", "min", "max"])


@dataclass(frozen=True)
class Touch:
    """A step changes `key` in the object that `holder` stands for."""

    request: Request
    step: Step
    holder: Node
    key: str


@dataclass
class _Rearranged:
    dropped: dict[Node, str] = field(default_factory=dict)
    added: dict[str, Any] = field(default_factory=dict)  # nested as it will be written
    reasons: dict[str, str] = field(default_factory=dict)


class Editor:
    """Collects the changes of one fix, since two requests may share an object."""

    def __init__(self, draft: Draft, recogniser: Recogniser) -> None:
        self._draft = draft
        self._recogniser = recogniser
        self._containers: dict[Node, _Rearranged] = defaultdict(_Rearranged)
        self._statements: dict[Node, tuple[Entry, Step]] = {}
        self.touched: list[Touch] = []

    def take(self, request: Request, facts: Facts, step: Step) -> None:
        if step.action is Action.READ_TEXT_BLOCKS:
            read_text_blocks(self._draft, request, facts, step.why, self._recogniser)
            return
        if step.action is Action.ADD:
            self._add(request, step, step.param, step.value)
        for entry in step.entries:
            if entry.node.document.family is Family.DATA:
                self._draft.obstacles.append(
                    f"{request.place} takes {entry.name} from the application's own config ({entry.node.place}), "
                    f"whose keys are not ours to change. {step.why}"
                )
                return
            self._change(request, step, entry)
            self.touched.append(Touch(request, step, _holder(entry), entry.name))
        self._draft.request_changes.append(f"{_describe(request, step)}: {step.why}")

    def name_model(self, request: Request, model: str, why: str) -> None:
        path = next(path for path in request.model_paths() if not path[-1].startswith("#"))
        if not self._put(request, path, model, why):
            self._draft.obstacles.append(
                f"{request.place}: name {model} by hand, in the options that are built elsewhere."
            )

    def finish(self) -> None:
        for statement, (entry, step) in self._statements.items():
            whole = statements.whole_statement(statement, self._statements, _is_pure)
            if edit := whole and statements.remove(whole, step.why):
                self._draft.edits.append(edit)
            else:
                self._leave(entry, step)
        for container, changes in self._containers.items():
            dialect = dialect_of(container.document)
            added = [
                (
                    dialect.value(value, container) if name.startswith("#") else dialect.entry(container, name, value),
                    changes.reasons[name],
                )
                for name, value in changes.added.items()
            ]
            self._draft.edits += layout.rearrange(container, list(changes.dropped.items()), added)

    def _change(self, request: Request, step: Step, entry: Entry) -> None:
        dialect, edits = dialect_of(entry.node.document), self._draft.edits
        if step.rule.as_list and (
            (own := request.read([entry])).is_open or None in own.constants or _may_be_left_out(entry)
        ):
            self._draft.doubts.append(
                f"{entry.node.place}: {entry.name} is chosen at run time; the list must not hold an empty value."
            )
        if step.action is Action.DROP:
            self._drop(step, entry)
        elif step.action is not Action.RENAME and entry.value:
            edits += self._set(entry.value, self._typed(request, step, entry.value), step.why)
        elif not request.paths(step.to):
            self._draft.obstacles.append(
                f"{request.place}: {request.library.name} has no way to send {step.to}. {step.why}"
            )
        elif entry.value and not (name := _name_beside(request, step, entry)):
            self._drop(step, entry)
            self._add(request, step, step.to, Code(entry.value.text) if step.value is None else step.value)
        elif entry.value and entry.node.form == "shorthand":
            value = [Code(entry.name)] if step.rule.as_list else step.value or Code(entry.name)
            edits.append(
                entry.node.document.edit(*entry.node.outer, f"{name}: {dialect.value(value, entry.node)}", step.why)
            )
        elif entry.value:
            edits.append(dialect.rename(entry.node, name, step.why))
            if step.rule.as_list:
                start, end = entry.value.outer
                edits += [
                    entry.node.document.edit(start, start, "[", step.why),
                    entry.node.document.edit(end, end, "]", step.why),
                ]
            elif step.value is not None:
                edits += self._set(entry.value, self._typed(request, step, entry.value), step.why)

    def _set(self, value: Node, new: object, why: str) -> Iterator[Edit]:
        yield dialect_of(value.document).replace_value(value, new, why)

    def _typed(self, request: Request, step: Step, near: Node) -> object:
        enum = request.library.enums.get(step.to or step.param)
        if enum and near.document.language == "typescript":
            self._draft.doubts.append(
                f"{near.place}: the SDK types this value as its {enum} enum. Import that and use its member if the"
                " compiler objects."
            )
        return step.value

    def _drop(self, step: Step, entry: Entry) -> None:
        node = entry.node
        bindings = scopes.bindings_of(entry.value) if entry.value and entry.value.kind is Kind.NAME else []
        is_for_todays_value = step.rule.only or "empty" in step.rule.when.values()
        if is_for_todays_value and any(binding.enclosing(Kind.PARAM) for binding in bindings):
            self._draft.doubts.append(
                f"{node.place}: no caller sets {entry.name} today, and one that does will be ignored."
            )
        self._draft.doubts += left_unused(entry, self._recogniser.flow.project)
        if entry.value and not _is_pure(entry.value):
            self._draft.doubts.append(
                f"{node.place}: removing {entry.name} also removes a call or an assignment in its value."
            )
        if (node.slot in ("arg", "item") and node.kind is not Kind.STRING) or node.slot == "item":
            if node.parent and layout.has_brackets(node.parent):
                self._containers[node.parent].dropped[node] = step.why
                return
        elif node.parent:
            self._statements[node.parent] = entry, step
            return
        self._leave(entry, step)

    def _leave(self, entry: Entry, step: Step) -> None:
        self._draft.obstacles.append(f"{entry.node.place}: remove {entry.name} by hand. {step.why}")

    def _add(self, request: Request, step: Step, name: str, value: object) -> None:
        path = request.paths(name)[0]
        homes = self._put(request, path, value, step.why)
        self.touched += [Touch(request, step, home, key) for home, key in homes]
        if homes:
            self._typed(request, step, request.call)
        else:
            self._draft.doubts.append(
                f"{request.place}: add {'.'.join(_named(path))} by hand, in the options that are built elsewhere."
                f" {step.why}"
            )

    def _put(self, request: Request, path: Path, value: object, why: str) -> list[tuple[Node, str]]:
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
            table = self._containers[home].added
            for step in path[depth:-1]:
                table = table.setdefault(step, {})
            table[path[-1]] = value
            self._containers[home].reasons[key] = why
        return [(home, key) for home in homes]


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
    takers = {arrival.call for arrival in request.flow.reach(holder, ("model",)).arrivals}
    return [holder] if is_near and takers == {request.call} else homes


def _may_be_left_out(entry: Entry) -> bool:
    return (
        entry.value is not None
        and entry.value.kind is Kind.NAME
        and any(one.enclosing(Kind.PARAM) for one in scopes.bindings_of(entry.value))
    )


def _name_beside(request: Request, step: Step, entry: Entry) -> str:
    """The new key, if it belongs in the same object as the old one."""
    homes = [path[:-1] for path in request.paths(step.param) if entry in request.at(path)]
    return next((path[-1] for path in request.paths(step.to) if path[:-1] in homes), "")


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


def _named(path: Path) -> list[str]:
    return [step for step in path if not step.startswith("#")]


def _describe(request: Request, step: Step) -> str:
    def spelled(name: str) -> str:
        paths = request.paths(name)
        return ".".join(_named(paths[0][len(request.root) :])) if paths else name

    name = step.entries[0].name if step.entries and not step.entries[0].name.isdigit() else spelled(step.param)
    shown = (
        ", ".join(f"{key}: {one}" for key, one in step.value.items()) if isinstance(step.value, dict) else step.value
    )
    if step.action is Action.DROP:
        return f"Remove {name}"
    if step.action is Action.RENAME:
        return f"Rename {name} to {spelled(step.to)}" + (f" and set it to {shown}" if shown else "")
    return f"Set {name} to {shown}"
