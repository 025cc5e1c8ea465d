"""Requests that a value cannot reach, since they stand under `if name in Models:` for an enum that lacks it."""

from rewriters.flow.backward.origins import Origins
from rewriters.flow.names import classes, scopes, tables
from rewriters.flow.values import nodes
from rewriters.languages.nodes import Kind, Node


def is_for_other_models(model: Node, text: str, origins: Origins) -> bool:
    """Whether the expression `model` is only evaluated for the members of an enum, and none of them is `text`."""
    for block in (one for one in model.ancestors() if one.kind is Kind.BLOCK):
        arm = block.within(Kind.OTHER)
        test = arm.children[0] if arm and arm.name in ("if_statement", "elif_clause") else None
        if test and test.kind is Kind.COMPARE and test.name == "in":
            subject, enum = test.children
            if _stands_for(model, subject, origins) and (members := _members(enum, origins)) and text not in members:
                return True
    return False


def _stands_for(model: Node, subject: Node, origins: Origins) -> bool:
    """Whether the model is the tested variable, or its entry in a table that gives each key back."""
    tested = _only_binding(subject)
    own = _only_binding(model)
    statement = own.within(Kind.ASSIGN) if own else None
    key = tables.key_given_back((statement.get("value") if statement else None) or model, origins)
    return tested is not None and tested in (own, _only_binding(key))


def _only_binding(name: Node | None) -> Node | None:
    bindings = scopes.bindings_of(name) if name and name.kind is Kind.NAME else []
    return bindings[0] if len(bindings) == 1 else None


def _members(enum: Node, origins: Origins) -> list[str]:
    """Empty unless it is one enum whose values are all written out."""
    found = origins.of(enum)
    cls = next(iter(nodes(found, Kind.CLASS)), None)
    if len(found) != 1 or not cls or not classes.is_enum(cls):
        return []
    values = [item.get("value") for item in classes.assignments(cls)]
    texts = [one.name for one in values if one and one.kind is Kind.STRING]
    return texts if len(texts) == len(values) else []
