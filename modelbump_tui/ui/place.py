"""The preview of one place of a diagnostic, which may be in a file that the fix does not edit."""

from modelbump_tui.review.walk import Spot
from modelbump_tui.ui.blocks import BLANK, Block, height, paragraph
from modelbump_tui.ui.cards import card_at
from modelbump_tui.ui.diff import CONTEXT_LINES
from modelbump_tui.ui.listing import ids_of, of_place
from modelbump_tui.ui.look import MUTED
from modelbump_tui.ui.view import Preview, Stop, View
from rewriters.results import Finding, Fix, Plan

_LEAST_CODE_ROWS = 6
_MOST_LINES_ABOVE = 6


def place_preview(plan: Plan, row: Fix | Finding, spot: Spot, head: list[Block], view: View) -> Preview:
    """`head` goes above the diagnostic. The caller gives the result its title."""
    place = row.diagnostics[spot.diagnostic].places[spot.place]
    head = [*head, *card_at(row.diagnostics, spot)]
    used = height(head, view.width)
    if view.rows - used > _LEAST_CODE_ROWS:
        head, used = [*head, BLANK], used + 1
    room = max(view.rows - used, _LEAST_CODE_ROWS)
    stops = {view.file: Stop(place.path, place.line, len(head))}
    if place.path not in plan.sources:
        return Preview("", [*head, paragraph("This file could not be read.", MUTED)], stops=stops, needed=used + 1)

    # The code fills the room, unless the person has asked for another amount. A call goes on below its first line.
    above = min((view.rows - used) // 3, _MOST_LINES_ABOVE) if view.context == CONTEXT_LINES else view.context
    above = max(above, 0)
    below = room - above - 1 if view.context == CONTEXT_LINES else view.context
    edits = [edit for edit in dict.fromkeys(row.edits) if edit.path == place.path] if isinstance(row, Fix) else []
    listing = of_place(plan.sources[place.path], place.line, above, below, edits, ids_of(row))
    code = listing.blocks(split=False)
    if view.context <= CONTEXT_LINES:
        code = _trimmed(code, above, view.width)
    return Preview("", [*head, *code], stops=stops, needed=used + _LEAST_CODE_ROWS)


def _trimmed(code: list[Block], rows_above: int, width: int) -> list[Block]:
    """Edited lines take two rows or more each, and must not push the place out of sight. No change is cut in half."""
    pointed = next((index for index, block in enumerate(code) if block.is_pointed), 0)
    start = 0
    while start < pointed:
        is_inside_a_change = start > 0 and code[start - 1].is_marked and code[start].is_marked
        if not is_inside_a_change and height(code[start:pointed], width) <= rows_above:
            break
        start += 1
    return code[start:]
