"""A fix while it is being worked out."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property

from registry.model import Model
from registry.successors import Target
from rewriters.diagnostics import Assumption, Code, Diagnostic, Rank, report
from rewriters.diagnostics.diagnostic import Located
from rewriters.diagnostics.kinds import CAN_WAIT
from rewriters.diagnostics.remedies import NO, YES, Remedy, RemedyKind
from rewriters.languages.editing.writer import Cannot, Written
from rewriters.languages.nodes import Node
from rewriters.requests.pins import Pin
from rewriters.requests.recognise import Visit
from rewriters.requests.sinks import Sink
from rewriters.results import Fix, FixKind, Safety
from rewriters.scan.sighting import Sighting, stand_in
from rewriters.source import Edit


@dataclass(eq=False)
class Use:
    """A use of a retiring model, and where it is to go."""

    sighting: Sighting
    old: Model
    target: Target | None
    new_text: str | None
    is_a_repair: bool = False  # the model is live and stays, and a request that it rejects is mended
    joined: tuple[Node, ...] = ()  # the application's lists of models that the fix adds the new one to
    possible_visits: tuple[Visit, ...] = ()  # requests that it may reach unseen, and that a guard prepares for it
    relies_on: tuple["Use", ...] = ()  # other uses, whose fix makes ready a request that this one may reach unseen
    about_its_target: tuple[Diagnostic, ...] = ()  # why it is not the recommended one
    answers: Mapping[str, str] = field(default_factory=dict)  # what a person has decided, by a remedy's key
    settled: frozenset[Code] = frozenset()  # the blockers that those answers remove

    @property
    def visits(self) -> list[Visit]:
        """The requests that it reaches, each as it will be for the new model."""
        return self.visits_if_joining()

    @property
    def visits_for_any_model(self) -> list[Visit]:
        return [*self.sighting.visits, *self.possible_visits]

    def visits_if_joining(self, *lists: Node) -> list[Visit]:
        before, after = self.whole_texts
        return [visit.for_model(after, before, (*self.joined, *lists)) for visit in self.visits_for_any_model]

    @cached_property
    def site(self) -> Sighting:
        """Where its finding stands: at the ID, or for a repair at the call."""
        if not self.is_a_repair:
            return self.sighting
        own, at_the_call = self.sighting, stand_in(self.sighting.visits[0].request.site, self.sighting.written)
        return replace(at_the_call, role=own.role, match=own.match, severity=own.severity)

    @property
    def old_text(self) -> str:
        return self.sighting.written.text

    @property
    def why(self) -> str:
        return f"{self.old_text} is {self.sighting.severity.replace('_', ' ')}; {self.new_text} takes its place."

    @property
    def names(self) -> tuple[str, str]:
        """The old and the new model, as the rules know them. A repair has no old model."""
        return "" if self.is_a_repair else self.old.id, self.target.name if self.target else self.old.id

    @property
    def is_only_asked_about(self) -> bool:
        """Whether the ID is written in a call that asks the provider about the model, and goes nowhere else."""
        return self.sighting.destinations.is_asked_about and len(self.sighting.reach.places) == 1

    @property
    def may_go_further(self) -> bool:
        """Whether the value may reach code that it was not followed to."""
        found = self.sighting.destinations
        if self.is_only_asked_about:
            return False
        return all(visit.trail.is_guess for visit in found.visits) or bool(found.gaps) or Sink.STORES in found.sinks

    def naming(self, diagnostic: Diagnostic) -> Diagnostic:
        """Fill in the two models, which the checks leave out of their diagnostics."""
        return diagnostic.with_details(old=self.old_text, target=self.new_text or "a live model")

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
    diagnostics: list[Diagnostic] = field(default_factory=list)
    changes: list[Diagnostic] = field(default_factory=list)  # the edits to requests, as a person would be told them
    assumptions: set[Assumption] = field(default_factory=set)
    linked: list[tuple[Sighting, Use]] = field(default_factory=list)  # other findings that move with a use
    grown: list[tuple[Node, str]] = field(default_factory=list)  # lists, unions and enums, each with what it gains
    named_rows: set[tuple[Node, str]] = field(default_factory=set)  # tables that gain a constant, with its text
    widened: set[Node] = field(default_factory=set)  # tests for the old model that already admit the new one too
    prefixes: dict[Node, dict[str, Use]] = field(default_factory=dict)  # tests of a name's start, with what they gain
    guarded: set[tuple[Node, object]] = field(default_factory=set)  # calls, each with the key of a guarded change
    bypassed: set[Node] = field(default_factory=set)  # cases of a helper that the new model returns ahead of
    missing_rows: list[tuple[Use, Node, str, Diagnostic]] = field(default_factory=list)  # the old row and the new key
    moved_whole: list[Use] = field(default_factory=list)  # uses whose ID is rewritten as part of a larger edit
    pins_to_raise: list[Pin] = field(default_factory=list)
    remedies: list[Remedy] = field(default_factory=list)
    notices: list[Fix] = field(default_factory=list)  # those that its port settles; it may then have no uses
    is_in_part: bool = False  # a person asked for its edits, and will settle its blockers afterwards
    kind: FixKind = FixKind.MODEL

    def add(self, use: Use, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics += map(use.naming, diagnostics)

    def report(self, use: Use, code: Code, at: Located, *related: Located, **details: str) -> None:
        self.add(use, [report(code, at, *related).with_details(**details)])

    def write(self, use: Use, written: Written) -> None:
        """Take a writer's edits. Where it has none to give, the fix is left to a person."""
        if isinstance(written, Cannot):
            self.report(use, Code.REWRITE_FAILED, written.at, fault=written.why)
        else:
            self.edits += written

    def answer(self, kind: RemedyKind) -> str:
        return next(filter(None, (use.answers.get(kind) for use in self.uses)), kind.default)

    def decide(
        self, kind: RemedyKind, at: Located, options: tuple[str, ...] = (YES, NO), key: str = "", use: Use | None = None
    ) -> str:
        """Put a remedy before the person, and return what they have decided for `use`, or for the whole fix."""
        answer = use.answers.get(key or kind, "") if use else self.answer(kind)
        self.remedies.append(Remedy(kind, key or str(kind), at.location, answer, options))
        return answer

    @property
    def exchanged(self) -> list[Remedy]:
        """The remedies for which a person picked another way. They stay on offer even if this draft is discarded."""
        return [one for one in self.remedies if one.kind.ways and one.answer != one.kind.default]

    def absorb(self, other: "Draft") -> None:
        self.edits += other.edits
        self.diagnostics += other.diagnostics
        self.changes += other.changes
        self.guarded |= other.guarded
        self.bypassed |= other.bypassed
        self.moved_whole += other.moved_whole
        self.pins_to_raise += other.pins_to_raise
        self.remedies += other.remedies

    @property
    def is_a_repair(self) -> bool:
        return any(use.is_a_repair for use in self.uses[:1])

    @property
    def leaving(self) -> set[Node]:
        """The IDs that no request gets after this fix. An enum's old member may still be picked."""
        sightings = (use.sighting for use in self.uses)
        return {one.node for one in sightings if not (one.references and one.references.is_still_offered)}

    @property
    def one_use_per_move(self) -> list[Use]:
        return list({use.whole_texts: use for use in self.uses}.values())

    @property
    def standing(self) -> list[Diagnostic]:
        """Its diagnostics. In a fix that is applied in part, the blockers are to-dos."""
        blockers = [one for one in self.diagnostics if one.rank is Rank.BLOCKER] if self.is_in_part else []
        if not blockers or not all(one.code in CAN_WAIT for one in blockers):
            return self.diagnostics
        lowered = (replace(one, rank=Rank.TO_DO) if one.rank is Rank.BLOCKER else one for one in self.diagnostics)
        return [*lowered, report(Code.APPLIED_IN_PART, blockers[0].at)]

    @property
    def safety(self) -> Safety:
        return Safety.of(self.standing)

    @property
    def is_blocked(self) -> bool:
        return self.safety is Safety.MANUAL


@contextmanager
def blocking_on_fault(use: Use, diagnostics: list[Diagnostic]) -> Iterator[None]:
    """One fix must never stop the others. A fault ends the block, and adds a blocker to `diagnostics`."""
    try:
        yield
    except Exception as error:
        fault = f"working it out failed ({type(error).__name__})"
        diagnostics.append(use.naming(report(Code.REWRITE_FAILED, use.sighting, fault=fault)))
