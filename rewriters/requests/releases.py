"""Which of a library's releases a call runs on, and which it can be moved to.

With no pin or lock, an install gets the newest.
"""

from collections.abc import Iterator, Mapping

from packaging.version import Version

from registry.libraries import CallForm, Release, in_releases
from rewriters.languages.document import LINKED_BY_NAME
from rewriters.languages.nodes import Node
from rewriters.manifests import Manifests
from rewriters.manifests.versions import rank
from rewriters.requests.pins import Pin, package_of, pins_below, pins_holding, pins_of_its_family
from rewriters.requests.request import Request


def as_installed(form: CallForm, api: str, call: Node, manifests: Manifests) -> CallForm:
    releases = (one for one in form.library.releases if not one.apis or api in one.apis)
    return in_releases(form, tuple(one for one in releases if _is_installed(one, call, manifests)))


def uses_chat(form: CallForm, route: str, call: Node, manifests: Manifests) -> bool:
    """Whether the call goes to Chat Completions, and not to the API that the library prefers today."""
    older = (one for one in form.library.releases if one.uses_chat_unless and one.uses_chat_unless not in route)
    return any(sign in route for sign in form.chat_signs) or any(_is_installed(one, call, manifests) for one in older)


def _is_installed(release: Release, call: Node, manifests: Manifests) -> bool:
    if release.since and pins_holding(call, release.package, release.since, manifests):
        return False
    return not release.below or bool(pins_holding(call, release.package, release.below, manifests))


def has_only_its_fields(request: Request) -> bool:
    """Whether a parameter that the release lacks has no other spelling, as it may in Python and JavaScript."""
    return request.library.language in LINKED_BY_NAME.values()


def first_releases(request: Request, name: str, value: object) -> Iterator[tuple[str, str]]:
    """Each package on a parameter's way, with its first release that takes the parameter with this value."""
    library = request.library
    word = value.get("type") if isinstance(value, Mapping) else value
    implied = library.implies.get("package", ""), library.implies.get("since", {})
    for package, since in ((library.package, library.since), implied):
        if release := since.get(f"{name}={word}") or since.get(name):
            yield package, release


def pins_in_the_way(request: Request, name: str, value: object, manifests: Manifests) -> list[Pin]:
    """Find the pins that lack a field or its value, and cannot be raised."""
    firsts = first_releases(request, name, value)
    pins = (pin for package, release in firsts for pin in pins_below(request, package, release, manifests))
    return [pin for pin in pins if not can_be_raised(pin, request, manifests)]


def can_be_raised(pin: Pin, request: Request, manifests: Manifests) -> bool:
    """A framework's packages move together, and its next major version is a migration of its own."""
    library = request.library
    if has_only_its_fields(request):
        is_published = not rank(pin.needed).is_prerelease or str(pin.raised_to) in library.stable
        is_harmless = is_published and _stays_in_its_series(pin) and not _changes_a_spelling(pin, request)
    else:
        is_a_framework = bool(library.family or library.providers or library.needs)
        is_its_own = pin.package in (package_of(request)[0], library.implies.get("package"))
        is_harmless = is_its_own and (not is_a_framework or _stays_in_its_series(pin))
    if not is_harmless:
        return False
    family = pins_of_its_family(request.call, pin.package, pin.needed, manifests)
    if any(one.dependency.stays_below(rank(one.needed)) for one in family):
        return False
    return bool(manifests.raising(pin.dependency, pin.raised_to))


def _lowest(pin: Pin) -> Version | None:
    return pin.dependency.version_of(pin.held.lstrip("^~<>=[( "))


def _stays_in_its_series(pin: Pin) -> bool:
    """A pre-release promises nothing about the next one."""
    held = _lowest(pin)
    return held is not None and not held.pre and _series(held) == _series(pin.raised_to)


def _series(version: Version) -> tuple[int, int]:
    """Before 1.0, each minor version may break what a major version may."""
    return version.major, 0 if version.major else version.minor


def _changes_a_spelling(pin: Pin, request: Request) -> bool:
    """The fix is spelled for the release in use, which would not do past one that moved a parameter."""
    held = _lowest(pin)
    bounds = (bound for one in request.library.releases if one.params for bound in (one.since, one.below) if bound)
    return held is not None and any(held < rank(bound) <= pin.raised_to for bound in bounds)
