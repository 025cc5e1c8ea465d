"""One declared dependency, and the versions that its range allows."""

import re
from dataclasses import dataclass

from packaging.version import InvalidVersion, Version

_NUMBER = r"\d{1,18}(?:\.\d{1,18})*"
# The tail takes a pre-release or build label, whose digits are not a clause of their own.
_CLAUSE = re.compile(rf"(\^|~=|~|[<>=!]=?=?)?\s*(?<![\w.+-])v?({_NUMBER})(\.[xX*])?[\w.+*-]*")


def python_name(written: str) -> str:
    """The one spelling that Python's packaging compares."""
    return re.sub(r"[-_.]+", "-", written.lower())


def version(text: str) -> Version | None:
    try:
        return Version(text)
    except InvalidVersion:
        return None


def release(text: str) -> Version | None:
    """The numbers that a version begins with, in any ecosystem: a pre-release has its release's interface."""
    match = re.match(rf"v?({_NUMBER})", text)
    return Version(match[1]) if match else None


@dataclass(frozen=True)
class Dependency:
    ecosystem: str  # "python", "javascript" or "go"
    name: str
    range: str
    path: str
    offset: int
    line: int  # 0 when only a lock file names it
    alias: str = ""  # the name that it is installed under, when that is not its own
    is_direct: bool = True  # False for a constraint, or for what only another dependency needs

    def allows(self, found: Version) -> bool:
        return any(low <= found and (high is None or found < high) for low, high in self.bounds())

    def bounds(self) -> list[tuple[Version, Version | None]]:
        """For each alternative of the range: the lowest version, and the first that is too high."""
        return [self._bounds(alternative) for alternative in re.split(r"\|\|?", self.range)]

    def _bounds(self, clauses: str) -> tuple[Version, Version | None]:
        low, highs = Version("0"), []
        if span := re.fullmatch(r"\s*(\S+)\s+-\s+(\S+)\s*", clauses):
            clauses = f">={span[1]} <={span[2]}"
        for operator, number, wildcard in () if re.search("[:/@]", clauses) else _CLAUSE.findall(clauses):
            parts = [int(part) for part in number.split(".")]
            is_partial = wildcard or (self.ecosystem == "javascript" and len(parts) < 3)
            after = _bumped(parts, len(parts) - 1) if is_partial else Version(f"{number}.post0")
            if operator not in ("<", "<=", "!="):
                low = max(low, after if operator == ">" else Version(number))
            if operator == "<":
                highs.append(Version(number))
            elif operator == "^":
                highs.append(_bumped(parts, next((i for i, part in enumerate(parts) if part), len(parts) - 1)))
            elif operator in ("~", "~="):
                highs.append(_bumped(parts, min(1, len(parts) - 1) if operator == "~" else max(len(parts) - 2, 0)))
            elif operator in ("", "=", "==", "===", "<="):
                highs.append(after)
        return low, min(highs, default=None)


def _bumped(parts: list[int], index: int) -> Version:
    return Version(".".join(map(str, [*parts[:index], parts[index] + 1])))
