"""The last line of a screen: as many of its keys as fit. Each can be clicked."""

from collections.abc import Iterable

from textual import events
from textual.content import Content
from textual.widget import Widget

from modelbump_tui.ui.commands import Command
from modelbump_tui.ui.look import KEY

_GAP = 2


class KeyBar(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = """
    KeyBar {
        height: 1;
        padding-left: 1;
        background: $surface;
        text-wrap: nowrap;
    }
    """

    def __init__(self, commands: Iterable[Command]) -> None:
        super().__init__()
        self.show(commands)

    def show(self, commands: Iterable[Command]) -> None:
        self._commands = [command for command in commands if command.hint]
        self.refresh()

    def render(self) -> Content:
        return Content.blank(_GAP).join(Content.assemble((one.shown, KEY), f" {one.hint}") for one in self._fitting())

    def on_click(self, event: events.Click) -> None:
        edge = self.styles.padding.left
        for command in self._fitting():
            edge += _width(command)
            if event.x < edge:
                self.app.call_next(self.app.run_action, command.action, self.screen)
                return

    def _fitting(self) -> list[Command]:
        commands = list(self._commands)
        while len(commands) > 1 and sum(map(_width, commands)) - _GAP > self.size.width:
            commands.remove(max(reversed(commands), key=lambda command: command.rank))
        return commands


def _width(command: Command) -> int:
    return len(command.shown) + 1 + len(command.hint) + _GAP
