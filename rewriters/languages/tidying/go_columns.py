"""Line up the Go code around some edits as gofmt would.

gofmt cuts each line into cells. Neighbouring lines that both have a cell and more after it give it the same width,
unless a new section starts between them. A blank line always starts one, so each paragraph can be done by itself.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import geometric_mean

from rewriters.languages.grammar import Syntax, named, part
from rewriters.languages.readers.go import GO
from rewriters.languages.tidying.spans import spans_after
from rewriters.source import Edit, Source

# From go/printer: longer keys stay in line only while they are within this ratio of the usual size.
_SHORT_KEY = 40
_RATIO = 2.5
_COMMENT_COLUMN = 3  # in a group of constants or variables
_LISTS = ("literal_value", "argument_list")
_GROUPS = ("const_declaration", "var_spec_list")
_SEQUENCES = (*_GROUPS, "statement_list", "field_declaration_list", "source_file")


def alignments(before: Source, edits: Sequence[Edit]) -> list[Edit]:
    """Edits to the result. A paragraph that was not lined up before is left as it is."""
    after = before.apply(edits)
    old_root, new_root = GO.syntax_of(before.utf8), GO.syntax_of(after.utf8)
    paragraphs: dict[range, set[range]] = defaultdict(set)
    for edit, span in zip(edits, spans_after(edits), strict=True):
        for paragraph in _paragraphs(after, *span):
            paragraphs[paragraph].update(_paragraphs(before, edit.start, edit.end))
    return [
        edit
        for paragraph, former in paragraphs.items()
        if not any(Columns(before, old_root, one).edits() for one in former)
        for edit in Columns(after, new_root, paragraph).edits()
    ]


def indents(before: Source, edits: Sequence[Edit]) -> list[Edit]:
    """Edits to the result, for each literal that has moved out of a call and into a variable."""
    after = before.apply(edits)
    root, found = GO.syntax_of(after.utf8), []
    for edit, (start, end) in zip(edits, spans_after(edits), strict=True):
        statement = root.descendant_for_byte_range(max(end - 2, start), max(end - 1, start))
        if edit.text.endswith(":= ") and statement and statement.parent:
            first, last = after.line(statement.start_byte), after.line(statement.parent.end_byte)
            extra = _indent(after, last) - _indent(after, first)
            for line in range(first + 1, last + 1) if extra > 0 else ():
                offset = after.line_span(line)[0]
                inner = root.descendant_for_byte_range(offset, offset + 1)
                if _indent(after, line) >= extra and inner and "raw_string" not in inner.type:
                    found.append(Edit(after.path, offset, offset + extra, ""))
    return found


def blank_lines(before: Source, edits: Sequence[Edit]) -> list[Edit]:
    """Edits to the result, where the lines between two blank ones have gone."""
    after, found = before.apply(edits), set()
    for edit, (start, _) in zip(edits, spans_after(edits), strict=True):
        line = after.line(start)
        is_between = 1 < line < after.line(len(after.utf8)) and start == after.line_span(line)[0]
        if (
            is_between
            and not edit.text
            and not after.slice(after.line_span(line - 1)[0], after.line_span(line)[1]).strip()
        ):
            found.add(Edit(after.path, start, after.line_span(line + 1)[0], ""))
    return sorted(found)


def _indent(source: Source, line: int) -> int:
    text = source.slice(*source.line_span(line))
    return len(text) - len(text.lstrip(" \t"))


def _paragraphs(source: Source, start: int, end: int) -> Iterator[range]:
    """The runs of lines that are not blank, over this span."""

    def has_text(line: int) -> bool:
        return 1 <= line <= source.line(len(source.utf8)) and bool(source.slice(*source.line_span(line)).strip())

    first, last = source.line(start), source.line(end)
    while has_text(first - 1):
        first -= 1
    while has_text(last) and has_text(last + 1):
        last += 1
    for is_text, lines in groupby(range(first, last + 1), has_text):
        if is_text and (run := list(lines)):
            yield range(run[0], run[-1] + 1)


class Columns:
    def __init__(self, source: Source, root: Syntax, lines: range) -> None:
        self._source, self._lines = source, lines
        self._start, self._end = source.line_span(lines[0])[0], source.line_span(lines[-1])[1]
        self._cells: dict[int, dict[int, int]] = defaultdict(dict)  # by line and column, where each later cell starts
        self._comment_columns: dict[int, int] = {}
        self._section_starts: set[int] = set()
        self._read(root)

    def edits(self) -> list[Edit]:
        sections: list[list[int]] = []
        for line in self._lines:
            is_new = not sections or _indent(self._source, line) != _indent(self._source, line - 1)
            if is_new or line in self._section_starts:
                sections.append([])
            sections[-1].append(line)
        return [edit for section in sections for edit in self._aligned(section)]

    def _aligned(self, section: list[int]) -> Iterator[Edit]:
        code, texts = self._source, {line: self._texts(line) for line in section}
        padding: dict[tuple[int, int], int] = {}
        for column in range(max(map(len, texts.values()))):
            for has_it, run in groupby(section, lambda line: column < len(texts[line])):  # noqa: B023
                lines = list(run) if has_it else []
                widest = max((len(texts[line][column]) for line in lines), default=0)
                padding |= {(line, column): widest + bool(widest) - len(texts[line][column]) for line in lines}
        for line in section:
            for previous, column in pairwise([0, *sorted(self._cells[line])]):
                end = self._cells[line][column]
                start = code.line_span(line)[0] + len(code.utf8[code.line_span(line)[0] : end].rstrip(b" \t"))
                spaces = " " * sum(padding[line, one] for one in range(previous, column))
                if code.slice(start, end) != spaces:
                    yield Edit(code.path, start, end, spaces)

    def _texts(self, line: int) -> list[str]:
        """The cells of a line, but for its last, which takes no part in a column."""
        starts = {0: self._source.line_span(line)[0], **self._cells[line]}
        texts = [""] * max(starts)
        for column, following in pairwise(sorted(starts)):
            texts[column] = self._source.slice(starts[column], starts[following]).strip()
        return texts

    def _read(self, root: Syntax) -> None:
        pending, comments = [root], []
        while pending:
            syntax = pending.pop()
            pending += (
                one for one in syntax.named_children if one.end_byte > self._start and one.start_byte < self._end
            )
            if syntax.type == "comment":
                comments.append(syntax)
            elif syntax.type in _LISTS:
                self._read_list(syntax)
            elif syntax.type in _SEQUENCES:
                self._read_sequence(syntax)
        for comment in comments:
            line = self._line(comment)
            start, end = self._source.line_span(line)
            if self._source.slice(start, comment.start_byte).strip() and comment.end_byte >= end:
                column = max(self._comment_columns.get(line, 0), max(self._cells[line], default=0) + 1)
                self._cells[line][column] = comment.start_byte

    def _read_list(self, listed: Syntax) -> None:
        items, previous_line, previous_size, shares_a_line = named(listed), self._line(listed), 0, False
        sizes: list[int] = []
        for item in items:
            line, key = self._line(item), part(item, "key") if item.type == "keyed_element" else None
            size = 0 if self._last_line(item) > line else (key or item).end_byte - item.start_byte
            if line > previous_line:
                if shares_a_line or not _stay_in_line(previous_size, size, sizes):
                    self._section_starts.add(line)
                if line in self._section_starts or self._has_a_blank_line(previous_line, line):
                    sizes = []
                if key and size and items[1:]:
                    self._mark(1, part(item, "value"))
            sizes += [size] if size else []
            shares_a_line, previous_line, previous_size = line <= previous_line, self._last_line(item), size

    def _read_sequence(self, sequence: Syntax) -> None:
        items = named(sequence)
        self._section_starts.update(self._last_line(one) + 1 for one in items if self._last_line(one) > self._line(one))
        if sequence.type in _GROUPS and items[1:]:
            for _, run in groupby(items, lambda spec: part(spec, "value") is None):
                self._read_specs(list(run))
        for item in items:
            is_named = part(item, "name") is not None
            if item.type == "field_declaration" and items[1:]:
                self._mark(1, part(item, "type") if is_named else None)
                self._mark(3 if is_named else 1, part(item, "tag"))
                self._comment_columns[self._line(item)] = 2
            elif item.type in ("function_declaration", "method_declaration") and self._last_line(item) == self._line(
                item
            ):
                self._mark(1, part(item, "body"))

    def _read_specs(self, specs: list[Syntax]) -> None:
        """If one of a run of specs with values has a type, all leave room for it."""
        has_types = any(part(spec, "type") for spec in specs)
        for spec in specs:
            self._mark(1, part(spec, "type"))
            self._mark(2 if has_types else 1, next((one for one in spec.children if one.type == "="), None))
            self._comment_columns[self._line(spec)] = _COMMENT_COLUMN

    def _mark(self, column: int, syntax: Syntax | None) -> None:
        if syntax:
            self._cells[self._line(syntax)][column] = syntax.start_byte

    def _has_a_blank_line(self, first: int, last: int) -> bool:
        return any(not self._source.slice(*self._source.line_span(one)).strip() for one in range(first + 1, last))

    def _line(self, syntax: Syntax) -> int:
        return self._source.line(syntax.start_byte)

    def _last_line(self, syntax: Syntax) -> int:
        return self._source.line(syntax.end_byte - 1)


def _stay_in_line(previous: int, size: int, earlier: Sequence[int]) -> bool:
    """The size of an item that takes several lines is 0."""
    if not previous or not size:
        return False
    return max(previous, size) <= _SHORT_KEY or not earlier or 1 / _RATIO < size / geometric_mean(earlier) < _RATIO
