"""The keys that decide on a fix, and the help."""

from dataclasses import replace

import pytest

from modelbump_tui.review.decisions import Decision
from modelbump_tui.ui.screens.help import ReadingScreen
from modelbump_tui.ui.screens.questions import LeaveScreen
from modelbump_tui.ui.screens.review import ReviewScreen
from modelbump_tui.ui.widgets.fix_list import FixList
from tests.app.ui.driving import SMALL, decisions, reviewing, row, shown
from tests.app.ui.plans import large_plan, sample_plan

PLAN = sample_plan()
YES, NO = Decision.ACCEPTED, Decision.SKIPPED


@pytest.mark.parametrize(
    ("keys", "expected", "cursor"),
    [
        ("", [None, None, None, None], 0),
        ("y n", [YES, NO, None, None], 2),
        ("a", [YES, YES, None, None], 2),
        ("n a", [NO, YES, None, None], 2),
        ("A", [YES, None, YES, None], 1),
        ("A u", [None, None, None, None], 0),
        ("y y u", [YES, None, None, None], 1),
        ("space", [YES, None, None, None], 0),
        ("space space", [None, None, None, None], 0),
        ("k y", [YES, YES, None, None], 2),  # on a model's row, y and n decide for the model
        ("up n", [NO, NO, None, None], 2),
        ("j down j y n", [None, None, YES, NO], 0),  # round to the top
        ("y y y y", [YES, YES, YES, None], 3),  # the last is manual
        ("j j j j j y y", [YES, None, None, None], 1),  # y goes past a manual fix
        ("a g space u", [None, None, None, None], 0),  # undo opens a folded group
        ("tab y", [YES, None, None, None], 1),  # the keys work from the preview too
    ],
)
async def test_keys_decide_and_move(keys, expected, cursor):
    async with reviewing(PLAN) as pilot:
        await pilot.press(*keys.split())
        assert decisions(pilot) == expected
        assert row(pilot) is PLAN.fixes[cursor]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("y n", "1 accepted · 1 skipped · 2 to go"),
        ("a", "Accepted 2 fixes for old-small-1, 1 marked review."),
        ("y y y y", "A manual fix has no edit to accept"),
        ("y y y n", "Every fix is decided. Press c"),
        ("n n n n", "Every fix is skipped"),
        ("c", "Nothing is accepted yet"),
        ("u", "There is nothing to undo"),
        ("A A", "No safe fix is left"),
        ("G y", "There is no fix on this row"),
    ],
)
async def test_the_screen_says_what_a_key_did(keys, said):
    async with reviewing(PLAN, size=SMALL) as pilot:
        await pilot.press(*keys.split())
        assert said in shown(pilot)


async def test_a_plan_of_manual_fixes_does_not_ask_for_one_to_be_accepted():
    async with reviewing(replace(PLAN, fixes=PLAN.fixes[-1:]), size=SMALL) as pilot:
        await pilot.press("c")
        assert "Every fix is manual: nothing to commit. `modelbump scan` prints the list." in shown(pilot)


async def test_a_click_selects_a_row():
    async with reviewing(PLAN) as pilot:
        await pilot.click(FixList, offset=(10, 4))
        assert row(pilot) is PLAN.fixes[1]


async def test_help_fits_a_small_screen_and_decides_nothing():
    async with reviewing(PLAN, size=SMALL) as pilot:
        await pilot.press("?", "y")
        assert isinstance(pilot.app.screen, ReadingScreen)
        assert "Choose another target" in shown(pilot)
        await pilot.press("end")
        await pilot.wait_for_scheduled_animations()
        assert "quality of the answers" in shown(pilot)
        await pilot.press("escape")
        assert isinstance(pilot.app.screen, ReviewScreen)
        assert pilot.app.review.decided == 0


async def test_quitting_with_nothing_decided_does_not_ask():
    async with reviewing(PLAN) as pilot:
        await pilot.press("q")
        assert pilot.app.return_code == 0


async def test_quitting_says_that_nothing_is_committed_yet():
    async with reviewing(PLAN) as pilot:
        await pilot.press("y", "q")
        assert isinstance(pilot.app.screen, LeaveScreen)
        assert "Your decisions are kept: 1 accepted, 0 skipped." in shown(pilot)
        await pilot.press("n")
        assert (decisions(pilot), pilot.app.return_code) == ([YES, None, None, None], None)
        await pilot.press("q", "y")
        assert (pilot.app.outcome, pilot.app.return_code) == (None, 0)


async def test_ten_thousand_fixes_draw_only_the_rows_in_view(monkeypatch):
    drawn = []
    label = FixList._label
    monkeypatch.setattr(FixList, "_label", lambda *args: drawn.append(args[1]) or label(*args))
    async with reviewing(large_plan(10_000)) as pilot:
        await pilot.press("y", "A", "G")
        assert "10,000 accepted" in shown(pilot)
        assert "✓ calls.py:10000" in shown(pilot)
        assert len(set(map(id, drawn))) < 100
