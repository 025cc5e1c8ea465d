"""The top bar of a review, which adds how old the model data is and how far the review has come."""

from textual.content import Content

from modelbump_tui.config.model_data import data_age_warning
from modelbump_tui.review.decisions import Decision, Review
from modelbump_tui.ui.look import CAUTION, FAINT, GOOD, MUTED, plain, spread
from modelbump_tui.ui.widgets.top_bar import TopBar

_BAR_CELLS = 10
_ROOM_FOR_BAR = 100


class ReviewBar(TopBar):
    DEFAULT_CSS = """
    ReviewBar.-old-data {
        height: 2;
    }
    """

    def __init__(self, where: str, review: Review) -> None:
        super().__init__(where)
        self._review = review
        self._warning = _old_data(review)
        self.set_class(self._warning is not None, "-old-data")

    def render(self) -> Content:
        parts = plain(f"data {self._review.plan.registry_as_of}", MUTED), self._progress()
        line = spread(super().render(), Content("  ").join(part for part in parts if part), self.size.width)
        return Content.assemble(line, "\n", plain(self._warning, f"bold {CAUTION}")) if self._warning else line

    def _progress(self) -> Content:
        review = self._review
        if not review.plan.fixes:
            return Content()
        accepted = review.total(Decision.ACCEPTED)
        counts = Content.assemble(
            (f"{accepted:,} accepted", GOOD if accepted else MUTED),
            (f" · {review.total(Decision.SKIPPED):,} skipped · ", MUTED),
            (f"{review.to_go:,} to go", "bold"),
        )
        if self.size.width < _ROOM_FOR_BAR:
            return counts
        filled = _BAR_CELLS * review.decided // len(review.plan.fixes)
        return Content.assemble(counts, "  ", ("█" * filled, GOOD), ("░" * (_BAR_CELLS - filled), FAINT))


def _old_data(review: Review) -> str | None:
    """Short enough for 80 columns."""
    as_of, today = review.plan.registry_as_of, review.plan.calendar.today
    if not data_age_warning(as_of, today):
        return None
    return f"! The model data is {(today - as_of).days:,} days old. Run `modelbump registry update`."
