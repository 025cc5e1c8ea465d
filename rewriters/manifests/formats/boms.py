"""Tell which bill of materials gives a Maven artifact its version. The bills themselves are not in the repository."""

from collections.abc import Mapping

from rewriters.manifests.dependency import Written
from rewriters.manifests.files import Range


def version_in_use(name: str, own: Range | None, managed: Mapping[str, Range]) -> Range:
    """Its own version comes first, then an entry for it. `acme:sdk-bom` is taken to hold `acme:sdk*` at its version."""
    bills = [one for one in managed if one.endswith("-bom") and name.startswith(one.removesuffix("-bom"))]
    billed = managed[max(bills, key=len)] if bills else None
    held = own if own is not None else managed.get(name, billed)
    if isinstance(held, Written) and billed is not None and billed != held:
        return held.text  # raising it alone would leave the library's other parts at the bill's version
    return held or ""
