"""Reduce a piece of code that was printed anew to the edits that make it from the old one."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rewriters.languages.document import Document
from rewriters.source import Edit

Span = tuple[int, int]
Reason = tuple[Span, str]

# An edit takes in whole words, so that a person reads `max_tokens` to `max_completion_tokens`, and not `completion_`.
_PUNCTUATION = frozenset(b" \t,:=*()[]{}\"'")


@dataclass
class Reprint:
    """Old offsets count in the document's code, and new ones in `printed`."""

    document: Document
    old: Span
    printed: bytearray = field(default_factory=bytearray)
    why: str = ""  # for an edit that no other reason covers
    kept: list[tuple[Span, int]] = field(default_factory=list)  # old spans that are still there, and their new starts
    removed: list[Reason] = field(default_factory=list)
    added: list[Reason] = field(default_factory=list)

    def append(self, text: str, why: str = "") -> None:
        start = len(self.printed)
        self.printed += text.encode()
        if why:
            self.added.append(((start, len(self.printed)), why))

    def append_kept(self, span: Span) -> None:
        self.kept.append((span, len(self.printed)))
        self.printed += self.document.code.utf8[span[0] : span[1]]

    def edits(self) -> list[Edit]:
        found = []
        for old, new in self._changed():
            text = self.printed[new[0] : new[1]].decode()
            for part in [old] if text else self._lines_by_reason(old):
                reasons = dict.fromkeys([*_reasons_in(part, self.removed), *_reasons_in(new, self.added)])
                found.append(self.document.edit(*part, text, " ".join(reasons) or self.why))
        return found

    def _changed(self) -> Iterator[tuple[Span, Span]]:
        """Each old stretch between two kept spans, with the new one that differs from it."""
        old_done, new_done = self.old[0], 0
        outermost_first = sorted(self.kept, key=lambda kept: (kept[1], -kept[0][1]))
        for (start, end), new_start in [*outermost_first, ((self.old[1], self.old[1]), len(self.printed))]:
            if start < old_done or new_start < new_done or end > self.old[1]:
                continue  # it lies inside the span before, or has moved and so is written again
            yield from self._trimmed((old_done, start), (new_done, new_start))
            old_done, new_done = end, new_start + end - start

    def _trimmed(self, old: Span, new: Span) -> Iterator[tuple[Span, Span]]:
        before, after = self.document.code.utf8[old[0] : old[1]], bytes(self.printed[new[0] : new[1]])
        if before != after:
            head = _shared_punctuation(before, after)
            tail = _shared_punctuation(before[head:][::-1], after[head:][::-1])
            yield (old[0] + head, old[1] - tail), (new[0] + head, new[1] - tail)

    def _lines_by_reason(self, deleted: Span) -> Iterator[Span]:
        """Lines that go for different reasons are separate edits."""
        (start, end), last_why = deleted, ""
        for (cut, _), why in sorted(reason for reason in self.removed if _overlap(reason[0], deleted)):
            if why != last_why and cut > start and self.document.code.utf8[cut - 1] in b"\r\n":
                yield start, cut
                start = cut
            last_why = why
        yield start, end


def _shared_punctuation(one: bytes, other: bytes) -> int:
    length = 0
    while length < min(len(one), len(other)) and one[length] == other[length] and one[length] in _PUNCTUATION:
        length += 1
    return length


def _overlap(one: Span, other: Span) -> bool:
    return max(one[0], other[0]) < min(one[1], other[1])


def _reasons_in(span: Span, reasons: list[Reason]) -> list[str]:
    return [why for where, why in sorted(reasons) if _overlap(where, span)]
