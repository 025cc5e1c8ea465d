"""A fix with hundreds of edits is previewed a page at a time, so that moving onto it is as quick as onto any other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from textual.cache import LRUCache

from modelbump_tui.ui.listing import Listing, ids_of, of_changes, of_findings
from rewriters.results import Finding, Fix, FixKind, Plan
from rewriters.source import Edit

PLACES_A_PAGE = 40


@dataclass(frozen=True)
class Part:
    """A file of a fix, or a stretch of one."""

    path: str
    line: int  # of most interest
    edits: tuple[Edit, ...]
    findings: tuple[Finding, ...]  # in a fix with no edits
    page: int = 0


class Pages:
    def __init__(self, plan: Plan, fix: Fix) -> None:
        self._plan, self._fix = plan, fix
        self._names = ids_of(fix)
        self._listings: dict[tuple[range, int], list[Listing]] = {}
        self.parts: list[Part] = []
        self._starts, room = [0], PLACES_A_PAGE
        for part in self._edited() if fix.edits else self._pointed_at():
            size = len(part.edits or part.findings)
            if size > room and self.parts:
                self._starts.append(len(self.parts))
                room = PLACES_A_PAGE
            room -= size
            self.parts.append(replace(part, page=len(self._starts) - 1))
        self.files = len({fix.lead.path, *(part.path for part in self.parts)})

    def around(self, index: int) -> range:
        """The parts that share a page with this one."""
        page = self.parts[index].page
        return range(self._starts[page], [*self._starts[page + 1 : page + 2], len(self.parts)][0])

    def listings(self, index: int, context: int) -> list[Listing]:
        """Of the page that holds this part."""
        shown = self.around(index)
        if (shown, context) not in self._listings:
            self._listings[shown, context] = [self._listing(self.parts[one], context) for one in shown]
        return self._listings[shown, context]

    def _listing(self, part: Part, context: int) -> Listing:
        if not part.edits:
            return of_findings(self._plan, part.findings, context)[0]
        changes = self._plan.changes([replace(self._fix, edits=part.edits)])
        (listing,) = of_changes(changes, self._names, context, own_comments=self._fix.kind is FixKind.IGNORE)
        return replace(listing, line=part.line)

    def _edited(self) -> Iterator[Part]:
        by_path: dict[str, list[Edit]] = defaultdict(list)
        for edit in dict.fromkeys(self._fix.edits):
            by_path[edit.path].append(edit)
        lines = {finding.path: finding.line for finding in reversed(self._fix.findings)}
        for path in sorted(by_path, key=lambda path: path != self._fix.lead.path):
            line_of = self._plan.sources[path].line
            for index, edits in enumerate(self._stretches(path, sorted(by_path[path]))):
                line = lines[path] if path in lines and not index else line_of(edits[0].start)
                yield Part(path, line, tuple(edits), ())

    def _stretches(self, path: str, edits: list[Edit]) -> Iterator[Sequence[Edit]]:
        """The edits of one line stay together."""
        if len(edits) <= PLACES_A_PAGE:
            yield edits
            return
        stretch: list[Edit] = []
        for _, together in groupby(edits, lambda edit: self._plan.sources[path].line(edit.start)):
            if len(stretch) >= PLACES_A_PAGE:
                yield stretch
                stretch = []
            stretch += together
        yield stretch

    def _pointed_at(self) -> Iterator[Part]:
        by_path: dict[str, list[Finding]] = defaultdict(list)
        for finding in self._fix.findings:
            by_path[finding.path].append(finding)
        for path, found in by_path.items():
            for start in range(0, len(found), PLACES_A_PAGE):
                yield Part(path, found[start].line, (), tuple(found[start : start + PLACES_A_PAGE]))


# Each entry keeps its plan and fix alive, so no other object can come by their IDs.
_RECENT: LRUCache[tuple[int, int], Pages] = LRUCache(16)


def pages_of(plan: Plan, fix: Fix) -> Pages:
    if (key := (id(plan), id(fix))) not in _RECENT:
        _RECENT[key] = Pages(plan, fix)
    return _RECENT[key]
