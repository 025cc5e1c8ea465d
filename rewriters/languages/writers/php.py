"""Write PHP. A guard spreads no array, since a spread with string keys needs PHP 8.1."""

from dataclasses import replace

from rewriters.languages.editing import layout
from rewriters.languages.editing.changes import Spelled
from rewriters.languages.editing.writer import NO_PLACE_FOR_A_GUARD, CannotWriteError
from rewriters.languages.nodes import Kind, Node
from rewriters.languages.writers.changes import ObjectChange
from rewriters.languages.writers.guards import GuardWriter
from rewriters.languages.writers.idioms import Idioms
from rewriters.languages.writers.tables import TableWriter
from rewriters.source import Edit


class PhpWriter(TableWriter):
    arrow = "->"

    def _guard_writer(self, change: ObjectChange) -> GuardWriter:
        quote = layout.quote_near(self.sample(change).node)
        put, remove = (template.replace("'", quote) for template in (self.idioms.put, self.idioms.remove))
        return GuardWriter(change, replace(self.idioms, put=put, remove=remove), self)

    def _change_table(self, change: ObjectChange) -> list[Edit]:
        """An array that is a variable's whole value gets an `if`. Any other is merged where it stands."""
        made, for_all = change.made, [one for one in change.changes if not one.models]
        if len(for_all) == len(change.changes) or made.within(Kind.ASSIGN, "value"):
            return super()._change_table(change)
        instead = GuardWriter(change, replace(self.idioms, spread="{}"), self).as_a_spread()
        if made.kind is not Kind.MAP or not instead or not isinstance(choice := instead[-1].value, Spelled):
            raise CannotWriteError(made, NO_PLACE_FOR_A_GUARD)
        return [*self._change_parts(change, [*for_all, *instead[:-1]]), *_merged(made, choice.text, instead[-1].why)]


def _merged(array: Node, other: str, why: str) -> list[Edit]:
    document, call = array.document, array.within(Kind.CALL, "arg")
    if call and call.text.startswith("array_merge("):
        return [document.edit(array.end, array.end, f", {other}", why)]
    return [
        document.edit(array.start, array.start, "array_merge(", why),
        document.edit(array.end, array.end, f", {other})", why),
    ]


WRITER = PhpWriter(
    Idioms(
        pair="'{key}' => {value}",
        declaration="${name} = {value};",
        is_equal="{model} === {name}",
        has_single_quotes=True,
        indent="    ",
        sigil="$",
        table="[{}]",
        row="'{key}' => {value}",
        choice="{test} ? {yes} : {no}",
        put="{object}['{key}'] = {value};",
        remove="unset({object}['{key}']);",
    )
)
