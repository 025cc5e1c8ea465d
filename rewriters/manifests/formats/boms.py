"""Tell which bill of materials gives a Maven artifact its version. The bills themselves are not in the repository."""

from collections.abc import Mapping

from rewriters.manifests.files import Range


def managed_version(name: str, managed: Mapping[str, Range]) -> Range:
    """An entry for the artifact itself comes first. `acme:sdk-bom` is taken to hold `acme:sdk*` at its own version."""
    if name in managed:
        return managed[name]
    bills = [one for one in managed if one.endswith("-bom") and name.startswith(one.removesuffix("-bom"))]
    return managed[max(bills, key=len)] if bills else ""
