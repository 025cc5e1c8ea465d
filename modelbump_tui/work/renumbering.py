"""Gives a plan's places the line numbers that they have once some of its fixes are made."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from rewriters.diagnostics import Diagnostic, Location
from rewriters.results import Finding, Fix, Plan
from rewriters.source import Edit, Source


class Renumbering:
    """Only findings and diagnostics change. Edits keep their offsets, which belong to the scanned files."""

    def __init__(self, plan: Plan, made: Iterable[Edit]) -> None:
        self._sources = plan.sources
        self._shifting: dict[str, list[Edit]] = defaultdict(list)  # the edits that add or remove lines
        for edit in sorted(set(made)):
            source = plan.sources[edit.path]
            if _line_ends(edit.text) != source.line(edit.end) - source.line(edit.start):
                self._shifting[edit.path].append(edit)
        self.plan = replace(plan, fixes=tuple(map(self._fix, plan.fixes))) if self._shifting else plan

    def fixes(self, fixes: Iterable[Fix]) -> list[Fix]:
        return [self._fix(fix) if self._shifting else fix for fix in fixes]

    def _fix(self, fix: Fix) -> Fix:
        findings, diagnostics = map(self._finding, fix.findings), map(self._diagnostic, fix.diagnostics)
        return replace(fix, findings=tuple(findings), diagnostics=tuple(diagnostics))

    def _finding(self, finding: Finding) -> Finding:
        return replace(finding, line=self._place(Location(finding.path, finding.line)).line)

    def _diagnostic(self, one: Diagnostic) -> Diagnostic:
        return replace(one, at=self._place(one.at), related=tuple(map(self._place, one.related)))

    def _place(self, place: Location) -> Location:
        if place.path not in self._shifting:
            return place
        return Location(place.path, _new_line(self._sources[place.path], self._shifting[place.path], place.line))


def _new_line(source: Source, edits: Iterable[Edit], line: int) -> int:
    """Follows the line's first word. A line that is removed gets the number of what stands in its place."""
    start, end = source.line_span(line)
    first_word = end - len(source.utf8[start:end].lstrip())
    shift = 0
    for edit in edits:
        first, added = source.line(edit.start), _line_ends(edit.text)
        if edit.end > first_word:
            return shift + min(line, first + added)
        shift += added - (source.line(edit.end) - first)
    return shift + line


def _line_ends(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")
