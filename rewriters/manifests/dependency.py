"""One declared dependency, and the versions that its range allows."""

import re
from typing import TYPE_CHECKING, NamedTuple

from packaging.version import Version

from registry.records import record
from rewriters.manifests.versions import ordered, release, version

if TYPE_CHECKING:
    from packaging.ranges import VersionRange

_HIGHEST = Version("999!0")
# In the other ecosystems, libraries stay in pre-release for long, and gain fields on the way.
_WITH_SETTLED_PRE_RELEASES = ("python", "javascript")


def python_name(written: str) -> str:
    """The one spelling that Python's packaging compares."""
    return re.sub(r"[-_.]+", "-", written.lower())


class Written(NamedTuple):
    """A piece of text in a manifest, and where it stands."""

    text: str
    path: str
    start: int
    end: int


@record
class Dependency:
    ecosystem: str  # as in `Document.ecosystem`
    name: str
    range: str
    path: str
    offset: int
    line: int  # 0 when only a lock file names it
    alias: str = ""  # the name that it is installed under, when that is not its own
    is_direct: bool = True  # False for a constraint, or for what only another dependency needs
    # Where the range can be edited, which may be a property in another file. Python's and npm's follow the name.
    range_at: Written | None = None

    @property
    def _versions(self) -> "VersionRange":
        from rewriters.manifests.ranges import read_range  # slow to import

        return read_range(self.range, self.ecosystem)

    def version_of(self, text: str) -> Version | None:
        """One of its versions, for comparing. In Python and npm, a pre-release has its release's interface."""
        return release(text) if self.ecosystem in _WITH_SETTLED_PRE_RELEASES else ordered(text)

    def allows(self, locked: str) -> bool:
        found = version(locked) if self.ecosystem == "python" else self.version_of(locked)
        return found is not None and self._versions.contains(found, prereleases=True)

    def stays_below(self, needed: Version) -> bool:
        return self._versions.is_disjoint(self._from(needed))

    def is_at_least(self, needed: Version) -> bool:
        return self._versions.is_subset(self._from(needed))

    @property
    def has_a_ceiling(self) -> bool:
        return self.stays_below(_HIGHEST)

    def _from(self, lowest: Version) -> "VersionRange":
        from rewriters.manifests.ranges import read_range

        is_settled = self.ecosystem in _WITH_SETTLED_PRE_RELEASES
        return read_range(f">={lowest.base_version}.dev0" if is_settled else f">={lowest}", "python")
