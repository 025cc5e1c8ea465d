"""Parse a large Python file one statement at a time, and only the statements that are looked at.

A long compound statement is parsed without its blocks, whose statements wait for their turn in the same way.
"""

from bisect import bisect_left, bisect_right
from functools import cache
from typing import Any, cast

from tree_sitter import Range

from rewriters.languages import limits
from rewriters.languages.document import Document
from rewriters.languages.grammar import LONE_CARRIAGE_RETURN, Syntax, named
from rewriters.languages.nodes import Kind, Node, Unread
from rewriters.languages.python import outline as outline
from rewriters.languages.python.new_syntax import hide_new_syntax
from rewriters.languages.python.read import PYTHON
from rewriters.source import Source

SHORT_FILE = 1000
SHORT_STATEMENT = 300
# Up to this size, asking for a file's syntax errors parses all of it. Above, those in the parsed statements count.
_CHECKED_WHOLE = 32_000
_MOST_CLAUSES = 200  # the parser looks through its ranges from the first at each token
_WITH_BLOCKS = frozenset(
    ["function_definition", "class_definition", "elif_clause", "else_clause", "except_clause", "finally_clause"]
)
_NOWHERE = (0, 0)  # rows and columns are never asked for


def parse(source: Source) -> Document:
    code = source.utf8
    limits.check_size(code)
    is_plain = (
        len(code) > SHORT_FILE and b"\f" not in code and not (b"\r" in code and LONE_CARRIAGE_RETURN.search(code))
    )
    statements = outline.statements(code, 0, len(code)) if is_plain else None
    if not statements or code[statements[0].start_byte - 1 : statements[0].start_byte] in (b" ", b"\t"):
        return PYTHON.parse(source)
    limits.check_python(code)
    pieces = _Pieces(code, statements)
    module = Node(Kind.MODULE, (0, len(code)), body=statements)
    errors = cache(lambda: pieces.errors_in_whole(source)) if len(code) <= _CHECKED_WHOLE else lambda: pieces.errors
    pieces.document = Document(source, PYTHON.language, PYTHON.family, module, pieces.is_comment, pieces.read, errors)
    pieces.document.find_errors = lambda: PYTHON.parse(source).find_errors()
    return pieces.document


class _Pieces:
    document: Document

    def __init__(self, code: bytes, statements: list[Unread]) -> None:
        self.errors = 0
        self._code, self._visible = code, hide_new_syntax(code)
        self._starts = [0, *(statement.start_byte for statement in statements)]

    def errors_in_whole(self, source: Source) -> int:
        try:
            return PYTHON.parse(source).errors
        except limits.OverLimitError as error:
            self.document.refusal = str(error)
            return self.errors

    def is_comment(self, offset: int) -> bool:
        code = self._code
        if code.find(b"#", code.rfind(b"\n", 0, offset) + 1, offset + 1) < 0:
            return False
        return outline.is_in_comment(code, self._starts[bisect_right(self._starts, offset) - 1], offset)

    def read(self, part: Any) -> Node:
        if not isinstance(part, Unread):
            return PYTHON.read(self._code, part)
        syntax = self._without_blocks(part) if part.end_byte - part.start_byte > SHORT_STATEMENT else None
        if syntax is None:
            root = self._parse([(part.start_byte, part.end_byte)])
            try:
                limits.check_tree(root)
            except limits.OverLimitError as error:
                self.document.refusal = str(error)
                return Node(Kind.OTHER, (part.start_byte, part.end_byte), "ERROR")
            self.errors += PYTHON.count_errors(root)
            if len(found := named(root)) != 1:
                self.errors += 1
                return Node(Kind.OTHER, (part.start_byte, part.end_byte), "ERROR", body=found)
            syntax = found[0]
        node = PYTHON.read(self._code, syntax)
        node.outer_start, node.outer_end = min(syntax.start_byte, node.start), max(syntax.end_byte, node.end)
        return node

    def _without_blocks(self, statement: Unread) -> Syntax | None:
        clauses = list(outline.clauses(self._code, statement))
        if len(clauses) > _MOST_CLAUSES or not any(clause.body_start < clause.end for clause in clauses):
            return None
        root = self._parse([(clause.start, clause.body_start) for clause in clauses])
        if root.has_error or len(found := named(root)) != 1:
            return None
        return cast(Syntax, _Filled(found[0], clauses, self))

    def block(self, start: int, end: int) -> list[Unread]:
        """Where the indentation is uneven, the block is left for the parser to make sense of."""
        return outline.statements(self._code, start, end) or [Unread(start, end)]

    def code_span(self, clause: outline.Clause) -> tuple[int, int]:
        start, end = outline.first_code(self._code, clause.body_start, clause.end), clause.end
        while self._code[end - 1] in b" \t\r\n":
            end -= 1
        return start, end

    def _parse(self, spans: list[tuple[int, int]]) -> Syntax:
        parser = PYTHON.parser()
        parser.included_ranges = [Range(_NOWHERE, _NOWHERE, start, end) for start, end in spans]
        return parser.parse(self._visible).root_node


class _Filled:
    """Stands for syntax that was parsed without its blocks, and shows them where they belong."""

    is_extra = has_error = False

    def __init__(self, syntax: Syntax, clauses: list[outline.Clause], pieces: _Pieces) -> None:
        self._syntax, self._clauses, self._pieces = syntax, clauses, pieces
        self.type, self.start_byte, self.end_byte = syntax.type, syntax.start_byte, syntax.end_byte
        last = clauses[bisect_left(clauses, syntax.end_byte, key=lambda clause: clause.start) - 1]
        self._left_out = last if last.body_start < last.end else None
        if self._left_out:
            start, self.end_byte = pieces.code_span(last)
            self.start_byte = start if syntax.type == "block" else self.start_byte

    @property
    def named_children(self) -> list[Any]:
        if self.type == "block" and self._left_out:
            return self._pieces.block(self._left_out.body_start, self._left_out.end)
        return [self._filled(child) for child in self._syntax.named_children]

    def child_by_field_name(self, name: str) -> Any:
        child = self._syntax.child_by_field_name(name)
        return child and self._filled(child)

    def _filled(self, child: Syntax) -> Any:
        is_hollow = child.type in _WITH_BLOCKS or (child.type == "block" and not child.named_child_count)
        return _Filled(child, self._clauses, self._pieces) if is_hollow else child
