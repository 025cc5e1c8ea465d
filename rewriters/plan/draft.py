"""A fix while it is being worked out."""

from dataclasses import dataclass, field

from registry.model import Model
from registry.successors import Target
from rewriters.languages.nodes import Node
from rewriters.results import FixKind, Safety
from rewriters.scan.sighting import Sighting
from rewriters.source import Edit


@dataclass(eq=False)
class Use:
    """A use of a retiring model, and where it is to go."""

    sighting: Sighting
    old: Model
    target: Target | None
    new_text: str | None

    @property
    def old_text(self) -> str:
        return self.sighting.written.text

    @property
    def why(self) -> str:
        return f"{self.old_text} is {self.sighting.severity.replace('_', ' ')}; {self.new_text} takes its place."

    @property
    def names(self) -> tuple[str, str]:
        """The old and the new model, as the rules know them."""
        return self.old.id, self.target.name if self.target else self.old.id

    @property
    def may_go_further(self) -> bool:
        """Whether the value may reach code that it was not followed to."""
        found = self.sighting.destinations
        return all(visit.trail.is_guess for visit in found.visits) or bool(found.strangers or found.escapes)

    @property
    def whole_texts(self) -> tuple[str, str]:
        """The value before and after, with its wrapping."""
        written = self.sighting.written
        before, after = (written.prefix + text + written.tag for text in (self.old_text, self.new_text or ""))
        return before, after


@dataclass(eq=False)
class Draft:
    uses: list[Use]
    edits: list[Edit] = field(default_factory=list)
    obstacles: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    by_hand: list[str] = field(default_factory=list)
    request_changes: list[str] = field(default_factory=list)
    linked: list[tuple[Sighting, Use]] = field(default_factory=list)  # other findings that move with a use
    grown: list[tuple[Node, str]] = field(default_factory=list)  # lists, unions and enums, each with what it gains
    kind: FixKind = FixKind.MODEL

    def absorb(self, other: "Draft") -> None:
        self.edits += other.edits
        self.obstacles += other.obstacles
        self.doubts += other.doubts
        self.notes += other.notes
        self.request_changes += other.request_changes

    @property
    def safety(self) -> Safety:
        return Safety.MANUAL if self.obstacles else Safety.REVIEW if self.doubts else Safety.SAFE
