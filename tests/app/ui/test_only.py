"""`fix --only` and `fix --tasks` with the screen."""

import asyncio
import json

import pytest

from modelbump_tui.cli import console
from modelbump_tui.ui.app import ReviewApp
from tests.app.ui.driving import SMALL, commit_review, scanned, until
from tests.helpers.command import modelbump


@pytest.fixture
def on_screen(monkeypatch):
    """Runs the command, with `act` at the keys."""

    def run(root, act, *flags, code=0):
        async def drive(app):
            async with app.run_test(size=SMALL) as pilot:
                await until(pilot, lambda: app.review or app.failure)
                if app.review:
                    await scanned(pilot)
                    await act(pilot)

        monkeypatch.setattr(console, "has_terminal", lambda: True)
        monkeypatch.setattr(ReviewApp, "run", lambda app: asyncio.run(drive(app)))
        return modelbump(root, "fix", *flags, code=code)

    return run


def ids(project):
    return {
        fix["safety"]: fix["id"] for fix in json.loads(modelbump(project.root, "fix", "--format=json").out)["fixes"]
    }


def test_the_screen_offers_only_the_named_fix_and_the_brief_has_the_rest(project, on_screen):
    async def act(pilot):
        assert [fix.paths for fix in pilot.app.review.plan.fixes] == [("config.yaml",)]
        await pilot.press("a")
        await commit_review(pilot)

    on_screen(project.root, act, "--only", ids(project)["review"], "--branch=bump", "--no-switch", "--tasks=left.md")
    text = project.read("left.md").decode()
    assert project.changed("bump") == ["config.yaml"]
    assert ("Replace `gpt-4o`" in text, "`app/llm.py:3`" in text, "branch `bump`" in text) == (False, True, True)


def test_leaving_the_screen_still_writes_the_brief(project, on_screen):
    done = on_screen(project.root, lambda pilot: pilot.press("q"), "--tasks=left.md")
    assert "Wrote 3 tasks to left.md" in done.err


def test_a_bad_id_closes_the_screen_with_its_error(project, on_screen):
    for bad, said in (("fix-0", "No fix has the ID"), (ids(project)["manual"], "is manual")):
        assert said in on_screen(project.root, None, "--only", bad, code=2).err
