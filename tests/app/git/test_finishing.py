"""Signing, hooks, switching, and failures on the way to the branch."""

import pytest

from modelbump_tui.apply.after_commit import Delivery
from modelbump_tui.apply.finish import Finish
from modelbump_tui.git.checkout import Checkout, GitError
from tests.helpers.plans import plan_for

# Answers as gpg does, so that the test needs no key.
SIGNER = r"""cat >/dev/null
printf '\n[GNUPG:] SIG_CREATED \n' >&2
printf -- '-----BEGIN PGP SIGNATURE-----\n\nsigned\n-----END PGP SIGNATURE-----\n'"""


@pytest.fixture
def plan(repo):
    repo.commit({"a.py": 'model = "old-1"\n', "other.txt": "one\n"})
    return plan_for(repo.root, "a.py")


def sign_with(repo, script):
    repo.hook("signer", script, folder=".git")
    repo.git("config", "commit.gpgsign", "yes")
    repo.git("config", "gpg.program", str(repo.root / ".git/signer"))


def test_signs_when_the_user_does(repo, plan, commit):
    sign_with(repo, SIGNER)
    commit(plan)
    assert "gpgsig -----BEGIN PGP SIGNATURE-----" in repo.git("cat-file", "commit", "bump")


def test_failed_signing_leaves_no_branch_and_can_be_tried_again(repo, plan, commit):
    sign_with(repo, "exit 1")
    work = repo.work()
    with pytest.raises(GitError, match=r"(?s)No branch was made.*failed to sign"):
        commit(plan, switch=True)
    assert (repo.branches(), repo.work()) == (["main"], work)
    sign_with(repo, SIGNER)
    assert commit(plan).branch == "bump"


def test_a_locked_ref_leaves_no_branch(repo, plan, commit):
    repo.write({".git/refs/heads/bump.lock": ""})
    with pytest.raises(GitError, match="No branch was made"):
        commit(plan)
    assert repo.branches() == ["main"]


def test_a_branch_that_appears_while_committing_is_not_moved(repo, plan, commit):
    sign_with(repo, f"git branch bump\n{SIGNER}")
    with pytest.raises(GitError, match="already exists"):
        commit(plan)
    assert repo.changed("bump") == []


@pytest.mark.parametrize("folder", [".git/hooks", ".husky"])
def test_says_that_commit_hooks_were_not_run(repo, plan, commit, folder):
    repo.git("config", "core.hooksPath", folder)
    repo.hook("pre-commit", "exit 1", folder)
    repo.write({f"{folder}/commit-msg": "not executable, so git ignores it"})
    assert commit(plan).notices == ("This repository's commit hooks were not run: pre-commit.",)


def test_switches_from_a_detached_head(repo, plan, commit):
    repo.git("switch", "-q", "--detach")
    assert Checkout.open(repo.root).branch is None
    outcome = commit(plan, switch=True)
    assert (outcome.switched, outcome.notices, repo.current_branch()) == (True, (), "bump")


def test_stays_during_a_merge(repo, plan, commit):
    repo.git("switch", "-q", "-c", "side")
    repo.commit({"other.txt": "side\n"})
    repo.git("switch", "-q", "main")
    repo.commit({"other.txt": "main\n"})
    repo.git("merge", "side", check=False)
    work = repo.work()
    outcome = commit(plan, switch=True)
    assert outcome.notices == ("Did not switch to the branch: a merge is in progress.",)
    assert (repo.current_branch(), repo.work(), repo.changed("bump")) == ("main", work, ["a.py"])


def next_steps(plan, outcome):
    return Delivery(Checkout.open(plan.root), plan, outcome, Finish()).outcome.next_steps


def test_stays_and_gives_the_command_when_git_will_not_switch(repo, plan, commit, monkeypatch):
    monkeypatch.chdir(repo.root)
    repo.write({".git/index.lock": ""})
    outcome = commit(plan, switch=True)
    assert (outcome.branch, outcome.switched) == ("bump", False)
    assert "index.lock" in outcome.notices[0]
    assert next_steps(plan, outcome)[0] == "Switch to the branch: git switch bump"


def test_a_failing_checkout_hook_does_not_hide_the_switch(repo, plan, commit):
    repo.hook("post-checkout", "exit 1")
    assert commit(plan, switch=True).switched


def test_next_steps_work_from_outside_the_repository(repo, plan, commit):
    repo.git("remote", "add", "upstream", "../elsewhere")
    assert next_steps(plan, commit(plan, branch="a;b"))[-2] == f"Push: git -C {repo.root} push -u upstream 'a;b'"
