"""How commits, held fixes and the by-hand list are shown, before committing and after."""

from textual.content import Content

from modelbump_tui.git.outcome import Commit, Draft
from modelbump_tui.reports.summary import contents
from modelbump_tui.text import phrases
from modelbump_tui.text.diagnostics import some
from modelbump_tui.ui.blocks import Block, section
from modelbump_tui.ui.look import BAD, GOOD, MUTED, plain
from modelbump_tui.ui.marks import SAFETY_STYLES
from rewriters.results import Safety

_PATHS_NAMED = 4


def commit_blocks(draft: Draft, bullet: str) -> list[Block]:
    return [
        block
        for commit in draft.commits
        for block in (
            Block(plain(commit.subject), plain(f"{bullet} ", GOOD)),
            Block(plain(_extent(commit), MUTED), Content("  ")),
        )
    ]


def leftover_blocks(draft: Draft) -> list[Block]:
    held = (f"{fix.lead.place}: {reason}" for fix, reason in draft.held)
    return [
        *section("Held: accepted, but not committed", BAD, held, "!"),
        *section("Left to do by hand", SAFETY_STYLES[Safety.MANUAL], draft.by_hand, "□"),
    ]


def size(draft: Draft) -> str:
    return f"{contents(draft)} in {phrases.count(len(draft.commits), 'commit')}"


def _extent(commit: Commit) -> str:
    what = phrases.fix_count(len(commit.fixes)) if commit.fixes else "your own edits"
    return f"{what} · {some(commit.paths, _PATHS_NAMED)}"
