"""Which models a commit's changed lines used before and after, judged as a scan would judge them."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from modelbump_tui.history.log import Blobs
from modelbump_tui.history.names import Named, Names
from modelbump_tui.history.patches import Hunk, Patch
from registry.model import Calendar
from rewriters.analysis import Analysis
from rewriters.files.model_ids import Hit
from rewriters.files.own_reports import is_own_report
from rewriters.files.reading import MAX_BYTES
from rewriters.files.select import Selection
from rewriters.languages.choose import parse_as_text
from rewriters.languages.nodes import Kind
from rewriters.options import Options
from rewriters.project import Project
from rewriters.results import Role
from rewriters.scan import naming
from rewriters.scan.own_settings import outside_own_settings
from rewriters.scan.scanner import sightings_in
from rewriters.scan.sighting import Sighting
from rewriters.source import Source

_LAYOUT = re.compile(rb"""[\s"'`,;\\]+""")
_CAPTION = re.compile(r"(?i)display_?name|label|title|name")
_MOST_STEPS = 150  # a use meets its request or setting early; only a table's entries wander further
_REACH = 200  # of a line, on each side of a name


@dataclass(frozen=True, eq=False)
class Spot:
    """A model's name on a line of one side of a patch."""

    model: Named
    role: Role
    path: str  # after the commit
    hunk: Hunk | None  # None on a line that did not change
    before: bytes  # the rest of its line
    after: bytes
    shape: bytes  # its line without models, layout or comment
    settings: frozenset[str]  # what the value is called


@dataclass(frozen=True)
class Sides:
    old: list[Spot]
    new: list[Spot]


class UseReader:
    def __init__(self, names: Names, calendar: Calendar, blobs: Blobs) -> None:
        self._names = names
        self._options = Options(calendar)
        self._blobs = blobs

    def read(self, patches: list[Patch]) -> Sides:
        """Files are parsed only when a line with a model's name is gone, which few commits do."""
        lost = [(patch, self._lost(patch)) for patch in patches]
        old = [spot for patch, has_lost in lost if has_lost for spot in self._spots(patch, is_old=True)]
        leaving = {spot.model.name for spot in old if spot.role is Role.USE}
        if not leaving:
            return Sides([], [])
        new = [spot for patch in patches for spot in self._spots(patch, is_old=False, also=frozenset(leaving))]
        # A line that only moved within its file must be on both sides, or it would pass for a new use.
        kept = {patch.new_path for patch, has_lost in lost if not has_lost}
        moved = [patch for patch in patches if patch.new_path in kept and any(s.path == patch.new_path for s in new)]
        return Sides(old + [spot for patch in moved for spot in self._spots(patch, is_old=True)], new)

    def _lost(self, patch: Patch) -> bool:
        removed = self._lines(b"\n".join(hunk.removed for hunk in patch.hunks))
        return bool(removed and removed - self._lines(b"\n".join(hunk.added for hunk in patch.hunks)))

    def _lines(self, text: bytes) -> Counter[tuple[str, bytes]]:
        hits = self._names.known(text)
        return Counter((hit.written.name, self._shape(*_around(text, *hit.outer))) for hit in hits)

    def _shape(self, before: bytes, after: bytes) -> bytes:
        line = before + b" " + after
        for hit in reversed(self._names.find(line)):
            line = line[: hit.outer[0]] + line[hit.outer[1] :]
        return _LAYOUT.sub(b"", re.sub(rb"\s(?:#|//).*", b"", line))

    def _spots(self, patch: Patch, *, is_old: bool, also: frozenset[str] = frozenset()) -> Iterator[Spot]:
        changed = b"\n".join(hunk.removed if is_old else hunk.added for hunk in patch.hunks)
        if not also and not self._names.may_be_in(changed):
            return
        path, blob = (patch.old_path, patch.old_blob) if is_old else (patch.new_path, patch.new_blob)
        source = Source(path, self._blobs.read(blob))
        if len(source.data) > MAX_BYTES or source.is_binary or is_own_report(source.utf8):
            return
        text = source.utf8
        hunks = {line: hunk for hunk in patch.hunks for line in (hunk.old_lines if is_old else hunk.new_lines)}
        hits = outside_own_settings(source, self._names.find(text))
        hits = [hit for hit in hits if source.line(hit.start) in hunks or hit.written.name in also]
        for sighting in self._sightings(source, hits) if hits else ():
            written, start = sighting.written, sighting.file_offset
            hunk = hunks.get(source.line(start))
            if hunk or written.name in also:
                span = start - (sighting.start - sighting.outer[0]), start + (sighting.outer[1] - sighting.start)
                before, after = _around(text, *span)
                model = self._names.named(written.text, written.name, sighting.match)
                shape, settings = self._shape(before, after), frozenset(sighting.names)
                role = Role.CATALOG if _is_in_a_menu(sighting) else sighting.role
                yield Spot(model, role, patch.new_path, hunk, before, after, shape, settings)

    def _sightings(self, source: Source, hits: list[Hit]) -> list[Sighting]:
        # No folder lies under the null device, so today's files cannot leak into the past.
        selection = Selection(Path(os.devnull), (source.path,), frozenset(), (), (), ())
        project = Project(selection, {source.path: source})
        analysis = Analysis(project, self._names.registry, self._names, self._options, _MOST_STEPS)
        try:
            document = analysis.project.document(source.path)
            return list(sightings_in(document, hits, analysis)) if document else []
        except Exception as error:  # one file must never stop the others
            return list(sightings_in(parse_as_text(source, type(error).__name__), hits, analysis))


def _is_in_a_menu(sighting: Sighting) -> bool:
    """A scan calls these rows uses when a client is built for each, but adding or dropping one moves nobody."""
    pair = sighting.node.within(Kind.PAIR, "value")
    row = naming.row_of(pair) if pair and sighting.role is Role.USE else None
    if not (pair and row) or naming.names_a_model(pair.name):
        return False
    return any(_CAPTION.fullmatch(field.name) for field in row.children if field is not pair)


def _around(text: bytes, start: int, end: int) -> tuple[bytes, bytes]:
    return text[max(start - _REACH, 0) : start].rpartition(b"\n")[2], text[end : end + _REACH].partition(b"\n")[0]
