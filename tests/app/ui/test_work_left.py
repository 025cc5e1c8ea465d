"""The summary and the closing screen list what must be done, apart from what is only to check."""

import pytest

from modelbump_tui.git.checkout import Checkout
from rewriters.diagnostics import merged
from rewriters.results import Safety
from tests.app.ui.driving import SMALL, missing, prose, reviewing, shown
from tests.app.ui.plans import Builder
from tests.app.ui.test_committing import commit, open_summary
from tests.helpers.plans import blocker, doubt, known_work, note, todo

TALL = (100, 60)


def review(repo, size, *groups):
    """One fix for each group of diagnostics."""
    files = {f"{number}.py": "m = 'old-small-1'\n" for number in range(len(groups))}
    repo.commit(files)
    build = Builder(files, repo.root)
    for path, diagnostics in zip(files, map(merged, groups), strict=True):
        build.fix(path, safety=Safety.of(diagnostics), diagnostics=diagnostics)
    return reviewing(build.plan(), Checkout.open(repo.root), size)


async def both_screens(pilot, *keys):
    await open_summary(pilot, *keys)
    summary = prose(pilot, "Page"), shown(pilot)
    await commit(pilot)
    return summary, (prose(pilot, "Page"), shown(pilot))


def in_order(text, *parts):
    assert [text.count(part) for part in parts] == [1] * len(parts)
    return sorted(parts, key=text.index) == list(parts)


async def test_work_is_listed_once_and_apart_from_checks_with_the_most_serious_first(repo):
    first = [todo("Deploy it.", "0.py:1"), known_work("t.py:1"), doubt("Look at it.", "0.py:1"), note("Slower.")]
    second = [known_work("t.py:9"), doubt("Look at it.", "1.py:1")]
    skipped = [known_work("u.py:1", target="passed-over"), doubt("Never mind.")]
    manual = [todo("Rebuild.", "3.py:1"), blocker("Port it.", "p.py:4"), blocker("Drop the bias.", "p.py:8")]
    async with review(repo, TALL, first, second, skipped, manual) as pilot:
        for page, screen in await both_screens(pilot, "y", "y", "n"):
            assert in_order(
                page,
                "Must be done for this branch",
                f"Doubt must do · row-missing · t.py:1, t.py:9 {known_work().message}",
                "Deploy it.",
                "Must be done by hand",
                "3.py:1: old-small-1 → new-model-4",
                "Blocker parameter-rejected · p.py:4 Port it.",
                "Drop the bias.",
                "Rebuild.",
                "To check",
                "0.py:1, 1.py:1 Look at it.",
            )
            assert missing(page, "passed-over", "Never mind.") == ["passed-over", "Never mind."]
            assert "5 must be done, 1 to check" in screen


@pytest.mark.parametrize(
    ("of_the_branch", "expected"), [(known_work("t.py:1"), known_work().message), (todo("Deploy it."), "Port it.")]
)
async def test_the_most_serious_work_is_in_view_on_a_small_screen(repo, of_the_branch, expected):
    checks = [doubt(f"Look at part {number}.") for number in range(9)]
    manual = [blocker("Port it.", "1.py:1"), *(todo(f"Step {number}.", "p.py:1") for number in range(9))]
    async with review(repo, SMALL, [of_the_branch, *checks], manual) as pilot:
        for page, screen in await both_screens(pilot, "y"):
            assert expected in page
            assert "11 must be done, 9 to check" in screen


async def test_work_that_a_manual_fix_shares_with_the_branch_is_told_once(repo):
    async with review(repo, TALL, [known_work("t.py:1")], [blocker("Port it."), known_work("t.py:1")]) as pilot:
        for page, screen in await both_screens(pilot, "y"):
            assert (page.count(known_work().message), page.count("row-missing · t.py:1")) == (1, 2)
            assert "2 must be done" in screen


async def test_a_long_summary_can_be_paged_through(repo):
    async with review(
        repo, SMALL, [doubt(f"Look at part {number}.", f"p.py:{number}") for number in range(9)]
    ) as pilot:
        await open_summary(pilot, "y")
        assert "part 8" not in shown(pilot)
        await pilot.press("pagedown")
        assert "part 8" in shown(pilot)


async def test_with_nothing_left_no_list_is_shown(repo):
    async with review(repo, SMALL, [note("Slower.")]) as pilot:
        for _, screen in await both_screens(pilot, "y"):
            assert "be done" not in screen
            assert "o check" not in screen
