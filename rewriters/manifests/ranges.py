"""Read a version range. `packaging` reads Python's; all others are first put in Python's terms."""

import re
from collections.abc import Callable, Iterator
from functools import cache, reduce
from operator import or_

from packaging.ranges import VersionRange
from packaging.specifiers import InvalidSpecifier, SpecifierSet

from registry.patterns import lazy_pattern
from rewriters.manifests.versions import ordered

# The tail takes a pre-release or build label, whose digits are not a clause of their own.
_CLAUSE = lazy_pattern(r"(\^|~[=>]?|[<>!]=?|=*)\s*(?<![\w.+-])v?(\d{1,18}(?:\.\d{1,18})*)(\.[xX*])?([\w.+*-]*)", re.A)
_SPAN = lazy_pattern(r"\s*(\S+)\s+-\s+(\S+)\s*")
_INTERVAL = lazy_pattern(r"([][(])\s*([^][(),\s]*)\s*(?:(,)\s*([^][(),\s]*)\s*)?([][)])")
_FLOATING = lazy_pattern(r"(\d{1,18}(?:\.\d{1,18})*)(\.?[+*](?:-\*)?|-[\w.]*\*)", re.A)
# The operators that mean something else than in npm.
_OPERATORS = {"cargo": {"": "^"}, "rubygems": {"~>": "~="}, "composer": {"~": "~="}}


@cache
def read_range(written: str, ecosystem: str) -> VersionRange:
    """A range that says nothing about versions, such as a branch or a folder, allows them all."""
    alternatives = list(_READERS.get(ecosystem, _with_operators)(written, ecosystem)) or [""]
    return reduce(or_, (SpecifierSet(one).to_range() for one in alternatives))


def _with_operators(written: str, ecosystem: str) -> Iterator[str]:
    if ecosystem == "composer":  # an alias stands for the version after it, and `@beta` only permits pre-releases
        written = re.sub(r".*\sas\s|@\w+|dev-\S+|#\w+", "", written)
    return (_specifiers(one, ecosystem) for one in re.split(r"\|\|?", written))


def _specifiers(clauses: str, ecosystem: str) -> str:
    if ecosystem == "python":
        try:
            return str(SpecifierSet(clauses))
        except InvalidSpecifier:
            pass  # Poetry writes ranges as npm does
    if re.search("[:/@]", clauses):  # a repository or a folder, at any version
        return ""
    if span := _SPAN.fullmatch(clauses):
        clauses = f">={span[1]} <={span[2]}"
    translated: list[str] = []
    for operator, number, wildcard, label in _CLAUSE.findall(clauses):
        parts = [int(part) for part in number.split(".")]
        is_partial = bool(wildcard) or (ecosystem in ("javascript", "cargo") and len(parts) < 3)
        meant = _OPERATORS.get(ecosystem, {}).get(operator, operator) if operator or not wildcard else ""
        exact = str(ordered(number + label)) if ecosystem in _OPERATORS and not wildcard else number
        translated += _in_pythons_terms(meant, exact, parts, is_partial)
    return ",".join(translated)


def _in_pythons_terms(operator: str, number: str, parts: list[int], is_partial: bool) -> Iterator[str]:
    """A partial version, such as `2.x`, stands for all that begin so."""
    last = len(parts) - 1
    if operator in ("^", "~", "~=", "~>"):
        first_not_zero = next((index for index, part in enumerate(parts) if part), last)
        last_fixed = {"^": first_not_zero, "~=": max(last - 1, 0)}.get(operator, min(1, last))
        yield from (f">={number}", f"<{_bumped(parts, last_fixed)}")
    elif is_partial and operator in (">", "<="):
        yield (">=" if operator == ">" else "<") + _bumped(parts, last)
    elif operator.startswith(("<", ">")):
        yield operator + number
    else:
        yield ("!=" if operator.startswith("!") else "==") + (
            ".".join(map(str, parts)) + ".*" if is_partial else number
        )


def _bumped(parts: list[int], index: int) -> str:
    return ".".join(map(str, [*parts[:index], parts[index] + 1]))


def _exact(written: str, ecosystem: str) -> Iterator[str]:
    if found := ordered(written):
        yield f"=={found}"


def _with_intervals(written: str, ecosystem: str) -> Iterator[str]:
    """Maven, Gradle and NuGet: `1.2.0`, `[1.2,2)`, or a floating `1.+` or `1.*`."""
    if floating := _FLOATING.fullmatch(written):
        number, parts = floating[1], [int(part) for part in floating[1].split(".")]
        is_a_label = floating[2].startswith("-")
        yield f">={number}.dev0,<={number}" if is_a_label else f">={number},<{_bumped(parts, len(parts) - 1)}"
        return
    intervals = _INTERVAL.findall(written)
    for opening, lowest, comma, highest, closing in intervals:
        low, high = ordered(lowest), ordered(highest)
        # NuGet installs the lowest release that is allowed.
        if low and (not comma or (ecosystem == "nuget" and opening == "[")):
            yield f"=={low}"
            continue
        bounds = [f">={low}" if opening == "[" else f">{low}"] if low else []
        bounds += [f"<={high}" if closing == "]" else f"<{high}"] if high else []
        yield ",".join(bounds)
    if not intervals:
        yield from _exact(written, ecosystem)


_READERS: dict[str, Callable[[str, str], Iterator[str]]] = {
    "go": _exact,
    "maven": _with_intervals,
    "nuget": _with_intervals,
}
