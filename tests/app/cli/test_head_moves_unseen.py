"""`fix --yes` plans again when HEAD moves between its scan and its commit."""

from itertools import count

import pytest

from modelbump_tui.cli.fix_unattended import Job
from tests.helpers.command import modelbump
from tests.helpers.samples import SAFE


@pytest.fixture
def after_each_scan(repo, monkeypatch):
    """Takes the files to commit after the first scan, after the second, and so on."""
    repo.commit({"a.py": SAFE})

    def arrange(commits):
        choose, commits = Job.choose, iter(commits)

        def choose_and_commit(*args):
            chosen = choose(*args)
            if files := next(commits, None):
                repo.commit(files)
            return chosen

        monkeypatch.setattr(Job, "choose", choose_and_commit)

    return arrange


def test_what_was_pulled_is_fixed_too(repo, after_each_scan):
    after_each_scan([{"pulled.py": SAFE}])
    err = modelbump(repo.root, "fix", "--yes", "--branch", "bump").err
    assert "planned again. main has 1 new commit. Changed: pulled.py." in err
    assert repo.changed("bump") == ["a.py", "pulled.py"]


def test_settings_that_were_pulled_are_followed(repo, after_each_scan):
    after_each_scan([{"pulled.py": SAFE, "pyproject.toml": '[tool.modelbump]\nexclude = ["a.py"]\n'}])
    modelbump(repo.root, "fix", "--yes", "--branch", "bump")
    assert repo.changed("bump") == ["pulled.py"]


def test_a_head_that_keeps_moving_gets_no_branch(repo, after_each_scan):
    after_each_scan({"notes.txt": str(number)} for number in count())
    assert "no branch was made" in modelbump(repo.root, "fix", "--yes", code=2).err
    assert (repo.branches(), repo.git("status", "--short")) == (["main"], "")
