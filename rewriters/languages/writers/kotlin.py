"""Write Kotlin."""

from rewriters.languages.nodes import RECEIVER, Kind, Node
from rewriters.languages.parts import Style
from rewriters.languages.writers.changes import ObjectChange
from rewriters.languages.writers.guards import GuardWriter
from rewriters.languages.writers.idioms import Idioms
from rewriters.languages.writers.jvm import JvmGuard, JvmWriter, below, chain_end, indent_step
from rewriters.source import Edit


class KotlinWriter(JvmWriter):
    def _guard_writer(self, change: ObjectChange) -> GuardWriter:
        return _KotlinGuard(change, self)


class _KotlinGuard(JvmGuard):
    def as_statements(self) -> list[Edit]:
        made, sample = self._change.made, self._sample
        blocks = [one.owner for one in self._change.parts if one.owner.form == RECEIVER]
        if sample.owner.form == RECEIVER:
            return self._at_the_end_of(sample.owner)
        whole = chain_end(made)
        if sample.style is Style.STATEMENT or (
            made.kind is Kind.MAP and not made.text.startswith("mapOf") and not blocks and self._change.variable
        ):
            return super().as_statements()
        return self._in_a_new_block(whole)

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
