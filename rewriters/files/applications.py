"""Tell the applications apart in a repository that is only a collection of them, such as a book of examples.

That takes five or more folders which each have a manifest. Folders stay together if one above them has a manifest, a
compose file, a Makefile or an env file, if they are named as parts of one whole, or if one imports another or depends
on it by its path. Notebooks stand apart in any repository, unless one takes from another.
"""

import posixpath
from collections.abc import Callable, Collection, Iterator
from functools import cached_property

from registry.patterns import lazy_pattern
from rewriters.source import Source

_MANIFEST = lazy_pattern(
    r"requirements[\w.-]*\.txt|pyproject\.toml|setup\.py|Pipfile|package\.json|go\.mod|Cargo\.toml"
)
_RUNS_SEVERAL = lazy_pattern(
    r"(?:docker-)?compose[\w.-]*\.ya?ml|Procfile|Tiltfile|skaffold\.yaml|(?:serverless|template|pnpm-workspace)\.ya?ml"
    r"|go\.work|Makefile|\.env(?:\..+)?"
)
_A_PART = lazy_pattern(
    r"(?i)(?:^|[-_.])(?:front-?end|back-?end|client|server|api|web|ui|worker|service|lambda"
    r"|common|shared|core|lib|util|sdk)s?$|^agents?$"
)
_HOLDS_PARTS = frozenset(["services", "packages", "libs", "functions", "lambdas", "src", "apps"])
_MAY_IMPORT = lazy_pattern(rf"(?:\.(?:py|ipynb|[cm]?[jt]sx?)|/(?:{_MANIFEST.pattern}))$")
_REFERENCE = lazy_pattern(rb"""(?m)^[ \t"]*(?:from[ \t]+[\w.]+[ \t]+)?import[ \t][\w., ]*|sys\.path.*|\.\./[\w./-]+""")
_WORD = lazy_pattern(r"[\w-]+")
_TAKES_FROM_A_NOTEBOOK = (b"%store -r", b"%run ", b"import_ipynb", b"ipynb.fs", b"papermill")
_FEWEST = 5


class Applications:
    """Any doubt about it leaves the repository one whole, in which everything may reach everything."""

    def __init__(self, paths: Collection[str], read: Callable[[str], Source | None]) -> None:
        split = [path.rpartition("/")[::2] for path in paths if not path.endswith(".py") or path.endswith("setup.py")]
        homes = {folder for folder, name in split if _MANIFEST.fullmatch(name)}
        self._joining = homes | {folder for folder, name in split if _RUNS_SEVERAL.fullmatch(name)}
        self._paths, self._read = paths, read
        self._known: dict[str, str] = {}
        folders = set(map(self._find, homes)) - {""}
        self._is_a_collection = len(folders) >= _FEWEST
        self._shared = set(self._used_by_others(folders)) if self._is_a_collection else set()

    def of(self, path: str) -> str:
        """Its application's folder, or a notebook's own path. Empty for a file that may belong to any."""
        if path.endswith(".ipynb") and not self._notebooks_share:
            return path
        if not self._is_a_collection:
            return ""
        if (folder := posixpath.dirname(path)) not in self._known:
            found = self._find(folder)
            self._known[folder] = "" if found in self._shared else found
        return self._known[folder]

    def are_apart(self, one: str, other: str) -> bool:
        return self.is_outside(one, self.of(other))

    def is_outside(self, path: str, application: str) -> bool:
        own = self.of(path)
        return not _holds(own, application) and not _holds(application, own)

    @cached_property
    def _notebooks_share(self) -> bool:
        notebooks = filter(None, (self._read(path) for path in self._paths if path.endswith(".ipynb")))
        return any(sign in one.utf8 for one in notebooks for sign in _TAKES_FROM_A_NOTEBOOK)

    def _used_by_others(self, folders: set[str]) -> Iterator[str]:
        """Those whose name stands in an import or a relative path of another."""
        for source in filter(None, (self._read(path) for path in self._paths if _MAY_IMPORT.search(path))):
            words = set(_WORD.findall(b" ".join(_REFERENCE.findall(source.utf8)).decode(errors="replace")))
            own = self._find(posixpath.dirname(source.path))
            yield from (one for one in folders if own and one != own and one.rpartition("/")[2] in words)

    def _find(self, folder: str) -> str:
        found = next((one for one in _from_the_top(folder) if one in self._joining), "")
        while _is_a_part(found):
            found = posixpath.dirname(found)
        return found


def _holds(outer: str, inner: str) -> bool:
    return not outer or f"{inner}/".startswith(f"{outer}/")


def _from_the_top(folder: str) -> Iterator[str]:
    steps = folder.split("/") if folder else []
    return ("/".join(steps[:depth]) for depth in range(len(steps) + 1))


def _is_a_part(folder: str) -> bool:
    above, name = posixpath.split(folder)
    return bool(folder) and (
        bool(_A_PART.search(name)) or name in _HOLDS_PARTS or posixpath.basename(above) in _HOLDS_PARTS
    )
