"""The pull request's title and text: all that a reviewer needs. It names places and IDs, and never quotes a file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from modelbump_tui.config.model_data import data_age_warning
from modelbump_tui.git.outcome import Check, Draft, Verified
from modelbump_tui.reports.markdown import Section, code, fitted, link, old_data_callout, prose, row, table_head
from modelbump_tui.reports.markdown_items import CHECKBOX, diagnostic_items, job_item
from modelbump_tui.text import phrases
from modelbump_tui.text.diagnostics import doubt_codes, sentence, some, to_check, to_know
from modelbump_tui.text.places import location, place_list
from modelbump_tui.text.printable import printable
from registry.compare import compare
from registry.model import Confidence, Severity
from rewriters.diagnostics import Assumption
from rewriters.diagnostics.explanations import explain_assumption
from rewriters.diagnostics.wording import listed
from rewriters.masking.masks import masked_command
from rewriters.results import Fix, FixKind, Move, Plan, Safety

NOT_VERIFIED = "### Not verified"
NOT_COMPARED = "No model was called. The quality, speed and real cost of the new models' answers were not compared."
_USUAL_TITLE = 120
_LONGEST_TITLE = 250  # GitHub and GitLab refuse one that is much longer
_EXPLAIN_HINT = "`modelbump explain CODE` says more about the code after each item."
_OTHER_KINDS = {
    FixKind.TEST: "Tests name the new models",
    FixKind.DOCS: "Comments and docs name the new models",
    FixKind.IGNORE: "Kept on purpose, and ignored by ModelBump from now on",
}

_MOST_UNREAD = 20


@dataclass
class _Row:
    """One old and one new model."""

    spellings: list[Move]  # every way that the repository writes them
    paths: list[str]  # the files that change

    @property
    def move(self) -> Move:
        return self.spellings[0]


def title(draft: Draft) -> str:
    moves, repairs = [one.move for one in _rows(draft)], _repairs(draft)
    if moves:
        ending = f", and repair {phrases.rejected_count(len(repairs))}" if repairs else ""
        text = phrases.replacement_title(moves, _USUAL_TITLE - len(ending)) + ending
    elif repairs:
        text = phrases.repair_title(repairs, _USUAL_TITLE)
    elif ported := _ported(draft):
        text = f"Port the code that uses {ported}"
    elif _is_about_requests(draft):
        text = f"Ignore {phrases.rejected_count(len(draft.fixes))}"
    else:
        text = "Update the uses of retiring models"
    return phrases.shortened(printable(text), _LONGEST_TITLE)


def pull_request(plan: Plan, draft: Draft, check: Check | None = None, verified: Verified | None = None) -> str:
    rows = _rows(draft)
    fixes = [fix for fix in draft.fixes if fix.kind is FixKind.MODEL]
    steps = [*diagnostic_items(draft.work.steps, CHECKBOX), *(CHECKBOX + prose(one) for one in draft.work.env_edits)]
    sections = [
        _repair_table(_repairs(draft)),
        _table(rows, plan, "Replaced models" if _repairs(draft) else None),
        Section("Must be done with this change", steps, weight=3),
        Section("Left to do by hand", list(_not_in_the_branch(draft)), weight=3),
        Section("To check in review", diagnostic_items(to_check(draft.fixes))),
        Section("Request changes", _bullets(text for fix in fixes for text in fix.request_changes)),
        Section("What behaves differently", [*_warnings(rows), *_notes(fixes)]),
        Section("Also in this branch", list(_other_changes(draft))),
        Section("What the safe fixes assume", list(_assumptions(fixes))),
    ]
    made_by = f"Made by ModelBump on {plan.calendar.today}, with model data from {plan.registry_as_of}."
    has_codes = draft.work.steps or draft.work.manual or to_check(draft.fixes) or doubt_codes(draft.left_out)
    closing = [
        *(["### Check", check_sentence(check)] if check else []),
        *(_verification(verified, draft) if verified else []),
        NOT_VERIFIED,
        "\n".join(f"- {item}" for item in _unverified(plan, draft, was_run=bool(check or verified))),
        " ".join([made_by, *([_EXPLAIN_HINT] if has_codes else [])]),
    ]
    callout = old_data_callout(data_age_warning(plan.registry_as_of, plan.calendar.today))
    unverified = " **The branch was not verified**: see below." if verified and not verified.passed else ""
    return fitted(
        [_opening(rows, draft, plan, check) + unverified, *_what_is_asked(draft), *callout], sections, closing
    )


def check_sentence(check: Check) -> str:
    command = code(masked_command(check.command))
    if check.status is None:
        return f"{command} **did not finish**."
    where = "in a fresh checkout of this branch" if check.in_worktree else "on this branch"
    local = ", with uncommitted changes that are not part of it" if check.with_local_changes else ""
    return f"{command} **{phrases.check_verdict(check.status)}** {where}{local}."


def _verification(verified: Verified, draft: Draft) -> list[str]:
    from modelbump_tui.reports.verified_branch import markdown

    return ["### Requests that the branch sent", *markdown(verified, draft)]


def _rows(draft: Draft) -> list[_Row]:
    rows: dict[object, _Row] = defaultdict(lambda: _Row([], []))
    for commit in draft.commits:
        for fix in (fix for fix in commit.fixes if fix.kind is FixKind.MODEL):
            for move in (move for move in fix.moves if move.new_id):
                found = rows[phrases.move_key(move)]
                found.spellings.append(move)
                found.paths += (path for path in fix.paths if path in commit.paths)
    return list(rows.values())


def _repairs(draft: Draft) -> list[Fix]:
    return [fix for fix in draft.fixes if fix.is_a_repair]


def _ported(draft: Draft) -> str:
    """The retired APIs and SDKs that the branch leaves with no change of model."""
    return listed(list(dict.fromkeys(fix.lead.subject for fix in draft.fixes if fix.is_only_a_port)))


def _is_about_requests(draft: Draft) -> bool:
    """Whether the branch has fixes, and all of them are for rejected requests."""
    return bool(draft.fixes) and all(fix.lead.is_rejected for fix in draft.fixes)


def _opening(rows: list[_Row], draft: Draft, plan: Plan, check: Check | None) -> str:
    models = {one.move.old for one in rows}
    files = phrases.count(len({path for commit in draft.commits for path in commit.paths}), "file")
    repairs = _repairs(draft)
    deeds = [
        *([f"repairs {phrases.rejected_count(len(repairs))}"] if repairs else []),
        *([f"replaces {phrases.count(len(models), 'retired or retiring model')}"] if models else []),
        *([f"ports the code that uses {prose(_ported(draft))}"] if _ported(draft) else []),
    ]
    if deeds:
        sentences = [f"This {' and '.join(deeds)} in {files}."]
    else:
        reviewed = "rejected requests" if _is_about_requests(draft) else "retired and retiring models"
        sentences = [f"This changes {files} after a review of {reviewed}."]
    gone = [model for model in models if model.severity(plan.calendar) is Severity.RETIRED]
    if gone:
        have = ("model has", "models have") if repairs else ("has", "have")
        sentences.append(f"**{phrases.count(len(gone), *have)} already been shut down.**")
    if dates := [model.shutdown for model in models if model.shutdown and model not in gone]:
        sentences.append(f"The next shutdown date is {min(dates)}.")
    if check and not check.passed:
        sentences.append("**The check did not pass**: see below.")
    return " ".join(sentences)


def _what_is_asked(draft: Draft) -> list[str]:
    """A paragraph that counts what the sections below ask of the reader, if they ask anything."""
    steps = len(draft.work.steps) + len(draft.work.env_edits)
    left = {fix.id for fix in (*draft.left_out, *(fix for fix, _ in draft.held))}
    left |= {fix.id for job in draft.work.manual for fix in job.fixes}
    checks = len(to_check(draft.fixes))
    sentences = [
        *([f"**{phrases.count(steps, 'thing')} must be done with this change.**"] if steps else []),
        *([f"**{phrases.count(len(left), 'more fix is', 'more fixes are')} left to do by hand.**"] if left else []),
        *([f"{phrases.count(checks, 'thing needs', 'things need')} a check in review."] if checks else []),
    ]
    return [" ".join(sentences)] if sentences else []


def _repair_table(repairs: list[Fix]) -> Section:
    rows = [
        row([code(one.place), code(one.subject), link(prose(phrases.sentence(one.detail)), one.source)])
        for fix in repairs
        for one in fix.findings
    ]
    return Section("Repaired requests", rows, table_head(["Call", "Model, which stays", "Fault"]), weight=2)


def _table(rows: list[_Row], plan: Plan, heading: str | None) -> Section:
    titles = ["Old model", "New model", "Shutdown", "Price per million tokens", "Context", "Tier", "Files"]
    return Section(heading, [row(_cells(one, plan)) for one in rows], table_head(titles), weight=2)


def _cells(found: _Row, plan: Plan) -> list[str]:
    move = found.move
    return [
        f"{some((one.old_id for one in found.spellings), spell=code)}<br>{prose(move.old.platform)}",
        f"{some((one.new_id or '' for one in found.spellings), spell=code)}<br>{prose(move.basis)}",
        _shutdown(move, plan),
        phrases.price_change(move).removeprefix("price ").replace(" · ", "<br>"),
        phrases.context_change(move).replace("context", "").strip(),
        phrases.tier_change(move) or phrases.UNKNOWN,
        some(sorted(found.paths), spell=code),
    ]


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


def _warnings(rows: list[_Row]) -> Iterator[str]:
    for move in (one.move for one in rows):
        if warnings := compare(move.old, move.new).warnings if move.new else ():
            yield f"- {phrases.move_title(move, code)}: {prose(' '.join(warnings))}"


def _notes(fixes: Iterable[Fix]) -> list[str]:
    return [f"- {prose(sentence(one))}" for one in to_know(fixes)]


def _assumptions(fixes: list[Fix]) -> Iterator[str]:
    """An assumption that only some of the safe fixes rest on names them."""
    safe = [fix for fix in fixes if fix.safety is Safety.SAFE]
    for assumption in Assumption:
        if resting := [fix.lead.place for fix in safe if assumption in fix.assumptions]:
            where = f"{some(resting, 3, code)}: " if len(resting) < len(safe) else ""
            yield f"- {where}{prose(explain_assumption(assumption))} ({code(assumption)})"


def _other_changes(draft: Draft) -> Iterator[str]:
    for commit in draft.commits:
        if not commit.fixes:
            yield f"- Edited by hand during the review: {some(commit.paths, spell=code)}."
        elif (kind := commit.fixes[0].kind) is FixKind.IGNORE:
            kept = (f"{finding.title} at {finding.place}" for fix in commit.fixes for finding in fix.findings)
            yield f"- {_OTHER_KINDS[kind]}: {some(kept, spell=prose)}."
            yield from (f"  {line}" for line in _notes(commit.fixes))
        elif kind in _OTHER_KINDS:
            yield f"- {_OTHER_KINDS[kind]}: {some(commit.paths, spell=code)}."


def _not_in_the_branch(draft: Draft) -> Iterator[str]:
    """Manual fixes, then held ones, then those that were not accepted."""
    checked = to_check(draft.fixes)
    yield from (job_item(job, CHECKBOX, checked) for job in draft.work.manual)
    yield from dict.fromkeys(
        f"{CHECKBOX}{code(fix.lead.place)}: {prose(phrases.fix_action(fix))}. Held back, since {prose(reason)}."
        for fix, reason in draft.held
    )
    by_action: dict[str, list[Fix]] = defaultdict(list)
    for fix in draft.left_out:
        by_action[phrases.fix_action(fix)].append(fix)
    for action, fixes in by_action.items():
        where, codes = place_list((location(fix.lead) for fix in fixes), code), doubt_codes(fixes, code)
        yield f"{CHECKBOX}{where}: {prose(action)}. It was not accepted for this branch." + (
            f" ({codes})" if codes else ""
        )


def _unverified(plan: Plan, draft: Draft, *, was_run: bool) -> Iterator[str]:
    if _is_about_requests(draft) or (_ported(draft) and not _rows(draft)):
        yield "No model was called. The requests were judged by ModelBump's rules, and not by the provider."
    else:
        yield NOT_COMPARED
    if not was_run:
        yield "The project's tests were not run."
    yield "Models that are set outside this repository, such as in deployed settings or a database, were not seen."
    for skipped in plan.skipped[:_MOST_UNREAD]:
        yield f"{code(skipped.path)} could not be scanned: {prose(skipped.reason)}."
    if more := len(plan.skipped[_MOST_UNREAD:]):
        yield f"{phrases.count(more, 'more file')} could not be scanned. {code('modelbump scan')} lists them."
