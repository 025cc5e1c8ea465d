"""Raise a pin where only a later release works."""

from collections.abc import Sequence

from packaging.version import Version

from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Location, report
from rewriters.diagnostics.remedies import YES, RemedyKind
from rewriters.manifests import Dependency
from rewriters.manifests.locks import refresh_command
from rewriters.manifests.raising import raised
from rewriters.manifests.versions import rank, release
from rewriters.plan.draft import Draft
from rewriters.requests.pins import Pin, package_of, pins_of_its_family
from rewriters.requests.request import Request
from rewriters.source import Edit


def can_be_raised(pin: Pin, request: Request, analysis: Analysis) -> bool:
    """A framework's packages move together, and its next major version is a migration of its own."""
    if request.call.document.is_linked_by_name:
        return False
    library, manifests, needed = request.library, analysis.manifests, rank(pin.needed)
    is_its_own = pin.package in (package_of(request)[0], library.implies.get("package"))
    is_a_framework = bool(library.family or library.providers or library.needs)
    held = release(pin.version.lstrip("^~<>= "))
    if not is_its_own or (is_a_framework and (not held or _series(held) != _series(needed))):
        return False
    family = pins_of_its_family(request.call, pin.package, pin.needed, manifests)
    if any(one.dependency.stays_below(Version(one.needed)) for one in family):
        return False
    return _edit(pin.dependency, needed, analysis) is not None


def write(drafts: Sequence[Draft], analysis: Analysis) -> None:
    """Fixes that raise one pin get the same edit, to the highest release that any of them needs."""
    wanted = []
    for draft, pin in [(one, pin) for one in drafts for pin in one.pins_to_raise]:
        if not draft.is_blocked and draft.decide(RemedyKind.RAISE_PIN, pin) == YES:
            wanted.append((draft, pin))
            continue
        draft.report(draft.uses[0], Code.RAISE_PIN, pin, package=pin.package, version=pin.version, needed=pin.needed)
        if not draft.is_blocked:
            draft.report(draft.uses[0], Code.APPLIED_IN_PART, pin)
    highest: dict[Dependency, Version] = {}
    for _, pin in wanted:
        highest[pin.dependency] = max(Version(pin.needed), highest.get(pin.dependency, Version("0")))
    for draft, pin in wanted:
        dependency, needed = pin.dependency, highest[pin.dependency]
        if edit := _edit(dependency, needed, analysis):
            draft.edits.append(edit)
        draft.report(draft.uses[0], Code.PIN_RAISED, pin, package=pin.package, version=pin.version, needed=str(needed))
        if locked := analysis.manifests.locked(dependency):
            refresh = report(Code.REFRESH_LOCK, Location(locked[1], 1), command=refresh_command(locked[1], pin.package))
            draft.diagnostics.append(refresh)


def _series(version: Version) -> tuple[int, int]:
    """Before 1.0, each minor version may break what a major version may."""
    return version.major, 0 if version.major else version.minor


def _edit(dependency: Dependency, needed: Version, analysis: Analysis) -> Edit | None:
    source = analysis.project.source(dependency.path)
    if not source or dependency.path in analysis.project.excluded:
        return None
    return raised(dependency, needed, source, f"The new model needs {dependency.name} {needed} or later.")
