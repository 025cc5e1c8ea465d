"""Change what a struct, record or class of the application's own sends as JSON."""

from collections.abc import Iterator, Sequence

from registry.serialisers import Serialiser
from rewriters.languages import wire_types
from rewriters.languages.editing import layout
from rewriters.languages.editing.text_writer import line_below
from rewriters.languages.editing.writer import CannotWriteError, edits_of
from rewriters.languages.nodes import Node
from rewriters.languages.wire_types import WireField
from rewriters.languages.writers.objects import ObjectWriter
from rewriters.source import Edit


class DeclarationWriter:
    """Its methods raise `CannotWriteError` where the type's JSON library has no way."""

    def __init__(self, cls: Node, serialiser: Serialiser, writer: ObjectWriter) -> None:
        self._cls, self._serialiser, self._writer = cls, serialiser, writer
        self._document = cls.document
        self._fields = wire_types.fields_of(cls)

    def rename(self, field: WireField, wire: str, why: str) -> list[Edit]:
        """The field keeps its name in the code."""
        if field.wire_span:
            return [self._document.edit(*field.wire_span, wire, why)]
        return self._annotate(field, self._serialiser.name.format(wire), why)

    def ignore(self, field: WireField, why: str) -> list[Edit]:
        return self._annotate(field, self._serialiser.ignore, why)

    def remove(self, field: WireField, why: str) -> list[Edit]:
        """With its annotations, where it has lines of its own."""
        code, declaration = self._document.code, field.declaration
        line, end = code.line(field.start), layout.end_of_line(declaration)
        before, after = code.slice(code.line_span(line)[0], field.start), code.slice(declaration.outer_end, end)
        if before.strip() or after.strip(", ")[:2] not in ("", "//"):
            raise CannotWriteError(declaration, "the field shares its line with another")
        return [self._document.edit(code.line_span(line - 1)[1], end, "", why)]

    def _annotate(self, field: WireField, mark: str, why: str) -> list[Edit]:
        declaration, indent = field.declaration, layout.indent_of(field.declaration)
        if not mark:
            raise CannotWriteError(declaration, "its JSON library has no annotation for this on record")
        if self._document.language == "csharp" and not self._is_in_the_body(declaration):
            mark = f"[property: {mark[1:]}"  # or it would stand on the record's parameter
        gap = " " if indent is None else self._document.code.newline_at(declaration.start) + indent
        annotation = self._document.edit(declaration.outer_start, declaration.outer_start, mark + gap, why)
        return [annotation, *self._imports(mark, why)]

    def add_fields(self, new: Sequence[tuple[str, str]], why: str) -> list[Edit]:
        """Each is a name on the wire and a type. They go last, so that arguments by position keep their meaning."""
        document, declarations = self._document, [one.declaration for one in self._fields]
        last = [one for one in declarations if document.language != "kotlin" or not self._is_in_the_body(one)][-1]
        indent, template = layout.indent_of(last), self._serialiser.new_field
        template = f"pub {template}" if last.text.startswith("pub") else template
        gap = " " if indent is None else document.code.newline_at(last.start) + indent
        fields = [gap.join([*self._marks(wire), self._filled(template, wire, kind)]) for wire, kind in new]
        comma = "" if document.language == "go" else ","
        ends_its_line = document.code.slice(last.outer_end, layout.end_of_line(last)).lstrip().startswith(comma)
        if ends_its_line and indent is not None:
            added = line_below(last, indent + gap.join(field + comma for field in fields), why)
        else:
            text = "".join(f"{comma or ';'}{gap}{field}" for field in fields)
            added = document.edit(last.outer_end, last.outer_end, text, why)
        return [added, *self._imports(" ".join(fields), why)]

    def add_computed(self, new: Sequence[tuple[str, str, str]], why: str) -> list[Edit]:
        """Each is a name on the wire, a type, and the code for its value."""
        cls, code = self._cls, self._document.code
        outer, newline = layout.indent_of(cls) or "", code.newline_at(cls.start)
        members = [one for one in cls.all("body") if self._is_in_the_body(one)]
        step = layout.indent_step(cls, "    ")
        indent = (layout.indent_of(members[0]) if members else None) or outer + step
        lines = self._serialiser.computed or self._serialiser.fixed
        blocks = [
            [*self._marks(wire), *(self._filled(line, wire, kind, value) for line in lines)]
            for wire, kind, value in new
        ]
        text = (newline * 2).join(newline.join(indent + line.replace("\t", step) for line in one) for one in blocks)
        if cls.text.endswith(";"):  # a record with no body
            start, text = cls.end - 1, f"{newline}{outer}{{{newline}{text}{newline}{outer}}}"
            return [self._document.edit(start, cls.end, text, why), *self._imports(text, why)]
        start = cls.start + len(cls.text[:-1].rstrip().encode())
        closing = "" if "\n" in code.slice(start, cls.end) else newline + outer
        added = self._document.edit(start, start, newline * (2 if members else 1) + text + closing, why)
        return [added, *self._imports(text, why)]

    def _is_in_the_body(self, member: Node) -> bool:
        """And not among the parameters of a record."""
        before = self._document.code.slice(self._cls.start, member.outer_start)
        return before.count("(") == before.count(")")

    def _marks(self, wire: str) -> Iterator[str]:
        serialiser = self._serialiser
        needs_a_name = "{wire}" not in serialiser.new_field and ("_" in wire or bool(serialiser.computed))
        if serialiser.name_and_omit:
            yield serialiser.name_and_omit.format(wire)
        else:
            yield from filter(None, [serialiser.name.format(wire) if needs_a_name else "", serialiser.omit])

    def _filled(self, template: str, wire: str, kind: str, value: str = "") -> str:
        words = "".join(word.title() for word in wire.split("_"))
        return template.format(wire=wire, Name=words, name=words[0].lower() + words[1:], type=kind, value=value)

    def _imports(self, text: str, why: str) -> list[Edit]:
        needed = [name for word, name in self._serialiser.imports.items() if word in text]
        return [edit for name in needed for edit in edits_of(self._writer.add_import(self._document, name, why))]
