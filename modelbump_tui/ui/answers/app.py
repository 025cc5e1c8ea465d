"""Shows a finished comparison. No model is called from here."""

from modelbump_tui.ui.answers.screen import AnswersScreen
from modelbump_tui.ui.themed_app import ThemedApp
from rewriters.verify.compare.result import Comparison


class AnswersApp(ThemedApp):
    def __init__(self, result: Comparison) -> None:
        super().__init__()
        self._result = result

    def on_mount(self) -> None:
        self.push_screen(AnswersScreen(self._result))
