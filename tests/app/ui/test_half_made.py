"""The review, after an env file was edited in place or a `--write` was killed."""

import pytest

from modelbump_tui.apply.finish import Finish
from modelbump_tui.cli.fix_review import ScreenJob
from modelbump_tui.review.decisions import Decision
from modelbump_tui.ui.app import ReviewApp
from rewriters.options import Options
from tests.app.ui.driving import SMALL, commit_review, decisions, prose, reviewing_repo, row, seen, shown, until
from tests.app.ui.plans import CALENDAR
from tests.helpers.killed import ONE_FIX, kill_after
from tests.helpers.samples import ENV_CALLER

HALF_MADE = ".env was edited in place"


@pytest.fixture
def project(repo):
    repo.commit({".gitignore": ".env\n", ".env": "OPENAI_MODEL=gpt-4o\n", "app.py": ENV_CALLER})
    return repo


async def edit_env(pilot):
    await pilot.press("E", "y")
    await seen(pilot, "Edited .env in place.")


def is_finished(repo, branch):
    is_forgotten = not (repo.root / ".git/modelbump/env-edits.json").exists()
    return is_forgotten and b"max_completion_tokens" in repo.show(branch, "app.py")


@pytest.mark.parametrize(("answer", "decided"), [("enter", [Decision.ACCEPTED]), ("x", [None])])
async def test_the_request_change_is_there_on_resuming_and_on_starting_afresh(project, answer, decided):
    async with reviewing_repo(project, SMALL) as pilot:
        await edit_env(pilot)
        await pilot.press("q")
        assert HALF_MADE in shown(pilot)
    async with reviewing_repo(project, SMALL) as pilot:
        await pilot.press(answer)
        await until(pilot, lambda: decisions(pilot) == decided)
        await seen(pilot, HALF_MADE)
        await pilot.press("y")
        branch = await commit_review(pilot)
        assert (pilot.app.outcome.draft.work.env_edits, pilot.app.half_made) == ((), [])
    assert is_finished(project, branch)


async def test_the_target_that_was_written_is_kept_without_the_saved_review(project):
    async with reviewing_repo(project, SMALL) as pilot:
        await pilot.press("t", *"gpt-6-sol", "enter")
        await seen(pilot, "is now gpt-6-sol")
        await edit_env(pilot)
    (project.root / ".git/modelbump/review.json").unlink()
    async with reviewing_repo(project, SMALL) as pilot:
        await seen(pilot, HALF_MADE)
        assert (row(pilot).lead.replacement, row(pilot).paths) == ("gpt-6-sol", (".env", "app.py"))


async def test_the_request_change_outlasts_a_new_scan(project):
    async with reviewing_repo(project, SMALL) as pilot:
        await edit_env(pilot)
        project.commit({"notes.txt": ""})
        await pilot.press("c")
        await seen(pilot, "No fix needs another look.")
        await pilot.press("enter")
        await until(pilot, lambda: getattr(pilot.app.screen, "draft", None))
        await pilot.press("enter")
        await until(pilot, lambda: pilot.app.outcome)
    assert is_finished(project, "HEAD")


async def test_a_branch_without_the_request_change_says_so(project):
    project.commit({"other.py": 'import openai\nopenai.OpenAI().responses.create(model="gpt-4o", input="")\n'})
    async with reviewing_repo(project, SMALL) as pilot:
        await edit_env(pilot)
        await pilot.press("n", "y")
        await commit_review(pilot)
        assert HALF_MADE in prose(pilot, "Page")
    assert (project.root / ".git/modelbump/env-edits.json").exists()


@pytest.mark.parametrize(
    ("key", "told", "changed"),
    [("f", "was finished", list(ONE_FIX)), ("u", "was undone", []), ("q", "", ["settings.py"])],
)
async def test_a_killed_write_is_settled_before_the_review_starts(repo, key, told, changed):
    repo.commit(ONE_FIX)
    kill_after(1, repo.root, "--write")
    app = ReviewApp("api", ScreenJob(repo.root, lambda: Options(CALENDAR), Finish())._start, Finish())
    async with app.run_test(size=SMALL) as pilot:
        await seen(pilot, "Not written: x.py, y.py.")
        await pilot.press(key)
        if told:
            await seen(pilot, told)
    assert (repo.git("diff", "--name-only").split(), app.failure is None) == (changed, bool(told))
