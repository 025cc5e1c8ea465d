"""The scan as Markdown, for a job summary or a comment. It names places and IDs, and never quotes a file."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from modelbump_tui.reports.alerts import Alert, alerts, deadline
from modelbump_tui.reports.markdown import Section, code, fitted, link, old_data_callout, prose, row
from modelbump_tui.reports.markdown_items import diagnostic_items, job_item
from modelbump_tui.reports.scan import Scan
from modelbump_tui.text import phrases
from modelbump_tui.text.diagnostics import must_do, sentence, some, to_check, to_know
from modelbump_tui.work.manual import manual_jobs
from rewriters.results import Fix, Safety

_TITLES = ["Level", "Model or API", "Shutdown", "Replacement", "Fix", "Where"]


def markdown_report(scan: Scan) -> str:
    groups = _groups(scan)
    plan = scan.plan
    fixes = list({alert.fix.id: alert.fix for group in groups for alert in group if alert.fix}.values())
    with_edits = [fix for fix in fixes if fix.safety is not Safety.MANUAL]
    checks = to_check(with_edits)
    opening = ["## ModelBump", *old_data_callout(scan.data_warning), _verdict(scan)]
    sections = [
        Section("Half made", [f"- {prose(warning)}" for warning in scan.unfinished], weight=3),
        Section(None, [_row(group) for group in groups], f"{row(_TITLES)}\n{row(['---'] * len(_TITLES))}", weight=3),
        Section("Must be fixed by hand", [job_item(job, checked=checks) for job in manual_jobs(fixes)], weight=2),
        Section("Must be done with the other fixes", diagnostic_items(must_do(with_edits)), weight=2),
        Section("To check in review", diagnostic_items(checks)),
        Section("What changes", list(_changes(with_edits))),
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
        groups[found.subject, found.platform, found.replacement, found.is_in_use].append(alert)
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
            (fixes or "none") if lead.is_in_use else "not in use",
            some((alert.finding.place for alert in group), spell=code),
        ]
    )


def _changes(fixes: list[Fix]) -> Iterator[str]:
    for move in phrases.distinct_moves(fixes):
        # Two bare dollar signs on a line would be set as mathematics.
        yield f"- {phrases.move_title(move, code)}: {code(phrases.cost_and_tier(move))}"
    request_changes = dict.fromkeys(text for fix in fixes for text in fix.request_changes)
    yield from (f"- {prose(text)}" for text in (*request_changes, *map(sentence, to_know(fixes))))
