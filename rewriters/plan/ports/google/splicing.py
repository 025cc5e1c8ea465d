"""Rewrite expressions that lie inside one another, around the parts of them that stay where they are."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from registry.records import record
from rewriters.languages.document import Document, Family
from rewriters.languages.editing import layout
from rewriters.languages.nodes import Node
from rewriters.plan.ports.port import Port

_WIDEST = 100
_FAR = 1 << 62  # as the end of an owner: the splice belongs to no expression, and comes before those that start there


@record
class Group:
    """Items between brackets. They get a line each if they do not fit on one."""

    opening: str
    items: Sequence["Pieces"]
    closing: str


Pieces = Sequence[str | Node | Group]  # a node stands for its code, with whatever changes inside it


@record
class _Splice:
    start: int
    end: int
    pieces: Sequence[str | Node]
    owner: tuple[int, int]  # the expression that it helps to rewrite

    @property
    def order(self) -> tuple[int, int, bool, int]:
        """At one place, inner expressions end first and outer ones start first."""
        size, opens = self.owner[1] - self.owner[0], self.start == self.owner[0]
        return self.start, self.end, opens, -size if opens else size

    def covers(self, other: "_Splice") -> bool:
        return self.owner != other.owner and self.start <= other.owner[0] < other.owner[1] <= self.end


class Splicer:
    def __init__(self, port: Port) -> None:
        self._port = port
        self._splices: dict[Document, list[_Splice]] = defaultdict(list)
        self.new_names: dict[Node, list[str]] = defaultdict(list)  # the variables that each scope has gained

    def trial(self) -> "Splicer":
        """One whose work is thrown away, to see whether something can be written."""
        return Splicer(self._port)

    def put(self, near: Node, start: int, end: int, text: str) -> None:
        self._add(near, _Splice(start, end, (text,), (start, end) if start < end else near.outer))

    def replace(self, node: Node, text: str) -> None:
        self.put(node, node.start, node.end, text)

    def rename(self, member: Node, name: str) -> None:
        self.put(member, member.end - len(member.name), member.end, name)

    def wrap(self, node: Node, before: str = "", after: str = "") -> None:
        for offset, text in zip(node.outer, (before, after), strict=True):
            if text:
                self.put(node, offset, offset, text)

    def line_above(self, statement: Node, *lines: str) -> None:
        self.code_above(statement, [f"\n{indent_at(statement)}".join(lines)])

    def code_above(self, statement: Node, pieces: Pieces) -> None:
        code = statement.document.code
        self.code_at(statement, code.line_span(code.line(statement.outer_start))[0], pieces)

    def code_at(self, statement: Node, start: int, pieces: Pieces) -> None:
        """Whole lines, indented as the statement is."""
        indent = indent_at(statement)
        laid_out = _laid_out(pieces, indent, _step_at(statement), len(indent))
        self._add(statement, _Splice(start, start, (indent, *laid_out, "\n"), (start, _FAR)))

    def rebuild(self, node: Node, pieces: Pieces) -> None:
        """The nodes that come in their own order are not touched, so that another fix can still edit them."""
        column = len(layout.line_before(node))
        gap: list[str | Node] = []
        laid_out = list(_laid_out(pieces, indent_at(node), _step_at(node), column))
        position, kept = node.start, [one for one in laid_out if isinstance(one, Node)]
        for piece in laid_out:
            if isinstance(piece, Node) and node.contains(piece) and piece.outer_start >= position:
                self._fill(node, position, piece.outer_start, gap, kept)
                position, gap = piece.outer_end, []
            else:
                gap.append(piece)
        self._fill(node, position, node.end, gap, kept)

    def _fill(self, node: Node, start: int, end: int, gap: list[str | Node], kept: Sequence[Node]) -> None:
        """A comment in the code that goes is put at the next line break, or else above the expression."""
        comments = list(_comments(node.document, start, end, kept))
        breaks = [index for index, one in enumerate(gap) if isinstance(one, str) and one.startswith("\n")]
        if comments and breaks:
            texts = (f"{gap[breaks[-1]] if is_alone else '  '}{text}" for text, is_alone in comments)
            gap.insert(breaks[-1], "".join(texts))
        elif comments:
            self.line_above(node, *(text for text, _ in comments))
        if gap or start < end:
            self._add(node, _Splice(start, end, tuple(gap), (node.start, node.end)))

    def _add(self, near: Node, splice: _Splice) -> None:
        if splice not in self._splices[near.document]:
            self._splices[near.document].append(splice)

    def finish(self) -> None:
        for document, splices in self._splices.items():
            for splice in _outermost(splices):
                text = re.sub(r"\r?\n", document.code.newline_at(splice.start), self._text(splice))
                if text != document.code.slice(splice.start, splice.end):
                    self._port.put(document.root, splice.start, splice.end, text)

    def _text(self, splice: _Splice) -> str:
        return "".join(one if isinstance(one, str) else self._copy(one) for one in splice.pieces)

    def _copy(self, node: Node) -> str:
        code, (position, end), text = node.document.code, node.outer, ""
        inside = [one for one in self._splices.get(node.document, ()) if position <= one.owner[0] < one.owner[1] <= end]
        for splice in _outermost(inside):
            text += code.slice(position, splice.start) + self._text(splice)
            position = splice.end
        return text + code.slice(position, end)


def _step_at(node: Node) -> str:
    return layout.indent_step(node, "    " if node.document.family is Family.PYTHON else "  ")


def _outermost(splices: Sequence[_Splice]) -> list[_Splice]:
    shown = (one for one in splices if not any(other.covers(one) for other in splices))
    return sorted(shown, key=lambda one: one.order)


def _comments(document: Document, start: int, end: int, kept: Sequence[Node]) -> Iterator[tuple[str, bool]]:
    """Each with whether it is alone on its line."""
    code = document.code
    pattern = re.compile(rb"#[^\r\n]*" if document.family is Family.PYTHON else rb"(?s)//[^\r\n]*|/\*.*?\*/")
    while match := pattern.search(code.utf8, start, end):
        at = match.start()
        is_comment = document.is_comment(at)
        if is_comment and not any(one.document is document and one.start <= at < one.end for one in kept):
            yield match[0].decode(), not code.slice(code.line_span(code.line(at))[0], at).strip()
        start = match.end() if is_comment else at + 1


def _laid_out(pieces: Pieces, indent: str, step: str, column: int) -> Iterator[str | Node]:
    for piece in pieces:
        flat = _flat([piece])
        if not isinstance(piece, Group):
            yield from ["\n" + indent] if piece == "\n" else [piece]
            column = len(indent) if piece == "\n" else column + len(flat)
        elif "\n" not in flat and column + len(flat) <= _WIDEST:
            yield piece.opening
            for index, item in enumerate(piece.items):
                yield from _laid_out([", ", *item] if index else item, indent, step, 0)
            yield piece.closing
        else:
            yield piece.opening.rstrip()
            for item in piece.items:
                yield f"\n{indent}{step}"
                yield from _laid_out([*item, ","], indent + step, step, len(indent + step))
            yield from (f"\n{indent}", piece.closing.lstrip())


def _flat(pieces: Pieces) -> str:
    """A node that had a line of its own counts as several lines, so that it keeps that line."""
    text = ""
    for piece in pieces:
        if isinstance(piece, Group):
            text += piece.opening + ", ".join(map(_flat, piece.items)) + piece.closing
        elif isinstance(piece, Node):
            item = piece.parent if piece.parent and piece.slot == "value" else piece
            text += piece.text + ("\n" if item.slot in ("arg", "item") and layout.indent_of(item) is not None else "")
        else:
            text += piece
    return text


def indent_at(node: Node) -> str:
    """That of the line on which the node starts."""
    before = layout.line_before(node)
    return before[: len(before) - len(before.lstrip())]
