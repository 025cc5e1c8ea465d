"""Raise a pin where only a later release works."""

from collections.abc import Sequence

from packaging.version import Version

from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Location, report
from rewriters.diagnostics.remedies import YES, RemedyKind
from rewriters.manifests import Manifests
from rewriters.manifests.locks import refresh_command
from rewriters.plan.draft import Draft
from rewriters.requests.pins import Pin


def write(drafts: Sequence[Draft], analysis: Analysis) -> None:
    """Fixes that raise one pin get the same edit, to the highest release that any of them needs."""
    manifests = analysis.manifests
    wanted = []
    for draft, pin in [(one, pin) for one in drafts for pin in one.pins_to_raise]:
        if not draft.is_blocked and draft.decide(RemedyKind.RAISE_PIN, pin) == YES:
            wanted.append((draft, pin))
            continue
        draft.report(draft.uses[0], Code.RAISE_PIN, pin, package=pin.package, version=pin.held, needed=pin.needed)
        if not draft.is_blocked:
            draft.report(draft.uses[0], Code.APPLIED_IN_PART, pin)
    highest: dict[object, Version] = {}
    for _, pin in wanted:
        for place in _places(pin, manifests):
            highest[place] = max(pin.raised_to, highest.get(place, pin.raised_to))
    for draft, pin in wanted:
        needed = max(highest[place] for place in _places(pin, manifests))
        if not (edits := manifests.raising(pin.dependency, needed)):
            draft.report(draft.uses[0], Code.REWRITE_FAILED, pin, fault=f"the range cannot be raised to {needed}")
        draft.edits += edits
        draft.report(draft.uses[0], Code.PIN_RAISED, pin, package=pin.package, version=pin.held, needed=str(needed))
        for path in manifests.stale_once_raised(pin.dependency):
            command = refresh_command(path, pin.package)
            draft.diagnostics.append(report(Code.REFRESH_LOCK, Location(path, 1), command=command))


def _places(pin: Pin, manifests: Manifests) -> list[object]:
    """Several dependencies may take their version from one property."""
    return [one.range_at or one for one in manifests.moving_with(pin.dependency) or [pin.dependency]]
