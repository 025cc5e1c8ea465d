"""The target picker."""

import pytest
from textual.events import Key

from modelbump_tui.review.decisions import Decision
from modelbump_tui.ui.screens.target import TargetScreen
from modelbump_tui.ui.widgets.target_list import TargetList
from tests.app.ui.driving import SMALL, commit_review, decisions, missing, reviewing_repo, seen, shown
from tests.helpers.samples import RETIRED, SAFE, SUCCESSOR

OTHER = "claude-sonnet-4-6"


@pytest.fixture
def project(repo):
    repo.commit({"a.py": SAFE, "b.py": SAFE})
    return repo


def targets(pilot):
    return [move.new_id for fix in pilot.app.review.plan.fixes for move in fix.moves]


def names(pilot):
    return [option.name for option in pilot.app.screen.query_one(TargetList).options]


async def test_the_recommendation_comes_first_with_what_it_changes(project):
    async with reviewing_repo(project, SMALL) as pilot:
        await pilot.press("t")
        assert names(pilot)[0] == SUCCESSOR
        assert not missing(
            shown(pilot),
            f"● {SUCCESSOR}  recommended",
            "$0.25 → $1.00 (+300%) in",
            "200k context · 4k → 64k output",
            "small tier · newer generation",
            "▲ The input price is 4.0 times as high",
            "all 2 for this model",
        )


async def test_the_preview_follows_the_cursor_and_escape_changes_nothing(project):
    async with reviewing_repo(project) as pilot:
        await pilot.press("t", "down")
        await seen(pilot, f'model="{names(pilot)[1]}"')
        await pilot.press("escape")
        assert targets(pilot) == [SUCCESSOR, SUCCESSOR]


async def test_a_target_for_one_fix_is_previewed_and_committed(project):
    async with reviewing_repo(project) as pilot:
        await pilot.press("t", *OTHER, "enter")
        await seen(pilot, f"The target of a.py:3 is now {OTHER}.")
        assert f"{RETIRED} → {OTHER}" in shown(pilot)
        await pilot.press("y", "y")
        branch = await commit_review(pilot)
    assert project.show(branch, "a.py").decode() == SAFE.replace(RETIRED, OTHER)
    assert project.show(branch, "b.py").decode() == SAFE.replace(RETIRED, SUCCESSOR)


@pytest.mark.parametrize("keys", [("t", "tab"), ("g", "t")])
async def test_a_target_for_the_whole_model_keeps_decisions_and_can_be_undone(project, keys):
    async with reviewing_repo(project) as pilot:
        await pilot.press("y", *keys, *OTHER)
        await seen(pilot, "Fixes   2 safe")
        await pilot.press("enter")
        await seen(pilot, "The target of 2 fixes")
        assert (targets(pilot), decisions(pilot)) == ([OTHER, OTHER], [Decision.ACCEPTED, None])
        await pilot.press("u")
        assert (targets(pilot), decisions(pilot)) == ([SUCCESSOR, SUCCESSOR], [Decision.ACCEPTED, None])


async def test_a_fix_that_becomes_less_safe_must_be_accepted_again(project):
    async with reviewing_repo(project) as pilot:
        await pilot.press("space", "t", *"own-1")
        await seen(pilot, "The registry does not know this ID")
        await pilot.press("enter")
        await seen(pilot, "1 fix must be accepted again.")
        assert (targets(pilot), decisions(pilot)) == (["own-1", SUCCESSOR], [None, None])


@pytest.mark.parametrize(
    ("typed", "said"), [("gpt-4-0314", "is retired"), ("[/red]", "not a model ID"), ("x y", "No live")]
)
async def test_a_target_that_cannot_be_used_is_refused_in_the_picker(project, typed, said):
    async with reviewing_repo(project, SMALL) as pilot:
        await pilot.press("t", *typed, "enter")
        await seen(pilot, said)
        assert isinstance(pilot.app.screen, TargetScreen)


async def test_keys_that_arrive_all_at_once_act_in_order(project):
    async with reviewing_repo(project) as pilot:
        for key in [*"/b.py", "enter", "t", *OTHER, "enter", "y", "escape", "k", "i", *"any", "enter"]:
            pilot.app.post_message(Key({"/": "slash"}.get(key, key), key if len(key) == 1 else None))
        await seen(pilot, "modelbump-ignore-next-line: any")
        assert (targets(pilot)[1], decisions(pilot)) == (OTHER, [Decision.ACCEPTED] * 2)


async def test_a_double_click_chooses(project):
    async with reviewing_repo(project) as pilot:
        await pilot.press("t")
        second = names(pilot)[1]
        await pilot.double_click(TargetList, offset=(8, 3))
        await seen(pilot, f"is now {second}.")


async def test_each_model_of_a_fix_that_moves_two_has_its_own_target(repo):
    loop = f'for model in ["{RETIRED}", "claude-3-5-haiku-20241022"]:\n    '
    repo.commit(
        {"a.py": SAFE.replace("anthropic.A", f"{loop}anthropic.A").replace(f'model="{RETIRED}"', "model=model")}
    )
    async with reviewing_repo(repo) as pilot:
        first, second = pilot.app.review.plan.fixes[0].moves
        await pilot.press("t", "ctrl+n")
        await seen(pilot, f"Move {second.old_id} to")
        await pilot.press(*OTHER, "enter")
        await seen(pilot, f"is now {OTHER}")
        assert sorted(targets(pilot)) == sorted([first.new_id, OTHER])
        assert {move.old_id for fix in pilot.app.review.plan.fixes for move in fix.moves if move.new_id == OTHER} == {
            second.old_id
        }


async def test_the_cheapest_that_works_is_marked(repo):
    repo.commit({"a.py": SAFE})
    async with reviewing_repo(repo) as pilot:
        await pilot.press("t")
        await seen(pilot, "claude-haiku-5-5  cheapest")
