"""What `scan` and `plan` return. Later releases may add fields, and will not rename or remove any."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Literal

Severity = Literal["retired", "retiring_soon", "deprecated", "active", "unknown"]
Role = Literal["use", "condition", "catalog", "test", "prose", "mention"]
Safety = Literal["safe", "review", "manual"]
Rank = Literal["blocker", "doubt", "todo", "note"]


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
    confidence: Literal["confirmed", "reported", "inferred"] | None
    diagnostics: tuple[Diagnostic, ...] = ()  # those of its fix, the most serious first
    assumptions: tuple[str, ...] = ()  # what the safety of its fix takes for granted, by name
    known: bool = False  # the baseline holds it, so it fails no scan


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
class PlanResult:
    """A scan, and the fixes for it."""

    scan: ScanResult
    fixes: tuple[Fix, ...]  # the most urgent first
    _patch: Callable[[Iterable[Fix]], bytes] = field(repr=False, compare=False)

    def patch(self, fixes: Iterable[Fix] | None = None) -> bytes:
        """A patch for `git apply` in `scan.root`, of the safe fixes unless others are given.

        Env files that are not examples are left out, since they may hold secrets. Nothing is masked.
        Raises ValueError for a fix that is not one of this plan's.
        """
        return self._patch([fix for fix in self.fixes if fix.safety == "safe"] if fixes is None else fixes)
