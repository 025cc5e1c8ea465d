"""Match retired SDKs, and retired versions of them, in manifests."""

from collections.abc import Iterator, Sequence

from registry.notices import Language, Match, Notice, Package
from rewriters.diagnostics import Code, Diagnostic, Location, report
from rewriters.manifests import Dependency, Manifests
from rewriters.manifests.dependency import python_name
from rewriters.notices.spot import Spot
from rewriters.source import Source


def spots(source: Source, notices: Sequence[Notice], manifests: Manifests) -> Iterator[Spot]:
    text = python_name(source.text)
    for notice in (notice for notice in notices if notice.match is not Match.PATTERN):
        for package in (package for package in notice.packages if python_name(package.name) in text):
            for one in manifests.in_file(source.path):
                is_it = (one.ecosystem, one.name) == (package.language.value, _name(package)) and one.is_direct
                if is_it and (not package.below or manifests.stays_below(one, package.below)):
                    note = _held(one, manifests) if package.below else None
                    yield Spot(notice, one.offset, one.offset + len(one.alias or one.name), note=note)


def old_release_in_use(notice: Notice, path: str, manifests: Manifests) -> Diagnostic | None:
    """Says so if the file's project is held at a release that still has the retired names."""
    for package in notice.packages if notice.match is Match.PATTERN else ():
        declared = manifests.declared(package.language.value, _name(package), path)
        for one in declared:
            if package.below and manifests.stays_below(one, package.below):
                at = Location(one.path, one.line)
                return report(Code.OLD_RELEASE_IN_USE, at, package=one.name, version=str(package.below))
    return None


def _held(dependency: Dependency, manifests: Manifests) -> Diagnostic | None:
    locked = manifests.locked(dependency)
    if not locked:
        return None
    at = Location(dependency.path, dependency.line)
    return report(Code.LOCKED_VERSION, at, lock=locked[1], package=dependency.name, version=str(locked[0]))


def _name(package: Package) -> str:
    return python_name(package.name) if package.language is Language.PYTHON else package.name
