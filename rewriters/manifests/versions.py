"""Put the versions of every ecosystem in order, by saying each in Python's terms."""

import re

from packaging.version import InvalidVersion, Version

from registry.patterns import lazy_pattern

_NUMBER = r"[0-9]{1,18}(?:\.[0-9]{1,18})*"
_LABELLED = lazy_pattern(rf"[vV]?({_NUMBER})(?:[-._]?([A-Za-z]+)[-._]?(\d{{0,9}}))?", re.A)
# Go names a commit after the last tag before it: `v1.2.4-0.TIME-HASH` follows v1.2.3, and `v1.0.0-rc.1.0.TIME-HASH`
# follows v1.0.0-rc.1.
_PSEUDO_VERSION = lazy_pattern(r"(.*?)(?:[-.]0\.|-)(\d{14})-[0-9a-f]{12}(?:\+incompatible)?", re.A)
# Python has three kinds of pre-release, so the later kinds share `rc`, each with a span of numbers to itself.
_SPAN = 10**9
_STAGES = {
    **dict.fromkeys(["a", "alpha"], ("a", 0)),
    **dict.fromkeys(["b", "beta"], ("b", 0)),
    **dict.fromkeys(["m", "milestone", "pre", "preview"], ("rc", 0)),
    **dict.fromkeys(["rc", "cr"], ("rc", _SPAN)),
    "snapshot": ("rc", 2 * _SPAN),
    **dict.fromkeys(["p", "patch", "sp"], (".post", 0)),
}
_FINAL = ("", "final", "ga", "release", "stable", "jre", "android")


def version(text: str) -> Version | None:
    try:
        return Version(text)
    except InvalidVersion:
        return None


def release(text: str) -> Version | None:
    """The numbers that a version begins with, in any ecosystem."""
    match = re.match(rf"v?({_NUMBER})", text)
    return Version(match[1]) if match else None


def ordered(text: str) -> Version | None:
    """A version such as `1.0.0-M6` or `v0.1.0-alpha.17`, as one that compares rightly. It is not for showing."""
    pseudo = _PSEUDO_VERSION.fullmatch(text)
    found = _LABELLED.match(pseudo[1] if pseudo else text)
    if not found:
        return None
    number, label = found[1], (found[2] or "").lower()
    if label in _FINAL:
        return Version(f"{number}.dev{pseudo[2]}" if pseudo else number)
    stage, first = _STAGES.get(label, (".dev", 0))
    after_the_tag = f".post{pseudo[2]}" if pseudo and not stage.startswith(".") else ""
    return Version(f"{number}{stage}{first + int(found[3] or 0)}{after_the_tag}")


def rank(floor: str) -> Version:
    """As `ordered`, for a version of the registry's own, which is known to be one."""
    if (found := ordered(floor)) is None:
        raise InvalidVersion(floor)
    return found
