"""Turn the steps that the rules ask for into changes to the code, and have the writers spell them."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import cast

from registry.records import record
from registry.rules.rulebook import Action
from rewriters.diagnostics import Code, Diagnostic, Rank, report
from rewriters.flow.backward.origins import Origins
from rewriters.flow.names import calls, scopes
from rewriters.flow.reach import Path
from rewriters.languages.choose import writer_of
from rewriters.languages.document import Family
from rewriters.languages.editing import layout, statements
from rewriters.languages.editing.changes import Change, Copy, HelperCall, Keep, Rename, SetValue, Value
from rewriters.languages.editing.writer import Cannot
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.dependents import imports
from rewriters.plan.draft import Draft, Use
from rewriters.plan.parameters import guard_helpers, mapped_values, switched_objects
from rewriters.plan.parameters.homes import homes_for, is_pure, only_tests_text, path_beside
from rewriters.plan.parameters.rearranged import Rearranged
from rewriters.plan.parameters.step import Guard, Step
from rewriters.plan.parameters.unused_variable import flags_left_unused, left_unused
from rewriters.project import Project
from rewriters.requests.entries import Entry
from rewriters.requests.request import Request


@record
class Touch:
    """A step changes `key` in the object that `holder` stands for."""

    step: Step
    holder: Node
    key: str


class Editor:
    """Collects the changes of one fix, since two requests may share an object."""

    def __init__(self, draft: Draft, project: Project) -> None:
        self._draft = draft
        self._project = project
        self._containers: dict[Node, Rearranged] = {}
        self._statements: dict[Node, tuple[Entry, Step]] = {}
        self._guards: dict[Node, tuple[Guard, Step]] = {}
        self._objects: dict[Node, list[Step]] = defaultdict(list)
        self.touched: list[Touch] = []

    def take(self, step: Step) -> None:
        change = step.change
        if step.guard:
            self._guards.setdefault(step.guard.model, (step.guard, step))
            self._draft.guarded.add((step.request.call, change.key))
        if step.request.is_an_object:
            self._objects[next(iter(step.request.fields(()).containers), step.request.call)].append(step)
            return
        if change.action is Action.ADD:
            self._add(step, _new_value(step))
        for entry in change.spots:
            if entry.node.document.family is Family.DATA:
                self._say(step.report(Code.OPTIONS_IN_CONFIG, entry.node, step.request))
                return
            if (objects := switched_objects.of(step, entry)) and not switched_objects.copy(step, entry):
                self._set_where_written(step, entry, objects)
            elif step.guard:
                self._change_for_some_models(step, step.guard, entry)
            else:
                self._change(step, entry)
            self.touched.append(Touch(step, _holder(entry), entry.name))
        self._draft.changes.append(step.as_work(Code.CHANGE_BY_HAND))

    def name_model(self, use: Use, request: Request) -> None:
        path = next(path for path in request.model_paths() if not path[-1].startswith("#"))
        if not self._put(use, request, path, use.whole_texts[1], use.why):
            why = "The call names no model, and its options are built elsewhere."
            self._draft.report(use, Code.PARAMETER_NOT_WRITABLE, request, change="Name {target}", why=why)

    def _say(self, diagnostic: Diagnostic) -> None:
        self._draft.diagnostics.append(diagnostic)

    def finish(self) -> None:
        for steps in self._objects.values():
            from rewriters.plan.parameters.objects import object_edits

            object_edits.write(self._draft, steps)
        for statement, (entry, step) in self._statements.items():
            can_go = partial(_has_no_effect, origins=step.request.flow.origins)
            whole = statements.whole_statement(statement, self._statements, can_go)
            written = writer_of(whole.document).remove_statement(whole, step.why) if whole else None
            if not whole or written is None or isinstance(written, Cannot):
                self._leave(entry, step)
            else:
                self._draft.edits += written
                gone = [whole, *self._remove_flags_of(whole, can_go, step.why)]
                parts = (node for one in gone for node in one.walk())
                called = {node for node in parts if node.kind is Kind.NAME and node.slot == "callee"}
                self._draft.edits += imports.updated({}, called)
        self._extend_helpers()
        helper_calls = self._define_helpers()
        for container, rearranged in self._containers.items():
            self._write(rearranged.use, container, *rearranged.changes(container, helper_calls.get(container)))

        for guard, step in self._guards.values():
            self._draft.add(step.use, [report(Code.GUARDED, step.request)])
            if guard.variable:
                self._extract(guard, step)

    def _remove_flags_of(self, removed: Node, can_go: Callable[[Node], bool], why: str) -> Iterator[Node]:
        """A local variable that only the removed condition read would fail a linter."""
        for statement in flags_left_unused(removed):
            value = statement.get("value")
            written = writer_of(removed.document).remove_statement(statement, why) if value and can_go(value) else None
            if written and not isinstance(written, Cannot):
                self._draft.edits += written
                yield statement

    def _extend_helpers(self) -> None:
        """A model that needs something else than the arm that it would get has a case of its own, ahead of that arm."""
        for arm, rearranged in list(self._containers.items()):
            if guard_helpers.model_of_helper(arm) and (cases := rearranged.as_new_cases(arm)):
                case = guard_helpers.case_of(arm)
                written = writer_of(arm.document).add_cases(cases, case, rearranged.why_guarded)
                self._draft.write(rearranged.use, written)
                self._draft.bypassed.add(case)
                del self._containers[arm]

    def _define_helpers(self) -> dict[Node, HelperCall]:
        guarded = {node: guard for node, one in self._containers.items() if (guard := one.conditional())}
        helper_calls: dict[Node, HelperCall] = {}
        for shared in guard_helpers.shared(guarded):
            first, writer = self._containers[next(iter(shared.calls))], writer_of(shared.above.document)
            self._draft.write(first.use, writer.define_helper(shared.helper, shared.above, first.why_guarded))
            helper_calls |= shared.calls
        return helper_calls

    def _extract(self, guard: Guard, step: Step) -> None:
        """The IDs inside the expression move with it, so their own edits give way."""
        inside = [use for use in self._draft.uses if guard.model.contains(use.sighting.node) and not use.is_a_repair]
        value = Copy(guard.model, [(use.sighting.start, use.sighting.end, use.new_text or "") for use in inside])
        why = " ".join([*(use.why for use in inside), "The model is named once, since the request tests it too."])
        statement = statements.statement_around(guard.model) or guard.model
        written = writer_of(guard.model.document).extract_variable(value, guard.variable, statement, why)
        self._draft.write(step.use, written)
        self._draft.moved_whole += inside

    def _change_for_some_models(self, step: Step, guard: Guard, entry: Entry) -> None:
        change = step.change
        if entry.node.parent and entry.value:
            self._rearranged(entry.node.parent, step.use).withhold(entry.node, entry.value, guard, step.why)
            if change.action is not Action.DROP:
                self._add_beside(step, entry, entry.node.parent, self._value_for(step, entry, entry.value))

    def _add_beside(self, step: Step, entry: Entry, home: Node, value: Value) -> None:
        path = path_beside(step, entry) if step.change.action is Action.RENAME else (entry.name,)
        self._rearranged(home, step.use).add(path, value, step.why, step.guard)
        self._rearranged(home, step.use).untyped.update(path[:1] if step.is_cast else ())

    def _write(self, use: Use, near: Node, *changes: Change) -> None:
        self._draft.write(use, writer_of(near.document).change_items(changes))

    def _rearranged(self, container: Node, use: Use) -> Rearranged:
        return self._containers.setdefault(container, Rearranged(use))

    def _change(self, step: Step, entry: Entry) -> None:
        request, change = step.request, step.change
        if entry.node.kind is Kind.PAIR and not entry.node.name:  # its key is worked out elsewhere
            self._leave(entry, step)
            return
        if change.rule.as_list and _may_be_empty(request, entry):
            why = "The list that takes its place must not hold an empty value."
            self._say(step.report(Code.PARAMETER_UNKNOWN, entry.node, unknown=f"the value of {entry.name}", why=why))
        if change.action is Action.DROP:
            self._drop(step, entry)
        elif step.is_cast and entry.value and entry.node.parent:
            self._rearranged(entry.node.parent, step.use).dropped[entry.node] = step.why
            self._add_beside(step, entry, entry.node.parent, self._value_for(step, entry, entry.value))
        elif change.names and entry.value:
            self._map(step, entry, entry.value)
        elif change.action is not Action.RENAME and entry.value:
            self._write(step.use, entry.node, self._set(step, entry.value))
        elif not request.paths(change.to):
            self._say(
                step.report(
                    Code.LIBRARY_CANNOT_SEND, request, library=request.library.name, param=change.to, why=step.why
                )
            )
        elif entry.value and len(beside := path_beside(step, entry)) != 1:
            self._move(step, entry, entry.value)
        elif entry.value:
            changes: list[Change] = [Rename(entry.node, beside[0], step.why)]
            if change.rule.as_list:
                changes.append(SetValue(entry.value, [Keep(entry.value)], step.why))
            elif change.value is not None:
                changes.append(self._set(step, entry.value))
            self._write(step.use, entry.node, *changes)

    def _set_where_written(self, step: Step, entry: Entry, objects: list[Node]) -> None:
        if not switched_objects.can_be_replaced(step, objects):
            self._leave(entry, step)
            return
        for one in objects:
            self._write(step.use, one, self._set(step, one))

    def _map(self, step: Step, entry: Entry, value: Node) -> None:
        literals, names = mapped_values.literals_to_edit(step, entry), dict(step.change.names)
        for one in literals:
            written = writer_of(one.document).replace_text(one, *one.inner, names[one.name], step.why)
            self._draft.write(step.use, written)
        if not literals:
            self._write(step.use, entry.node, SetValue(value, self._value_for(step, entry, value), step.why))

    def _value_for(self, step: Step, entry: Entry, old: Node) -> Value:
        if not step.change.names:
            return Keep(old) if step.change.value is None else switched_objects.copy(step, entry) or _new_value(step)
        if not (mapped := mapped_values.look_up(step, entry, old)):
            self._leave(entry, step)
        return mapped or Keep(old)

    def _move(self, step: Step, entry: Entry, value: Node) -> None:
        """Write the parameter in another object. A value that is kept has to mean the same there."""
        holder = entry.node.parent
        if step.change.value is not None:
            self._drop(step, entry)
            self._add(step, _new_value(step))
        elif holder and entry.node.kind is Kind.PAIR and (step.detour or _is_always_given(step.request, entry)):
            self._rearranged(holder, step.use).dropped[entry.node] = step.why
            self._add(step, Keep(value))
        else:
            self._leave(entry, step)

    def _set(self, step: Step, value: Node) -> SetValue:
        self._check_type(step, value)
        return SetValue(value, _new_value(step), step.why)

    def _check_type(self, step: Step, near: Node) -> None:
        name = step.change.to or step.change.param
        enum = step.request.library.enums.get(name)
        if enum and not step.is_cast and near.document.language == "typescript":
            self._say(step.report(Code.ENUM_VALUE, near, enum=enum, param=step.request.spelling(name)))

    def _drop(self, step: Step, entry: Entry) -> None:
        node, rule = entry.node, step.change.rule
        is_for_todays_value = rule.only or "empty" in rule.when.values()
        if is_for_todays_value and _may_be_left_out(entry):
            self._say(step.report(Code.PARAMETER_IGNORED, node))
        for variable in left_unused(entry, self._project):
            self._say(step.report(Code.VARIABLE_UNUSED, variable))
        if entry.value and not is_pure(entry.value):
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

    def _add(self, step: Step, value: Value) -> None:
        request = step.request
        homes = self._put(step.use, request, step.path, value, step.why, step)
        self.touched += [Touch(step, home, key) for home, key in homes]
        if homes:
            self._check_type(step, request.call)
        else:
            self._say(step.as_work(Code.PARAMETER_NOT_WRITABLE, request, Rank.DOUBT))

    def _put(
        self, use: Use, request: Request, path: Path, value: Value, why: str, step: Step | None = None
    ) -> list[tuple[Node, str]]:
        """Write a value at a path, inside the objects that exist. Gives each changed object with its new key."""
        homes, rest = homes_for(request, path)
        homes = [step.home] if step and step.home else homes
        for home in homes:
            self._rearranged(home, use).add(rest, value, why, step.guard if step else None)
            self._rearranged(home, use).untyped.update(request.library.untyped, request.form.untyped)
            self._rearranged(home, use).untyped.update(rest[:1] if step and step.is_cast else ())
        return [(home, rest[0]) for home in homes]


def _has_no_effect(test: Node, origins: Origins) -> bool:
    return is_pure(test) or only_tests_text(test, origins)


def _new_value(step: Step) -> Value:
    """A rule's value is plain data, which every writer can spell."""
    return cast(Value, step.change.value)


def _is_always_given(request: Request, entry: Entry) -> bool:
    return entry.is_certain and request.call.contains(entry.node)


def _may_be_left_out(entry: Entry) -> bool:
    return (
        entry.value is not None
        and entry.value.kind is Kind.NAME
        and any(one.enclosing(Kind.PARAM) for one in scopes.bindings_of(entry.value))
    )


def _may_be_empty(request: Request, entry: Entry) -> bool:
    own = request.read([entry])
    return own.is_open or None in own.constants or _may_be_left_out(entry)


def _holder(entry: Entry) -> Node:
    """The expression for the object that has this entry."""
    node = entry.node
    if node.kind is Kind.MEMBER and node.slot == "target":
        return node.get("object") or node
    call = node.enclosing(Kind.CALL)
    if call and calls.method_name(call) in calls.CHANGERS and node.parent in (call, *call.children):
        return calls.receiver(call) or node
    return node.parent or node
