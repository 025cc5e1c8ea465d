"""Write JavaScript and TypeScript."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from registry.patterns import lazy_pattern
from rewriters.languages.editing import layout
from rewriters.languages.editing.changes import (
    ByModel,
    Copy,
    Helper,
    HelperCall,
    IsOneOf,
    Item,
    JoinedText,
    Keep,
    Mapped,
    Pair,
    Rename,
    SetValue,
    Value,
)
from rewriters.languages.editing.text_writer import Parts, TextWriter, line_below, with_commas
from rewriters.languages.editing.writer import CannotWriteError
from rewriters.languages.nodes import Kind, Node
from rewriters.source import Edit

_WIDEST_LINE = 81
_ENDS_IN_A_SEMICOLON = lazy_pattern(rb"(?m);\r?$")
_BARE_KEY = lazy_pattern(r"[A-Za-z_$][\w$]*")


class JavaScriptWriter(TextWriter):
    def _change_entries(self, changes: Sequence[Rename | SetValue]) -> list[Edit]:
        """In `{ stop }` one word is both the key and the value, so a change to either writes the pair out."""
        others, edits = [], []
        renamed = {change.entry: change.name for change in changes if isinstance(change, Rename)}
        revalued = {change.old.parent for change in changes if isinstance(change, SetValue)}
        for change in changes:
            pair = change.entry if isinstance(change, Rename) else change.old.parent
            if not pair or pair.form != "shorthand":
                others.append(change)
            elif isinstance(change, SetValue):
                text = f"{renamed.get(pair, pair.name)}: {self._item_text(change.new, change.old)}"
                edits.append(pair.document.edit(*pair.outer, text, change.why))
            elif pair not in revalued:
                edits.append(pair.document.edit(pair.start, pair.start, f"{change.name}: ", change.why))
        return edits + super()._change_entries(others)

    def _append(self, container: Node, last: Node, text: str, why: str) -> Edit:
        if container.kind is not Kind.UNION:
            return super()._append(container, last, text, why)
        document, end, lead = container.document, last.outer[1], layout.line_before(last)
        if lead.strip() != "|":
            return document.edit(end, end, f" | {text}", why)
        if document.code.slice(end, layout.end_of_line(last)).lstrip().startswith("//"):
            return line_below(last, lead + text, why)
        return document.edit(end, end, document.code.newline_at(end) + lead + text, why)

    def _spell(self, item: Item, near: Node) -> Parts:
        if isinstance(item, Pair):
            return self._pair(item, near)
        if isinstance(item, IsOneOf):
            subject = self._item_text(item.subject, near)
            return [" || ".join(f"{subject} === {self._item_text(text, near)}" for text in item.texts)]
        if isinstance(item, ByModel):
            return [self._by_model(item, near)]
        if isinstance(item, Mapped):
            return [self._look_up(item, near)]
        if isinstance(item, HelperCall):
            arguments = (self._item_text(one, near) for one in (item.model, *item.values.values()))
            return [f"...{item.name}({', '.join(arguments)})"]
        if isinstance(item, Mapping) and not item:
            return ["{}"]
        if isinstance(item, Mapping):
            holder = near if near.kind is Kind.MAP else near.enclosing(Kind.MAP) or near
            return ["{ ", *with_commas([self._pair(Pair(*entry), holder) for entry in item.items()]), " }"]
        if isinstance(item, JoinedText):
            text, empty = (layout.quoted(word, layout.quote_near(item.blocks)) for word in ("text", ""))
            return [Keep(item.blocks), f".map((block) => (block.type === {text} ? block.text : {empty})).join({empty})"]
        return super()._spell(item, near)

    def _by_model(self, item: ByModel, container: Node) -> str:
        """One line if it fits, and otherwise a clause to a line, as Prettier would have it."""
        if container.kind is not Kind.MAP:
            raise CannotWriteError(container, "only an object can take entries by a condition")
        clauses: list[str] = []
        for names, entries in item.cases:
            test = self._item_text(IsOneOf(item.model, names), container)
            clauses += [f": {test}" if clauses else test, f"? {self._arm(entries, item, container)}"]
        clauses.append(f": {self._item_text(item.otherwise, container)}")
        indent = layout.indent_if_too_long(f"...({' '.join(clauses)}),", container, _WIDEST_LINE)
        step = "\t" if indent and "\t" in indent else "  "
        separator = " " if indent is None else container.document.code.newline_at(container.start) + indent + step
        return f"...({separator.join(clauses)})"

    def _look_up(self, item: Mapped, near: Node) -> str:
        """Conditions need no type for a table's keys, as TypeScript would ask."""
        subject = self._item_text(item.subject, near)
        subject = f"({subject})" if item.needs_brackets else subject
        texts = ((self._item_text(old, near), self._literal(new, near)) for old, new in item.names.items())
        cases = "".join(f"{subject} === {old} ? {new} : " for old, new in texts)
        return cases + (self._literal(item.otherwise, near) if item.otherwise else subject)

    def _literal(self, text: str, near: Node) -> str:
        return self._item_text(text, near)

    def _arm(self, entries: Mapping[str, Value], item: ByModel, container: Node) -> str:
        return self._item_text(entries, container)

    def _add_prefixes(self, test: Node, given: Node, prefixes: Sequence[str], why: str) -> list[Edit]:
        more = "".join(f" || {Copy(test, [(*given.inner, prefix)]).text}" for prefix in prefixes)
        parent = test.parent
        is_loose = parent is not None and (
            parent.kind in (Kind.ASSIGN, Kind.RETURN) or parent.name == "if_statement" or len(parent.all("option")) > 1
        )
        if is_loose and parent and "??" not in parent.text:
            return [test.document.edit(test.end, test.end, more, why)]
        return [
            test.document.edit(test.start, test.start, "(", why),
            test.document.edit(test.end, test.end, f"{more})", why),
        ]

    def _helper_lines(self, helper: Helper, near: Node) -> list[str]:
        near = helper.body.model.node
        body = [*self._case_lines(helper.body, near), self._return_line(helper.body.otherwise, helper.body, near)]
        step = layout.indent_step(near, "  ")
        return [f"function {helper.name}{self._signature(helper.params)} {{", *(step + line for line in body), "}"]

    def _signature(self, params: Sequence[str]) -> str:
        return f"({', '.join(params)})"

    def _case_lines(self, item: ByModel, near: Node) -> list[str]:
        lines, step = [], layout.indent_step(near, "  ")
        for names, entries in item.cases:
            test = self._item_text(IsOneOf(item.model, names), near)
            lines += [f"if ({test}) {{", step + self._return_line(entries, item, near), "}"]
        return lines

    def _return_line(self, entries: Mapping[str, Value], item: ByModel, near: Node) -> str:
        code = near.document.code.utf8
        has_semicolons = len(_ENDS_IN_A_SEMICOLON.findall(code)) * 20 > code.count(b"\n")
        return f"return {self._returned(entries, item, near)}{';' if has_semicolons else ''}"

    def _returned(self, entries: Mapping[str, Value], item: ByModel, near: Node) -> str:
        """It is spelled apart from the objects around `near`, whose keys and types say nothing of this one."""
        pairs = []
        for key, value in entries.items():
            name = key if _BARE_KEY.fullmatch(key) else self._item_text(key, near)
            text = self._returned_value(value, item, near)
            pairs.append(name if name == text and name == key else f"{name}: {text}")
        return f"{{ {', '.join(pairs)} }}" if pairs else "{}"

    def _returned_value(self, value: Value, item: ByModel, near: Node) -> str:
        if isinstance(value, Mapping):
            return self._returned(value, replace(item, untyped=frozenset()), near)
        return self._item_text(value, near)

    def _declaration(self, name: str, value: str, statement: Node) -> str:
        has_semicolon = statement.document.code.slice(*statement.outer).endswith(";")
        return f"const {name} = {value}{';' if has_semicolon else ''}"

    def _use_variable(self, expression: Node, name: str, why: str) -> Edit:
        pair = expression.within(Kind.PAIR, "value")
        if pair and pair.text.startswith(f"{name}:") and expression.outer == (expression.start, expression.end):
            return pair.document.edit(pair.start + len(name), pair.end, "", why)
        return super()._use_variable(expression, name, why)

    def _pair(self, pair: Pair, container: Node) -> Parts:
        if isinstance(pair.value, Keep) and pair.value.node.parent and pair.value.node.parent.text == pair.name:
            return [pair.name]  # it was written in shorthand
        keys = [key for item in container.children[:20] if item.kind is Kind.PAIR and (key := item.get("key"))]
        all_are_quoted = bool(keys) and all(key.inner[0] > key.start for key in keys)
        is_bare = _BARE_KEY.fullmatch(pair.name) and not all_are_quoted
        name = pair.name if is_bare else self._item_text(pair.name, container)
        return [f"{name}: ", *self._spell(pair.value, container)]


class TypeScriptWriter(JavaScriptWriter):
    def _signature(self, params: Sequence[str]) -> str:
        """The callers' types are not known, so the model may have any, and each value keeps its own."""
        model, *values = params
        types = {name: name.title().replace("_", "") if values[1:] else "T" for name in values}
        generics = f"<{', '.join(types.values())}>" if types else ""
        return f"{generics}({', '.join([f'{model}: unknown', *(f'{name}: {one}' for name, one in types.items())])})"

    def _literal(self, text: str, near: Node) -> str:
        holder = near if near.kind is Kind.MAP else near.enclosing(Kind.MAP)
        literal = super()._literal(text, near)
        return literal if holder and _is_typed(holder) else f"({literal} as const)"

    def _returned(self, entries: Mapping[str, Value], item: ByModel, near: Node) -> str:
        if item.untyped.isdisjoint(entries):
            return super()._returned(entries, item, near)
        return f"{JavaScriptWriter()._returned(entries, item, near)} as object"

    def _returned_value(self, value: Value, item: ByModel, near: Node) -> str:
        return super()._returned_value(value, item, near) + (" as const" if isinstance(value, str) else "")

    def _arm(self, entries: Mapping[str, Value], item: ByModel, container: Node) -> str:
        text = super()._arm(entries, item, container)
        return text if item.untyped.isdisjoint(entries) else f"({text} as object)"

    def _pair(self, pair: Pair, container: Node) -> Parts:
        if pair.is_untyped:  # without the cast, the compiler still checks the value of a key that it knows
            return ["...({ ", *super()._pair(pair, container), " } as object)"]
        # Outside a call's own brackets a literal widens to `string`, which the SDK's types refuse.
        widens = isinstance(pair.value, str) and container.kind is not Kind.CALL and not _is_typed(container)
        return [*super()._pair(pair, container), *([" as const"] if widens else [])]


def _is_typed(container: Node) -> bool:
    """Whether the object is part of an argument, of a declaration with a type, or of a cast."""
    outermost = container
    while outermost.parent and outermost.parent.kind in (Kind.MAP, Kind.PAIR):
        outermost = outermost.parent
    is_declared = outermost.parent is not None and outermost.parent.get("type") is not None
    return outermost.slot == "arg" or is_declared or outermost.outer[1] > outermost.end
