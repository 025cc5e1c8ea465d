"""The first line of every screen, which says where we are."""

from textual.content import Content
from textual.widget import Widget

from modelbump_tui.ui.look import KEY, plain


class TopBar(Widget):
    DEFAULT_CSS = """
    TopBar {
        height: 1;
        padding: 0 1;
        background: $surface;
        text-wrap: nowrap;
        text-overflow: ellipsis;
    }
    """

    def __init__(self, where: str) -> None:
        super().__init__()
        self.where = where

    def render(self) -> Content:
        return Content.assemble(("ModelBump", KEY), "  ", plain(self.where))
