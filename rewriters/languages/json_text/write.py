"""Change the items of JSON text. What is new is escaped and laid out like the key that it stands before."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import cast

from registry.patterns import lazy_pattern
from rewriters.languages.editing import layout
from rewriters.languages.editing.changes import Keep, Remove, Value
from rewriters.languages.editing.text_writer import TextWriter
from rewriters.languages.editing.writer import CannotWriteError, answering, edits_of
from rewriters.languages.json_text.characters import HOLE, Character, Quoting, new_characters, text_of
from rewriters.languages.json_text.guards import TextGuard
from rewriters.languages.json_text.read import TextNode
from rewriters.languages.nodes import Kind, Node
from rewriters.languages.writers.changes import ObjectChange, PartChange
from rewriters.source import Edit

_KEPT = "\1"  # stands for a value that is already written
_COMMA = lazy_pattern(r"\s*,(?:\s|\\n)*")
_LAST_COMMA = lazy_pattern(r"\s*,(?:\s|\\n)*\Z")
_COLON = lazy_pattern(r"\s*:\s*")
# A comma, and the way to the next key: white space, or the end of one string and the start of one like it.
_SEPARATOR = lazy_pattern(r""",(?:\s|\\[nt\s])*(?:(["'`])\s*[+.\\]?\s*[$@f]*\1(?:\s|\\[nt])*)?""")


@answering
def change_text(change: ObjectChange, model: Node | None) -> list[Edit]:
    """`model` is what a guard tests."""
    return _joined(_TextWriter(replace(change, changes=_merged(change))).edits(model))


class _TextWriter:
    def __init__(self, change: ObjectChange) -> None:
        self._change = change
        self._table = cast(TextNode, change.made)
        self._text = self._table.written_in
        self._characters = self._text.characters
        self._plain = text_of(self._characters)
        self._document = self._table.document
        self._guarded = [one for one in change.changes if one.models]
        # A part that only some models get is taken out of the text, and comes back through the guard.
        self._gone = {one.old.node: one.why for one in change.changes if one.old and (one.value is None or one.models)}
        self._pairs = [cast(TextNode, one) for one in self._table.children if one.kind is Kind.PAIR]
        self._spare_arguments: list[tuple[Character, str]] = []

    def edits(self, model: Node | None) -> Iterator[Edit]:
        for one in self._change.changes:
            if one.old and one.old.node not in self._gone:
                yield from self._alter(cast(TextNode, one.old.node), one)
        if added := [one for one in self._change.changes if not one.old and not one.models]:
            yield self._add(added)
        if self._guarded and model:
            olds = {one: self._characters[one.first : one.last] for one in self._pairs if self._is_guarded(one)}
            yield from TextGuard(self._change, model, self._anchor(), olds, self._item).edits()
        for is_gone, run in groupby(self._table.children, key=self._gone.__contains__):
            yield from self._remove([cast(TextNode, one) for one in run]) if is_gone else ()
        yield from self._arguments_removed()

    def _is_guarded(self, pair: Node) -> bool:
        return any(one.old and one.old.node is pair for one in self._guarded)

    def _item(self, change: PartChange) -> list[Character]:
        """A part as it is after its change."""
        old = cast(TextNode, change.old.node) if change.old else None
        before, is_kept, after = (self._key(change.name) + self._colon() + self._json(change.value)).partition(_KEPT)
        kept = self._characters[self._value_start(old) : old.last] if old and is_kept else []
        return [*new_characters(before), *kept, *new_characters(after)]

    def _alter(self, pair: TextNode, change: PartChange) -> Iterator[Edit]:
        if not (key := pair.get("key")) or not change.old:
            raise CannotWriteError(pair, "the value has no key of its own")
        if change.name != change.old.name:
            yield self._document.edit(*key.inner, change.name, change.why)
        before, is_kept, after = self._json(change.value).partition(_KEPT)
        if not is_kept:
            yield from self._replace(self._value_start(pair), pair.last, before, change.why)
        elif before:
            colon, last = self._characters[self._value_start(pair) - 1], self._characters[pair.last - 1]
            yield self._document.edit(colon.end, colon.end, self._quoting(colon).spell(before), change.why)
            yield self._document.edit(last.end, last.end, self._quoting(last).spell(after), change.why)

    def _add(self, changes: Sequence[PartChange]) -> Edit:
        items, why = [text_of(self._item(one)) for one in changes], " ".join(dict.fromkeys(one.why for one in changes))
        if all(one in self._gone for one in self._table.children):
            if self._guarded:
                raise CannotWriteError(self._table, "the object has no named part to put another beside")
            at = self._characters[self._pairs[0].first if self._pairs else self._table.last - 1]
            return self._document.edit(at.start, at.start, self._quoting(at).spell(", ".join(items)), why)
        anchor = self._anchor()
        quoting, separator = self._quoting(self._characters[anchor.first]), self._separator(anchor)
        return self._document.edit(
            anchor.start, anchor.start, "".join(quoting.spell(one) + separator for one in items), why
        )

    def _anchor(self) -> TextNode:
        """New items go before a key, which is sure to be inside a string. They follow the model where they can."""
        staying = [one for one in self._pairs if one not in self._gone and one.name]
        if self._pairs and all(one in self._gone for one in self._table.children):
            return self._pairs[0]
        if not staying:
            raise CannotWriteError(self._table, "the object has no named part to put another beside")
        model = next((one for one in staying if one.name == "model"), staying[0])
        return next((one for one in staying if one.first > model.first), model)

    def _separator(self, anchor: TextNode) -> str:
        """The one before the anchor. An anchor that comes first has only the white space to go by."""
        start = len(self._plain[: anchor.first].rstrip()) - 1
        written = "," + self._document.code.slice(self._characters[start].end, anchor.start)
        is_alike = self._characters[start].quoting is not None and self._plain[start] in ",{"
        is_usable = is_alike and _SEPARATOR.fullmatch(written) and written != ","
        return written if is_usable else "," + self._colon()[1:]

    def _remove(self, run: Sequence[TextNode]) -> Iterator[Edit]:
        first, last = run[0].first, run[-1].last
        if comma := _COMMA.match(self._plain, last):
            last = comma.end()
        elif comma := _LAST_COMMA.search(self._plain, 0, first):
            first = comma.start()
        elif len(run) < len(self._table.children):
            raise CannotWriteError(run[0], "its comma is in another text")
        why = " ".join(dict.fromkeys(self._gone[one] for one in run))
        return self._replace(first, last, "", why)

    def _replace(self, first: int, last: int, text: str, why: str) -> Iterator[Edit]:
        """Both ends must lie in strings that are quoted alike, so that what is left of them makes one string."""
        characters, before = self._characters, self._characters[max(first - 1, 0)]
        start, quoting = characters[first].start, characters[first].quoting
        start, quoting = (start, quoting) if quoting else (before.end, before.quoting)
        ends = [(one.start, one) for one in characters[last : last + 1]] + [
            (characters[last - 1].end, characters[last - 1])
        ]
        ends = ends if not text and self._plain[last - 1] in ", \n\t" else ends[::-1]
        end = next((offset for offset, one in ends if quoting and one.quoting == quoting), None)
        if end is None or not quoting:
            raise CannotWriteError(self._table, "the part is spread over strings that are written in different ways")
        yield self._document.edit(start, end, quoting.spell(text), why)
        for hole in (one for one in characters[first:last] if one.text == HOLE):
            self._remove_filling(hole, why)

    def _remove_filling(self, hole: Character, why: str) -> None:
        if self._document.language == "go" and hole.value and _is_last_use(hole.value):
            raise CannotWriteError(hole.value, "a variable or an import would lose its last use")
        is_moved = self._text.is_jq and any(
            one.start <= hole.start < one.end for one in filter(self._is_guarded, self._pairs)
        )
        if not hole.quoting or is_moved or (self._text.is_jq and not hole.argument):
            return
        if not hole.argument or not hole.value:
            raise CannotWriteError(self._table, "its placeholder's argument cannot be taken out")
        self._spare_arguments.append((hole, why))

    def _arguments_removed(self) -> list[Edit]:
        if self._document.language == "shell":
            return [_without_words(hole, why) for hole, why in self._spare_arguments]
        removals = [Remove(hole.argument, why) for hole, why in self._spare_arguments if hole.argument]
        if any(not one.item.parent or not layout.has_brackets(one.item.parent) for one in removals):
            raise CannotWriteError(self._table, "its placeholder's argument cannot be taken out")
        return edits_of(TextWriter().change_items(removals))

    def _value_start(self, pair: TextNode) -> int:
        key = pair.get("key")
        colon = _COLON.match(self._plain, key.last) if isinstance(key, TextNode) else None
        return colon.end() if colon else pair.first

    def _quoting(self, character: Character) -> Quoting:
        if not character.quoting:
            raise CannotWriteError(self._table, "there is no string here to write into")
        return character.quoting

    def _colon(self) -> str:
        is_compact = bool(self._pairs) and self._plain[self._value_start(self._pairs[0]) - 1] == ":"
        return ":" if is_compact else ": "

    def _key(self, name: str) -> str:
        is_bare = self._text.is_jq and all(self._plain[one.first] != '"' for one in self._pairs[:1])
        return name if is_bare else f'"{name}"'

    def _json(self, value: "Value | None") -> str:
        comma = "," + self._colon()[1:]
        if isinstance(value, Keep):
            return _KEPT
        if isinstance(value, Mapping):
            return (
                "{" + comma.join(self._key(key) + self._colon() + self._json(one) for key, one in value.items()) + "}"
            )
        return json.dumps(int(value) if isinstance(value, float) and value.is_integer() else value)


def _merged(change: ObjectChange) -> list[PartChange]:
    """Two changes that each make the same table make it once."""
    merged: dict[object, PartChange] = {}
    for index, one in enumerate(change.changes):
        key = one.name if isinstance(one.value, Mapping) else index
        if (other := merged.setdefault(key, one)) is not one:
            first, second = cast(Mapping[str, Value], other.value), cast(Mapping[str, Value], one.value)
            if other.models != one.models or (other.old and one.old) or first.keys() & second.keys():
                raise CannotWriteError(change.made, "two changes would each make the same table")
            merged[key] = replace(
                one, old=one.old or other.old, value={**first, **second}, why=f"{other.why} {one.why}"
            )
    return list(merged.values())


def _is_last_use(value: Node) -> bool:
    """Go refuses to build with a local variable or an import that nothing uses."""
    scope = value.function_or_file
    names = (one.name for one in value.walk() if one.kind is Kind.NAME)
    local = (name for name in names if re.search(rf"\b{name}\b[\w, ]*:=|var {name}\b", scope.text))
    is_called = any(one.kind is Kind.CALL for one in value.walk())
    return is_called or any(len(list(value.document.offsets(name, scope))) <= 2 for name in local)


def _without_words(hole: Character, why: str) -> Edit:
    """Take an argument out of a command, with the space or the continued line before it."""
    assert hole.argument and hole.value
    document = hole.argument.document
    start = len(document.code.utf8[: hole.argument.outer_start].rstrip(b" \t\r\n\\"))
    return document.edit(start, hole.value.outer_end, "", why)


def _joined(edits: Iterator[Edit]) -> list[Edit]:
    """Edits that touch become one, as their order would otherwise be open."""
    joined: list[Edit] = []
    for edit in sorted(edits, key=lambda one: (one.start, one.end)):
        if joined and joined[-1].end == edit.start:
            last = joined.pop()
            why = last.why if edit.why in last.why else f"{last.why} {edit.why}"
            joined.append(Edit(edit.path, last.start, edit.end, last.text + edit.text, why))
        else:
            joined.append(edit)
    return joined
