"""Spell Python's edits as plain text, for a report that checks them and shows none.

`python_cst.py` makes the edits that people see. Loading libcst for it takes as long as scanning a small project.
"""

from collections.abc import Mapping

from rewriters.languages.editing.dialect import Dialect
from rewriters.languages.nodes import Kind, Node


class PlainPython(Dialect):
    def entry(self, container: Node, name: str, value: object) -> str:
        start = f"{name}=" if container.kind is Kind.CALL else f"{self.value(name, container)}: "
        return start + self.value(value, container)

    def mapping(self, table: Mapping[str, object], near: Node) -> str:
        return "{" + ", ".join(f"{self.value(key, near)}: {self.value(one, near)}" for key, one in table.items()) + "}"

    def joined_text_blocks(self, blocks: Node) -> tuple[str, str]:
        empty, text = self.value("", blocks), self.value("text", blocks)
        return f"{empty}.join(block.text for block in ", f" if block.type == {text})"
