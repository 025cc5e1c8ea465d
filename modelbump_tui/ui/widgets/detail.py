"""The right-hand side: the facts about the model, and the preview with its ways of being read."""

from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message

from modelbump_tui.review.decisions import Review
from modelbump_tui.review.walk import Spot
from modelbump_tui.ui.diff import CONTEXT_LINES
from modelbump_tui.ui.look import keep_end, plain
from modelbump_tui.ui.outline import Row
from modelbump_tui.ui.preview import preview
from modelbump_tui.ui.view import Preview, Stop, View
from modelbump_tui.ui.widgets.model_panel import ModelPanel
from modelbump_tui.ui.widgets.page import Page
from rewriters.results import Change

_ROOM_FOR_TWO_SIDES = 130
_CONTEXTS = (0, CONTEXT_LINES, 6, 15, 40, 100)


class Detail(Vertical):
    class Walked(Message):
        """The preview has gone from the diff to a diagnostic's place, or back."""

    def __init__(self, review: Review, row: Row) -> None:
        super().__init__()
        self.page = Page(id="preview", more_hint="↓ more: J · full size: f").add_class("panel")
        self._review = review
        self._row = row
        self._model = ModelPanel(classes="panel")
        self._view = View()
        self._split: bool | None = None  # None leaves it to the width
        self._shown = Preview("", ())

    def compose(self) -> ComposeResult:
        yield self._model
        yield self.page

    @property
    def stop(self) -> Stop | None:
        """The file and line being read."""
        return self._shown.stops.get(self._view.file)

    @property
    def spot(self) -> Spot | None:
        return self._view.spot

    def show(self, row: Row) -> None:
        # A new plan makes every fix anew, and the reader stays where they are in one that has not changed.
        is_new, self._row = row is not self._row and row != self._row, row
        if is_new:
            self.go_to(None)
        else:
            self._draw()

    def go_to(self, spot: Spot | None, edit: Change | None = None) -> None:
        """Shows a diagnostic's place, or the diff from its start. `edit` has just been made in the editor."""
        if bool(spot) != bool(self._view.spot):
            self.post_message(self.Walked())
        self._view = replace(self._view, file=0, spot=spot, edit=edit)
        self._draw(from_top=True)

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw)

    def step_file(self, direction: int) -> str:
        """Each of these returns what to tell the reader."""
        if self.spot:
            self.go_to(None)
            return "Back at the start."
        files = self._shown.total
        if files < 2:
            return "There is no other file here."
        self._view = replace(self._view, file=(self._view.file + direction) % files)
        self._draw()
        stop = self._shown.stops[self._view.file]
        self.page.scroll_to_block(stop.block)
        return f"File {self._view.file + 1} of {files}: {stop.path}"

    def step_context(self, direction: int) -> str:
        index = max(0, min(_CONTEXTS.index(self._view.context) + direction, len(_CONTEXTS) - 1))
        self._view = replace(self._view, context=_CONTEXTS[index])
        self._draw()
        self.page.scroll_to_change()
        return f"{_CONTEXTS[index]} lines of context."

    def toggle_split(self) -> str:
        self._split = not self._view.split
        if self.spot:
            self.go_to(None)
        self._draw()
        return "Side by side: old on the left, new on the right." if self._split else "Unified diff."

    def _draw(self, *, from_top: bool = False) -> None:
        # Not the page's own size, which still depends on the model panel of the row before.
        width, height = self.size
        split = width >= _ROOM_FOR_TWO_SIDES if self._split is None else self._split
        self._model.load(self._row, self._review.plan.calendar)
        if not self.screen.has_class("-zoomed"):
            height -= self._model.full_height(width)
        frame = self.page.styles.gutter
        room = width - frame.width - self.page.styles.scrollbar_size_vertical
        self._view = replace(self._view, width=room, rows=height - frame.height, split=split)
        self._shown = shown = preview(self._review, self._row, self._view)
        self._model.show(width, shown.needed - self._view.rows)
        verdict = Content.assemble(" ─ ", shown.verdict).stylize_before("not bold") if shown.verdict else Content()
        self.page.border_title = plain(keep_end(shown.title, width - verdict.cell_length - 6)) + verdict
        self.page.show(shown.blocks, from_top=from_top)
        if from_top and self._view.context > CONTEXT_LINES:
            self.page.scroll_to_change()
