"""Asks a fix's questions, and lets a person switch a remedy off or pick another."""

import asyncio
from collections.abc import Callable, Mapping

from textual import events, work
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from modelbump_tui.ui.commands import Command
from modelbump_tui.ui.look import CAUTION, KEY, MUTED, keep_end, plain
from modelbump_tui.ui.marks import label
from modelbump_tui.ui.typing_ahead import typed_text
from modelbump_tui.ui.widgets.key_bar import KeyBar
from rewriters.diagnostics.remedies import Remedy
from rewriters.options import InputError
from rewriters.results import Fix

_COMMANDS = (
    Command("enter", "Enter", "confirm", "", "plan again"),
    Command("down,tab", "↓", "move(1)", "", "next"),
    Command("right,space", "→", "choose(1)", "", "change"),
    Command("escape", "Esc", "dismiss", "", "cancel"),
)
_BACKWARDS = (Command("up,shift+tab", "↑", "move(-1)", ""), Command("left", "←", "choose(-1)", ""))
_SETTLE_SECONDS = 0.1  # a plan that has begun cannot be stopped, so none begins between quick keys


class RemediesScreen(ModalScreen[dict[str, str] | None]):
    """It returns the answers that were changed, by key."""

    CSS_PATH = "remedies.tcss"
    AUTO_FOCUS = ""
    BINDINGS = [command.binding for command in (*_COMMANDS, *_BACKWARDS)]  # noqa: RUF012

    def __init__(self, fix: Fix, if_answered: Callable[[Mapping[str, str]], Fix]) -> None:
        """`if_answered` is slow, and gives the fix that some changed answers would make."""
        super().__init__()
        self._fix = fix
        self._if_answered = if_answered
        self._outcome = Static(id="outcome")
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

    @property
    def _changed(self) -> dict[str, str]:
        return {one.key: self._answers[one.key] for one in self._rows if self._answers[one.key] != one.answer}

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = plain(f"Decide for {keep_end(self._fix.lead.place, 50)}", "bold")
            for remedy, row in self._rows.items():
                yield row
                if remedy in self._names:
                    yield self._names[remedy]
            yield self._outcome
            yield KeyBar(_COMMANDS)

    def on_mount(self) -> None:
        self.action_move(0)
        self._foretell()

    def on_input_changed(self) -> None:
        self._answers |= {remedy.key: field.value.strip() for remedy, field in self._names.items()}
        self._foretell()

    def on_click(self, event: events.Click) -> None:
        for index, (remedy, row) in enumerate(self._rows.items()):
            if event.widget in (row, self._names.get(remedy, row)):
                self.action_move(index - self._at)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "choose" or bool(self._remedy.options)  # a text field needs those keys

    def action_move(self, step: int) -> None:
        if step and len(self._rows) == 1 and self._remedy.kind.ways:  # its ways stand one above the other
            self.action_choose(step)
        self._at = (self._at + step) % len(self._rows)
        self._rows[self._remedy].scroll_visible(animate=False)
        self.set_focus(self._names.get(self._remedy))
        self._show()

    def action_choose(self, step: int) -> None:
        remedy = self._remedy
        options = ["", *remedy.options] if remedy.kind.is_a_question else list(remedy.options)
        now = options.index(answer) if (answer := self._answers[remedy.key]) in options else 0
        self._answers[remedy.key] = options[(now + step) % len(options)]
        self._show()
        self._foretell()

    async def action_confirm(self) -> None:
        for remedy, field in self._names.items():
            self._answers[remedy.key] = (await typed_text(field)).strip()
        if self.is_active:
            self.dismiss(self._changed)

    @work(exclusive=True)
    async def _foretell(self) -> None:
        """Say what the answers on the screen would do to the fix's safety."""
        now = Content.assemble(("  The fix is ", MUTED), label(self._fix))
        if not (changed := self._changed):
            self._outcome.update(now)
            return
        self._outcome.update(now + plain(", and would be …", MUTED))
        await asyncio.sleep(_SETTLE_SECONDS)
        try:
            fix = await asyncio.to_thread(self._if_answered, changed)
        except InputError as error:
            self._outcome.update(plain(f"  {str(error).removeprefix('--answer: ')}", CAUTION))
        else:
            verb = "stay" if fix.safety is self._fix.safety else "be"
            self._outcome.update(Content.assemble(now, (f", and would {verb} ", MUTED), label(fix)))

    def _show(self) -> None:
        for remedy, row in self._rows.items():
            title = Content.assemble(("▸ " if remedy is self._remedy else "  ", KEY), (remedy.kind.wording, "bold"))
            row.update(Content("\n").join([title, *_option_lines(remedy, self._answers[remedy.key])]))


def _option_lines(remedy: Remedy, answer: str) -> list[Content]:
    """Each way of a remedy has a line to itself, and short answers share one."""
    if ways := remedy.kind.ways:
        return [
            plain(f"  (•) {text}", f"bold {KEY}") if way == answer else plain(f"  ( ) {text}", MUTED)
            for way, text in ways.items()
        ]
    options = [
        plain(f"[{one}]", f"bold {KEY}") if one == answer else plain(f" {one} ", MUTED) for one in remedy.options
    ]
    return [Content.assemble("  ", *options, ("" if answer else "  not answered", CAUTION))] if options else []
