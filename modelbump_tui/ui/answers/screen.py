"""The old and the new answers side by side, under a list of the requests."""

from textual.app import ComposeResult
from textual.content import Content
from textual.screen import Screen

from modelbump_tui.text import comparing
from modelbump_tui.ui.answers import pages
from modelbump_tui.ui.answers.request_list import RequestList
from modelbump_tui.ui.blocks import BLANK, paragraph
from modelbump_tui.ui.commands import Command
from modelbump_tui.ui.look import KEY, plain
from modelbump_tui.ui.screens.help import ReadingScreen, entry
from modelbump_tui.ui.widgets.key_bar import KeyBar
from modelbump_tui.ui.widgets.page import Page
from modelbump_tui.ui.widgets.top_bar import TopBar
from rewriters.verify.compare.result import Compared, Comparison

_COMMANDS = (
    Command("j,down", "j", "move(1)", "Next request", "next"),
    Command("k,up", "k", "move(-1)", "Previous request", "back", 2),
    Command("G,end", "G", "jump(1)", "Last request"),
    Command("g,home", "g", "jump(-1)", "First request"),
    Command("r,right,l", "r", "step_run(1)", "Next run of this request", "run"),
    Command("R,left,h", "R", "step_run(-1)", "Previous run"),
    Command("J,shift+down,pagedown,ctrl+d,space", "J", "scroll_answers(1)", "Scroll the answers down"),
    Command("K,shift+up,pageup,ctrl+u", "K", "scroll_answers(-1)", "Scroll the answers up"),
    Command("p,enter", "p", "prompt", "Read the prompt, and what changed in the request", "prompt"),
    Command("t", "t", "table", "See the table of all requests", "table"),
    Command("f", "f", "zoom", "Full-size answers, on or off", "full size", 1),
    Command("T", "T", "app.switch_theme", "Light or dark theme"),
    Command("question_mark", "?", "help", "Help", "help"),
    Command("q", "q", "app.quit", "Quit, and print the table", "quit"),
)


class AnswersScreen(Screen[None]):
    BINDINGS = [command.binding for command in _COMMANDS]  # noqa: RUF012
    AUTO_FOCUS = ""
    CSS = """
    AnswersScreen RequestList.panel {
        height: auto;
        max-height: 30%;
        border-bottom: none;
    }

    AnswersScreen Page.panel {
        height: 1fr;
        padding-left: 1;
    }
    """

    def __init__(self, result: Comparison) -> None:
        super().__init__()
        self._result = result
        self._list = RequestList(result.requests).add_class("panel")
        self._list.border_title = "Requests, most changed first"
        self._page = Page(more_hint="↓ more: J").add_class("panel")
        self._page.can_focus = False
        self._run = 0

    @property
    def _request(self) -> Compared:
        return self._result.requests[self._list.cursor]

    @property
    def _runs(self) -> int:
        return max(len(self._request.runs.old), len(self._request.runs.new))

    def compose(self) -> ComposeResult:
        yield TopBar(("Not complete. " if self._result.stop else "") + comparing.headline(self._result))
        yield self._list
        yield self._page
        yield KeyBar(_COMMANDS)

    def on_mount(self) -> None:
        self.on_request_list_moved()

    def on_request_list_moved(self) -> None:
        self._show(pages.first_run(self._request))

    def action_move(self, distance: int) -> None:
        self._list.move_to(self._list.cursor + distance)
        self.on_request_list_moved()

    def action_jump(self, direction: int) -> None:
        self.action_move(direction * len(self._result.requests))

    def action_step_run(self, distance: int) -> None:
        self._show((self._run + distance) % self._runs)

    def action_scroll_answers(self, direction: int) -> None:
        self._page.scroll_relative(y=direction * max(self._page.size.height - 2, 1), animate=False, immediate=True)

    def action_zoom(self) -> None:
        self._list.display = not self._list.display

    def action_prompt(self) -> None:
        self.app.push_screen(
            ReadingScreen(f"Request {self._request.trial.number}", pages.prompt_page(self._request), "p")
        )

    def action_table(self) -> None:
        self.app.push_screen(ReadingScreen("All requests", pages.table_page(self._result), "t"))

    def action_help(self) -> None:
        words = [entry(one, pages.VERDICT_STYLES[one], meaning) for one, meaning in comparing.MEANINGS.items()]
        keys = [entry(one.shown, KEY, one.title) for one in _COMMANDS]
        blocks = [paragraph("Words", "bold"), *words, BLANK, paragraph("Keys", "bold"), *keys]
        self.app.push_screen(ReadingScreen("Help", blocks, "question_mark"))

    def _show(self, run: int) -> None:
        request, self._run = self._request, run
        verdict = request.change.verdict
        title = f"Request {request.trial.number} · run {run + 1} of {self._runs} · "
        self._page.border_title = Content.assemble(plain(title), plain(verdict, pages.VERDICT_STYLES[verdict]))
        self._page.show(pages.side_by_side(request, run))
