"""Write a higher version into a manifest, in the form that its range already has."""

import re

from packaging.version import Version

from registry.patterns import lazy_pattern
from rewriters.manifests.dependency import Dependency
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
    """None if the range is not written in a form that can be edited, or has hashes that would go stale."""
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
