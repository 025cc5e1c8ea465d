"""What the preview shows, on screens of any size."""

from dataclasses import replace

import pytest

from modelbump_tui.ui.widgets.page import Page
from rewriters.results import Move, Role, Safety, Skipped
from rewriters.source import Edit
from tests.app.ui.driving import LARGE, SMALL, ReadOnlyCheckout, missing, reviewing, shown
from tests.app.ui.plans import LIVE, RETIRED, SOON, Builder, sample_plan
from tests.helpers.plans import blocker, doubt, note, todo

PLAN = sample_plan()


async def screen_after(plan, *keys, **options):
    async with reviewing(plan, **options) as pilot:
        await pilot.press(*keys)
        return shown(pilot)


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_the_first_screen_has_the_facts_and_the_diff(size):
    assert not missing(
        await screen_after(PLAN, size=size),
        "acme/api on main",
        "old-small-1 → new-model-4",
        "Shut down 249 days ago (2026-04-20) · Acme's recommendation",
        "$0.25 → $1.00 in · $1.25 → $5.00 out /M tokens · 200k context",
        "https://example.com/deprecations",
        '3 -         model="old-small-1",',
        '3 +         model="new-model-4",',
        "new-model-4 replaces old-small-1.",
        "q quit",
    )


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("y", ["...options, which cannot be seen", "-   top_p: 0.9,", "not both.", "Answers may vary"]),
        ("y y", ["▌app/settings.py", "▌app/replies.py", "max_completion_tokens=400", "where it is deployed"]),
        ("y y y", ['2 >     return client.embed(model="old-embed-3"', "cannot be compared", "Rebuild", "earliest"]),
        ("k", ["2 fixes: 1 safe, 1 review"]),
        ("G k space j", ["a key of a price table", '1 > PRICES = {"old-small-1": 0.25}']),
        ("G enter j", ["Up to date", "No shutdown announced", '2 > REPORT_MODEL = "new-model-4"']),
    ],
)
async def test_each_kind_of_row_is_explained(keys, expected):
    assert not missing(await screen_after(PLAN, *keys.split()), *expected)


async def test_each_model_has_its_deadline_in_the_list():
    deadlines = ("old-small-1  249 days ago", "old-large-2  in 20 days", "old-embed-3  in 133 days or later")
    assert not missing(await screen_after(PLAN), *deadlines)


async def test_many_doubts_do_not_push_the_diff_out_of_sight():
    build = Builder({"a.py": "m = 'old-small-1'"})
    build.fix("a.py", safety=Safety.REVIEW, diagnostics=tuple(doubt(f"Doubt {n}. {'Why so. ' * 12}") for n in range(5)))
    assert not missing(await screen_after(build.plan(), size=SMALL), "Doubt 0", "4 doubts below", "+ m = 'new-model-4'")
    assert "Doubt 4" in await screen_after(build.plan(), *"JJJJJ", size=SMALL)
    assert not missing(await screen_after(build.plan(), size=(140, 34)), "Doubt 2", "2 doubts below")
    assert "below the code" not in await screen_after(build.plan())


async def test_a_held_fix_is_marked_with_its_reason():
    checkout = ReadOnlyCheckout({PLAN.fixes[0].id: "app/triage.py has uncommitted changes"})
    assert not missing(await screen_after(PLAN, checkout=checkout), "held safe", "has uncommitted changes")


async def test_an_id_that_still_answers_is_not_said_to_fail():
    build = Builder({"a.py": "m = 'old-small-1'"})
    build.fix("a.py", replace(RETIRED, still_answers=True))
    screen = await screen_after(build.plan(), size=SMALL)
    assert "another model now answers" in screen
    assert "fail" not in screen


async def test_a_fix_that_moves_two_models_names_both():
    build = Builder({"a.py": "m = ['old-small-1', 'old-large-2']"})
    build.fix("a.py", moves=tuple(Move(old.id, LIVE.id, old, LIVE, "advice") for old in (RETIRED, SOON)))
    assert "Also old-large-2 → new-model-4 · shuts down in 20 days" in await screen_after(build.plan())


async def test_a_drop_in_tier_is_shown_beside_the_target():
    build = Builder({"a.py": "m = 'old-large-2'"})
    build.fix("a.py", SOON, moves=(Move(SOON.id, "new-mini", SOON, replace(LIVE, id="new-mini"), "advice"),))
    assert "new-mini  ▲ lower tier" in await screen_after(build.plan(), size=SMALL)


async def test_a_notice_has_no_model():
    build = Builder({"a.py": "client.old-small-1.create()"})
    notice = replace(build.finding("a.py", RETIRED), model_id=None, kind="api", detail="Threads API")
    build.fix("a.py", safety=Safety.MANUAL, findings=(notice,), moves=(), diagnostics=(blocker("Port the call."),))
    assert not missing(await screen_after(build.plan()), "▾ Threads API", "249 days ago", "Port the call.")


async def test_the_preview_scrolls_and_starts_again_at_the_next_fix():
    async with reviewing(PLAN, size=SMALL) as pilot:
        await pilot.press("y")
        assert "more: J" in shown(pilot)
        assert "Answers may vary" not in shown(pilot)
        await pilot.press("J", "J")
        assert "Answers may vary" in shown(pilot)
        assert "more: J" not in shown(pilot)
        await pilot.press("y")
        assert pilot.app.screen.query_one(Page).scroll_y == 0


@pytest.mark.parametrize("safety", [Safety.SAFE, Safety.MANUAL])
async def test_no_other_value_in_an_env_file_is_shown(safety):
    text = "KEY=hush\nURL=https://hush@host/old-small-1?key=hush # hush\nPEM='\nhush=\n'\n# hush old-large-2\n"
    build = Builder({".env": text})
    build.fix(".env", safety=safety)
    build.finding(".env", SOON, Role.PROSE)
    async with reviewing(build.plan()) as pilot:
        assert "URL=…old-small-1…" in shown(pilot)
        for key in ("k", "G", "space", "j"):
            assert "hush" not in shown(pilot)
            await pilot.press(key)
        assert "6 > …old-large-2" in shown(pilot)
        assert "hush" not in shown(pilot)


async def test_the_preview_does_not_promise_to_commit_a_local_env_file():
    build = Builder({"a.py": "m = 'old-small-1'", ".env": "MODEL=old-small-1"})
    build.fix("a.py", also=[build.edit(".env", RETIRED.id, LIVE.id)])
    assert not missing(await screen_after(build.plan()), "MODEL=new-model-4", "only if git tracks it")


async def test_text_from_the_repository_is_never_markup_or_control_codes():
    odd = "[/red][@click=app.quit]\x1b[2J\u202e"
    path = f"{odd}\n.py"
    build = Builder({path: f"x[model] = 'old-small-1'\t# {odd}"})
    build.fix(path, diagnostics=tuple(make(odd, f"{path}:1") for make in (doubt, todo, note)))
    checkout = ReadOnlyCheckout({build.fixes[0].id: odd})
    checkout.name = odd
    async with reviewing(build.plan(skipped=(Skipped(path, odd),)), checkout) as pilot:
        assert "x[model] = 'new-model-4'    # [/red][@click=app.quit]␛[2J<U+202E>" in shown(pilot)
        for key in ("w", "x", "escape", "y", "k", "G", "space", "j"):
            await pilot.press(key)
            assert not set(shown(pilot)) & {"\x1b", "\u202e", "\t"}


async def test_a_long_path_keeps_its_end_and_its_safety():
    path = "very/" * 60 + "日本語.py"
    build = Builder({path: "m = 'old-small-1'"})
    build.fix(path)
    assert not missing(await screen_after(build.plan(), size=SMALL), "/日本語.py:1 safe", "/日本語.py:1 ─ safe")


async def test_a_huge_line_is_shown_around_each_edit():
    entry = '{"model":"old-small-1","text":"' + "x" * 967 + '"}'
    build = Builder({"data.json": entry * 1500})
    others = [Edit("data.json", at + 10, at + 21, LIVE.id) for at in range(1000, 1_500_000, 1000)]
    build.fix("data.json", also=others)
    async with reviewing(build.plan()) as pilot:
        assert '1 - {"model":"old-small-1","text":"xxx' in shown(pilot)
        await pilot.press("tab", "end")
        await pilot.wait_for_scheduled_animations()
        assert '"model":"new-model-4"' in shown(pilot)


@pytest.mark.parametrize("size", [(20, 5), (40, 12), (300, 80)])
async def test_any_size_of_terminal_can_be_reviewed_in(size):
    async with reviewing(PLAN) as pilot:
        await pilot.resize_terminal(*size)
        await pilot.press("y", "y", "?", "escape")
        await pilot.resize_terminal(*LARGE)
        await pilot.pause()
        assert not missing(shown(pilot), "2 accepted", "app/settings.py:2 and 1 more file")
