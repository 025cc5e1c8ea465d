"""How severity, safety and decisions look."""

from textual.content import Content

from modelbump_tui.review.decisions import Decision
from modelbump_tui.ui.look import BAD, CAUTION, GOOD, MUTED, WHY, plain
from registry.model import Severity
from rewriters.diagnostics import Rank
from rewriters.results import Fix, FixKind, Safety

SEVERITY_STYLES = {
    Severity.RETIRED: BAD,
    Severity.RETIRING_SOON: CAUTION,
    Severity.DEPRECATED: "$text-secondary",
    Severity.ACTIVE: GOOD,
    Severity.UNKNOWN: MUTED,
}
SAFETY_STYLES = {Safety.SAFE: GOOD, Safety.REVIEW: CAUTION, Safety.MANUAL: "$text-accent"}
RANK_NAMES = {Rank.BLOCKER: "Blocker", Rank.DOUBT: "Doubt", Rank.TO_DO: "To-do", Rank.NOTE: "Note"}
RANK_STYLES = {Rank.BLOCKER: BAD, Rank.DOUBT: CAUTION, Rank.TO_DO: SAFETY_STYLES[Safety.MANUAL], Rank.NOTE: MUTED}


def mark(fix: Fix, decision: Decision | None) -> Content:
    if decision is Decision.ACCEPTED:
        return plain("✓", f"bold {GOOD}")
    if decision is Decision.SKIPPED:
        return plain("✗", MUTED)
    return plain("!", f"bold {SAFETY_STYLES[fix.safety]}") if fix.safety is Safety.MANUAL else plain("·", MUTED)


def label(fix: Fix) -> Content:
    return plain("ignore", WHY) if fix.kind is FixKind.IGNORE else plain(fix.safety, SAFETY_STYLES[fix.safety])
