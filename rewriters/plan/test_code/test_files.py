"""The repository's test files, and which code they may be about."""

import re
from collections import defaultdict
from collections.abc import Iterable

from rewriters.files.kinds import is_test
from rewriters.files.text_search import matcher
from rewriters.languages.document import Family
from rewriters.project import Project


class Suite:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._holding: dict[tuple[str, Family], list[str]] = {}
        self._by_stem: dict[Family, dict[str, list[str]]] = {}

    def holding(self, text: str, family: Family) -> list[str]:
        if (text, family) not in self._holding:
            code = self._project.code(family)
            if text:
                find = matcher([text])
                self._holding[text, family] = [path for path in self.holding("", family) if find(code[path])]
            else:
                self._holding[text, family] = list(filter(is_test, code))
        return self._holding[text, family]

    def named_like(self, path: str, family: Family) -> list[str]:
        if family not in self._by_stem:
            found = self._by_stem[family] = defaultdict(list)
            for test in self.holding("", family):
                found[_stem(test)].append(test)
        return self._by_stem[family].get(_stem(path), [])


def stems_of(paths: Iterable[str]) -> set[bytes]:
    """The words that a test of these files would import them by."""
    return {_stem(path).encode(errors="replace") for path in paths if not is_test(path)} - {b""}


def names_any(code: bytes, stems: set[bytes]) -> bool:
    return any(stem in code and re.search(rb"\b%s\b" % re.escape(stem), code) for stem in stems)


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]
