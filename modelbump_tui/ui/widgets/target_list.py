"""The table of the target picker. Its line of titles stays put while the others scroll."""

from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from modelbump_tui.history.precedents import Precedents
from modelbump_tui.review.targets import Option, TargetSearch
from modelbump_tui.text import phrases
from modelbump_tui.ui.look import BAD, CAUTION, FAINT, GOOD, KEY, MUTED, plain, spread
from modelbump_tui.ui.marks import label
from modelbump_tui.ui.widgets.page import draw, draw_selected
from registry.compare import compare
from registry.model import Model
from rewriters.results import Fix

MOVED_TO = "↺"
_COLUMNS = {"in $/M": 7, "out $/M": 9, "context": 8, "output": 8, "tier": 10, "ends": 12}
_NARROW_COLUMNS = 3
_ROOM_FOR_ALL = 110
_HEAD = 1


class TargetList(ScrollView, can_focus=False):
    ALLOW_SELECT = False
    DEFAULT_CSS = """
    TargetList {
        overflow-x: hidden;
        scrollbar-gutter: stable;
        text-wrap: nowrap;
    }
    """

    class Moved(Message):
        """The cursor is on another model."""

    class Scrolled(Message):
        """Other models are in view."""

    class Chosen(Message):
        """The model under the cursor was clicked twice."""

    def __init__(self, search: TargetSearch, precedents: Precedents) -> None:
        super().__init__()
        self._search = search
        self._precedents = precedents
        self._query = ""
        self.options = search.options("")
        self.cursor = next((index for index, one in enumerate(self.options) if one.name == search.current), 0)

    @property
    def option(self) -> Option | None:
        return self.options[self.cursor] if self.options else None

    @property
    def in_view(self) -> list[Option]:
        return self.options[self.scroll_offset.y : self.scroll_offset.y + max(self.size.height - _HEAD, 0)]

    def search(self, query: str) -> None:
        if query != self._query:
            self._query, self.options = query, self._search.options(query)
            self.move_to(0)

    def move_to(self, index: int) -> None:
        self.cursor = max(0, min(index, len(self.options) - 1))
        self.virtual_size = Size(0, len(self.options) + _HEAD)
        self.border_subtitle = f"{self.cursor + 1} of {len(self.options)}" if self.options else ""
        self.scroll_to_region(Region(0, self.cursor, 1, _HEAD + 1), animate=False, immediate=True, force=True)
        self.refresh()
        self.post_message(self.Moved())

    def on_resize(self) -> None:
        self.move_to(self.cursor)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and offset.y >= _HEAD and (index := offset.y - _HEAD + self.scroll_offset.y) < len(self.options):
            self.move_to(index)
            if event.chain > 1:
                self.post_message(self.Chosen())

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.post_message(self.Scrolled())

    def render_line(self, y: int) -> Strip:
        width, index = self.scrollable_content_region.width, y - _HEAD + self.scroll_offset.y
        if y < _HEAD:
            titles = self._cells(list(_COLUMNS), MUTED) + plain("  this fix", MUTED)
            return draw(self, " " + spread(plain("  model", MUTED), titles, width - 2), width)
        if index >= len(self.options):
            return Strip.blank(width, self.rich_style)
        line = self._line(self.options[index], width - 2)
        return draw_selected(self, line, width) if index == self.cursor else draw(self, " " + line, width)

    def _line(self, option: Option, width: int) -> Content:
        result = self._search.result(self._search.fix, option.name)
        model = option.model or (result.moves[0].new if isinstance(result, Fix) else None)
        has_warning = bool(model and compare(self._search.move.old, model).warnings)
        safety = label(result) if isinstance(result, Fix) else plain("no", BAD) if result else plain("…", FAINT)
        name = Content.assemble(
            plain("● " if option.name == self._search.current else "  ", GOOD),
            plain(option.name),
            plain(f" {MOVED_TO}" if self._precedents.moves_to(option.name, option.model) else "", KEY),
            plain(f"  {option.note}".rstrip(), GOOD if option.note == "recommended" else MUTED),
        )
        verdict = Content.assemble("  ", safety.truncate(7, pad=True), plain("▲" if has_warning else " ", CAUTION))
        return spread(name, self._cells(self._facts(model) if model else [], "") + verdict, width)

    def _facts(self, model: Model) -> list[str]:
        facts = [
            *map(phrases.price, (model.input_price, model.output_price)),
            *map(phrases.tokens, (model.context_tokens, model.max_output_tokens)),
            compare(self._search.move.old, model).new_tier or phrases.UNKNOWN,
            str(model.shutdown or "-"),
        ]
        return ["?" if fact == phrases.UNKNOWN else fact for fact in facts]

    def _cells(self, texts: list[str], style: str) -> Content:
        shown = texts if self.size.width >= _ROOM_FOR_ALL else texts[:_NARROW_COLUMNS]
        return plain("".join(text.rjust(size) for text, size in zip(shown, _COLUMNS.values(), strict=False)), style)
