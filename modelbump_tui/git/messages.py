"""Commit messages. They name places and IDs, and never quote a file."""

import textwrap
from collections.abc import Iterable, Sequence

from modelbump_tui.text import phrases
from modelbump_tui.text.diagnostics import coded, must_do, sentence, some, to_check, to_know
from modelbump_tui.text.links import without_backlink
from modelbump_tui.text.printable import printable
from registry.model import Calendar, Model, Severity
from rewriters.results import Finding, Fix, FixKind, Move

_WIDTH = 72
_LONGEST_SUBJECT = 72
_IDS_IGNORED = 2
_PLACES = {FixKind.TEST: "tests", FixKind.DOCS: "comments and docs"}


def subject(fixes: Sequence[Fix]) -> str:
    """The fixes are all of one kind, and are all repairs or none is."""
    kind, moves = fixes[0].kind, phrases.distinct_moves(fixes)
    if kind is FixKind.IGNORE:
        findings = [finding for fix in fixes for finding in fix.findings]
        names = some((finding.subject for finding in findings), _IDS_IGNORED)
        if all(finding.is_rejected for finding in findings):
            return printable(f"Ignore {phrases.rejected_count(len(fixes))} to {names}")
        return printable(f"Ignore {phrases.count(len(findings), 'use')} of {names}")
    if fixes[0].is_a_repair:
        return printable(phrases.repair_title(fixes, _LONGEST_SUBJECT))
    if kind in _PLACES:
        return printable(f"Name {moves[0].new_id if len(moves) == 1 else 'the new models'} in {_PLACES[kind]}")
    if not moves:
        return printable(f"Port the code that uses {fixes[0].lead.subject}")
    return printable(phrases.replacement_title(moves, _LONGEST_SUBJECT))


def body(fixes: Sequence[Fix], calendar: Calendar) -> str:
    """Why the commit is made, then what it asks of a person, then the details."""
    kind = fixes[0].kind
    moves = phrases.distinct_moves(fixes) if kind is FixKind.MODEL else []
    sections = [
        *_reasons(fixes, calendar),
        _list("Must be done", map(coded, must_do(fixes))),
        _list("To check", map(coded, to_check(fixes))),
        _list("Request changes", (text for fix in fixes for text in fix.request_changes)),
        _list("Notes" if kind is FixKind.IGNORE else "What behaves differently", map(sentence, to_know(fixes))),
        *(_figures(move, is_alone=len(moves) == 1) for move in moves),
        "\n".join(dict.fromkeys(_source(one.source) for one in _repaired(fixes) if one.source)),
    ]
    return "\n\n".join(section for section in sections if section)


def own_edits(paths: Sequence[str]) -> tuple[str, str]:
    """The subject and body for what the user changed in an editor."""
    what = printable(paths[0]) if len(paths) == 1 else phrases.count(len(paths), "file")
    return f"Edit {what} by hand", _list("Changed in an editor while reviewing the model updates", paths)


def _reasons(fixes: Sequence[Fix], calendar: Calendar) -> list[str]:
    kind = fixes[0].kind
    if kind is FixKind.IGNORE:
        kept = (f"{finding.place}: {finding.title}" for fix in fixes for finding in fix.findings)
        return [_list("These stay as they are, and ModelBump no longer reports them", kept)]
    if repaired := _repaired(fixes):
        faults = (f"{finding.place}: {finding.title}" for finding in repaired)
        return [_list("The model is live and stays, and each of these requests failed on it", faults)]
    if kind in _PLACES:
        return [
            _list(
                f"These {_PLACES[kind]} still named a model that has moved",
                map(phrases.move_title, phrases.distinct_moves(fixes)),
            )
        ]
    return [
        _wrap(f"{move.old_id} {_fate(move.old, calendar)}. Its replacement is {move.new_id} ({move.basis}).")
        for move in phrases.distinct_moves(fixes)
    ]


def _repaired(fixes: Sequence[Fix]) -> list[Finding]:
    return [finding for fix in fixes if fix.is_a_repair for finding in fix.findings]


def _figures(move: Move, *, is_alone: bool) -> str:
    lines = [
        *([] if is_alone else [printable(phrases.move_title(move))]),
        f"Price per million tokens: {phrases.price_change(move).removeprefix('price ')}",
        f"Context size: {phrases.context_change(move).replace('context', '').strip()}",
    ]
    if tier := phrases.tier_change(move):
        lines.append(f"Tier: {tier}")
    if move.old.source:
        lines.append(_source(move.old.source))
    return "\n".join(lines)


def _fate(model: Model, calendar: Calendar) -> str:
    """With a date, not a count of days: a commit is read long after it is made."""
    retired = model.severity(calendar) is Severity.RETIRED
    if model.shutdown is None:
        fate = "has been shut down" if retired else "is deprecated, with no shutdown date yet"
    elif model.shutdown_is_earliest:
        fate = f"may be shut down from {model.shutdown}"
    else:
        fate = f"{'was shut' if retired else 'shuts'} down on {model.shutdown}"
    return fate + (", after which another model answers under its ID" if model.still_answers else "")


def _list(title: str, items: Iterable[str]) -> str:
    bullets = [_wrap(item, "- ") for item in dict.fromkeys(items)]
    return "\n".join([f"{title}:", *bullets]) if bullets else ""


def _wrap(text: str, bullet: str = "") -> str:
    return textwrap.fill(
        printable(text),
        _WIDTH,
        initial_indent=bullet,
        subsequent_indent=" " * len(bullet),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _source(url: str) -> str:
    return printable(f"Source: {without_backlink(url)}")
