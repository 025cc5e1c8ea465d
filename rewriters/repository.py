"""Read a repository once: its files, the models in them, and its retired APIs and SDKs."""

from collections.abc import Mapping, Sequence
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
from rewriters.options import Options, Progress
from rewriters.project import Project
from rewriters.requests.recognise import library_words
from rewriters.results import Fix, Skipped
from rewriters.scan import named_models, pickers, row_keys
from rewriters.scan.indirect.search import indirect_words, with_indirect
from rewriters.scan.scanner import sightings_in
from rewriters.scan.sighting import Sighting
from rewriters.scan.text_pass import sweep
from rewriters.scan.unread import unread_with_uses
from rewriters.source import Source


@record
class Reading:
    analysis: Analysis
    sightings: Sequence[Sighting]
    notices: Sequence[Fix]
    files_scanned: int
    skipped: tuple[Skipped, ...]


def read_repository(
    paths: Sequence[Path], options: Options, registry: Registry, progress: Progress, stand_ins: Mapping[str, Source]
) -> Reading:
    progress("Listing files", 0, 1)
    selection = select.select(paths, options.exclude, options.exclude_in, options.force_exclude)
    selection = replace(selection, stand_ins=stand_ins)
    finder = _finder_for(registry)
    notices = NoticeFinder(bundled_notices() if options.notices is None else options.notices, options.calendar)
    words = (*notices.words, *indirect_words(registry), *library_words(), *FLOW_WORDS)
    swept = sweep(selection, finder, words, progress)
    analysis = Analysis(Project(selection, swept.sources, swept.holding), registry, finder, options)
    sightings: list[Sighting] = []
    for done, (path, found) in enumerate(swept.hits.items()):
        progress("Following models", done, len(swept.hits))
        sightings += _sightings(swept.sources[path], found, analysis)
    sightings = with_indirect(sightings, swept, analysis)
    row_keys.mark(sightings, analysis)
    named_models.mark(sightings, analysis)
    pickers.mark(sightings, analysis.project)
    fixes = notices.fixes(swept, analysis.project, analysis.manifests)
    return Reading(analysis, sightings, fixes, len(swept.sources), tuple(unread_with_uses(swept, analysis)))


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
