"""What the review and the screen of `compare` share: the look, and how they use the terminal."""

import sys
from collections.abc import Sequence
from pathlib import Path

from textual.app import App
from textual.binding import Binding
from textual.filter import LineFilter, NoColor

from modelbump_tui.ui.look import DARK, LIGHT, starting_theme


class ThemedApp(App[None]):
    TITLE = "ModelBump"
    CSS_PATH = Path(__file__).with_name("app.tcss")
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [Binding("ctrl+c,ctrl+q", "quit", show=False, priority=True)]  # noqa: RUF012

    def __init__(self) -> None:
        super().__init__()
        self._no_colour = NoColor()
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = starting_theme().name

    def run_on_stdout(self) -> None:
        """Textual draws on stderr, which may be a file, and is for our one message if something is wrong."""
        stderr, sys.__stderr__ = sys.__stderr__, sys.__stdout__  # type: ignore[misc]
        try:
            self.run()
        finally:
            sys.__stderr__ = stderr  # type: ignore[misc]

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Under NO_COLOR Textual paints in greys. The terminal's own two colours are what was asked for."""
        return [self._no_colour] if self.no_color else super().get_line_filters()

    def action_switch_theme(self) -> None:
        self.theme = (LIGHT if self.current_theme.dark else DARK).name

    def _fatal_error(self) -> None:
        """Textual's own report prints local variables, and one of them may hold a key or a line of an env file."""
        from rich.traceback import Traceback

        self.panic(Traceback(show_locals=False))
