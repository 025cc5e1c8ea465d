"""One model ID in one place, with all that is known about it."""

from dataclasses import dataclass, field
from functools import cached_property

from registry.index import Match
from registry.model import Severity
from registry.records import record
from registry.spelling import Written
from rewriters.diagnostics import Diagnostic, Location
from rewriters.flow.reach import Reach
from rewriters.languages.document import Document
from rewriters.languages.nodes import Node
from rewriters.requests import destinations
from rewriters.requests.destinations import Destinations
from rewriters.requests.recognise import Recogniser, Visit
from rewriters.results import Role
from rewriters.scan.long_text import LongText

Verdict = tuple[Role, str]  # with the reason for it


@record
class References:
    """Where code reads an enum member or a constant that is named after its model, and so keeps its value."""

    owner: Node  # the enum, class or module
    chosen: list[Node]  # defaults and arguments, which move to the new model's name
    others: list[Node]  # keys, lists, comparisons and tests
    is_still_offered: bool  # the old model can get to a request without being chosen by name


@dataclass(eq=False)
class Sighting:
    document: Document
    node: Node
    start: int  # of the ID, in the document's code
    end: int
    outer: tuple[int, int]  # with its wrapping
    written: Written
    file_offset: int
    role: Role = Role.MENTION
    detail: str = ""
    names: list[str] = field(default_factory=list)  # what the setting is called
    reach: Reach = field(default_factory=Reach)
    destinations: Destinations = field(default_factory=Destinations)
    match: Match = field(default_factory=lambda: Match(None))
    severity: Severity = Severity.UNKNOWN
    diagnostics: list[Diagnostic] = field(default_factory=list)  # for its fix, if it gets one
    frame: tuple[str, str] | None = None  # when the node is no plain string: the code to put around a new ID
    text: LongText | None = None  # the request, command or config that it is a setting of, inside a string
    is_stored_default: bool = False  # a column's default in an applied migration
    is_presumed: bool = False  # taken for a use only because nothing shows otherwise
    is_local_namesake: bool = False  # a local server's model with a provider's name
    is_default: bool = False  # the node is a call that names no model
    set_by: tuple[str, ...] = ()  # for a workflow step's default: the section and the key that would name the model
    references: References | None = None
    left_alone: set[Node] = field(default_factory=set)  # the calls that it reaches which are another platform's
    picker: Node | None = None  # the list of choices that it is one of, or the default of
    label_of: "Sighting | None" = None  # the use whose model it only tells people of

    @property
    def place(self) -> str:
        return self.document.place(self.start)

    @property
    def location(self) -> Location:
        return self.document.location(self.start)

    @cached_property
    def key(self) -> str:
        """The same as its finding's."""
        line, column = self.document.source.position(self.file_offset)
        return f"{self.document.path}:{line}:{column}:{self.written.text}"

    @property
    def visits(self) -> list[Visit]:
        return self.destinations.visits

    @property
    def is_whole(self) -> bool:
        """Whether the string is this model's name, with its wrapping and nothing else."""
        return self.outer[0] <= self.node.inner[0] and self.node.inner[1] <= self.outer[1]


def stand_in(node: Node, written: Written) -> Sighting:
    """A sighting for an expression that stands for a model without spelling it."""
    span = (node.start, node.end)
    return Sighting(node.document, node, *span, span, written, node.document.to_file(node.start), frame=("", ""))


def follow(sighting: Sighting, recogniser: Recogniser) -> None:
    written = sighting.written
    sighting.reach = recogniser.flow.reach(sighting.node, is_model=True)
    sighting.destinations = destinations.of_model(sighting.reach, written.name, written.prefix, recogniser)
