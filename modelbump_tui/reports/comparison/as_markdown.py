"""A comparison's section of the pull request text. It holds no prompt, no answer, and nothing that a server said."""

import re

from modelbump_tui.reports.markdown import code, prose, row, table_head
from modelbump_tui.reports.pull_request import NOT_COMPARED, NOT_VERIFIED
from modelbump_tui.text import comparing, phrases
from rewriters.verify.compare.result import Comparison, Table

_START, _END = "<!-- modelbump compare -->", "<!-- /modelbump compare -->"
_SECTION = re.compile(rf"{_START}(?:(?!{_START}).)*?{_END}(\r?\n)?", re.S)
_NOT_JUDGED = "The new models' answers were measured, as above. Their quality was not judged."
# The rest of a text may be near its size limit already.
_MOST_TABLES = _MOST_REASONS = 5


def comparison_markdown(result: Comparison) -> str:
    where = "" if result.is_at_the_providers else f", at a server that was named by {code('--base-url')}"
    how = f"{code('modelbump compare')} replayed recorded requests, in {phrases.count(result.runs, 'run')}{where}."
    parts = [" ".join([f"**{comparing.headline(result)}**", how, *comparing.unfinished(result)])]
    parts += (part for one in result.tables[:_MOST_TABLES] for part in _table(one))
    if more := len(result.tables[_MOST_TABLES:]):
        parts.append(f"And {phrases.count(more, 'more pair')} of models, left out to keep within the size limit.")
    notes = [f"- {verdict}: {comparing.MEANINGS[verdict].lower()}." for verdict in result.verdicts]
    reasons = comparing.skipped(result.skipped)
    notes += (f"- Skipped {prose(one)}" for one in reasons[:_MOST_REASONS])
    if more := sum(list(result.skipped.values())[_MOST_REASONS:]):
        notes.append(f"- Skipped {more:,} more, for other reasons.")
    parts += ["\n".join(notes), comparing.HOW_TO_READ if result.requests else ""]
    return "\n\n".join(filter(None, [_START, "### Old and new answers", *parts, _END])) + "\n"


def with_section(text: str, section: str) -> str:
    """In place of an earlier one, or else before the list of what was not verified, or else at the end."""
    newline = "\r\n" if "\r\n" in text else "\n"
    section = section.replace("\n", newline)
    text = text.replace(NOT_COMPARED, _NOT_JUDGED)
    if earlier := _SECTION.search(text):
        return text[: earlier.start()] + section + text[earlier.end() :]
    if heading := re.search(rf"(?m)^{NOT_VERIFIED}\r?$", text):
        return text[: heading.start()] + section + newline + text[heading.start() :]
    return (text.rstrip("\r\n") + 2 * newline if text.strip() else "") + section


def _table(table: Table) -> list[str]:
    head = table_head(
        [phrases.count(table.requests, "request"), code(table.move.old.shown), code(table.move.new.shown)]
    )
    figures = "\n".join([head, *(row(list(one)) for one in comparing.rows(table))])
    return [figures, " ".join(map(prose, comparing.remarks(table)))]
