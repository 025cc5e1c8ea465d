"""The way through a fix's diagnostics: each place of the most serious one, then those of the next."""

from collections.abc import Sequence

from registry.records import record
from rewriters.diagnostics import Diagnostic, Rank


@record
class Spot:
    """One place of one diagnostic, both counted from 0. Where a spot is optional, None stands for the diff."""

    diagnostic: int
    place: int = 0


def step_place(diagnostics: Sequence[Diagnostic], start: Spot | None, direction: int) -> Spot | None:
    """Return the next or previous place. The diff lies between the last one and the first."""
    spots = (Spot(index, place) for index, one in enumerate(diagnostics) for place in range(len(one.places)))
    ring = [None, *spots]
    return ring[(ring.index(start) + direction) % len(ring)]


def step_diagnostic(diagnostics: Sequence[Diagnostic], start: Spot | None, direction: int) -> Spot | None:
    """Return the first place of the next or previous diagnostic."""
    ring = [None, *map(Spot, range(len(diagnostics)))]
    position = start.diagnostic + 1 if start else 0
    return ring[(position + direction) % len(ring)]


def spot_after_edit(before: Sequence[Diagnostic], spot: Spot, after: Sequence[Diagnostic]) -> Spot | None:
    """Return where to go on in a new plan, or None if the diagnostic is gone.

    A place that the edit has settled leaves the list, so the same position then holds the next one.
    """
    old = before[spot.diagnostic]
    siblings = {one.message for one in before if one.code is old.code} - {old.message}
    alike = [index for index, one in enumerate(after) if one.code is old.code and one.message not in siblings]
    if not alike:
        return None
    return Spot(alike[0], min(spot.place, len(after[alike[0]].places) - 1))


def is_fatal(diagnostic: Diagnostic) -> bool:
    """Whether the application is known to break unless a person acts on it."""
    return diagnostic.is_work and diagnostic.rank >= Rank.DOUBT
