"""The keys, and what the marks and words mean."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import ModalScreen

from modelbump_tui.text import phrases
from modelbump_tui.ui.blocks import BLANK, Block, paragraph
from modelbump_tui.ui.commands import SECTIONS
from modelbump_tui.ui.look import BAD, KEY, MUTED, plain
from modelbump_tui.ui.marks import RANK_NAMES, RANK_STYLES, SAFETY_STYLES
from modelbump_tui.ui.widgets.page import Page
from rewriters.diagnostics import Rank
from rewriters.results import Safety

_MOVING = (
    ("j k ↓ ↑", "Down and up; also PgDn, PgUp, g and G"),
    ("h l ← →", "Fold and unfold a group; so does Enter"),
    ("Tab", "Into the preview and back"),
    ("mouse", "Click a row to select it, and its mark to accept it"),
)
_WORDS = (
    (Safety.SAFE, SAFETY_STYLES[Safety.SAFE], "Every request that it is seen to reach stays valid"),
    (Safety.REVIEW, SAFETY_STYLES[Safety.REVIEW], "There is an edit, and a doubt for you to settle"),
    (Safety.MANUAL, SAFETY_STYLES[Safety.MANUAL], "No edit keeps the behaviour: it is left to you"),
    ("held", BAD, "It cannot be committed; the preview says why"),
    ("✓ ✗ · !", "$foreground", "Accepted, skipped, undecided, manual"),
)
_RANKS = {
    Rank.BLOCKER: "Something fails, and there is no edit for it",
    Rank.DOUBT: 'Something to check, or to change if it says "must do"',
    Rank.TO_DO: "Left to do once the fix is accepted",
    Rank.NOTE: "Something behaves differently afterwards",
}


class ReadingScreen(ModalScreen[None]):
    """A page over the review. The key that opened it also closes it."""

    CSS_PATH = "help.tcss"
    BINDINGS = [Binding("escape,q,enter", "dismiss")]  # noqa: RUF012

    def __init__(self, title: str, blocks: Sequence[Block], key: str) -> None:
        super().__init__()
        self._page = Page(blocks).add_class("dialog")
        self._page.border_title = f"{title} · Esc closes"
        self._bindings.bind(key, "dismiss")

    def compose(self) -> ComposeResult:
        yield self._page


def help_screen() -> ReadingScreen:
    blocks = [paragraph("Words and marks", "bold"), *(entry(*word) for word in _WORDS)]
    blocks += [entry(RANK_NAMES[rank], RANK_STYLES[rank], meaning) for rank, meaning in _RANKS.items()]
    for title, commands in SECTIONS.items():
        blocks += [BLANK, paragraph(title, "bold"), *(entry(one.shown, KEY, one.title) for one in commands)]
    blocks += [BLANK, paragraph("Move", "bold"), *(entry(key, KEY, meaning) for key, meaning in _MOVING)]
    return ReadingScreen("Help", [*blocks, BLANK, paragraph(phrases.SAFE_MEANS, MUTED)], "question_mark")


def entry(term: str, style: str, meaning: str) -> Block:
    return Block(plain(meaning), plain(f"  {term:<10}", style))
