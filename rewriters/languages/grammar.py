"""What the tree-sitter languages share: loading a grammar, parsing, and small reading helpers."""

import importlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

import tree_sitter

from registry.patterns import lazy_pattern
from rewriters.languages import limits
from rewriters.languages.document import Document, Family
from rewriters.languages.nodes import Kind, Node, Span, string
from rewriters.source import Source

Syntax = tree_sitter.Node
Reader = Callable[[Syntax, bytes], Node | Syntax]
"""Reads one kind of syntax. Returning other syntax means: read that instead."""

LONE_CARRIAGE_RETURN = lazy_pattern(rb"\r(?!\n)")


@dataclass(frozen=True, eq=False)
class Grammar:
    language: str
    family: Family
    package: str
    readers: Mapping[str, Reader] = field(repr=False)
    entry: str = "language"
    mask: Callable[[bytes], bytes] | None = None  # hides what the grammar cannot read, keeping every offset
    check: Callable[[bytes], None] | None = None  # raises OverLimitError for code that would crash the grammar
    tolerates: Callable[[Syntax], bool] | None = None
    top: Callable[[Syntax, bytes], Node] | None = None

    def parse(self, source: Source) -> Document:
        code = source.utf8
        root = self.syntax_of(code)
        limits.check_tree(root)
        is_comment = partial(is_in_comment, root)
        body = [self.top(root, code)] if self.top else named(root)
        module = Node(Kind.MODULE, (0, len(code)), body=body)
        errors = self._error_spans(root)
        document = Document(
            source, self.language, self.family, module, is_comment, partial(self.read, code), lambda: len(errors)
        )
        document.find_errors = lambda: errors
        return document

    def syntax_of(self, code: bytes) -> Syntax:
        visible = LONE_CARRIAGE_RETURN.sub(b"\n", code) if b"\r" in code else code
        limits.check_size(code)
        visible = self.mask(visible) if self.mask else visible
        if self.check:
            self.check(visible)
        return self.parser().parse(visible).root_node

    def parser(self) -> tree_sitter.Parser:
        return tree_sitter.Parser(_load(self.package, self.entry))

    def read(self, code: bytes, syntax: Node | Syntax) -> Node:
        while not isinstance(syntax, Node):
            try:
                syntax = self.readers.get(syntax.type, other)(syntax, code)
            except IndexError:
                if isinstance(syntax, Node) or not syntax.has_error:
                    raise
                return other(syntax, code)  # broken code lacks a part that the reader counts on
        return syntax

    def count_errors(self, root: Syntax) -> int:
        return len(self._error_spans(root))

    def _error_spans(self, root: Syntax) -> list[tuple[int, int]]:
        return [error.byte_range for error in _errors(root) if not (self.tolerates and self.tolerates(error))]


@cache
def _load(package: str, entry: str) -> tree_sitter.Language:
    return tree_sitter.Language(getattr(importlib.import_module(package), entry)())


def is_in_comment(root: Syntax, offset: int) -> bool:
    syntax = root.descendant_for_byte_range(offset, offset + 1)
    return any(node is not None and "comment" in node.type for node in (syntax, syntax and syntax.parent))


def _errors(root: Syntax) -> Iterator[Syntax]:
    pending = [root] if root.has_error else []
    while pending:
        syntax = pending.pop()
        broken = [child for child in syntax.children if child.has_error]
        if syntax.is_error or not broken:
            yield syntax
        else:
            pending += broken


def named(syntax: Syntax | None) -> list[Syntax]:
    """The children that mean something: no punctuation and no comments."""
    return [child for child in syntax.named_children if not (child.is_extra and _is_filler(child))] if syntax else []


def _is_filler(syntax: Syntax) -> bool:
    # Ruby's heredocs and the page around PHP are extras too, as they can stand anywhere.
    return not syntax.is_error and syntax.type not in ("heredoc_body", "text_interpolation")


def part(syntax: Syntax, *fields: str) -> Syntax | None:
    for name in fields:
        if found := syntax.child_by_field_name(name):
            return found
    return None


def child(syntax: Syntax | None, *types: str) -> Syntax | None:
    return next((found for found in named(syntax) if found.type in types), None)


def text(syntax: Syntax | None, code: bytes) -> str:
    return code[syntax.start_byte : syntax.end_byte].decode(errors="replace") if syntax else ""


def other(syntax: Syntax, code: bytes) -> Node:
    return Node(Kind.OTHER, syntax, syntax.type, body=named(syntax))


def first(syntax: Syntax, code: bytes) -> Node | Syntax:
    """For brackets, casts, `await` and other wrappers that leave the value as it is."""
    children = named(syntax)
    return children[0] if children else other(syntax, code)


def only(syntax: Syntax, code: bytes) -> Node | Syntax:
    children = named(syntax)
    return children[0] if len(children) == 1 else other(syntax, code)


def leaf(kind: Kind) -> Reader:
    return lambda syntax, code: Node(kind, syntax, text(syntax, code))


def holder(kind: Kind, slot: str, form: str = "") -> Reader:
    return lambda syntax, code: Node(kind, syntax, "", form, **{slot: named(syntax)})


def name(syntax: Syntax | None, code: bytes) -> Node | None:
    return Node(Kind.NAME, syntax, text(syntax, code)) if syntax else None


def quoted(syntax: Syntax, code: bytes) -> Node:
    """A string with the same quotes, one or three, at both ends."""
    start, end = syntax.start_byte, syntax.end_byte
    width = 3 if end - start >= 6 and code[start : start + 3] in (b'"""', b"'''") else 1
    return string(syntax, code, start + width, end - width)


def template(syntax: Syntax, code: bytes, start: int, end: int, holes: Sequence[Node | Syntax]) -> Node:
    """The string at `start:end`, with an expression in each of its `holes`."""
    if not holes:
        return string(syntax, code, start, end)
    parts: list[Node | Syntax] = []
    for hole in holes:
        if start < hole.start_byte:
            parts.append(string((start, hole.start_byte), code, start, hole.start_byte))
        parts.append(hole)
        start = hole.end_byte
    if start < end:
        parts.append(string((start, end), code, start, end))
    return Node(Kind.TEMPLATE, syntax, form="interpolated", part=parts)


def pair(syntax: Syntax, key: Node | Syntax | None, value: Node | Syntax | None, form: str = "") -> Node:
    """Pass the key already read when it is plain: its text then becomes the pair's name."""
    return Node(Kind.PAIR, syntax, key.name if isinstance(key, Node) else "", form, key=key, value=value)


def label(syntax: Syntax | None, code: bytes) -> Node | None:
    """A key that is written without quotes, and is no variable."""
    return string(syntax, code, syntax.start_byte, syntax.end_byte) if syntax else None


def subscript(syntax: Span, container: Node | Syntax | None, key: Node | Syntax | None) -> Node:
    if isinstance(key, Node) and key.kind in (Kind.STRING, Kind.CONSTANT):
        return Node(Kind.MEMBER, syntax, key.name, "subscript", object=container, key=key)
    return Node(Kind.INDEX, syntax, object=container, key=key)


def operation(syntax: Syntax, operator: str, left: Syntax | None, right: Syntax | None) -> Node:
    if operator in ("or", "||", "??", "?:"):
        return Node(Kind.CHOICE, syntax, form="fallback", option=[left, right])
    if operator in ("and", "&&"):
        return Node(Kind.CHOICE, syntax, test=left, option=right)
    if operator in ("==", "===", "!=", "!==", "in", "not in", "=~"):
        return Node(Kind.COMPARE, syntax, operator, operand=[left, right])
    if operator == "+":
        return Node(Kind.TEMPLATE, syntax, part=[left, right])
    return Node(Kind.OTHER, syntax, operator, body=[left, right])


def binary(syntax: Syntax, code: bytes) -> Node:
    operator = text(part(syntax, "operator"), code)
    return operation(syntax, operator, part(syntax, "left"), part(syntax, "right"))


def ternary(syntax: Syntax, code: bytes) -> Node:
    options = [part(syntax, "consequence", "body"), part(syntax, "alternative")]
    return Node(Kind.CHOICE, syntax, test=part(syntax, "condition"), option=options)


def blank(match: re.Match[bytes]) -> bytes:
    """Spaces in place of everything but line ends."""
    return re.sub(rb"[^\r\n]", b" ", match[0])
