"""Leaving a review, and taking it up again."""

import json
from pathlib import Path

import pytest

from modelbump_tui.review.decisions import Decision
from modelbump_tui.ui.screens.review import ReviewScreen
from rewriters.results import FixKind
from tests.app.ui.driving import SMALL, commit_review, decisions, missing, reviewing_repo, row, seen, shown
from tests.helpers.repos import Repo
from tests.helpers.samples import RETIRED, SAFE

YES, NO = Decision.ACCEPTED, Decision.SKIPPED
SAVED = ".git/modelbump/review.json"


@pytest.fixture
def project(repo):
    repo.commit({"a.py": SAFE, "b.py": SAFE, "sub/c.py": SAFE})
    return repo


async def leave_after(repo, *keys, **options):
    """With no key that quits."""
    async with reviewing_repo(repo, **options) as pilot:
        await pilot.press(*keys)


async def resume(pilot):
    await pilot.press("enter")
    await seen(pilot, "Resumed")


async def test_ctrl_c_leaves_at_once_and_the_next_run_resumes(project):
    async with reviewing_repo(project) as pilot:
        await pilot.press("y", "n", "ctrl+c")
        assert pilot.app.return_code == 0
    async with reviewing_repo(project, SMALL) as pilot:
        assert "You left it with 1 accepted, 1 skipped." in shown(pilot)
        await resume(pilot)
        assert (decisions(pilot), row(pilot).lead.path) == ([YES, NO, None], "sub/c.py")
        await commit_review(pilot)
    assert not (project.root / SAVED).exists()


async def test_a_crash_keeps_the_review_and_prints_no_values(project, monkeypatch, capsys):
    def crash(screen):
        value = "".join(reversed("hsuh"))
        raise RuntimeError(len(value))

    monkeypatch.setattr(ReviewScreen, "action_help", crash)
    with pytest.raises(RuntimeError):
        await leave_after(project, "y", "?")
    report = capsys.readouterr().err
    assert "RuntimeError" in report
    assert "hush" not in report
    assert b"accepted" in project.read(SAVED)


async def test_decisions_follow_moved_code_and_those_on_changed_code_are_counted(project):
    await leave_after(project, "y", "y", "n")
    project.commit({"a.py": "# New.\n\n" + SAFE, "b.py": SAFE.replace("100", "200")})
    async with reviewing_repo(project) as pilot:
        assert "1 decision was dropped" in shown(pilot)
        await resume(pilot)
        assert decisions(pilot) == [YES, None, NO]


async def test_a_review_of_which_nothing_is_left_says_so(project):
    await leave_after(project, "y")
    project.git("rm", "-q", "a.py")
    async with reviewing_repo(project) as pilot:
        assert "Nothing is left of the saved review. 1 decision was dropped" in shown(pilot)


async def test_targets_ignores_and_optional_edits_are_resumed(project):
    project.commit({"README.md": f"It uses {RETIRED}.\n"})
    async with reviewing_repo(project) as pilot:
        await pilot.press("t", *"own-1", "enter")
        await seen(pilot, "is now own-1")
        await pilot.press("y", "i", *"why", "enter")
        await seen(pilot, "Ignoring")
        await pilot.press("o", "y")
        before = pilot.app.review.plan.fixes, decisions(pilot)
    assert [fix.kind for fix in before[0]] == [FixKind.MODEL, FixKind.IGNORE, FixKind.MODEL, FixKind.DOCS]
    async with reviewing_repo(project) as pilot:
        assert "1 chosen target, 1 ignored" in shown(pilot)
        await resume(pilot)
        assert (pilot.app.review.plan.fixes, decisions(pilot)) == before


async def test_a_target_that_has_been_retired_since_is_dropped(project):
    async with reviewing_repo(project) as pilot:
        await pilot.press("y", "t", *"own-1", "enter")
        await seen(pilot, "is now own-1")
    project.write({SAVED: project.read(SAVED).replace(b"own-1", b"gpt-4-0314")})
    async with reviewing_repo(project) as pilot:
        await resume(pilot)
        assert "1 decision was dropped" in shown(pilot)
        assert (decisions(pilot), pilot.app.review.planned.choices.targets) == ([YES, None, None], {})


async def test_only_the_key_that_discards_loses_a_saved_review(project):
    await leave_after(project, "y")
    await leave_after(project, "n", "ctrl+c")
    async with reviewing_repo(project) as pilot:
        assert "1 accepted, 0 skipped" in shown(pilot)
        await pilot.press("x")
        assert decisions(pilot) == [None, None, None]
    assert not (project.root / SAVED).exists()


async def test_a_review_of_one_folder_keeps_the_decisions_outside_it(project):
    await leave_after(project, "y")
    await leave_after(project, "n", path="sub")
    async with reviewing_repo(project) as pilot:
        await resume(pilot)
        assert decisions(pilot) == [YES, None, NO]


async def test_each_work_tree_has_its_own_review(project, tmp_path):
    project.git("worktree", "add", "-q", str(tmp_path / "linked"))
    await leave_after(project, "y")
    async with reviewing_repo(Repo(tmp_path / "linked")) as pilot:
        assert isinstance(pilot.app.screen, ReviewScreen)
        await pilot.press("n")
    assert list(json.loads(project.read(SAVED))["decisions"].values()) == ["accepted"]


@pytest.mark.parametrize(("data", "said"), [(b'{"version": 1, "deci', "is damaged"), (b'{"version": 2}', "newer")])
async def test_a_saved_review_that_cannot_be_used_is_kept(project, data, said):
    project.write({SAVED: data})
    async with reviewing_repo(project, SMALL) as pilot:
        assert said in shown(pilot)
        await pilot.press("enter", "y")
    assert project.read(".git/modelbump/review-unread-1.json") == data
    assert b"accepted" in project.read(SAVED)


async def test_when_it_cannot_be_saved_the_screen_says_so_and_ctrl_c_asks(project):
    project.write({".git/modelbump": "in the way"})
    async with reviewing_repo(project, SMALL) as pilot:
        await pilot.press("y")
        assert "The review cannot be saved" in shown(pilot)
        await pilot.press("ctrl+c")
        assert not missing(shown(pilot), "will be lost: 1 accepted", "commit first")
        assert pilot.app.return_code is None


async def test_a_review_that_the_first_release_saved_opens_whole(project):
    project.commit({"d.py": SAFE.replace("100,", "100, temperature=0.5, top_p=0.9,"), "notes.txt": "x\n"})
    project.write({"notes.txt": "mine\n", SAVED: Path(__file__).with_name("review-format-1.json").read_bytes()})
    async with reviewing_repo(project) as pilot:
        await resume(pilot)
        assert (decisions(pilot), "dropped" in shown(pilot)) == ([YES, NO, YES, YES], False)
        branch = await commit_review(pilot)
    assert project.changed(branch) == ["a.py", "d.py", "notes.txt", "sub/c.py"]
    assert b"claude-sonnet-4-6" in project.show(branch, "a.py")
    assert b"modelbump-ignore-next-line: why" in project.show(branch, "sub/c.py")
