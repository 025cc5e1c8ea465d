"""Make the rules' changes to a request whose type is the application's own: in that type, and where it is made."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast

from registry.rules.rulebook import Action
from rewriters.languages import wire_types
from rewriters.languages.choose import object_writer_of
from rewriters.languages.editing.changes import Keep, Spelled, Value
from rewriters.languages.editing.writer import CannotWriteError, answering, edits_of
from rewriters.languages.nodes import Kind, Node
from rewriters.languages.parts import Part
from rewriters.languages.wire_types import WireField
from rewriters.languages.writers.changes import ObjectChange, PartChange
from rewriters.languages.writers.declarations import DeclarationWriter
from rewriters.plan.parameters.step import Step, nested
from rewriters.requests.own_type_request import OwnTypeRequest
from rewriters.source import Edit


@answering
def written(steps: Sequence[Step]) -> list[Edit]:
    """Take the steps of all the requests that have one type."""
    request = cast(OwnTypeRequest, steps[0].request)
    if not request.serialiser or any(len(step.path) > 1 and step.change.spots for step in steps):
        raise CannotWriteError(request.cls, "the way in which this type is written as JSON is not on record")
    editor = _TypeEditor(request) if request.call is request.cls else _LiteralEditor(request)
    for step in steps:
        editor.take(step)
    return editor.edits()


class _TypeEditor:
    """Changes nothing but the type. What is added is worked out from the model that the object holds."""

    def __init__(self, request: OwnTypeRequest) -> None:
        assert request.serialiser
        self._request, self._serialiser = request, request.serialiser
        self._writer = object_writer_of(request.cls.document)
        self._declarations = DeclarationWriter(request.cls, request.serialiser, self._writer)
        self._edits: list[Edit] = []
        self._added: dict[str, list[Step]] = defaultdict(list)

    def take(self, step: Step) -> None:
        change, field = (
            step.change,
            self._request.declared.get(step.change.spots[0].name) if step.change.spots else None,
        )
        is_new = change.action is Action.ADD and step.path[0] not in self._request.declared
        if is_new and (self._serialiser.computed or (self._serialiser.fixed and not step.guard)):
            self._added[step.path[0]].append(step)
        elif field and not step.guard and change.action is Action.RENAME and change.value is None:
            self._edits += self._declarations.rename(field, step.path[0], step.why)
        elif field and not step.guard and change.action is Action.DROP:
            self._edits += self._declarations.ignore(field, step.why)
        else:
            raise CannotWriteError(self._request.cls, "a field that the type has cannot be changed for some models")

    def edits(self) -> list[Edit]:
        new = [(wire, self._type_of(steps[0]), self._computed(steps)) for wire, steps in self._added.items()]
        why = " ".join(dict.fromkeys(step.why for steps in self._added.values() for step in steps))
        return [*self._edits, *(self._declarations.add_computed(new, why) if new else [])]

    def _type_of(self, step: Step) -> str:
        is_a_table = isinstance(_value_of(step), Mapping)
        if is_a_table and not self._request.can_hold_a_table():
            raise CannotWriteError(self._request.cls, "the application has no type for a table of JSON")
        return self._serialiser.types[is_a_table]

    def _computed(self, steps: Sequence[Step]) -> str:
        model = self._request.declared["model"]
        text, sample = self._serialiser.nothing, self._request.built.parts[0]
        for step in reversed(steps):
            value = self._writer.value_text(_value_of(step), sample)
            test = self._writer.test_text(model.name, step.guard.names, model.declaration) if step.guard else ""
            text = self._writer.idioms.choice.format(test=test, yes=value, no=text) if test else value
        return text


class _LiteralEditor(_TypeEditor):
    """Gives the type an optional field, and sets it in the literals that need it."""

    def __init__(self, request: OwnTypeRequest) -> None:
        super().__init__(request)
        self._literals = request.flow.origins.objects.literals_of(request.cls)
        self._new_fields: dict[str, str] = {}
        self._changes: dict[Node, list[tuple[Step, PartChange]]] = defaultdict(list)
        self._unset = self._serialiser.nothing

    def take(self, step: Step) -> None:
        change, request = step.change, cast(OwnTypeRequest, step.request)
        if change.action is Action.ADD or (change.action is Action.SET and not request.part_of(change.spots[0])):
            self._set(step, None, self._new_value(step))
        for entry in () if change.action is Action.ADD else change.spots:
            field, found = request.declared.get(entry.name), request.part_of(entry)
            if not field:
                raise CannotWriteError(entry.node, "the type has no such field")
            if change.action is Action.RENAME:
                self._rename(step, field, found[1] if found else None)
            elif change.action is Action.DROP:
                self._drop(step, field, found[1] if found else None)
            elif found:
                self._set(step, found[1], self._new_value(step))

    def _new_value(self, step: Step) -> Value:
        value, declared = _value_of(step), self._request.declared.get(step.path[0])
        if declared and not wire_types.holds_text(declared):
            raise CannotWriteError(declared.declaration, "the field has a type of its own")
        if not declared:
            self._new_fields[step.path[0]] = self._type_of(step)
        text = self._writer.value_text(value, self._request.built.parts[0])
        return Spelled(self._serialiser.some[isinstance(value, Mapping)].format(text))

    def _rename(self, step: Step, field: WireField, part: Part | None) -> None:
        """Literals in other files may go to other hosts, which may know only the old name."""
        is_for_all = not step.guard and all(one.document is step.request.call.document for one in self._literals)
        if step.change.value is not None or step.path[0] in self._request.declared:
            raise CannotWriteError(field.declaration, "the type has a field of that name already")
        if is_for_all:
            self._edits += self._declarations.rename(field, step.path[0], step.why)
        elif part and part.value and self._request.unset_for(field) and (kind := field.declaration.get("type")):
            if self._request.cls.document.language != "go":
                raise CannotWriteError(field.declaration, "other requests share the type")
            self._new_fields[step.path[0]], self._unset = kind.text, self._request.unset_for(field)
            self._set(step, part, Keep(part.value))
        else:
            raise CannotWriteError(field.declaration, "other requests share the type")

    def _drop(self, step: Step, field: WireField, part: Part | None) -> None:
        if unset := self._request.unset_for(field):
            is_required = self._request.cls.document.language == "rust" or (part and part.key[0] == part.key[1])
            self._unset = unset
            self._set(step, part, Spelled(unset) if is_required and not step.guard else None)
        elif not step.guard and len(self._literals) == 1 and self._is_only_in_its_literal(field, part):
            self._edits += self._declarations.remove(field, step.why)
            if part:
                self._set(step, part, None)
        else:
            raise CannotWriteError(field.declaration, "the type always sends this field")

    def _is_only_in_its_literal(self, field: WireField, part: Part | None) -> bool:
        words = self._request.flow.origins.packages.named(field.name, field.declaration).items
        fields = (self._request.flow.origins.fields.at(word) for word in words if word.kind is Kind.MEMBER)
        is_by_position = part is not None and part.node.kind is not Kind.PAIR
        return not is_by_position and not any(one and one.owner in (None, self._request.cls.name) for one in fields)

    def _set(self, step: Step, old: Part | None, value: "Value | None") -> None:
        is_moved = old is None or step.change.action is Action.RENAME
        name = step.path[0] if is_moved or not old else old.name
        change = PartChange(old, name, value, step.why, step.guard.names if step.guard else ())
        self._changes[step.request.call].append((step, change))

    def edits(self) -> list[Edit]:
        why = " ".join(dict.fromkeys(change.why for own in self._changes.values() for _, change in own))
        edits = [
            *self._edits,
            *(self._declarations.add_fields(list(self._new_fields.items()), why) if self._new_fields else []),
        ]
        for made in dict.fromkeys([*self._changes, *self._literals]):
            changes = [change for _, change in self._changes[made]]
            if made.document.language == "rust" and not any(one.kind is Kind.SPREAD for one in made.children):
                missing = self._new_fields.keys() - {change.name for change in changes}  # a literal names every field
                changes += (PartChange(None, name, Spelled(self._serialiser.nothing), why) for name in sorted(missing))
            if changes:
                edits += edits_of(object_writer_of(made.document).change_object(self._object_change(made, changes)))
        return edits

    def _object_change(self, made: Node, changes: list[PartChange]) -> ObjectChange:
        built = self._request.flow.origins.objects.built(made)
        guard = next((step.guard for step, _ in self._changes[made] if step.guard), None)
        variable = next((one for one in built.variables[:1] if one.document is made.document), None)
        model = (guard.variable or object_writer_of(made.document).model_text(guard.model)) if guard else ""
        # Rust moves the model into its field, so a test of it has to come first.
        go_first = (
            made.document.language == "rust" and guard is not None and guard.model.outer == _model_span(built.parts)
        )
        change = ObjectChange(
            made, built.parts, changes, False, variable, model, self._unset, new_parts_go_first=go_first
        )
        return replace(change, tested=guard.model if guard else None)


def _model_span(parts: Sequence[Part]) -> tuple[int, int] | None:
    return next((one.value.outer for one in parts if one.name == "model" and one.value), None)


def _value_of(step: Step) -> Value:
    return nested(step.path[1:], cast(Value, step.change.value))
