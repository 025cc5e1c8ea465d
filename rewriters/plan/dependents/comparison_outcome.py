"""How a comparison or match comes out for a given ID."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from rewriters.flow.names import calls
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node
from rewriters.scan.conditions import Test

_LONGEST_PATTERN = 200


def passes(test: Test, value: Node, text: str, moving: set[Node]) -> bool:
    """The result of a test when its subject holds `text`."""
    if value.kind is Kind.LIST:
        items: Iterator[Node] = (item for item in value.children if item.kind is Kind.STRING and item not in moving)
        return any(text == item.name if test.how == "in" else passes(test, item, text, moving) for item in items)
    if value.kind not in (Kind.STRING, Kind.PATTERN):
        return False
    if test.how == "matches" or (value.kind is Kind.PATTERN and test.how == "=="):
        return _groups(test, value.name, text) is not None
    if test.how == "in":
        return text in value.name if test.is_inside else value.name in text
    return {"starts": text.startswith, "ends": text.endswith}.get(test.how, text.__eq__)(value.name)


def flips(test: Test, value: Node, old: str, new: str, moving: set[Node]) -> bool:
    """Whether the result differs, or the parts that a pattern takes from the name do."""
    if passes(test, value, old, moving) != passes(test, value, new, moving):
        return True
    is_only_a_truth = calls.method_name(test.node) == "test" or test.node.slot == "test" or test.node.within(Kind.OTHER)
    if test.how != "matches" or is_only_a_truth or value.kind not in (Kind.STRING, Kind.PATTERN):
        return False
    return _groups(test, value.name, old) != _groups(test, value.name, new)


def _groups(test: Test, pattern: str, text: str) -> tuple[str | None, ...] | None:
    """None if it does not match. IDs are in lower case, so capitals in a pattern imply its flag to ignore case."""
    method = calls.method_name(test.node)
    if method == "fnmatch":
        return () if fnmatchcase(text, pattern) else None
    # Nested repetition could take for ever, even on a short ID.
    if len(pattern) > _LONGEST_PATTERN or re.search(r"[*+}]\)+[*+{]", pattern):
        return () if pattern.strip("^$()")[:5] in text else None
    is_anchored = method == "match" and test.node.document.family is Family.PYTHON
    find = re.fullmatch if method == "fullmatch" else re.match if is_anchored else re.search
    try:
        match = find(pattern.replace("\\\\", "\\"), text, re.IGNORECASE)
    except (re.error, OverflowError):
        return None
    return match.groups() if match else None
