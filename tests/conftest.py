"""Keeps every test away from the settings of whoever runs it, and gives it a repository to work in."""

import os

import pytest

from modelbump_tui.git.checkout import Checkout
from tests.helpers.repos import Repo
from tests.helpers.samples import PROJECT

_PERSONAL = ("GIT_", "XDG_", "EMAIL", "NO_COLOR", "FORCE_COLOR", "PYTHONPATH", "PYTHONIOENCODING")


@pytest.fixture(autouse=True)
def isolated_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(_PERSONAL):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path_factory.getbasetemp()))
    return home


@pytest.fixture
def repo(tmp_path):
    """A git repository on `main`, with an identity and no commits."""
    return Repo.create(tmp_path / "project")


@pytest.fixture
def project(repo):
    repo.commit(PROJECT)
    return repo


@pytest.fixture
def commit():
    """Accepts every fix of a plan."""

    def commit(plan, branch="bump", switch=False):
        return Checkout.open(plan.root).commit(plan, plan.fixes, branch, switch)

    return commit
