"""Put a build's properties into a version, and keep track of where the result is written."""

import re
from collections.abc import Callable

from rewriters.manifests.dependency import Written
from rewriters.manifests.files import Range

_MOST_SUBSTITUTIONS = 20  # properties may refer to each other in a circle
_LONGEST_VALUE = 500


def resolved(value: Range | None, reference: str, value_of: Callable[[str], Range | None]) -> Range:
    """`reference` is the pattern of a use of a property, and `value_of` is given its name in lower case."""
    for _ in range(_MOST_SUBSTITUTIONS):
        text = text_of(value)
        if not (found := re.search(reference, text)):
            return value or ""
        if (known := value_of(found[1].lower())) is None or len(text) > _LONGEST_VALUE:
            break
        value = known if found[0] == text else text.replace(found[0], text_of(known))
    return ""


def text_of(value: Range | None) -> str:
    return value.text if isinstance(value, Written) else value or ""
