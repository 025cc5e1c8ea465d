"""Which files read or set an attribute, by their text. One pass serves all names."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from itertools import accumulate

from registry.patterns import lazy_pattern
from rewriters.files.text_search import matcher
from rewriters.languages.document import Family
from rewriters.project import ChangedProject, Project

_Patterns = tuple[re.Pattern[bytes], ...]

_NAME = rb"([A-Za-z_$\x80-\xff][\w$\x80-\xff]*+)"
# Each pattern starts with a literal, which lets `re` skip ahead quickly.
_READ = (lazy_pattern(rb"\.[\s\\]*+" + _NAME), lazy_pattern(rb"""getattr\([^"']{0,200}+["']""" + _NAME))
_ASSIGNS = rb"[ \t]*+(?::[^=\n]{1,80}+|[-+*/|&?]*+)=(?!=)"
_SET_FROM_OUTSIDE = (lazy_pattern(rb"\.(?<!\bself\.)(?<!\bthis\.)" + _NAME + _ASSIGNS),)


def reading(name: str, project: Project) -> list[str]:
    """The Python files that may read it."""
    return _files(name, _READ, project, Family.PYTHON)


def setting(name: str, project: Project, family: Family) -> list[str]:
    """The files that may assign to it on another object than their own."""
    return _files(name, _SET_FROM_OUTSIDE, project, family)


def _files(name: str, patterns: _Patterns, project: Project, family: Family) -> list[str]:
    code = project.code(family)
    if (key := (patterns, family)) not in project.memo:
        own = (
            {path: code[path] for path in project.changed if path in code}
            if isinstance(project, ChangedProject)
            else code
        )
        project.memo[key] = _Index(own, patterns)
    found: list[str] = project.memo[key].files_with(name)
    if isinstance(project, ChangedProject):
        before = _files(name, patterns, project.original, family)
        return sorted([*found, *(path for path in before if path not in project.changed)])
    return found


class _Index:
    """Each file's names once, all in one text: a small part of the code's size, and quicker to build than a table."""

    def __init__(self, files: Mapping[str, bytes], patterns: _Patterns) -> None:
        self._paths = list(files)
        names = (set[bytes]().union(*(pattern.findall(code) for pattern in patterns)) for code in files.values())
        lines = [b" %s " % b" ".join(own) for own in names]
        self._ends = list(accumulate(map(len, lines)))
        self._text = b"".join(lines)

    def files_with(self, name: str) -> list[str]:
        found = matcher([f" {name} "])(self._text) if name else ()
        return [self._paths[bisect_right(self._ends, start)] for _, start, _ in found]
