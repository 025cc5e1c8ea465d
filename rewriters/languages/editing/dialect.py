"""Spell a change as byte edits, in the style of the file. Python and JavaScript each refine this."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from rewriters.languages.nodes import Kind, Node
from rewriters.source import Edit


@dataclass(frozen=True)
class Verbatim:
    """A value that is already written in the file's language."""

    text: str


class Dialect:
    def replace_text(self, literal: Node, start: int, end: int, text: str, why: str) -> Edit:
        """Change part of a string, or of whatever else holds a model's name."""
        return literal.document.edit(start, end, text, why)

    def rename(self, entry: Node, name: str, why: str) -> Edit:
        """`entry` is a pair, the target of an assignment to a key or attribute, or a key by itself."""
        document = entry.document
        if entry.form == "shorthand":
            return document.edit(entry.start, entry.start, f"{name}: ", why)
        key = entry if entry.kind is Kind.STRING else entry.get("key")
        start, end = key.inner if key else (entry.end - len(entry.name), entry.end)
        return document.edit(start, end, name, why)

    def replace_value(self, value: Node, new: object, why: str) -> Edit:
        if value.kind is Kind.STRING and isinstance(new, str):
            return self.replace_text(value, *value.inner, new, why)
        prefix = f"{value.name}: " if value.parent and value.parent.form == "shorthand" else ""
        return value.document.edit(*value.outer, prefix + self.value(new, value), why)

    def entry(self, container: Node, name: str, value: object) -> str:
        """The text of a new entry of an object or call."""
        keys = [key for item in container.children[:20] if item.kind is Kind.PAIR and (key := item.get("key"))]
        is_quoted = bool(keys) and all(key.inner[0] > key.start for key in keys)
        return f"{self.value(name, container) if is_quoted else name}: {self.value(value, container)}"

    def value(self, value: object, near: Node) -> str:
        if isinstance(value, Verbatim):
            return value.text
        if isinstance(value, Mapping):
            return self.mapping(value, near)
        if isinstance(value, list):
            return f"[{', '.join(self.value(item, near) for item in value)}]"
        quote = quote_near(near)
        return f"{quote}{value}{quote}"

    def mapping(self, table: Mapping[str, object], near: Node) -> str:
        holder = near if near.kind is Kind.MAP else near.enclosing(Kind.MAP) or near
        return "{ " + ", ".join(self.entry(holder, name, value) for name, value in table.items()) + " }"

    def joined_text_blocks(self, blocks: Node) -> tuple[str, str]:
        """What goes before and after a reply's content blocks to give their text, whatever else is among them."""
        quote = quote_near(blocks)
        empty = quote * 2
        return "", f".map((block) => (block.type === {quote}text{quote} ? block.text : {empty})).join({empty})"


class TypeScript(Dialect):
    def entry(self, container: Node, name: str, value: object) -> str:
        # Outside a call's own brackets a literal widens to `string`, which the SDK's types refuse.
        outermost = container
        while outermost.parent and outermost.parent.kind in (Kind.MAP, Kind.PAIR):
            outermost = outermost.parent
        is_typed = (
            outermost.slot == "arg"
            or (outermost.parent and outermost.parent.get("type"))
            or outermost.outer[1] > outermost.end
        )
        text = super().entry(container, name, value)
        return text if is_typed or container.kind is Kind.CALL or not isinstance(value, str) else f"{text} as const"


def quote_near(node: Node) -> str:
    """The quote that the code around uses, unless that would end a Python f-string which the node is in."""
    code = node.document.code.utf8
    template = next((one for one in node.ancestors() if one.form == "interpolated"), None)
    if template and (closing := code[template.end - 1 : template.end]) in (b'"', b"'"):
        return "'" if closing == b'"' else '"'
    for scope in (node, *node.ancestors()):
        if match := re.search(
            rb"""(?<![\w"'])(["'])(?!\1\1)""", code[scope.start : min(scope.end, scope.start + 2000)]
        ):
            return match[1].decode()
    return '"'
