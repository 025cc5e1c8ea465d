"""What holds a request's library below a release."""

import re
from collections.abc import Iterator

from packaging.version import Version

from registry.libraries import bundled_libraries
from registry.records import record
from registry.request_types import request_types
from rewriters.diagnostics import Location
from rewriters.flow.backward.origins import Origins
from rewriters.flow.values import External
from rewriters.languages.nodes import Node
from rewriters.manifests import Dependency, Manifests, version
from rewriters.manifests.dependency import python_name
from rewriters.manifests.versions import rank
from rewriters.requests.request import Request


@record
class Pin:
    dependency: Dependency
    held: str  # the range, or the locked release
    location: Location
    needed: str = ""  # the lowest release that would do
    lock: str = ""  # the lock file that holds it

    @property
    def version(self) -> str:
        """To follow "is held at"."""
        return f"{self.held} by {self.lock}" if self.lock else self.held

    @property
    def raised_to(self) -> Version:
        """The needed release, without the label of a pre-release."""
        return Version(rank(self.needed).base_version)

    @property
    def package(self) -> str:
        return self.dependency.name


def package_of(request: Request) -> tuple[str, str]:
    """The package that speaks to this request's API, and its lowest release that is known to call the targets."""
    library = request.library
    provider = library.providers.get(request.api.partition(".")[0])
    return (provider["package"], provider.get("needs", "")) if provider else (library.package, library.needs)


def pins_below(request: Request, package: str | None, needed: str | None, manifests: Manifests) -> list[Pin]:
    return pins_holding(request.call, package, needed, manifests) if package and needed else []


def pins_holding(call: Node, package: str, needed: str, manifests: Manifests) -> list[Pin]:
    """Find the package's own pins below a release, or else those of its family that hold it back."""
    own = [_pin(one, manifests, needed) for one in _below(call, package, needed, manifests)]
    return own or pins_of_its_family(call, package, needed, manifests)


def pins_of_its_family(call: Node, package: str, needed: str, manifests: Manifests) -> list[Pin]:
    """Find the pins of other packages that this release cannot be installed beside."""
    holders: dict[str, str] = {}
    for release, lowest in bundled_libraries().held_by.get(package, {}).items():
        holders |= lowest if rank(release) <= rank(needed) else {}
    return [
        _pin(one, manifests, lowest)
        for holder, lowest in holders.items()
        for one in _below(call, holder, lowest, manifests)
    ]


def _is_gone_before(request: Request, release: str) -> bool:
    """Whether the call itself exists only in releases below this one."""
    removed, wanted = version(request.form.removed_in.get(request.library.language, "")), version(release)
    return removed is not None and wanted is not None and removed <= wanted


def is_held_below_by_a_call(request: Request, release: str) -> bool:
    """As `_is_gone_before`, for any call of this library in the project, since all of them run on one release."""
    library, family = request.library, request.call.document.family
    for form in request.libraries.forms:
        removed = form.removed_in.get(library.language) if form.library.id == library.id else None
        is_below = removed is not None and Version(removed) <= Version(release)
        # A call that takes any keyword belongs to another interface, and no release has both.
        if is_below and not form.takes_any_keyword:
            holders = (path for name in form.names for path in request.flow.project.holding(name, family))
            if any(holders):
                return True
    return _is_gone_before(request, release)


def pin_of(call: Node, origins: Origins, manifests: Manifests) -> Pin | None:
    """Find what keeps the package that this call comes from at its release."""
    document = call.document
    for value in origins.of(call.get("callee")):
        steps = re.split(r"[.(]", value.name) if isinstance(value, External) and value.is_imported else []
        for name in dict.fromkeys(python_name("-".join(steps[:count])) for count in (2, 1) if steps):
            for one in manifests.installed(document.ecosystem, name, document.path):
                if manifests.locked(one) or one.has_a_ceiling:
                    return _pin(one, manifests)
    return None


def installed_for(call: Node, package: str, manifests: Manifests) -> list[Dependency]:
    """Find what decides the release of a package that this code runs on."""
    document = call.document
    forms = request_types(document.ecosystem) if document.has_request_objects else ()
    brought_by = dict.fromkeys(
        name for one in forms if one.library.package == package for name in one.library.brought_by
    )
    return manifests.installed(document.ecosystem, package, document.path, tuple(brought_by))


def is_known_to_reach(call: Node, package: str, needed: str, manifests: Manifests) -> bool:
    """Whether every release that the manifests allow is this one or later. It is false if they name none."""
    installed = installed_for(call, package, manifests)
    return bool(installed) and all(manifests.is_at_least(one, rank(needed)) for one in installed)


def _below(call: Node, package: str, needed: str, manifests: Manifests) -> Iterator[Dependency]:
    for one in installed_for(call, package, manifests):
        if (wanted := one.version_of(needed)) and manifests.stays_below(one, wanted):
            yield one


def _pin(dependency: Dependency, manifests: Manifests, needed: str = "") -> Pin:
    declared = Location(dependency.path, dependency.line)
    if not (locked := manifests.locked(dependency)):
        return Pin(dependency, dependency.range.removeprefix("==").removeprefix("v"), declared, needed)
    return Pin(
        dependency, locked.written, declared if dependency.line else Location(locked.path, 1), needed, locked.path
    )
