"""From the review's last decision to the branch."""

import threading

import pytest
from textual.widgets import Input

from modelbump_tui.git.checkout import Checkout
from modelbump_tui.ui.screens.closing import ClosingScreen
from modelbump_tui.ui.screens.review import ReviewScreen
from tests.app.ui.driving import SMALL, reviewing, shown, until
from tests.app.ui.plans import FILES, sample_plan

BRANCH = "modelbump/2026-12-25"


@pytest.fixture
def review(repo):
    repo.commit(FILES)
    return lambda **options: reviewing(sample_plan(repo.root), Checkout.open(repo.root), SMALL, **options)


async def open_summary(pilot, *keys):
    await pilot.press(*keys, "c")
    await until(pilot, lambda: getattr(pilot.app.screen, "draft", None))


async def commit(pilot):
    await pilot.press("enter")
    await until(pilot, lambda: isinstance(pilot.app.screen, ClosingScreen))


async def fail_to_commit(pilot):
    await pilot.press("enter")
    await until(pilot, lambda: "Your decisions are kept" in shown(pilot))


async def test_the_branch_holds_exactly_the_accepted_fixes(repo, review):
    async with review() as pilot:
        await open_summary(pilot, "y", "n", "y")
        for text in (BRANCH, "2 fixes in 2 commits", "Must be done by hand", "app/search.py:2"):
            assert text in shown(pilot)
        assert repo.branches() == ["main"]
        await commit(pilot)
        assert f"{BRANCH} holds 2 fixes in 2 commits. You are on it now." in shown(pilot)
        await pilot.press("q")
        assert (pilot.app.outcome.branch, pilot.app.return_code) == (BRANCH, 0)
    assert repo.changed(BRANCH) == ["app/replies.py", "app/settings.py", "app/triage.py"]
    assert repo.current_branch() == BRANCH


async def test_the_name_can_be_edited_and_outlives_going_back(repo, review):
    async with review(branch="bump", switch=False) as pilot:
        await open_summary(pilot, "y")
        assert "still undecided: 2 fixes" in shown(pilot)
        await pilot.press(*"-quy", "escape")
        assert isinstance(pilot.app.screen, ReviewScreen)
        await open_summary(pilot, "y")
        await commit(pilot)
    assert repo.changed("bump-quy") == ["app/triage.py", "web/summary.ts"]
    assert repo.current_branch() == "main"


@pytest.mark.parametrize("name", ["main", "two words", "[/red]"])
async def test_a_refused_name_keeps_the_decisions(repo, review, name):
    async with review() as pilot:
        await open_summary(pilot, "A")
        pilot.app.screen.query_one(Input).value = name
        await fail_to_commit(pilot)
        assert repo.branches() == ["main"]
        await pilot.press("end", "ctrl+u", *"good")
        await commit(pilot)
    assert len(repo.changed("good")) == 3


async def test_a_git_failure_is_shown_and_can_be_tried_again(repo, review):
    repo.hook("reference-transaction", r"printf '[/red]\033[2J no' >&2; exit 1")
    async with review() as pilot:
        await open_summary(pilot, "y")
        await fail_to_commit(pilot)
        assert "[/red]␛[2J" in shown(pilot)
        (repo.root / ".git/hooks/reference-transaction").unlink()
        await commit(pilot)
    assert repo.changed(BRANCH) == ["app/triage.py"]


async def test_a_held_fix_is_named_and_the_others_go_ahead(repo, review):
    repo.write({"app/triage.py": "# mine\n"})
    async with review() as pilot:
        await open_summary(pilot, "A")
        assert "! app/triage.py:3" in shown(pilot)
        await commit(pilot)
    assert repo.changed(BRANCH) == ["app/replies.py", "app/settings.py"]
    assert repo.read("app/triage.py") == b"# mine\n"


async def test_when_everything_is_held_the_review_stays_open(repo, review):
    repo.write({"app/triage.py": "# mine\n"})
    async with review() as pilot:
        await open_summary(pilot, "y")
        await fail_to_commit(pilot)
        repo.write(FILES)
        await commit(pilot)
    assert repo.changed(BRANCH) == ["app/triage.py"]


async def test_no_key_interrupts_or_repeats_a_commit(repo, review, monkeypatch):
    go_on, real_commit = threading.Event(), Checkout.commit
    monkeypatch.setattr(Checkout, "commit", lambda *args: go_on.wait(60) and real_commit(*args))
    async with review() as pilot:
        await open_summary(pilot, "y", "q")  # by way of the question on leaving
        await pilot.press("enter", "enter", "escape", "ctrl+c")
        assert "Committing" in shown(pilot)
        go_on.set()
        await until(pilot, lambda: pilot.app.outcome)
    assert repo.branches() == ["main", BRANCH]
