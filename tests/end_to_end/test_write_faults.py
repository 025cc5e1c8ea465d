"""--write changes every file or none, when its process is killed, runs out of disk or lacks a permission."""

import os
import signal

import pytest

from tests.helpers import faults
from tests.helpers.command import modelbump_process
from tests.helpers.faults import at_a_file_step, finish, start
from tests.helpers.repos import read_files, write_files
from tests.helpers.samples import RETIRED, SAFE, SUCCESSOR

# One fix, in two files.
SPANNING = {
    "a.py": b'MODEL = "claude-3-haiku-20240307"\n',
    "lib/b.py": SAFE.replace(f'"{RETIRED}"', "MODEL, temperature=0, top_p=0.5").encode() + b"from a import MODEL\n",
}
WHOLE = {
    path: data.replace(RETIRED.encode(), SUCCESSOR.encode()).replace(b", top_p=0.5", b"")
    for path, data in SPANNING.items()
}


@pytest.fixture
def project(repo):
    repo.commit(SPANNING)
    return repo


@pytest.mark.parametrize(("event", "number"), [("open", signal.SIGINT), ("os.rename", signal.SIGTERM)])
def test_a_signal_waits_for_the_last_file(project, event, number):
    code, out, err = finish(start(project.root, "--write", command=at_a_file_step(event, 3, number)))
    assert (code, err.strip(), read_files(project.root)) == (128 + number, "modelbump: interrupted.", WHOLE)
    assert "Made 1 fix in 2 files" in out


def test_a_kill_while_staging_leaves_nothing_in_the_work_tree(project):
    code, _, _ = finish(start(project.root, "--write", command=at_a_file_step("open", 4, signal.SIGKILL)))
    assert (code, read_files(project.root)) == (-signal.SIGKILL, SPANNING)


def kill_between_the_files(root):
    finish(start(root, "--write", command=at_a_file_step("os.rename", 3, signal.SIGKILL)))
    assert [(root / path).read_bytes() for path in SPANNING] == [WHOLE["a.py"], SPANNING["lib/b.py"]]


@pytest.mark.parametrize("has_git", [True, False])
def test_half_a_fix_is_made_whole_by_the_next_run(project, tmp_path, has_git):
    root = project.root if has_git else tmp_path / "plain"
    write_files(root, SPANNING)
    kill_between_the_files(root)
    told = "killed while it was writing. Written: a.py. Not written: lib/b.py. It was undone."
    assert told in modelbump_process(root, "fix", "--write").err
    assert (read_files(root), list(root.rglob("*modelbump*"))) == (WHOLE, [])


def test_half_a_fix_is_reported_until_it_is_finished(project):
    kill_between_the_files(project.root)
    out = modelbump_process(project.root, "scan", "--fail-within", "30", code=1).out
    assert "Written: a.py. Not written: lib/b.py." in out
    modelbump_process(project.root, "fix", "--recover", "finish")
    assert (
        "No retired or retiring model is in use" in modelbump_process(project.root, "scan", "--fail-within", "30").out
    )
    assert (read_files(project.root), list(project.root.rglob("*modelbump*"))) == (WHOLE, [])


def test_a_full_disk_changes_nothing(project):
    err = modelbump_process(project.root, "fix", "--write", command=faults.with_file_limit(60), code=2).err
    assert err == "modelbump: Could not write lib/b.py: File too large. No file was changed.\n"
    assert (read_files(project.root), list(project.root.rglob("*modelbump*"))) == (SPANNING, [])


def test_a_read_only_folder_changes_nothing(project):
    (project.root / "lib").chmod(0o555)
    err = modelbump_process(project.root, "fix", "--write", command=faults.without_privileges(), code=2).err
    assert err == "modelbump: Could not write lib/b.py: its folder is read-only. No file was changed.\n"
    assert read_files(project.root) == SPANNING


def test_a_read_only_git_directory_is_no_obstacle(project):
    (project.root / ".git").chmod(0o555)
    modelbump_process(project.root, "fix", "--write", command=faults.without_privileges())
    assert read_files(project.root) == WHOLE


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_keeps_the_owner_or_says_so(repo):
    repo.write({"a.py": SAFE})
    file = repo.root / "a.py"
    os.chown(file, 1234, 5678)
    modelbump_process(repo.root, "fix", "--write")
    assert (file.stat().st_uid, file.stat().st_gid) == (1234, 5678)
    repo.write({"a.py": SAFE})
    as_user = faults.without_privileges()
    assert "belongs to another user" in modelbump_process(repo.root, "fix", "--write", command=as_user, code=2).err
    file.chmod(0o666)
    assert "a.py now has your user" in modelbump_process(repo.root, "fix", "--write", command=as_user).err
