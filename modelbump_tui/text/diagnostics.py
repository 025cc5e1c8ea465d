"""Says once what many fixes have in common."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from rewriters.diagnostics import wording
from rewriters.results import Fix

_PLACES_NAMED = 6


def some(names: Iterable[str], most: int = _PLACES_NAMED, spell: Callable[[str], str] = str) -> str:
    """A report has room for more of them than one of the engine's sentences."""
    return wording.some(names, most, spell)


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
