"""Chooses what may be shown of a line: no secret, not all of a huge one, and only the model in an env file."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from modelbump_tui.ui.diff import Line, Sign, Span
from modelbump_tui.ui.look import ELLIPSIS
from rewriters.masking.masks import MASK, without

_LONG_LINE = 240
_MARGIN = 30
_VARIABLE = re.compile(r"[\s#]*(?:export\s+)?[A-Za-z_][\w.-]*\s*=\s*")
_QUOTES = " \t\"'"


def shortened(lines: Iterable[Line]) -> Iterator[Line]:
    """A long line becomes one line for each mark, with a little of the text on either side."""
    for line in lines:
        if len(line.text) <= _LONG_LINE:
            yield line
        elif not line.marks:
            yield replace(line, text=line.text[: 2 * _MARGIN] + ELLIPSIS)
        else:
            yield from (_excerpt(line, mark) for mark in line.marks)


def without_secrets(line: Line, model_ids: Collection[str]) -> Line:
    """Masks the line's secrets, but never one of these IDs, and moves its marks along with the text."""
    if not line.secrets:
        return line
    whole_ids = re.compile(rf"(?<![\w-])(?:{_any_of(model_ids).pattern})(?![\w-])")
    secrets = without(line.secrets, [match.span() for match in whole_ids.finditer(line.text)])
    text, done, masks = "", 0, []
    for start, end in secrets:
        text += line.text[done:start] + MASK
        masks.append((len(text) - len(MASK), len(text)))
        done = end

    def moved(column: int, side: int) -> int:
        """A mark that starts (side 0) or ends (side 1) inside a secret takes in its whole mask."""
        index = bisect_left(secrets, (column,)) - 1
        if index < 0:
            return column
        return masks[index][side] if column < secrets[index][1] else masks[index][1] + column - secrets[index][1]

    marks: list[Span] = []
    for start, end in line.marks:
        first, last = moved(start, 0), moved(end, 1)
        if marks and first < marks[-1][1]:
            first = marks.pop()[0]
        marks.append((first, last))
    return replace(line, text=text + line.text[done:], marks=tuple(marks), secrets=())


def masked(lines: Iterable[Line], model_ids: Collection[str]) -> Iterator[Line]:
    """Keeps only the variable's name and the marked model IDs.

    Context lines go altogether: a line inside a quoted key can look just like an assignment.
    """
    known = _any_of(model_ids)
    for line in lines:
        if line.sign is Sign.CONTEXT:
            continue
        name = _VARIABLE.match(line.text)
        text = name[0] if name else ""
        done, marks = len(text), []
        for match in known.finditer(line.text, done):
            if any(start < match.end() and match.start() < end for start, end in line.marks):
                text += _hidden(line.text[done : match.start()])
                marks.append((len(text), len(text) + len(match[0])))
                text += match[0]
                done = match.end()
        yield replace(line, text=text + _hidden(line.text[done:]), marks=tuple(marks))


def with_ids_marked(line: Line, model_ids: Collection[str]) -> Line:
    return replace(line, marks=tuple(match.span() for match in _any_of(model_ids).finditer(line.text)))


def _any_of(model_ids: Collection[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, sorted(model_ids, key=len, reverse=True))) or "(?!)")


def _hidden(text: str) -> str:
    return ELLIPSIS if text.strip(_QUOTES) else text


def _excerpt(line: Line, mark: Span) -> Line:
    start, end = mark
    before = (ELLIPSIS if start > _MARGIN else "") + line.text[max(start - _MARGIN, 0) : start]
    marked = line.text[start:end] if end - start <= _LONG_LINE else line.text[start : start + _LONG_LINE] + ELLIPSIS
    after = line.text[end : end + _MARGIN] + (ELLIPSIS if end + _MARGIN < len(line.text) else "")
    return replace(line, text=before + marked + after, marks=((len(before), len(before) + len(marked)),))
