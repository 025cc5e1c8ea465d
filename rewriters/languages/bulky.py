"""Read a minified script or a large JSON file without keeping its syntax tree, which is up to sixty times its size.

Nodes remember where their unread parts lie. The tree is parsed again when one of those is wanted.
"""

from functools import lru_cache
from typing import Any

from rewriters.languages import limits
from rewriters.languages.document import Document
from rewriters.languages.grammar import Grammar, Syntax, is_in_comment, named
from rewriters.languages.nodes import Kind, Node
from rewriters.source import Source

_SMALLEST_SCRIPT, _LONGEST_MEAN_LINE = 10_000, 500
_SMALLEST_DATA = 100_000
_MOST_PARSES = 5


def is_minified(code: bytes) -> bool:
    return len(code) > _SMALLEST_SCRIPT and len(code) > _LONGEST_MEAN_LINE * code.count(b"\n")


def is_bulky(grammar: Grammar, code: bytes) -> bool:
    """Searches seldom come back to such a file, as they do to code that people write."""
    if grammar.language == "json":
        return len(code) > _SMALLEST_DATA
    return grammar.language == "javascript" and is_minified(code)


def parse(grammar: Grammar, source: Source) -> Document:
    file = _File(grammar, source.utf8)
    root = file.root()
    if root.has_error:  # the nodes that a parser makes up cannot be found again by their place
        return grammar.parse(source)
    limits.check_tree(root)
    module = Node(Kind.MODULE, (0, len(source.utf8)), body=named(root))
    module.replace_parts(_Place)
    return Document(source, grammar.language, grammar.family, module, file.is_comment, file.read)


class _Place:
    __slots__ = ("end_byte", "kind_id", "start_byte")

    def __init__(self, syntax: Any) -> None:
        self.start_byte, self.end_byte, self.kind_id = syntax.start_byte, syntax.end_byte, syntax.kind_id


class _File:
    def __init__(self, grammar: Grammar, code: bytes) -> None:
        self._grammar, self._code = grammar, code
        self._parses = 0
        self._kept: Syntax | None = None

    def root(self) -> Syntax:
        return self._kept or _latest_tree(self)

    def parse(self) -> Syntax:
        _latest_tree.cache_clear()  # or two trees would be held at once
        root = self._grammar.syntax_of(self._code)
        self._parses += 1
        if self._parses > _MOST_PARSES:  # a search goes back and forth between such files
            self._kept = root
        return root

    def is_comment(self, offset: int) -> bool:
        return is_in_comment(self.root(), offset)

    def read(self, place: _Place) -> Node:
        syntax = self.root().descendant_for_byte_range(place.start_byte, place.end_byte)
        while syntax and syntax.kind_id != place.kind_id:
            syntax = syntax.parent
        if not syntax:
            return Node(Kind.OTHER, place, "ERROR")
        node = self._grammar.read(self._code, syntax)
        node.replace_parts(_Place)
        return node


_latest_tree = lru_cache(maxsize=1)(_File.parse)
