"""A model's name as it is written for people, such as "GPT-4o mini", and the same for the model that follows it."""

import re

from registry.patterns import lazy_pattern
from rewriters.languages.nodes import Kind, Node
from rewriters.scan.named_models import is_an_enum, name_of
from rewriters.scan.sighting import Sighting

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


def under_the_same_name(sighting: Sighting) -> Node | None:
    """For an enum's member whose value moves, the label that another enum of its file has under the member's name."""
    member = sighting.node.parent
    enum = _enum_of(member) if member and not sighting.references else None
    if not member or not enum:
        return None
    declared = (one.parent if one.slot in ("target", "key") else one for one in member.document.around(name_of(member)))
    twins = (one for one in declared if one and name_of(one) == name_of(member) and _enum_of(one) not in (None, enum))
    texts = (text for one in twins if (text := one.get("value")) and text.kind is Kind.STRING)
    model = sighting.written.text
    return next((one for one in texts if not one.name.islower() and relabelled(one.name, model, model)), None)


def _enum_of(member: Node) -> Node | None:
    owner = member.parent if member.form == "member" else member.enclosing(Kind.CLASS, Kind.FUNCTION)
    return owner if owner and is_an_enum(owner) and member.get("value") else None


def for_a_copy(text: Node, old: str, new: str) -> str | None:
    """What a label or a description becomes in the new model's row. What is said of the old model is left out."""
    label = relabelled(text.name, old, new) if text.slot != "key" and "\n" not in text.name else None
    return for_people(new) if label and len(text.name) >= _LONGEST_LABEL else label
