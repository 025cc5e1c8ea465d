"""What Ruby and PHP share: a request is a plain table, or a chain of calls that takes one."""

from dataclasses import replace

from rewriters.languages.editing import layout
from rewriters.languages.editing.changes import Keep, Spelled
from rewriters.languages.editing.writer import CannotWriteError, answering, edits_of
from rewriters.languages.parts import Style, wire_name
from rewriters.languages.writers.changes import ObjectChange, PartChange
from rewriters.languages.writers.objects import ObjectWriter, joined_insertions
from rewriters.source import Edit


class TableWriter(ObjectWriter):
    arrow = "."  # what stands between an object and its method

    @answering
    def change_object(self, change: ObjectChange) -> list[Edit]:
        """A link cannot be left out for some models, so its value is what a guard makes conditional."""
        methods = {wire_name(method): method for method in change.links}
        new_links = [one for one in change.changes if not one.old and one.name in methods]
        rest = [self._unguarded(change, one) for one in change.changes if one not in new_links]
        written = self._change_table(replace(change, changes=rest, unset="")) if rest else []
        for name in dict.fromkeys(one.name for one in new_links):
            written.append(self._new_link(change, methods[name], [one for one in new_links if one.name == name]))
        return joined_insertions(written)

    def _change_table(self, change: ObjectChange) -> list[Edit]:
        return edits_of(super().change_object(change))

    def _unguarded(self, change: ObjectChange, one: PartChange) -> PartChange:
        if not one.models or not one.old or one.old.style is Style.ITEM or not one.old.value or not change.links:
            return one
        near = one.old.node
        new = change.unset if one.value is None else self._item_text(one.value, near)
        test = self.test_text(change.model, one.models, near)
        value = self.idioms.choice.format(test=test, yes=new, no=self._item_text(Keep(one.old.value), near))
        return replace(one, value=Spelled(value), models=())

    def _new_link(self, change: ObjectChange, method: str, additions: list[PartChange]) -> Edit:
        """It follows the call that names the model, on its own line if the next link has one."""
        made = change.made
        if not layout.has_brackets(made):
            raise CannotWriteError(made, "a call without brackets cannot be chained")
        following = made.document.code.slice(made.outer_end, len(made.document.code.utf8))
        rest = following.lstrip()
        gap = following[: len(following) - len(rest)] if rest.startswith(self.arrow) else ""
        link = f"{gap}{self.arrow}{method}({self._arguments(change, additions)})"
        return made.document.edit(made.outer_end, made.outer_end, link, " ".join(one.why for one in additions))

    def _arguments(self, change: ObjectChange, additions: list[PartChange]) -> str:
        """One link takes all the keys, since a second would replace the first."""
        made, models, value = change.made, additions[0].models, additions[0].value
        tables = [one.value for one in additions if isinstance(one.value, dict)]
        if not tables and not models and value is not None:
            return self._item_text(value, made)
        if len(tables) < len(additions) or any(one.models != models for one in additions):
            raise CannotWriteError(made, "these options cannot be given in one call")
        table = self._item_text({key: value for own in tables for key, value in own.items()}, made)
        if models:
            test, empty = self.test_text(change.model, models, made), self._item_text({}, made).replace(" ", "")
            table = self.idioms.choice.format(test=test, yes=table, no=empty)
        return self._as_arguments(table, bool(models))

    def _as_arguments(self, table: str, is_conditional: bool) -> str:
        return table
