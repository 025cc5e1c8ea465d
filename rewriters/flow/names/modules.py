"""Which file an import means, and which imports mean a file."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property

from registry.patterns import lazy_pattern
from rewriters.flow.names.import_index import Import, ImportIndex
from rewriters.languages.document import Document, Family
from rewriters.languages.nodes import Kind, Node
from rewriters.project import Project

_SCRIPT_ENDINGS = ("", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".json")
_SCRIPT_ALIAS = lazy_pattern(r"^(?:[@~#]/?|\$(?=lib))")
_SEARCHED_ALONE = 16
_NAME = lazy_pattern(r"\w+")
_INDEX_NAMES = ("__init__", "index")


class Modules:
    def __init__(self, project: Project, libraries: Collection[str]) -> None:
        self._project = project
        self._libraries = libraries
        self._importers: dict[str, list[Import]] = {}
        self._targets: dict[tuple[str, str, Family], dict[str | None, list[Import]]] = {}
        self._has_listed_all = False
        self._users: dict[tuple[str, str], list[str]] = {}
        self._resolved: dict[tuple[str, str, Family], str | None] = {}

    def resolve(self, module: str, importer: Document) -> str | None:
        """The path of a module of this repository. A Python folder with no `__init__` ends in a slash."""
        return self._resolve(module, importer.path, importer.family)

    def submodule(self, package: str, name: str) -> str | None:
        is_package = package.endswith(("/", "__init__.py")) or not package
        return self._python_at(package.removesuffix("__init__.py") + name) if is_package else None

    def importers(self, document: Document, name: str) -> list[str]:
        """The files that import this one and may use its `name`."""
        if document.path not in self._importers:
            self._importers[document.path] = list(self._find_importers(document))
        if (document.path, name) not in self._users:
            paths = (one.importer for one in self._importers[document.path] if self._may_use(one, name))
            self._users[document.path, name] = list(dict.fromkeys(paths))
        return self._users[document.path, name]

    def _find_importers(self, document: Document) -> Iterator[Import]:
        folder, _, file = document.path.rpartition("/")
        stem, package = file.rpartition(".")[0] or file, folder.rpartition("/")[2]
        family = Family.PYTHON if document.family is Family.PYTHON else Family.JAVASCRIPT
        holding = stem if stem not in _INDEX_NAMES and self._is_quicker_alone(stem, family) else ""
        for word in (stem, package, "") if stem in _INDEX_NAMES else (stem,):
            yield from self._by_target(word, holding, family).get(document.path, ())
        own, above = (package, folder.rpartition("/")[0]) if stem in _INDEX_NAMES else (stem, folder)
        for word in (above.rpartition("/")[2], "") if family is Family.PYTHON else ():
            for parent, imports in self._by_target(word, holding, family).items():
                if parent is not None and self.submodule(parent, own) == document.path:
                    yield from (Import(one.importer, one.module) for one in imports if own in one.names)

    def _is_quicker_alone(self, stem: str, family: Family) -> bool:
        """Than listing every file's imports, which serves all later modules too."""
        if self._has_listed_all or len(self._importers) >= _SEARCHED_ALONE:
            return False
        return len(self._project.holding(stem, family)) * _SEARCHED_ALONE < len(self._project.code(family))

    def _by_target(self, word: str, holding: str, family: Family) -> dict[str | None, list[Import]]:
        """The imports that end in `word`, by the file that each means."""
        if (key := (word, holding, family)) not in self._targets:
            self._has_listed_all |= not holding
            found = self._targets[key] = defaultdict(list)
            for one in ImportIndex(self._project, holding).ending_in(word, family):
                found[self._resolve(one.module, one.importer, family)].append(one)
        return self._targets[key]

    def _may_use(self, one: Import, name: str) -> bool:
        if one.names:
            return "*" in one.names or (name in one.names and (not name or name in _NAME.findall(one.names)))
        source = self._project.source(one.importer)
        return bool(source) and (
            not name or any(word in source.utf8 for word in (name.encode(), b"export *") if source)
        )

    def _resolve(self, module: str, importer: str, family: Family) -> str | None:
        # With one folder that can hold the module, and that the top, the importer's own makes no difference.
        is_at_the_top = family is Family.PYTHON and self._roots.get(module.partition(".")[0]) == [""]
        key = (module, "" if is_at_the_top else importer.rpartition("/")[0], family)
        if key not in self._resolved:
            resolver = {Family.PYTHON: self._python, Family.JAVASCRIPT: self._script}.get(family)
            self._resolved[key] = resolver(module, importer) if resolver else None
        found = self._resolved[key]
        return None if found == importer and not module.startswith(".") else found

    def _python(self, module: str, importer: str) -> str | None:
        dots = len(module) - len(module.lstrip("."))
        relative = module[dots:].replace(".", "/")
        if dots:
            folders = importer.split("/")[:-dots]
            return self._python_at("/".join([*folders, relative] if relative else folders))
        if module.partition(".")[0] in self._libraries:
            return None
        top = relative.partition("/")[0]
        # The nearest folder that could be on the import path wins.
        roots = sorted(self._roots.get(top, ()), key=lambda root: -len(posixpath.commonprefix([root, importer])))
        for root in roots:
            is_beside = importer.rpartition("/")[0] == root.rstrip("/")
            if root and f"{root}__init__.py" in self._project.paths and not is_beside:
                continue
            found = self._python_at(root + relative)
            if found and not (found.endswith("/") and not importer.startswith(root)):
                return found
        return None

    def _python_at(self, base: str) -> str | None:
        folder = f"{base}/" if base else ""
        for path in (f"{base}.py", f"{folder}__init__.py"):
            if path in self._project.paths:
                return path
        return folder if folder in self._folders or not folder else None

    def _script(self, module: str, importer: str) -> str | None:
        if module.startswith("."):
            return self._script_at(posixpath.normpath(posixpath.join(posixpath.dirname(importer), module)))
        bare = _SCRIPT_ALIAS.sub("", module)
        if module in self._libraries or (bare == module and "/" not in module):
            return None
        folders = importer.split("/")[:-1]
        roots = ["/".join(folders[:depth]) for depth in range(len(folders), -1, -1)]
        bases = (posixpath.join(root, middle, bare) for root in roots for middle in ("", "src", "app"))
        return next(filter(None, map(self._script_at, bases)), None)

    def _script_at(self, base: str) -> str | None:
        stems = (base, re.sub(r"\.[cm]?jsx?$", "", base), posixpath.normpath(f"{base}/index"))
        paths = (stem + ending for stem in stems for ending in _SCRIPT_ENDINGS)
        return next((path for path in paths if path in self._project.paths), None)

    @cached_property
    def _folders(self) -> frozenset[str]:
        return frozenset(root for roots in self._roots.values() for root in roots)

    @cached_property
    def _roots(self) -> dict[str, list[str]]:
        """For each module or package name, the folders that hold one."""
        roots: dict[str, dict[str, None]] = defaultdict(dict)
        seen = set()
        for path in sorted(self._project.paths):
            rest = path[:-3] if path.endswith(".py") else ""
            while rest and rest not in seen:
                seen.add(rest)
                rest, slash, name = rest.rpartition("/")
                roots[name][rest + slash] = None
        return {name: list(folders) for name, folders in roots.items()}


def signs_of_import(path: str) -> tuple[str, ...]:
    """Without its spaces, a Python statement that imports this file holds one of these."""
    folder, _, file = path.rpartition("/")
    stem = file.rpartition(".")[0] or file
    if stem != "__init__":
        return (stem,)
    package = folder.rpartition("/")[2]
    return (".import", f"{package}import", *(f"{before}{package}" for before in ("import", ",", "(", ".")), "#")


def required(call: Node) -> str | None:
    """The module that `require("x")` or `import("x")` loads."""
    callee, argument = call.get("callee"), call.get("arg")
    is_loader = callee and callee.kind is Kind.NAME and callee.name in ("require", "import")
    return argument.name if is_loader and argument and argument.kind is Kind.STRING else None
