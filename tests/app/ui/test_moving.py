"""Moving about the review: filters, the diff's layout and the mouse."""

import re

import pytest

from modelbump_tui.review.decisions import Decision
from modelbump_tui.ui.widgets.detail import Detail
from modelbump_tui.ui.widgets.fix_list import FixList
from modelbump_tui.ui.widgets.key_bar import KeyBar
from rewriters.results import Finding, Fix
from tests.app.ui.driving import SMALL, decisions, missing, reviewing, reviewing_repo, row, seen, shown
from tests.app.ui.plans import LIVE, RETIRED, Builder, sample_plan

PLAN = sample_plan()
YES = Decision.ACCEPTED


def listed(pilot):
    rows = pilot.app.screen.query_one(FixList).outline.rows
    return [one.lead.path if isinstance(one, Fix) else one.path for one in rows if isinstance(one, Fix | Finding)]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ([*"/SUMM"], ["web/summary.ts"]),
        ([*"/replies"], ["app/settings.py"]),  # any file of a fix
        ([*"/app small"], ["app/triage.py", "app/prices.py"]),  # every word; a folded group is searched too
        ([*"/b/summary.ts:2 old-small"], ["web/summary.ts"]),  # marks that are also keys
        ([*"dd"], ["app/settings.py"]),
        ([*"s"], ["app/triage.py", "app/settings.py"]),
        ([*"sss"], ["app/search.py"]),
        ([*"rr"], ["app/prices.py"]),
        ([*"/app", "enter", "s", "d"], ["app/triage.py"]),
        ([*"ssss"], [fix.lead.path for fix in PLAN.fixes]),
        ([*"s/web", "escape"], [fix.lead.path for fix in PLAN.fixes]),
    ],
)
async def test_filters_narrow_the_list(keys, expected):
    async with reviewing(PLAN) as pilot:
        await pilot.press(*keys)
        assert listed(pilot) == expected
        assert pilot.app.review.decided == 0


@pytest.mark.parametrize("key", "yaA")
async def test_deciding_stays_inside_the_filter(key):
    async with reviewing(PLAN, size=SMALL) as pilot:
        await pilot.press(*"/triage", "enter", key)
        assert decisions(pilot) == [YES, None, None, None]
        assert not missing(shown(pilot), "1 match", "Esc shows the 3 outside this filter")


async def test_no_key_fails_when_nothing_matches():
    async with reviewing(PLAN, size=SMALL) as pilot:
        await pilot.press(*"/[/red]", "enter", *"ynaAteiEwW<>xjkGzhl]+v ")
        assert not missing(shown(pilot), "NO MATCH", "Esc clears the filters")
        assert pilot.app.review.decided == 0


async def test_undo_lifts_a_filter_that_hides_its_fix():
    async with reviewing(PLAN) as pilot:
        await pilot.press("y", *"/web", "enter", "u")
        assert (row(pilot), len(listed(pilot))) == (PLAN.fixes[0], 4)
        assert "any safety" not in shown(pilot)


async def test_groups_fold_and_show_their_progress():
    async with reviewing(PLAN) as pilot:
        await pilot.press("y", "h")
        assert listed(pilot) == ["app/settings.py", "app/search.py"]
        assert "1/2" in shown(pilot)
        await pilot.press("l", "z")
        assert listed(pilot) == []
        await pilot.press("z")
        assert len(listed(pilot)) == 4


async def test_stepping_through_the_files_of_a_fix():
    async with reviewing(PLAN, size=SMALL) as pilot:
        await pilot.press("y", "y")
        assert "max_completion_tokens" not in shown(pilot)
        await pilot.press("]")
        assert not missing(shown(pilot), "app/replies.py  2 of 2", "max_completion_tokens")
        await pilot.press("[")
        assert "app/settings.py  1 of 2" in shown(pilot)


def has_two_sides(pilot):
    return any('"old-small-1"' in line and '"new-model-4"' in line for line in shown(pilot).split("\n"))


async def test_the_diff_has_two_sides_when_there_is_room_or_on_request():
    async with reviewing(PLAN) as pilot:
        assert not has_two_sides(pilot)
        await pilot.resize_terminal(220, 40)
        await pilot.pause(0.1)
        assert has_two_sides(pilot)
        await pilot.press("v")
        assert not has_two_sides(pilot)


async def test_each_side_has_its_own_line_numbers():
    async with reviewing(PLAN) as pilot:
        await pilot.press("j", "v")
        (line,) = (line for line in shown(pilot).split("\n") if line.count("...options,") == 2)
        assert [side.split()[0] for side in line.split("│") if "options" in side] == ["5", "4"]


async def test_more_context_keeps_the_change_in_view_and_env_files_hidden():
    code = "".join(f"row_{number} = 0\n" for number in range(50)) + "m = 'old-small-1'\n"
    build = Builder({"a.py": code, ".env": "KEY=hush\nMODEL=old-small-1\n"})
    build.fix("a.py", also=[build.edit(".env", RETIRED.id, LIVE.id)])
    async with reviewing(build.plan()) as pilot:
        assert "row_45" not in shown(pilot)
        await pilot.press(*"++++")
        assert not missing(shown(pilot), "row_45", "m = 'new-model-4'")
        await pilot.press("v", "]")
        assert "MODEL=new-model-4" in shown(pilot)
        assert "hush" not in shown(pilot)


async def test_the_preview_can_take_the_whole_screen():
    async with reviewing(PLAN, size=SMALL) as pilot:
        await pilot.press("f", "y")
        assert "Answers may vary" in shown(pilot)
        assert "Findings" not in shown(pilot)
        await pilot.press("escape", "j", "j")
        assert row(pilot) is PLAN.fixes[2]


async def test_the_mouse_decides_and_filters():
    async with reviewing(PLAN) as pilot:
        await pilot.click(KeyBar, offset=(3, 0))
        await pilot.click(FixList, offset=(4, 7))
        assert decisions(pilot) == [YES, None, YES, None]
        await pilot.press("/")
        await pilot.click("_Facet")
        assert "[retired]" in shown(pilot)


@pytest.mark.parametrize("key", [":", "ctrl+p"])
async def test_the_palette_runs_a_command(key):
    async with reviewing(PLAN) as pilot:
        await pilot.press(key, *"undecided safe")
        await seen(pilot, "Accept every undecided safe fix (A)")
        await pilot.pause(0.5)
        await pilot.press("enter")
        await seen(pilot, "2 accepted")


def colours(pilot):
    styles = {segment.style for strip in pilot.app.screen._compositor.render_strips() for segment in strip}
    return {colour for style in styles if style for colour in (style.color, style.bgcolor) if colour}


@pytest.mark.parametrize("setting", [("MODELBUMP_THEME", "light"), ("COLORFGBG", "0;15")])
async def test_the_theme_follows_the_environment_and_a_key(monkeypatch, setting):
    monkeypatch.setenv(*setting)
    async with reviewing(PLAN) as pilot:
        assert not pilot.app.current_theme.dark
        light = colours(pilot)
        await pilot.press("T")
        await pilot.pause()
        assert pilot.app.current_theme.dark
        assert not light & colours(pilot)


async def test_no_color_leaves_the_terminals_own_colours(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with reviewing(PLAN) as pilot:
        await pilot.press("y")
        assert {colour.name for colour in colours(pilot)} == {"default"}
        assert not missing(shown(pilot), "✓ app/triage.py", "▌  · web/summary.ts", "4 -   top_p")


@pytest.mark.parametrize("files", [1, 90])
async def test_a_fix_with_many_edits_shows_them_all_a_page_at_a_time(repo, files):
    helper = "import openai\ndef ask(model):\n    openai.chat.completions.create(model=model, max_tokens=9)\n"
    jobs = [f'job_{number} = ask("gpt-4o")\n' for number in range(90)]
    callers = {f"jobs_{n:02}.py": "from helper import ask\n" + "".join(jobs[n::files]) for n in range(files)}
    repo.commit({"helper.py": helper, **callers})
    async with reviewing_repo(repo) as pilot:
        page, edited = pilot.app.screen.query_one(Detail).page, []
        for _ in range(4 if files == 1 else 91):
            text = "\n".join(block.body.plain for block in page.blocks)
            edited.append(set(re.findall(r'job_(\d+) = ask\("gpt-6-luna', text)))
            assert "on other pages" in text
            await pilot.press("]")
    assert (max(map(len, edited)), len(set().union(*edited))) == (40, 90)
