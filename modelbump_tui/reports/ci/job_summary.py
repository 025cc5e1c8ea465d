"""The scan as Markdown, for a job summary or a comment. It names places and IDs, and never quotes a file."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from modelbump_tui.reports.ci.alerts import Alert, alerts, deadline
from modelbump_tui.reports.markdown import Section, code, fitted, link, old_data_callout, prose, row, table_head
from modelbump_tui.reports.markdown_items import diagnostic_items, job_item
from modelbump_tui.reports.scan import Scan
from modelbump_tui.text import phrases
from modelbump_tui.text.diagnostics import must_do, sentence, some, to_check, to_know
from modelbump_tui.work.manual import manual_jobs
from rewriters.results import Fix, Safety

_TITLES = ["Level", "Model or API", "Shutdown", "Replacement", "Fix", "Where"]
_REJECTED_TITLES = ["Level", "Model", "Fault", "Fix", "Where"]


def markdown_report(scan: Scan) -> str:
    groups = _groups(scan)
    rejected = [_rejected_row(group) for group in groups if group[0].finding.is_rejected]
    retiring = [_row(group) for group in groups if not group[0].finding.is_rejected]
    plan = scan.plan
    fixes = list({alert.fix.id: alert.fix for group in groups for alert in group if alert.fix}.values())
    with_edits = [fix for fix in fixes if fix.safety is not Safety.MANUAL]
    checks = to_check(with_edits)
    opening = ["## ModelBump", *old_data_callout(scan.data_warning), _verdict(scan)]
    sections = [
        Section("Half made", [f"- {prose(warning)}" for warning in scan.unfinished], weight=3),
        Section("Rejected requests", rejected, table_head(_REJECTED_TITLES), weight=3),
        Section("Retired and retiring" if rejected else None, retiring, table_head(_TITLES), weight=3),
        Section("Must be fixed by hand", [job_item(job, checked=checks) for job in manual_jobs(fixes)], weight=2),
        Section("Must be done with the other fixes", diagnostic_items(must_do(with_edits)), weight=2),
        Section("To check in review", diagnostic_items(checks)),
        Section("What changes", list(_changes(with_edits))),
        Section("Ignores to look at", diagnostic_items(plan.ignore_warnings)),
        Section("Not scanned", [f"- {code(one.path)}: {prose(one.reason)}" for one in plan.skipped]),
    ]
    return fitted(opening, sections, [" ".join([scan.extent, *scan.next_step])])


def _verdict(scan: Scan) -> str:
    if scan.all_clear:
        return scan.all_clear
    uses = Counter(one.severity for one in scan.findings if scan.is_urgent(one) and not one.is_rejected)
    counts = (f"{uses[kind]:,} {title.lower()}" for kind, title in phrases.SEVERITY_TITLES.items() if uses[kind])
    failing = phrases.count(
        scan.rejected_requests, "request is rejected by its model", "requests are rejected by their models"
    )
    sentences = [
        *([f"{failing}."] if scan.rejected_requests else []),
        *([f"In use: {', '.join(counts)}."] if uses else []),
        *scan.against_baseline,
        *([f"**{scan.failure}**"] if scan.failure else []),
    ]
    return " ".join(sentences)


def _groups(scan: Scan) -> list[list[Alert]]:
    groups: dict[tuple[object, ...], list[Alert]] = defaultdict(list)
    for alert in alerts(scan):
        found = alert.finding
        groups[found.title, found.platform, found.replacement, found.is_in_use, alert.is_known].append(alert)
    return list(groups.values())


def _level(alert: Alert) -> str:
    return f"{alert.level}, known" if alert.is_known else alert.level


def _name(alert: Alert) -> str:
    found = alert.finding
    name = code(found.model_id) if found.model_id else prose(found.subject)
    return name + (f"<br>{prose(found.platform)}" if found.platform else "")


def _fixes(group: list[Alert]) -> str:
    safeties = Counter(alert.finding.safety for alert in group)
    return ", ".join(f"{safeties[safety]:,} {safety}" for safety in Safety if safeties[safety]) or "none"


def _rejected_row(group: list[Alert]) -> str:
    lead = group[0].finding
    fault = link(prose(phrases.sentence(lead.detail)), lead.source)
    where = some((alert.finding.place for alert in group), spell=code)
    return row([_level(group[0]), _name(group[0]), fault, _fixes(group), where])


def _row(group: list[Alert]) -> str:
    lead = group[0].finding
    return row(
        [
            _level(group[0]),
            _name(group[0]),
            link(phrases.sentence(deadline(lead)), lead.source),
            code(lead.replacement) if lead.replacement else "none",
            _fixes(group) if lead.is_in_use else "not in use",
            some((alert.finding.place for alert in group), spell=code),
        ]
    )


def _changes(fixes: list[Fix]) -> Iterator[str]:
    for move in phrases.distinct_moves(fixes):
        # Two bare dollar signs on a line would be set as mathematics.
        yield f"- {phrases.move_title(move, code)}: {code(phrases.cost_and_tier(move))}"
    request_changes = dict.fromkeys(text for fix in fixes for text in fix.request_changes)
    yield from (f"- {prose(text)}" for text in (*request_changes, *map(sentence, to_know(fixes))))
