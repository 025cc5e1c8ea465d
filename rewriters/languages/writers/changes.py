"""What the planner may ask of a writer for an object that is made of parts."""

from collections.abc import Sequence

from registry.records import record
from rewriters.languages.editing.changes import Value
from rewriters.languages.nodes import Node
from rewriters.languages.parts import Part


@record
class PartChange:
    """With no `old` part it adds one, and with no `value` it removes one."""

    old: Part | None
    name: str  # as on the wire, or as the library has it with the same underscores
    value: "Value | None"
    why: str
    models: tuple[str, ...] = ()  # the only models that get the change


@record
class ObjectChange:
    made: Node  # the literal or call that makes the object
    parts: Sequence[Part]
    changes: Sequence[PartChange]
    is_plain: bool  # a table that is sent with the keys that it has, and no type with fields
    variable: Node | None = None  # the name that its own function gives it
    model: str = ""  # the code that a guard tests
    unset: str = ""  # the value that keeps a field from being sent
    nulls_are_sent: bool | None = None  # by its serialiser, if that is seen
    new_parts_go_first: bool = False
    declared: str = ""  # the code that declares the guard's model, which shows its type
    links: tuple[str, ...] = ()  # the methods that give it a part which its own call cannot take
    tested: Node | None = None  # where the request is given the model that a guard tests
    reads: Sequence[Node] = ()  # the members by which code reads its fields back
