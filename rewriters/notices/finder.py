"""Turn the places where notices match into findings and manual fixes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from registry.model import Calendar
from registry.notices import Language, Notice, Package
from rewriters.diagnostics import Code, Diagnostic, Location, merged, report
from rewriters.files.env_files import is_env_file
from rewriters.files.kinds import is_test, is_translation, record_kind
from rewriters.languages.document import Family
from rewriters.manifests import Manifests
from rewriters.manifests.readers import reader_for
from rewriters.masking.masks import masked_slice
from rewriters.notices import literals, names, packages, undeclared
from rewriters.notices.spot import Spot
from rewriters.project import Project
from rewriters.results import Finding, Fix, Role, Safety
from rewriters.scan.suppress import silenced_lines
from rewriters.scan.text_pass import Sweep
from rewriters.source import Source

_CONTEXT_SIDE = 80
_FAMILIES = {Language.PYTHON: Family.PYTHON, Language.JAVASCRIPT: Family.JAVASCRIPT}


class NoticeFinder:
    def __init__(self, notices: Sequence[Notice], calendar: Calendar) -> None:
        self._notices = notices
        self._calendar = calendar
        self._names = [name for notice in notices for name in names.names_of(notice)]
        self._literals = [literal for notice in notices for literal in literals.literals_of(notice)]
        self.words = {word for name in self._names for words in name.needs for word in words}
        self.words |= {literal.gate for literal in self._literals}
        self._by_import = undeclared.candidates(notices)
        self.words |= {word for word, _, _ in self._by_import}

    def fixes(self, swept: Sweep, project: Project, manifests: Manifests) -> list[Fix]:
        """One for each notice and file, with one finding a line."""
        named: dict[str, list[names.Name]] = defaultdict(list)
        written: dict[str, list[literals.Literal]] = defaultdict(list)
        for name in self._names:
            holding = ({path for word in words for path in swept.holding[word]} for words in name.needs)
            family = _FAMILIES.get(name.code.language, Family.OTHER_CODE)
            for path in filter(partial(_may_be, family, project), set.intersection(*holding)):
                named[path] += [name] if name.could_be_in(swept.sources[path].utf8) else []
        for literal in self._literals:
            for path in swept.holding[literal.gate]:
                written[path] += [literal] if any(literal.spans(swept.sources[path].utf8)) else []
        imported: dict[str, list[tuple[Notice, Package]]] = defaultdict(list)
        for word, notice, package in self._by_import:
            for path in filter(partial(_may_be, Family.PYTHON, project), swept.holding[word]):
                imported[path] += [(notice, package)] if undeclared.is_left_out(package, path, manifests) else []
        fixes: list[Fix] = []
        for path, source in swept.sources.items():
            spots: list[Spot] = []
            with project.reading(path):
                spots += packages.spots(source, self._notices, manifests) if reader_for(path) else ()
                if (named.get(path) or written.get(path)) and (document := project.document(path)):
                    spots += [*names.spots(document, named[path]), *literals.spots(document, written[path])]
                if imported.get(path) and (document := project.document(path)):
                    spots += (spot for one in imported[path] for spot in undeclared.spots(document, *one))
            fixes += self._fixes_in(source, sorted(spots, key=lambda spot: spot.start), manifests) if spots else ()
        return fixes

    def _fixes_in(self, source: Source, spots: list[Spot], manifests: Manifests) -> Iterator[Fix]:
        if record_kind(source.path) or is_translation(source.path):
            return
        silenced = silenced_lines(source, self._calendar.today)
        found: dict[Notice, dict[int, Spot]] = defaultdict(dict)
        for spot in spots:
            line = source.line(spot.start)
            if line not in silenced and not _is_excused(spot, source):
                found[spot.notice].setdefault(line, spot)
        for notice, by_line in found.items():
            secrets = [spot for spot in spots if spot.precedes_secret]
            yield self._fix(notice, source, list(by_line.values()), secrets, manifests)

    def _fix(self, notice: Notice, source: Source, spots: list[Spot], secrets: list[Spot], manifests: Manifests) -> Fix:
        # An old release keeps the code running, so there is no deadline until it is upgraded.
        reprieve = packages.old_release_in_use(notice, source.path, manifests)
        dated = replace(notice, ends=None) if reprieve else notice
        places = [Location(source.path, source.line(spot.start)) for spot in spots]
        said = [
            report(Code.API_RETIRED, *places, source=notice.migration, advice=notice.advice),
            report(Code.MIGRATION_GUIDE, places[0], source=notice.migration, url=notice.migration),
        ]
        diagnostics = merged(filter(None, (*said, reprieve, *(spot.note for spot in spots))))
        findings = tuple(self._finding(dated, source, spot, diagnostics, secrets) for spot in spots)
        return Fix(f"{source.path}:{notice.id}", findings, (), Safety.MANUAL, diagnostics=diagnostics)

    def _finding(
        self, notice: Notice, source: Source, spot: Spot, diagnostics: tuple[Diagnostic, ...], secrets: list[Spot]
    ) -> Finding:
        line, column = source.position(spot.start)
        return Finding(
            path=source.path,
            line=line,
            column=column,
            model_id=None,
            role=Role.TEST if is_test(source.path) else Role.USE,
            severity=notice.severity(self._calendar),
            context=_context(source, spot, secrets),
            detail=notice.title,
            kind=notice.kind,
            registry_id=notice.id,
            platform=notice.platform,
            shutdown=notice.ends,
            shutdown_is_earliest=False if notice.ends else None,
            days_left=notice.days_left(self._calendar.today),
            source=notice.source,
            confidence=notice.confidence,
            safety=Safety.MANUAL,
            diagnostics=diagnostics,
        )


def _may_be(family: Family, project: Project, path: str) -> bool:
    """A notebook's language is not known until it is read."""
    return path.endswith(".ipynb") or path in project.code(family)


def _near(source: Source, spot: Spot, side: int) -> tuple[int, int, int, int]:
    """The start of the spot's line, the part of it within `side` bytes of the spot, and its end."""
    start, end = source.line_span(source.line(spot.start))
    return start, max(start, spot.start - side), min(end, spot.end + side), end


def _is_excused(spot: Spot, source: Source) -> bool:
    _, first, last, _ = _near(source, spot, 4 * _CONTEXT_SIDE)
    line = source.slice(first, last).lower()
    return any(text.lower() in line for text in spot.notice.unless_line_has)


def _context(source: Source, spot: Spot, secrets: list[Spot]) -> str:
    """The line, cut short before a key's value. An env file gives the match alone."""
    if is_env_file(source.path):
        return masked_slice(source, spot.start, spot.end)
    start, first, last, end = _near(source, spot, _CONTEXT_SIDE)
    if cuts := [secret.end for secret in secrets if start <= secret.start < last]:
        first, last = (first, cuts[0]) if cuts[0] > spot.start else (spot.start, spot.end)
    text = masked_slice(source, first, last).strip()
    return ("…" if first > start else "") + text + ("…" if last < end else "")
