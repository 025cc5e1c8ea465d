"""Names for findings and fixes that outlast a change elsewhere in their file. They hold no text from it."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from rewriters.files.env_files import is_private_env_file
from rewriters.results import Finding, Fix, Plan
from rewriters.source import Source

_NEIGHBOURS = 2


def digest(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=8).hexdigest()


def file_digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=16).hexdigest()


def digest_on_disk(file: Path) -> str | None:
    try:
        return file_digest(file.read_bytes()) if file.is_file() else None
    except OSError:
        return None


class Bookmarks:
    """A bookmark is four fields: a line among its neighbours, the line alone, what is done to it, and its path."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        paths = {path for fix in plan.fixes for path in (*fix.paths, *(finding.path for finding in fix.findings))}
        self._lines = {path: _Lines(plan.sources.get(path) or Source(path, b"")) for path in paths}
        self.files = {path: file_digest(lines.source.data) for path, lines in self._lines.items()}
        self.findings = {finding.key: self._mark(finding, "-") for fix in plan.fixes for finding in fix.findings}
        self.fixes = {fix.id: self._fix_mark(fix) for fix in plan.fixes}

    def not_in_use(self) -> dict[str, str]:
        """The bookmarks of the findings that a person can mark as in use, by key."""
        findings = [finding for finding in self._plan.findings if finding.can_be_marked_in_use]
        for path in {finding.path for finding in findings} - self._lines.keys():
            self._lines[path] = _Lines(self._plan.sources.get(path) or Source(path, b""))
        return {finding.key: self._mark(finding, "-") for finding in findings}

    def _mark(self, finding: Finding, content: str) -> str:
        places = self._lines[finding.path].identify(finding.line)
        near, alone = (digest(finding.path, place, finding.column, finding.subject) for place in places)
        return f"{near} {alone} {content} {finding.path}"

    def _fix_mark(self, fix: Fix) -> str:
        """A local env file may be edited in place, and the rest of its fix is still the same fix."""
        findings = [finding for finding in fix.findings if not is_private_env_file(finding.path)] or fix.findings
        edits = [edit for edit in fix.edits if not is_private_env_file(edit.path)] or fix.edits
        changes = []
        for edit in edits:
            lines = self._lines[edit.path]
            line = lines.hashed(lines.source.line(edit.start))
            changes.append((edit.path, line, lines.source.slice(edit.start, edit.end), edit.text))
        return self._mark(findings[0], digest(fix.kind.value, fix.safety.value, len(findings), sorted(changes)))


class _Lines:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._texts = source.utf8.splitlines()
        self._hashes: dict[int, str] = {}
        self._places: dict[int, tuple[str, str]] = {}
        self._numbers: dict[bytes, list[int]] = defaultdict(list)
        for number, text in enumerate(self._texts, 1):
            self._numbers[text].append(number)

    def hashed(self, number: int) -> str:
        if number not in self._hashes:
            self._hashes[number] = file_digest(self._texts[number - 1]) if 0 < number <= len(self._texts) else ""
        return self._hashes[number]

    def identify(self, number: int) -> tuple[str, str]:
        """Lines that read the same are told apart by their order, which holds only while their number does."""
        if number not in self._places:
            twins = self._numbers[self._texts[number - 1]] if number <= len(self._texts) else [number]
            settings: dict[str, list[int]] = defaultdict(list)
            for twin in twins:
                settings["".join(map(self.hashed, range(twin - _NEIGHBOURS, twin + _NEIGHBOURS + 1)))].append(twin)
            alone = {twin: f"{self.hashed(twin)} {index}/{len(twins)}" for index, twin in enumerate(twins)}
            for setting, alike in settings.items():
                for index, twin in enumerate(alike):
                    self._places[twin] = (f"{setting} {index}/{len(alike)}", alone[twin])
        return self._places[number]


def is_bookmark(text: object) -> bool:
    return isinstance(text, str) and text.count(" ") >= 3


def path_of(bookmark: str) -> str:
    return bookmark.split(" ", 3)[3]


def place_of(bookmark: str) -> str:
    return bookmark.partition(" ")[0]


def follow(saved: Iterable[str], current: Mapping[str, str]) -> dict[str, str]:
    """For each saved bookmark that still leads somewhere, the key under which `current` holds it."""
    found: dict[str, str] = {}
    saved = list(saved)
    for field in (0, 1):
        taken = set(found.values())
        free = {_clue(mark, field): key for key, mark in current.items() if key not in taken}
        for mark in saved:
            if mark not in found and (key := free.pop(_clue(mark, field), None)):
                found[mark] = key
    return found


def _clue(bookmark: str, field: int) -> tuple[str, str]:
    fields = bookmark.split(" ", 3)
    return fields[field], fields[2]
