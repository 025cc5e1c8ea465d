"""Each mistake gets one message, exit code 2, and changes nothing."""

import pytest

from tests.helpers.command import modelbump
from tests.helpers.samples import PROJECT, RETIRED


def refusal(folder, *args, **options):
    done = modelbump(folder, *args, code=2, **options)
    assert not done.out
    assert done.err.startswith("modelbump: ")
    assert done.err.count("\n") == 1
    return done.err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("scna", "No such command"),
        ("scan nowhere", "nowhere"),
        ("scan --today 2026-13-01", "YYYY-MM-DD"),
        ("scan --fail-within -1", "not a number of days"),
        ("scan --soon-days soon", "not a number of days"),
        ("scan --format xml", "'text', 'json'"),
        ("scan --to gpt-4o", "OLD=NEW"),
        ("scan --to a=b --to a=c", "two targets"),
        ("scan --output missing/report.txt", "Could not write the report"),
        ("fix", "--yes"),
        ("fix --yes no\x1b[2Jwhere", "no␛[2Jwhere: no such file"),
        (f"fix --yes --to gpt-4o={RETIRED}", RETIRED),
        ("fix --yes --branch main", "already exists"),
        ("fix --yes --branch a..b", "not a valid branch name"),
        ("fix --diff --write", "Choose one"),
        ("fix --diff --include-env", "only with --write"),
        ("fix --write --branch bump", "make no branch"),
        ("fix --include-review", "needs --yes"),
        ("demo", "needs a terminal"),
    ],
)
def test_bad_arguments(project, line, message):
    work = project.work()
    assert message in refusal(project.root, *line.split())
    assert (project.work(), project.branches()) == (work, ["main"])


def test_no_repository(tmp_path):
    assert "not in a git repository" in refusal(tmp_path, "fix", "--yes")


def test_no_commits(repo):
    repo.write(PROJECT)
    assert "no commits" in refusal(repo.root, "fix", "--yes")


def test_no_identity(project):
    project.git("config", "--remove-section", "user")
    assert "git config user.email" in refusal(project.root, "fix", "--yes")


def test_no_git_program(project):
    assert "git is not installed" in refusal(project.root, "fix", "--yes", env={"PATH": ""})
