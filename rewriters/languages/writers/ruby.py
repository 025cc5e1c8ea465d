"""Write Ruby."""

from collections.abc import Sequence
from dataclasses import replace

from rewriters.languages.editing import layout
from rewriters.languages.editing.changes import Add, Change, Remove
from rewriters.languages.editing.writer import answering, edits_of
from rewriters.languages.nodes import UNBRACKETED, Kind, Node
from rewriters.languages.parts import Part, Style
from rewriters.languages.writers.changes import ObjectChange, PartChange
from rewriters.languages.writers.guards import GuardWriter
from rewriters.languages.writers.idioms import Idioms
from rewriters.languages.writers.tables import TableWriter
from rewriters.source import Edit


class RubyWriter(TableWriter):
    def _guard_writer(self, change: ObjectChange) -> GuardWriter:
        """A symbol and a string are different keys, so a statement has the kind that the hash has."""
        key = _key_like(self.sample(change))
        idioms = replace(self.idioms, put=f"{{object}}[{key}] = {{value}}", remove=f"{{object}}.delete({key})")
        return GuardWriter(change, idioms, self)

    def _as_arguments(self, table: str, is_conditional: bool) -> str:
        return self.idioms.spread.format(table) if is_conditional else table[1:-1].strip()

    def _add_prefixes(self, test: Node, given: Node, prefixes: Sequence[str], why: str) -> list[Edit]:
        last = given.children[-1] if given.kind is Kind.LIST else given
        more = "".join(f", {self._item_text(prefix, last)}" for prefix in prefixes)
        return [test.document.edit(last.outer_end, last.outer_end, more, why)]

    def _remove_part(self, old: Part, why: str, changes: Sequence[PartChange]) -> list[Edit]:
        """In `body[:temperature] = heat if heat`, the condition goes too."""
        modifier = old.node.within(Kind.CHOICE, "option") if old.style is Style.STATEMENT else None
        if modifier and modifier.start == old.node.start:
            old = replace(old, node=modifier)
        return super()._remove_part(old, why, changes)

    @answering
    def change_items(self, changes: Sequence[Change]) -> list[Edit]:
        gone = {one.item: one.why for one in changes if isinstance(one, Remove) and _is_unbracketed(one.item.parent)}
        others = [one for one in changes if not (isinstance(one, Remove) and one.item in gone)]
        written = edits_of(super().change_items(others))
        return [*written, *(_without(item, why, list(gone)) for item, why in gone.items())]

    def _add_without_brackets(self, change: Add) -> Edit:
        if not _is_unbracketed(change.container):
            return super()._add_without_brackets(change)
        last = layout.items_of(change.container)[-1]
        indent = layout.indent_of(last)
        gap = " " if indent is None else last.document.code.newline_at(last.start) + indent
        text = f",{gap}{self._item_text(change.item, change.container)}"
        return last.document.edit(last.outer_end, last.outer_end, text, change.why)


def _key_like(sample: Part) -> str:
    code = sample.node.document.code.utf8
    start, end = sample.key
    is_a_string = sample.is_quoted and code[end + 1 : end + 2] != b":" and code[start - 2 : start - 1] != b":"
    quote = code[end : end + 1].decode()
    return f"{quote}{{key}}{quote}" if is_a_string else ":{key}"


def _is_unbracketed(container: Node | None) -> bool:
    return container is not None and container.form == UNBRACKETED


def _without(item: Node, why: str, gone: list[Node]) -> Edit:
    """An item goes with the comma before it, or with the one after it if no item stays before it."""
    items = layout.items_of(item.parent or item)
    index = items.index(item)
    if all(one in gone for one in items[:index]):
        return item.document.edit(item.outer_start, items[index + 1].outer_start, "", why)
    return item.document.edit(items[index - 1].outer_end, item.outer_end, "", why)


WRITER = RubyWriter(
    Idioms(
        pair="{key}: {value}",
        declaration="{name} = {value}",
        indent="  ",
        has_single_quotes=True,
        table="{{ {} }}",
        row="{key}: {value}",
        choice="{test} ? {yes} : {no}",
        spread="**({})",
        condition=("if {}", "end"),
    )
)
