"""Read a repository once: its files, the models in them, and its retired APIs and SDKs."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from registry.index import Registry
from registry.notices import bundled_notices
from registry.records import record
from rewriters.analysis import Analysis
from rewriters.files import select
from rewriters.files.model_ids import Hit, IdFinder
from rewriters.flow.forward.links import FLOW_WORDS
from rewriters.languages.choose import parse_as_text
from rewriters.notices.finder import NoticeFinder
from rewriters.options import Options, Progress, silent
from rewriters.project import Project
from rewriters.requests.recognise import library_words
from rewriters.results import Fix, Skipped
from rewriters.scan import named_models, pickers, row_keys, shown_names
from rewriters.scan.ignore_warnings import IgnoreWarnings
from rewriters.scan.indirect.search import indirect_words, with_indirect
from rewriters.scan.scanner import sightings_in
from rewriters.scan.sighting import Sighting
from rewriters.scan.suppress import IGNORE_WORDS
from rewriters.scan.text_pass import Sweep, sweep
from rewriters.scan.unread import unread_with_uses
from rewriters.source import Source


@record
class Reading:
    analysis: Analysis
    sightings: Sequence[Sighting]
    notices: Sequence[Fix]
    files_scanned: int
    skipped: tuple[Skipped, ...]
    ignore_warnings: IgnoreWarnings


def read_repository(
    paths: Sequence[Path], options: Options, registry: Registry, progress: Progress, stand_ins: Mapping[str, Source]
) -> Reading:
    progress("Listing files", 0, 1)
    selection = select.select(
        paths, options.exclude, options.exclude_in, options.force_exclude, options.calendar.today, options.within
    )
    selection = replace(selection, stand_ins=stand_ins)
    notices = _notice_finder(options)
    swept = _sweep(selection, registry, notices, progress)
    analysis = Analysis(Project(selection, swept.sources, swept.holding), registry, _finder_for(registry), options)
    sightings = _all_sightings(swept, analysis, progress)
    fixes = notices.fixes(swept, analysis.project, analysis.manifests)
    skipped, ignores = (
        tuple(unread_with_uses(swept, analysis)),
        IgnoreWarnings(swept, selection, analysis.calendar.today),
    )
    return Reading(analysis, sightings, fixes, len(swept.sources), skipped, ignores)


def read_again(reading: Reading, changed: Sequence[Source], also: Collection[str]) -> Reading:
    """The repository as it would be with some files changed. Only the files that this affects are looked at anew."""
    analysis, paths = reading.analysis.after(changed), {source.path for source in changed}
    stale = {*paths, *also, *(one.document.path for one in reading.sightings if _passes_through(one, paths))}
    selection, notices = analysis.project.selection, _notice_finder(analysis.options)
    sources = {path: source for path in stale if (source := analysis.project.source(path))}
    selection = replace(selection, scanned=tuple(filter(stale.__contains__, selection.scanned)), stand_ins=sources)
    swept = _sweep(selection, analysis.registry, notices, silent)
    fresh = [one for one in _all_sightings(swept, analysis, silent) if one.document.path in stale]
    return replace(
        reading,
        analysis=analysis,
        sightings=[*(one for one in reading.sightings if one.document.path not in stale), *fresh],
        notices=notices.fixes(swept, analysis.project, analysis.manifests),
    )


def _passes_through(sighting: Sighting, paths: Collection[str]) -> bool:
    calls = (visit.request.call for visit in sighting.visits)
    return any(node.document.path in paths for node in (*sighting.reach.places, *sighting.reach.passages, *calls))


def _notice_finder(options: Options) -> NoticeFinder:
    return NoticeFinder(bundled_notices() if options.notices is None else options.notices, options.calendar)


def _sweep(selection: select.Selection, registry: Registry, notices: NoticeFinder, progress: Progress) -> Sweep:
    words = (*notices.words, *indirect_words(registry), *library_words(), *FLOW_WORDS, *IGNORE_WORDS)
    return sweep(selection, _finder_for(registry), words, progress)


def _all_sightings(swept: Sweep, analysis: Analysis, progress: Progress) -> list[Sighting]:
    sightings: list[Sighting] = []
    for done, (path, found) in enumerate(swept.hits.items()):
        progress("Following models", done, len(swept.hits))
        sightings += _sightings(swept.sources[path], found, analysis)
    sightings = with_indirect(sightings, swept, analysis)
    row_keys.mark(sightings, analysis)
    named_models.mark(sightings, analysis)
    pickers.mark(sightings, analysis.project)
    shown_names.mark(sightings)
    return sightings


@lru_cache(maxsize=1)
def _finder_for(registry: Registry) -> IdFinder:
    return IdFinder(registry)


def _sightings(source: Source, hits: list[Hit], analysis: Analysis) -> list[Sighting]:
    project = analysis.project
    with project.reading(source.path):
        document = project.document(source.path)
        if not document:
            return []
        found = list(sightings_in(document, hits, analysis))
        # A Python file is parsed as it is looked at, so a statement that is over a limit shows only now.
        if not (document.refusal and document.language == "python"):
            return found
    with project.reading(source.path):
        return list(sightings_in(parse_as_text(source, project.refusals[source.path]), hits, analysis))
    return []
