"""Write Python with libcst.

A change is made on the tree of the statement or call around it, and the expression that changed is printed. Every node
that is in both trees keeps its bytes, so the edits are what lies between those nodes.
"""

import keyword
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import libcst as cst

from rewriters.languages.editing import layout
from rewriters.languages.editing.changes import (
    Add,
    ByModel,
    Copy,
    EnumMember,
    Helper,
    HelperCall,
    IsOneOf,
    Item,
    JoinedText,
    Keep,
    Mapped,
    Pair,
    Spelled,
    Value,
)
from rewriters.languages.editing.commas import CommaList, Sort, Token
from rewriters.languages.editing.minimal import Reprint, Span
from rewriters.languages.editing.text_writer import TextWriter
from rewriters.languages.editing.writer import CannotWriteError
from rewriters.languages.nodes import Kind, Node
from rewriters.languages.python import brackets, trees
from rewriters.languages.python.trees import Tree
from rewriters.source import Edit

_WIDEST_LINE = 89
_JOINED_TEXT = "{empty}.join(block.text for block in BLOCKS if block.type == {text})"


class PythonWriter(TextWriter):
    _blank_lines_around_a_function = 2

    def _replace_text(self, literal: Node, start: int, end: int, text: str, why: str) -> list[Edit]:
        document = literal.document
        if document.is_comment(start) or (literal.kind not in (Kind.STRING, Kind.TEMPLATE) and start != literal.start):
            return [document.edit(start, end, text, why)]  # it is not code
        if literal.kind is not Kind.STRING and (start, end) == (literal.start, literal.end):
            # An SDK's constant, or a name that is built from parts, becomes one string.
            return self._replace(literal, (start, end), Copy(literal, [(start, end, text)]), why)
        tree, string = trees.locate(literal, lambda tree: tree.string_over(literal, (start, end)))
        first, last = tree.spans[string]
        head, tail = document.code.slice(first, start), document.code.slice(end, last)
        with _checked(literal):
            changed = string.with_changes(value=head + text + tail)
            is_whole_string = isinstance(changed, cst.SimpleString)  # and so may have brackets, which stay as they are
            after = trees.printed(changed.with_changes(lpar=(), rpar=()) if is_whole_string else changed)
        return [document.edit(start, end, after[len(head) : len(after) - len(tail)], why)]

    def _rename(self, entry: Node, name: str, why: str) -> list[Edit]:
        key = entry if entry.kind is Kind.STRING else entry.get("key")
        if key and key.inner[0] > key.start:
            return self._replace_text(key, *key.inner, name, why)
        span = (key.start, key.end) if key else (entry.end - len(entry.name.encode()), entry.end)
        tree, old = trees.locate(entry, lambda tree: tree.name(span))
        with _checked(entry):
            return _reprint(entry, span, tree, old.with_changes(value=_identifier(name, entry)), why)[0].edits()

    def _replace(self, node: Node, span: Span, value: Value, why: str) -> list[Edit]:
        tree, _ = trees.locate(node, lambda tree: tree.expression(node))
        with _checked(node):
            return _reprint(node, span, tree, self._expression(value, node, tree), why)[0].edits()

    def _rearrange(self, container: Node, removed: Mapping[Node, str], added: Sequence[Add]) -> list[Edit]:
        span, items = (container.start, container.end), layout.items_of(container)
        tree, before = trees.locate(container, lambda tree: tree.container(span))
        old = list(brackets.take_apart(before))
        listed = CommaList(old, container.document.code.newline_at(items[-1].outer[1] if items else container.end))
        if len(listed.items) != len(items):
            raise CannotWriteError(container, trees.UNPARSED)
        token_of = dict(zip(items, listed.items, strict=True))
        with _checked(container):
            new = [Token(Sort.ITEM, origin=self._item(one.item, container), why=one.why) for one in added]
            going = {token_of[item]: why for item, why in removed.items()}
            listed.rearrange(going, new, layout.is_tuple(container), container.kind in (Kind.LIST, Kind.UNION))
            after, rebuilt = brackets.put_together(before, listed.tokens)
            reasons = " ".join(dict.fromkeys([*removed.values(), *(one.why for one in added)]))
            reprint, spans = _reprint(container, span, tree, after, reasons)

        reprint.removed = [(tree.spans[token.origin], token.why) for token in old if token.why]
        for token in listed.tokens:
            node = rebuilt.get(token, token.origin)
            if token.why and node in spans:
                reprint.added.append((spans[node], token.why))
            elif token.sort is Sort.COMMA:
                reprint.kept.append((tree.spans[token.origin], spans[node][0]))
        return reprint.edits()

    def _item_text(self, item: Item, container: Node) -> str:
        with _checked(container):
            if isinstance(item, EnumMember):
                target = cst.AssignTarget(cst.Name(_identifier(item.name, container)))
                return trees.printed(cst.Assign([target], self._expression(item.value, container)))
            return trees.printed(self._expression(item, container))

    def _declaration(self, name: str, value: str, statement: Node) -> str:
        return f"{name} = {trees.printed(trees.parse_expression(value, statement))}"

    def _by_model(self, item: ByModel, container: Node) -> cst.BaseExpression:
        """One line if it fits, and otherwise a clause to a line, as Black would have it."""
        clauses: list[str] = []
        for names, entries in item.cases:
            test = f"if {self._item_text(IsOneOf(item.model, names), container)}"
            clauses += [("else " if clauses else "") + self._arm(entries, container), test]
        clauses.append(f"else {self._arm(item.otherwise, container)}")
        text = f"({' '.join(clauses)})"
        if (indent := layout.indent_if_too_long(f"**{text},", container, _WIDEST_LINE)) is not None:
            newline = container.document.code.newline_at(container.start) + indent
            step = "\t" if "\t" in indent else "    "
            text = "(" + "".join(newline + step + clause for clause in clauses) + newline + ")"
        return trees.parse_expression(text, container)

    def _add_prefixes(self, test: Node, given: Node, prefixes: Sequence[str], why: str) -> list[Edit]:
        if given.kind is Kind.LIST:
            return self._rearrange(given, {}, [Add(given, prefix, why) for prefix in prefixes])
        texts = ", ".join([given.text, *(self._item_text(prefix, given) for prefix in prefixes)])
        return self._replace(given, given.outer, Copy(given, [(given.start, given.end, f"({texts})")]), why)

    def _helper_lines(self, helper: Helper, near: Node) -> list[str]:
        is_annotated = b") -> " in near.document.code.utf8 and not _hides_dict(near)
        model, *values = helper.params
        params = ", ".join([f"{model}: str" if is_annotated else model, *values])
        near = helper.body.model.node
        body = [*self._case_lines(helper.body, near), *self._return_lines(helper.body.otherwise, near)]
        step = layout.indent_step(near, "    ")
        return [f"def {helper.name}({params}){' -> dict' if is_annotated else ''}:", *(step + line for line in body)]

    def _case_lines(self, item: ByModel, near: Node) -> list[str]:
        lines, step = [], layout.indent_step(near, "    ")
        for names, entries in item.cases:
            lines.append(f"if {self._item_text(IsOneOf(item.model, names), near)}:")
            lines += (step + line for line in self._return_lines(entries, near))
        return lines

    def _return_lines(self, entries: Mapping[str, Value], near: Node) -> list[str]:
        line, step = f"return {self._item_text(entries, near)}", layout.indent_step(near, "    ")
        if len(step * 2 + line) < _WIDEST_LINE:
            return [line]
        pairs = (f"{self._item_text(key, near)}: {self._item_text(value, near)}" for key, value in entries.items())
        return ["return {", *(f"{step}{pair}," for pair in pairs), "}"]

    def _helper_call(self, item: HelperCall, container: Node) -> cst.BaseExpression:
        values = (f"{name}={self._item_text(value, container)}" for name, value in item.values.items())
        arguments = ", ".join([self._item_text(item.model, container), *values])
        return trees.parse_expression(f"{item.name}({arguments})", container)

    def _look_up(self, item: Mapped, near: Node) -> str:
        subject = self._item_text(item.subject, near)
        if not item.otherwise:
            return f"{self._item_text(item.names, near)}.get({subject}, {subject})"
        subject = f"({subject})" if item.needs_brackets else subject
        texts = ((self._item_text(old, near), self._item_text(new, near)) for old, new in item.names.items())
        cases = "".join(f"{new} if {subject} == {old} else " for old, new in texts)
        return cases + self._item_text(item.otherwise, near)

    def _arm(self, entries: Mapping[str, Value], container: Node) -> str:
        """In a call, parameters are written as its other keywords are, so that a search for one still finds it."""
        are_keywords = container.kind is Kind.CALL and entries and all(map(_is_a_name, entries))
        if not are_keywords or _hides_dict(container):
            return self._item_text(entries, container)
        return f"dict({', '.join(f'{name}={self._item_text(value, container)}' for name, value in entries.items())})"

    def _item(self, item: Item, container: Node) -> cst.CSTNode:
        if isinstance(item, ByModel | HelperCall):
            chosen = (
                self._by_model(item, container) if isinstance(item, ByModel) else self._helper_call(item, container)
            )
            return cst.Arg(chosen, star="**") if container.kind is Kind.CALL else cst.StarredDictElement(chosen)
        if container.kind is Kind.CALL and isinstance(item, Pair):
            name, equal = cst.Name(_identifier(item.name, container)), cst.SimpleWhitespace("")
            return cst.Arg(self._expression(item.value, container), name, cst.AssignEqual(equal, equal))
        if container.kind is Kind.CALL:
            return cst.Arg(self._expression(item, container))
        if container.kind is Kind.UNION:
            return cst.SubscriptElement(cst.Index(self._expression(item, container)))
        if container.kind is not Kind.MAP:
            return cst.Element(self._expression(item, container))
        if isinstance(item, Pair):
            return cst.DictElement(self._expression(item.name, container), self._expression(item.value, container))
        table = trees.parse_expression(f"{{{item.text}}}", container) if isinstance(item, Copy) else None
        if not isinstance(table, cst.Dict):
            raise CannotWriteError(container, "an entry of a dict needs a key")
        return table.elements[0]

    def _expression(self, value: Item, near: Node, tree: Tree | None = None) -> cst.BaseExpression:
        """With the `tree` of an expression that is replaced, what is kept of it is taken from there."""
        if isinstance(value, Keep):
            kept = tree.expression(value.node) if tree and near.contains(value.node) else None
            return kept or trees.parse_expression(value.node.document.code.slice(*value.node.outer), value.node)
        if isinstance(value, Copy):
            return trees.parse_expression(value.text, value.node)
        if isinstance(value, Spelled):
            return trees.parse_expression(value.text, near)
        if isinstance(value, str):
            return cst.SimpleString(layout.quoted(value, layout.quote_near(near)))
        if isinstance(value, bool | int | float):
            return cst.parse_expression(repr(value))
        if isinstance(value, list):
            return cst.List([cst.Element(self._expression(item, near, tree)) for item in value])
        if isinstance(value, Mapping):
            pairs = ((self._expression(key, near), self._expression(one, near, tree)) for key, one in value.items())
            return cst.Dict([cst.DictElement(key, one) for key, one in pairs])
        if isinstance(value, IsOneOf):
            texts = ", ".join(self._item_text(text, near) for text in value.texts)
            test = cst.parse_expression(f"SUBJECT in ({texts})" if value.texts[1:] else f"SUBJECT == {texts}")
            return trees.filled_in(test, SUBJECT=self._expression(value.subject, near, tree))
        if isinstance(value, Mapped):
            return trees.parse_expression(self._look_up(value, near), near)
        if isinstance(value, JoinedText):
            empty, text = (self._item_text(word, value.blocks) for word in ("", "text"))
            joined = cst.parse_expression(_JOINED_TEXT.format(empty=empty, text=text))
            return trees.filled_in(joined, BLOCKS=self._expression(Keep(value.blocks), near, tree))
        raise CannotWriteError(near, "there is no place here for a named value")


def _reprint(
    node: Node, old: Span, tree: Tree, new: cst.BaseExpression, why: str
) -> tuple[Reprint, Mapping[cst.CSTNode, Span]]:
    """Print an expression that takes the place of a span. Also gives the spans of its nodes."""
    module = trees.as_module(new)
    spans = trees.spans_in(module)
    kept = [(tree.spans[one], start) for one, (start, end) in spans.items() if start < end and one in tree.spans]
    return Reprint(node.document, old, bytearray(module.code.encode()), why, kept), spans


def _hides_dict(near: Node) -> bool:
    """Whether the file gives the name `dict` to something of its own."""
    named = (node for node in near.document.around("dict") if node.name == "dict")
    return any(node.slot == "target" or node.kind is Kind.PARAM for node in named)


def _is_a_name(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)


def _identifier(name: str, at: Node) -> str:
    if not _is_a_name(name):
        raise CannotWriteError(at, "the new name is not one that Python allows")
    return name


@contextmanager
def _checked(at: Node) -> Iterator[None]:
    """libcst checks each node as it is built."""
    try:
        yield
    except trees.FAILURES as error:
        raise CannotWriteError(at, "the result would not be valid Python") from error
