"""All that a rule may ask about a request, whether that stands in source code or is known only by its words."""

from collections.abc import Hashable, Iterable
from typing import Generic, Protocol, TypeVar

from registry.records import record

Spot = TypeVar("Spot", bound=Hashable, covariant=True)
"""Whatever a view needs to find a parameter again. The rules only hand it back."""

Truth = bool | None  # None: it depends on something that only shows at run time


def strongest(truths: Iterable[Truth]) -> Truth:
    """Return whether any of them holds."""
    found = set(truths)
    return True if True in found else None if None in found else False


@record
class Given(Generic[Spot]):
    """One way in which a request gives a parameter. An empty list or text counts as None."""

    spot: Spot | None  # None when it is written nowhere, as when a library adds it
    constants: tuple[object, ...] = ()
    is_open: bool = False  # it may also be something that only shows at run time
    is_certain: bool = True  # False when only some runs send it
    can_be_looked_up: bool = False  # code can be written that maps its value at run time
    never: frozenset[str] = frozenset()  # the texts that such code already takes out


@record
class Param(Generic[Spot]):
    """What a request says for one parameter, in all the ways that it is given."""

    given: tuple[Given[Spot], ...] = ()

    @property
    def spots(self) -> tuple[Spot, ...]:
        return tuple(one.spot for one in self.given if one.spot is not None)

    @property
    def constants(self) -> tuple[object, ...]:
        return tuple(constant for one in self.given for constant in one.constants)

    @property
    def is_given(self) -> bool:
        return bool(self.given)

    @property
    def is_open(self) -> bool:
        return any(one.is_open for one in self.given)

    @property
    def is_certain(self) -> bool:
        return not self.given or any(one.is_certain for one in self.given)

    @property
    def is_set(self) -> bool:
        return self.is_open or any(constant is not None for constant in self.constants)


class RequestView(Protocol[Spot]):
    """Parameters go by their names in the rules."""

    def param(self, name: str) -> Param[Spot]: ...

    def amounts(self, name: str) -> Iterable[float]:
        """The numbers, besides its constants, that a parameter can be worked out to be."""

    def is_fact(self, name: str) -> bool:
        """Whether a name is a question such as "prefill", and not a parameter."""

    def fact(self, name: str) -> Truth: ...

    def can_send(self, name: str, value: object = None) -> bool: ...
