"""Turns a change into lines to show, with the changed words marked.

The work follows the edits and never compares whole files, so its cost does not grow with their size.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from enum import StrEnum

from rewriters.masking.masks import secrets_in
from rewriters.results import Change, Finding
from rewriters.source import Edit, Source

CONTEXT_LINES = 2
# Joins what a model ID can hold, so that an ID is marked whole.
_WORD = re.compile(rb"[\w.\x80-\xff-]+|\s+|.")
# difflib is quadratic at worst. Past this many items, the part that differs is marked as one.
_MOST_COMPARED = 400

Span = tuple[int, int]


class Sign(StrEnum):
    CONTEXT = " "
    REMOVED = "-"
    ADDED = "+"
    POINTED = ">"  # the line of a finding or a diagnostic, where there is no edit


@dataclass(frozen=True)
class Line:
    sign: Sign
    number: int  # 0 for a line that is shown without one
    text: str
    marks: tuple[Span, ...] = ()  # in characters, in order
    is_pointed: bool = False  # for a removed line that a diagnostic points at; an unchanged one has the sign instead
    secrets: tuple[Span, ...] = ()  # like `marks`; they are masked once the lines have been compared


@dataclass(frozen=True)
class Hunk:
    lines: tuple[Line, ...]
    whys: tuple[str, ...] = ()


@dataclass
class _Block:
    """Edits that share a line. Lines are counted in the file as it was."""

    first: int
    last: int
    edits: list[Edit]


def hunks(change: Change, context: int = CONTEXT_LINES) -> list[Hunk]:
    """Context lines carry their numbers in the new file."""
    before, after = change.before, change.after
    runs: list[list[_Block]] = []
    for block in _blocks(before, change.edits):
        if runs and block.first - runs[-1][-1].last <= 2 * context + 1:
            runs[-1].append(block)
        else:
            runs.append([block])

    result, shift = [], 0
    for run in runs:
        lines: list[Line] = []
        shown = 0
        for block in run:
            first = after.line(block.edits[0].start + shift)
            removed, added, shift = _changed_words(before, block.edits, shift)
            last = after.line(block.edits[-1].end + shift)
            lines += _lines(after, Sign.CONTEXT, shown + 1 if shown else first - context, first - 1)
            lines += _paired(
                _lines(before, Sign.REMOVED, block.first, block.last, removed),
                _lines(after, Sign.ADDED, first, last, added),
            )
            shown = last
        lines += _lines(after, Sign.CONTEXT, shown + 1, shown + context)
        whys = dict.fromkeys(edit.why for block in run for edit in block.edits if edit.why)
        result.append(Hunk(_without_blank_ends(lines), tuple(whys)))
    return result


def around(source: Source, finding: Finding, context: int = CONTEXT_LINES) -> Hunk:
    """A finding's line among its neighbours, with the ID marked."""
    line = _line(source, Sign.POINTED, finding.line)
    start = finding.column - 1
    if finding.model_id:
        # The column may be that of a router's prefix.
        start = max(line.text.find(finding.model_id, start), start)
    lines = [
        *_lines(source, Sign.CONTEXT, finding.line - context, finding.line - 1),
        replace(line, marks=((start, start + len(finding.model_id or "")),)),
        *_lines(source, Sign.CONTEXT, finding.line + 1, finding.line + context),
    ]
    return Hunk(_without_blank_ends(lines))


def around_all(source: Source, findings: Iterable[Finding], context: int = CONTEXT_LINES) -> list[Hunk]:
    """`around` for one file's findings, with those near each other in one hunk."""
    merged: list[dict[int, Line]] = []
    for finding in sorted(findings, key=lambda finding: finding.line):
        lines = around(source, finding, context).lines
        if not merged or lines[0].number > max(merged[-1]) + 1:
            merged.append({})
        for line in lines:
            known = merged[-1].get(line.number, line)
            marks = tuple(sorted({*known.marks, *line.marks}))
            merged[-1][line.number] = replace(line, sign=Sign.POINTED if marks else Sign.CONTEXT, marks=marks)
    return [Hunk(tuple(lines[number] for number in sorted(lines))) for lines in merged]


def excerpt(source: Source, pointed: int, first: int, last: int, edits: Iterable[Edit]) -> Hunk:
    """Some lines of a file around one that is pointed at, with the edits that fall among them.

    The numbers are those of the file on disk, which is the one that an editor opens, so added lines have none.
    """
    lines: list[Line] = []
    number = max(first, 1)
    for block in _blocks(source, sorted(edits)):
        if block.last < first or block.first > last:
            continue
        lines += _lines(source, Sign.CONTEXT, number, block.first - 1)
        after = source.apply(block.edits)
        removed, added, shift = _changed_words(source, block.edits, 0)
        old = _lines(source, Sign.REMOVED, block.first, block.last, removed)
        new = _lines(after, Sign.ADDED, block.first, after.line(block.edits[-1].end + shift), added)
        number = block.first
        for line in _paired(old, new):
            lines.append(replace(line, number=0 if line.sign is Sign.ADDED else number))
            number += line.sign is not Sign.ADDED
    lines += _lines(source, Sign.CONTEXT, number, last)
    return Hunk(_without_blank_ends([_pointed(line) if line.number == pointed else line for line in lines]))


def _pointed(line: Line) -> Line:
    return replace(line, sign=Sign.POINTED) if line.sign is Sign.CONTEXT else replace(line, is_pointed=True)


def _blocks(source: Source, edits: Iterable[Edit]) -> list[_Block]:
    blocks: list[_Block] = []
    for edit in edits:
        first, last = source.line(edit.start), source.line(edit.end)
        if blocks and first <= blocks[-1].last:
            blocks[-1].last = last
            blocks[-1].edits.append(edit)
        else:
            blocks.append(_Block(first, last, [edit]))
    return blocks


def _changed_words(before: Source, edits: Iterable[Edit], shift: int) -> tuple[list[Span], list[Span], int]:
    """Byte spans in the old file and in the new one, and how far the text after these edits has moved."""
    removed, added = [], []
    for edit in edits:
        text = edit.text.encode()
        old, new = _WORD.findall(before.utf8[edit.start : edit.end]), _WORD.findall(text)
        old_at, new_at = _starts(old, edit.start), _starts(new, edit.start + shift)
        for old_start, old_end, new_start, new_end in differences(old, new):
            removed.append((old_at[old_start], old_at[old_end]))
            added.append((new_at[new_start], new_at[new_end]))
        shift += len(text) - (edit.end - edit.start)
    return removed, added, shift


def _starts(words: Iterable[bytes], offset: int) -> list[int]:
    starts = [offset]
    for word in words:
        starts.append(starts[-1] + len(word))
    return starts


def differences(old: Sequence[str | bytes], new: Sequence[str | bytes]) -> list[tuple[int, int, int, int]]:
    """The index ranges, in `old` and in `new`, of each part that differs."""
    head = _common(old, new)
    tail = _common(old[head:][::-1], new[head:][::-1])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if not old and not new:
        return []
    if not 1 < max(len(old), len(new)) <= _MOST_COMPARED:
        return [(head, head + len(old), head, head + len(new))]
    opcodes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [(head + a, head + b, head + c, head + d) for tag, a, b, c, d in opcodes if tag != "equal"]


def _common(old: Sequence[str | bytes], new: Sequence[str | bytes]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (left, right) in pairs if left != right), min(len(old), len(new)))


def _lines(source: Source, sign: Sign, first: int, last: int, marks: Sequence[Span] = ()) -> list[Line]:
    numbers = range(max(first, 1), min(last, source.line(len(source.utf8))) + 1)
    return [_line(source, sign, number, marks) for number in numbers]


def _line(source: Source, sign: Sign, number: int, marks: Sequence[Span] = ()) -> Line:
    start, end = source.line_span(number)
    secrets = _in_characters(source, start, end, secrets_in(source, start, end))
    return Line(sign, number, source.slice(start, end), _in_characters(source, start, end, marks), secrets=secrets)


def _in_characters(source: Source, start: int, end: int, marks: Sequence[Span]) -> tuple[Span, ...]:
    """The parts of `marks` that lie between two offsets, counted in characters from the first."""
    spans, offset, column = [], start, 0
    for index in range(bisect_left(marks, start, key=lambda mark: mark[1]), len(marks)):
        if marks[index][0] > end:
            break
        left, right = max(marks[index][0], start), min(marks[index][1], end)
        opening = column + len(source.slice(offset, left))
        offset, column = right, opening + len(source.slice(left, right))
        spans.append((opening, column))
    return tuple(spans)


def _paired(old: Sequence[Line], new: Sequence[Line]) -> Iterator[Line]:
    """Old lines above their new ones. A line that an edit spans but leaves as it was is context."""
    done = 0
    for old_start, old_end, new_start, new_end in differences([o.text for o in old], [n.text for n in new]):
        yield from (replace(line, sign=Sign.CONTEXT, marks=()) for line in new[done:new_start])
        yield from old[old_start:old_end]
        yield from new[new_start:new_end]
        done = new_end
    yield from (replace(line, sign=Sign.CONTEXT, marks=()) for line in new[done:])


def _without_blank_ends(lines: Sequence[Line]) -> tuple[Line, ...]:
    telling = [index for index, line in enumerate(lines) if line.sign is not Sign.CONTEXT or line.text.strip()]
    return tuple(lines[telling[0] : telling[-1] + 1]) if telling else ()
