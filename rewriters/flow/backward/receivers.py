"""Whether the object in `agent.ask` can be one whose `ask` is a given method."""

from collections.abc import Iterator
from enum import Enum, auto

from rewriters.flow.backward.origins import Origins
from rewriters.flow.names import classes, scopes
from rewriters.flow.values import External, Instance, Unknown, Value, Values
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node

_MOST_ALIASES = 4


class Answer(Enum):
    YES = auto()
    NO = auto()
    UNKNOWN = auto()  # the object comes from code that is not followed
    CUT_SHORT = auto()  # the search for the object stopped early


def has_method(owner: Node, method: Node, origins: Origins) -> Answer:
    cls = method.parent
    # What the code declares is asked first, since following a parameter back means searching for more callers.
    if cls and any(_is_of(value, cls, origins) for value in _declared(owner, origins, _MOST_ALIASES)):
        return Answer.YES
    values = origins.of(owner)
    if cls and any(_is_of(value, cls, origins) for value in values):
        return Answer.YES
    return _why_not(values)


def _why_not(values: Values) -> Answer:
    if any(isinstance(value, Unknown) and value.gave_up for value in values):
        return Answer.CUT_SHORT
    return Answer.NO if values and not any(map(_may_be_anything, values)) else Answer.UNKNOWN


def _may_be_anything(value: Value) -> bool:
    """A built-in such as `enumerate` gives back what it was given, and a script's module stands for what it exports."""
    if isinstance(value, External):
        return not value.is_imported and bool(value.calls)
    if isinstance(value, Node):
        return value.kind is Kind.MODULE and value.document.family is Family.JAVASCRIPT
    return isinstance(value, Unknown)


def _is_of(value: Value, cls: Node, origins: Origins) -> bool:
    """Whether it is that class, a subclass, or an instance of either."""
    own = value.of if isinstance(value, Instance) else value
    if not isinstance(own, Node) or own.kind is not Kind.CLASS:
        return False
    if cls in origins.lineage(own):
        return True
    if not isinstance(value, Instance) or value.call:
        return False
    # `self`, or a declared type, also stands for the instances of subclasses, which may have other bases too.
    return own in origins.lineage(cls) or any(own in origins.lineage(one) for one in origins.descendants(cls))


def _declared(node: Node | None, origins: Origins, budget: int) -> Iterator[Value]:
    """The instances that an expression holds according to annotations."""
    if not node or not budget:
        return
    if cls := classes.own_class(node):
        yield Instance(cls)
        return
    for option in node.all("option"):
        yield from _declared(option, origins, budget - 1)
    for target in _targets(node, origins, budget):
        if statement := target.within(Kind.PARAM) or target.within(Kind.ASSIGN):
            yield from origins.annotated(statement.get("type"))
            yield from _declared(statement.get("value"), origins, budget - 1)


def _targets(node: Node, origins: Origins, budget: int) -> Iterator[Node]:
    """Where a name or an attribute is given its value."""
    if node.kind is Kind.NAME:
        yield from scopes.bindings_of(node)
    elif node.kind is Kind.MEMBER:
        owners = (one.of for one in _declared(node.get("object"), origins, budget - 1) if isinstance(one, Instance))
        for cls in dict.fromkeys(base for owner in owners for base in origins.lineage(owner)):
            yield from classes.assigned(cls, node.name)
