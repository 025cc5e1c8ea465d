"""Every manifest of one repository, read on demand."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple

from packaging.version import Version

from rewriters.files.kinds import is_test
from rewriters.manifests.dependency import Dependency
from rewriters.manifests.files import Files
from rewriters.manifests.locks import LOCKS, parsed_json
from rewriters.manifests.raising import raised
from rewriters.manifests.readers import pip_installs, reader_for, script_dependencies
from rewriters.project import Project
from rewriters.results import Skipped
from rewriters.source import Edit, Source

# A project there may use the packages of the other projects that it refers to.
_PASSING_PACKAGES_ON = ("maven", "nuget")
# A library there is several packages, which work only at one version.
_IN_PARTS = ("maven", "nuget")


class Locked(NamedTuple):
    version: Version
    path: str
    written: str


class Manifests:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._files = Files(project)
        self._read: dict[str, list[Dependency]] = {}
        self._own: dict[str, tuple[list[Dependency], bool]] = {}
        self._locked: dict[Dependency, Locked | None] = {}
        self._anywhere: dict[tuple[str, ...], list[Dependency]] = {}
        self._opened_locks: dict[str, Source] = {}
        self._broken: dict[str, bool] = {}

    @cached_property
    def _homes(self) -> dict[str, str]:
        return {path: _home(path) for path in sorted(self._project.paths) if reader_for(path)}

    @property
    def broken(self) -> list[Skipped]:
        """The scanned manifests, and the other files that were looked into, which do not parse."""
        scanned = self._homes.keys() & self._project.selection.scanned
        sources = (*filter(None, map(self._project.source, scanned)), *self._opened_locks.values())
        for source in sources:
            if source.path not in self._broken:
                self._broken[source.path] = not is_test(source.path) and self._is_broken(source)
        reason = "ModelBump cannot parse it, so dependencies and their versions may be missed"
        paths = {path for path, is_broken in self._broken.items() if is_broken}
        paths.update(path for path in self._files.broken if not is_test(path))
        return [Skipped(path, reason) for path in sorted(paths)]

    def _is_broken(self, source: Source) -> bool:
        is_bad_json = (
            source.path.endswith((".json", "Pipfile.lock", "composer.lock")) and parsed_json(source.text) is None
        )
        if source.path in self._opened_locks:
            return is_bad_json
        may_be_broken = is_bad_json or source.path.endswith((".toml", "Pipfile", ".yml", ".yaml"))
        return may_be_broken and any(document.trouble for document in self._project.documents([source.path]))

    def in_file(self, path: str) -> list[Dependency]:
        if path not in self._read:
            reader = reader_for(path)
            source = self._project.source(path) if reader else None
            self._read[path] = list(reader(source, self._files)) if reader and source else []
        return self._read[path]

    def declared(self, ecosystem: str, name: str, user: str) -> list[Dependency]:
        """The declarations nearest to the file that imports the package by this name."""
        own, is_isolated = self._inside(user)
        manifests = () if is_isolated else self._above(user)
        named = [(path, one) for path in manifests for one in _named(self.in_file(path), ecosystem, name)]
        depth = max((len(self._homes[path]) for path, _ in named), default=0)
        nearest = [one for path, one in named if len(self._homes[path]) == depth]
        if ecosystem == "go" and len(nearest) > 1 and (source := self._project.source(user)):
            nearest = _imported_by(source, nearest)
        return [*nearest, *_named(own, ecosystem, name)]

    def has_manifest(self, ecosystem: str, user: str) -> bool:
        return any(one.ecosystem == ecosystem for path in self._above(user) for one in self.in_file(path))

    def installed(self, ecosystem: str, name: str, user: str, brought_by: Sequence[str] = ()) -> list[Dependency]:
        """As `declared`. Failing that, what brings the package in: one of `brought_by`, a lock file, or a project."""
        if (declared := self.declared(ecosystem, name, user)) or self._inside(user)[1]:
            return declared
        if bringing := [one for pattern in brought_by for one in self.declared(ecosystem, pattern, user)]:
            return list(dict.fromkeys(bringing))
        for path in sorted(self._above(user), key=lambda path: -len(self._homes[path])):
            if self.locked(indirect := Dependency(ecosystem, name, "", path, 0, 0, is_direct=False)):
                return [indirect]
        return self._of_other_projects(ecosystem, (name, *brought_by), user)

    def _of_other_projects(self, ecosystem: str, names: tuple[str, ...], user: str) -> list[Dependency]:
        """Which projects it refers to is not read, so they count only if all of the repository's agree."""
        if ecosystem not in _PASSING_PACKAGES_ON or not self._above(user):
            return []
        if names not in self._anywhere:
            every = [one for path in self._homes for one in self.in_file(path)]
            found = list(dict.fromkeys(one for name in names for one in _named(every, ecosystem, name)))
            self._anywhere[names] = found if len({one.range for one in found}) == 1 else []
        return self._anywhere[names]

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

    def locked(self, dependency: Dependency) -> Locked | None:
        """The version that a lock file holds it at, and that file. A lock outside the range is stale."""
        if dependency not in self._locked:
            self._locked[dependency] = self._find_lock(dependency)
        return self._locked[dependency]

    def _find_lock(self, dependency: Dependency) -> Locked | None:
        folders = _home(dependency.path).split("/")[:-1]
        for depth in range(len(folders), -1, -1):
            for name, read in LOCKS[dependency.ecosystem].items():
                if source := self._project.lock_file("/".join([*folders[:depth], name])):
                    self._opened_locks[source.path] = source
                    written = read(re.sub(r"\r\n?", "\n", source.text), dependency, "/".join(folders[depth:]))
                    allowed = ((dependency.version_of(text), text) for text in written if dependency.allows(text))
                    if found := [Locked(one, source.path, text.removeprefix("v")) for one, text in allowed if one]:
                        return max(found)
        return None

    def moving_with(self, dependency: Dependency) -> list[Dependency] | None:
        """The dependency, and the other parts of its library. None if they cannot be raised as one, and alone."""
        if dependency.ecosystem not in _IN_PARTS:
            return [dependency]
        others = [one for one in self.in_file(dependency.path) if one.range and one != dependency]
        parts = [one for one in others if _is_of_one_library(one, dependency)]
        shares_a_property = any(one.range_at == dependency.range_at for one in others if one not in parts)
        is_in_step = all(one.range == dependency.range for one in parts)
        return [dependency, *parts] if is_in_step and not shares_a_property else None

    def raising(self, dependency: Dependency, needed: Version) -> list[Edit]:
        """The edits that ask for a later release. There are none unless all can be made."""
        why = f"The new model needs {dependency.name} {needed} or later."
        edits: list[Edit | None] = []
        for one in self.moving_with(dependency) or ():
            path = one.range_at.path if one.range_at else one.path
            source = None if path in self._project.excluded else self._project.source(path)
            edits.append(raised(one, needed, source, why) if source else None)
        return list(dict.fromkeys(filter(None, edits))) if all(edits) else []

    def stale_once_raised(self, dependency: Dependency) -> list[str]:
        """The files that a package manager has to write again."""
        if dependency.ecosystem == "go":
            beside = (_home(dependency.path) + name for name in ("go.sum", "vendor/modules.txt"))
            return [path for path in beside if self._project.lock_file(path)]
        return [locked.path] if (locked := self.locked(dependency)) else []

    def stays_below(self, dependency: Dependency, needed: Version) -> bool:
        if locked := self.locked(dependency):
            return locked.version < needed
        return dependency.stays_below(needed)

    def is_at_least(self, dependency: Dependency, needed: Version) -> bool:
        if locked := self.locked(dependency):
            return locked.version >= needed
        return dependency.is_at_least(needed)


def _named(dependencies: Iterable[Dependency], ecosystem: str, name: str) -> list[Dependency]:
    """`*` in the name stands for any text."""
    if ecosystem in ("go", "nuget") or "*" in name:
        wanted = _compared(name, ecosystem)
        named = [one for one in dependencies if fnmatchcase(_compared(one.name, ecosystem), wanted)]
    else:
        named = [one for one in dependencies if one.name == name]
    return [one for one in named if one.ecosystem == ecosystem and not one.alias]


def _compared(name: str, ecosystem: str) -> str:
    """A Go module keeps its identity through the major versions in its path. NuGet ignores case."""
    return re.sub(r"/v\d+$", "", name) if ecosystem == "go" else name.lower() if ecosystem == "nuget" else name


def _is_of_one_library(one: Dependency, other: Dependency) -> bool:
    """Maven's parts share a group. NuGet's extend a name, as `Acme.AI.OpenAI` does `Acme.AI`."""
    if one.ecosystem == "maven":
        return one.name.partition(":")[0] == other.name.partition(":")[0]
    shorter, longer = sorted((one.name.lower(), other.name.lower()), key=len)
    return f"{longer}.".startswith(f"{shorter}.")


def _imported_by(source: Source, majors: list[Dependency]) -> list[Dependency]:
    """A Go module may require two major versions of another. Each file says which it means."""
    imported = [one for one in majors if re.search(rf'"{re.escape(one.name)}(?:"|/(?!v\d+["/]))', source.text)]
    return imported or majors


def _home(manifest: str) -> str:
    """The folder whose code it speaks for."""
    return re.sub(r"(?:(?<=/)|^)(?:requirements/(?=[^/]*\.(?:txt|in)$)|docker/(?=[^/]*ockerfile))?[^/]*$", "", manifest)
