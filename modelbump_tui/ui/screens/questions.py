"""Short questions that one key answers."""

from collections import Counter
from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from modelbump_tui.apply.killed_write import WHAT_HAPPENED, KilledWrite
from modelbump_tui.review.after_move import AfterMove
from modelbump_tui.review.decisions import Decision, Review
from modelbump_tui.review.env_scan import what_is_left
from modelbump_tui.review.resume import Restored
from modelbump_tui.text import phrases
from modelbump_tui.ui.commands import Command
from modelbump_tui.ui.look import BAD, CAUTION, MUTED, plain
from modelbump_tui.ui.widgets.key_bar import KeyBar
from rewriters.diagnostics import some
from rewriters.files.env_files import is_env_file
from rewriters.results import Fix

_MOST_REOPENED, _MOST_FILES = 4, 5  # with more, a dialog outgrows 24 lines


class QuestionScreen(ModalScreen[str]):
    CSS_PATH = "questions.tcss"

    def __init__(self, title: str, lines: Sequence[Content], *answers: tuple[str, str, str, str]) -> None:
        """An answer is its keys, the key to show, its value and its wording."""
        super().__init__()
        self._heading = title
        self._lines = lines
        self._answers = [Command(keys, shown, f"answer('{value}')", "", hint) for keys, shown, value, hint in answers]
        for answer in self._answers:
            self._bindings.bind(answer.keys, answer.action, show=False, priority=True)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = plain(self._heading, "bold")
            yield Static(Content("\n").join(line for line in self._lines if line))
            yield KeyBar(self._answers)

    def action_answer(self, value: str) -> None:
        if self.is_active:
            self.dismiss(value)


class LeaveScreen(QuestionScreen):
    """For whoever takes "accepted" to mean that the file has been changed."""

    def __init__(self, review: Review, save_problem: str, half_made: Sequence[Fix], *, is_demo: bool) -> None:
        accepted = review.total(Decision.ACCEPTED)
        tally = f"{accepted:,} accepted, {review.total(Decision.SKIPPED):,} skipped"
        if is_demo:
            lines = [plain(f"The sample project is deleted, and your decisions with it: {tally}.")]
        elif save_problem:
            lines = [plain(save_problem, BAD), plain(f"Your decisions will be lost: {tally}.")]
        else:
            lines = [plain(f"Your decisions are kept: {tally}."), plain("The next `modelbump fix` offers to resume.")]
        if (edited := review.planned.own_changes) and not is_demo:
            paths = some(change.after.path for change in edited)
            lines.append(plain(f"Your edits stay in the working files, uncommitted: {paths}."))
        if half_made and not is_demo:
            lines.append(plain(what_is_left(half_made[0]), CAUTION))
        commit = [("c", "c", "commit", "commit first")] if accepted or edited else []
        answers = [("y,q", "y", "leave", "leave"), ("n,escape", "n", "stay", "stay"), *commit]
        super().__init__("Leave without committing?", lines, *answers)


def notice(title: str, text: str) -> QuestionScreen:
    return QuestionScreen(title, [plain(text)], ("enter,escape,q", "Enter", "", "go on"))


def resume(offer: Restored) -> QuestionScreen:
    totals, choices = Counter(offer.decisions.values()), offer.planned.choices
    sizes = {
        "chosen target": len(set(choices.targets.values())),
        "ignored finding": len(choices.ignores),
        "marked use": len(choices.in_use),
        "answer": len({answer for answers in choices.answers.values() for answer in answers.items()}),
        "edited file": len(offer.adopted),
    }
    kept = [f"{totals[decision]:,} {decision}" for decision in Decision]
    kept += [phrases.count(size, noun) for noun, size in sizes.items() if size]
    lines = [plain(f"You left it with {', '.join(kept)}."), plain(dropped(offer.dropped), CAUTION)]
    # Not `n`, which a hand that is ready to skip a fix presses without reading.
    answers = ("enter,y,escape", "Enter", "resume", "resume"), ("x", "x", "afresh", "discard it and start afresh")
    return QuestionScreen("Resume your review?", lines, *answers)


def dropped(decisions: int) -> str:
    if decisions == 1:
        return "1 decision was dropped, because its code or its fix has changed, or its time is up."
    return (
        f"{decisions:,} decisions were dropped, because their code or fix has changed, or their time is up."
        if decisions
        else ""
    )


def killed_write(killed: KilledWrite) -> QuestionScreen:
    lines = [plain(WHAT_HAPPENED, CAUTION), *map(plain, killed.file_lists(_MOST_FILES))]
    if killed.changed:
        lines.append(plain("Either way, what you have changed since is left as it is.", MUTED))
    answers = ("f", "f", "finish", "write the rest"), ("u", "u", "undo", "put the files back"), ("q", "q", "", "quit")
    return QuestionScreen("Finish or undo the killed run?", lines, *answers)


def head_moved(move: AfterMove, *, leads_to_summary: bool) -> QuestionScreen:
    reopened = [f"Decide again: {fix.lead.place} {why}." for fix, why in move.reopened[:_MOST_REOPENED]]
    if more := len(move.reopened) - len(reopened):
        reopened.append(f"Decide again: {more:,} more.")
    lines = [
        plain(move.how),
        plain(f"The fixes were planned again, and {phrases.count(move.kept, 'decision')} carried over."),
        *(plain(line, CAUTION) for line in reopened),
    ]
    if move.new:
        lines.append(plain(f"New: {some(fix.lead.place for fix in move.new)}.", CAUTION))
    if move.gone:
        lines.append(plain(f"Gone from the plan: {some(fix.lead.place for fix in move.gone)}."))
    if not move.to_decide and not move.gone:
        lines.append(plain("No fix needs another look.", MUTED))
    onwards = "see the commits" if leads_to_summary else "back to the review"
    return QuestionScreen("HEAD has moved since the scan", lines, ("enter,escape", "Enter", "", onwards))


def edit_env(fix: Fix) -> QuestionScreen:
    paths = list(filter(is_env_file, fix.paths))
    moves = (finding for finding in fix.findings if finding.path in paths and finding.replacement)
    lines = [plain(f"{finding.place}  {finding.subject} → {finding.replacement}") for finding in moves]
    lines.append(plain("The file is written now, outside any commit, and u does not undo it.", MUTED))
    if len(paths) < len(fix.paths):
        lines.append(
            plain("The rest of this fix is accepted too. Until you commit it, the application may fail.", CAUTION)
        )
    answers = ("y", "y", "edit", "edit the file"), ("n,escape", "n", "", "leave it")
    return QuestionScreen(f"Edit {', '.join(paths)} in place?", lines, *answers)
