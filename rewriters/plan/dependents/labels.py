"""A model's name as it is written for people, such as "GPT-4o mini", and the same for the model that follows it."""

import re

from registry.patterns import lazy_pattern
from rewriters.languages.nodes import Kind, Node

_DATE = lazy_pattern(r"[-@](?:\d{4}-?\d\d-?\d\d|\d{4}|\d\d-\d\d|latest)(?:-v\d\S*)?$")
_LONGEST_INITIALS = 3
_LONGEST_LABEL = 60


def without_a_date(model: str) -> str:
    return _DATE.sub("", model.rpartition("/")[2])


def for_people(model: str) -> str:
    brand, *words = re.sub(r"(?<=\d)-(?=\d\b)", ".", without_a_date(model)).split("-")
    rest = " ".join(word.capitalize() for word in words)
    if len(brand) <= _LONGEST_INITIALS and brand.isalpha():
        return f"{brand.upper()}-{rest}".rstrip("-")
    return f"{brand.capitalize() if brand.isalpha() else brand} {rest}".rstrip()


def relabelled(text: str, old: str, new: str) -> str | None:
    """The text with the new model's name for the old one's. None if it does not have that name."""
    words = re.findall(r"[a-z]+|\d+", without_a_date(old).removesuffix("-preview").lower())
    found = re.search(r"(?i)(?<![\w/])" + r"[ ._-]?".join(words) + r"(?:[ -]latest)?(?!\w|\.\d)", text)
    if not found:
        return None
    name = without_a_date(new) if found[0].islower() else for_people(new)
    return text[: found.start()] + name + text[found.end() :]


def inside(row: Node, old: str, new: str, has_no_id: bool = False) -> list[tuple[Node, str]]:
    """The short texts of a row that name the old model for people, each with what it becomes.

    Where the row reads its ID from a constant, a text that looks like the ID is a label too.
    """
    texts = (one for one in row.walk() if one.kind is Kind.STRING and one.slot != "key")
    short = (one for one in texts if len(one.name) < _LONGEST_LABEL and (has_no_id or not one.name.islower()))
    return [(one, text) for one in short if (text := relabelled(one.name, old, new))]


def for_a_copy(text: Node, old: str, new: str) -> str | None:
    """What a label or a description becomes in the new model's row. What is said of the old model is left out."""
    label = relabelled(text.name, old, new) if text.slot != "key" and "\n" not in text.name else None
    return for_people(new) if label and len(text.name) >= _LONGEST_LABEL else label
