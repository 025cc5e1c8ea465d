"""How a diagnostic is shown: a heading with its rank, code and place, and then its message."""

from collections import Counter
from collections.abc import Iterable, Sequence

from textual.content import Content

from modelbump_tui.review.walk import Spot, is_fatal
from modelbump_tui.text import phrases
from modelbump_tui.text.places import place_list
from modelbump_tui.ui.blocks import LABEL_WIDTH, Block, height
from modelbump_tui.ui.look import DOT, KEY, MUTED, plain
from modelbump_tui.ui.marks import RANK_NAMES, RANK_STYLES
from modelbump_tui.ui.view import View
from rewriters.diagnostics import Diagnostic, Rank

_INDENT = Content.blank(LABEL_WIDTH)


def card(diagnostics: Sequence[Diagnostic], index: int) -> list[Block]:
    one = diagnostics[index]
    more = plain(f" +{phrases.count(len(one.related), 'place')}", MUTED) if one.related else Content()
    return _card(diagnostics, index, plain(one.at.place) + more)


def card_at(diagnostics: Sequence[Diagnostic], spot: Spot) -> list[Block]:
    """The card with the place that is being looked at."""
    places = diagnostics[spot.diagnostic].places
    which = plain(f" ({spot.place + 1:,} of {len(places):,})", MUTED) if len(places) > 1 else Content()
    return _card(diagnostics, spot.diagnostic, plain(places[spot.place].place, "bold") + which)


def cards(diagnostics: Sequence[Diagnostic], start: int = 0) -> list[Block]:
    return [block for index in range(start, len(diagnostics)) for block in card(diagnostics, index)]


def listed(diagnostic: Diagnostic) -> list[Block]:
    """The card for a list that cannot be walked, so it gives all the places."""
    return _card([diagnostic], 0, plain(place_list(diagnostic.places)))


def around_code(diagnostics: Sequence[Diagnostic], spare: int, view: View) -> tuple[list[Block], list[Block]]:
    """Return what stands above the code, where `spare` rows leave its first change in view, and what stands below it.

    However little room there is, the first is whole and every urgent one is named.
    Those that are not urgent leave half the page to the diff.
    """
    if not diagnostics:
        return [], []
    above, whole = card(diagnostics, 0), 1
    while whole < len(diagnostics) and diagnostics[whole].rank > Rank.NOTE:
        longer = [*above, *card(diagnostics, whole)]
        rows = spare if _is_urgent(diagnostics, whole) else min(spare, view.rows // 2)
        if height([*longer, *_pointers(diagnostics, whole + 1)], view.width) > rows:
            break
        above, whole = longer, whole + 1
    return [*above, *_pointers(diagnostics, whole)], cards(diagnostics, whole)


def _tally(diagnostics: Iterable[Diagnostic]) -> str:
    """Return a count such as "2 blockers, 1 note"."""
    ranks = Counter(one.rank for one in diagnostics)
    return ", ".join(phrases.count(ranks[rank], RANK_NAMES[rank].lower()) for rank in sorted(ranks, reverse=True))


def _is_urgent(diagnostics: Sequence[Diagnostic], index: int) -> bool:
    """A manual fix has no diff to leave room for, so there all work is."""
    is_manual = diagnostics[0].rank is Rank.BLOCKER
    return diagnostics[index].is_work if is_manual else is_fatal(diagnostics[index])


def _pointers(diagnostics: Sequence[Diagnostic], start: int) -> list[Block]:
    """The headings of the urgent ones among those below the code, and a count of them all."""
    if start == len(diagnostics):
        return []
    urgent = (index for index in range(start, len(diagnostics)) if _is_urgent(diagnostics, index))
    headings = [card(diagnostics, index)[0] for index in urgent]
    count = plain(f"{_tally(diagnostics[start:])} below the code", MUTED)
    return [*headings, Block(Content.assemble(count, DOT, ("w", KEY), (" walks", MUTED)), _INDENT)]


def _card(diagnostics: Sequence[Diagnostic], index: int, where: Content) -> list[Block]:
    one = diagnostics[index]
    style = RANK_STYLES[one.rank]
    number = plain(f"{index + 1}/{len(diagnostics)} ", MUTED) if len(diagnostics) > 1 else Content()
    # A blocker and a to-do are work by their rank. Of a doubt, it has to be said.
    work = [plain("must do", f"bold {style}")] if one.is_work and one.rank is Rank.DOUBT else []
    heading = number + DOT.join([*work, plain(one.code, style), where])
    rank = plain(RANK_NAMES[one.rank].ljust(LABEL_WIDTH), f"bold {style}")
    return [Block(heading, rank), Block(plain(one.message), _INDENT)]
