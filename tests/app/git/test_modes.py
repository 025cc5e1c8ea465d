"""git writes each changed file anew, with the default mode. The user's own has to come back."""

import os
import stat

import pytest

from modelbump_tui.git.checkout import Checkout
from tests.helpers.command import modelbump
from tests.helpers.plans import plan_for
from tests.helpers.samples import RETIRED, SUCCESSOR

ENV = f"API_KEY=x\nMODEL={RETIRED}\n"


def mode(repo, path):
    return stat.S_IMODE((repo.root / path).stat().st_mode)


def commit_env(repo, wanted):
    repo.write({".env": ENV})
    (repo.root / ".env").chmod(wanted)
    repo.commit({})


@pytest.mark.parametrize("flags", [["--yes"], ["--write", "--include-env"]])
@pytest.mark.parametrize("wanted", [0o600, 0o400, 0o664, 0o750])
def test_an_edited_file_keeps_its_mode(repo, flags, wanted):
    commit_env(repo, wanted)
    modelbump(repo.root, "fix", *flags)
    assert (repo.read(".env").decode(), mode(repo, ".env")) == (ENV.replace(RETIRED, SUCCESSOR), wanted)


def test_the_mode_is_kept_when_a_hook_fails_after_the_switch(repo):
    commit_env(repo, 0o600)
    repo.hook("post-checkout", "exit 1")
    assert "Switched to the branch, but then" in modelbump(repo.root, "fix", "--yes").out
    assert (mode(repo, ".env"), repo.git("status", "--short")) == (0o600, "")


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_the_owner_and_group_are_kept(repo):
    commit_env(repo, 0o640)
    os.chown(repo.root / ".env", 1234, 5678)
    modelbump(repo.root, "fix", "--yes")
    status = (repo.root / ".env").stat()
    assert (status.st_uid, status.st_gid, SUCCESSOR in repo.read(".env").decode()) == (1234, 5678, True)


@pytest.mark.parametrize("switch", [True, False])
def test_a_file_edited_in_the_review_keeps_its_mode(repo, switch):
    commit_env(repo, 0o600)
    checkout = Checkout.open(repo.root)
    checkout.adopt(".env")
    repo.write({".env": "API_KEY=y\n"})
    checkout.commit(plan_for(repo.root), [], "bump", switch)
    assert (repo.show("bump", ".env"), mode(repo, ".env")) == (b"API_KEY=y\n", 0o600)
