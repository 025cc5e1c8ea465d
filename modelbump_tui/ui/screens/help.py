"""The keys, and what the marks and words mean."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import ModalScreen

from modelbump_tui.text import phrases
from modelbump_tui.ui.blocks import BLANK, Block, paragraph
from modelbump_tui.ui.commands import SECTIONS
from modelbump_tui.ui.look import BAD, KEY, MUTED, plain
from modelbump_tui.ui.marks import SAFETY_STYLES
from modelbump_tui.ui.widgets.page import Page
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


class HelpScreen(ModalScreen[None]):
    CSS_PATH = "help.tcss"
    BINDINGS = [Binding("escape,q,question_mark,enter", "dismiss")]  # noqa: RUF012

    def compose(self) -> ComposeResult:
        blocks = [paragraph("Words and marks", "bold"), *(_entry(*word) for word in _WORDS)]
        for title, commands in SECTIONS.items():
            blocks += [BLANK, paragraph(title, "bold"), *(_entry(one.shown, KEY, one.title) for one in commands)]
        blocks += [BLANK, paragraph("Move", "bold"), *(_entry(key, KEY, meaning) for key, meaning in _MOVING)]
        page = Page([*blocks, BLANK, paragraph(phrases.SAFE_MEANS, MUTED)]).add_class("dialog")
        page.border_title = "Help · Esc closes"
        yield page


def _entry(term: str, style: str, meaning: str) -> Block:
    return Block(plain(meaning), plain(f"  {term:<10}", style))
