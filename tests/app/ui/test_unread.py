"""The screens name the files that were not read."""

from dataclasses import replace

from rewriters.results import Skipped
from tests.app.ui.driving import SMALL, reviewing, shown
from tests.app.ui.plans import sample_plan

UNREAD = (Skipped("jobs/[b]ig.py", "larger than 2 MB"),)


async def test_nothing_to_fix_is_qualified_and_names_the_file():
    async with reviewing(replace(sample_plan(), findings=(), fixes=(), skipped=UNREAD), size=SMALL) as pilot:
        screen = shown(pilot)
    assert "✓ No" not in screen
    assert "but 1 file that may hold" in screen
    assert "jobs/[b]ig.py: larger than 2 MB" in screen


async def test_the_review_opens_by_saying_so():
    async with reviewing(replace(sample_plan(), skipped=UNREAD)) as pilot:
        assert "1 not read in full" in shown(pilot)
