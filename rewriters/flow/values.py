"""What an expression can turn out to be, besides a node that spells it out."""

import re

from registry.records import record
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node

Stack = tuple[Node, ...]  # the calls that were entered, so that a helper's other callers stay out of it
ANY = "*"  # in a path: any key or item


@record
class External:
    """Something from outside the repository, such as `openai.OpenAI().chat`, with the calls that made it."""

    name: str
    calls: tuple[Node, ...] = ()
    is_imported: bool = True  # False for a built-in, or a name that nothing defines


@record
class Instance:
    of: Node
    call: Node | None = None  # None stands for every instance


@record
class Package:
    folder: str


@record
class Variable:
    """Whatever this environment variable holds at run time."""

    name: str


@record
class Keywords:
    """A function's `**kwargs`."""

    function: Node


@record
class Rest:
    """A function's `*args`."""

    function: Node


@record
class Reordered:
    """Some of a list's items, in any order."""

    source: Node
    keeps_the_end: bool = False  # only items at the front are cut off


@record
class TableValues:
    """The values of a table, as a list."""

    source: Node


@record
class Change:
    """An assignment or call that alters a container after it was made."""

    node: Node


@record
class Unknown:
    node: Node
    gave_up: bool = False


Value = Node | External | Instance | Package | Variable | Keywords | Rest | Reordered | TableValues | Change | Unknown
Values = tuple[Value, ...]

_NOTHING = frozenset(["None", "null", "undefined", "nil", "~"])


def is_nothing(value: Value) -> bool:
    if isinstance(value, External):
        return value.name.rpartition(".")[2] in ("NOT_GIVEN", "omit", "not_given", "NotGiven()", "Omit()")
    return isinstance(value, Node) and value.kind is Kind.CONSTANT and value.name in _NOTHING


def is_plain_container(value: Value) -> bool:
    """Whether it is a Python dict or list, or an item that is put into one."""
    if isinstance(value, Change):
        is_item = value.node.kind is not Kind.MEMBER or bool(value.node.form)
        return is_item and value.node.document.family is Family.PYTHON
    if isinstance(value, Node):
        return value.kind in (Kind.MAP, Kind.LIST) and value.document.family is Family.PYTHON
    return isinstance(value, Keywords | Rest)


def is_a_sentence(template: Node | None) -> bool:
    parts = template.children if template and template.kind is Kind.TEMPLATE else []
    return any(part.kind is Kind.STRING and re.search(r"\s", part.name) for part in parts)


def is_inside(name: str, module: str) -> bool:
    """Whether the name of something external comes from this module."""
    return name.startswith(module) and name[len(module) : len(module) + 1] in ("", ".", "/", "(")


def matches(key: str, step: str) -> bool:
    """Whether taking `key` can be this step of a path."""
    return key == step or ANY in (key, step) or (key.startswith("-") and step.isdecimal())


def nodes(values: Values, *kinds: Kind) -> list[Node]:
    return [value for value in values if isinstance(value, Node) and value.kind in kinds]
