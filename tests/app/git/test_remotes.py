"""The link that opens a pull request, for each form of a remote's address."""

import pytest

from modelbump_tui.git.remotes import push_remote, read_remote
from modelbump_tui.git.runner import Git

GITHUB = "https://github.com/acme/api/compare/main...a/b%23c?expand=1"
QUERY = "/-/merge_requests/new?merge_request%5Bsource_branch%5D=a%2Fb%23c&merge_request%5Btarget_branch%5D=main"


@pytest.mark.parametrize(
    ("url", "link"),
    [
        ("https://github.com/acme/api", GITHUB),
        ("https://me:p@ss@GitHub.com/acme/api.git/", GITHUB),
        ("git@github.com:acme/api.git", GITHUB),
        ("git@github.com-work:acme/api.git", GITHUB),
        ("ssh://git@ssh.github.com:443/acme/api.git", GITHUB),
        ("https://oauth2:token@gitlab.com/acme/team/api.git", f"https://gitlab.com/acme/team/api{QUERY}"),
        ("git@gitlab.com:acme/api.git", f"https://gitlab.com/acme/api{QUERY}"),
        ("ssh://git@gitlab.example.com:2222/acme/api.git", f"https://gitlab.example.com/acme/api{QUERY}"),
        ("https://gitlab.example.com:8443/acme/api.git?token=x", f"https://gitlab.example.com:8443/acme/api{QUERY}"),
        ("https://code.example.com/acme/api.git", f"https://code.example.com/acme/api{QUERY}"),  # by GITLAB_HOST
        ("https://example.com/github/api.git", None),
        ("https://github:12/ab@example.com/acme/api.git", None),  # a password with a slash in it
        ("github:acme/api", None),  # an ssh alias could be any host
        ("/srv/github.com/api.git", None),
        ("C:/github/api.git", None),
    ],
)
def test_compare_link(url, link, monkeypatch):
    monkeypatch.setenv("GITLAB_HOST", "https://code.example.com/")
    assert read_remote("origin", url).compare_link("a/b#c", "main") == link


def test_the_remote_is_the_one_that_git_would_push_to(repo):
    git = Git(repo.root)
    assert push_remote(git, "main") is None
    for name in ("fork", "origin"):
        repo.git("remote", "add", name, f"../{name}")
    assert push_remote(git, "main").name == "origin"
    repo.git("config", "remote.pushDefault", "fork")
    assert push_remote(git, "main").name == "fork"
