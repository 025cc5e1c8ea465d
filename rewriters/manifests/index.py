"""Every manifest of one repository, read on demand."""

import re
from collections.abc import Iterable
from functools import cached_property

from packaging.version import Version

from rewriters.files.kinds import is_test
from rewriters.manifests.dependency import Dependency, release
from rewriters.manifests.locks import LOCKS, parsed_json
from rewriters.manifests.readers import pip_installs, reader_for, script_dependencies
from rewriters.project import Project
from rewriters.results import Skipped
from rewriters.source import Source


class Manifests:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._read: dict[str, list[Dependency]] = {}
        self._own: dict[str, tuple[list[Dependency], bool]] = {}
        self._locked: dict[Dependency, tuple[Version, str] | None] = {}
        self._opened_locks: dict[str, Source] = {}
        self._broken: dict[str, bool] = {}

    @cached_property
    def _homes(self) -> dict[str, str]:
        return {path: _home(path) for path in sorted(self._project.paths) if reader_for(path)}

    @property
    def broken(self) -> list[Skipped]:
        """The scanned manifests, and the lock files that were looked into, which do not parse."""
        scanned = self._homes.keys() & self._project.selection.scanned
        sources = (*filter(None, map(self._project.source, scanned)), *self._opened_locks.values())
        for source in sources:
            if source.path not in self._broken:
                self._broken[source.path] = not is_test(source.path) and self._is_broken(source)
        reason = "ModelBump cannot parse it, so dependencies and their versions may be missed"
        return [Skipped(path, reason) for path, is_broken in sorted(self._broken.items()) if is_broken]

    def _is_broken(self, source: Source) -> bool:
        is_bad_json = source.path.endswith((".json", "Pipfile.lock")) and parsed_json(source.text) is None
        if source.path in self._opened_locks:
            return is_bad_json
        may_be_broken = is_bad_json or source.path.endswith((".toml", "Pipfile", ".yml", ".yaml"))
        return may_be_broken and any(document.trouble for document in self._project.documents([source.path]))

    def in_file(self, path: str) -> list[Dependency]:
        if path not in self._read:
            reader = reader_for(path)
            source = self._project.source(path) if reader else None
            self._read[path] = list(reader(source)) if reader and source else []
        return self._read[path]

    def declared(self, ecosystem: str, name: str, user: str) -> list[Dependency]:
        """The declarations nearest to the file that imports the package by this name."""
        own, is_isolated = self._inside(user)
        manifests = () if is_isolated else self._above(user)
        named = _named((one for path in manifests for one in self.in_file(path)), ecosystem, name)
        nearest = max((len(self._homes[one.path]) for one in named), default=0)
        return [*(one for one in named if len(self._homes[one.path]) == nearest), *_named(own, ecosystem, name)]

    def installed(self, ecosystem: str, name: str, user: str) -> list[Dependency]:
        """As `declared`, or else the lock file's entry for a package that only other packages ask for."""
        if (declared := self.declared(ecosystem, name, user)) or self._inside(user)[1]:
            return declared
        for path in sorted(self._above(user), key=lambda path: -len(self._homes[path])):
            if self.locked(indirect := Dependency(ecosystem, name, "", path, 0, 0, is_direct=False)):
                return [indirect]
        return []

    def _above(self, user: str) -> list[str]:
        return [path for path, home in self._homes.items() if user.startswith(home)]

    def _inside(self, user: str) -> tuple[list[Dependency], bool]:
        """What a script or notebook declares itself, and whether it runs apart from the project's packages."""
        if user not in self._own:
            source = self._project.source(user)
            script = script_dependencies(source) if source else None
            installs = list(pip_installs(source)) if source and user.endswith(".ipynb") else []
            self._own[user] = (script or installs, script is not None)
        return self._own[user]

    def locked(self, dependency: Dependency) -> tuple[Version, str] | None:
        """The version that a lock file holds it at, and that file. A lock outside the range is stale."""
        if dependency not in self._locked:
            self._locked[dependency] = self._find_lock(dependency)
        return self._locked[dependency]

    def _find_lock(self, dependency: Dependency) -> tuple[Version, str] | None:
        folders = _home(dependency.path).split("/")[:-1]
        for depth in range(len(folders), -1, -1):
            for name, read in LOCKS[dependency.ecosystem].items():
                if source := self._project.lock_file("/".join([*folders[:depth], name])):
                    self._opened_locks[source.path] = source
                    written = read(re.sub(r"\r\n?", "\n", source.text), dependency, "/".join(folders[depth:]))
                    if allowed := [one for text in written if (one := release(text)) and dependency.allows(text)]:
                        return max(allowed), source.path
        return None

    def stays_below(self, dependency: Dependency, needed: Version) -> bool:
        if locked := self.locked(dependency):
            return locked[0] < needed
        return dependency.stays_below(needed)

    def is_at_least(self, dependency: Dependency, needed: Version) -> bool:
        if locked := self.locked(dependency):
            return locked[0] >= needed
        return dependency.is_at_least(needed)


def _named(dependencies: Iterable[Dependency], ecosystem: str, name: str) -> list[Dependency]:
    return [one for one in dependencies if (one.ecosystem, one.name, one.alias) == (ecosystem, name, "")]


def _home(manifest: str) -> str:
    """The folder whose code it speaks for."""
    return re.sub(r"(?:(?<=/)|^)(?:requirements/(?=[^/]*\.(?:txt|in)$)|docker/(?=[^/]*ockerfile))?[^/]*$", "", manifest)
