"""Edits made in an editor during the review, and the kinds of fix that move no model."""

from dataclasses import replace

import pytest

from modelbump_tui.git.checkout import Checkout, GitError
from modelbump_tui.git.storage import Storage
from modelbump_tui.reports.patch import patch
from modelbump_tui.reports.pull_request import pull_request
from rewriters.results import FixKind
from rewriters.source import Edit, Source
from tests.helpers.plans import plan_for

CODE, MINE = 'model = "old-1"\n', "# mine\n"
EDITED = (MINE + CODE).encode()
BOTH = EDITED.replace(b"old-1", b"new-22")


@pytest.fixture
def checkout(repo):
    repo.commit({"a.py": CODE, "b.py": CODE})
    return Checkout.open(repo.root)


def edit(repo, checkout, data=EDITED):
    checkout.adopt("a.py")
    repo.write({"a.py": data})
    return plan_for(repo.root, "a.py")


def test_the_edit_is_committed_first_and_other_work_stays(repo, checkout):
    repo.write({"b.py": "# other work\n"})
    plan = edit(repo, checkout)
    (change,) = checkout.adopted_changes()
    assert (change.before.text, change.before.apply(change.edits).data, checkout.held(plan)) == (CODE, EDITED, {})
    assert checkout.commit(plan, plan.fixes, "bump", True).switched
    assert (repo.show("bump~", "a.py"), repo.read("a.py")) == (EDITED, BOTH)
    assert repo.git("log", "-1", "--format=%s", "bump~") == "Edit a.py by hand"
    assert repo.git("status", "--short") == " M b.py"


def test_switching_later_still_works(repo, checkout):
    plan = edit(repo, checkout)
    assert "have moved" in checkout.commit(plan, plan.fixes, "bump", False).notices[0]
    repo.git("switch", "bump")
    assert repo.read("a.py") == BOTH


def test_an_edit_alone_makes_a_branch(repo, checkout):
    plan = edit(repo, checkout)
    outcome = checkout.commit(plan, [], "bump", True)
    assert repo.show("bump", "a.py") == EDITED
    assert "Edited by hand during the review: `a.py`" in pull_request(plan, outcome.draft)


def test_line_ends_are_stored_as_git_would(repo, checkout):
    repo.git("config", "core.autocrlf", "true")
    plan = edit(repo, checkout, EDITED.replace(b"\n", b"\r\n"))
    assert checkout.commit(plan, plan.fixes, "bump", True).switched
    assert (repo.show("bump~", "a.py"), repo.show("bump", "a.py")) == (EDITED, BOTH)


def test_a_file_that_was_dirty_is_not_adopted(repo, checkout):
    repo.write({"a.py": CODE + "# earlier\n"})
    plan = edit(repo, checkout)
    assert (checkout.adopted, checkout.commit(plan, plan.fixes, "bump", True).branch) == (frozenset(), None)


def test_staging_takes_the_file_back(repo, checkout):
    plan = edit(repo, checkout)
    repo.git("add", "a.py")
    assert (checkout.adopted_changes(), list(checkout.held(plan))) == ([], [plan.fixes[0].id])


def test_a_failure_leaves_the_edit_in_the_file(repo, checkout):
    plan = edit(repo, checkout)
    repo.hook("reference-transaction", "exit 1")
    with pytest.raises(GitError):
        checkout.commit(plan, plan.fixes, "bump", True)
    assert repo.read("a.py") == EDITED


def test_a_resumed_review_adopts_again(repo, checkout):
    plan = edit(repo, checkout)
    later = Checkout.open(repo.root)
    later.readopt([*checkout.adopted, "gone.py"])
    assert (later.held(plan), later.adopted_changes()) == ({}, checkout.adopted_changes())


def test_each_worktree_has_its_own_git_directory(repo, checkout):
    repo.git("worktree", "add", "--detach", "../linked")
    assert Checkout.open(repo.root.parent / "linked").git_dir == checkout.git_dir / "worktrees/linked"


@pytest.fixture
def ignoring(repo, checkout):
    plan, name = plan_for(repo.root, "a.py"), ".modelbumpignore"
    fix = replace(plan.fixes[0], kind=FixKind.IGNORE, edits=(Edit(name, 0, 0, "/a.py\n"),))
    return replace(plan, fixes=(fix,), sources={**plan.sources, name: Source(name, b"")}, new_files=frozenset([name]))


def test_an_ignore_makes_its_file_and_claims_no_move(repo, checkout, ignoring):
    outcome = checkout.commit(ignoring, ignoring.fixes, "bump", True)
    assert (repo.read(".modelbumpignore"), repo.git("log", "-1", "--format=%s")) == (
        b"/a.py\n",
        "Ignore 1 use of old-1",
    )
    assert "new-22" not in repo.git("log", "-1") + pull_request(ignoring, outcome.draft)


def test_an_ignore_file_that_has_appeared_since_holds_the_fix(repo, checkout, ignoring):
    repo.write({".modelbumpignore": "mine\n"})
    assert list(checkout.held(ignoring).values()) == [".modelbumpignore is not tracked by git"]


def test_a_patch_makes_a_new_file(repo, ignoring):
    repo.run("apply", stdin=patch(ignoring.changes(ignoring.fixes), Storage(), ignoring.new_files))
    assert repo.read(".modelbumpignore") == b"/a.py\n"


def test_tests_are_held_with_their_model(repo, checkout):
    repo.write({"a.py": EDITED})
    plan = plan_for(repo.root, "a.py", "b.py")
    draft = checkout.draft(plan, [plan.fixes[0], replace(plan.fixes[1], kind=FixKind.TEST)])
    assert (draft.commits, draft.held[1][1]) == ((), "every fix for old-1 is held")
