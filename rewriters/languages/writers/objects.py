"""Change the parts of an object. A new part is spelled like one that the object has, in any language."""

import re
from collections.abc import Mapping, Sequence

from rewriters.languages.document import Document
from rewriters.languages.editing import layout, statements
from rewriters.languages.editing.changes import Add, Change, Copy, IsOneOf, Item, Keep, Remove, Spelled, Value
from rewriters.languages.editing.text_writer import Parts, TextWriter, line_below
from rewriters.languages.editing.writer import CannotWriteError, answering, edits_of
from rewriters.languages.nodes import Kind, Node
from rewriters.languages.parts import Part, Style
from rewriters.languages.writers.changes import ObjectChange, PartChange
from rewriters.languages.writers.guards import GuardWriter
from rewriters.languages.writers.idioms import Idioms
from rewriters.source import Edit


class ObjectWriter(TextWriter):
    def __init__(self, idioms: Idioms) -> None:
        self.idioms = idioms

    @answering
    def change_object(self, change: ObjectChange) -> list[Edit]:
        for_all = [one for one in change.changes if not one.models]
        if len(for_all) == len(change.changes):
            return self._change_parts(change, for_all)
        guard = self._guard_writer(change)
        if instead := guard.as_values() or guard.as_a_spread():
            return self._change_parts(change, [*for_all, *instead])
        return [*self._change_parts(change, for_all), *guard.as_statements()]

    def _guard_writer(self, change: ObjectChange) -> GuardWriter:
        return GuardWriter(change, self.idioms, self)

    @answering
    def add_import(self, document: Document, name: str, why: str) -> list[Edit]:
        """In order among the imports that the file has."""
        line, code = self.idioms.import_line.format(name), document.code
        start = re.escape(self.idioms.import_line.partition("{")[0]).encode()
        found = list(re.finditer(rb"(?m)^%s[^\r\n]*" % start, code.utf8))
        if not self.idioms.import_line:
            raise CannotWriteError(document.root, "there is no place here for an import")
        if self._is_imported(document, name):
            return []
        if not found:
            package = re.search(rb"(?m)^package [^\r\n]*\s*", code.utf8)
            first = package.end() if package else 0
            return [document.edit(first, first, line + code.newline_at(first) * 2, why)]
        later = next((one for one in found if one[0].decode(errors="replace") > line), None)
        if later:
            return [document.edit(later.start(), later.start(), line + code.newline_at(later.start()), why)]
        return [line_below(document.at(found[-1].start()), line, why)]

    def _is_imported(self, document: Document, name: str) -> bool:
        package, _, _ = name.rpartition(".")
        return any(document.holds(self.idioms.import_line.format(one)) for one in (name, f"{package}.*"))

    def _change_parts(self, change: ObjectChange, changes: Sequence[PartChange]) -> list[Edit]:
        edits: list[Edit] = []
        items: list[Change] = []
        for one in changes:
            if one.old and one.value is None and one.old.style is Style.ITEM:
                items.append(Remove(one.old.node, one.why))
            elif one.old and one.value is None:
                edits += self._remove_part(one.old, one.why, changes)
            elif one.old and one.value is not None:
                edits += self._alter_part(change, one.old, one.name, one.value, one.why)
            elif one.value is not None:
                self._add_part(change, one, edits, items)
        written = edits_of(self.change_items(items))
        return [*joined_insertions(edits), *written]

    def _alter_part(self, change: ObjectChange, old: Part, name: str, value: Value, why: str) -> list[Edit]:
        document, is_kept = old.node.document, isinstance(value, Keep) and value.node is old.value
        if old.key[0] == old.key[1] and old.node.kind is Kind.PAIR:  # a shorthand is written out
            return [document.edit(*old.node.outer, self.part_text(change, name, value, self.sample(change)), why)]
        if name != old.name and old.key[0] == old.key[1]:
            raise CannotWriteError(old.node, "the value is given by its position")
        edits = [document.edit(*old.key, self.key_text(change, name, old), why)] if name != old.name else []
        return edits if is_kept or not old.value else [*edits, *self._replace(old.value, old.value.outer, value, why)]

    def _add_part(self, change: ObjectChange, new: PartChange, edits: list[Edit], items: list[Change]) -> None:
        sample = self.sample(change)
        document, alike = sample.node.document, [one for one in change.parts if _stand_together(one, sample)]
        text = self.part_text(change, new.name, new.value, sample) if new.name else self.value_text(new.value, sample)
        last = alike[-1].node
        if sample.style is Style.STATEMENT:
            edits.append(line_below(last, f"{layout.indent_of(last) or ''}{text}", new.why))
        elif sample.style is Style.LINK:
            ends_its_line = document.code.slice(last.end, layout.end_of_line(last)).lstrip().startswith(("//", "#"))
            end = layout.end_of_line(last) if ends_its_line and "\n" in text else last.end
            edits.append(document.edit(end, end, text, new.why))
        elif rest := _item_that_follows(change, sample, last):
            indent = layout.indent_of(rest)
            gap = " " if indent is None else document.code.newline_at(rest.start) + indent
            edits.append(document.edit(rest.outer_start, rest.outer_start, f"{text},{gap}", new.why))
        else:
            items.append(Add(sample.owner, Spelled(text), new.why))

    def _remove_part(self, old: Part, why: str, changes: Sequence[PartChange]) -> list[Edit]:
        document, node = old.node.document, old.node
        if old.style is Style.LINK:
            start, rest = _link_start(old), document.code.slice(node.end, layout.end_of_line(node))
            if rest.lstrip().startswith(("//", "#")) and "\n" in (link := document.code.slice(start, node.end)):
                return [document.edit(node.end - len(link.lstrip().encode()), node.end + _spaces(rest), "", why)]
            return [document.edit(start, node.end, "", why)]
        gone = [one.old.node for one in changes if one.old and one.value is None]
        whole = statements.whole_statement(node, gone, lambda test: True)
        if not whole or not (edit := statements.remove(whole, why)):
            raise CannotWriteError(node, "the statement cannot be taken out by itself")
        return [edit]

    def sample(self, change: ObjectChange) -> Part:
        """The part that a new one is spelled like, and stands beside: the model's, if that has a key."""
        given = [one for one in change.parts if one.value]
        written = [one for one in given if one.value is not one.node or one.style is Style.ITEM]
        first = next((one for one in written if one.name.startswith("model")), next(iter(written), None))
        if not first:
            raise CannotWriteError(change.made, "the object has no named part to put another beside")
        return next(
            (one for one in (first, *written) if one.key[0] < one.key[1] and _stand_together(one, first)), first
        )

    def part_text(self, change: ObjectChange, name: str, value: "Value | None", sample: Part) -> str:
        key, text = self.key_text(change, name, sample), self.value_text(value, sample)
        if sample.key[0] == sample.key[1] or not sample.value:
            return self.idioms.pair.format(key=key, value=text)
        code, (start, end) = sample.node.document.code, sample.node.outer
        start, end = (_link_start(sample), sample.node.end) if sample.style is Style.LINK else (start, end)
        between = re.sub(r"\s+", " ", code.slice(sample.key[1], sample.value.outer_start)).replace("( ", "(")
        after = code.slice(sample.value.outer_end, end).lstrip()
        return f"{code.slice(start, sample.key[0])}{key}{between}{text}{' ' * after.startswith('}')}{after}"

    def key_text(self, change: ObjectChange, name: str, sample: Part) -> str:
        if change.is_plain or sample.is_quoted:
            return name
        first, *rest = name.split("_")
        words = "".join(word.title() for word in rest)
        if sample.verb[-1:].isalpha() or sample.written_key[:1].isupper():
            return f"{sample.verb}{first.title()}{words}"
        return sample.verb + (first + words if self.idioms.has_camel_case else name)

    def value_text(self, value: "Value | None", sample: Part) -> str:
        return "" if value is None else self._item_text(value, sample.node)

    def _spell(self, item: Item, near: Node) -> Parts:
        if isinstance(item, IsOneOf):
            return [self.test_text(self._item_text(item.subject, near), item.texts, near)]
        if isinstance(item, Mapping):
            if not self.idioms.table:
                raise CannotWriteError(near, "a table cannot be written here")
            rows = (self.idioms.row.format(key=key, value=self._item_text(one, near)) for key, one in item.items())
            return [self.idioms.table.format(", ".join(rows))]
        if isinstance(item, str) and not self.idioms.has_single_quotes:
            return [layout.quoted(item, '"')]
        return super()._spell(item, near)

    def test_text(self, model: str, names: Sequence[str], near: Node) -> str:
        tests = (self.idioms.is_equal.format(model=model, name=self._item_text(name, near)) for name in names)
        return " || ".join(tests)

    def model_text(self, model: Node) -> str:
        return model.text

    def _add_prefixes(self, test: Node, given: Node, prefixes: Sequence[str], why: str) -> list[Edit]:
        if given.kind is not Kind.STRING or not test.parent:
            return super()._add_prefixes(test, given, prefixes, why)
        parent, document = test.parent, test.document
        next_or = re.compile(rb"\s*\|\|\s*").match(document.code.utf8, test.end)
        joint = next_or[0].decode() if next_or else " || "
        more = "".join(joint + Copy(test, [(*given.inner, prefix)]).text for prefix in prefixes)
        is_an_and = parent.kind is Kind.CHOICE and parent.form != "fallback" and "&&" in parent.text.partition("{")[0]
        is_whole = parent.kind in (Kind.ASSIGN, Kind.RETURN, Kind.BLOCK, Kind.CHOICE) or parent.name == "if_statement"
        if is_whole and not is_an_and:
            return [document.edit(test.end, test.end, more, why)]
        return [document.edit(test.start, test.start, "(", why), document.edit(test.end, test.end, f"{more})", why)]

    def variable_text(self, name: str) -> str:
        return self.idioms.sigil + name

    def _use_variable(self, expression: Node, name: str, why: str) -> Edit:
        return super()._use_variable(expression, self.variable_text(name), why)

    def _declaration(self, name: str, value: str, statement: Node) -> str:
        return self.idioms.declaration.format(name=name, value=value)


def _item_that_follows(change: ObjectChange, sample: Part, last: Node) -> Node | None:
    """None if a new item can simply go last. Defaults and blocks stay there."""
    first, final = layout.items_of(sample.owner)[0], layout.items_of(sample.owner)[-1]
    if change.new_parts_go_first:
        return first
    return final if final.kind is not Kind.PAIR and final.start > last.start else None


def _stand_together(part: Part, sample: Part) -> bool:
    if part.style is not sample.style:
        return False
    if part.style is Style.LINK:
        return part.node.start == sample.node.start and part.node.document is sample.node.document
    return part.node.parent is sample.node.parent


def _link_start(link: Part) -> int:
    """Where the white space before it starts, after any comment on the line above."""
    code = link.node.document.code
    before = code.utf8[link.owner.outer_end : link.key[0]]
    breaks = list(re.finditer(rb"\r?\n", before))
    return link.owner.outer_end + (breaks[-1].start() if breaks else 0)


def _spaces(text: str) -> int:
    return len(text) - len(text.lstrip())


def joined_insertions(edits: Sequence[Edit]) -> list[Edit]:
    """Two insertions at one place would have no order."""
    joined: dict[tuple[int, int], Edit] = {}
    for edit in edits:
        earlier = joined.get((edit.start, edit.end))
        is_second = earlier is not None and edit.start == edit.end
        text, why = (
            (earlier.text + edit.text, f"{earlier.why} {edit.why}") if earlier and is_second else (edit.text, edit.why)
        )
        joined[edit.start, edit.end] = Edit(edit.path, edit.start, edit.end, text, why)
    return list(joined.values())
