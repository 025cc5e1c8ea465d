"""The pull request's title and text: all that a reviewer needs. It names places and IDs, and never quotes a file."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from modelbump_tui.apply.by_hand import manual_fixes, manual_item
from modelbump_tui.config.model_data import data_age_warning
from modelbump_tui.git.outcome import Check, Draft
from modelbump_tui.reports.markdown import Section, code, fitted, link, old_data_callout, prose, row
from modelbump_tui.system.processes import without_credentials
from modelbump_tui.text import phrases
from modelbump_tui.text.diagnostics import doubts_by_place, some
from modelbump_tui.text.printable import printable
from registry.compare import compare
from registry.model import Confidence, Severity
from rewriters.results import Fix, FixKind, Move, Plan

_LONGEST_TITLE = 120
_DOUBTS_IN_VIEW = 4
_DOUBTS_FOLDED = 40
_PLACES_TO_VISIT = 25
_VALUE = r"""(?:"[^"]*"|'[^']*'|\S)+"""
_SECRET = re.compile(rf"(\b[A-Z_][A-Z\d_]*=|(?i:(?<!\S)--?[\w-]*(?:key|token|secret|password)[= ])){_VALUE}")
_GUIDE = re.compile(r"([A-Z][a-z ]+): (https://\S+)")  # as the bundled notices end
_OTHER_KINDS = {
    FixKind.TEST: "Tests name the new models",
    FixKind.DOCS: "Comments and docs name the new models",
    FixKind.IGNORE: "Kept on purpose, and ignored by ModelBump from now on",
}

_Moves = list[tuple[Move, list[str]]]  # each with the files that it changes


def title(draft: Draft) -> str:
    pairs = list(dict.fromkeys((move.old.id, _new_name(move)) for move, _ in _moves(draft)))
    if not pairs:
        return "Update the uses of retiring models"
    named = printable("Replace " + ", and ".join(f"{old} with {new}" for old, new in pairs))
    if len(pairs) <= 2 and len(named) <= _LONGEST_TITLE:
        return named
    return f"Replace {phrases.count(len({old for old, _ in pairs}), 'retired or retiring model')}"


def pull_request(plan: Plan, draft: Draft, check: Check | None = None) -> str:
    moves = _moves(draft)
    fixes = [fix for fix in draft.fixes if fix.kind is FixKind.MODEL]
    sections = [
        _table(moves, plan),
        Section("Request changes", _bullets(text for fix in fixes for text in fix.request_changes)),
        Section("What behaves differently", [*_warnings(moves), *_bullets(t for fix in fixes for t in fix.notes)]),
        Section("To check in review", [_doubts(*group) for group in doubts_by_place(draft.fixes)]),
        Section("Also in this branch", list(_other_changes(draft))),
        Section("Left to do by hand", [f"- [ ] {item}" for item in _checklist(plan, draft)], weight=3),
    ]
    closing = [
        *(["### Check", check_sentence(check)] if check else []),
        "### Not verified",
        "\n".join(f"- {item}" for item in _unverified(plan, check)),
        f"Made by ModelBump on {plan.calendar.today}, with model data from {plan.registry_as_of}.",
    ]
    callout = old_data_callout(data_age_warning(plan.registry_as_of, plan.calendar.today))
    return fitted([_opening(moves, draft, plan, check), *callout], sections, closing)


def check_sentence(check: Check) -> str:
    command = code(_SECRET.sub(r"\1…", without_credentials(check.command)))
    if check.status is None:
        return f"{command} **did not finish**."
    where = "in a fresh checkout of this branch" if check.in_worktree else "on this branch"
    local = ", with uncommitted changes that are not part of it" if check.with_local_changes else ""
    return f"{command} **{phrases.check_verdict(check.status)}** {where}{local}."


def _moves(draft: Draft) -> _Moves:
    """One for each old and new model, however many ways they are spelled."""
    found: dict[tuple[str, str, str], tuple[Move, list[str]]] = {}
    for commit in draft.commits:
        for fix in (fix for fix in commit.fixes if fix.kind is FixKind.MODEL):
            for move in (move for move in fix.moves if move.new_id):
                _, paths = found.setdefault((move.old.platform, move.old.id, _new_name(move)), (move, []))
                paths += (path for path in fix.paths if path in commit.paths)
    return list(found.values())


def _new_name(move: Move) -> str:
    return move.new.id if move.new else move.new_id or ""


def _opening(moves: _Moves, draft: Draft, plan: Plan, check: Check | None) -> str:
    models = {move.old for move, _ in moves}
    files = phrases.count(len({path for commit in draft.commits for path in commit.paths}), "file")
    if models:
        sentences = [f"This replaces {phrases.count(len(models), 'retired or retiring model')} in {files}."]
    else:
        sentences = [f"This changes {files} after a review of retired and retiring models."]
    gone = [model for model in models if model.severity(plan.calendar) is Severity.RETIRED]
    if gone:
        sentences.append(f"**{phrases.count(len(gone), 'has', 'have')} already been shut down.**")
    if dates := [model.shutdown for model in models if model.shutdown and model not in gone]:
        sentences.append(f"The next shutdown date is {min(dates)}.")
    if check and not check.passed:
        sentences.append("**The check did not pass**: see below.")
    return " ".join(sentences)


def _table(moves: _Moves, plan: Plan) -> Section:
    titles = ["Old model", "New model", "Shutdown", "Price per million tokens", "Context", "Tier", "Files"]
    rows = [
        [
            f"{code(move.old_id)}<br>{prose(move.old.platform)}",
            f"{code(move.new_id or '')}<br>{prose(move.basis)}",
            _shutdown(move, plan),
            phrases.price_change(move).removeprefix("price ").replace(" · ", "<br>"),
            phrases.context_change(move).replace("context", "").strip(),
            phrases.tier_change(move) or phrases.UNKNOWN,
            some(sorted(paths), spell=code),
        ]
        for move, paths in moves
    ]
    return Section(None, [row(cells) for cells in rows], f"{row(titles)}\n{row(['---'] * len(titles))}", weight=2)


def _shutdown(move: Move, plan: Plan) -> str:
    old = move.old
    is_gone = old.severity(plan.calendar) is Severity.RETIRED
    remarks = [
        *(["at the earliest"] if old.shutdown_is_earliest else ["passed"] if is_gone else []),
        *([old.confidence.value] if old.confidence is not Confidence.CONFIRMED else []),
    ]
    date = str(old.shutdown or ("date unknown" if is_gone else "no date yet"))
    return link(date, old.source) + (f" ({', '.join(remarks)})" if remarks else "")


def _bullets(sentences: Iterable[str]) -> list[str]:
    return [f"- {prose(text)}" for text in dict.fromkeys(sentences)]


def _warnings(moves: _Moves) -> Iterator[str]:
    for move, _ in moves:
        if warnings := compare(move.old, move.new).warnings if move.new else ():
            yield f"- {code(move.old_id)} → {code(move.new_id or '')}: {prose(' '.join(warnings))}"


def _doubts(places: Sequence[str], doubts: list[str]) -> str:
    where = some(places, spell=code)
    if len(doubts) == 1:
        return f"- {where}: {prose(doubts[0])}"
    lines = [f"  - {prose(doubt)}" for doubt in doubts]
    shown, rest = lines[:_DOUBTS_IN_VIEW], lines[_DOUBTS_IN_VIEW:]
    if len(rest) > 1:
        cut = len(rest) - _DOUBTS_FOLDED
        folded = [*rest[:_DOUBTS_FOLDED], *([f"  - And {cut:,} more: `modelbump scan` lists them."] if cut > 0 else [])]
        rest = ["", f"  <details><summary>{len(rest):,} more</summary>", "", *folded, "", "  </details>", ""]
    return "\n".join([f"- {where}:", *shown, *rest])


def _other_changes(draft: Draft) -> Iterator[str]:
    for commit in draft.commits:
        if not commit.fixes:
            yield f"- Edited by hand during the review: {some(commit.paths, spell=code)}."
        elif (kind := commit.fixes[0].kind) is FixKind.IGNORE:
            kept = (f"{finding.subject} at {finding.place}" for fix in commit.fixes for finding in fix.findings)
            yield f"- {_OTHER_KINDS[kind]}: {some(kept, spell=prose)}."
            yield from (f"  {line}" for line in _bullets(note for fix in commit.fixes for note in fix.notes))
        elif kind in _OTHER_KINDS:
            yield f"- {_OTHER_KINDS[kind]}: {some(commit.paths, spell=code)}."


def _checklist(plan: Plan, draft: Draft) -> Iterator[str]:
    manual = {manual_item(fix): fix for fix in manual_fixes(plan)}
    yield from (prose(item) for item in dict.fromkeys(item for item in draft.by_hand if item not in manual))
    yield from _manual_items(manual.values())
    yield from dict.fromkeys(
        f"{code(fix.lead.place)}: {prose(phrases.fix_action(fix))}. Held back, since {prose(reason)}."
        for fix, reason in draft.held
    )
    places: dict[str, list[str]] = defaultdict(list)
    for fix in draft.left_out:
        places[phrases.fix_action(fix)].append(fix.lead.place)
    for action, where in places.items():
        yield f"{some(where, _PLACES_TO_VISIT, code)}: {prose(action)}. It was not accepted for this branch."


def _manual_items(fixes: Iterable[Fix]) -> Iterator[str]:
    """Fixes that need the same work share an item."""
    places: dict[str, list[str]] = defaultdict(list)
    for fix in fixes:
        lead = fix.lead
        date = f" ({link(str(lead.shutdown or 'source'), lead.source)})" if lead.shutdown or lead.source else ""
        advice = " ".join(map(_advice, dict.fromkeys((*fix.doubts, *fix.by_hand))))
        subject = code(lead.subject) if lead.model_id else prose(lead.subject)
        places[f"{subject}{date}. {advice}".strip()] += (finding.place for finding in fix.findings)
    return (f"{some(where, _PLACES_TO_VISIT, code)}: {item}" for item, where in places.items())


def _advice(sentence: str) -> str:
    guide = _GUIDE.fullmatch(sentence)
    return f"{link(guide[1], guide[2])}." if guide else prose(sentence)


def _unverified(plan: Plan, check: Check | None) -> Iterator[str]:
    yield "No model was called. The quality, speed and real cost of the new models' answers were not compared."
    if not check:
        yield "The project's tests were not run."
    yield "Models that are set outside this repository, such as in deployed settings or a database, were not seen."
    if plan.skipped:
        names = some((skipped.path for skipped in plan.skipped), 3, code)
        yield f"{phrases.count(len(plan.skipped), 'file')} could not be scanned: {names}."
