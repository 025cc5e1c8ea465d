"""Join two rounds of edits into one list of edits to the original bytes, and trace places back through the first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rewriters.diagnostics import Diagnostic, Location
from rewriters.languages.tidying.spans import spans_after
from rewriters.project import Project
from rewriters.source import Edit, Source


def in_order(edits: Iterable[Edit]) -> list[Edit]:
    """Insertions at one place become one, in the order given. The same edit from two ports is made once."""
    joined: dict[tuple[str, int, int, str], Edit] = {}
    for edit in dict.fromkeys(edits):
        key = edit.path, edit.start, edit.end, edit.text if edit.start < edit.end else ""
        joined[key] = replace(edit, text=joined[key].text + edit.text) if key in joined else edit
    return sorted(joined.values())


class FirstRound:
    def __init__(self, edits: Sequence[Edit], project: Project) -> None:
        self._edits = _by_path(edits)
        self._before = {path: source for path in self._edits if (source := project.source(path))}
        self.sources = {path: source.apply(self._edits[path]) for path, source in self._before.items()}

    def then(self, later: Sequence[Edit]) -> list[Edit]:
        """`later` are edits to `self.sources`, and to the files that this round left alone."""
        by_path = _by_path(later)
        folded = (one for path in self._edits for one in self._fold(path, by_path.get(path, [])))
        return [*folded, *(edit for edit in later if edit.path not in self._edits)]

    def _fold(self, path: str, later: list[Edit]) -> Iterator[Edit]:
        """Edits of the two rounds that touch each other become one."""
        results = [Edit(path, start, end, "", edit.why) for edit, start, end in self._placed(path)]
        groups: list[list[Edit]] = []
        for edit in sorted([*results, *later]):
            if groups and edit.start <= max(one.end for one in groups[-1]):
                groups[-1].append(edit)
            else:
                groups.append([edit])
        for group in groups:
            start, end = group[0].start, max(one.end for one in group)
            own = (one for one in later if start <= one.start <= end)
            inside = [replace(one, start=one.start - start, end=one.end - start) for one in own]
            text = Source.of_utf8(path, self.sources[path].utf8[start:end]).apply(inside).text
            why = " ".join(dict.fromkeys(one.why for one in group))
            yield Edit(path, self._origin(path, start), self._origin(path, end, is_an_end=True), text, why)

    def _placed(self, path: str) -> Iterator[tuple[Edit, int, int]]:
        """Each edit with the span of its text in the changed file."""
        edits = self._edits[path]
        for edit, (start, end) in zip(edits, spans_after(edits), strict=True):
            yield edit, start, end

    def _origin(self, path: str, offset: int, is_an_end: bool = False) -> int:
        """An offset in new text comes from the start of what that text replaced, or for an end from its end."""
        origin = offset
        for edit, start, end in self._placed(path):
            if offset < start:
                break
            if offset <= end and not is_an_end:
                return edit.start
            origin = edit.end + max(offset - end, 0)
        return origin

    def location_before(self, location: Location) -> Location:
        if not (after := self.sources.get(location.path)):
            return location
        start, end = after.line_span(location.line)
        offset = self._origin(location.path, min(start + 1, end))
        return Location(location.path, self._before[location.path].line(offset))

    def diagnostic_before(self, diagnostic: Diagnostic) -> Diagnostic:
        at, *related = dict.fromkeys(map(self.location_before, diagnostic.places))
        return replace(diagnostic, at=at, related=tuple(related))


def _by_path(edits: Iterable[Edit]) -> dict[str, list[Edit]]:
    found: dict[str, list[Edit]] = defaultdict(list)
    for edit in sorted(set(edits)):
        found[edit.path].append(edit)
    return dict(found)
