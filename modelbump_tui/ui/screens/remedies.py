"""Asks a fix's questions, and switches its remedies on and off."""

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
from rewriters.diagnostics.remedies import Remedy
from rewriters.results import Fix

_COMMANDS = (
    Command("enter", "Enter", "confirm", "", "plan again"),
    Command("down,tab", "↓", "move(1)", "", "next"),
    Command("right,space", "→", "choose(1)", "", "change"),
    Command("escape", "Esc", "dismiss", "", "cancel"),
)
_BACKWARDS = (Command("up,shift+tab", "↑", "move(-1)", ""), Command("left", "←", "choose(-1)", ""))


class RemediesScreen(ModalScreen[dict[str, str] | None]):
    """It returns the answers that were changed, by key."""

    CSS_PATH = "remedies.tcss"
    AUTO_FOCUS = ""
    BINDINGS = [command.binding for command in (*_COMMANDS, *_BACKWARDS)]  # noqa: RUF012

    def __init__(self, fix: Fix) -> None:
        super().__init__()
        self._fix = fix
        self._at = 0
        self._answers = {remedy.key: remedy.answer for remedy in fix.remedies}
        self._rows = {remedy: Static() for remedy in fix.remedies}
        self._names = {
            remedy: Input(remedy.answer, "type the name", max_length=64, compact=True)
            for remedy in fix.remedies
            if not remedy.options
        }

    @property
    def _remedy(self) -> Remedy:
        return self._fix.remedies[self._at]

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = plain(f"Decide for {keep_end(self._fix.lead.place, 50)}", "bold")
            for remedy, row in self._rows.items():
                yield row
                if remedy in self._names:
                    yield self._names[remedy]
            yield KeyBar(_COMMANDS)

    def on_mount(self) -> None:
        self.action_move(0)

    def on_click(self, event: events.Click) -> None:
        for index, (remedy, row) in enumerate(self._rows.items()):
            if event.widget in (row, self._names.get(remedy, row)):
                self.action_move(index - self._at)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "choose" or bool(self._remedy.options)  # a text field needs those keys

    def action_move(self, step: int) -> None:
        self._at = (self._at + step) % len(self._rows)
        self.set_focus(self._names.get(self._remedy))
        self._show()

    def action_choose(self, step: int) -> None:
        remedy = self._remedy
        options = ["", *remedy.options] if remedy.kind.is_a_question else list(remedy.options)
        now = options.index(answer) if (answer := self._answers[remedy.key]) in options else 0
        self._answers[remedy.key] = options[(now + step) % len(options)]
        self._show()

    async def action_confirm(self) -> None:
        for remedy, field in self._names.items():
            self._answers[remedy.key] = (await typed_text(field)).strip()
        if self.is_active:
            self.dismiss({one.key: answer for one in self._rows if (answer := self._answers[one.key]) != one.answer})

    def _show(self) -> None:
        for remedy, row in self._rows.items():
            is_current, answer = remedy is self._remedy, self._answers[remedy.key]
            lines = [Content.assemble(("▸ " if is_current else "  ", KEY), (remedy.kind.wording, "bold"))]
            options = (
                plain(f"[{one}]", f"bold {KEY}") if one == answer else plain(f" {one} ", MUTED)
                for one in remedy.options
            )
            if remedy.options:
                lines.append(Content.assemble("  ", *options, ("" if answer else "  not answered", CAUTION)))
            row.update(Content("\n").join(lines))
