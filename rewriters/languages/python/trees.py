"""Give libcst the statement or call around a node, and find that node in libcst's tree.

It never gets a whole module: that is slow, one line that it cannot parse would stop every edit in the file, and deep
code crashes it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import takewhile
from typing import TypeVar

import libcst as cst
from libcst.metadata import ByteSpanPositionProvider, MetadataWrapper

from rewriters.languages.editing.minimal import Span
from rewriters.languages.editing.writer import CannotWriteError
from rewriters.languages.grammar import LONE_CARRIAGE_RETURN, Syntax
from rewriters.languages.nodes import Kind, Node
from rewriters.languages.python.brackets import Container
from rewriters.languages.python.read import PYTHON

Wanted = TypeVar("Wanted", bound=cst.CSTNode)

UNPARSED = "libcst cannot parse the code here"
FAILURES = (cst.ParserSyntaxError, cst.CSTValidationError, cst.CSTLogicError, RecursionError)

_LARGEST_STATEMENT = 20_000  # bytes; of a larger one, only the part that changes is parsed
_DEEPEST = 100  # libcst recurses, in Rust and in Python
_LONGEST_CHAIN = 40
_CHAINS = ("binary_operator", "boolean_operator")
_PARTS = (Kind.PAIR, Kind.SPREAD)  # these cannot be parsed by themselves
_EXPRESSIONS = (Kind.CALL, Kind.MAP, Kind.LIST, Kind.UNION, Kind.MEMBER, Kind.INDEX, Kind.CHOICE, Kind.COMPARE)
_IN_A_STATEMENT = frozenset([*_PARTS, *_EXPRESSIONS, Kind.TEMPLATE, Kind.ASSIGN, Kind.RETURN])


class Tree:
    """libcst's nodes for a piece of a file, with their spans in that file. A span leaves out brackets and commas."""

    def __init__(self, module: cst.Module, offset: int) -> None:
        self.spans = spans_in(module, offset)
        self._by_start: dict[int, list[cst.CSTNode]] = defaultdict(list)
        for node, (start, _) in self.spans.items():
            self._by_start[start].append(node)

    def name(self, span: Span) -> cst.Name | None:
        return next((one for one in self._at(span) if isinstance(one, cst.Name)), None)

    def container(self, span: Span) -> Container | None:
        return next((one for one in self._at(span) if isinstance(one, Container)), None)

    def _at(self, span: Span) -> Iterator[cst.CSTNode]:
        return (one for one in self._by_start.get(span[0], ()) if self.spans[one] == span)

    def expression(self, node: Node) -> cst.BaseExpression | None:
        """The node with the `await` and the brackets around it."""
        for start in range(node.outer[0], node.start + 1):
            for one in self._by_start.get(start, ()):
                if isinstance(one, cst.BaseExpression) and node.end <= self.spans[one][1] <= node.outer[1]:
                    return one
        return None

    def string_over(self, node: Node, span: Span) -> cst.SimpleString | cst.FormattedStringText | None:
        for start in range(span[0], node.start - 1, -1):
            for one in self._by_start.get(start, ()):
                if isinstance(one, cst.SimpleString | cst.FormattedStringText) and span[1] <= self.spans[one][1]:
                    return one
        return None


def locate(node: Node, pick: Callable[[Tree], Wanted | None]) -> tuple[Tree, Wanted]:
    """Pick from the tree of the whole statement. Where libcst cannot take that, a smaller part of it will do."""
    around = [node, *takewhile(lambda one: one.kind in _IN_A_STATEMENT, node.ancestors())]
    pieces = [one for one in around if one.kind not in _PARTS]
    small = [one for one in pieces if one.end - one.start <= _LARGEST_STATEMENT]
    for piece in [*reversed(small), *pieces[len(small) :]]:
        tree = _tree_of(piece)
        if tree and (found := pick(tree)):
            return tree, found
    raise CannotWriteError(node, UNPARSED)


def parse_expression(text: str, at: Node) -> cst.BaseExpression:
    """Text that only holds together in brackets, such as lines of a sum, is given a pair."""
    for attempt in (text, f"({text})"):
        module = _parse(b"\n" + attempt.encode() + b"\n", may_mask=False)
        line = module.body[0] if module and len(module.body) == 1 else None
        if isinstance(line, cst.SimpleStatementLine) and isinstance(line.body[0], cst.Expr):
            return line.body[0].value
    raise CannotWriteError(at, UNPARSED)


def filled_in(template: cst.BaseExpression, **holes: cst.BaseExpression) -> cst.BaseExpression:
    """Put expressions in place of these names. libcst's own templates would copy them, and a copy keeps no bytes."""

    class Filler(cst.CSTTransformer):
        def leave_Name(self, original_node: cst.Name, updated_node: cst.Name) -> cst.BaseExpression:
            return holes.get(updated_node.value, updated_node)

    return cst.ensure_type(template.visit(Filler()), type(template))


def printed(node: cst.CSTNode) -> str:
    return cst.Module(body=()).code_for_node(node)


def as_module(expression: cst.BaseExpression) -> cst.Module:
    return cst.Module([cst.SimpleStatementLine([cst.Expr(expression)])], has_trailing_newline=False)


def spans_in(module: cst.Module, offset: int = 0) -> Mapping[cst.CSTNode, Span]:
    found = MetadataWrapper(module, unsafe_skip_copy=True).resolve(ByteSpanPositionProvider)
    spans = {node: (offset + span.start, offset + span.start + span.length) for node, span in found.items()}
    for node in spans:
        if isinstance(node, cst.Tuple | cst.GeneratorExp) and node.lpar:  # their brackets are part of them
            spans[node] = spans[node.lpar[-1]][0], spans[node.rpar[0]][1]
    return spans


def _tree_of(piece: Node) -> Tree | None:
    """Each piece is parsed once, however many fixes change it."""
    memo, key = piece.document.memo, ("libcst", piece)
    if key not in memo:
        is_statement = piece.parent is not None and piece.parent.kind in (Kind.MODULE, Kind.BLOCK, Kind.CLASS)
        # libcst takes the first line end for the usual one. With ours first, it records each of the file's own.
        opening, closing = (b"\n", b"\n") if is_statement else (b"\n_[", b"]\n")
        start, end = (piece.start, piece.end) if piece.slot == "decorator" else piece.outer  # without the `@`
        module = _parse(opening + piece.document.code.utf8[start:end] + closing, may_mask=True)
        memo[key] = module and Tree(module, start - len(opening))
    tree: Tree | None = memo[key]
    return tree


def _parse(code: bytes, may_mask: bool) -> cst.Module | None:
    """None unless libcst prints the code back exactly.

    A long chain, such as a prompt joined from hundreds of strings, is too deep for libcst. It may be masked as a name
    of the same length, since no edit is made from the parts of a tree that stay.
    """
    visible = bytearray(code)
    root = PYTHON.parser().parse(LONE_CARRIAGE_RETURN.sub(b"\n", code)).root_node
    for syntax, is_chain in _too_deep(root):
        if not (is_chain and may_mask):
            return None
        visible[syntax.start_byte : syntax.end_byte] = b"_" * (syntax.end_byte - syntax.start_byte)
    text = visible.decode()
    try:
        module = cst.parse_module(text)
        return module if module.code == text else None
    except FAILURES:
        return None


def _too_deep(root: Syntax) -> Iterator[tuple[Syntax, bool]]:
    """Each with whether it is a chain."""
    pending = [(root, 0)]
    while pending:
        syntax, depth = pending.pop()
        if _chain_length(syntax) > _LONGEST_CHAIN:
            yield syntax, True
        elif depth > _DEEPEST:
            yield syntax, False
        else:
            pending += [(one, depth + 1) for one in syntax.named_children if one.descendant_count > 1]


def _chain_length(syntax: Syntax) -> int:
    if syntax.type == "concatenated_string":
        return syntax.named_child_count
    length = 0
    while syntax.type in _CHAINS:
        syntax, length = syntax.children[0], length + 1
    return length
