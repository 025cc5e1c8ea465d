"""Write the options in a properties or YAML file, where each has a line of its own."""

import re

from rewriters.languages.editing import layout
from rewriters.languages.editing.changes import Keep, Spelled
from rewriters.languages.editing.text_writer import line_below
from rewriters.languages.editing.writer import CannotWriteError, answering
from rewriters.languages.parts import Part
from rewriters.languages.writers.changes import ObjectChange, PartChange
from rewriters.languages.writers.idioms import Idioms
from rewriters.languages.writers.objects import ObjectWriter
from rewriters.source import Edit


class SettingsWriter(ObjectWriter):
    @answering
    def change_object(self, change: ObjectChange) -> list[Edit]:
        if any(one.models for one in change.changes):
            raise CannotWriteError(change.made, "a settings file cannot hold a condition")
        edits = [edit for one in change.changes if one.old for edit in self._changed(change, one.old, one)]
        added = [one for one in change.changes if not one.old]
        return [*edits, self._added(change, added)] if added else edits

    def _changed(self, change: ObjectChange, old: Part, new: PartChange) -> list[Edit]:
        document = old.node.document
        if new.value is None:
            return [_without_its_line(old, change, new.why)]
        edits = [document.edit(*old.key, _key_like(new.name, [old]), new.why)] if new.name != old.name else []
        if old.value and not isinstance(new.value, Keep):
            if "${" in old.value.text:
                raise CannotWriteError(old.value, "the value comes from a placeholder")
            edits.append(document.edit(*old.value.inner, _value_text(new), new.why))
        return edits

    def _added(self, change: ObjectChange, added: list[PartChange]) -> Edit:
        """Below the last of the model's neighbours that stays."""
        model, code = self.sample(change), change.made.document.code
        gone = [one.old for one in change.changes if one.value is None]
        beside = [one for one in change.parts if one.owner is model.owner and one not in gone]
        last = [one for one in beside if _prefix(one) == _prefix(model)][-1].node
        why = " ".join(dict.fromkeys(one.why for one in added))
        sign = code.slice(model.key[1], model.value.outer_start) if model.value else ""
        sign = re.sub(r"\s{2,}", " ", sign.replace("\\", ""))
        lines = [f"{_prefix(model)}{_key_like(one.name, beside)}{sign}{_value_text(one)}" for one in added]
        if layout.has_brackets(model.owner):
            return last.document.edit(last.end, last.end, "".join(f", {line}" for line in lines), why)
        indent = " " * len(layout.line_before(model.node))
        return line_below(last, code.newline_at(last.end).join(indent + line for line in lines), why)


def _without_its_line(old: Part, change: ObjectChange, why: str) -> Edit:
    node, code = old.node, old.node.document.code
    gone = [one.old.node for one in change.changes if one.old and one.value is None]
    if layout.indent_of(node) is None or layout.has_brackets(old.owner):
        raise CannotWriteError(node, "the key shares its line with another")
    # Spring reads a heading with nothing under it as an empty text, which it cannot bind to options.
    while node.parent and (heading := node.parent.parent) and heading.get("key") and node.document.language == "yaml":
        if any(one not in gone for one in node.parent.children):
            break
        node = heading
        gone.append(heading)
    start, end = code.line_span(code.line(node.start))[0], layout.end_of_line(node)
    after = re.compile(rb"\r?\n").match(code.utf8, end)
    if after:
        return node.document.edit(start, after.end(), "", why)
    return node.document.edit(start, end, "", why)


def _prefix(part: Part) -> str:
    """What its own line has of the key before the option's name."""
    return part.node.document.code.slice(part.node.start, part.key[0])


def _key_like(name: str, others: list[Part]) -> str:
    first, *rest = name.split("_")
    if any(re.search("[a-z][A-Z]", one.written_key) for one in others):
        return first + "".join(word.title() for word in rest)
    return name if any("_" in one.written_key for one in others) else name.replace("_", "-")


def _value_text(change: PartChange) -> str:
    return change.value.text.strip('"') if isinstance(change.value, Spelled) else str(change.value)


WRITER = SettingsWriter(Idioms(pair="", declaration=""))
