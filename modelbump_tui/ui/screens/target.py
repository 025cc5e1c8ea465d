"""The target picker: live models, and what the one under the cursor would make of the fix."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass

from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Input, Static

from modelbump_tui.history.precedents import Precedents
from modelbump_tui.review.decisions import Review
from modelbump_tui.review.targets import MOST_TRIED, Option, TargetSearch
from modelbump_tui.ui import comparison
from modelbump_tui.ui.blocks import BLANK, paragraph
from modelbump_tui.ui.commands import Command
from modelbump_tui.ui.look import BAD, KEY, MUTED, keep_end, plain
from modelbump_tui.ui.marks import label
from modelbump_tui.ui.typing_ahead import typed_text
from modelbump_tui.ui.widgets.key_bar import KeyBar
from modelbump_tui.ui.widgets.page import Page
from modelbump_tui.ui.widgets.target_list import MOVED_TO, TargetList
from modelbump_tui.ui.widgets.top_bar import TopBar
from registry.model import Model
from rewriters.results import Fix

_SCOPE = Command("tab,shift+tab", "Tab", "widen", "", "one or all")
_NEXT_MODEL = Command("ctrl+n", "^n", "next_model", "", "next old model")
_COMMANDS = (
    Command("enter", "Enter", "choose", "", "choose"),
    Command("down", "↑↓", "move(1)", "", "move", 1),
    Command("up", "", "move(-1)", ""),
    _SCOPE,
    _NEXT_MODEL,
    Command("pagedown,shift+down", "PgDn", "scroll_page(1)", "", "scroll", 1),
    Command("pageup,shift+up", "", "scroll_page(-1)", ""),
    Command("escape", "Esc", "dismiss", "", "cancel"),
)
_ROWS_FOR_CONTEXT = 32
_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Pick:
    name: str
    fixes: tuple[Fix, ...]


class _Scope(Static):
    ALLOW_SELECT = False

    async def on_click(self) -> None:
        await self.run_action("screen.widen")


class TargetScreen(Screen[Pick | Model | None]):
    """Its result is a model when the person turns to another of those that the fix moves."""

    CSS_PATH = "target.tcss"
    BINDINGS = [command.binding for command in _COMMANDS]  # noqa: RUF012

    def __init__(
        self, where: str, review: Review, search: TargetSearch, precedents: Precedents, *, whole_model: bool
    ) -> None:
        super().__init__()
        self._where = where
        self._review = review
        self._search = search
        self._precedents = precedents
        self._whole_model = whole_model
        self._wake = asyncio.Event()
        self._input = Input(placeholder="Search, or type any model ID", compact=True)
        self._scope = _Scope()
        self._list = TargetList(search, precedents).add_class("panel")
        self._page = Page(more_hint="↓ more: PgDn").add_class("panel")

    def compose(self) -> ComposeResult:
        yield TopBar(self._where)
        with Horizontal(id="search"):
            yield Static(Content.styled("/ ", KEY))
            yield self._input
            yield self._scope
        with Container():
            yield self._list
            yield self._page
        applies = {_SCOPE: len(self._search.siblings) > 1, _NEXT_MODEL: bool(self._search.next_model)}
        yield KeyBar(command for command in _COMMANDS if applies.get(command, True))

    def on_mount(self) -> None:
        self.set_focus(self._input)
        self._page.can_focus = False
        self._list.border_title = plain(f"Move {self._search.move.old_id} to", "bold")
        self._show()
        self.run_worker(self._try_out())
        self.run_worker(self._mark_precedents())

    def on_resize(self) -> None:
        self._show()

    def on_input_changed(self) -> None:
        self._list.search(self._input.value)

    def on_target_list_moved(self) -> None:
        self._show(from_top=True)

    def on_target_list_scrolled(self) -> None:
        self._wake.set()

    async def on_target_list_chosen(self) -> None:
        await self.action_choose()

    async def action_move(self, distance: int) -> None:
        self._list.search(await typed_text(self._input))
        self._list.move_to(self._list.cursor + distance)

    def action_widen(self) -> None:
        self._whole_model = not self._whole_model
        self._show()

    def action_next_model(self) -> None:
        if self._search.next_model:
            self.dismiss(self._search.next_model)

    def action_scroll_page(self, direction: int) -> None:
        self._page.scroll_relative(y=direction * max(self._page.size.height - 2, 1), animate=False)

    async def action_choose(self) -> None:
        self._list.search(await typed_text(self._input))
        if not (option := self._list.option):
            return
        if self._search.result(self._search.fix, option.name) is None:
            await asyncio.to_thread(self._search.try_out, self._search.fix, option.name)
        if not isinstance(self._search.result(self._search.fix, option.name), Fix):
            self._show()
            self.app.bell()
        elif self.is_active:
            self.dismiss(Pick(option.name, self._fixes))

    @property
    def _fixes(self) -> tuple[Fix, ...]:
        return self._search.siblings if self._whole_model else (self._search.fix,)

    def _wanted(self) -> Iterator[tuple[Fix, str]]:
        """What the person is looking at comes first."""
        names = [self._list.option.name] if self._list.option else []
        yield from ((self._search.fix, name) for name in (*names, *(one.name for one in self._list.in_view)))
        yield from ((fix, name) for name in names for fix in self._fixes[:MOST_TRIED])

    async def _try_out(self) -> None:
        while True:
            await self._wake.wait()
            self._wake.clear()
            if pair := self._search.untried(self._wanted()):
                await asyncio.to_thread(self._search.try_out, *pair)
                self._list.refresh()
                self._show()

    async def _mark_precedents(self) -> None:
        while self._precedents.is_reading:
            await asyncio.sleep(_POLL_SECONDS)
        self._list.refresh()
        self._show()

    def _precedent(self, option: Option) -> str:
        if not (moves := self._precedents.moves_to(option.name, option.model)):
            return ""
        times = f" {len(moves):,} times, last" if len(moves) > 1 else ""
        return f"{MOVED_TO} Moved to before:{times} from {moves[-1].from_model} on {moves[-1].date}"

    def _show(self, *, from_top: bool = False) -> None:
        self._wake.set()
        self._show_scope()
        search, option = self._search, self._list.option
        if not option:
            self._page.border_title = ""
            self._page.show([paragraph("No live model has all of these words. An ID has no spaces.", MUTED)])
            return
        result = search.result(search.fix, option.name)
        title = Content.assemble(plain(keep_end(search.fix.lead.place, 30)), (" with ", MUTED), plain(option.name))
        if isinstance(result, str):
            blocks = [paragraph(result, BAD)]
        else:
            new = option.model or (result.moves[0].new if result else None)
            blocks = comparison.facts(search.move.old, new, self._review.plan.calendar) if new or result else []
            if precedent := self._precedent(option):
                blocks.append(paragraph(precedent, KEY))
            if len(self._fixes) > 1:
                blocks += comparison.tally([search.result(fix, option.name) for fix in self._fixes])
            if result:
                title += Content.assemble(" ─ ", label(result))
                has_room = self.size.height >= _ROWS_FOR_CONTEXT
                blocks += [BLANK] * has_room + comparison.outcome(self._review.plan, result, has_room=has_room)
        self._page.border_title = title
        self._page.show(blocks, from_top=from_top)

    def _show_scope(self) -> None:
        size = len(self._search.siblings)
        scopes = enumerate(("this fix", f"all {size:,} for this model"))
        rows = (
            plain(f"(•) {text}", "bold") if index == self._whole_model else plain(f"( ) {text}", MUTED)
            for index, text in scopes
        )
        if (scope := Content("  ").join(rows) if size > 1 else Content()) != self._scope.content:
            self._scope.update(scope)
