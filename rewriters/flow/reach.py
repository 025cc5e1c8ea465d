"""What following a value forward finds."""

from dataclasses import dataclass, field

from registry.records import record
from rewriters.flow.gaps import Gap
from rewriters.languages.nodes import Kind, Node

MOST_STEPS = 10_000
MOST_FILES = 30  # for objects that only hold the value, and for the callers of a function
MOST_FILES_NAMING_A_MODEL = 500


class Attribute(str):
    """A step in a path that names an attribute of an object or module, and not a key of plain data."""

    __slots__ = ()


Path = tuple[str, ...]  # where the value lies inside an expression; empty when it is the expression


def as_data(path: Path) -> Path:
    """The path once its objects have been copied into plain tables."""
    return tuple(map(str, path))


@record
class Trail:
    """What happened to the value on its way."""

    is_guess: bool = False  # a step rests on names that match, or on text that was cut up
    is_cut: bool = False  # only a piece of it is left, or a piece was replaced
    is_extended: bool = False  # more of an ID was joined to its end
    is_reworded: bool = False  # more than a route or a tag was cut off, or a text follows it
    is_picked: bool = False  # it was taken from a table by a key that is not known
    split_at: str = ""  # the separator, if one split that may only take off a route is all that makes it a guess
    prefix: str = ""  # text joined to its start


@record
class Arrival:
    """The value goes into a call that the repository does not define. Arguments by position are `#0`, `#1`..."""

    call: Node
    path: Path
    trail: Trail


@dataclass
class Reach:
    places: dict[Node, Trail] = field(default_factory=dict)  # expressions that are the value itself
    holders: list[Node] = field(default_factory=list)  # names, attributes and pairs that it is stored under
    arrivals: list[Arrival] = field(default_factory=list)
    passages: list[Node] = field(default_factory=list)  # expressions that hold it somewhere inside
    gaps: list[Gap] = field(default_factory=list)  # those of the searches that this one relied on are among them

    @property
    def stop(self) -> Gap | None:
        """Where the search first ended before its time, if it did."""
        return next((gap for gap in self.gaps if gap.stops_the_search), None)

    @property
    def set_blindly(self) -> list[Node]:
        """The attributes that it is given to, of objects that cannot be traced."""
        lost = {gap.at for gap in self.gaps}
        return [one for one in self.holders if lost and one.kind is Kind.MEMBER and one.get("object") in lost]
