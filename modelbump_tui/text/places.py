"""Lists of places, as they stand in a report."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from rewriters.diagnostics import Location
from rewriters.results import Finding

_SPELLED_IN_FULL = 3
_MOST_FILES, _MOST_LINES = 12, 40


def location(finding: Finding) -> Location:
    return Location(finding.path, finding.line)


def place_list(places: Iterable[Location], spell: Callable[[str], str] = str) -> str:
    """A few are given in full, for a terminal to link. A longer list names each file once, as in "a.py:3,7,12"."""
    distinct = list(dict.fromkeys(places))
    if len(distinct) <= _SPELLED_IN_FULL:
        return ", ".join(spell(one.place) for one in distinct)
    by_file: dict[str, list[int]] = defaultdict(list)
    for one in distinct:
        by_file[one.path].append(one.line)
    shown = {path: sorted(lines)[:_MOST_LINES] for path, lines in list(by_file.items())[:_MOST_FILES]}
    more = len(distinct) - sum(map(len, shown.values()))
    files = ", ".join(spell(f"{path}:{','.join(map(str, lines))}") for path, lines in shown.items())
    return files + (f" and {more:,} more" if more else "")


def placed(text: str, places: Sequence[Location], spell: Callable[[str], str] = str) -> str:
    """The first place leads, since that is the one which the text calls "this" or "here"."""
    if not places:
        return text
    first, *others = places
    return f"{spell(first.place)}: {text}" + (f" See also {place_list(others, spell)}." if others else "")
