"""Keeps every test away from the settings of whoever runs it, and gives it a repository to work in."""

import gc
import os
import signal
import tempfile
from pathlib import Path

import pytest

from modelbump_tui.git.checkout import Checkout
from tests.helpers.repos import Repo
from tests.helpers.samples import PROJECT

pytest.register_assert_rewrite("tests.programs.checking")

_PERSONAL = (
    *("GIT_", "XDG_", "EMAIL", "NO_COLOR", "FORCE_COLOR", "PYTHONPATH", "PYTHONIOENCODING"),
    "NODE_",  # extra certificates, for one, double the time that Node takes to start
    "PYTHONDONTWRITEBYTECODE",  # every process that a test starts would compile the product again
)


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more worker than there are cores, since the tests of the screens wait after every key."""
    return (yield) + 1


def pytest_configure():
    """A shell makes a background job ignore Ctrl-C, and the programs that tests send it to would inherit that."""
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_finish():
    """What is loaded by now lives to the end, so keep the garbage collector from going through it again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


def _new_folder(tmp_path_factory):
    """pytest's `mktemp` lists all the earlier folders to number the next one, which is slow among thousands."""
    return Path(tempfile.mkdtemp(dir=tmp_path_factory.getbasetemp()))


@pytest.fixture
def tmp_path(tmp_path_factory):
    return _new_folder(tmp_path_factory)


@pytest.fixture(autouse=True)
def isolated_home(tmp_path_factory, monkeypatch):
    home = _new_folder(tmp_path_factory)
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
