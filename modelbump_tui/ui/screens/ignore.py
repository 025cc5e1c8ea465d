"""Asks why a fix is to be ignored for good, and how widely."""

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from modelbump_tui.ui.commands import Command
from modelbump_tui.ui.look import CAUTION, KEY, MUTED, keep_end, plain
from modelbump_tui.ui.typing_ahead import typed_text
from modelbump_tui.ui.widgets.key_bar import KeyBar
from rewriters.options import Ignore
from rewriters.results import Fix

_COMMANDS = (
    Command("enter", "Enter", "confirm", "", "ignore, and show the edit"),
    Command("tab,shift+tab,up,down", "Tab", "widen", "", "line or file"),
    Command("escape", "Esc", "dismiss", "", "cancel"),
)


class IgnoreScreen(ModalScreen[Ignore | None]):
    CSS_PATH = "asking.tcss"
    BINDINGS = [command.binding for command in _COMMANDS]  # noqa: RUF012

    def __init__(self, fix: Fix) -> None:
        super().__init__()
        self._fix = fix
        self._whole_file = False
        self._reason = Input(placeholder="such as: pinned for the benchmark", max_length=200, classes="panel")
        self._scopes = Static()

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = plain(f"Ignore {keep_end(self._fix.lead.place, 50)} for good", "bold")
            self._reason.border_title = "Why?"
            yield self._reason
            yield self._scopes
            yield KeyBar(_COMMANDS)

    def on_mount(self) -> None:
        self.set_focus(self._reason)
        self._show_scopes()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._scopes:
            self._whole_file = event.screen_y > self._scopes.region.y
            self._show_scopes()

    def action_widen(self) -> None:
        self._whole_file = not self._whole_file
        self._show_scopes()

    async def action_confirm(self) -> None:
        if not (reason := (await typed_text(self._reason)).strip()):
            self._reason.border_title = plain("Give a reason, for whoever reads it next", CAUTION)
        elif self.is_active:
            self.dismiss(Ignore(reason, self._whole_file))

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
