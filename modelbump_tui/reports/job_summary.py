"""The scan as Markdown, for a job summary or a comment. It names places and IDs, and never quotes a file."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from modelbump_tui.reports.alerts import Alert, alerts, deadline
from modelbump_tui.reports.markdown import Section, code, fitted, link, old_data_callout, prose, row
from modelbump_tui.reports.scan import Scan, is_in_use
from modelbump_tui.text import phrases
from modelbump_tui.text.diagnostics import some
from rewriters.results import Safety

_TITLES = ["Level", "Model or API", "Shutdown", "Replacement", "Fix", "Where"]
_NOTES_EACH = 8


def markdown_report(scan: Scan) -> str:
    groups = _groups(scan)
    plan = scan.plan
    opening = ["## ModelBump", *old_data_callout(scan.data_warning), _verdict(scan)]
    sections = [
        Section(None, [_row(group) for group in groups], f"{row(_TITLES)}\n{row(['---'] * len(_TITLES))}", weight=3),
        Section("What to know", [text for group in groups if (text := "\n".join(_notes(group)))]),
        Section("Not scanned", [f"- {code(one.path)}: {prose(one.reason)}" for one in plan.skipped]),
    ]
    return fitted(opening, sections, [" ".join([scan.extent, *scan.next_step])])


def _verdict(scan: Scan) -> str:
    uses = Counter(finding.severity for finding in scan.findings if scan.is_urgent(finding))
    counts = (f"{uses[kind]:,} {title.lower()}" for kind, title in phrases.SEVERITY_TITLES.items() if uses[kind])
    return scan.all_clear or f"In use: {', '.join(counts)}." + (f" **{scan.failure}**" if scan.failure else "")


def _groups(scan: Scan) -> list[list[Alert]]:
    groups: dict[tuple[object, ...], list[Alert]] = defaultdict(list)
    for alert in alerts(scan):
        found = alert.finding
        groups[found.subject, found.platform, found.replacement, is_in_use(found)].append(alert)
    return list(groups.values())


def _name(alert: Alert) -> str:
    found = alert.finding
    return code(found.model_id) if found.model_id else prose(found.subject)


def _row(group: list[Alert]) -> str:
    lead = group[0].finding
    safeties = Counter(alert.finding.safety for alert in group)
    fixes = ", ".join(f"{safeties[safety]:,} {safety}" for safety in Safety if safeties[safety])
    return row(
        [
            group[0].level,
            _name(group[0]) + (f"<br>{prose(lead.platform)}" if lead.platform else ""),
            link(phrases.sentence(deadline(lead)), lead.source),
            code(lead.replacement) if lead.replacement else "none",
            (fixes or "none") if is_in_use(lead) else "not in use",
            some((alert.finding.place for alert in group), spell=code),
        ]
    )


def _notes(group: list[Alert]) -> Iterator[str]:
    fixes = list({alert.fix.id: alert.fix for alert in group if alert.fix}.values())
    lead = group[0].finding
    moves = (move for fix in fixes for move in fix.moves if move.new_id and move.old_id == lead.model_id)
    costs = dict.fromkeys(phrases.sentence(phrases.cost_and_tier(move)) for move in moves)
    notes = list(
        dict.fromkeys(text for fix in fixes for text in (*fix.doubts, *fix.request_changes, *fix.notes, *fix.by_hand))
    )
    if costs or notes:
        yield f"- {_name(group[0])}"
        # Two bare dollar signs on a line would be set as mathematics.
        yield from (f"  - {code(cost)}" for cost in costs)
        yield from (f"  - {prose(note)}" for note in notes[:_NOTES_EACH])
    if len(notes) > _NOTES_EACH:
        yield f"  - And {len(notes) - _NOTES_EACH:,} more: `modelbump scan` lists them."
