"""--write changes every file or none."""

import errno
import os
import sys
from itertools import count
from pathlib import Path

import pytest

from modelbump_tui.apply.in_place import write_changes
from rewriters.options import InputError
from tests.helpers.plans import plan_for
from tests.helpers.repos import read_files, write_files

FILES = {"a.py": b"old-1\r\n", "b.sh": b"old-1\n"}


@pytest.fixture
def changes(tmp_path):
    write_files(tmp_path, FILES)
    plan = plan_for(tmp_path, *FILES)
    return plan.changes(plan.fixes)


def test_keeps_modes_and_leaves_nothing_behind(tmp_path, changes):
    modes = {"a.py": 0o640, "b.sh": 0o555}
    for name, mode in modes.items():
        (tmp_path / name).chmod(mode)
    write_changes(tmp_path, changes)
    assert read_files(tmp_path) == {"a.py": b"new-22\r\n", "b.sh": b"new-22\n"}
    assert {name: (tmp_path / name).stat().st_mode & 0o777 for name in modes} == modes


def test_a_link_stays_a_link(tmp_path, changes):
    (tmp_path / "a.py").rename(tmp_path / "real.py")
    (tmp_path / "a.py").symlink_to("real.py")
    write_changes(tmp_path, changes)
    assert (tmp_path / "a.py").is_symlink()
    assert (tmp_path / "real.py").read_bytes() == b"new-22\r\n"


def test_refuses_a_file_changed_since_the_scan(tmp_path, changes):
    write_files(tmp_path, {"b.sh": b"mine"})
    with pytest.raises(InputError, match=r"b\.sh has changed since the scan"):
        write_changes(tmp_path, changes)
    assert read_files(tmp_path) == FILES | {"b.sh": b"mine"}


def fail_call(patch, number, error):
    """Returns the calls made so far."""
    calls = []
    for owner, name in ((os, "open"), (os, "fsync"), (os, "chmod"), (Path, "replace")):
        original = getattr(owner, name)

        def failing(*args, real=original, **options):
            calls.append(args)
            if len(calls) == number:
                raise error
            return real(*args, **options)

        patch.setattr(owner, name, failing)
    return calls


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()], ids=["full", "ctrl-c"])
def test_each_step_may_fail(tmp_path, changes, monkeypatch, error):
    for number in count(2):  # the first is the lock, which is not needed
        with monkeypatch.context() as patch:
            calls = fail_call(patch, number, error)
            try:
                write_changes(tmp_path, changes)
                break
            except InputError as failure:
                assert str(failure).endswith(": No space left. No file was changed.")
            except KeyboardInterrupt:
                if calls[number - 2][-1] == tmp_path / "b.sh":  # in the tidying that follows the last file
                    break
        assert read_files(tmp_path) == FILES
    assert calls[number - 2][-1] == tmp_path / "b.sh"


def test_a_file_on_another_disk_is_staged_beside_itself(tmp_path, changes, monkeypatch):
    def replace(draft, target, real=Path.replace):
        if draft.parent != target.parent:
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        return real(draft, target)

    monkeypatch.setattr(Path, "replace", replace)
    write_changes(tmp_path, changes)
    assert read_files(tmp_path) == {"a.py": b"new-22\r\n", "b.sh": b"new-22\n"}


def test_the_other_name_of_a_hard_link_is_left_alone(tmp_path, changes):
    (tmp_path / "backup").hardlink_to(tmp_path / "a.py")
    (note,) = write_changes(tmp_path, changes)
    assert (note.startswith("a.py was a hard link"), (tmp_path / "backup").read_bytes()) == (True, FILES["a.py"])


@pytest.mark.skipif(sys.platform != "linux", reason="Python reads extended attributes only on Linux")
def test_keeps_extended_attributes(tmp_path, changes):
    try:
        os.setxattr(tmp_path / "a.py", "user.note", b"kept")
    except OSError:
        pytest.skip("this file system has none")
    write_changes(tmp_path, changes)
    assert os.getxattr(tmp_path / "a.py", "user.note") == b"kept"
