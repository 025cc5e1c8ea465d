"""One declared dependency, and the versions that its range allows."""

import re
from typing import TYPE_CHECKING

from packaging.version import InvalidVersion, Version

from registry.records import record

if TYPE_CHECKING:
    from packaging.ranges import VersionRange

_NUMBER = r"\d{1,18}(?:\.\d{1,18})*"
_HIGHEST = Version("999!0")


def python_name(written: str) -> str:
    """The one spelling that Python's packaging compares."""
    return re.sub(r"[-_.]+", "-", written.lower())


def version(text: str) -> Version | None:
    try:
        return Version(text)
    except InvalidVersion:
        return None


def release(text: str) -> Version | None:
    """The numbers that a version begins with, in any ecosystem: a pre-release has its release's interface."""
    match = re.match(rf"v?({_NUMBER})", text)
    return Version(match[1]) if match else None


@record
class Dependency:
    ecosystem: str  # "python", "javascript" or "go"
    name: str
    range: str
    path: str
    offset: int
    line: int  # 0 when only a lock file names it
    alias: str = ""  # the name that it is installed under, when that is not its own
    is_direct: bool = True  # False for a constraint, or for what only another dependency needs

    @property
    def _versions(self) -> "VersionRange":
        from rewriters.manifests.ranges import read_range  # slow to import

        return read_range(self.range, self.ecosystem)

    def allows(self, locked: str) -> bool:
        found = version(locked) if self.ecosystem == "python" else release(locked)
        return found is not None and self._versions.contains(found, prereleases=True)

    def stays_below(self, needed: Version) -> bool:
        return self._versions.is_disjoint(_from(needed))

    def is_at_least(self, needed: Version) -> bool:
        return self._versions.is_subset(_from(needed))

    @property
    def has_a_ceiling(self) -> bool:
        return self.stays_below(_HIGHEST)


def _from(lowest: Version) -> "VersionRange":
    """A pre-release has its release's interface."""
    from rewriters.manifests.ranges import read_range

    return read_range(f">={lowest.base_version}.dev0", "python")
