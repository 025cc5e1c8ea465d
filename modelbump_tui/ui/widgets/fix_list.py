"""The list of findings. It draws only the rows in view, so its length costs nothing."""

from dataclasses import dataclass

from textual import events
from textual.binding import Binding
from textual.cache import LRUCache
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from modelbump_tui.review.decisions import Decision, Review, is_optional
from modelbump_tui.text import phrases
from modelbump_tui.ui.filters import Filter
from modelbump_tui.ui.look import BAD, GOOD, MUTED, keep_end, plain, spread
from modelbump_tui.ui.marks import SEVERITY_STYLES, label, mark
from modelbump_tui.ui.outline import AsideGroup, Group, Heading, ModelGroup, Outline, Row
from modelbump_tui.ui.widgets.page import draw, draw_selected
from rewriters.results import Change, Finding, Fix, Skipped

_MARK_COLUMNS = range(2, 5)


class FixList(ScrollView, can_focus=True, inherit_bindings=False):
    BINDINGS = [  # noqa: RUF012
        Binding("j,down", "move(1)", show=False, priority=True),
        Binding("k,up", "move(-1)", show=False, priority=True),
        Binding("pagedown", "page(1)", show=False, priority=True),
        Binding("pageup", "page(-1)", show=False, priority=True),
        Binding("G,end", "jump(1)", show=False, priority=True),
        Binding("g,home", "jump(-1)", show=False, priority=True),
        Binding("enter", "fold", show=False, priority=True),
        Binding("h,left", "close_group", show=False, priority=True),
        Binding("l,right", "open_group", show=False, priority=True),
    ]
    ALLOW_SELECT = False
    DEFAULT_CSS = """
    FixList {
        overflow-x: hidden;
        text-wrap: nowrap;
    }
    """

    @dataclass
    class Moved(Message):
        """The cursor is on another row."""

    class MarkClicked(Message):
        """The mark of the fix under the cursor was clicked."""

    def __init__(self, review: Review) -> None:
        super().__init__()
        self.review = review
        self.outline = Outline(review.planned)
        self._drawn: LRUCache[tuple[object, ...], Strip] = LRUCache(512)
        first = review.next_undecided()
        self.cursor = self.outline.reveal(first) if first else self.outline.step(0, 2)

    @property
    def row(self) -> Row:
        return self.outline.rows[self.cursor]

    def go_to(self, fix: Fix) -> None:
        self._move_to(self.outline.reveal(fix))

    def reload(self) -> None:
        """Catch up with a new plan, and stay on the same fix or as near to it as can be."""
        if self.outline.planned is not self.review.planned:
            row = self.row
            self.outline.load(self.review.planned)
            self._drawn.clear()
            fix = self.review.fix(row.id) if isinstance(row, Fix) else None
            self._move_to(self.outline.reveal(fix) if fix else self.outline.step(self.cursor, 0))

    def narrow(self, wanted: Filter) -> None:
        row = self.row
        self.outline.narrow(wanted)
        self._drawn.clear()
        stays = isinstance(row, Fix) and self.outline.shows(row)
        fix = row if stays else self.review.next_undecided(None, self.outline.shows)
        self._move_to(self.outline.reveal(fix) if isinstance(fix, Fix) else self.outline.step(0, 2))

    def fold_all(self) -> None:
        group = self.outline.rows[self.outline.group_above(self.cursor)]
        if isinstance(group, Group):
            self.outline.toggle_all()
            self._move_to(self.outline.rows.index(group))

    def action_close_group(self) -> None:
        self._move_to(self.outline.group_above(self.cursor))
        if isinstance(self.row, Group) and not self.outline.is_folded(self.row):
            self.action_fold()

    def action_open_group(self) -> None:
        if isinstance(self.row, Group) and self.outline.is_folded(self.row):
            self.action_fold()

    def action_move(self, distance: int) -> None:
        self._move_to(self.outline.step(self.cursor, distance))

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(self.size.height - 1, 1))

    def action_jump(self, direction: int) -> None:
        self.action_move(direction * len(self.outline.rows))

    def action_fold(self) -> None:
        if isinstance(self.row, Group):
            self.outline.toggle(self.row)
            self._move_to(self.cursor)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and (index := offset.y + self.scroll_offset.y) < len(self.outline.rows):
            self._move_to(self.outline.step(index, 0))
            if isinstance(self.outline.rows[index], Fix) and offset.x in _MARK_COLUMNS:
                self.post_message(self.MarkClicked())
            elif index == self.cursor:
                self.action_fold()

    def on_resize(self) -> None:
        self._show_cursor()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._drawn.clear()

    def _move_to(self, index: int) -> None:
        self.cursor = index
        self._show_cursor()
        self.post_message(self.Moved())

    def _show_cursor(self) -> None:
        self.virtual_size = Size(0, len(self.outline.rows))
        # Two rows above keep a fix's model and severity in sight; one below shows what comes next.
        above, below = (2, 1) if self.size.height >= 4 else (0, 0)
        wanted = Region(0, max(self.cursor - above, 0), 1, above + 1 + below)
        self.scroll_to_region(wanted, animate=False, immediate=True, force=True, x_axis=False)
        self.refresh()

    def render_line(self, y: int) -> Strip:
        index = y + self.scroll_offset.y
        width = self.scrollable_content_region.width
        if index >= len(self.outline.rows):
            return Strip.blank(width, self.rich_style)
        row = self.outline.rows[index]
        # A key changes two or three rows, so the others are kept by all that their look depends on.
        decision = self.review.decision(row) if isinstance(row, Fix) else None
        folded_at = self.review.revision if isinstance(row, Group) and self.outline.is_folded(row) else None
        is_written = isinstance(row, Fix) and row.id in self.review.env_written
        key = (id(row), decision, is_written, folded_at, index == self.cursor, width)
        if key not in self._drawn:
            self._drawn[key] = self._draw(row, width, selected=index == self.cursor)
        return self._drawn[key]

    def _draw(self, row: Row, width: int, *, selected: bool) -> Strip:
        line = self._label(row, width - 2)
        return draw_selected(self, line, width) if selected else draw(self, " " + line, width)

    def _label(self, row: Row, width: int) -> Content:
        match row:
            case Heading():
                return spread(_heading(row), plain(f"{row.size:,}", MUTED), width)
            case ModelGroup() | AsideGroup():
                arrow = plain("▸ " if self.outline.is_folded(row) else "▾ ", MUTED)
                size = self._group_size(row)
                return spread(arrow + _group_title(row, width - size.cell_length - 3), size, width)
            case Fix():
                return self._fix_label(row, width)
            case Finding():
                return _place(plain(" "), row.place, plain(row.role, MUTED), width, "")
            case Skipped():
                return _place(plain(" "), row.path, Content(), width, "")
            case Change():
                return _place(plain("✓", f"bold {GOOD}"), row.after.path, Content(), width, "")

    def _group_size(self, group: Group) -> Content:
        """A folded group hides its marks, so it says how many are left."""
        size = len(group.members)
        if isinstance(group, ModelGroup) and self.outline.is_folded(group):
            if not (left := len(self.review.undecided(group.members))):
                return plain(f"done {size:,}", GOOD)
            if left < size:
                return plain(f"{size - left:,}/{size:,}", MUTED)
        return plain(f"{size:,}", MUTED)

    def _fix_label(self, fix: Fix, width: int) -> Content:
        decision = self.review.decision(fix)
        tags = Content.assemble(
            plain(f"{len(fix.paths)} files " if len(fix.paths) > 1 else "", MUTED),
            plain("edited ", GOOD)
            if fix.id in self.review.env_written
            else plain("held " * (fix.id in self.review.held), BAD),
            label(fix),
        )
        return _place(mark(fix, decision), fix.lead.place, tags, width, MUTED if decision is Decision.SKIPPED else "")


def _place(sign: Content, place: str, tags: Content, width: int, style: str) -> Content:
    place = keep_end(place, width - tags.cell_length - 5)
    return spread(Content.assemble("  ", sign, " ", plain(place, style)), tags, width)


def _heading(heading: Heading) -> Content:
    return plain(heading.title, f"bold {SEVERITY_STYLES[heading.severity] if heading.severity else MUTED}")


def _group_title(group: Group, width: int) -> Content:
    """With the model's deadline, in the longest form that fits."""
    if isinstance(group, AsideGroup):
        return plain(group.aside.title)
    title, lead = plain(group.title, "bold"), group.members[0].lead
    if lead.days_left is None or is_optional(group.members[0]):
        return title
    when = phrases.when(lead.days_left) + (" or later" if lead.shutdown_is_earliest else "")
    forms = (when, when.replace(" or later", "+").replace(" days", "d"))
    form = next((form for form in forms if title.cell_length + 2 + len(form) <= width), forms[-1])
    name = title.truncate(max(width - 2 - len(form), 8), ellipsis=True)
    return name + plain(f"  {form}", SEVERITY_STYLES[lead.severity])
