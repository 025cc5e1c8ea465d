"""Turn the hits in one file into sightings with a role, a platform and a severity."""

from collections.abc import Iterator

from registry.index import Match
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, report
from rewriters.files.model_ids import Hit
from rewriters.languages.choose import parse_as_text
from rewriters.languages.document import Document, Family
from rewriters.results import Role
from rewriters.scan import roles
from rewriters.scan.platform import PlatformJudge
from rewriters.scan.sighting import Sighting
from rewriters.scan.suppress import silenced_lines


def sightings_in(document: Document, hits: list[Hit], analysis: Analysis) -> Iterator[Sighting]:
    if document.host:
        yield from sightings_in(document.host, [hit for hit in hits if document.from_file(hit.start) is None], analysis)
        hits = analysis.finder.find(document.code.utf8)
    silenced = silenced_lines(document.code, analysis.calendar.today)
    for hit in hits:
        if silenced and document.code.line(hit.start) in silenced:
            continue
        sighting = locate(document, hit)
        sighting.role, sighting.detail = roles.judge(sighting, analysis.recogniser)
        is_unexplained = sighting.role is Role.MENTION or sighting.is_presumed
        if is_unexplained and document.code is document.source and document.errors:
            sighting = _by_line_rules(document, hit, analysis) or sighting
        is_shown_in_use = sighting.role is Role.USE and not sighting.is_presumed
        if hit.is_plain_word and not (is_shown_in_use and _is_whole_value(sighting)):
            continue
        settle(sighting, analysis)
        yield sighting


def _by_line_rules(document: Document, hit: Hit, analysis: Analysis) -> Sighting | None:
    """A broken tree may have lost the name that makes this a setting."""
    if "as text" not in document.memo:
        document.memo["as text"] = parse_as_text(document.source, document.trouble)
    sighting = locate(document.memo["as text"], hit)
    is_in_broken_part = any(
        node.name == "ERROR" for node in (document.at(hit.start), *document.at(hit.start).ancestors())
    )
    sighting.role, sighting.detail = roles.judge(sighting, analysis.recogniser)
    return sighting if sighting.role is Role.USE and (is_in_broken_part or document.family is Family.DATA) else None


def locate(document: Document, hit: Hit) -> Sighting:
    node, file_offset = document.at(hit.start), document.to_file(hit.start)
    return Sighting(document, node, hit.start, hit.end, hit.outer, hit.written, file_offset)


def settle(sighting: Sighting, analysis: Analysis) -> None:
    sighting.match = PlatformJudge(analysis).match(sighting)
    model, platform = sighting.match.model, sighting.match.platform
    if model and platform and model.platform != platform and analysis.registry.platforms[platform].is_local:
        sighting.match, sighting.is_local_namesake = Match(platform), True
    elif model:
        sighting.severity = model.severity(analysis.calendar)
    if sighting.is_presumed and not model:  # many words are shaped like an ID
        sighting.role, sighting.detail = Role.MENTION, "no sign that it is sent"
    elif sighting.is_presumed:
        sighting.diagnostics.append(report(Code.PRESUMED_USE, sighting))


def _is_whole_value(sighting: Sighting) -> bool:
    return (
        sighting.is_whole or bool(sighting.written.variable) or sighting.node.name.endswith(f"={sighting.written.text}")
    )
