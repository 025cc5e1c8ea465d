"""No report calls a repository clean while a file that may hold a use is unread."""

from datetime import date

import pytest

from modelbump_tui import scan
from tests.helpers.command import modelbump

QUALIFIED = "1 file that may hold a use could not be read in full"


@pytest.fixture
def root(repo):
    repo.commit({"app.py": "x = 1\n", "blob.yaml": b"\0\0\1model: gpt-4o\n"})
    return repo.root


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github", "markdown"])
def test_each_format_names_the_file_and_the_exit_code_stays(root, form):
    done = modelbump(root, "scan", "--fail-within", "30", "--format", form)
    assert done.returncode == 0
    assert "blob.yaml" in done.out
    assert QUALIFIED in done.out
    assert "is in use" not in done.out


def test_it_is_said_aloud_when_the_report_goes_to_a_file(root):
    assert f"{QUALIFIED}: blob.yaml." in modelbump(root, "scan", "--output", "report.txt").err


@pytest.mark.parametrize("mode", ["--yes", "--write", "--diff"])
def test_the_summary_of_a_fix_names_it(root, mode):
    done = modelbump(root, "fix", mode)
    assert f"no fix was found, but {QUALIFIED}." in done.out + done.err
    assert "blob.yaml: not a text file" in done.out + done.err


def test_the_python_api_warns(root):
    result = scan(root, today=date(2026, 12, 25), fail_within=30)
    assert (list(result.files_skipped), result.failed) == (["blob.yaml"], False)
    assert f"{QUALIFIED}: blob.yaml." in result.warnings
