"""Run the engine on files written for one test."""

from dataclasses import replace
from datetime import date

from registry.model import Calendar
from rewriters.engine import survey
from rewriters.options import Options

TODAY = date(2026, 12, 25)


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def plan_of(folder, files=None, to=None, **options):
    write(folder, files or {})
    return survey([folder], Options(Calendar(TODAY), targets=to or {}, **options))


def without_repairs(plan):
    """Leave out the requests that a live model rejects, and their fixes."""
    findings = tuple(finding for finding in plan.findings if finding.kind != "request")
    return replace(plan, findings=findings, fixes=tuple(fix for fix in plan.fixes if fix.lead.kind != "request"))


def rewritten(plan):
    """The files that change when every fix with an edit is accepted."""
    return {change.after.path: change.after.data for change in plan.changes(plan.fixes)}
