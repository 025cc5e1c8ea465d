"""The scan as SARIF 2.1.0, for code scanning. docs/reports.md describes the choices."""

import gzip
import json
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any
from urllib.parse import quote

from modelbump_tui.reports.ci.alerts import Alert, alerts
from modelbump_tui.reports.ci.quoting import quotes_source
from modelbump_tui.reports.json_report import diagnostic_json
from modelbump_tui.reports.markdown import is_web_address, web_address
from modelbump_tui.reports.scan import Scan
from modelbump_tui.review.stable_ids import digest
from modelbump_tui.text import phrases
from modelbump_tui.text.diagnostics import coded, places
from modelbump_tui.text.places import location
from modelbump_tui.text.printable import printable
from modelbump_tui.version import version
from rewriters.results import Finding, Fix, Plan
from rewriters.source import Edit, Source

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
# GitHub keeps 5,000 results of a run, and refuses an upload of more than 10 MB after gzip.
MOST_RESULTS = 5000
MOST_PACKED_BYTES = 9_500_000
MOST_RELATED = 100
_LONGEST_NAME = 255
_LONGEST_DESCRIPTION = 1000
_LONGEST_MESSAGE = 4000
_IANA_NAMES = {
    "cp1252": "windows-1252",
    "iso8859-1": "iso-8859-1",
    "cp932": "windows-31j",
    "cp949": "ks_c_5601-1987",
    "cp950": "big5",
}
_SKIPS_NAMED = 100

_Json = dict[str, Any]


def sarif_report(scan: Scan) -> str:
    """Pure ASCII, and the same bytes for the same scan."""
    raised = alerts(scan)
    limit = min(len(raised), MOST_RESULTS)
    while True:
        log = {"$schema": _SCHEMA, "version": "2.1.0", "runs": [_run(scan, raised[:limit], len(raised) - limit)]}
        text = json.dumps(log, indent=2) + "\n"
        if not limit or len(text) <= MOST_PACKED_BYTES or len(gzip.compress(text.encode(), 6)) <= MOST_PACKED_BYTES:
            return text
        limit //= 2


def _run(scan: Scan, raised: Sequence[Alert], left_out: int) -> _Json:
    plan = scan.plan
    rules = {_rule_id(alert.finding): _rule(alert.finding) for alert in raised}
    fingerprints = _fingerprints(plan)
    return {
        "tool": {"driver": {"name": "ModelBump", "version": version(), "rules": [rules[id] for id in sorted(rules)]}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": [*_notifications(scan, left_out)]}],
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\r", "\n"],
        "defaultEncoding": "utf-8",
        "artifacts": [
            {"location": _file(path), "encoding": _encoding(source)}
            for path, source in plan.sources.items()
            if source.encoding != "utf-8"
        ],
        "results": [_result(alert, fingerprints[alert.finding.key], scan) for alert in raised],
        "properties": {
            "checkedOn": plan.calendar.today.isoformat(),
            "registryAsOf": plan.registry_as_of.isoformat(),
            "failed": scan.failed,
        },
    }


def _encoding(source: Source) -> str:
    """As IANA spells it."""
    name = re.sub(r"-([lb]e)$", r"\1", source.encoding)
    return _IANA_NAMES.get(name, name)


def _notifications(scan: Scan, left_out: int) -> Iterator[_Json]:
    skipped = scan.plan.skipped
    warnings = [
        *scan.unfinished,
        *filter(None, [scan.data_warning, scan.unread_warning]),
        *([f"{phrases.count(left_out, 'result')} left out, to keep within GitHub's limits."] if left_out else []),
        *scan.ignore_warnings[:_SKIPS_NAMED],
        *(f"{one.path} was not scanned: {one.reason}." for one in skipped[:_SKIPS_NAMED]),
        *([f"{len(skipped) - _SKIPS_NAMED:,} more were not scanned."] if len(skipped) > _SKIPS_NAMED else []),
    ]
    yield from ({"level": "warning", "message": _message(text)} for text in warnings)
    yield {"level": "note", "message": _message(scan.extent)}


def _message(text: str, longest: int = _LONGEST_MESSAGE) -> _Json:
    """In SARIF, braces are placeholders and `[a](b)` is a link."""
    plain = phrases.shortened(printable(text), longest).replace("](", "] (")
    return {"text": plain.replace("{", "{{").replace("}", "}}")}


def _rule_id(finding: Finding) -> str:
    """Without the severity: an alert has to stay the same alert as its date comes nearer."""
    name = finding.registry_id or re.sub(r"[^a-z\d.]+", "-", finding.subject.lower()).strip("-")
    return "/".join(filter(None, (finding.kind, finding.platform, name)))[:_LONGEST_NAME]


def _rule(finding: Finding) -> _Json:
    name = (finding.model_id and finding.registry_id) or finding.subject
    event = {"sdk": "End of support for", "request": "Request rejected by"}.get(finding.kind, "Shutdown of")
    title = f"{event} {name}" + (f" on {finding.platform}" if finding.model_id and finding.platform else "")
    if finding.is_rejected:
        when = "the model is live, and the call fails as it is written"
    elif finding.shutdown:
        when = f"{finding.shutdown}{' at the earliest' * bool(finding.shutdown_is_earliest)}"
    else:
        when = "no date given"
    advice = "Run `modelbump fix` to review the change, or add a `modelbump-ignore` comment to keep the line."
    return {
        "id": _rule_id(finding),
        "shortDescription": _message(title, _LONGEST_NAME),
        "fullDescription": _message(f"{title}: {when}.", _LONGEST_DESCRIPTION),
        "help": _message(advice + (f" Source: {finding.source}" if finding.source else "")),
        **({"helpUri": web_address(finding.source)} if is_web_address(finding.source) else {}),
        "properties": {"tags": ["reliability", "correctness" if finding.is_rejected else "deprecation"]},
    }


def _fingerprints(plan: Plan) -> dict[str, str]:
    """They outlast moved lines, new indentation and the calendar. An env file's context holds no other value."""
    seen: Counter[str] = Counter()
    fingerprints = {}
    for finding in plan.findings:
        # A call and its model's ID can share a line.
        subject = f"request to {finding.subject}" if finding.is_rejected else finding.subject
        mark = digest(finding.path, subject, "".join(finding.context.split()))
        seen[mark] += 1
        fingerprints[finding.key] = f"{mark}:{seen[mark]}"
    return fingerprints


def _result(alert: Alert, fingerprint: str, scan: Scan) -> _Json:
    found, fix, plan = alert.finding, alert.fix, scan.plan
    region = {"startLine": found.line, "startColumn": found.column}
    if alert.end_column:
        region["endColumn"] = alert.end_column
    sentences = alert.sentences
    # A fix is given once, so that a tool which applies them all does not make it twice.
    is_lead = fix is not None and fix.lead.key == found.key
    if fix and fix.edits and not is_lead:
        sentences.insert(1, f"It is fixed together with {fix.lead.place}.")
    related = _related_locations(found)
    fixes = [_fix(fix, plan)] if fix and is_lead and fix.edits and not quotes_source(fix, plan) else []
    return {
        "ruleId": _rule_id(found),
        "level": alert.level,
        "message": _message(" ".join(sentences)),
        "locations": [{"physicalLocation": {"artifactLocation": _file(found.path), "region": region}}],
        **({"relatedLocations": related} if related else {}),
        **({"baselineState": "unchanged" if alert.is_known else "new"} if scan.baseline else {}),
        "partialFingerprints": {"modelbump/v1": fingerprint},
        **({"fixes": fixes} if fixes else {}),
        "properties": {
            "kind": found.kind,
            "severity": found.severity,
            "role": found.role,
            "safety": found.safety,
            "known": alert.is_known,
            "diagnostics": [diagnostic_json(one) for one in found.diagnostics],
            "assumptions": found.assumptions,
        },
    }


def _related_locations(finding: Finding) -> list[_Json]:
    """The places of its diagnostics, the most serious first. The result's own line is its location already."""
    own = location(finding)
    pairs = ((one, place) for one in finding.diagnostics if places(one) for place in one.places if place != own)
    return [
        {
            "id": number,
            "physicalLocation": {"artifactLocation": _file(place.path), "region": {"startLine": place.line}},
            "message": _message(coded(one, where=[])),
        }
        for number, (one, place) in enumerate(islice(pairs, MOST_RELATED), 1)
    ]


def _fix(fix: Fix, plan: Plan) -> _Json:
    said = [f"{phrases.sentence(phrases.fix_action(fix))} ({fix.safety}).", *fix.doubts, *fix.request_changes]
    return {
        "description": _message(" ".join(said)),
        "artifactChanges": [
            {
                "artifactLocation": _file(change.before.path),
                "replacements": [_replacement(edit, change.before) for edit in change.edits],
            }
            for change in plan.changes([fix])
        ],
        "properties": {"safety": fix.safety},
    }


def _replacement(edit: Edit, source: Source) -> _Json:
    ends = (*source.position(edit.start), *source.position(edit.end))
    region = dict(zip(("startLine", "startColumn", "endLine", "endColumn"), ends, strict=True))
    return {"deletedRegion": region, **({"insertedContent": {"text": edit.text}} if edit.text else {})}


def _file(path: str) -> _Json:
    return {"uri": quote(os.fsencode(path)), "uriBaseId": "%SRCROOT%"}
