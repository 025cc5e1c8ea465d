"""Read TOML that a person wrote."""

import re
import tomllib
import unicodedata
from typing import Any

from registry.patterns import lazy_pattern

_PASTED = lazy_pattern(r"[\u00a0\u200b\u202f\u2018\u2019\u201c\u201d]")


def read_typed_toml(text: str) -> dict[str, Any]:
    """Raises ValueError with a sentence, and another if the line holds a character that is hard to see."""
    text = re.sub(r"\r\n?", "\n", text)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        odd = _PASTED.search(text.split("\n")[int(line[1]) - 1]) if line else None
        hint = f" That line holds a {unicodedata.name(odd[0]).lower()}: type it again." if odd else ""
        raise ValueError(f"{error}.{hint}") from None
