"""What the engine hands over: findings, the fixes for them, and the plan that holds both."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import field
from datetime import date
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from registry.model import Calendar, Confidence, Model, Severity
from registry.records import record
from rewriters.diagnostics import Assumption, Diagnostic, Rank
from rewriters.diagnostics.remedies import Remedy
from rewriters.options import Options
from rewriters.source import Edit, Source


class Role(StrEnum):
    USE = "use"
    CONDITION = "condition"
    CATALOG = "catalog"
    TEST = "test"
    PROSE = "prose"
    MENTION = "mention"


class Safety(StrEnum):
    """Listed safest first."""

    SAFE = "safe"
    REVIEW = "review"
    MANUAL = "manual"

    @classmethod
    def of(cls, diagnostics: Iterable[Diagnostic]) -> "Safety":
        worst = max((one.rank for one in diagnostics), default=Rank.NOTE)
        return {Rank.BLOCKER: cls.MANUAL, Rank.DOUBT: cls.REVIEW}.get(worst, cls.SAFE)


class FixKind(StrEnum):
    MODEL = "model"
    IGNORE = "ignore"  # silences its findings instead of moving them
    TEST = "test"  # optional: tests that still name a model which has moved
    DOCS = "docs"  # optional: comments and docs that do


@record
class Finding:
    path: str
    line: int
    column: int
    model_id: str | None  # as written, without a router prefix; None for an API or SDK notice
    role: Role
    severity: Severity
    context: str  # the line, masked and shortened; in an env file, only the name and the ID
    detail: str  # why it has this role, or the title of a notice
    kind: str = "model"  # "model", "api", "sdk", or "request" for a call that its live model rejects
    registry_id: str | None = None
    platform: str | None = None
    shutdown: date | None = None
    shutdown_is_earliest: bool | None = None
    days_left: int | None = None
    source: str | None = None
    confidence: Confidence | None = None
    replacement: str | None = None
    safety: Safety | None = None  # None when no fix covers it
    diagnostics: tuple[Diagnostic, ...] = ()  # those of its fix, the most serious first
    assumptions: tuple[Assumption, ...] = ()  # likewise

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(one.sentence for one in self.diagnostics)

    @cached_property
    def key(self) -> str:
        """Unique in its plan, and the same in the next scan while it stays where it is."""
        return f"{self.path}:{self.line}:{self.column}:{self.subject}"

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"

    @property
    def is_in_use(self) -> bool:
        """Whether a shutdown would break the application here."""
        return self.role is Role.USE or (self.kind != "model" and self.role is not Role.TEST)

    @property
    def subject(self) -> str:
        """What to call it in a list: the model, or the title of the notice."""
        return self.model_id or self.detail

    @property
    def can_be_marked_in_use(self) -> bool:
        """Whether it names a retiring model, and would get a fix if it were a use."""
        return self.kind == "model" and not self.is_in_use and self.severity.needs_fix

    @property
    def is_rejected(self) -> bool:
        """Whether it is a request that its live model rejects, and so fails already."""
        return self.kind == "request"

    @property
    def title(self) -> str:
        """The subject, and for a rejected request also what is wrong with it: "model rejects max_tokens"."""
        return f"{self.subject} {self.detail}" if self.is_rejected else self.subject


@record
class Move:
    """One model's way out."""

    old_id: str  # as written
    new_id: str | None  # as it will be written; None when there is nowhere to go
    old: Model
    new: Model | None  # None also for a chosen target that the registry does not know
    basis: str  # whose choice the target is, such as "Anthropic's recommendation"


@record
class Fix:
    """Everything that must change together. It is accepted whole or not at all; a manual fix has no edits."""

    id: str  # unique in its plan, and the same in the next scan while its findings stay where they are
    findings: tuple[Finding, ...]  # the most urgent first
    moves: tuple[Move, ...]  # the first belongs to the first finding; empty for a notice alone, and for a repair
    safety: Safety
    edits: tuple[Edit, ...] = ()  # each says why in one sentence
    request_changes: tuple[str, ...] = ()  # one sentence for each change besides the ID
    diagnostics: tuple[Diagnostic, ...] = ()  # the most serious first
    assumptions: tuple[Assumption, ...] = ()  # what its safety takes for granted
    remedies: tuple[Remedy, ...] = ()  # what a person can decide about it
    kind: FixKind = FixKind.MODEL

    def ranked(self, *ranks: Rank) -> tuple[Diagnostic, ...]:
        return tuple(one for one in self.diagnostics if one.rank in ranks)

    @property
    def doubts(self) -> tuple[str, ...]:
        """Why it is not safe, and what to do."""
        return tuple(one.sentence for one in self.ranked(Rank.BLOCKER, Rank.DOUBT))

    @property
    def by_hand(self) -> tuple[str, ...]:
        """What is left to do once it is accepted, or once a manual fix's blockers are settled."""
        return tuple(one.sentence for one in self.ranked(Rank.TO_DO))

    @property
    def notes(self) -> tuple[str, ...]:
        """What behaves differently afterwards."""
        return tuple(one.sentence for one in self.ranked(Rank.NOTE))

    @property
    def lead(self) -> Finding:
        return self.findings[0]

    @property
    def is_a_repair(self) -> bool:
        """Whether it mends a rejected request. The model stays."""
        return self.kind is FixKind.MODEL and self.lead.is_rejected

    @property
    def is_only_a_port(self) -> bool:
        """Whether it moves code off a retired API or SDK, and changes no model."""
        return self.kind is FixKind.MODEL and bool(self.edits) and not self.moves and not self.is_a_repair

    @cached_property
    def paths(self) -> tuple[str, ...]:
        """The files that it edits."""
        return tuple(dict.fromkeys(edit.path for edit in self.edits))


@record
class Skipped:
    path: str
    reason: str


@record
class Change:
    """One file before and after some fixes."""

    before: Source
    after: Source
    edits: tuple[Edit, ...]


@record
class Plan:
    root: Path  # every path is relative to this: the top of the git work tree, where there is one
    calendar: Calendar
    registry_as_of: date
    findings: tuple[Finding, ...]  # every role and severity, by path and position
    fixes: tuple[Fix, ...]  # by severity, then model, then place; any subset can be applied
    files_scanned: int
    skipped: tuple[Skipped, ...] = ()
    sources: Mapping[str, Source] = field(
        default_factory=dict, repr=False
    )  # each file with a finding, an edit or a diagnostic
    new_files: frozenset[str] = frozenset()  # edited by a fix, and not there yet
    # Adds what a file needs for whichever edits are accepted, such as Go's alignment.
    tidied: Callable[[Source, Sequence[Edit]], Sequence[Edit]] | None = field(default=None, repr=False, compare=False)
    options: Options | None = field(default=None, repr=False, compare=False)  # what it was planned with
    ignore_warnings: tuple[Diagnostic, ...] = ()  # the ignores that have lapsed, or only seem to have an end

    def changes(self, fixes: Iterable[Fix]) -> list[Change]:
        """The files that `fixes` change. Previews, patches and commits all come from here."""
        by_path: dict[str, list[Edit]] = defaultdict(list)
        for edit in dict.fromkeys(edit for fix in fixes for edit in fix.edits):
            by_path[edit.path].append(edit)
        return [self._change(self.sources[path], edits) for path, edits in by_path.items()]

    def _change(self, source: Source, edits: Sequence[Edit]) -> Change:
        edits = self.tidied(source, edits) if self.tidied else edits
        return Change(source, source.apply(edits), tuple(sorted(edits)))
