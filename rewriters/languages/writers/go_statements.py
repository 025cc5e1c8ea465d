"""Find the place for a guard in Go, which has no conditional value, so that a guard is always a statement."""

import re
from collections.abc import Sequence

from rewriters.languages.editing import layout
from rewriters.languages.editing.writer import NO_PLACE_FOR_A_GUARD, CannotWriteError
from rewriters.languages.nodes import Kind, Node
from rewriters.languages.readers import go_names
from rewriters.languages.writers.go_imports import root_of

_ALWAYS_RUN = (Kind.CALL, Kind.ASSIGN, Kind.RETURN, Kind.LIST, Kind.MEMBER, Kind.PAIR, Kind.MAP)


def statement_around(expression: Node) -> Node:
    """The statement that works it out first and exactly once. It is the first thing on its line."""
    node = expression
    while node.parent and not (node.parent.kind is Kind.BLOCK and node.parent.form != "if"):
        parent = node.parent
        is_its_head = (
            (parent.form == "if" and node is parent.children[0])
            or (parent.kind is Kind.LOOP and node.slot == "value")
            or (parent.kind is Kind.CHOICE and len(parent.children) == 1)
        )
        if parent.kind not in _ALWAYS_RUN and not is_its_head:
            raise CannotWriteError(expression, NO_PLACE_FOR_A_GUARD)
        node = parent
    if layout.indent_of(node) is None:
        raise CannotWriteError(expression, NO_PLACE_FOR_A_GUARD)
    return node


def statement_beside(node: Node, other: Node) -> Node:
    """The statement around it that is in the same block as another."""
    found = next((one for one in (node, *node.ancestors()) if one.parent is other.parent), None)
    if not found:
        raise CannotWriteError(node, NO_PLACE_FOR_A_GUARD)
    return found


def check_is_known(model: str, written_at: Node, offset: int) -> None:
    """The model's expression must mean at `offset` what it means where the request is given it."""
    document = written_at.document
    root, code = root_of(document), document.code.utf8
    there = root.descendant_for_byte_range(written_at.start, written_at.start + 1)
    first, last = sorted([offset, written_at.start])
    for name in re.findall(r'(?<![\w."])[A-Za-z_]\w*', model):
        declared = go_names.visible_at(name, there, code) if there else None
        is_assigned = re.search(rf"(?m)\b{name}\b[\w., ]* :?= ", document.code.slice(first, last))
        if (declared and declared.start_byte > offset) or (is_assigned and offset < written_at.start):
            raise CannotWriteError(written_at, "the model is not known yet where this object is made")


def free_name(near: Node, wanted: Sequence[str]) -> str:
    """Each place in a function gets a name of its own, whichever fixes are accepted."""
    document, function = near.document, near.enclosing(Kind.FUNCTION)
    given: dict[Node, str] = document.memo.setdefault((function, wanted[0], "new variables"), {})
    outermost = [one for one in near.ancestors() if one.kind is Kind.FUNCTION][-1:]
    if near not in given and outermost:
        written = outermost[0].text
        names = (*wanted, *(f"{wanted[0]}{number}" for number in range(2, len(written))))
        free = (one for one in names if not re.search(rf'(?<![\w."]){one}\b(?!")', _code_of(written)))
        given[near] = next(one for one in free if one not in given.values())
    if near not in given:
        raise CannotWriteError(near, NO_PLACE_FOR_A_GUARD)
    return given[near]


def _code_of(text: str) -> str:
    return re.sub(r'"(?:[^"\\\n]|\\.)*"|`[^`]*`|//.*', "", text)


def lines(texts: Sequence[str], statement: Node) -> str:
    """The lines at the statement's indent. A tab at the start of one stands for a further step."""
    indent = layout.indent_of(statement) or ""
    step = "\t" if "\t" in indent or not indent else layout.indent_step(statement, "    ")
    newline = statement.document.code.newline_at(statement.start)
    return newline.join(indent + (step + text[1:] if text.startswith("\t") else text) for text in texts)
