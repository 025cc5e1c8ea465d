"""`@record`: a frozen dataclass that is quick to define.

`@dataclass(frozen=True)` writes and compiles six methods for each class, every time that the program starts. Over our
two hundred classes that is a sixth of a typical scan. A record compiles only `__init__`, and shares the other methods.
"""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

Class = TypeVar("Class", bound=type)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(cls: Class) -> Class:
    """Make a dataclass that is compared and hashed by its fields. It is mypy that refuses an assignment to one."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` would take long to make one up
    made: Any = dataclass(eq=False, repr=False)(cls)
    compared = [one.name for one in fields(made) if one.compare]
    values = attrgetter(*compared) if compared else lambda _: ()

    def is_equal(self: object, other: object) -> Any:
        if type(other) is not type(self):
            return NotImplemented
        return self is other or values(self) == values(other)

    shared = {"__eq__": is_equal, "__hash__": lambda self: hash(values(self)), "__repr__": _describe}
    for name, method in shared.items():
        if vars(cls).get(name) is None:
            setattr(cls, name, method)
    return cls


def _describe(self: Any) -> str:
    shown = ", ".join(f"{one.name}={getattr(self, one.name)!r}" for one in fields(self) if one.repr)
    return f"{type(self).__qualname__}({shown})"
