"""The screen says how old the model data is."""

from dataclasses import replace
from datetime import timedelta

import pytest

from tests.app.ui.driving import SMALL, reviewing, shown
from tests.app.ui.plans import CALENDAR, sample_plan


@pytest.mark.parametrize("age", [30, 31])
@pytest.mark.parametrize("fields", [{}, {"findings": (), "fixes": ()}], ids=["review", "nothing to fix"])
async def test_shows_the_date_and_warns_after_30_days(fields, age):
    as_of = CALENDAR.today - timedelta(age)
    async with reviewing(replace(sample_plan(), registry_as_of=as_of, **fields), size=SMALL) as pilot:
        screen = shown(pilot)
    assert f"data {as_of}" in screen.splitlines()[0]
    assert ("days old. Run `modelbump registry update`." in screen.splitlines()[1]) is (age > 30)
    assert ("✓ No model ID" in screen) is (bool(fields) and age <= 30)
