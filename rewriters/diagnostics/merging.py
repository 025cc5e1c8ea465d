"""Say each cause once, and the most serious first."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from rewriters.diagnostics.codes import Code
from rewriters.diagnostics.diagnostic import Diagnostic
from rewriters.diagnostics.kinds import SAID_BY

# Diagnostics that differ only in these details have one cause, and their values become a list.
_LISTED = frozenset(
    {
        *("old", "target", "other", "platform", "library", "upgrade", "choice"),
        *("param", "field", "unknown", "origin", "variable", "pitfall"),
    }
)
_ORDER = {code: index for index, code in enumerate(Code)}


def merged(diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
    causes: dict[object, list[Diagnostic]] = defaultdict(list)
    for one in dict.fromkeys(diagnostics):
        causes[_cause(one)].append(one)
    return tuple(_without_repeats(most_serious_first(map(_joined, causes.values()))))


def most_serious_first(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return sorted(diagnostics, key=lambda one: (-one.rank, _ORDER[one.code], one.at))


def _cause(diagnostic: Diagnostic) -> object:
    fixed = frozenset(detail for detail in diagnostic.details if detail[0] not in _LISTED)
    return diagnostic.code, diagnostic.rank, fixed


def _joined(alike: Sequence[Diagnostic]) -> Diagnostic:
    if len(alike) == 1:
        return alike[0]
    first, *others = sorted(alike, key=lambda one: one.at)
    details = dict.fromkeys(detail for one in (first, *others) for detail in one.details)
    return replace(_with_places_of(first, others), details=tuple(details))


def _with_places_of(first: Diagnostic, others: Sequence[Diagnostic]) -> Diagnostic:
    return replace(first, related=()).with_places(
        *(one.at for one in others), *(place for one in (first, *others) for place in one.related)
    )


def _without_repeats(ordered: list[Diagnostic]) -> list[Diagnostic]:
    """A diagnostic whose point a more serious one already makes only adds its places to that one."""
    kept: list[Diagnostic] = []
    for one in ordered:
        covering = SAID_BY.get(one.code, ())
        index = next((i for i, other in enumerate(kept) if other.code in covering and other.rank >= one.rank), None)
        if index is None:
            kept.append(one)
        else:
            kept[index] = _with_places_of(kept[index], [one])
    return kept
