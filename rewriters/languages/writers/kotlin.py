"""Write Kotlin."""

from collections.abc import Mapping

from rewriters.languages.editing.changes import Value
from rewriters.languages.editing.writer import NO_PLACE_FOR_A_GUARD, CannotWriteError
from rewriters.languages.nodes import RECEIVER, Kind, Node
from rewriters.languages.parts import Part, Style
from rewriters.languages.writers.changes import ObjectChange
from rewriters.languages.writers.guards import GuardWriter
from rewriters.languages.writers.idioms import Idioms
from rewriters.languages.writers.jvm import JvmGuard, JvmWriter, below, chain_end, indent_step
from rewriters.source import Edit


class KotlinWriter(JvmWriter):
    def value_text(self, value: "Value | None", sample: Part) -> str:
        """Where the model is a `JsonPrimitive`, the object takes only JSON's own types."""
        is_wrapped = sample.value is not None and sample.value.text.startswith("JsonPrimitive(")
        if is_wrapped and isinstance(value, Mapping):
            rows = (f'"{key}" to {self.value_text(one, sample)}' for key, one in value.items())
            return f"JsonObject(mapOf({', '.join(rows)}))"
        text = super().value_text(value, sample)
        return f"JsonPrimitive({text})" if is_wrapped and isinstance(value, str | int | float) else text

    def _guard_writer(self, change: ObjectChange) -> GuardWriter:
        return _KotlinGuard(change, self)


class _KotlinGuard(JvmGuard):
    def as_statements(self) -> list[Edit]:
        made, variable = self._change.made, self._change.variable
        if self._sample.owner.form == RECEIVER:
            return self._at_the_end_of(self._sample.owner)
        is_filled_later = any(one.style is Style.STATEMENT and one.owner.form != RECEIVER for one in self._change.parts)
        if is_filled_later and variable and variable.parent and variable.parent.within(Kind.BLOCK):
            return self._below_its_statements(variable.text, variable.parent)
        if self._sample.style is Style.STATEMENT:
            raise CannotWriteError(made, NO_PLACE_FOR_A_GUARD)
        return self._in_a_new_block(chain_end(made))

    def _at_the_end_of(self, block: Node) -> list[Edit]:
        gone = [one.old.node for one in self._change.changes if one.old and (one.models or one.value is None)]
        last = [one for one in block.children if one not in gone][-1]
        return [*self._moved_out(), below(last, self._branches("", indent_step(block)), self._why)]

    def _in_a_new_block(self, whole: Node) -> list[Edit]:
        """`apply` fits wherever the object is made, and needs no variable."""
        document, made, step = whole.document, self._change.made, indent_step(whole)
        start, end = document.code.line_span(document.code.line(whole.end - 1))
        line, newline = document.code.slice(start, end), document.code.newline_at(end)
        indent = line[: len(line) - len(line.lstrip())]
        gap = newline + indent if line.lstrip().startswith(".") else ""
        lines = "".join(newline + indent + step + one for one in self._branches("", step))
        edits = [
            *self._moved_out(),
            document.edit(whole.end, whole.end, f"{gap}.apply {{{lines}{newline}{indent}}}", self._why),
        ]
        if made.text.startswith("mapOf"):
            edits.append(document.edit(made.start, made.start + len("mapOf"), "mutableMapOf", self._why))
        return edits


WRITER = KotlinWriter(
    Idioms(
        pair="{key} = {value}",
        declaration="val {name} = {value}",
        has_camel_case=True,
        import_line="import {}",
        table="mapOf({})",
        row='"{key}" to {value}',
        choice="if ({test}) {yes} else {no}",
        remove='{object}.remove("{key}")',
    )
)
