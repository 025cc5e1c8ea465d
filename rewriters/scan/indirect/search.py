"""Run the searches, each on the few files that can hold something for it."""

from collections.abc import Iterator, Sequence

from registry.index import Registry
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, report
from rewriters.files.kinds import is_test, record_kind
from rewriters.languages.nodes import Node
from rewriters.results import Role
from rewriters.scan import roles
from rewriters.scan.indirect.actions import Actions
from rewriters.scan.indirect.built import Built
from rewriters.scan.indirect.constants import Constants
from rewriters.scan.indirect.defaults import Defaults
from rewriters.scan.scanner import settle
from rewriters.scan.sighting import Sighting
from rewriters.scan.suppress import silenced_lines
from rewriters.scan.text_pass import Sweep

_Search = Built | Constants | Defaults | Actions
_SEARCHES: tuple[type[_Search], ...] = (Built, Constants, Defaults, Actions)


def with_indirect(plain: Sequence[Sighting], swept: Sweep, analysis: Analysis) -> list[Sighting]:
    """All sightings. A piece of a built ID gives way to the whole."""
    found = {(one.node, one.written.text): one for one in _find(swept, analysis)}
    wholes = {one.node for one in found.values() if not one.is_default}
    kept = [one for one in plain if wholes.isdisjoint(one.node.ancestors())] if wholes else list(plain)
    for sighting in kept:
        _mark_as_part(sighting, wholes)
    return [*kept, *found.values()]


def indirect_words(registry: Registry) -> list[str]:
    return [word for search in _SEARCHES for word in search.needles(registry)]


def _find(swept: Sweep, analysis: Analysis) -> Iterator[Sighting]:
    searches = [
        (search(analysis), {path for word in search.needles(analysis.registry) for path in swept.holding[word]})
        for search in _SEARCHES
    ]
    for path, source in swept.sources.items():
        for search, paths in searches:
            if path in paths and search.may_hold(source.utf8):
                with analysis.project.reading(path):
                    yield from list(_found_in(path, search, swept, analysis))


def _found_in(path: str, search: _Search, swept: Sweep, analysis: Analysis) -> Iterator[Sighting]:
    document = analysis.project.document(path)
    for sighting in search.find(document) if document else ():
        own = sighting.document
        is_silenced = own.source.line(sighting.file_offset) in silenced_lines(own.source, analysis.calendar.today)
        if own.path in swept.sources and not is_silenced:
            _judge(sighting, analysis)
            yield sighting


def _judge(sighting: Sighting, analysis: Analysis) -> None:
    path = sighting.document.path
    if sighting.is_default and not is_test(path) and not record_kind(path):
        chooser = "step" if sighting.set_by else "call"
        sighting.role, sighting.detail = Role.USE, f"the default of a {chooser} that names no model"
    else:
        sighting.role, sighting.detail = roles.judge(sighting, analysis.recogniser)
    settle(sighting, analysis)


def _mark_as_part(sighting: Sighting, wholes: set[Node]) -> None:
    """A name that other IDs are built on cannot change without changing them."""
    places = sighting.reach.places
    built = next((node for node, trail in places.items() if trail.is_extended and node in wholes), None)
    if not built or sighting.role is not Role.USE:
        return
    if all(visit.trail.is_extended for visit in sighting.visits):
        sighting.role, sighting.detail = Role.MENTION, f"a part of the ID that is built at {built.place}"
    else:
        sighting.diagnostics.append(report(Code.ID_EXTENDED, built))
