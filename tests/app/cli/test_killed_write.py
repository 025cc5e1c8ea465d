"""What the next command makes of a `--write` that was killed. tests/end_to_end kills a real one."""

import json
from dataclasses import astuple

import pytest

import modelbump_tui
from modelbump_tui.apply.journal import Staging
from modelbump_tui.review.stable_ids import file_digest
from tests.helpers.command import modelbump
from tests.helpers.killed import ONE_FIX, kill_after
from tests.helpers.repos import read_files, write_files

FILES = "Written: settings.py. Not written: x.py, y.py."
CLEAN = "No retired or retiring model is in use"
MINE = b"# mine\n"


@pytest.fixture
def project(repo):
    repo.commit(ONE_FIX)
    kill_after(1, repo.root, "--write")
    return repo


@pytest.fixture
def journal(project):
    return project.root / ".git/modelbump-writing/journal.bin"


def moved(root):
    """The files that hold their part of the fix."""
    return sorted(path for path, data in read_files(root).items() if b"luna" in data or b"max_completion" in data)


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github", "markdown"])
def test_every_report_names_the_files_and_the_way_out(project, form):
    out = modelbump(project.root, "scan", "--format", form, "--fail-within", "30", code=1).out
    assert (FILES in out, "--recover finish" in out, "--recover undo" in out, CLEAN in out) == (True, True, True, False)


def test_a_report_in_a_file_is_not_the_only_place_that_says_so(project, tmp_path):
    assert FILES in modelbump(project.root, "scan", "--output", tmp_path / "report").err


def test_the_api_warns_and_fails(project):
    result = modelbump_tui.scan(project.root, fail_within=30)
    assert (result.failed, FILES in result.warnings[0], str(project.root) in result.warnings[0]) == (True, True, True)


@pytest.mark.parametrize("flags", [["--yes"], ["--diff"], []])
def test_nothing_is_planned_on_top_of_it(project, flags):
    done = modelbump(project.root, "fix", *flags, code=2)
    assert (FILES in done.err, done.out, project.branches(), moved(project.root)) == (
        True,
        "",
        ["main"],
        ["settings.py"],
    )


@pytest.mark.parametrize(("way", "expected"), [("finish", list(ONE_FIX)), ("undo", [])])
@pytest.mark.parametrize("has_git", [True, False])
def test_it_is_finished_or_undone_and_then_forgotten(repo, tmp_path, way, expected, has_git):
    root = repo.root if has_git else tmp_path / "plain"
    write_files(root, ONE_FIX)
    kill_after(1, root, "--write")
    for path in ONE_FIX:
        (root / path).chmod(0o600)
    modelbump(root, "fix", "--recover", way)
    assert (moved(root), list(root.rglob("*modelbump*"))) == (expected, [])
    assert {(root / path).stat().st_mode & 0o777 for path in ONE_FIX} == {0o600}
    assert "No killed `--write` is left" in modelbump(root, "fix", "--recover", way).out


def test_undoing_it_with_git_clears_the_record(project, journal):
    project.git("restore", ".")
    assert ("killed" in modelbump(project.root, "scan").out, journal.parent.exists()) == (False, False)


@pytest.mark.parametrize(
    ("way", "edited", "expected"),
    [("finish", "x.py", ["settings.py", "y.py"]), ("undo", "settings.py", ["settings.py"])],
)
def test_a_file_that_was_changed_since_is_named_and_left_alone(project, way, edited, expected):
    data = project.read(edited) + MINE
    project.write({edited: data})
    assert f"{FILES} Changed since: {edited}." in modelbump(project.root, "fix", "--write", code=2).err
    last_sentence = modelbump(project.root, "fix", "--recover", way).out.partition("Check these files")[2]
    assert (edited in last_sentence, project.read(edited), moved(project.root)) == (True, data, expected)


def test_a_run_that_replaced_no_file_is_not_reported(repo):
    repo.commit(ONE_FIX)
    kill_after(0, repo.root, "--write")
    assert "killed" not in modelbump(repo.root, "scan").out


def test_an_undo_that_was_killed_can_still_be_finished(repo):
    repo.commit(ONE_FIX)
    kill_after(2, repo.root, "--write")
    kill_after(1, repo.root, "--recover", "undo")
    assert moved(repo.root) == ["x.py"]
    modelbump(repo.root, "fix", "--recover", "finish")
    assert moved(repo.root) == list(ONE_FIX)


def test_a_journal_from_before_it_had_a_version_is_read(project, journal):
    assert json.loads(journal.read_text())["version"] == 1
    journal.write_text(json.dumps(list(map(astuple, Staging(project.root, journal.parent).read_journal()))))
    assert FILES in modelbump(project.root, "scan").out


@pytest.mark.parametrize("text", ['{"version": 2, "files": []}', "{", "[[0]]"])
def test_a_journal_that_cannot_be_used_is_an_error_and_is_kept(project, journal, text):
    journal.write_text(text)
    assert str(journal.parent) in modelbump(project.root, "scan", code=2).err
    assert journal.read_text() == text


def test_a_damaged_copy_is_never_put_in_place(project, journal):
    (journal.parent / "0-old.bin").write_text("damaged")
    assert "copy of settings.py is lost" in modelbump(project.root, "fix", "--recover", "undo", code=2).err
    assert moved(project.root) == ["settings.py"]


@pytest.mark.parametrize("path", ["../outside", "vendor/.git/config"])
def test_a_journal_cannot_lead_out_of_the_projects_files(tmp_path, path):
    root, old, new = tmp_path / "project", file_digest(b"old"), file_digest(b"new")
    journal = json.dumps([[0, path, old, new], [1, "inside", old, new]])
    write_files(root / ".modelbump-writing", {"journal.bin": journal, "0-old.bin": "old"})
    write_files(root, {path: "new", "inside": "old"})
    modelbump(root, "fix", "--recover", "undo")
    assert (root / path).read_text() == "new"


@pytest.mark.parametrize("flags", [["--write"], ["--yes"], ["--branch", "bump"]])
def test_recovering_goes_with_no_other_way_of_working(repo, flags):
    assert "--recover makes no new fixes" in modelbump(repo.root, "fix", "--recover", "undo", *flags, code=2).err
