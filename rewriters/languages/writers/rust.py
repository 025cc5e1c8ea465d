"""Write Rust."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from registry.patterns import lazy_pattern
from registry.request_types import request_types
from rewriters.languages.document import Document
from rewriters.languages.editing import layout, statements
from rewriters.languages.editing.changes import Keep, Spelled, Value
from rewriters.languages.editing.writer import answering, edits_of
from rewriters.languages.nodes import Kind, Node
from rewriters.languages.parts import Part, Style
from rewriters.languages.writers import rust_uses
from rewriters.languages.writers.changes import ObjectChange, PartChange
from rewriters.languages.writers.idioms import Idioms
from rewriters.languages.writers.objects import ObjectWriter
from rewriters.languages.writers.rust_guards import RustGuardWriter, struct_lines
from rewriters.source import Edit

_PATH_OF_A_TYPE = lazy_pattern(r"([a-z_]+(?:::[a-z_]+)*)::([A-Z]\w*)")
_A_PLACE = lazy_pattern(r"&?[\w.:]+(?:\.as_str\(\))?")
_LOOKED_UP = "tokenizer_model"


class RustWriter(ObjectWriter):
    @answering
    def change_object(self, change: ObjectChange) -> list[Edit]:
        change, imports = _with_short_paths(change)
        guarded = [one for one in change.changes if one.models]
        if guarded and change.model:  # the application's own type, whose fields get conditional values
            return edits_of(super().change_object(change))
        for_all = [fitted for one in change.changes if not one.models for fitted in self._fitted(change, one)]
        edits = self._change_parts(change, for_all)
        return [*imports, *(RustGuardWriter(change, self.idioms, self).beside(edits) if guarded else edits)]

    def part_text(self, change: ObjectChange, name: str, value: "Value | None", sample: Part) -> str:
        text = super().part_text(change, name, value, sample)
        code = sample.node.document.code
        line = code.slice(*code.line_span(code.line(sample.key[0])))
        indent = line[: len(line) - len(line.lstrip())]
        return (code.newline_at(sample.key[0]) + indent).join(struct_lines(text))

    def _fitted(self, change: ObjectChange, one: PartChange) -> Iterator[PartChange]:
        """A struct has each field once, as an `Option`, and can leave one out only if it ends with `..`."""
        if change.is_plain or change.unset != "None":
            yield one
            return
        like = one.old or self.sample(change)
        if isinstance(one.value, Spelled) and like.node.kind is not Kind.CALL and _needs_a_some(one.value.text):
            one = replace(one, value=Spelled(f"Some({one.value.text})"))
        if like.style is not Style.ITEM:
            yield one
            return
        is_another_field = not one.old or one.old.name != one.name
        if is_another_field and (present := _item_named(change, one.name)):
            value = Spelled(self._item_text(one.value, like.node)) if isinstance(one.value, Keep) else one.value
            yield replace(one, old=present, value=value)
            if not one.old:
                return
            one = replace(one, name=one.old.name, value=None)
        has_a_rest = any(item.kind is Kind.SPREAD for item in change.made.children)
        yield replace(one, value=Spelled("None")) if one.value is None and not has_a_rest else one


def stand_in(model: Node, names: Sequence[str], other: str, why: str) -> list[Edit]:
    """Give a call `other` in place of these models. No edits unless `model` can be read above its statement."""
    document, statement = model.document, statements.statement_around(model)
    written, indent = document.code.slice(*model.outer), layout.indent_of(statement) if statement else None
    if not statement or indent is None or not _A_PLACE.fullmatch(written):
        return []
    if re.search(r"[{|]", document.code.slice(statement.outer_start, model.outer_start)):
        return []  # a block or a closure may bind the name
    test = " || ".join(f'{written.removeprefix("&")} == "{name}"' for name in names)
    lines = [f"let {_LOOKED_UP} = if {test} {{", f'    "{other}"', "} else {", f"    {written}", "};"]
    start, newline = statement.outer_start, document.code.newline_at(statement.start)
    above = "".join(line + newline + indent for line in lines)
    return [document.edit(start, start, above, why), document.edit(*model.outer, _LOOKED_UP, why)]


def _needs_a_some(value: str) -> bool:
    return value != "None" and not value.startswith("Some(")


def _item_named(change: ObjectChange, name: str) -> Part | None:
    return next((one for one in change.parts if one.name == name and one.style is Style.ITEM), None)


def _with_short_paths(change: ObjectChange) -> tuple[ObjectChange, list[Edit]]:
    """A library's row spells a type with its whole path. That is left as it is where no `use` can be added."""
    spelled = {one: one.value.text for one in change.changes if isinstance(one.value, Spelled) and not change.model}
    found = [match for text in spelled.values() for match in _PATH_OF_A_TYPE.finditer(text)]
    why, edits = " ".join(one.why for one in spelled), []
    for module in dict.fromkeys(match[1] for match in found):
        names = list({match[2] for match in found if match[1] == module})
        if any(_has_a_rival(module, name, change.made.document) for name in names):
            continue
        if (added := rust_uses.imported(module, names, change.made, why)) is not None:
            spelled = {one: text.replace(f"{module}::", "") for one, text in spelled.items()}
            edits += added
    changes = [
        replace(one, value=Spelled(spelled[one])) if isinstance(one.value, Spelled) and one in spelled else one
        for one in change.changes
    ]
    return replace(change, changes=changes), edits


def _has_a_rival(module: str, name: str, document: Document) -> bool:
    """Another fix may bring the name in from another module. The first that the rows list gets the `use`."""
    spellings = (text for form in request_types(document.ecosystem) for text in form.library.values.values())
    paths = (match for text in spellings for match in _PATH_OF_A_TYPE.finditer(text))
    modules = list(dict.fromkeys(match[1] for match in paths if match[2] == name))
    earlier = modules[: modules.index(module)] if module in modules else []
    return any(document.holds(f"{one.rpartition('::')[2]}::") for one in earlier)


WRITER = RustWriter(
    Idioms(
        pair="{key}: {value}",
        declaration="let {name} = {value};",
        indent="    ",
        tests_the_request=True,
        table="{{ {} }}",
        row='"{key}": {value}',
        choice="if {test} {{ {yes} }} else {{ {no} }}",
        condition=("if {} {{", "}"),
    )
)
