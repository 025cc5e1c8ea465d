"""Where a search lost sight of what it was following."""

from enum import Enum, auto
from typing import Generic, TypeVar

from registry.records import record
from rewriters.languages.nodes import Node

T = TypeVar("T")


class GapKind(Enum):
    UNKNOWN_CALL = auto()  # the value is given to a function that the repository does not define
    UNREAD_SYNTAX = auto()  # it goes on in a way that is not followed, such as `yield`
    OPEN_CALLERS = auto()  # it is returned from a function whose callers cannot all be seen
    READ_BY_NAME = auto()  # code may read it by a name that is worked out at run time
    NO_REQUEST = auto()  # it reaches no request, or only by a name that matches, so some unseen code reads it
    UNPARSED_FILE = auto()  # it enters a file that is past a parser's limits
    LIMIT = auto()  # the search stopped early


@record
class Gap:
    why: GapKind
    at: Node

    @property
    def stops_the_search(self) -> bool:
        """Whether even code that is normally followed went unread."""
        return self.why in (GapKind.LIMIT, GapKind.UNPARSED_FILE)


@record
class Found(Generic[T]):
    """What a search found, and where there may be more."""

    items: tuple[T, ...] = ()
    gaps: tuple[Gap, ...] = ()


def stopped_at(node: Node) -> tuple[Gap, ...]:
    return (Gap(GapKind.LIMIT, node),)
