"""Narrows the list by text, severity, safety and role."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from registry.model import Severity
from rewriters.results import Change, Finding, Fix, Role, Safety, Skipped

Member = Fix | Finding | Skipped | Change
FACETS = ("severity", "safety", "role")
REJECTED = "rejected"  # stands in for the severity of a rejected request, whose model is active


@dataclass(frozen=True)
class Traits:
    """What a filter can ask of a row."""

    text: str
    severity: tuple[str, ...] = ()
    safety: tuple[Safety, ...] = ()
    role: tuple[Role, ...] = ()


def traits(member: Member) -> Traits:
    if isinstance(member, Skipped):
        return Traits(member.path.casefold())
    if isinstance(member, Change):
        return Traits(member.after.path.casefold())
    findings = member.findings if isinstance(member, Fix) else (member,)
    words = [f"{finding.place} {finding.title} {finding.context}" for finding in findings]
    if isinstance(member, Fix):
        words += [*member.paths, *(move.new_id or "" for move in member.moves)]
    safety = (member.safety,) if isinstance(member, Fix) else ()
    severity = REJECTED if findings[0].is_rejected else findings[0].severity
    return Traits(" ".join(words).casefold(), (severity,), safety, tuple(one.role for one in findings))


@dataclass(frozen=True)
class Filter:
    text: str = ""
    severity: str | None = None
    safety: Safety | None = None
    role: Role | None = None

    def __bool__(self) -> bool:
        return bool(self._words or self.severity or self.safety or self.role)

    @cached_property
    def _words(self) -> list[str]:
        return self.text.casefold().split()

    def admits(self, row: Traits) -> bool:
        for word in self._words:
            if word not in row.text:
                return False
        return (
            (not self.severity or self.severity in row.severity)
            and (not self.safety or self.safety in row.safety)
            and (not self.role or self.role in row.role)
        )

    def cycled(self, facet: str, rows: list[Traits]) -> "Filter":
        """With the facet's next value that some row has; after the last, with any."""
        present = {value for row in rows for value in getattr(row, facet)}
        current = getattr(self, facet)
        facets: dict[str, list[str]] = {"severity": [REJECTED, *Severity], "safety": [*Safety], "role": [*Role]}
        values: list[Any] = [None, *(value for value in facets[facet] if value in present or value == current), None]
        return replace(self, **{facet: values[values.index(current) + 1]})
