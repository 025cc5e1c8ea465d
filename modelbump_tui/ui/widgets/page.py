"""A scrolling page of prose and code that draws only the lines in view."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, chain, zip_longest

from textual.binding import Binding
from textual.content import Content
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual
from textual.widget import Widget

from modelbump_tui.ui.blocks import Block
from modelbump_tui.ui.look import FAINT, KEY, plain


def draw(widget: Widget, line: Content, width: int, background: str = "") -> Strip:
    """One line in the widget's colours, exactly `width` cells wide."""
    line = line.truncate(width, pad=True)
    if background:
        line = line.stylize_before(background)
    strips = Visual.to_strips(widget, line, width, 1, widget.visual_style, apply_selection=False, pad=True)
    return strips[0] if strips else Strip.blank(width, widget.rich_style)


def draw_selected(widget: Widget, line: Content, width: int) -> Strip:
    """A list's row under the cursor, after a bar that needs no colour."""
    style = "bold reverse" if widget.app.no_color else "bold"
    return draw(widget, plain("▌", KEY) + line.stylize(style), width, "on $primary 24%")


class Page(ScrollView, can_focus=True):
    BINDINGS = [Binding("j", "scroll_down", show=False), Binding("k", "scroll_up", show=False)]  # noqa: RUF012
    DEFAULT_CSS = """
    Page {
        overflow-x: hidden;
        scrollbar-gutter: stable;
        text-wrap: nowrap;
    }
    """

    def __init__(self, blocks: Sequence[Block] = (), *, id: str | None = None, more_hint: str = "↓ more") -> None:
        super().__init__(id=id)
        self.blocks = blocks
        self._more_hint = more_hint
        self._width = 0
        self._tops = [0]  # the first line of each block, then the page's height
        self._drawn: dict[int, list[Strip]] = {}

    def show(self, blocks: Sequence[Block], *, from_top: bool = True) -> None:
        self.blocks = blocks
        self._lay_out()
        if from_top:
            self.scroll_to(y=0, animate=False, immediate=True)

    def scroll_to_block(self, index: int, rows_above: int = 0) -> None:
        if index < len(self._tops):
            self.scroll_to(y=max(self._tops[index] - rows_above, 0), animate=False, immediate=True, force=True)

    def scroll_to_change(self) -> None:
        """Brings the line that is pointed at, or else the first changed one, to the middle."""
        pointed = (index for index, block in enumerate(self.blocks) if block.is_pointed)
        marked = (index for index, block in enumerate(self.blocks) if block.is_marked)
        self.scroll_to_block(next(chain(pointed, marked), 0), self.size.height // 2)

    def on_resize(self) -> None:
        if self._width != self.scrollable_content_region.width:
            self._lay_out()
        self._hint_at_more()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._hint_at_more()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._drawn = {}

    def render_line(self, y: int) -> Strip:
        line = y + self.scroll_offset.y
        if line >= self._tops[-1]:
            return Strip.blank(self.size.width, self.rich_style)
        index = bisect_right(self._tops, line) - 1
        if index not in self._drawn:
            self._drawn[index] = self._draw(self.blocks[index])
        return self._drawn[index][line - self._tops[index]]

    def _lay_out(self) -> None:
        self._width = self.scrollable_content_region.width
        # Before the first layout there is no width to wrap to.
        heights = (block.height(self._width) for block in self.blocks) if self._width else ()
        self._tops = list(accumulate(heights, initial=0))
        self._drawn = {}
        self.virtual_size = Size(self._width, self._tops[-1])
        self._hint_at_more()
        self.refresh()

    def _hint_at_more(self) -> None:
        hidden = self._tops[-1] - self.scroll_offset.y - self.size.height
        self.border_subtitle = self._more_hint if hidden > 0 else ""

    def _draw(self, block: Block) -> list[Strip]:
        columns = block.columns(self._width)
        drawn = [self._draw_column(*column) for column in columns]
        if not block.beside:
            return drawn[0]
        rule = draw(self, plain("│", FAINT), 1)
        fills = [draw(self, Content(), width, part.background) for part, width in columns]
        return [Strip.join([left or fills[0], rule, right or fills[1]]) for left, right in zip_longest(*drawn)]

    def _draw_column(self, block: Block, width: int) -> list[Strip]:
        indent = Content.blank(block.gutter.cell_length)
        return [
            draw(self, (indent if index else block.gutter) + line, width, block.background)
            for index, line in enumerate(block.wrapped(block.coloured(), width))
        ]
