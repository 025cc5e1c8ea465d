"""Says what was looked at when there is nothing to fix."""

from collections import Counter

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.content import Content
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Footer, Static

from modelbump_tui.config.model_data import data_age_warning
from modelbump_tui.review.decisions import Review
from modelbump_tui.text import phrases
from modelbump_tui.ui.look import CAUTION, GOOD, MUTED, plain
from modelbump_tui.ui.outline import Aside, aside_groups
from modelbump_tui.ui.widgets.review_bar import ReviewBar
from rewriters.results import Plan

_MOST_NAMED = 3  # the list has them all


class NothingScreen(Screen[None]):
    CSS_PATH = "nothing.tcss"
    BINDINGS = [Binding("enter", "browse", "see the list"), Binding("q", "app.quit", "quit")]  # noqa: RUF012

    class Browse(Message):
        """The person wants to see the findings all the same."""

    def __init__(self, where: str, review: Review) -> None:
        super().__init__()
        self._where = where
        self._review = review

    def compose(self) -> ComposeResult:
        yield ReviewBar(self._where, self._review)
        with Container(id="middle"):
            dialog = Static(Content("\n").join(_report(self._review.plan)), classes="dialog")
            dialog.border_title = "Nothing to fix"
            yield dialog
        yield Footer()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "browse" or bool(self._review.plan.findings or self._review.plan.skipped)

    def action_browse(self) -> None:
        self.post_message(self.Browse())


def _report(plan: Plan) -> list[Content]:
    sizes = Counter({group.aside: len(group.members) for group in aside_groups(plan)})
    files = phrases.count(plan.files_scanned, "file")
    if not plan.files_scanned:
        verdict = plain("No file was scanned. Check the path, --exclude and .modelbumpignore.", CAUTION)
    elif any(finding.is_rejected for finding in plan.findings):
        verdict = plain("A model rejects a request, but this run plans no repair for it. Check --model.", CAUTION)
    elif sizes[Aside.LEFT_OUT]:
        verdict = plain("Retiring models are in use, but this run plans no fix for them. Check --model.", CAUTION)
    elif warning := data_age_warning(plan.registry_as_of, plan.calendar.today):
        verdict = plain(f"Nothing to fix was found in {files}. {warning}", CAUTION)
    elif plan.skipped:
        verdict = plain(f"Nothing to fix was found in {files}, but {phrases.not_read(plan.skipped)}.", CAUTION)
    elif plan.findings:
        verdict = plain(f"✓ No retired or retiring model is in use in {files}.", f"bold {GOOD}")
    else:
        verdict = plain(f"✓ No model ID was found in {files}.", f"bold {GOOD}")
    tally = [plain(f"{size:>6,}  {aside.title}") for aside, size in sizes.items()]
    tally += (plain(f"{'':8}{one.path}: {one.reason}", MUTED) for one in plan.skipped[:_MOST_NAMED])
    tally += (plain(one.sentence, CAUTION) for one in plan.ignore_warnings[:_MOST_NAMED])
    limits = (
        f"Judged on {plan.calendar.today}, by announcements up to {plan.registry_as_of}. "
        "A model that is named only outside the repository, such as in a deployed environment variable, is not seen."
    )
    return [verdict, *([Content(), *tally] if tally else []), Content(), plain(limits, MUTED)]
