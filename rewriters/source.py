"""A file's bytes, and the one place that converts between them, offsets and positions."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from registry.patterns import lazy_pattern
from registry.records import record
from registry.user_files.decoding import decode

_LINE_END = lazy_pattern(rb"\r\n|\r|\n")
_NOT_IN_TEXT = lazy_pattern(rb"\0.?\0|[\x01-\x08\x0e-\x19]", re.S)
_SNIFFED_BYTES = 8000


@dataclass(frozen=True, order=True)
class Edit:
    """Replace `start:end` of a file's `Source.utf8` with `text`."""

    path: str
    start: int
    end: int
    text: str
    why: str = field(default="", compare=False)


class EditConflict(ValueError):
    """Two different edits claim the same bytes."""


class LossyEncoding(UnicodeError):
    """A file's text does not encode back to the same bytes, so an edit would change more than it says."""


class _Content(NamedTuple):
    utf8: bytes
    encoding: str = "utf-8"
    mark: bytes = b""


@record
class Source:
    """Every offset in the project counts bytes of `utf8`: the text without its byte-order mark."""

    path: str  # relative to the scanned root, with forward slashes
    data: bytes = field(repr=False)
    _known: _Content | None = field(default=None, repr=False, compare=False)

    @classmethod
    def of_utf8(cls, path: str, utf8: bytes) -> "Source":
        """For text that is decoded already, such as the code inside a notebook."""
        return cls(path, utf8, _Content(utf8))

    @cached_property
    def _content(self) -> _Content:
        if self._known:
            return self._known
        text, encoding, mark = decode(self.data)
        return _Content(self.data[len(mark) :] if encoding == "utf-8" else text.encode(), encoding, mark)

    @property
    def encoding(self) -> str:
        return self._content.encoding

    @cached_property
    def utf8(self) -> bytes:
        return self._content.utf8

    @property
    def text(self) -> str:
        return self.utf8.decode()

    @property
    def is_binary(self) -> bool:
        """A lone NUL in a string does not make it so."""
        head = self.utf8[:_SNIFFED_BYTES]
        return b"\0" in head and bool(_NOT_IN_TEXT.search(head))

    @cached_property
    def can_be_edited(self) -> bool:
        """Shift-JIS and Big5 have two spellings for some characters, and writing gives only one of them."""
        return self._content.mark + self.text.encode(self.encoding, errors="replace") == self.data

    @cached_property
    def _line_starts(self) -> Sequence[int]:
        starts = array("q", accumulate(map(len, self.utf8.splitlines(keepends=True)), initial=0))
        return starts if self.utf8.endswith((b"\n", b"\r")) or not self.utf8 else starts[:-1]

    @cached_property
    def _is_ascii(self) -> bool:
        return self.utf8.isascii()

    def slice(self, start: int, end: int) -> str:
        return self.utf8[start:end].decode(errors="replace")

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, both from 1; the column counts characters."""
        line = self.line(offset)
        start = self._line_starts[line - 1]
        return line, (offset - start if self._is_ascii else len(self.slice(start, offset))) + 1

    def offset(self, line: int, column: int) -> int:
        """The inverse of `position`."""
        start, end = self.line_span(line)
        return start + len(self.slice(start, end)[: column - 1].encode())

    def line_span(self, line: int) -> tuple[int, int]:
        """The offsets of a line, without its line end."""
        starts = self._line_starts
        if line >= len(starts):
            return starts[-1], len(self.utf8)
        end = starts[line]
        return starts[line - 1], end - (2 if self.utf8[max(end - 2, 0) : end] == b"\r\n" else 1)

    def newline_at(self, offset: int) -> str:
        """The line end in use around `offset`."""
        match = _LINE_END.search(self.utf8, offset) or _LINE_END.search(self.utf8)
        return match[0].decode() if match else "\n"

    def apply(self, edits: Iterable[Edit]) -> "Source":
        """The file after `edits`, in its own encoding. An edit that is given twice is made once."""
        if not self.can_be_edited:
            raise LossyEncoding(f"{self.path} does not encode back to the same bytes")
        pieces, done = [], 0
        for edit in sorted(set(edits)):
            if edit.start < done:
                raise EditConflict(f"{self.path}:{self.line(edit.start)}: two edits overlap")
            pieces += [self.utf8[done : edit.start], edit.text.encode()]
            done = edit.end
        content = self._content._replace(utf8=b"".join([*pieces, self.utf8[done:]]))
        return Source(self.path, content.mark + content.utf8.decode().encode(content.encoding), content)
