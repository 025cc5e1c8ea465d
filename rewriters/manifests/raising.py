"""Write a higher version into a manifest, in the form that its range already has."""

import re
from dataclasses import replace

from packaging.version import Version

from registry.patterns import lazy_pattern
from rewriters.manifests.dependency import Dependency, Written
from rewriters.source import Edit, Source

_CLAUSE = rb"[<>=!~]=?[ \t]*\d[\w.*+!]*"
# Each begins at the package's name, and its group is the range.
_TABLE_ENTRY = lazy_pattern(
    rb"""["']?[\w@/.-]+["']?[ \t]*[:=][ \t]*(?:\{[^}\n]*?version[ \t]*=[ \t]*)?["']([^"'\n]*)"""
)
_REQUIREMENT = lazy_pattern(rb"[\w.-]+(?:\[[^]\n]*\])?((?:[ \t]*%b(?:[ \t]*,[ \t]*%b)*)?)" % (_CLAUSE, _CLAUSE))
_MORE_OF_A_RANGE = lazy_pattern(rb"[ \t]*[=@(<>]")
_ONE_CLAUSE = lazy_pattern(r"(\s*(?:\^|~=?|==?|>=)?\s*)\d+(?:\.\d+)+")


def raised(dependency: Dependency, needed: Version, source: Source, why: str) -> Edit | None:
    """None if the range is not written in a form that can be edited. `source` is the file that it is written in."""
    if dependency.range_at:
        return _at_its_place(dependency, dependency.range_at, needed, source, why)
    is_after_the_name = dependency.ecosystem in ("python", "javascript")
    return _after_the_name(dependency, needed, source, why) if is_after_the_name else None


def _at_its_place(dependency: Dependency, place: Written, needed: Version, source: Source, why: str) -> Edit | None:
    """Only the first number of the range changes, and the result has to ask for the release."""
    written = source.slice(place.start, place.end)
    if not written:  # a gem at any version, just after its name
        quote = "'" if source.utf8[place.start - 1 : place.start] == b"'" else '"'
        return Edit(source.path, place.start, place.end, f", {quote}>= {needed}{quote}", why)
    if written == "*" and dependency.ecosystem != "nuget":
        return Edit(source.path, place.start, place.end, f"^{needed}", why)
    after = replace(dependency, range=_with_floor(dependency.range, needed))
    if not after.allows(str(needed)) or not after.is_at_least(needed):
        return None
    return Edit(source.path, place.start, place.end, _with_floor(written, needed), why)


def _with_floor(written: str, needed: Version) -> str:
    def number(old: re.Match[str]) -> str:
        """`~> 1.2` allows more than `~> 1.2.0`, so a zero is not added."""
        parts = list(needed.release)
        while len(parts) > old[1].count(".") + 1 and not parts[-1]:
            parts.pop()
        return ".".join(map(str, parts))

    return re.sub(r"(\d+(?:\.\d+)*)(?:-0\.\d{14}-\w+)?", number, written, count=1)  # or Go's pseudo-version


def _after_the_name(dependency: Dependency, needed: Version, source: Source, why: str) -> Edit | None:
    """Hashes would go stale."""
    if not dependency.line or dependency.alias or b"--hash" in source.utf8:
        return None
    entry = _TABLE_ENTRY.match(source.utf8, dependency.offset)
    found = entry or _REQUIREMENT.match(source.utf8, dependency.offset)
    if not found or (not entry and _MORE_OF_A_RANGE.match(source.utf8, found.end())):
        return None
    written = found[1].decode()
    if re.search("[:/|]", written) or (dependency.range and not written):
        return None
    if one := _ONE_CLAUSE.fullmatch(written):
        text = f"{one[1]}{needed}"
    elif dependency.ecosystem == "javascript":
        text = f"^{needed}"
    else:
        text = f">={needed},<{needed.major + 1}" if dependency.has_a_ceiling else f">={needed}"
    is_a_shell_word = not entry and source.utf8[dependency.offset - 1 : dependency.offset] == b" "
    if is_a_shell_word and b"install" in source.utf8[source.line_span(dependency.line)[0] : dependency.offset]:
        text = f"=={needed}"  # outside quotes, a shell would take > for a redirection
    return Edit(source.path, *found.span(1), text, why)
