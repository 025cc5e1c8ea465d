"""Write Java."""

import re
from collections.abc import Mapping, Sequence

from registry.patterns import lazy_pattern
from rewriters.languages.editing import layout
from rewriters.languages.editing.changes import Item
from rewriters.languages.editing.text_writer import Parts
from rewriters.languages.editing.writer import NO_PLACE_FOR_A_GUARD, CannotWriteError, answering, edits_of
from rewriters.languages.nodes import RECEIVER, Kind, Node
from rewriters.languages.parts import Style, written_type
from rewriters.languages.writers.changes import ObjectChange, PartChange
from rewriters.languages.writers.guards import GuardWriter
from rewriters.languages.writers.idioms import Idioms
from rewriters.languages.writers.jvm import JvmGuard, JvmWriter, below, chain_end, indent_step
from rewriters.source import Edit

_MOST_FLAT_ENTRIES = 10
_AFTER_JAVA_8 = lazy_pattern(
    r'\b(?:Map|List|Set)\.of|\bvar \w+ =|"""|\brecord \w|java\.net\.http|jakarta\.|\.ai\.|langchain4j'
)
_IMPORTED = {
    "new HashMap<": "java.util.HashMap",
    "Map.": "java.util.Map",
    "Map<String": "java.util.Map",
    "Collections.": "java.util.Collections",
}
_UNCONDITIONAL = (Kind.CALL, Kind.ASSIGN, Kind.RETURN, Kind.MEMBER)


class JavaWriter(JvmWriter):
    new = "new "
    end = ";"

    @answering
    def change_object(self, change: ObjectChange) -> list[Edit]:
        edits = edits_of(super().change_object(change))
        document = change.made.document
        for start, name in _IMPORTED.items():
            if user := next((one for one in edits if re.search(rf"(?<![\w.]){re.escape(start)}", one.text)), None):
                edits += edits_of(self.add_import(document, name, user.why))
        return list(dict.fromkeys(edits))

    def _guard_writer(self, change: ObjectChange) -> GuardWriter:
        return _JavaGuard(change, self)

    def _declared(self, name: str, kind: str, value: str) -> str:
        return f"{kind} {name} = {value};"

    def _declaration(self, name: str, value: str, statement: Node) -> str:
        has_var = _AFTER_JAVA_8.search(statement.document.code.text)
        return self._declared(name, "var" if has_var else "String", value)

    def _spell(self, item: Item, near: Node) -> Parts:
        parts = super()._spell(item, near)
        if isinstance(item, Mapping) and len(item) == 1 and not _AFTER_JAVA_8.search(near.document.code.text):
            return [str(parts[0]).replace("Map.of(", "Collections.singletonMap(", 1)]
        return parts

    def _change_parts(self, change: ObjectChange, changes: Sequence[PartChange]) -> list[Edit]:
        table = change.made
        is_flat = table.kind is Kind.MAP and not any(
            item.text.endswith(")") and item.text[0] != '"' for item in table.children
        )
        if not is_flat or self.sample(change).style is not Style.ITEM:
            return super()._change_parts(change, changes)
        gone = {one.old.node: one.why for one in changes if one.old and one.value is None and one.old.owner is table}
        added = [one for one in changes if not one.old]
        is_overfull = len(table.children) - len(gone) + len(added) > _MOST_FLAT_ENTRIES
        if not is_overfull and not table.form:
            return super()._change_parts(change, changes)
        others = [one for one in changes if one.old and one.old.node not in gone]
        return [*super()._change_parts(change, others), *self._refilled(change, gone, added, is_overfull)]

    def _refilled(
        self, change: ObjectChange, gone: Mapping[Node, str], added: Sequence[PartChange], is_overfull: bool
    ) -> list[Edit]:
        """`Map.of` takes ten entries, and `Map.ofEntries` any number."""
        table, document, items = change.made, change.made.document, change.made.children
        if not table.text.startswith("Map.of("):
            raise CannotWriteError(table, "this table takes no more entries")
        why = " ".join(one.why for one in added)
        kept, edits = [one for one in items if one not in gone], []
        for index, item in enumerate(items):
            if item in gone:
                span = (
                    (item.start, items[index + 1].start)
                    if item.start < kept[-1].start
                    else (items[index - 1].end, item.end)
                )
                edits.append(document.edit(*span, "", gone[item]))
        opening, closing = ("Map.entry(", ")") if is_overfull else ("", "")
        indent = layout.indent_of(kept[-1])
        gap = " " if indent is None else document.code.newline_at(table.start) + indent
        rows = (self.part_text(change, one.name, one.value, self.sample(change)) for one in added)
        new = "".join(f",{gap}{opening}{row}{closing}" for row in rows)
        edits.append(document.edit(kept[-1].end, kept[-1].end, closing + new, why))
        if is_overfull:
            edits.append(document.edit(table.start, table.start + len("Map.of"), "Map.ofEntries", why))
            edits += (document.edit(one.start, one.start, opening, why) for one in kept)
            edits += (document.edit(one.end, one.end, closing, why) for one in kept[:-1])
        return [one for one in edits if one.text or one.start < one.end]


class _JavaGuard(JvmGuard):
    def as_statements(self) -> list[Edit]:
        made, sample = self._change.made, self._sample
        if sample.owner.form == RECEIVER:
            return [
                *self._moved_out(),
                below(sample.owner.children[-1], self._branches("", indent_step(made)), self._why),
            ]
        whole = chain_end(made)
        if (copy := whole.within(Kind.CALL, "arg")) and written_type(copy).endswith("HashMap"):
            whole = copy
        statement = next((one for one in (whole, *whole.ancestors()) if one.within(Kind.BLOCK)), None)
        if not statement or statement.enclosing(Kind.FUNCTION) is not made.enclosing(Kind.FUNCTION):
            raise CannotWriteError(made, NO_PLACE_FOR_A_GUARD)
        target = statement.get("target") if statement.get("value") is whole else None
        if target and target.kind is Kind.NAME:
            declared = made.document.code.slice(statement.start, whole.start)
            copied = self._as_a_hash_map(whole, declared) if whole.kind is Kind.MAP else []
            return [*copied, *self._below_its_statements(target.text, statement)]
        return self._with_a_name(whole, statement)

    def _as_a_hash_map(self, table: Node, declared: str) -> list[Edit]:
        """`Map.of` cannot be changed."""
        if not re.match(r"(?:final )?(?:var |Map<String, ?Object> )", declared):
            raise CannotWriteError(table, "this table cannot be changed once it is made")
        opening = "new HashMap<String, Object>(" if "var " in declared else "new HashMap<>("
        edit = table.document.edit
        return [edit(table.start, table.start, opening, self._why), edit(table.end, table.end, ")", self._why)]

    def _with_a_name(self, whole: Node, statement: Node) -> list[Edit]:
        """The object keeps its place, and the start of its statement moves below the guard."""
        document, indent = statement.document, layout.indent_of(statement)
        scope = whole.function_or_file
        names = ("body", "payload", "requestBody") if self._change.is_plain else ("builder", "paramsBuilder")
        name = _free(names, scope)
        is_always_made = all(one.kind in _UNCONDITIONAL for one in whole.ancestors() if statement.contains(one))
        if indent is None or not name or not is_always_made or not all(whole.contains(one.node) for one in self._olds):
            raise CannotWriteError(whole, NO_PLACE_FOR_A_GUARD)
        edits, lines = self._guard_lines(name, statement)
        opening, closing = ("new HashMap<>(", ")") if whole.kind is Kind.MAP else ("", "")
        newline, start = document.code.newline_at(whole.start), document.code.slice(statement.outer_start, whole.start)
        after = "".join(newline + indent + line for line in [*lines, start + name])
        rest = document.code.utf8[whole.end : statement.end]
        end = whole.end + len(rest) - len(rest.lstrip()) if rest.lstrip().startswith(b".") else whole.end
        return [
            *edits,
            document.edit(statement.outer_start, whole.start, f"{self._type_of(whole)} {name} = {opening}", self._why),
            document.edit(whole.end, end, f"{closing};{after}", self._why),
        ]

    def _type_of(self, whole: Node) -> str:
        if whole.kind is Kind.MAP or written_type(whole).endswith("HashMap"):
            return "Map<String, Object>"
        made = self._change.made.text
        if made.endswith(".builder()") and ".class)" not in whole.text:  # a class for the reply gives another builder
            return made.removesuffix("builder()") + "Builder"
        return written_type(self._change.made) if made.startswith("new ") else "var"


def _free(names: Sequence[str], scope: Node) -> str:
    words = (word for name in names for word in scope.document.around(name, scope))
    taken = {word.name for word in words if word.kind is Kind.NAME}
    return next((name for name in names if name not in taken), "")


WRITER = JavaWriter(
    Idioms(
        pair='"{key}", {value}',
        declaration="var {name} = {value};",
        is_equal="{name}.equals({model})",
        has_camel_case=True,
        import_line="import {};",
        table="Map.of({})",
        row='"{key}", {value}',
        choice="{test} ? {yes} : {no}",
        remove='{object}.remove("{key}");',
    )
)
