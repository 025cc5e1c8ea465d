"""The diagnostics of many fixes, each cause once and the most serious first."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from rewriters.diagnostics import Code, Diagnostic, Rank, merged, wording
from rewriters.results import Fix

_PLACES_NAMED = 6
_ORDER = {code: index for index, code in enumerate(Code)}


def some(names: Iterable[str], most: int = _PLACES_NAMED, spell: Callable[[str], str] = str) -> str:
    """A report has room for more of them than one of the engine's sentences."""
    return wording.some(names, most, spell)


def must_do(fixes: Iterable[Fix]) -> list[Diagnostic]:
    """The work that a person is known to have: blockers, to-dos and the doubts that name a change."""
    return by_cause(one for fix in fixes for one in fix.diagnostics if one.is_work)


def to_check(fixes: Iterable[Fix]) -> list[Diagnostic]:
    """The other doubts, which may turn out to need nothing."""
    return by_cause(one for fix in fixes for one in fix.diagnostics if is_check(one))


def to_know(fixes: Iterable[Fix]) -> list[Diagnostic]:
    """The notes, which ask for nothing."""
    return by_cause(one for fix in fixes for one in fix.ranked(Rank.NOTE) if not one.is_work)


def is_check(diagnostic: Diagnostic) -> bool:
    return diagnostic.rank is Rank.DOUBT and not diagnostic.is_work


def by_cause(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Merge diagnostics that may come from different fixes.

    Each code is merged by itself: within a fix one code can make another's point, but it cannot speak for another fix.
    """
    alike: dict[object, list[Diagnostic]] = defaultdict(list)
    for one in diagnostics:
        # "Check that a or b takes this" is still true of each place. "Add a row for a or b" is not.
        alike[one.code, () if is_check(one) else _models_named(one)].append(one)
    causes = (cause for group in alike.values() for cause in merged(group))
    return sorted(causes, key=lambda one: (-one.rank, _ORDER[one.code], one.at))


def _models_named(diagnostic: Diagnostic) -> tuple[frozenset[str], ...]:
    """The old and the new models, as far as the message has a blank for them."""
    templates = "".join([diagnostic.code.template, *diagnostic.detail("why"), *diagnostic.detail("change")])
    return tuple(frozenset(diagnostic.detail(name)) for name in ("old", "target") if f"{{{name}}}" in templates)


def doubts_by_place(fixes: Iterable[Fix]) -> list[tuple[Sequence[str], list[str]]]:
    """Each doubt once, with the places of all the fixes that have it."""
    places: dict[str, list[str]] = defaultdict(list)
    for fix in fixes:
        for doubt in fix.doubts:
            places[doubt].append(fix.lead.place)
    doubts: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for doubt, where in places.items():
        doubts[tuple(dict.fromkeys(where))].append(doubt)
    return list(doubts.items())
