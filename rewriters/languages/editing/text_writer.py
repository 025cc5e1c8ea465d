"""A writer that works on a file's bytes. It spells what most languages spell alike, and each refines it."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from registry.patterns import lazy_pattern
from rewriters.languages.document import Document
from rewriters.languages.editing import layout, statements
from rewriters.languages.editing.changes import (
    Add,
    ByModel,
    Change,
    Copy,
    EnumMember,
    Helper,
    Item,
    Keep,
    Remove,
    Rename,
    SetValue,
    Spelled,
    Value,
)
from rewriters.languages.editing.commas import CommaList, Sort, Token
from rewriters.languages.editing.minimal import Reprint, Span
from rewriters.languages.editing.writer import CannotWriteError, answering
from rewriters.languages.nodes import FIXED, SPACED, Kind, Node
from rewriters.source import Edit

Parts = list[str | Keep]  # new text, and the expressions in it that are already written

_BETWEEN_ITEMS = lazy_pattern(
    rb"(?P<COMMA>,)|(?P<SPACE>[ \t]+)|(?P<NEWLINE>\r\n|\r|\n)"
    rb"|(?P<COMMENT>(?:#|//)[^\r\n]*|/\*[\s\S]*?\*/)|(?P<OTHER>[^,\s#/]+|[\s\S])"
)


class TextWriter:
    _blank_lines_around_a_function = 1

    @answering
    def change_items(self, changes: Sequence[Change]) -> list[Edit]:
        edits = self._change_entries([one for one in changes if isinstance(one, Rename | SetValue)])
        removed: dict[Node, dict[Node, str]] = defaultdict(dict)
        added: dict[Node, list[Add]] = defaultdict(list)
        for change in changes:
            if isinstance(change, Add):
                added[change.container].append(change)
            elif isinstance(change, Remove):
                removed[_container_of(change.item)][change.item] = change.why
        for container in dict.fromkeys([*removed, *added]):
            if layout.has_brackets(container):
                edits += self._rearrange(container, removed[container], added[container])
            else:
                edits += map(self._add_without_brackets, added[container])
        return edits

    @answering
    def replace(self, node: Node, value: Value, why: str) -> list[Edit]:
        return self._replace(node, (node.start, node.end), value, why)

    @answering
    def replace_text(self, literal: Node, start: int, end: int, text: str, why: str) -> list[Edit]:
        return self._replace_text(literal, start, end, text, why)

    @answering
    def extract_variable(self, value: Copy, name: str, statement: Node, why: str) -> list[Edit]:
        document, start, indent = statement.document, statement.outer[0], layout.indent_of(statement)
        if indent is None:
            raise CannotWriteError(statement, "the statement shares its line with another")
        line = self._declaration(name, value.text, statement) + document.code.newline_at(start) + indent
        return [document.edit(start, start, line, why), self._use_variable(value.node, name, why)]

    @answering
    def define_helper(self, helper: Helper, above: Node, why: str) -> list[Edit]:
        code, wanted = above.document.code, self._blank_lines_around_a_function
        start, blank_lines = statements.start_with_comments(above)
        lines = [*[""] * (wanted - blank_lines), *self._helper_lines(helper, above), *[""] * wanted]
        return [above.document.edit(start, start, "".join(line + code.newline_at(start) for line in lines), why)]

    @answering
    def add_cases(self, cases: ByModel, above: Node, why: str) -> list[Edit]:
        indent, newline = layout.indent_of(above), above.document.code.newline_at(above.start)
        if indent is None:
            raise CannotWriteError(above, "the statement shares its line with another")
        start, _ = statements.start_with_comments(above)
        lines = self._case_lines(cases, above)
        return [above.document.edit(start, start, "".join(indent + line + newline for line in lines), why)]

    @answering
    def add_prefixes(self, test: Node, prefixes: Sequence[str], why: str) -> list[Edit]:
        return self._add_prefixes(test, test.all("arg")[0], prefixes, why)

    def _add_prefixes(self, test: Node, given: Node, prefixes: Sequence[str], why: str) -> list[Edit]:
        raise CannotWriteError(test, "a condition cannot be written in this language")

    def _helper_lines(self, helper: Helper, near: Node) -> list[str]:
        raise CannotWriteError(near, "a function cannot be written in this language")

    def _case_lines(self, item: ByModel, near: Node) -> list[str]:
        raise CannotWriteError(near, "a condition cannot be written in this language")

    def _declaration(self, name: str, value: str, statement: Node) -> str:
        raise CannotWriteError(statement, "a variable cannot be declared in this language")

    def _use_variable(self, expression: Node, name: str, why: str) -> Edit:
        return expression.document.edit(expression.start, expression.end, name, why)

    @answering
    def remove_statement(self, statement: Node, why: str) -> list[Edit]:
        if edit := statements.remove(statement, why):
            return [edit]
        raise CannotWriteError(statement, "the statement shares its line with another")

    def _change_entries(self, changes: Sequence[Rename | SetValue]) -> list[Edit]:
        edits = []
        for change in changes:
            if isinstance(change, Rename):
                edits += self._rename(change.entry, change.name, change.why)
            elif change.old.kind is Kind.STRING and isinstance(change.new, str) and change.new.isidentifier():
                # A word needs no escapes, so the string keeps its prefix and its quotes.
                edits += self._replace_text(change.old, *change.old.inner, change.new, change.why)
            else:
                edits += self._replace(change.old, change.old.outer, change.new, change.why)
        return edits

    def _replace_text(self, literal: Node, start: int, end: int, text: str, why: str) -> list[Edit]:
        return [literal.document.edit(start, end, text, why)]

    def _rename(self, entry: Node, name: str, why: str) -> list[Edit]:
        key = entry if entry.kind is Kind.STRING else entry.get("key")
        start, end = key.inner if key else (entry.end - len(entry.name), entry.end)
        return [entry.document.edit(start, end, name, why)]

    def _replace(self, node: Node, span: Span, value: Value, why: str) -> list[Edit]:
        reprint = Reprint(node.document, span, why=why)
        for part in self._spell(value, node):
            if isinstance(part, Keep) and node.contains(part.node):
                reprint.append_kept(part.node.outer)
            else:
                reprint.append(_text_of([part]))
        return reprint.edits()

    def _rearrange(self, container: Node, removed: Mapping[Node, str], added: Sequence[Add]) -> list[Edit]:
        document, items = container.document, layout.items_of(container)
        start = items[0].outer[0] if items else container.end - 1
        # The line end before the first item is taken in, since it tells that the item has a line of its own.
        start = max(document.code.line_span(document.code.line(start))[0] - 1, container.start) if items else start
        old = list(_tokens(document, (start, container.end - 1), items))
        new = [Token(Sort.ITEM, self._item_text(one.item, container), why=one.why) for one in added]
        by_span = {token.origin: token for token in old}
        listed = CommaList(old, document.code.newline_at(items[-1].outer[1] if items else start))
        listed.rearrange({by_span[item.outer]: why for item, why in removed.items()}, new, layout.is_tuple(container))

        reprint = Reprint(document, (start, container.end - 1))
        reprint.removed = [(token.origin, token.why) for token in old if token.why]
        for token in listed.tokens:
            if token.origin:
                reprint.append_kept(token.origin)
            else:
                reprint.append(token.text, token.why)
        return reprint.edits()

    def _add_without_brackets(self, change: Add) -> Edit:
        container, items = change.container, layout.items_of(change.container)
        text = self._item_text(change.item, container)
        indent = layout.indent_of(change.below) if change.below else None
        if change.below and indent is not None:
            is_spaced = len(items) > 1 and "\n" in text and _follows_a_blank_line(items[1])
            gap = container.document.code.newline_at(change.below.start) if is_spaced else ""
            return line_below(change.below, gap + indent + text, change.why)
        if change.below or not items or container.form == FIXED or container.kind not in (Kind.LIST, Kind.UNION):
            raise CannotWriteError(container, "there is no place here for one more item")
        return self._append(container, items[-1], text, change.why)

    def _append(self, container: Node, last: Node, text: str, why: str) -> Edit:
        """Add an item to a list that has no brackets, or no commas."""
        separator = " " if container.form == SPACED else ", "
        return container.document.edit(last.outer[1], last.outer[1], separator + text, why)

    def _item_text(self, item: Item, container: Node) -> str:
        return _text_of(self._spell(item, container))

    def _spell(self, item: Item, near: Node) -> Parts:
        """`near` is the container that the item goes into, or the expression that it replaces."""
        if isinstance(item, Keep):
            return [item]
        if isinstance(item, Copy | Spelled):
            return [item.text]
        if isinstance(item, str):
            return [layout.quoted(item, layout.quote_near(near))]
        if isinstance(item, bool | int | float):
            return [json.dumps(item)]
        if isinstance(item, list):
            return ["[", *with_commas([self._spell(one, near) for one in item]), "]"]
        if isinstance(item, EnumMember):
            return [f"{item.name} = ", *self._spell(item.value, near)]
        raise CannotWriteError(near, "such a change cannot be written in this language")


def with_commas(items: Sequence[Parts]) -> Parts:
    return [part for item in items for part in (", ", *item)][1:]


def line_below(node: Node, line: str, why: str) -> Edit:
    end = layout.end_of_line(node)
    return node.document.edit(end, end, node.document.code.newline_at(end) + line, why)


def _follows_a_blank_line(item: Node) -> bool:
    return statements.start_with_comments(item)[1] > 0


def _text_of(parts: Parts) -> str:
    return "".join(one if isinstance(one, str) else one.node.document.code.slice(*one.node.outer) for one in parts)


def _container_of(item: Node) -> Node:
    if item.parent and item.slot in ("arg", "item") and layout.has_brackets(item.parent):
        return item.parent
    raise CannotWriteError(item, "it is not in a list with brackets")


def _tokens(document: Document, span: Span, items: Sequence[Node]) -> Iterator[Token]:
    """Each token's origin is its span."""
    done = span[0]
    for item in (*items, None):
        for match in _BETWEEN_ITEMS.finditer(document.code.utf8, done, item.outer[0] if item else span[1]):
            yield Token(Sort[match.lastgroup or "OTHER"], match[0].decode(errors="replace"), match.span())
        if item:
            yield Token(Sort.ITEM, origin=item.outer)
            done = item.outer[1]
