"""Asks why a fix is to be ignored, for how long, and how widely."""

from datetime import date, timedelta

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from modelbump_tui.text import phrases
from modelbump_tui.ui.commands import Command
from modelbump_tui.ui.look import CAUTION, KEY, MUTED, keep_end, plain
from modelbump_tui.ui.typing_ahead import typed_text
from modelbump_tui.ui.widgets.key_bar import KeyBar
from rewriters.files.ignore_terms import read_day
from rewriters.options import Ignore
from rewriters.results import Fix

_COMMANDS = (
    Command("enter", "Enter", "confirm", "", "ignore"),
    Command("up,down", "↑↓", "other_field", "", "reason or date"),
    Command("tab,shift+tab", "Tab", "widen", "", "line or file"),
    Command("escape", "Esc", "dismiss", "", "cancel"),
)
_WEEK, _USUAL_DAYS = 7, 30
_MOST_DIGITS = 3  # four are a year


class IgnoreScreen(ModalScreen[Ignore | None]):
    CSS_PATH = "asking.tcss"
    BINDINGS = [command.binding for command in _COMMANDS]  # noqa: RUF012

    def __init__(self, fix: Fix, today: date) -> None:
        super().__init__()
        self._today = today
        self._fix = fix
        self._whole_file = False
        self._reason = Input(placeholder="such as: pinned for the benchmark", max_length=200, classes="panel")
        example = f"for good; or a day such as {self._example()}, or a number of days"
        self._until = Input(placeholder=example, max_length=20, classes="panel")
        self._scopes = Static()

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = plain(f"Ignore {keep_end(self._fix.lead.place, 50)}", "bold")
            self._reason.border_title = "Why?"
            yield self._reason
            self._until.border_title = "Until when?"
            yield self._until
            yield self._scopes
            yield KeyBar(_COMMANDS)

    def on_mount(self) -> None:
        self.set_focus(self._reason)
        self._show_scopes()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._scopes:
            self._whole_file = event.screen_y > self._scopes.region.y
            self._show_scopes()

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.input is self._until:
            self._until.border_title = "Until when?"
            day = self._last_day(event.value)
            self._until.border_subtitle = self._outlook(day) if day and day >= self._today else ""

    def action_other_field(self) -> None:
        self.set_focus(self._until if self.focused is self._reason else self._reason)

    def action_widen(self) -> None:
        self._whole_file = not self._whole_file
        self._show_scopes()

    async def action_confirm(self) -> None:
        reason, typed = (await typed_text(self._reason)).strip(), (await typed_text(self._until)).strip()
        day = self._last_day(typed)
        if not reason:
            self._ask_again(self._reason, "Give a reason, for whoever reads it next")
        elif typed and day is None:
            self._ask_again(self._until, "Give a day as YYYY-MM-DD, a number of days, or nothing")
        elif day and day < self._today:
            self._ask_again(self._until, f"That day has passed: today is {self._today}")
        elif self.is_active:
            self.dismiss(Ignore(reason, self._whole_file, day))

    def _ask_again(self, field: Input, problem: str) -> None:
        field.border_title = plain(problem, CAUTION)
        self.set_focus(field)

    def _last_day(self, typed: str) -> date | None:
        days = typed.strip().removesuffix("s").removesuffix("day").removesuffix("d").strip()
        return self._after(int(days)) if days.isdecimal() and len(days) <= _MOST_DIGITS else read_day(typed.strip())

    def _after(self, days: int) -> date:
        return self._today + min(timedelta(days), date.max - self._today)

    def _example(self) -> date:
        """A week before the shutdown, if there is time."""
        days_left = self._fix.lead.days_left or 0
        return self._after(days_left - _WEEK if days_left > _WEEK else _USUAL_DAYS)

    def _outlook(self, day: date) -> Content:
        shutdown = self._fix.lead.shutdown
        if shutdown and self._today < shutdown <= day:
            return plain(f"Through {day}: it hides the shutdown on {shutdown}", CAUTION)
        return plain(f"Through {day}, {phrases.when((day - self._today).days)}", MUTED)

    def _show_scopes(self) -> None:
        lines = len({finding.place for finding in self._fix.findings})
        files = len({finding.path for finding in self._fix.findings})
        scopes = (
            ("This line" if lines == 1 else f"These {lines} lines", "a comment in the code, where it can take one"),
            ("The whole file" if files == 1 else f"All {files} files", "an entry in .modelbumpignore"),
        )
        rows = (
            Content.assemble(("(•) " if is_file == self._whole_file else "( ) ", KEY), f"{what:<16}", (how, MUTED))
            for is_file, (what, how) in enumerate(scopes)
        )
        self._scopes.update(Content("\n").join(rows))
