"""The ignores that have lapsed, or that seem to have an end and have none."""

from collections import defaultdict
from dataclasses import replace
from datetime import date

from rewriters.diagnostics import Diagnostic, Location, merged
from rewriters.files.ignore_terms import entries
from rewriters.files.listing import ignore_spec, read_patterns
from rewriters.files.select import Selection
from rewriters.results import Finding, Fix, FixKind, Safety
from rewriters.scan.suppress import IGNORE_WORDS, ignore_comments
from rewriters.scan.text_pass import Sweep
from rewriters.source import Source

_WHOLE_FILE = 0  # in place of a line


class IgnoreWarnings:
    def __init__(self, swept: Sweep, selection: Selection, today: date) -> None:
        self._today = today
        self._found: set[Diagnostic] = set()
        self._lapsed_at: dict[tuple[str, int], list[Diagnostic]] = defaultdict(list)
        for path in {path for word in IGNORE_WORDS for path in swept.holding[word]}:
            self._read_comments(swept.sources[path])
        for path in selection.ignore_files:
            self._read_ignore_file(path, selection)

    @property
    def all(self) -> tuple[Diagnostic, ...]:
        return tuple(sorted(self._found, key=lambda one: one.at))

    def explained(self, findings: list[Finding], fixes: list[Fix]) -> tuple[list[Finding], list[Fix]]:
        """A fix for something that was ignored says why it is back."""
        if not self._lapsed_at:
            return findings, fixes
        back = {fix.id: self._with_reasons(fix, reasons) for fix in fixes if (reasons := self._reasons(fix))}
        changed = {one.key: one for fix in back.values() for one in fix.findings}
        return [changed.get(one.key, one) for one in findings], [back.get(fix.id, fix) for fix in fixes]

    def _with_reasons(self, fix: Fix, reasons: list[Diagnostic]) -> Fix:
        diagnostics = merged([*fix.diagnostics, *reasons])
        safety = Safety.of(reasons) if fix.safety is Safety.SAFE else fix.safety
        findings = tuple(replace(one, diagnostics=diagnostics, safety=safety) for one in fix.findings)
        return replace(fix, findings=findings, diagnostics=diagnostics, safety=safety)

    def _reasons(self, fix: Fix) -> list[Diagnostic]:
        findings = fix.findings if fix.kind is FixKind.MODEL else ()
        places = ((one.path, line) for one in findings for line in (one.line, _WHOLE_FILE))
        return [reason for place in places for reason in self._lapsed_at.get(place, ())]

    def _read_comments(self, source: Source) -> None:
        for comment in ignore_comments(source):
            if warning := comment.term.warning(Location(source.path, comment.line), self._today):
                self._found.add(warning)
                if comment.term.has_lapsed(self._today):
                    self._lapsed_at[source.path, comment.silences].append(warning)

    def _read_ignore_file(self, path: str, selection: Selection) -> None:
        folder = path[: path.rfind("/") + 1]
        for entry in entries(read_patterns(selection.root / path)):
            if warning := entry.term.warning(Location(path, entry.line), self._today):
                self._found.add(warning)
            if warning and entry.term.has_lapsed(self._today):
                spec = ignore_spec(entry.patterns)
                for name in selection.scanned:
                    if name.startswith(folder) and spec.match_file(name.removeprefix(folder)):
                        self._lapsed_at[name, _WHOLE_FILE].append(warning)
