"""A pull, a commit or a switch of branch during a review never leads to a commit of the earlier plan."""

import pytest
from textual.widgets import Input

from modelbump_tui.review.decisions import Decision
from tests.app.ui.driving import SMALL, commit_review, decisions, missing, reviewing_repo, row, seen, shown, until

BRANCH = "modelbump/2026-12-25"
MOVED = "HEAD has moved since the scan"
CALLER = """\
from openai import OpenAI
from settings import MODEL
OpenAI().chat.completions.create(model=MODEL, messages=[], max_tokens=5)
"""
OTHER = 'import anthropic\nanthropic.Anthropic().messages.create(model="claude-3-haiku-20240307", max_tokens=5)\n'


@pytest.fixture
def project(repo):
    repo.commit({"settings.py": 'MODEL = "gpt-4o"\n', "app.py": CALLER, "other.py": OTHER})
    return repo


async def summary(pilot):
    await until(pilot, lambda: getattr(pilot.app.screen, "draft", None))


async def test_a_fix_that_grew_is_asked_about_again(project):
    async with reviewing_repo(project, SMALL) as pilot:
        await pilot.press("A")
        project.commit({"pulled.py": CALLER})
        await pilot.press("c")
        await seen(pilot, MOVED)
        told = (
            "main has 1 new commit. Changed: pulled.py.",
            "1 decision carried",
            "settings.py:1 also edits pulled.py",
        )
        assert not missing(shown(pilot), *told)
        await pilot.press("enter")
        assert (decisions(pilot), row(pilot).lead.path) == ([Decision.ACCEPTED, None], "settings.py")
        assert project.branches() == ["main"]
        await pilot.press("y")
        await commit_review(pilot)
    assert project.changed(BRANCH) == ["app.py", "other.py", "pulled.py", "settings.py"]


async def test_a_fix_that_became_less_safe_is_asked_about_again(project):
    async with reviewing_repo(project, SMALL) as pilot:
        await pilot.press("A")
        project.commit({"app.py": CALLER.replace("max_tokens=5", "max_tokens=5, **unknown()")})
        await pilot.press("c")
        await seen(pilot, "Decide again: settings.py:1 went from safe to review.")


async def test_a_fix_that_was_in_doubt_and_gained_another_is_asked_about_again(project):
    doubtful = CALLER.replace("max_tokens=5", "**unknown()")
    project.commit({"first.py": doubtful})
    async with reviewing_repo(project, SMALL) as pilot:
        await pilot.press("y", "y")
        project.commit({"pulled.py": doubtful.replace("messages=[]", 'messages=[], reasoning_effort="none"')})
        await pilot.press("c")
        await seen(pilot, "Decide again: settings.py:1 has a new doubt in pulled.py.")


async def test_a_move_under_the_summary_keeps_the_decisions_the_target_and_the_name(project):
    async with reviewing_repo(project, SMALL) as pilot:
        await pilot.press("t", *"claude-sonnet-4-6", "enter")
        await seen(pilot, "is now claude-sonnet-4-6")
        await pilot.press("y", "n", "c")
        await summary(pilot)
        pilot.app.screen.query_one(Input).value = "bump"
        project.commit({"other.py": f"import os\n\n{OTHER}"})
        await pilot.press("enter")
        await seen(pilot, "No fix needs another look.")
        assert project.branches() == ["main"]
        await pilot.press("enter")
        await summary(pilot)
        await pilot.press("enter")
        await until(pilot, lambda: pilot.app.outcome)
    assert (project.changed("bump"), project.git("rev-parse", "bump~")) == (
        ["other.py"],
        project.git("rev-parse", "main"),
    )
    assert b'model="claude-sonnet-4-6"' in project.show("bump", "other.py")


async def test_a_switch_of_branch_names_the_fixes_that_came_and_went(project):
    async with reviewing_repo(project, SMALL) as pilot:
        await pilot.press("A")
        project.git("switch", "-qc", "feature")
        project.commit({"other.py": "", "third.py": OTHER})
        await pilot.press("c")
        await seen(pilot, MOVED)
        assert not missing(shown(pilot), "from main to feature", "New: third.py:2", "Gone from the plan: other.py:2")
        await pilot.press("enter")
        assert "project on featu" in shown(pilot)
        await commit_review(pilot)
    assert project.changed(BRANCH, "feature") == ["app.py", "settings.py"]


async def test_an_env_file_is_not_edited_from_the_earlier_plan(repo):
    repo.commit({".gitignore": ".env\n", ".env": "MODEL=gpt-4o\n"})
    async with reviewing_repo(repo, SMALL) as pilot:
        repo.git("commit", "--amend", "-qm", "Reworded")
        await pilot.press("E", "y")
        await seen(pilot, "main went from")
    assert repo.read(".env") == b"MODEL=gpt-4o\n"
