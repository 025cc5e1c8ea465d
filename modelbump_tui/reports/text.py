"""The scan for a person: rejected requests, then uses by severity and model, and the rest as a count."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from modelbump_tui.reports.lines import hanging, old_data, paragraphs, skipped_files, styled, titled
from modelbump_tui.reports.scan import Scan
from modelbump_tui.reports.text_diagnostics import DiagnosticLister
from modelbump_tui.text import phrases
from modelbump_tui.text.diagnostics import EXPLAIN_HINT
from modelbump_tui.text.printable import printable
from registry.model import Confidence, Severity
from rewriters.results import Finding, Move, Plan, Role, Safety

_SEVERITY_COLOURS = {Severity.RETIRED: "red", Severity.RETIRING_SOON: "yellow", Severity.DEPRECATED: "cyan"}
_SAFETY_COLOURS = {Safety.SAFE: "green", Safety.REVIEW: "yellow", Safety.MANUAL: "magenta"}
_ROLE_PLACES = {
    Role.CONDITION: "in conditions",
    Role.CATALOG: "in tables and lists",
    Role.TEST: "in tests",
    Role.PROSE: "in comments and messages",
    Role.MENTION: "with no sign of use",
}

_Moves = dict[tuple[str, int, int], Move]


def text_report(scan: Scan) -> str:
    findings = scan.findings
    listed = [finding for finding in findings if scan.list_all or scan.is_urgent(finding)]
    unlisted = [] if scan.list_all else [finding for finding in findings if not scan.is_urgent(finding)]
    moves, lister = _moves_by_place(scan.plan), DiagnosticLister(scan.width)
    uses = [finding for finding in listed if not finding.is_rejected]
    return paragraphs(
        [styled(scan.all_clear, "yellow" if scan.is_in_doubt else "green", bold=True)] if scan.all_clear else [],
        *_rejected_blocks(scan, lister),
        *(block for severity in Severity for block in _severity_blocks(severity, uses, moves, scan, lister)),
        _rest(unlisted),
        skipped_files(scan.plan),
        titled("Ignores to look at", (hanging("  - ", warning, scan.width) for warning in scan.ignore_warnings)),
        titled("Half made", (hanging("  - ", warning, scan.width) for warning in scan.unfinished)),
        _closing(scan, has_codes=any(finding.diagnostics for finding in listed)),
    )


def _moves_by_place(plan: Plan) -> _Moves:
    return {
        (finding.path, finding.line, finding.column): move
        for fix in plan.fixes
        for finding in fix.findings
        if finding.model_id  # a notice has its own date, even where a model's fix covers it
        for move in fix.moves
        if (move.old.platform, move.old.id) == (finding.platform, finding.registry_id) or len(fix.moves) == 1
    }


def _rejected_blocks(scan: Scan, lister: DiagnosticLister) -> Iterator[list[str]]:
    if not scan.rejected_requests:
        return
    failing = phrases.count(scan.rejected_requests, "call fails", "calls fail")
    yield [f"{styled(phrases.REJECTED_TITLE, 'red', bold=True)}  {failing} already"]
    changes = {finding.key: fix.request_changes for fix in scan.plan.fixes for finding in fix.findings}
    groups: dict[tuple[str, str | None], list[Finding]] = defaultdict(list)
    for finding in (finding for finding in scan.findings if finding.is_rejected):
        groups[finding.title, finding.platform].append(finding)
    for group in groups.values():
        lead = group[0]
        repairs = dict.fromkeys(text for finding in group for text in changes.get(finding.key, ()))
        yield [
            _title_line(lead.title, lead),
            *(hanging(f"  {styled('Repair:', dim=True)} ", text, scan.width) for text in repairs),
            *([f"  {styled(f'Source: {lead.source}', dim=True)}"] if lead.source else []),
            *_rows(group, scan),
            *lister.lines(group),
        ]


def _severity_blocks(
    severity: Severity, listed: list[Finding], moves: _Moves, scan: Scan, lister: DiagnosticLister
) -> Iterator[list[str]]:
    findings = [finding for finding in listed if finding.severity is severity]
    if not findings:
        return
    uses = sum(finding.is_in_use for finding in findings)
    others = f", {len(findings) - uses:,} not in use" if uses < len(findings) else ""
    title = styled(phrases.SEVERITY_TITLES[severity], _SEVERITY_COLOURS.get(severity), bold=True)
    yield [f"{title}  {phrases.count(uses, 'use')}{others}"]
    groups: dict[tuple[str, str | None, str | None], list[Finding]] = defaultdict(list)
    for finding in sorted(findings, key=_urgency):
        groups[finding.subject, finding.platform, finding.replacement].append(finding)
    for group in groups.values():
        places = ((finding.path, finding.line, finding.column) for finding in group)
        move = next((moves[place] for place in places if place in moves), None)
        yield [*_heading(group[0], move, scan), *_rows(group, scan), *lister.lines(group)]


def _urgency(finding: Finding) -> tuple[bool, bool, int, str]:
    return not finding.is_in_use, finding.days_left is None, finding.days_left or 0, finding.subject


def _heading(lead: Finding, move: Move | None, scan: Scan) -> list[str]:
    title = f"{lead.subject} → {lead.replacement}" if lead.replacement else lead.subject
    if move:
        deadline = phrases.model_deadline(move.old, lead.severity, scan.plan.calendar.today)
    else:
        deadline = phrases.finding_deadline(lead)
    dated = [phrases.sentence(deadline), *([lead.shutdown.isoformat()] if lead.shutdown else [])]
    facts = [" · ".join(dated)]
    if move and move.new_id:
        price = phrases.cost_and_tier(move).removeprefix("price ")
        facts += [f"Target: {move.basis}", *hanging("Price: ", price, scan.width and scan.width - 2).splitlines()]
    if lead.source:
        doubt = "" if lead.confidence in (None, Confidence.CONFIRMED) else f" ({lead.confidence})"
        facts.append(f"Source: {lead.source}{doubt}")
    return [_title_line(title, lead), *(f"  {styled(fact, dim=True)}" for fact in facts)]


def _title_line(title: str, lead: Finding) -> str:
    platform = printable(f"  ({lead.platform})") if lead.platform else ""
    return f"  {styled(title, bold=True)}{platform}"


def _rows(group: list[Finding], scan: Scan) -> Iterator[str]:
    places = [printable(f"{finding.place}:{finding.column}") for finding in group]
    labels = [_label(finding) for finding in group]
    place_width, label_width = max(map(len, places)), max(map(len, labels))
    for finding, place, label in zip(group, places, labels, strict=True):
        colour = _SAFETY_COLOURS[finding.safety] if finding.safety else None
        context = printable(finding.context.strip())
        marks = f"{styled(label.ljust(label_width), colour)}  {_standing(finding, scan)}"
        yield f"    {place:{place_width}}  {marks}{context}"


def _standing(finding: Finding, scan: Scan) -> str:
    if not scan.baseline:
        return ""
    if scan.is_known(finding):
        return f"{styled('known', dim=True)}  "
    return f"{styled('new  ', 'red', bold=True)}  " if scan.is_urgent(finding) else " " * len("known  ")


def _label(finding: Finding) -> str:
    if finding.role is Role.USE:
        return finding.safety or finding.role
    return f"{finding.role}, {finding.safety}" if finding.safety else finding.role


def _rest(findings: list[Finding]) -> list[str]:
    if not findings:
        return []
    uses = Counter(finding.severity for finding in findings if finding.is_in_use)
    roles = Counter(finding.role for finding in findings if not finding.is_in_use)
    parts = [
        phrases.count(uses[kind], f"use of an {kind} model", f"uses of {kind} models")
        for kind in Severity
        if uses[kind]
    ]
    parts += [f"{roles[role]:,} {place}" for role, place in _ROLE_PLACES.items() if roles[role]]
    return [f"Also found: {', '.join(parts)}. --all lists them."]


def _closing(scan: Scan, *, has_codes: bool) -> list[str]:
    failure = [styled(scan.failure, "red")] if scan.failure else []
    return [
        scan.extent,
        *old_data(scan.data_warning),
        *scan.against_baseline,
        *scan.next_step,
        *([EXPLAIN_HINT] if has_codes else []),
        *failure,
    ]
