"""The check and the push, as the closing screen runs them."""

from contextlib import asynccontextmanager

import pytest

from modelbump_tui.git.checkout import Checkout
from tests.app.ui.driving import SMALL, reviewing, shown, until
from tests.app.ui.plans import FILES, sample_plan
from tests.app.ui.test_committing import commit, open_summary
from tests.helpers.hosting import Host, saved_text

FAILING = "git config --list; git log; git ls-files; echo [/red] $((6*7)); exit 1"
ENDLESS = "echo started-$((1+1)); while :; do :; done"


@pytest.fixture
def host(repo, monkeypatch):
    repo.commit(FILES)
    monkeypatch.chdir(repo.root)
    return Host(repo, monkeypatch)


@asynccontextmanager
async def closing(repo, **finish):
    async with reviewing(sample_plan(repo.root), Checkout.open(repo.root), SMALL, branch="bump", **finish) as pilot:
        await open_summary(pilot, "y")
        assert ("Nothing is pushed" in shown(pilot)) != finish.get("open_pr", False)
        await commit(pilot)
        yield pilot


async def sees(pilot, text):
    await until(pilot, lambda: text in shown(pilot))


async def test_the_key_pushes_and_can_be_tried_again(repo, host):
    host.install("gh")
    host.refuse_pushes()
    async with closing(repo) as pilot:
        await pilot.press("p")
        await sees(pilot, "✗ The push to origin failed")
        host.take_pushes()
        await pilot.press("p")
        await sees(pilot, "✓ Pushed, and opened https://github.com/acme/api/pull/7")
        assert "push and open request" not in shown(pilot)
    assert pilot.app.delivery.outcome.request.opened
    assert host.bare.branches() == ["bump", "main"]


async def test_without_the_tool_the_key_gives_the_command_and_link(repo, host):
    async with closing(repo) as pilot:
        await pilot.press("p")
        await sees(pilot, "gh is not installed")
        assert "git push -u origin bump" in shown(pilot)
        assert "compare/main...bump" in shown(pilot)
    assert host.bare.branches() == ["main"]


async def test_the_flags_check_and_then_push(repo, host):
    host.install("gh")
    async with closing(repo, check="echo [/red] $((6*7))", open_pr=True) as pilot:
        await sees(pilot, "Pushed, and opened")
        assert "✓ The check passed." in shown(pilot)
    assert "**passed**" in saved_text(repo)


async def test_a_failed_check_shows_its_output_and_leaves_the_push_to_the_key(repo, host):
    host.install("gh")
    async with closing(repo, check=FAILING, open_pr=True) as pilot:
        await sees(pilot, "✗ The check failed with exit code 1")
        await sees(pilot, "[/red] 42")
        assert host.bare.branches() == ["main"]
        await pilot.press("p")
        await sees(pilot, "Pushed, and opened")
    assert "**The check did not pass**" in saved_text(repo)


async def test_a_running_check_shows_its_output_and_can_be_stopped(repo, host):
    host.install("gh")
    async with closing(repo, check=ENDLESS, switch=False) as pilot:
        await sees(pilot, "started-2")
        await pilot.press("p", "s")
        await sees(pilot, "✗ The check did not finish")
    assert (host.bare.branches(), len(repo.git("worktree", "list").splitlines())) == (["main"], 1)


async def test_the_text_can_be_read(repo, host):
    async with closing(repo) as pilot:
        await pilot.press("v")
        assert saved_text(repo)[:40] in shown(pilot)
        await pilot.press("v")
        assert ".git/modelbump/pull-requests/bump.md" in shown(pilot)
