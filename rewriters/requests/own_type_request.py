"""A request whose type is the application's own, and is sent as its JSON library writes it."""

import re
from functools import cached_property

from registry.rules.view import Given
from registry.serialisers import Serialiser, serialisers
from rewriters.flow.names.linked.objects import Built
from rewriters.flow.values import Unknown
from rewriters.languages import wire_types
from rewriters.languages.document import Family
from rewriters.languages.nodes import Node
from rewriters.languages.wire_types import WireField
from rewriters.requests.entries import Entry, Fields
from rewriters.requests.object_request import ObjectRequest


class OwnTypeRequest(ObjectRequest):
    """In Java and C#, which have many ways to fill an object, `call` is the type. Elsewhere it is one literal of it."""

    @cached_property
    def cls(self) -> Node:
        return self.flow.origins.objects.class_of(self.call) or self.call

    @cached_property
    def declared(self) -> dict[str, WireField]:
        return {one.wire: one for one in wire_types.fields_of(self.cls)}

    @cached_property
    def serialiser(self) -> Serialiser | None:
        document, rows = self.cls.document, serialisers(self.cls.document.language)
        in_the_file = (row for row in rows if document.holds(row.sign))
        signs = ((row, row.sign_in_the_application) for row in rows)
        elsewhere = (row for row, sign in signs if sign and self.flow.origins.packages.paths(sign, self.cls))
        is_rivalled = sum(bool(self.flow.origins.packages.paths(row.sign, self.cls)) for row in rows if row.name) > 1
        return next(in_the_file, None) or (None if is_rivalled else next(elsewhere, None))

    @cached_property
    def unseen(self) -> list[Node]:
        return [*self.fields(()).unseen, *([self.cls] if wire_types.may_send_others(self.cls) else [])]

    def can_add(self) -> bool:
        row = self.serialiser
        is_a_record = re.search(rf"\brecord {self.cls.name}\b", self.cls.text)  # which can have no more fields
        return row is not None and bool(row.new_field or row.computed or (row.fixed and not is_a_record))

    def can_hold_a_table(self) -> bool:
        package = self.serialiser.tables_need if self.serialiser else ""
        declaring = self.flow.project.holding(package, Family.DATA) if package else ()
        is_declared = any(not path.endswith(".lock") for path in declaring)
        return not package or is_declared or bool(self.flow.origins.packages.paths(package, self.cls))

    def _fields_of(self, built: Built) -> Fields:
        fields = super()._fields_of(built)
        if built is not self.built:
            return fields
        given = {part.name for part in built.parts}
        for one in self.declared.values():  # a field that nothing sets is sent all the same, with its default
            if one.wire not in given and (one.value or not one.omits_nothing):
                fields.entries.append(Entry(one.wire, one.declaration, one.value))
        fields.containers.append(self.cls)
        return fields

    def _is_left_out(self, value: Node) -> bool:
        part = next((one for one in self.built.parts if one.value and one.value.contains(value)), None)
        field = self.declared.get(part.name) if part else None
        return field is not None and field.omits_nothing and value.text == self.unset_for(field)

    def unset_for(self, field: WireField) -> str:
        """The value that keeps this field from being sent. Empty if it is always sent."""
        if not field.omits_nothing or not self.serialiser:
            return ""
        if self.cls.document.language != "go":
            return self.serialiser.nothing
        kind = field.declaration.get("type")
        return "0" if field.is_a_number else '""' if kind and kind.text == "string" else self.serialiser.nothing

    def _given(self, entry: Entry) -> Given[Entry]:
        field = self.declared.get(entry.name)
        if field and entry.value is None:
            return Given(entry, (0.0 if field.is_a_number else None,))
        if not field or entry.value is not field.declaration.get("target") or not entry.value:
            return super()._given(entry)
        # The application makes its own requests, so no library fills this field.
        values = [one for one in self.flow.origins.of(entry.value) if one != Unknown(entry.value)]
        constants = [self._constant(value) for value in values]
        known = tuple(one for one in constants if one is not ...)
        sites = self.flow.callers(self.cls).calls
        return Given(entry, known, len(known) < len(constants), bool(field.value) or len(sites) < 2)
