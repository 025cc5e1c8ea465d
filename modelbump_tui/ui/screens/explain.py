"""What a diagnostic's code means and how to settle it, and what the fix takes for granted."""

from collections.abc import Sequence

from textual.content import Content

from modelbump_tui.ui.blocks import BLANK, Block, labelled, paragraph
from modelbump_tui.ui.cards import card
from modelbump_tui.ui.look import MUTED, WHY, plain
from modelbump_tui.ui.screens.help import ReadingScreen
from rewriters.diagnostics import Assumption, Diagnostic
from rewriters.diagnostics.explanations import explain_assumption, explain_code


def explanation(diagnostics: Sequence[Diagnostic], index: int, assumptions: Sequence[Assumption]) -> ReadingScreen:
    """`index` says which of the diagnostics is explained, if there are any."""
    blocks = _of_diagnostic(diagnostics, index) if diagnostics else []
    if assumptions:
        blocks += [BLANK] if blocks else []
        blocks.append(paragraph("Where a search lost sight of the value, this fix takes for granted:", "bold"))
    for one in assumptions:
        blocks += [paragraph(one, WHY), Block(plain(explain_assumption(one)), Content("  "))]
    return ReadingScreen("Explanation", blocks, "x")


def _of_diagnostic(diagnostics: Sequence[Diagnostic], index: int) -> list[Block]:
    one = diagnostics[index]
    explained = explain_code(one.code)
    return [
        *card(diagnostics, index),
        BLANK,
        *labelled("Means", WHY, [explained.means]),
        *labelled("Settle", WHY, [explained.settle]),
        *labelled("Source", MUTED, [one.source] if one.source else []),
        *labelled("Places", MUTED, [", ".join(place.place for place in one.places)] if one.related else []),
    ]
