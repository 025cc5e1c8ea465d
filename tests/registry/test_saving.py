"""A file that the user named is replaced whole, unless it is a stream."""

import os
import subprocess
import sys

import pytest

from registry.user_files.saving import save_output
from tests.helpers.repos import read_files


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(handle):
        raise OSError(28, "No space left on device")

    (tmp_path / "report").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        save_output(tmp_path / "report", b"new")
    assert read_files(tmp_path) == {"report": b"old"}


def test_a_new_file_gets_the_usual_mode_and_an_old_one_keeps_its_own(tmp_path):
    (tmp_path / "usual").touch()
    (tmp_path / "old").touch(0o600)
    (tmp_path / "link").symlink_to("old")
    for name in ("new", "link"):
        save_output(tmp_path / name, b"text")
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "usual").stat().st_mode
    assert ((tmp_path / "old").read_bytes(), (tmp_path / "old").stat().st_mode & 0o777) == (b"text", 0o600)


def test_a_named_pipe_is_written_to(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    save_output(tmp_path / "pipe", b"text")
    assert os.read(reader, 10) == b"text"
    os.close(reader)


def test_the_file_behind_stdout_is_not_replaced(tmp_path):
    code = "import pathlib, registry.user_files.saving as s; s.save_output(pathlib.Path('/dev/stdout'), b'text')"
    with (tmp_path / "log").open("w+b") as log:
        subprocess.run([sys.executable, "-c", code], stdout=log, check=True)
        log.seek(0)
        assert log.read() == b"text"
