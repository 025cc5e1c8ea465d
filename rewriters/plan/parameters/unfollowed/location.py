"""Check where a regional platform is called, for a value that was not followed to its client."""

from collections.abc import Iterator, Sequence

from registry.patterns import lazy_pattern
from registry.rules.rulebook import Rule
from registry.sdk_signs import Regional, bundled_sdk_signs
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Diagnostic, Location, Rank, report
from rewriters.languages.document import Document
from rewriters.plan.draft import Use
from rewriters.scan.nearby_clients import matches_in_code

_VALUE = lazy_pattern(rb"""\W{1,40}(?:(?:value|location|default)\W{1,8})?([\w.-]+)""")


def doubts(use: Use, analysis: Analysis) -> Iterator[Diagnostic]:
    sighting, profile = use.sighting, analysis.rulebook.profile(use.names[1])
    if not profile or any(visit.request.api == profile.api for visit in sighting.visits):
        return  # the rules have seen the client
    for platform, signs in bundled_sdk_signs().regional.items():
        if not (rules := _location_rules(use, profile.api, platform, analysis)):
            continue
        switches = analysis.libraries.clients.variables.get(signs.maker, ())
        switched = (one for name in switches for one in analysis.origins.outside.definitions(name, sighting.node))
        documents = list(dict.fromkeys(node.document for node in (sighting.node, *sighting.reach.places, *switched)))
        is_its_platform = (sighting.match.platform or use.old.platform) == platform
        # A file that sets up both of a maker's platforms may send the value to either.
        may_be = use.old.platform == signs.maker and not any(matches_in_code(signs.off, one) for one in documents)
        if not is_its_platform and not may_be:
            continue
        settings = _settings(signs, documents, is_its_platform)
        for rule in rules:
            allowed = rule.when["location"]["not"]
            places = [
                place
                for place, value in settings
                if value not in allowed and (is_its_platform or signs.region.fullmatch(value))
            ]
            if places or (is_its_platform and not settings):
                at = places or [sighting.location]
                yield report(Code.LOCATION, *at, rank=Rank.DOUBT, source=rule.source, why=rule.why, param="")


def _location_rules(use: Use, api: str, platform: str, analysis: Analysis) -> list[Rule]:
    return [rule for rule in analysis.rulebook.applying(*use.names, api, "", platform) if "location" in rule.when]


def _settings(signs: Regional, documents: Sequence[Document], is_its_platform: bool) -> list[tuple[Location, str]]:
    """Each place that sets the location, with the word that follows. A plain `location` counts if nothing else does."""
    for pattern in (signs.location, signs.plain_location) if is_its_platform else (signs.location,):
        found = [
            (document.location(match.start()), value[1].decode() if value else "")
            for document in documents
            for match in matches_in_code(pattern, document)
            for value in [_VALUE.match(document.code.utf8, match.end())]
        ]
        if found:
            return found
    return []
