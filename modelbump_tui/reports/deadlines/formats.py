"""The joined deadlines as text, Markdown and CSV. docs/teams.md describes the columns."""

from collections.abc import Callable

from modelbump_tui.reports.deadlines.joining import Deadline, Overview
from modelbump_tui.reports.lines import hanging, paragraphs, styled, titled
from modelbump_tui.reports.markdown import Section, code, fitted, link, prose, row, table_head
from modelbump_tui.reports.spreadsheet import csv_text
from modelbump_tui.reports.tables import table
from modelbump_tui.text.diagnostics import some
from registry.model import Severity
from rewriters.results import Finding, Safety

SCHEMA_VERSION = 1
_MOST_CLEAN_NAMED = 50
_EARLIEST = "A date with + is the earliest that the provider allows itself."
_TEXT_TITLES = ["Shutdown", "Days", "Repository", "Model or API", "Uses", "Known", "Fixes"]
_MARKDOWN_TITLES = ["Shutdown", "Days left", "Repository", "Model or API", "Replacement", "Uses", "Fixes", "Where"]
_FIELDS: dict[str, Callable[[Deadline], object]] = {
    "repository": lambda one: one.repository,
    "shutdown": lambda one: one.lead.shutdown,
    "days_left": lambda one: one.lead.days_left,
    "severity": lambda one: one.lead.severity,
    "kind": lambda one: one.lead.kind,
    "subject": lambda one: one.lead.title,
    "platform": lambda one: one.lead.platform,
    "replacement": lambda one: " ".join(one.replacements),
    "uses": lambda one: len(one.findings),
    "known": lambda one: one.known,
    "safe": lambda one: one.safeties[Safety.SAFE],
    "review": lambda one: one.safeties[Safety.REVIEW],
    "manual": lambda one: one.safeties[Safety.MANUAL],
    "first_place": lambda one: one.lead.place,
    "shutdown_is_earliest": lambda one: one.lead.shutdown_is_earliest,
    "source": lambda one: one.lead.source,
    "checked_on": lambda one: one.scan.calendar.today,
    "schema_version": lambda _: SCHEMA_VERSION,
}


def deadlines_csv(overview: Overview) -> str:
    return csv_text(list(_FIELDS), ([cell(one) for cell in _FIELDS.values()] for one in overview.deadlines))


def deadlines_text(overview: Overview, width: int | None = None) -> str:
    rows = (
        [
            _day(one.lead),
            _days_left(one.lead),
            one.repository,
            one.lead.title,
            f"{len(one.findings):,}",
            f"{one.known:,}" if one.known else "",
            _fixes(one),
        ]
        for one in overview.deadlines
    )
    return paragraphs(
        table(_TEXT_TITLES, rows, right=(1, 4, 5)),
        titled("May be incomplete", (hanging("  - ", f"{name}: {why}", width) for name, why in overview.warnings)),
        [*(hanging("", text, width) for text in _remarks(overview, str)), styled(overview.extent, bold=True)],
    )


def deadlines_markdown(overview: Overview) -> str:
    sections = [
        Section(None, [_markdown_row(one) for one in overview.deadlines], table_head(_MARKDOWN_TITLES), weight=3),
        Section("May be incomplete", [f"- {code(name)}: {why}" for name, why in overview.warnings]),
    ]
    return fitted(["## ModelBump deadlines", overview.extent], sections, _remarks(overview, code))


def _markdown_row(deadline: Deadline) -> str:
    lead = deadline.lead
    name = code(lead.model_id) if lead.model_id else prose(lead.subject)
    fault = f" {prose(lead.detail)}" if lead.is_rejected else ""
    return row(
        [
            link(_day(lead), lead.source),
            _days_left(lead),
            code(deadline.repository),
            name + fault + (f"<br>{prose(lead.platform)}" if lead.platform else ""),
            some(deadline.replacements, spell=code),
            f"{len(deadline.findings):,}" + (f" ({deadline.known:,} known)" if deadline.known else ""),
            _fixes(deadline),
            some((one.place for one in deadline.findings), 2, code),
        ]
    )


def _day(finding: Finding) -> str:
    if finding.is_rejected:
        return "fails now"
    if finding.shutdown:
        return f"{finding.shutdown}{'+' if finding.shutdown_is_earliest else ''}"
    return "retired" if finding.severity is Severity.RETIRED else "no date"


def _days_left(finding: Finding) -> str:
    return "" if finding.days_left is None else str(finding.days_left)


def _fixes(deadline: Deadline) -> str:
    counts = deadline.safeties
    if len(counts) == 1:
        return deadline.lead.safety or "none"
    return ", ".join(f"{counts[safety]:,} {safety}" for safety in Safety if counts[safety])


def _remarks(overview: Overview, spell: Callable[[str], str]) -> list[str]:
    remarks = [_EARLIEST] if any(one.lead.shutdown_is_earliest for one in overview.deadlines) else []
    clean = overview.clean
    return [*remarks, f"Nothing to fix: {some(clean, _MOST_CLEAN_NAMED, spell)}."] if clean else remarks
