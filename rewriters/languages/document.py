"""One parsed file, and the ways from its text to its nodes."""

import re
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from functools import cached_property
from sys import intern
from typing import Any

from registry.patterns import lazy_pattern
from rewriters.diagnostics import Location
from rewriters.languages.nodes import IMPORTS, Kind, Node
from rewriters.source import Edit, Source

_IMPORT_WORD = lazy_pattern(rb"""import\b|from(?=\s*["'])""")
_PYTHON_IMPORT = lazy_pattern(rb"import\b[ \t]*(?:\((?:[^)#]++|#[^\r\n]*+)*+|(?:[^\r\n\\;]++|\\\r?\n)*+)")
_JVM_SETTINGS = lazy_pattern(rb"spring[.:]|langchain4j[.:]")
_LONGEST_MODULE = 500
_WORD_BYTES = frozenset(re.findall(rb"[\w\x80-\xff]", bytes(range(256))))


class Family(Enum):
    """Languages whose files can see each other's values."""

    PYTHON = "python"
    JAVASCRIPT = "javascript"
    OTHER_CODE = "other"
    DATA = "data"

    __hash__ = object.__hash__  # Enum's own is written in Python


# The files of these languages reach each other's values through imports.
LINKED_BY_IMPORT = (Family.PYTHON, Family.JAVASCRIPT)

# The files of these languages see each other's names without naming each other. Each is given with its packages' kind.
LINKED_BY_NAME = {
    "go": "go",
    "java": "maven",
    "kotlin": "maven",
    "csharp": "nuget",
    "ruby": "rubygems",
    "php": "composer",
    "rust": "cargo",
}


class Document:
    """One parsed file. Offsets count in `code`, which is the file itself unless the code is embedded in it."""

    def __init__(
        self,
        source: Source,
        language: str,
        family: Family,
        root: Node,
        is_comment: Callable[[int], bool],
        read: Callable[[Any], Node] | None = None,
        count_errors: Callable[[], int] = int,
    ) -> None:
        self.source = self.code = source
        self.host: Document | None = None  # the rest of the file, when the code is embedded in it
        self.path = source.path
        self.language = language
        self.family = family
        self.is_linked_by_name = language in LINKED_BY_NAME
        self.is_jvm_settings = language in ("properties", "yaml") and bool(_JVM_SETTINGS.search(source.utf8))
        self.has_request_objects = self.is_linked_by_name or self.is_jvm_settings
        self.ecosystem = "maven" if self.is_jvm_settings else LINKED_BY_NAME.get(language, family.value)
        self.root = root
        self.is_comment = is_comment
        self.read = read or _already_read
        self._count_errors = count_errors
        # Where the parser lost its way. A reader that can tell puts its own answer in place of "anywhere".
        self.find_errors: Callable[[], list[tuple[int, int]]] = lambda: [(0, len(self.code.utf8))]
        self.refusal = ""  # why it was not given to its parser, or not all of it
        self._held: dict[str, bool] = {}
        self.memo: dict[object, Any] = {}
        root.document = self

    @property
    def errors(self) -> int:
        return self._count_errors()

    @property
    def trouble(self) -> str:
        has_errors = not self.refusal and self.errors  # counting them may meet a limit
        return self.refusal or ("ModelBump's parser cannot read some of its syntax" if has_errors else "")

    def at(self, offset: int) -> Node:
        """The innermost node over `offset`."""
        return self.root.at(offset)

    def holds(self, text: str) -> bool:
        if (found := self._held.get(text)) is None:
            found = self._held[text] = text.encode() in self.code.utf8
        return found

    def offsets(self, word: str, inside: Node | None = None) -> Iterator[int]:
        """Where each appearance of a whole word starts."""
        code, needle = self.code.utf8, word.encode()
        start, end = inside.outer if inside else (0, len(code))
        while needle and (start := code.find(needle, start, end)) >= 0:
            after = start + len(needle)
            if code[start - 1 : start] not in _WORD_BYTES and code[after : after + 1] not in _WORD_BYTES:
                yield start
            start = after

    def around(self, word: str, inside: Node | None = None) -> Iterator[Node]:
        """The innermost node over each appearance of a whole word."""
        return map((inside or self.root).at, self.offsets(word, inside))

    def to_file(self, offset: int) -> int:
        return offset

    def from_file(self, offset: int) -> int | None:
        """None for a part of the file that is not code."""
        return offset

    def edit(self, start: int, end: int, text: str, why: str = "") -> Edit:
        return Edit(self.path, start, end, text, why)

    def location(self, offset: int) -> Location:
        return Location(self.path, self.source.line(self.to_file(offset)))

    def place(self, offset: int) -> str:
        return self.location(offset).place

    @cached_property
    def imports(self) -> list[Node]:
        return self._imports_at(match.end() - 1 for match in _IMPORT_WORD.finditer(self.code.utf8))

    def imports_with(self, *words: str) -> list[Node]:
        """At least the imports whose statement holds one of `words`. It parses less of a Python file."""
        if self.family is not Family.PYTHON:
            return self.imports
        if (found := self.memo.get(("imports", words))) is None:
            offsets = sorted({offset for word in words for offset, text in self._import_texts if word in text})
            found = self.memo["imports", words] = self._imports_at(offsets)
        imports: list[Node] = found
        return imports

    @cached_property
    def _import_texts(self) -> list[tuple[int, str]]:
        """Each without its spaces."""
        code, found = self.code.utf8, []
        for match in _PYTHON_IMPORT.finditer(code):
            start = code.rfind(b"\n", 0, match.start())
            while code.endswith((b"\\", b"\\\r"), 0, max(start, 0)):
                start = code.rfind(b"\n", 0, start)
            text = code[max(start + 1, match.start() - _LONGEST_MODULE) : match.end()].translate(None, b" \t\r\n\\")
            found.append((match.start(), intern(text.decode(errors="replace"))))
        return found

    def _imports_at(self, offsets: Iterable[int]) -> list[Node]:
        statements = dict.fromkeys(map(self.at, offsets))
        found = (node for statement in statements if statement.form == IMPORTS for node in statement.children)
        return [node for node in found if node.kind is Kind.IMPORT]


def _already_read(part: Any) -> Node:
    raise TypeError(f"{part!r} is not a node")
