"""A function that gives each variant of an enum its own value, as `Provider::default_model` would."""

from rewriters.flow.names import calls
from rewriters.languages import parts
from rewriters.languages.nodes import Kind, Node


def function_choosing(value: Node) -> Node | None:
    """The function whose result this is for some variants only."""
    arm = value.within(Kind.CASE, "option")
    labels = arm.all("operand") if arm else []
    result = arm.parent if arm and labels and all(map(_is_a_variant, labels)) else None
    while result and result.slot == "option" and result.parent and result.parent.kind is Kind.BLOCK:
        result = result.parent
    return result.enclosing(Kind.FUNCTION) if result and result.within(Kind.RETURN) else None


def is_for_another_variant(call: Node, value: Node, function: Node) -> bool:
    """Whether this call of the function spells out a variant that the value's arm does not have."""
    switch, arm = value.enclosing(Kind.SWITCH), value.enclosing(Kind.CASE)
    subject = switch.get("test") if switch else None
    if not subject or not arm or subject.kind is not Kind.NAME:
        return False
    names = [param.name for param in function.all("param")]
    given = dict(zip(names, calls.positional(call), strict=False)) | dict.fromkeys(calls.SELF, calls.receiver(call))
    variant = given.get(subject.name)
    if not variant or not _is_a_variant(variant := parts.bare(variant)):
        return False
    known = {label.name for case in switch.all("case") for label in case.all("operand")} if switch else set()
    return variant.name in known - {label.name for label in arm.all("operand")}


def _is_a_variant(node: Node) -> bool:
    return node.kind in (Kind.MEMBER, Kind.NAME) and "::" in node.text and node.name[:1].isupper()
