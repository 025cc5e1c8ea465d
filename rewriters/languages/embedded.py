"""Code that lies inside a file of another kind, with the way from each offset to the other."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field

from registry.records import record
from rewriters.languages.document import Document
from rewriters.source import Edit, Source

Spelling = Callable[[str], str]  # writes code the way that the file holds it


@record
class _Piece:
    at: int  # in the code
    start: int  # in the file
    end: int
    spell: Spelling


@dataclass
class Extract:
    """The code, gathered piece by piece in the order of the file."""

    code: bytearray = field(default_factory=bytearray)
    pieces: list[_Piece] = field(default_factory=list)

    def add(self, code: bytes, start: int, end: int, spell: Spelling = str) -> None:
        """`code` is what the file's `start:end` means. Filler that the file does not hold has an empty span."""
        if code:
            self.pieces.append(_Piece(len(self.code), start, end, spell))
            self.code += code


class Embedded(Document):
    def __init__(self, host: Document, extract: Extract, parse: Callable[[Source], Document]) -> None:
        inner = parse(Source.of_utf8(host.path, bytes(extract.code)))
        super().__init__(
            host.source,
            inner.language,
            inner.family,
            inner.root,
            inner.is_comment,
            inner.read,
            lambda: inner.errors + host.errors,
        )
        self.refusal = inner.refusal
        if not host.errors:
            self.find_errors = inner.find_errors
        self.code, self.host = inner.source, host
        self._pieces = extract.pieces or [_Piece(0, 0, 0, str)]
        self._written = [piece for piece in extract.pieces if piece.end > piece.start]

    def _piece_at(self, offset: int) -> _Piece:
        return self._pieces[max(bisect_right(self._pieces, offset, key=lambda piece: piece.at) - 1, 0)]

    def to_file(self, offset: int) -> int:
        piece = self._piece_at(offset)
        return min(piece.start + offset - piece.at, piece.end)

    def from_file(self, offset: int) -> int | None:
        index = bisect_right(self._written, offset, key=lambda piece: piece.start)
        piece = self._written[index - 1] if index else None
        return piece.at + offset - piece.start if piece and offset < piece.end else None

    def edit(self, start: int, end: int, text: str, why: str = "") -> Edit:
        return Edit(self.path, self.to_file(start), self.to_file(end), self._piece_at(start).spell(text), why)
