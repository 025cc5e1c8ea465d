"""Read a version range. `packaging` reads Python's; those of npm, Go and Poetry are first put in Python's terms."""

import re
from collections.abc import Iterator
from functools import cache, reduce
from operator import or_

from packaging.ranges import VersionRange
from packaging.specifiers import InvalidSpecifier, SpecifierSet

from registry.patterns import lazy_pattern

# The tail takes a pre-release or build label, whose digits are not a clause of their own.
_CLAUSE = lazy_pattern(r"(\^|~=?|[<>!]=?|=*)\s*(?<![\w.+-])v?(\d{1,18}(?:\.\d{1,18})*)(\.[xX*])?[\w.+*-]*")
_SPAN = lazy_pattern(r"\s*(\S+)\s+-\s+(\S+)\s*")


@cache
def read_range(written: str, ecosystem: str) -> VersionRange:
    alternatives = (_specifiers(one, ecosystem).to_range() for one in re.split(r"\|\|?", written))
    return reduce(or_, alternatives)


def _specifiers(clauses: str, ecosystem: str) -> SpecifierSet:
    if ecosystem == "python":
        try:
            return SpecifierSet(clauses)
        except InvalidSpecifier:
            pass  # Poetry writes ranges as npm does
    if re.search("[:/@]", clauses):  # a repository or a folder, at any version
        return SpecifierSet()
    if span := _SPAN.fullmatch(clauses):
        clauses = f">={span[1]} <={span[2]}"
    translated: list[str] = []
    for operator, number, wildcard in _CLAUSE.findall(clauses):
        parts = [int(part) for part in number.split(".")]
        is_partial = bool(wildcard) or (ecosystem == "javascript" and len(parts) < 3)
        translated += _in_pythons_terms(operator, parts, is_partial)
    return SpecifierSet(",".join(translated))


def _in_pythons_terms(operator: str, parts: list[int], is_partial: bool) -> Iterator[str]:
    """A partial version, such as `2.x`, stands for all that begin so."""
    number, last = ".".join(map(str, parts)), len(parts) - 1
    if operator in ("^", "~", "~="):
        first_not_zero = next((index for index, part in enumerate(parts) if part), last)
        last_fixed = {"^": first_not_zero, "~": min(1, last), "~=": max(last - 1, 0)}[operator]
        yield from (f">={number}", f"<{_bumped(parts, last_fixed)}")
    elif is_partial and operator in (">", "<="):
        yield (">=" if operator == ">" else "<") + _bumped(parts, last)
    elif operator.startswith(("<", ">")):
        yield operator + number
    else:
        yield ("!=" if operator.startswith("!") else "==") + number + (".*" if is_partial else "")


def _bumped(parts: list[int], index: int) -> str:
    return ".".join(map(str, [*parts[:index], parts[index] + 1]))
