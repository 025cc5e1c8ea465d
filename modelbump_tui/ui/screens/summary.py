"""What is about to be committed, and under which name. Git runs in threads."""

from dataclasses import dataclass

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Footer, Input, Static

from modelbump_tui.apply.after_commit import Delivery
from modelbump_tui.apply.finish import Finish
from modelbump_tui.git.head import HeadMovedError
from modelbump_tui.git.outcome import Draft, Outcome
from modelbump_tui.review.decisions import is_optional
from modelbump_tui.review.env_scan import forget_made, what_is_left
from modelbump_tui.review.session import Workbench
from modelbump_tui.text import phrases
from modelbump_tui.ui import drafts
from modelbump_tui.ui.blocks import BLANK, paragraph
from modelbump_tui.ui.look import BAD, CAUTION, GOOD, MUTED, plain
from modelbump_tui.ui.widgets.page import Page
from modelbump_tui.ui.widgets.review_bar import ReviewBar
from rewriters.masking.masks import masked_command
from rewriters.options import InputError
from rewriters.results import FixKind, Safety

_ALL_HELD = "None of the accepted fixes can be committed. Enter looks again."


class SummaryScreen(Screen[None]):
    CSS_PATH = "summary.tcss"
    AUTO_FOCUS = "Input"
    BINDINGS = [  # noqa: RUF012
        Binding("enter", "commit", "commit", priority=True),
        Binding("escape", "back", "back to the review"),
        Binding("down", "scroll_page(1)", "scroll", key_display="↑↓", priority=True),
        Binding("up", "scroll_page(-1)", show=False, priority=True),
        Binding("pagedown", "turn_page(1)", show=False, priority=True),
        Binding("pageup", "turn_page(-1)", show=False, priority=True),
    ]

    @dataclass
    class Renamed(Message):
        branch: str | None

    @dataclass
    class Committed(Message):
        outcome: Outcome
        delivery: Delivery
        own_work: list[str]

    @dataclass
    class Drafted(Message):
        draft: Draft
        default_name: str

    @dataclass
    class Failed(Message):
        reason: str

    class Outdated(Message):
        """HEAD has moved, so the review has to plan again."""

    def __init__(self, bench: Workbench, finish: Finish) -> None:
        super().__init__()
        self.committing = False
        self.draft: Draft | None = None
        self.own_work: list[str] = []  # what is left to do about the edits made with `e` and `E`
        self._bench = bench
        self._review = bench.review
        self._checkout = bench.checkout
        self._finish = finish
        self._input = Input(finish.branch or "", select_on_focus=False, classes="panel")
        self._page = Page().add_class("panel")
        self._status = Static(id="status")

    def compose(self) -> ComposeResult:
        yield ReviewBar(self._bench.where, self._review)
        yield self._input
        yield self._page
        yield self._status
        yield Footer()

    def on_mount(self) -> None:
        self._input.border_title = "New branch"
        self._page.border_title = "Commits"
        self._page.can_focus = False
        self._say("Reading the repository…", MUTED)
        self._make_draft()

    def on_summary_screen_drafted(self, message: Drafted) -> None:
        self._input.placeholder = message.default_name
        if not self._input.value:
            self._input.insert_text_at_cursor(message.default_name)
        self._show(message.draft)
        if self.committing:
            return
        if not message.draft.commits:
            self._say(_ALL_HELD, CAUTION)
        else:
            optional = self._review.undecided(list(filter(is_optional, self._review.plan.fixes)))
            offer = f"\nNot taken: {phrases.count(len(optional), 'optional edit')} to tests or docs. Esc, then o."
            self._say(_promise(self._finish) + (offer if optional else ""), CAUTION if self._finish.open_pr else MUTED)

    def on_summary_screen_failed(self, message: Failed) -> None:
        self.committing = self._input.disabled = False
        self._input.focus()
        self._say(f"{message.reason}\nYour decisions are kept. Enter tries again.", BAD)

    def on_summary_screen_outdated(self) -> None:
        self.committing = True  # no key acts on the stale plan while the app takes this screen away
        self.app.post_message(self.Renamed(self._branch))

    def action_commit(self) -> None:
        if not self.committing:
            self.committing = self._input.disabled = True
            self._say("Committing…", MUTED)
            self._commit(self._branch)

    def action_back(self) -> None:
        if not self.committing:
            self.app.post_message(self.Renamed(self._branch))
            self.dismiss()

    def action_scroll_page(self, direction: int) -> None:
        self._page.scroll_relative(y=direction * 3, animate=False)

    def action_turn_page(self, direction: int) -> None:
        self._page.scroll_relative(y=direction * max(self._page.size.height - 1, 1), animate=False)

    @property
    def _branch(self) -> str | None:
        """None for the default name, which git numbers afresh if it has been taken meanwhile."""
        name = self._input.value.strip()
        return None if name in ("", self._input.placeholder) else name

    @work(thread=True)
    def _make_draft(self) -> None:
        plan = self._review.plan
        try:
            draft = self._checkout.draft(plan, self._review.accepted)
            self.own_work = [*self._bench.own_work(), *self._half_made(draft)]
            self.post_message(self.Drafted(draft, self._checkout.default_branch_name(plan.calendar.today)))
        except HeadMovedError:
            self.post_message(self.Outdated())
        except (InputError, OSError) as error:
            if not self.committing:
                self.post_message(self.Failed(str(error)))

    @work(thread=True)
    def _commit(self, branch: str | None) -> None:
        plan = self._review.plan
        try:
            own_work = self._bench.own_work()
            outcome = self._checkout.commit(plan, self._review.accepted, branch, self._finish.switch)
        except HeadMovedError:
            self.post_message(self.Outdated())
            return
        except Exception as error:  # whatever it is, a crash here would take the decisions with it
            self.post_message(self.Failed(str(error) if isinstance(error, InputError) else f"Failed: {error!r}"))
            return
        self.own_work = [*own_work, *self._half_made(outcome.draft)]
        if outcome.branch:
            forget_made(plan, outcome.draft.fixes)
            delivery = Delivery(self._checkout, plan, outcome, self._finish)
            self.post_message(self.Committed(outcome, delivery, self.own_work))
        else:
            self.post_message(self.Drafted(outcome.draft, self._input.placeholder))
            self.post_message(self.Failed("No branch was made: none of the accepted fixes can be committed."))

    def _half_made(self, draft: Draft) -> list[str]:
        return list(map(what_is_left, self._bench.half_made(draft.fixes)))

    def _show(self, draft: Draft) -> None:
        self.draft = draft
        blocks = [*drafts.work_blocks(draft, self.own_work), BLANK, paragraph("Commits", f"bold {GOOD}")]
        blocks += drafts.commit_blocks(draft, "●") or [paragraph("None.", MUTED)]
        fixes = self._review.undecided(self._review.plan.fixes)
        if undecided := sum(fix.safety is not Safety.MANUAL and fix.kind is FixKind.MODEL for fix in fixes):
            blocks[:0] = [
                BLANK,
                paragraph(f"Left out, because still undecided: {phrases.fix_count(undecided)}.", CAUTION),
            ]
        self._page.border_title = " · ".join(filter(None, (drafts.size(draft), drafts.leftovers(draft, self.own_work))))
        self._page.show([*blocks[1:], *drafts.check_blocks(draft)])

    def _say(self, text: str, style: str) -> None:
        self._status.update(Content("\n").join(plain(line, style) for line in text.split("\n")))


def _promise(finish: Finish) -> str:
    """All that Enter sets going."""
    sentences = [f"Enter makes the branch and {'switches to it' if finish.switch else 'stays on this one'}."]
    if finish.check:
        sentences.append(f"Then it runs: {masked_command(finish.check)}\n")
    if finish.open_pr:
        sentences.append(f"{'If that passes,' if finish.check else 'Then'} it pushes and opens the pull request.")
    else:
        sentences.append("Nothing is pushed.")
    return " ".join(sentences).replace("\n ", "\n")
