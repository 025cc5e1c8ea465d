"""The file that holds an unfinished review."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from modelbump_tui.review.saved import ReviewFile, SavedReview
from modelbump_tui.review.stable_ids import Bookmarks, follow
from rewriters.options import InputError
from tests.app.ui.plans import RETIRED, Builder

MARK = "a b c odd \udcff\n name.py"
SAVED = SavedReview(
    {MARK: "accepted"}, {MARK: "new-1"}, {MARK: ("why", True)}, {"a.py": "00"}, {"a.py": "00"}, True, ("b.py",)
)
CALL = "ask('old-small-1')\n"


def files_beside(file):
    return [path for path in file.path.parent.iterdir() if path.is_file()]


def test_what_is_saved_is_loaded(tmp_path):
    ReviewFile(tmp_path).save(SAVED)
    assert ReviewFile(tmp_path).load() == SAVED


def test_a_failed_save_leaves_the_last_one_whole(tmp_path, monkeypatch):
    def full_disk(handle):
        raise OSError(28, "No space left on device")

    file = ReviewFile(tmp_path)
    file.save(SAVED)
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        file.save(SavedReview({MARK: "skipped"}))
    assert (file.load(), files_beside(file)) == (SAVED, [file.path])


@pytest.mark.parametrize(
    "damage",
    [
        *(b"", b"\xff\xfe\0", b"[]", b"null", pytest.param(b"[" * 100_000, id="deep")),
        *({"version": "1"}, {"decisions": []}, {"decisions": {"x": "accepted"}}, {"decisions": {MARK: "maybe"}}),
        *({"targets": {MARK: 1}}, {"ignores": {MARK: None}}, {"ignores": {MARK: ["why"]}}),
        {"ignores": {MARK: ["why", False, "March"]}},
        *({"left_out": "b.py"}, {"left_out": [1]}),
    ],
)
def test_a_damaged_file_never_replaces_one_that_was_set_aside(tmp_path, damage):
    file = ReviewFile(tmp_path)
    file.save(SAVED)
    data = damage if isinstance(damage, bytes) else json.dumps(json.loads(file.path.read_text()) | damage).encode()
    for _ in range(2):
        file.path.write_bytes(data)
        with pytest.raises(InputError, match="is damaged"):
            file.load()
    assert [path.read_bytes() for path in files_beside(file)] == [data, data]


OPEN_REVIEW = """
import pathlib, sys
from modelbump_tui.review.saved import ReviewFile, SavedReview
file = ReviewFile(pathlib.Path(sys.argv[1]))
file.load()
file.save(SavedReview({"a b c other.py": "accepted", "a b c both.py": "accepted"}))
print(flush=True)
input()
"""


@contextmanager
def another_review(git_dir):
    """It decides on two fixes, and is killed in the end."""
    command = [sys.executable, "-c", OPEN_REVIEW, git_dir]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        try:
            yield
        finally:
            process.kill()


def test_two_open_reviews_are_resumed_as_one(tmp_path):
    with another_review(tmp_path):
        mine = ReviewFile(tmp_path)
        assert not mine.load()
        mine.save(SavedReview({MARK: "accepted", "a b c both.py": "skipped"}))
    os.utime(tmp_path / "modelbump/review.json", (0, 0))
    later = ReviewFile(tmp_path)
    saved = later.load()
    assert saved.decisions == {MARK: "accepted", "a b c other.py": "accepted", "a b c both.py": "skipped"}
    later.save(saved)
    assert (files_beside(later), ReviewFile(tmp_path).load()) == ([later.path], saved)


def test_a_commit_in_one_review_keeps_the_decisions_of_another(tmp_path):
    mine = ReviewFile(tmp_path)
    mine.save(SAVED)
    with another_review(tmp_path):
        mine.save(SavedReview())
    assert set(ReviewFile(tmp_path).load().decisions) == {"a b c other.py", "a b c both.py"}


def bookmarks(text):
    build = Builder({"a.py": text})
    for start in range(len(text)):
        if text.startswith(RETIRED.id, start):
            build.fix("a.py", after=start)
    return Bookmarks(build.plan()).fixes


def block(name):
    return f"# {name}\n# {name}\n{CALL}# {name}\n# {name}\n"


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (CALL, "# above\n" + CALL + "# below\n", [0]),
        (CALL, CALL.replace("\n", "\r\n"), [0]),
        (CALL, CALL.replace(")", ", stop=1)"), [None]),
        (block("a") + block("b"), block("b") + block("a"), [1, 0]),
        (block("a") + block("b"), block("b"), [None, 0]),
        (block("a") + block("b"), block("c") + block("d"), [0, 1]),
        (block("a") + block("a"), block("a"), [None, None]),  # nothing says which of them is left
    ],
)
def test_a_bookmark_leads_to_the_same_line_or_to_none(before, after, expected):
    old, new = bookmarks(before), bookmarks(after)
    found = follow(old.values(), new)
    assert [list(new).index(found[mark]) if mark in found else None for mark in old.values()] == expected
