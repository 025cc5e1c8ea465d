"""Tell what a build wrote from the source that people keep in folders of the same names."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from registry.patterns import lazy_pattern

BUILD_FOLDERS = frozenset(["dist", "build", "target", "coverage"])
SAMPLE_BYTES = 8000

_SCRIPTS = (".js", ".mjs", ".cjs")
_COMPILED_TO_SCRIPTS = (".ts", ".mts", ".cts", ".tsx", ".jsx")
_BY_PATH = lazy_pattern(
    r"(?:^|/)coverage/(?:lcov-report/|tmp/|[^/]*(?:coverage|clover)[^/]*\.(?:json|xml)$|.*\.\w+\.html$|lcov\.info$)"
    r"|(?:^|/)(?:build|target)/(?:generated[\w-]*|intermediates|surefire-reports|test-results)/"
    r"|\.d\.[cm]?ts$"
)
_HOLDS_COPIES = lazy_pattern(r"(?:^|/)(?:dist|build/(?:lib[^/]*|resources/main)|target/(?:test-)?classes)/")
_BY_A_BUNDLER = lazy_pattern(
    rb"(?m)^//# sourceMappingURL=|__webpack_(?:require|modules)__|__nccwpck_require__|webpackBootstrap"
    rb"|^var __(?:create|defProp|commonJS|awaiter) = |^Object\.defineProperty\(exports, .__esModule"
)
_WORD = lazy_pattern(rb"[A-Za-z_]\w+")
_LONGEST_MEAN_LINE = 500
_LEAST_SHARED = 0.7  # of a copy's words, which its source has too


def is_minified(path: str, head: bytes) -> bool:
    return path.endswith(_SCRIPTS) and len(head) > _LONGEST_MEAN_LINE * (head.count(b"\n") + 2)


class BuildOutput:
    def __init__(self, root: Path, listed: Collection[str]) -> None:
        self._root, self._listed = root, listed

    def holds(self, path: str, below: str, is_tracked: bool) -> bool:
        """`below` is the part of `path` under the folder that was asked for. A file with no sign of it is source."""
        folders = below.split("/")[:-1]
        if BUILD_FOLDERS.isdisjoint(folders):
            return False
        if ("dist" in folders and not is_tracked) or _BY_PATH.search(below):
            return True
        if path.endswith(_SCRIPTS):
            head, tail = self._ends(path)
            if is_minified(path, head) or _BY_A_BUNDLER.search(head) or _BY_A_BUNDLER.search(tail):
                return True
        return any(self._is_made_from(path, source) for source in self._namesakes(path))

    def _namesakes(self, path: str) -> list[str]:
        """The files that it would be compiled or copied from."""
        name = path.rpartition("/")[2]
        names = [name] if _HOLDS_COPIES.search(path) else []
        if name.endswith(_SCRIPTS):
            names += (name.rpartition(".")[0] + suffix for suffix in _COMPILED_TO_SCRIPTS)
        project = re.split(rf"(?:^|(?<=/))(?:{'|'.join(BUILD_FOLDERS)})/", path)[0]
        return [source for one in names for source in self._sources.get(one, ()) if source.startswith(project)]

    @cached_property
    def _sources(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in self._listed:
            *folders, name = path.split("/")
            if BUILD_FOLDERS.isdisjoint(folders):
                by_name[name].append(path)
        return by_name

    def _is_made_from(self, path: str, source: str) -> bool:
        own, other = (set(_WORD.findall(b" ".join(self._ends(one)))) for one in (path, source))
        return bool(own) and len(own & other) >= _LEAST_SHARED * len(own)

    def _ends(self, path: str) -> tuple[bytes, bytes]:
        file = self._root / path
        try:
            if file.is_symlink() or not file.is_file():
                return b"", b""
            with file.open("rb") as opened:
                head = opened.read(SAMPLE_BYTES)
                opened.seek(max(file.stat().st_size - SAMPLE_BYTES, 0))
                return head, opened.read()
        except OSError:
            return b"", b""
