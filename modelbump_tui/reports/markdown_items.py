"""Diagnostics and manual jobs as items of a Markdown list, for the pull request and the job summary."""

from collections.abc import Iterable, Sequence

from modelbump_tui.reports.markdown import code, is_web_address, link, prose
from modelbump_tui.text import phrases
from modelbump_tui.text.diagnostics import message, places, says_as_much
from modelbump_tui.text.places import placed
from modelbump_tui.work.manual import ManualJob
from rewriters.diagnostics import Diagnostic

BULLET, CHECKBOX = "- ", "- [ ] "
_MOST_IN_A_JOB = 40


def diagnostic_items(diagnostics: Iterable[Diagnostic], marker: str = BULLET) -> list[str]:
    return [f"{marker}{placed(prose(message(one)), places(one), code)} {_references(one)}" for one in diagnostics]


def job_item(job: ManualJob, marker: str = BULLET, checked: Sequence[Diagnostic] = ()) -> str:
    """The job's places and models, with every step below. Its checks are folded, less those that `checked` lists."""
    below = [*_items(job, job.steps, marker), *(BULLET + _guide(one) for one in job.guides)]
    if checks := [one for one in job.checks if not any(_covers(said, one) for said in checked)]:
        summary = f"{phrases.count(len(checks), 'thing')} to check as well"
        below += [
            "",
            f"<details><summary>{summary}</summary>",
            "",
            *_items(job, checks, BULLET),
            "",
            "</details>",
            "",
        ]
    return "\n".join([marker + job.heading(code, prose) + _date(job), *(f"  {line}".rstrip() for line in below)])


def _covers(said: Diagnostic, other: Diagnostic) -> bool:
    return says_as_much(said, other) and set(other.places) <= set(said.places)


def _items(job: ManualJob, diagnostics: list[Diagnostic], marker: str) -> list[str]:
    guides = {one.source for one in job.guides}
    items = [
        f"{marker}{job.item(one, code, prose)} {_references(one, with_source=one.source not in guides)}"
        for one in diagnostics[:_MOST_IN_A_JOB]
    ]
    rest = len(diagnostics) - len(items)
    return [*items, f"{BULLET}And {rest:,} more: `modelbump scan` lists them."] if rest else items


def _guide(guide: Diagnostic) -> str:
    return link("Migration guide", guide.source) if is_web_address(guide.source) else prose(guide.message)


def _date(job: ManualJob) -> str:
    """The first of its shutdown dates, linked to its source."""
    dated = [finding for finding in job.findings if finding.shutdown]
    first = min(dated, key=lambda finding: finding.days_left or 0, default=job.findings[0])
    prefix = "first shutdown " if len({finding.shutdown for finding in dated}) > 1 else ""
    return f" ({prefix}{link(str(first.shutdown or 'source'), first.source)})" if first.shutdown or first.source else ""


def _references(diagnostic: Diagnostic, *, with_source: bool = True) -> str:
    source = f", {link('source', diagnostic.source)}" if with_source and is_web_address(diagnostic.source) else ""
    return f"({code(diagnostic.code)}{source})"
