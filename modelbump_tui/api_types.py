"""What the Python API returns. Later releases may add fields, and will not rename or remove any."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Literal, Protocol

Severity = Literal["retired", "retiring_soon", "deprecated", "active", "unknown"]
Role = Literal["use", "condition", "catalog", "test", "prose", "mention"]
Safety = Literal["safe", "review", "manual"]
Rank = Literal["blocker", "doubt", "todo", "note"]
Confidence = Literal["confirmed", "reported", "inferred"]


@dataclass(frozen=True, kw_only=True)
class Location:
    path: str
    line: int


@dataclass(frozen=True, kw_only=True)
class Diagnostic:
    """One thing that fails, is unknown, is left to do or behaves differently. Its fields are those in JSON."""

    code: str  # stable; `modelbump explain CODE` says what it means
    rank: Rank
    message: str  # for people: its wording may change
    path: str
    line: int
    related: tuple[Location, ...]  # more places with the same cause, or that the cause involves
    source: str | None  # the URL of the provider's word on it


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One place that names a model, an API or an SDK, or makes a rejected request. The fields are those in JSON."""

    path: str
    line: int
    column: int
    kind: Literal["model", "api", "sdk", "request"]
    model_id: str | None
    registry_id: str | None
    platform: str | None
    severity: Severity
    shutdown: date | None
    shutdown_is_earliest: bool | None
    days_left: int | None
    replacement: str | None
    role: Role
    context: str
    detail: str
    safety: Safety | None
    notes: tuple[str, ...]
    source: str | None
    confidence: Confidence | None
    diagnostics: tuple[Diagnostic, ...] = ()  # those of its fix, the most serious first
    assumptions: tuple[str, ...] = ()  # what the safety of its fix takes for granted, by name
    known: bool = False  # the baseline holds it, so it fails no scan


@dataclass(frozen=True, kw_only=True)
class Remedy:
    """Something that can be decided about a fix, by giving `answers={key: ...}`. Its fields are those in JSON."""

    key: str
    description: str
    answer: str | None  # None while a question is open
    options: tuple[str, ...]  # none where a name is to be given
    path: str
    line: int


@dataclass(frozen=True, kw_only=True)
class Fix:
    """Everything that must change together. It is made whole or not at all."""

    findings: tuple[Finding, ...]  # the most urgent first
    safety: Safety
    paths: tuple[str, ...]  # the files that it edits; none when it is manual
    request_changes: tuple[str, ...]  # each change besides the ID
    doubts: tuple[str, ...]  # why it is not safe
    notes: tuple[str, ...]  # what behaves differently afterwards
    by_hand: tuple[str, ...]  # what is left once it is made
    diagnostics: tuple[Diagnostic, ...] = ()  # `doubts`, `by_hand` and `notes` as data, the most serious first
    assumptions: tuple[str, ...] = ()  # what its safety takes for granted, by name
    id: str = ""  # what `--only` takes
    remedies: tuple[Remedy, ...] = ()


@dataclass(frozen=True, kw_only=True)
class ScanResult:
    """What a repository names. Show `warnings` before calling it clean: they tell of old data and unread files."""

    root: Path  # every path is relative to this
    checked_on: date
    registry_as_of: date
    findings: tuple[Finding, ...]  # every role and severity, by path and position
    failed: bool  # whether `fail_within` or `fail_on_rejected` was met
    files_scanned: int
    files_skipped: Mapping[str, str]  # the reason, by path
    warnings: tuple[str, ...]
    rejected_requests: int = 0  # the calls that fail already; their findings have the kind "request"


@dataclass(frozen=True, kw_only=True)
class Applied:
    """What `PlanResult.apply` did."""

    fixes: tuple[str, ...]  # the IDs of those that were made
    paths: tuple[str, ...]  # the files that were written
    diagnostics: tuple[Diagnostic, ...]  # what to do and check for those fixes, with the lines as they are now
    env_edits: tuple[str, ...]  # the edits to env files that were left out, to make by hand
    warnings: tuple[str, ...]


Chosen = Fix | str | Iterable[Fix | str] | None
"""One fix or several, each also by its ID."""


class _Planned(Protocol):
    def fix(self, fix_id: str) -> Fix: ...
    def patch(self, fixes: Chosen) -> bytes: ...
    def as_json(self, fixes: Chosen) -> str: ...
    def apply(self, fixes: Chosen, include_env: bool) -> Applied: ...


@dataclass(frozen=True, kw_only=True)
class PlanResult:
    """A scan, and the fixes for it.

    Each method raises InputError for an unknown ID, and ValueError for a `Fix` that is not one of this plan's.
    """

    scan: ScanResult
    fixes: tuple[Fix, ...]  # the most urgent first
    _planned: _Planned = field(repr=False, compare=False)

    def fix(self, fix_id: str) -> Fix:
        return self._planned.fix(fix_id)

    def patch(self, fixes: Chosen = None) -> bytes:
        """A patch for `git apply` in `scan.root`, of the safe fixes unless others are given.

        Env files that are not examples are left out, since they may hold secrets. Nothing is masked.
        Raises InputError for the ID of a manual fix.
        """
        return self._planned.patch(fixes)

    def as_json(self, fixes: Chosen = None) -> str:
        """What `modelbump fix --format json` prints: every fix, or only those that are given."""
        return self._planned.as_json(fixes)

    def apply(self, fixes: Chosen = None, *, include_env: bool = False) -> Applied:
        """Edit the files in place, as `modelbump fix --write` does: the safe fixes, unless others are given.

        Raises InputError, with nothing written, for a manual fix and for a file that has changed since the scan.
        """
        return self._planned.apply(fixes, include_env)


@dataclass(frozen=True, kw_only=True)
class ModelFacts:
    """What is known of one model. Most fields are those of `modelbump check --format json`."""

    model_id: str  # as it was given
    registry_id: str | None  # None when it is unknown
    platform: str | None
    kind: str | None
    severity: Severity
    shutdown: date | None
    shutdown_is_earliest: bool | None
    days_left: int | None
    replacement: str | None
    replacement_confidence: Confidence | None
    borrowed_from: str | None  # the platform whose dates these are, where its own has no row
    input_price: float | None  # in dollars per million tokens
    output_price: float | None
    context_tokens: int | None
    max_output_tokens: int | None
    embedding_dims: int | None
    rejects: str | None  # in words
    replacement_rejects: str | None
    source: str | None
    confidence: Confidence | None
    note: str | None
    suggestions: tuple[str, ...]  # near names, when it is unknown
    warnings: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Judgement:
    """What the rules, and not the provider, say of one request."""

    model: str | None
    api: str
    verdict: Literal["accepted", "rejected", "retired", "unknown"]
    diagnostics: tuple[Diagnostic, ...]  # they have no place in the code, so `path` is empty and `line` is 0
    warnings: tuple[str, ...]
