"""How commits, held fixes, the work that is left and the things to check are shown, before committing and after."""

from collections.abc import Sequence

from textual.content import Content

from modelbump_tui.git.outcome import Commit, Draft
from modelbump_tui.reports.summary import contents
from modelbump_tui.review.walk import is_fatal
from modelbump_tui.text import phrases
from modelbump_tui.text.diagnostics import some, to_check
from modelbump_tui.ui import cards
from modelbump_tui.ui.blocks import BLANK, Block, labelled, paragraph, section
from modelbump_tui.ui.look import BAD, CAUTION, GOOD, MUTED, plain
from modelbump_tui.ui.marks import RANK_NAMES, RANK_STYLES, SAFETY_STYLES
from modelbump_tui.work.manual import ManualJob
from rewriters.diagnostics import Rank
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


def work_blocks(draft: Draft, own_work: Sequence[str]) -> list[Block]:
    """All that must be done. `own_work` is about the edits that were made in the editor."""
    work = draft.work
    held = section(
        "Held: accepted, but not committed", BAD, (f"{fix.lead.place}: {why}" for fix, why in draft.held), "!"
    )
    steps = [
        *labelled("Yours", BAD, own_work),
        *(block for one in work.steps for block in cards.listed(one)),
        *labelled(RANK_NAMES[Rank.TO_DO], RANK_STYLES[Rank.TO_DO], work.env_edits),
    ]
    jobs = [block for job in work.manual for block in (BLANK, *_job(job))]
    sections = [
        _titled("Must be done for this branch", BAD, steps),
        _titled("Must be done by hand: these fixes have no edit", BAD, jobs[1:]),
    ]
    # A blocker outranks a to-do, but nothing comes before work without which the branch itself fails.
    if not own_work and not any(map(is_fatal, work.steps)):
        sections.reverse()
    return [*held, *sections[0], *sections[1]]


def check_blocks(draft: Draft) -> list[Block]:
    return _titled("To check", CAUTION, [block for one in to_check(draft.fixes) for block in cards.listed(one)])


def leftovers(draft: Draft, own_work: Sequence[str]) -> str:
    """Return a count such as "3 must be done, 1 to check", or nothing."""
    work = draft.work
    manual = sum(one not in job.repeats for job in work.manual for one in job.steps)
    sizes = {
        "must be done": len(own_work) + len(work.steps) + len(work.env_edits) + manual,
        "to check": len(to_check(draft.fixes)),
    }
    return ", ".join(f"{number:,} {what}" for what, number in sizes.items() if number)


def _job(job: ManualJob) -> list[Block]:
    """A step that another fix needs too has its message there, and only its heading here."""
    blocks = [Block(plain(job.heading(), "bold"), plain("! ", f"bold {SAFETY_STYLES[Safety.MANUAL]}"))]
    for one in job.steps:
        blocks += cards.listed(one)[:1] if one in job.repeats else cards.listed(one)
    return [*blocks, *labelled(RANK_NAMES[Rank.NOTE], MUTED, (one.message for one in job.guides))]


def _titled(title: str, style: str, blocks: list[Block]) -> list[Block]:
    return [BLANK, paragraph(title, f"bold {style}"), *blocks] if blocks else []


def size(draft: Draft) -> str:
    return f"{contents(draft)} in {phrases.count(len(draft.commits), 'commit')}"


def _extent(commit: Commit) -> str:
    what = phrases.fix_count(len(commit.fixes)) if commit.fixes else "your own edits"
    return f"{what} · {some(commit.paths, _PATHS_NAMED)}"
