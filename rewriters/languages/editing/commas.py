"""Add and remove the items of a comma-separated list, in the layout that it already has.

A writer takes the inside of the brackets apart into tokens, has them rearranged here, and puts them together again.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby
from typing import Any


class Sort(Enum):
    ITEM = auto()
    COMMA = auto()
    SPACE = auto()
    COMMENT = auto()
    NEWLINE = auto()
    OTHER = auto()


@dataclass(eq=False)
class Token:
    sort: Sort
    text: str = ""  # the text of an item is never looked at here
    origin: Any = None  # what the writer made it from
    why: str = ""  # set on each token that comes or goes


class CommaList:
    def __init__(self, tokens: Sequence[Token], newline: str) -> None:
        self.tokens = list(tokens)
        self._newline = newline

    @property
    def items(self) -> list[Token]:
        return [token for token in self.tokens if token.sort is Sort.ITEM]

    def rearrange(
        self, removed: Mapping[Token, str], added: Sequence[Token], is_tuple: bool = False, joins_strings: bool = False
    ) -> None:
        """`joins_strings`: two items with no comma between them would be read as one, and not as an error."""
        going, items = dict(removed), self.items
        if added and items and items[-1] in going and not self._has_comment(items[-1]):
            # The first new item takes the place of the last old one.
            items[-1].why = going.pop(items[-1])
            self.tokens[self.tokens.index(items[-1])] = added[0]
            added = added[1:]
        staying = [item for item in self.items if item not in going]
        lead = self._lead(staying[-1]) if staying else None  # as it was written, before anything moves
        self._remove(going)
        for item in added:
            self._append(item, lead, joins_strings)
        items = self.items
        if is_tuple and len(items) == 1 and not self._comma_after(items[0]):
            # Without a comma, a tuple of one is only its item.
            why = items[0].why or next(iter(removed.values()), "")
            self._insert(self.tokens.index(items[0]) + 1, [Token(Sort.COMMA, ",")], why)

    def _remove(self, going: Mapping[Token, str]) -> None:
        reasons = dict(self._with_commas(going))
        stretches: list[list[int]] = []  # of tokens that go, with only space between them
        for index in sorted(map(self.tokens.index, reasons)):
            if stretches and all(one.sort is Sort.SPACE for one in self.tokens[stretches[-1][1] : index]):
                stretches[-1][1] = index + 1
            else:
                stretches.append([index, index + 1])
        gone: set[Token] = set()
        for start, end in stretches:
            why = reasons[self.tokens[start]]
            for token in self.tokens[self._with_space(start, end)]:
                why = token.why = reasons.get(token, why)
                gone.add(token)
        self.tokens = [token for token in self.tokens if token not in gone]

    def _with_commas(self, going: Mapping[Token, str]) -> Iterator[tuple[Token, str]]:
        """Each item goes with the comma after it or the one before it. All of a run of them take the same side."""
        items = self.items
        for is_going, indexes in groupby(range(len(items)), lambda index: items[index] in going):
            if not is_going:
                continue
            run = list(indexes)
            takes_earlier = run[0] > 0 and not self._trailing_comma(items[run[0] - 1])
            if run[0] > 0 and not self._comma_after(items[run[-1]]):
                # Where the closing bracket is on a later line, the comma before stays as a trailing one.
                takes_earlier |= self._line_end_after(items[run[-1]]) is None
            for index in run:
                yield items[index], going[items[index]]
                if comma := self._comma_after(items[index - takes_earlier]):
                    yield comma, going[items[index]]

    def _with_space(self, start: int, end: int) -> slice:
        """A stretch goes with the space on one side of it, or with its line if that holds nothing else."""
        before = start - (self._sort_at(start - 1) is Sort.SPACE)
        after = end + (self._sort_at(end) is Sort.SPACE)
        is_first = self._sort_at(before - 1) is Sort.NEWLINE
        is_last = self._line_end_from(end) is not None
        if is_first and self._sort_at(after) is Sort.NEWLINE:
            return slice(before, after + 1)
        if not is_first and not is_last and before < start and end < after == len(self.tokens):
            return slice(before, end)  # the space inside the closing bracket stays
        if not is_first and (is_last or self._sort_at(start) is Sort.COMMA):
            return slice(before, end)
        return slice(start, after if is_last or self._sort_at(end - 1) is Sort.COMMA else end)

    def _append(self, item: Token, lead: list[Token] | None, joins_strings: bool) -> None:
        """With a `lead`, the item gets a line of its own that begins so."""
        if not self.items:
            self._insert(len(self.tokens), [item], item.why)
            return
        last, comma = self.items[-1], Token(Sort.COMMA, ",")
        after_last, line_end = self.tokens.index(last) + 1, self._line_end_after(last)
        has_comma = self._trailing_comma(last) is not None
        has_leading_comma = lead is not None and any(one.sort is Sort.COMMA for one in lead)
        if lead is None or (has_leading_comma and (line_end is None or has_comma)):
            self._insert(after_last, [comma, Token(Sort.SPACE, " "), item], item.why)
            return
        line = [Token(Sort.NEWLINE, self._newline), *(Token(one.sort, one.text) for one in lead), item]
        if line_end is not None and has_leading_comma:
            self._insert(line_end, line, item.why)
        elif line_end is None or not (has_comma or self._has_comment(last)):
            self._insert(after_last, [comma, *line], item.why)
        elif has_comma:
            self._insert(line_end, [*line, comma], item.why)
        else:
            # The comment stays beside its item. Another fix may put a line of its own after ours.
            needs_comma = joins_strings and not self._comma_after(last)
            self._insert(line_end, [*line, Token(Sort.COMMA, ",")] if needs_comma else line, item.why)
            self._insert(after_last, [comma], item.why)

    def _insert(self, index: int, tokens: Sequence[Token], why: str) -> None:
        for token in tokens:
            token.why = why
        self.tokens[index:index] = tokens

    def _sort_at(self, index: int) -> Sort | None:
        return self.tokens[index].sort if 0 <= index < len(self.tokens) else None

    def _lead(self, item: Token) -> list[Token] | None:
        """What comes before an item on its line, if that is only an indent or a leading comma."""
        start = end = self.tokens.index(item)
        while self._sort_at(start - 1) in (Sort.SPACE, Sort.COMMA):
            start -= 1
        return self.tokens[start:end] if self._sort_at(start - 1) is Sort.NEWLINE else None

    def _comma_after(self, item: Token) -> Token | None:
        """The next comma, which may stand after comments or on a later line."""
        index = self.tokens.index(item) + 1
        while self._sort_at(index) in (Sort.SPACE, Sort.COMMENT, Sort.NEWLINE):
            index += 1
        return self.tokens[index] if self._sort_at(index) is Sort.COMMA else None

    def _trailing_comma(self, item: Token) -> Token | None:
        """The same, if it is on the line where the item ends."""
        comma = self._comma_after(item)
        between = self.tokens[self.tokens.index(item) + 1 : self.tokens.index(comma)] if comma else []
        return None if any(map(_breaks_line, between)) else comma

    def _line_end_from(self, index: int) -> int | None:
        """The index of the next line end, or None if more than a comment comes before it."""
        while self._sort_at(index) in (Sort.SPACE, Sort.COMMENT) and not _breaks_line(self.tokens[index]):
            index += 1
        return index if self._sort_at(index) is Sort.NEWLINE else None

    def _line_end_after(self, item: Token) -> int | None:
        return self._line_end_from(self.tokens.index(self._trailing_comma(item) or item) + 1)

    def _has_comment(self, item: Token) -> bool:
        rest = self.tokens[self.tokens.index(self._trailing_comma(item) or item) : self._line_end_after(item) or 0]
        return any(token.sort is Sort.COMMENT for token in rest)


def _breaks_line(token: Token) -> bool:
    return token.sort is Sort.NEWLINE or "\n" in token.text or "\r" in token.text
