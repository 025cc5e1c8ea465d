"""Write Go. What depends on all of a file's edits together, such as its alignment, is left to `tidying/`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rewriters.languages import parts
from rewriters.languages.editing import statements
from rewriters.languages.editing.changes import Spelled
from rewriters.languages.editing.writer import CannotWriteError, answering, edits_of
from rewriters.languages.nodes import Kind, Node
from rewriters.languages.parts import Part
from rewriters.languages.writers import go_imports
from rewriters.languages.writers.changes import ObjectChange, PartChange
from rewriters.languages.writers.go_guards import GoGuardWriter
from rewriters.languages.writers.guards import GuardWriter
from rewriters.languages.writers.idioms import Idioms
from rewriters.languages.writers.objects import ObjectWriter
from rewriters.source import Edit

IDIOMS = Idioms(
    pair="{key}: {value}",
    declaration="{name} := {value}",
    table="map[string]any{{{}}}",
    row='"{key}": {value}',
    condition=("if {} {{", "}"),
    put='{object}["{key}"] = {value}',
    remove='delete({object}, "{key}")',
    set_field="{object}.{key} = {value}",
)


class GoWriter(ObjectWriter):
    @answering
    def change_object(self, change: ObjectChange) -> list[Edit]:
        change = replace(change, changes=[_as_this_file_spells(one, change) for one in change.changes])
        change = replace(change, changes=[_in_place_of_nil(one, change) for one in change.changes])
        if change.is_plain and not re.search(r"\](?:any|interface ?\{\})", _type_of(change.made)):
            _refuse_other_types(change)
        if any(one.old and _is_appended(one.old) and one.value is None for one in change.changes):
            raise CannotWriteError(change.made, "the option is added to a list in a statement of its own")
        if change.made.kind is Kind.MAP and change.made.text.endswith("{}") and not change.parts:
            return self._fill(change)
        return [*edits_of(super().change_object(change)), *self._renamed_reads(change)]

    def _renamed_reads(self, change: ObjectChange) -> Iterator[Edit]:
        """Code that reads a field back has to find its value under the new name."""
        renamed = {one.old.name: one for one in change.changes if one.old and one.name != one.old.name}
        for old_name, one in renamed.items():
            for read in (read for read in change.reads if parts.wire_name(read.name) == old_name):
                if one.models:
                    raise CannotWriteError(read, "the field is read where it would be empty for some models")
                start, end = key.inner if (key := read.get("key")) else (read.end - len(read.name), read.end)
                yield read.document.edit(start, end, self.key_text(change, one.name, self.sample(change)), one.why)

    def _remove_part(self, old: Part, why: str, changes: Sequence[PartChange]) -> list[Edit]:
        """`if value, ok := table[key]; ok { request.Field = value }` goes as a whole."""
        block = old.node.within(Kind.BLOCK)
        test = block.parent if block and len(block.children) == 1 else None
        whole = test.within(Kind.BLOCK) if test and len(test.children) == 2 else None
        is_pure = whole is not None and whole.form == "if" and all(one.kind is not Kind.CALL for one in whole.walk())
        edit = statements.remove(whole, why) if whole and is_pure else None
        return [edit] if edit else super()._remove_part(old, why, changes)

    def _fill(self, change: ObjectChange) -> list[Edit]:
        """An empty literal has no part to spell a new one like."""
        made = change.made
        if any(one.models for one in change.changes):
            return self._guard_writer(change).as_statements()
        sample = self.sample(change)
        items = (
            f"{self.key_text(change, one.name, sample)}: {self.value_text(one.value, sample)}" for one in change.changes
        )
        return [made.document.edit(made.end - 1, made.end - 1, ", ".join(items), change.changes[0].why)]

    def _guard_writer(self, change: ObjectChange) -> GuardWriter:
        return GoGuardWriter(change, self.idioms, self)

    def sample(self, change: ObjectChange) -> Part:
        made = change.made
        nothing = Part("", made, made, (made.start, made.start), None, parts.Style.ITEM)
        return super().sample(change) if change.parts else nothing

    def key_text(self, change: ObjectChange, name: str, sample: Part) -> str:
        return name if change.is_plain else sample.verb + name.title().replace("_", "")

    def model_text(self, model: Node) -> str:
        """The reader sees through `*model`, which the compiler does not, and through `strings.TrimSpace`."""
        while (outer := model.within(Kind.CHOICE)) and outer.text.startswith("strings."):
            model = outer
        return model.document.code.slice(*model.outer).removeprefix("&")


def _as_this_file_spells(one: PartChange, change: ObjectChange) -> PartChange:
    if not isinstance(one.value, Spelled):
        return one
    return replace(one, value=Spelled(go_imports.with_aliases(one.value.text.replace("{ }", "{}"), change.made)))


def _in_place_of_nil(one: PartChange, change: ObjectChange) -> PartChange:
    """An object that is out of sight cannot be added to, but a new one can replace `nil`."""
    old = next((part for part in change.parts if part.name == one.name), None)
    if one.old or not old or not old.value or not isinstance(one.value, Spelled) or "{" not in one.value.text:
        return one
    if old.value.text != "nil":
        raise CannotWriteError(old.node, "the object that would hold it is made out of sight")
    return replace(one, old=old)


def _type_of(made: Node) -> str:
    """A literal with a named type, such as `gin.H`, or with none, is taken to hold anything."""
    return made.text.split("\n")[0] if made.text.startswith("map[") else "]any"


def _refuse_other_types(change: ObjectChange) -> None:
    if any(isinstance(one.value, dict | int | float) for one in change.changes):
        raise CannotWriteError(change.made, "the map holds values of one type only")


def _is_appended(option: Part) -> bool:
    return option.owner.kind is Kind.CALL and option.owner.text.startswith("append(")


WRITER = GoWriter(IDIOMS)
