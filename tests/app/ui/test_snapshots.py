"""After a change to the look, run pytest with --snapshot-update and read the new pictures."""

import pytest

from tests.app.ui.driving import LARGE, SMALL, app_for, scanned
from tests.app.ui.plans import sample_plan


@pytest.mark.parametrize(
    ("keys", "size"),
    [
        pytest.param("", SMALL, id="opened_on_a_small_screen"),
        pytest.param("y n", LARGE, id="reached_a_fix_across_two_files"),
        pytest.param("A n", SMALL, id="reached_a_manual_fix"),
    ],
)
def test_review(snap_compare, keys, size):
    async def decide(pilot):
        await scanned(pilot)
        await pilot.press(*keys.split())

    assert snap_compare(app_for(sample_plan()), terminal_size=size, run_before=decide)
