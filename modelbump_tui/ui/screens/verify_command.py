"""Asks which command to run under `verify`."""

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from modelbump_tui.ui.commands import Command
from modelbump_tui.ui.look import CAUTION, MUTED, plain
from modelbump_tui.ui.typing_ahead import typed_text
from modelbump_tui.ui.widgets.key_bar import KeyBar

_COMMANDS = (Command("enter", "Enter", "confirm", "", "run it"), Command("escape", "Esc", "dismiss", "", "cancel"))
_ABOUT = (
    "It runs on the branch with dummy keys. A server on this machine judges each request by the rules, "
    "and gives a placeholder reply, which may call one of your tools."
)


class VerifyCommandScreen(ModalScreen[str | None]):
    CSS_PATH = "asking.tcss"
    BINDINGS = [command.binding for command in _COMMANDS]  # noqa: RUF012

    def __init__(self, usual: str) -> None:
        super().__init__()
        self._command = Input(usual, placeholder="such as: pytest -q, or npm test", classes="panel")

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = plain("Verify the branch", "bold")
            self._command.border_title = "Which command calls your models?"
            yield self._command
            yield Static(plain(_ABOUT, MUTED))
            yield KeyBar(_COMMANDS)

    def on_mount(self) -> None:
        self.set_focus(self._command)

    async def action_confirm(self) -> None:
        if not (command := (await typed_text(self._command)).strip()):
            self._command.border_title = plain("Type a command, or press Esc", CAUTION)
        elif self.is_active:
            self.dismiss(command)
