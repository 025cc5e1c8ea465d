"""Of the files that were not read, or not in full, name those that may hold a use.

A file whose bytes can be had is named if they hold a model ID or it is code that names an SDK, and build output only
for an ID that no scanned file has. Tests, recordings and files of results hold no uses, so they are never named.
"""

import os
from collections.abc import Iterable, Iterator

from registry.patterns import lazy_pattern
from rewriters.analysis import Analysis
from rewriters.files.kinds import is_test, record_kind
from rewriters.files.model_ids import IdFinder
from rewriters.files.reading import NOT_TEXT, Kind, Unread
from rewriters.languages.choose import family_by_name
from rewriters.languages.document import Family
from rewriters.project import Project
from rewriters.results import Skipped
from rewriters.scan.text_pass import Sweep
from rewriters.source import Source

# Code can use a default model, an SDK's constant or a retired API without spelling any ID.
_AN_SDK = lazy_pattern(rb"[Oo]pen[Aa][Ii]\b|[Aa]nthropic|generativeai|vertexai|langchain|llama_index")
_PIECE, _OVERLAP = 1_000_000, 500


def unread_with_uses(swept: Sweep, analysis: Analysis) -> list[Skipped]:
    selection = analysis.project.selection
    built = (Unread(path, "build output", Kind.BUILT) for path in selection.built)
    in_sources = {hit.written.name for hits in swept.hits.values() for hit in hits}
    skipped = [Skipped(one.path or "./", one.reason) for one in analysis.project.closed_folders]
    for one in (*swept.unread, *built):
        if one.path in selection.named:
            skipped.append(Skipped(one.path, one.reason))
        elif cannot_hold_a_use(one.path):
            continue
        elif one.kind is Kind.BUILT:
            # It is built again from its source, unless that is gone or lies elsewhere.
            ids = _ids(_built_content(one, analysis.project), analysis.finder)
            if other := next((name for name in ids if name not in in_sources), None):
                skipped.append(Skipped(one.path, f"build output, which holds {other} though no source file does"))
        elif _may_hold_a_use(one, analysis):
            skipped.append(Skipped(one.group or one.path, one.reason))
    skipped += (Skipped(one.path, one.reason) for one in garbled(swept.sources, analysis))
    return list(dict.fromkeys(skipped))


def garbled(paths: Iterable[str], analysis: Analysis) -> list[Unread]:
    """Those that were read, but whose bytes hold an ID that their text lacks."""
    sources = filter(None, map(analysis.project.source, sorted(paths)))
    return [Unread(one.path, NOT_TEXT, Kind.SEARCHABLE) for one in sources if _hides_an_id(one, analysis.finder)]


def read_in_part(project: Project) -> list[Skipped]:
    """The scanned files that met a limit. A file is parsed only if it holds something that may matter."""
    scanned = frozenset(project.selection.scanned)
    return [
        Skipped(path, f"read as plain text or in part, because {refusal}")
        for path, refusal in sorted(project.refusals.items())
        if path in scanned and not cannot_hold_a_use(path)
    ]


def cannot_hold_a_use(path: str) -> bool:
    return is_test(path) or bool(record_kind(path))


def _may_hold_a_use(unread: Unread, analysis: Analysis) -> bool:
    root, family = analysis.project.selection.root, family_by_name(unread.path)
    content = unread.content(root)
    if content is None:
        return family is not None or unread.kind is not Kind.STORED
    is_code = family not in (None, Family.DATA)
    return any(_ids(content, analysis.finder)) or (is_code and bool(_AN_SDK.search(content)))


def _built_content(built: Unread, project: Project) -> bytes:
    file = project.selection.root / built.path
    is_regular = os.path.isfile(file) and not file.is_symlink()  # noqa: PTH113 (it never raises)
    return (built.content(project.selection.root) if is_regular else None) or b""


def _ids(content: bytes, finder: IdFinder) -> Iterator[str]:
    """A piece at a time, since the first is often enough. An ID near a piece's edge is left to its neighbour."""
    for start in range(0, len(content), _PIECE):
        first = max(start - _OVERLAP, 0)
        for hit in finder.find(content[first : start + _PIECE + _OVERLAP]):
            if start <= first + hit.start < start + _PIECE and not hit.is_plain_word:
                yield hit.written.name


def _hides_an_id(source: Source, finder: IdFinder) -> bool:
    """This happens when PowerShell appends UTF-16 to a long UTF-8 file."""
    is_wide = source.encoding.startswith(("utf-16", "utf-32"))
    if not (is_wide or b"\0" in source.data) or cannot_hold_a_use(source.path):
        return False
    in_bytes = set(_ids(source.data.replace(b"\0", b""), finder))
    return any(name.encode() not in source.utf8 for name in in_bytes)
