"""What matters most is in view, and keys walk through the rest."""

from dataclasses import replace
from datetime import date

import pytest

from modelbump_tui.ui.screens.review import ReviewScreen
from rewriters.diagnostics import Assumption, Code, merged, report
from rewriters.diagnostics.explanations import explain_assumption, explain_code
from rewriters.results import Safety
from tests.app.ui.driving import (
    LARGE,
    SMALL,
    ReadOnlyCheckout,
    decisions,
    missing,
    place,
    prose,
    reviewing,
    seen,
    shown,
)
from tests.app.ui.plans import LIVE, RETIRED, Builder, sample_plan
from tests.helpers.plans import at, blocker, doubt, known_work, note, todo

FILES = {
    "a.py": "import acme\n\nclient = acme.Client()\nreply = client.ask(\n    model='old-small-1',\n    cap=9,\n)\n",
    "table.py": "".join(f"row_{number} = {number}\n" for number in range(1, 100)),
    ".env": "KEY=hush\nHOST=https://hush@example.com\nURL=hush/old-small-1?hush\nPEM=hush\n",
    "b.py": "m = 'old-small-1'\n",
}
LONG = "The request is rejected for a reason that takes long to tell. " * 4 + "So change it."
THREE = (known_work("table.py:50", "table.py:90"), doubt("Look at the cap.", "a.py:6"), note("Slower.", "a.py:5"))


def plan_with(*diagnostics, **more):
    build, ordered = Builder(FILES), merged(diagnostics)
    build.fix("a.py", safety=Safety.of(ordered), diagnostics=ordered, **more)
    build.fix("b.py")
    return build.plan()


@pytest.mark.parametrize(("make", "rank"), [(blocker, "Blocker"), (doubt, "Doubt"), (todo, "To-do"), (note, "Note")])
async def test_the_most_serious_is_whole_on_a_small_screen_beside_the_code(make, rank):
    first = make(LONG, "a.py:4", "table.py:2")
    async with reviewing(plan_with(first, note("Slower.", "b.py:1")), size=SMALL) as pilot:
        code = "5 > model='old-small-1'" if make is blocker else "5 + model='new-model-4'"
        assert not missing(prose(pilot), f"{rank} 1/2 {first.code} · a.py:4 +1 place {LONG}", "1 note below", code)


async def test_the_facts_give_way_when_the_screen_is_crowded():
    plan = replace(plan_with(doubt(LONG, "a.py:4"), note("Slower.")), registry_as_of=date(2025, 1, 1))
    checkout = ReadOnlyCheckout({plan.fixes[0].id: "a.py has uncommitted changes"})
    async with reviewing(plan, checkout, SMALL) as pilot:
        assert not missing(prose(pilot), "Held", LONG, "1 note below", "5 + model='new-model-4'")
        assert not missing(shown(pilot), "days old", "Shut down 249 days ago")
        assert "Source:" not in shown(pilot)
        await pilot.press("j")
        await seen(pilot, "Source:")


async def test_nothing_fatal_is_only_counted():
    pin = report(Code.SDK_TOO_OLD, at("b.py:1"), package="acme", version="1", needed="2", param="cap")
    late = report(Code.ROW_KEEPS_FIGURES, at("table.py:7"), target=LIVE.id)  # it sorts after mere checks
    checks = [doubt(f"Check {number}. {LONG}") for number in range(3)]
    async with reviewing(plan_with(pin, known_work("table.py:50"), late, *checks), size=SMALL) as pilot:
        assert not missing(
            prose(pilot),
            f"Doubt 1/6 must do · sdk-too-old · b.py:1 {pin.message}",
            "Doubt 2/6 must do · row-missing · table.py:50",
            "Doubt 6/6 must do · row-keeps-figures · table.py:7",
            "5 doubts below the code",
            "5 + model='new-model-4'",
        )


async def test_a_manual_fix_names_every_blocker_and_shows_all_that_must_change():
    blockers = [blocker(f"Port part {number} of this call by hand.", f"table.py:{number}") for number in (1, 2, 3, 4)]
    plan = plan_with(*blockers, known_work("table.py:50"), todo("Deploy it.", "a.py:5"))
    async with reviewing(plan, size=SMALL) as pilot:
        headings = (f"Blocker {number}/6 parameter-rejected · table.py:{number}" for number in (1, 2, 3, 4))
        assert not missing(prose(pilot), *headings, "must do · row-missing", "To-do 6/6", "1 to-do below")
    async with reviewing(plan, size=LARGE) as pilot:
        assert not missing(prose(pilot), *(one.message for one in plan.fixes[0].diagnostics))


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_a_key_walks_through_every_place_and_its_reverse_goes_back(size):
    stops = [
        ("table.py:50", "1/3 must do · row-missing · table.py:50 (1 of 2)", "50 > row_50 = 50"),
        ("table.py:90", "table.py:90 (2 of 2)", "90 > row_90 = 90"),
        ("a.py:6", "Doubt 2/3 parameter-doubtful · a.py:6 Look at the cap.", "6 > cap=9"),
        ("a.py:5", "Note 3/3", "5>- model='old-small-1', + model='new-model-4', 6 cap=9"),
    ]
    diff = ("a.py:5", "table.py:50 +1 place", "5 + model='new-model-4'")
    async with reviewing(plan_with(*THREE), size=size) as pilot:
        for key, way in (("w", [*stops, diff]), ("W", [*reversed(stops), diff])):
            for expected, *texts in way:
                await pilot.press(key)
                assert (place(pilot), missing(prose(pilot), *texts)) == (expected, [])
        assert decisions(pilot) == [None, None]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [(">", "table.py:50"), ("w>", "a.py:6"), ("ww>", "a.py:6"), (">><", "table.py:50"), ("<<", "a.py:6")],
)
async def test_a_key_passes_over_a_diagnostics_other_places(keys, expected):
    async with reviewing(plan_with(*THREE)) as pilot:
        await pilot.press(*keys)
        assert place(pilot) == expected


@pytest.mark.parametrize(("key", "expected"), [("escape", "a.py:5"), ("]", "a.py:5"), ("y", "b.py:1"), ("j", "b.py:1")])
async def test_the_walk_ends_with_its_keys_leaving_the_key_bar(key, expected):
    async with reviewing(plan_with(*THREE), size=SMALL) as pilot:
        assert "w walk" in shown(pilot)
        await pilot.press("w")
        assert not missing(shown(pilot), "w next", "W back", "e edit here", "x explain", "Esc diff")
        await pilot.press(key)
        await seen(pilot, "w walk")
        assert place(pilot) == expected


async def test_the_place_stays_in_view_with_more_context_or_the_whole_screen():
    async with reviewing(plan_with(*THREE), size=SMALL) as pilot:
        for key in "w+++f----":
            await pilot.press(key)
            await seen(pilot, "50 > row_50")
        assert "row_51" not in shown(pilot)


async def test_a_change_above_a_place_is_shown_whole_or_not_at_all():
    for line, is_shown in ((6, True), (7, False)):
        async with reviewing(plan_with(doubt("Look.", f"a.py:{line}")), size=SMALL) as pilot:
            await pilot.press("w")
            assert f"{line} >" in prose(pilot)
            assert ["- model=" in prose(pilot), "+ model=" in prose(pilot)] == [is_shown, is_shown]


async def test_an_env_file_stays_masked_at_a_diagnostics_place():
    async with reviewing(plan_with(doubt("Look.", ".env:2", ".env:3"))) as pilot:
        for key, line in (("w", "2 > HOST=…"), ("w", "3 > URL=…old-small-1…"), ("+", "3 > URL=…old-small-1…")):
            await pilot.press(key)
            assert line in shown(pilot)
            assert "hush" not in shown(pilot)


@pytest.mark.parametrize(("where", "said"), [("gone.py:3", "could not be read"), ("b.py:40", "m = 'old-small-1'")])
async def test_a_place_that_cannot_be_shown_still_has_its_message(where, said):
    async with reviewing(plan_with(doubt("Look here.", where))) as pilot:
        await pilot.press("w")
        assert not missing(prose(pilot), f"{where} Look here.", said)


async def test_a_finding_without_a_fix_has_its_diagnostics_too():
    build = Builder(FILES)
    local = report(Code.LOCAL_SERVER, at("a.py:3"), old=RETIRED.id)
    plan = build.plan(findings=(replace(build.finding("a.py", RETIRED), diagnostics=(local,)),))
    async with reviewing(plan) as pilot:
        await pilot.press("enter")
        await seen(pilot, "Blocker local-server")
        await pilot.press("w")
        assert place(pilot) == "a.py:3"


@pytest.mark.parametrize(("keys", "code"), [("", Code.ROW_MISSING), (">>", Code.PARAMETER_DOUBTFUL)])
async def test_a_key_explains_the_diagnostic_and_the_assumptions(keys, code):
    async with reviewing(plan_with(*THREE, assumptions=(Assumption.TEST_CODE,)), size=SMALL) as pilot:
        await pilot.press(*keys)
        before = place(pilot)
        await pilot.press("x")
        texts = explain_code(code).means, explain_code(code).settle, explain_assumption(Assumption.TEST_CODE)
        assert not missing(prose(pilot, "Page"), code, "test-code", *texts)
        await pilot.press("x")
        assert (type(pilot.app.screen), place(pilot)) == (ReviewScreen, before)


async def test_a_safe_fix_names_and_explains_what_it_assumes():
    async with reviewing(plan_with(assumptions=(Assumption.KNOWN_SINK,))) as pilot:
        assert "Assumes known-sink · x explains" in prose(pilot)
        await pilot.press("x")
        assert explain_assumption(Assumption.KNOWN_SINK) in prose(pilot, "Page")


@pytest.mark.parametrize("keys", ["w", "W", ">", "x", "kw", "kx"])
async def test_a_row_without_diagnostics_says_so(keys):
    async with reviewing(sample_plan()) as pilot:
        await pilot.press(*keys)
        assert "This row has no diagnostic" in shown(pilot)


async def test_the_help_and_the_palette_have_the_keys():
    async with reviewing(plan_with(*THREE)) as pilot:
        await pilot.press("?")
        assert not missing(prose(pilot, "Page"), "w Walk to the next place", "W Walk back", "x Explain", "Blocker")
        await pilot.press("escape", ":", *"walk to the next")
        await seen(pilot, "diagnostics (w)")
        await pilot.pause(0.5)
        await pilot.press("enter")
        await seen(pilot, "50 > row_50")
