"""`modelbump history`: its formats, and what it does with several repositories."""

import csv
import io
import json
import os
import sys

import pytest

from modelbump_tui.cli import progress
from tests.helpers.command import TODAY, modelbump
from tests.helpers.repos import Repo
from tests.helpers.samples import FIXED, RETIRED, REVIEW, SAFE, SUCCESSOR


def migrate(repo, day, monkeypatch):
    for when, files in (("2025-01-01", {"a.py": SAFE, "config.yaml": REVIEW}), (day, {"a.py": FIXED})):
        for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
            monkeypatch.setenv(name, f"{when}T12:00:00+00:00")
        repo.commit(files, "Work")
    return repo


@pytest.fixture
def moved(repo, monkeypatch):
    return migrate(repo, "2026-04-30", monkeypatch)


def history(folder, *args, **options):
    return modelbump(folder, "history", *TODAY, *map(str, args), **options)


def report(folder, *args, **options):
    return json.loads(history(folder, "--format", "json", *args, **options).out)


def test_the_text_has_the_timeline_the_histogram_and_then_what_is_exposed(moved):
    done = history(moved.root)
    text = " ".join(done.out.split())
    parts = [
        f"2026-04-30 {moved.git('rev-parse', 'HEAD')[:8]} {RETIRED} {SUCCESSOR} +10 recommended",
        "-- shutdown -- 0 to 29 after █",
        "Still exposed today",
        "gpt-4o openai",
        "config.yaml:1",
        "Read 2 commits in project.",
        "Judged on 2026-12-25, with model data from",
    ]
    assert sorted(parts, key=text.index) == parts
    assert done.err == ""


def test_json_and_csv_have_the_same_fields(moved):
    whole = report(moved.root)
    [migration] = whole["migrations"]
    [row] = csv.DictReader(io.StringIO(history(moved.root, "--format", "csv").out))
    assert list(row) == list(migration)
    assert (row["from_model"], row["to_model"], row["date"]) == (RETIRED, SUCCESSOR, "2026-04-30")
    assert (whole["schema_version"], migration["days_from_shutdown"]) == (1, 10)
    assert whole["summary"]["providers"]["anthropic"]["late"]["median"] == 10
    assert [one["model_id"] for one in whole["summary"]["repositories"][0]["exposed"]] == ["gpt-4o"]


@pytest.mark.parametrize(
    ("flag", "keeps", "drops"),
    [
        ("--since", "2026-04-30", "2026-05-01"),
        ("--retired-by", "2026-04-20", "2026-04-19"),
        ("--rev", "HEAD~1..HEAD", "HEAD~1"),
    ],
)
def test_flags_narrow_the_history(moved, flag, keeps, drops):
    assert len(report(moved.root, flag, keeps)["migrations"]) == 1
    assert "No migrations found." in history(moved.root, flag, drops).out


def test_min_cases_decides_which_models_get_a_line(moved):
    assert report(moved.root)["summary"]["models"] == []
    assert [line["model"] for line in report(moved.root, "--min-cases", "1")["summary"]["models"]] == [RETIRED]


def test_an_unreadable_repository_does_not_stop_the_others(moved, tmp_path):
    (tmp_path / "plain").mkdir()
    done = history(tmp_path, "absent", "plain", "project", "--format", "json", code=2)
    whole = json.loads(done.out)
    assert len(whole["migrations"]) == 1
    assert [one["path"] for one in whole["summary"]["unreadable"]] == ["absent", "plain"]
    assert [line.split(":")[1] for line in done.err.splitlines()] == [" Skipped absent", " Skipped plain"]


def test_a_repository_named_twice_counts_once_and_namesakes_stay_apart(moved, tmp_path, monkeypatch):
    other = migrate(Repo.create(tmp_path / "other" / "project"), "2026-04-10", monkeypatch)
    whole = report(tmp_path, "project", moved.root, other.root)
    assert [one["repo"] for one in whole["migrations"]] == ["other/project", "project"]
    assert whole["summary"]["overall"]["first"]["cases"] == 2


def test_a_shallow_clone_is_named_in_every_format(moved, tmp_path):
    moved.git("clone", "-q", "--depth", "1", moved.root.as_uri(), str(tmp_path / "thin"))
    assert "thin is a shallow clone" in history(tmp_path, "thin").out
    assert "thin is a shallow clone" in history(tmp_path, "thin", "--format", "csv").err
    assert report(tmp_path, "thin")["summary"]["repositories"][0]["is_shallow"] is True


def test_a_bare_repository_has_a_history_and_no_files(moved, tmp_path):
    moved.git("clone", "-q", "--bare", ".", str(tmp_path / "bare.git"))
    text = history(tmp_path, "bare.git").out
    assert SUCCESSOR in text
    assert "has no work tree, so it was not scanned" in text


def test_old_data_is_warned_of_once(moved):
    text, data = (history(moved.root, "--today", "2099-01-01", "--format", form) for form in ("text", "json"))
    assert ("days old" in text.out, text.err) == (True, "")
    assert data.err == f"modelbump: {json.loads(data.out)['summary']['registry_warning']}\n"


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--since", "May"], "'May' is not a date"),
        (["--retired-by", "2026-13-01"], "is not a date"),
        (["--min-cases", "0"], "is not a number of cases"),
        (["--rev=--all"], "is not a revision"),
        (["--rev", "no-such-branch"], "no-such-branch"),
        (["a.py"], "a.py is not a folder"),
        ([".", "..", "--registry", "absent.toml"], "absent.toml"),
    ],
)
def test_bad_input_gets_one_message(moved, args, message):
    done = history(moved.root, *args, code=2)
    assert (done.out, done.err.count("modelbump: ")) == ("", 1)
    assert message in done.err


@pytest.mark.parametrize("command", ["scan", "--help", "history --help"])
def test_other_commands_do_not_load_the_history(moved, command):
    imports = modelbump(moved.root, *command.split(), env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    assert "modelbump_tui.cli.root" in imports
    assert "modelbump_tui.history" not in imports


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_progress_shows_on_a_terminal_once_a_run_is_long_and_is_then_erased(monkeypatch):
    reader, writer = os.openpty()
    now = [0]
    with os.fdopen(writer, "w") as terminal, monkeypatch.context() as patch:
        patch.setenv("TERM", "xterm")
        patch.setattr(sys, "stderr", terminal)
        patch.setattr(progress.time, "monotonic", lambda: now[0])
        with progress.ProgressLine() as line:
            line.show("too early")
            now[0] = 1
            line.show("Read 900")
            line.show("too often")
        expected, got = b"\rRead 900\r        \r", b""
        while len(got) < len(expected):
            got += os.read(reader, 100)
    os.close(reader)
    assert got == expected
