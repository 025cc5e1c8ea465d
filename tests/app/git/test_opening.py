"""What is checked before a review starts, and how the branch is named."""

import pytest

from modelbump_tui.git.checkout import Checkout, GitError
from modelbump_tui.git.head import Head
from tests.helpers.plans import CALENDAR


@pytest.fixture
def started(repo):
    repo.commit({"src/app.py": "pass\n"})
    return repo


@pytest.mark.parametrize("start", [".", "src", "src/app.py"])
def test_opens_from_anywhere_inside(started, start):
    head = Head(started.git("rev-parse", "HEAD"), "main")
    assert Checkout.open(started.root / start) == Checkout(started.root, "project", head, started.root / ".git")


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://user:token@example.com/acme/api.git", "acme/api"),
        ("git@example.com:acme/api.git", "acme/api"),
        ("ssh://git@example.com:2222/group/acme/api/", "acme/api"),
        ("https://user:token@example.com/api.git", "project"),
        ("/srv/git/api.git", "project"),
    ],
)
def test_is_named_after_its_remote_but_never_shows_credentials(started, url, name):
    started.git("remote", "add", "origin", url)
    assert Checkout.open(started.root).name == name


def test_needs_a_path_that_exists(started):
    with pytest.raises(GitError, match="nowhere does not exist"):
        Checkout.open(started.root / "nowhere")


def test_needs_a_repository(tmp_path):
    with pytest.raises(GitError, match="not in a git repository"):
        Checkout.open(tmp_path)


def test_needs_a_work_tree(tmp_path, started):
    started.git("clone", "-q", "--bare", ".", str(tmp_path / "bare"))
    with pytest.raises(GitError, match="work tree"):
        Checkout.open(tmp_path / "bare")


def test_needs_a_commit(repo):
    with pytest.raises(GitError, match="no commits"):
        Checkout.open(repo.root)


@pytest.mark.parametrize("key", ["user.name", "user.email"])
def test_needs_an_identity(started, key):
    started.git("config", "--unset", key)
    with pytest.raises(GitError, match="no identity"):
        Checkout.open(started.root)


@pytest.mark.parametrize("variables", [["EMAIL"], ["GIT_AUTHOR_EMAIL", "GIT_COMMITTER_EMAIL"]])
def test_takes_an_identity_from_the_environment(started, monkeypatch, variables):
    started.git("config", "--unset", "user.email")
    for variable in variables:
        monkeypatch.setenv(variable, "ci@example.com")
    assert Checkout.open(started.root).branch == "main"


@pytest.mark.parametrize(
    ("refs", "name"),
    [
        ([], "modelbump/2026-12-25"),
        (["heads/modelbump/2026-12-25"], "modelbump/2026-12-25-2"),
        (["heads/modelbump/2026-12-25", "heads/modelbump/2026-12-25-2"], "modelbump/2026-12-25-3"),
        (["heads/modelbump/2026-12-25/retry"], "modelbump/2026-12-25-2"),
        (["remotes/origin/modelbump/2026-12-25"], "modelbump/2026-12-25-2"),
        (["heads/modelbump"], "modelbump-2026-12-25"),
    ],
)
def test_default_branch_name_is_free(started, refs, name):
    for ref in refs:
        started.git("update-ref", f"refs/{ref}", "HEAD")
    assert Checkout.open(started.root).default_branch_name(CALENDAR.today) == name


@pytest.mark.parametrize("name", ["", "two words", "-f", "HEAD", "@", "a..b", "x.lock", "x/", "@{-1}", "a\0b"])
def test_refuses_a_malformed_branch_name(started, name):
    with pytest.raises(GitError, match="not a valid branch name"):
        Checkout.open(started.root).check_branch_name(name)


@pytest.mark.parametrize(
    ("name", "message"),
    [("main", "already exists"), ("main/x", "existing branch main"), ("team", "existing branch team/a")],
)
def test_refuses_a_taken_branch_name(started, name, message):
    started.git("branch", "team/a")
    with pytest.raises(GitError, match=message):
        Checkout.open(started.root).check_branch_name(name)
