"""The list of compared requests. It draws only the rows in view."""

from collections.abc import Sequence

from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from modelbump_tui.ui.answers.pages import VERDICT_STYLES, question
from modelbump_tui.ui.look import MUTED, plain, spread
from modelbump_tui.ui.widgets.page import draw, draw_selected
from rewriters.verify.compare.result import Compared

_VERDICT_WIDTH = max(map(len, VERDICT_STYLES))


class RequestList(ScrollView, can_focus=False):
    ALLOW_SELECT = False
    DEFAULT_CSS = """
    RequestList {
        overflow-x: hidden;
        text-wrap: nowrap;
    }
    """

    class Moved(Message):
        """The cursor is on another row."""

    def __init__(self, requests: Sequence[Compared]) -> None:
        super().__init__()
        self.requests = requests
        self.cursor = 0
        self.virtual_size = Size(0, len(requests))
        self._digits = len(str(max(one.trial.number for one in requests)))

    def move_to(self, index: int) -> None:
        self.cursor = min(max(index, 0), len(self.requests) - 1)
        self.on_resize()
        self.refresh()

    def on_resize(self) -> None:
        self.scroll_to_region(Region(0, self.cursor, 1, 1), animate=False, immediate=True, force=True, x_axis=False)

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is not None:
            self.move_to(offset.y + self.scroll_offset.y)
            self.post_message(self.Moved())

    def render_line(self, y: int) -> Strip:
        index, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        if index >= len(self.requests):
            return Strip.blank(width, self.rich_style)
        request = self.requests[index]
        verdict = request.change.verdict
        left = Content.assemble(
            plain(f"{request.trial.number:>{self._digits}} ", MUTED),
            plain(f"{verdict:<{_VERDICT_WIDTH}} ", VERDICT_STYLES[verdict]),
            plain(question(request)),
        )
        line = spread(left, plain(f" {request.change.reason} ", MUTED), width - 1)
        return draw_selected(self, line, width) if index == self.cursor else draw(self, plain(" ") + line, width)
