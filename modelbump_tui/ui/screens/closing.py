"""The last screen: what was committed, the check, the verification and the push as they run, and what to do next."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Footer, RichLog

from modelbump_tui.apply.after_commit import Delivery
from modelbump_tui.git.outcome import Draft, Outcome, Verified
from modelbump_tui.reports.summary import check_result
from modelbump_tui.system.processes import Watcher
from modelbump_tui.text import phrases
from modelbump_tui.text.printable import printable
from modelbump_tui.ui import drafts
from modelbump_tui.ui.blocks import BLANK, Block, paragraph, section
from modelbump_tui.ui.look import BAD, CAUTION, GOOD, MUTED, plain
from modelbump_tui.ui.widgets.page import Page
from modelbump_tui.ui.widgets.top_bar import TopBar

_LINES_KEPT = 2000
_REFRESH_SECONDS = 0.1


class ClosingScreen(Screen[None]):
    CSS_PATH = "closing.tcss"
    AUTO_FOCUS = "Page"
    BINDINGS = [  # noqa: RUF012
        Binding("r", "verify", "verify requests", tooltip="Run a command on the branch, and judge its requests"),
        Binding(
            "p", "publish", "push and open request", tooltip="Push the branch, and open the request with gh or glab"
        ),
        Binding("v", "view", "view text", tooltip="Switch between the summary and the pull request text"),
        Binding("s", "stop", "stop", tooltip="Stop the running command. The branch is kept."),
        Binding("q", "app.quit", "quit", tooltip="Quit. The summary stays in the terminal"),
    ]

    class Ended(Message):
        """The running step is over."""

    def __init__(self, repository: str, delivery: Delivery, own_work: Sequence[str]) -> None:
        super().__init__()
        self._own_work = own_work
        self._repository = repository
        self._delivery = delivery
        self._watcher: Watcher | None = None
        self._activity = ""
        self._shows_text = False
        # A command can print faster than a screen can draw, so its lines wait here.
        self._waiting: deque[str] = deque(maxlen=_LINES_KEPT)
        self._page = Page().add_class("panel")
        self._output = RichLog(max_lines=_LINES_KEPT, min_width=20, wrap=True, classes="panel")

    @property
    def busy(self) -> bool:
        return self._watcher is not None

    def compose(self) -> ComposeResult:
        outcome = self._delivery.outcome
        yield TopBar(f"{self._repository} on {outcome.branch}" if outcome.switched else self._repository)
        yield self._page
        yield self._output
        yield Footer()

    def on_mount(self) -> None:
        self._output.border_title = "Output"
        self._output.border_subtitle = "tab to scroll"
        self._timer = self.set_interval(_REFRESH_SECONDS, self._write_output, pause=True)
        finish = self._delivery.finish
        asked = {"running the check": finish.check, "verifying": finish.verify, "pushing": finish.open_pr}
        if steps := [step for step, is_asked in asked.items() if is_asked]:
            self._start(phrases.sentence(", then ".join(steps)), self._delivery.run)
        else:
            self._show()

    def on_unmount(self) -> None:
        self.action_stop()

    def on_closing_screen_ended(self) -> None:
        self._watcher = None
        self._timer.pause()
        self._write_output()
        self.remove_class("-busy")
        self.call_after_refresh(self._output.scroll_end, animate=False)  # the panel shrinks, and the end says most
        self._show()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        when_idle = {"publish": self._delivery.can_publish, "view": True, "verify": True}
        return when_idle[action] and not self.busy if action in when_idle else self.busy or action != "stop"

    def action_verify(self) -> None:
        from modelbump_tui.ui.screens.verify_command import VerifyCommandScreen

        last = self._delivery.outcome.verified
        self.app.push_screen(
            VerifyCommandScreen(last.command if last else self._delivery.finish.check or ""), self._verify
        )

    def _verify(self, command: str | None) -> None:
        if command:
            self._shows_text = False
            self._start("Verifying", partial(self._delivery.verify, command))

    def action_publish(self) -> None:
        self._shows_text = False
        self._start("Pushing", self._delivery.publish)

    def action_view(self) -> None:
        self._shows_text = not self._shows_text
        self._show()

    def action_stop(self) -> None:
        if self._watcher:
            self._watcher.stop.set()

    def _start(self, activity: str, step: Callable[[Watcher], None]) -> None:
        self._activity = activity
        self._watcher = Watcher(self._waiting.append, has_screen=True)
        self.add_class("-busy")
        self._timer.resume()
        self._show()
        self._run(step, self._watcher)

    @work(thread=True)
    def _run(self, step: Callable[[Watcher], None], watcher: Watcher) -> None:
        step(watcher)
        self.post_message(self.Ended())

    def _write_output(self) -> None:
        if lines := [printable(self._waiting.popleft()) for _ in range(len(self._waiting))]:
            self.add_class("-output")
            self.call_after_refresh(self._output.write, Text("\n".join(lines)))

    def _show(self) -> None:
        self.set_class(self._shows_text, "-text")
        if self._shows_text:
            self._page.border_title = "Pull request text · v goes back"
            self._page.show([paragraph(line) for line in self._delivery.text.splitlines()])
        else:
            self._page.border_title = "Working" if self.busy else self._done()
            self._page.show(self._summary(self._delivery.outcome))
        self.refresh_bindings()

    def _done(self) -> str:
        left = drafts.leftovers(self._delivery.outcome.draft, self._own_work)
        return f"Committed · {left}" if left else "Done"

    def _summary(self, outcome: Outcome) -> list[Block]:
        place = "You are on it now." if outcome.switched else "You have not been moved to it."
        headline = _status("✓", GOOD, f"{outcome.branch} holds {drafts.size(outcome.draft)}. {place}")
        if self.busy:
            return [headline, _status("…", CAUTION, self._activity)]
        return [
            headline,
            *_results(outcome),
            *section("Good to know", CAUTION, outcome.notices),
            *drafts.work_blocks(outcome.draft, self._own_work),
            *section("Next", "$text-primary", outcome.next_steps, "→"),
            *drafts.check_blocks(outcome.draft),
            BLANK,
            paragraph("Commits", f"bold {GOOD}"),
            *drafts.commit_blocks(outcome.draft, "✓"),
            BLANK,
            paragraph(phrases.SAFE_MEANS, MUTED),
        ]


def _results(outcome: Outcome) -> list[Block]:
    blocks = [_status("✗", BAD, error) for error in outcome.write_errors]
    if check := outcome.check:
        blocks.append(_status(*(("✓", GOOD) if check.passed else ("✗", BAD)), check_result(check)))
    if verified := outcome.verified:
        blocks += _verification(verified, outcome.draft)
    if request := outcome.request:
        sign = ("✓", GOOD) if request.opened else ("✗", BAD) if request.failed else ("!", CAUTION)
        blocks.append(_status(*sign, request.message))
    return blocks


def _verification(verified: Verified, draft: Draft) -> list[Block]:
    from modelbump_tui.reports.verified_branch import headline, items
    from modelbump_tui.text.verifying import JUDGED_BY

    heading = _status(*(("✓", GOOD) if verified.passed else ("✗", BAD)), headline(verified))
    return [
        heading,
        *(Block(plain(one), plain("  - ")) for one in items(verified, draft)),
        Block(plain(JUDGED_BY, MUTED), plain("  ")),
    ]


def _status(sign: str, style: str, text: str) -> Block:
    return Block(plain(text, f"bold {style}"), plain(f"{sign} ", f"bold {style}"))
