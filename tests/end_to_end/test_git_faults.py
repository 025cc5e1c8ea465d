"""Whatever step of committing fails or is killed, the checkout is as it was or wholly on the branch."""

import os
import shutil
import signal
from itertools import count
from pathlib import Path

import pytest

from modelbump_tui.apply.after_commit import Delivery
from modelbump_tui.apply.finish import Finish
from modelbump_tui.git.checkout import Checkout, GitError
from modelbump_tui.system.locks import only_writer
from tests.helpers import faults
from tests.helpers.command import modelbump_process
from tests.helpers.faults import FaultyGit, finish, start
from tests.helpers.plans import as_one_fix, plan_for
from tests.helpers.repos import Repo
from tests.helpers.samples import FIXED, SAFE

PATHS = ["a.py", "lib/b.py"]
YES = ["--yes", "--branch", "bump"]
STOPS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]


@pytest.fixture
def project(repo):
    repo.commit(dict.fromkeys(PATHS, SAFE))
    repo.add_own_work()
    return repo


@pytest.fixture
def git(tmp_path):
    return FaultyGit(tmp_path / "programs")


@pytest.fixture
def temporary(tmp_path):
    (tmp_path / "temporary").mkdir()
    return tmp_path / "temporary"


def where(repo, work, fixed=FIXED):
    """Asserts that nothing is half done, and says how far the run got."""
    staged, files = work
    has_branch, switched = "bump" in repo.branches(), repo.current_branch() == "bump"
    assert repo.work() == (staged, files | dict.fromkeys(PATHS if switched else [], fixed))
    if has_branch:
        assert (repo.changed("bump"), {repo.show("bump", path) for path in PATHS}) == (PATHS, {fixed})
    return "switched" if switched else "branch" if has_branch else "nothing"


@pytest.mark.parametrize("fault", [faults.FAIL, faults.DIE_AFTERWARDS], ids=["fails", "dies"])
def test_each_call_of_git_may_go_wrong(repo, tmp_path, git, monkeypatch, fault):
    repo.commit(dict.fromkeys(PATHS, "old-1\n"))
    repo.add_own_work()
    repo.git("remote", "add", "origin", "../elsewhere")
    Checkout.open(repo.root)  # GitPython's own first call is made once in a process
    work, reached = repo.work(), set()
    for number in count(1):
        copy = Repo(shutil.copytree(repo.root, tmp_path / str(number)))
        checkout, plan = Checkout.open(copy.root), as_one_fix(plan_for(copy.root, *PATHS))
        git.at(number, fault)
        with monkeypatch.context() as patch:
            patch.setenv("PATH", git.path)
            try:
                outcome = Delivery(checkout, plan, checkout.commit(plan, plan.fixes, "bump", True), Finish()).outcome
                claimed = "switched" if outcome.switched else "branch"
            except GitError as error:
                claimed = "nothing"
                assert "injected" in str(error) or "signal 9" in str(error)
        assert where(copy, work, b"new-22\n") == claimed, git.calls()[number - 1]
        reached.add(claimed)
        if number > len(git.calls()):
            break
    assert reached == {"nothing", "branch", "switched"}


@pytest.mark.parametrize(
    ("step", "number", "end"),
    [
        ("read-tree", signal.SIGTERM, "nothing"),
        ("commit-tree", signal.SIGINT, "nothing"),
        ("update-ref", signal.SIGHUP, "switched"),
        ("switch", signal.SIGINT, "switched"),
        ("remote", signal.SIGTERM, "switched"),
    ],
)
def test_a_signal_stops_before_the_branch_or_after_the_switch(project, git, temporary, step, number, end):
    work = project.work()
    git.at(step, faults.signal_group(number))
    code, out, err = finish(start(project.root, *YES, PATH=git.path, TMPDIR=str(temporary)))
    assert (code, err.strip(), where(project, work)) == (128 + number, "modelbump: interrupted.", end)
    assert ("to the branch bump, and switched to it" in out) == (end == "switched")
    assert list(temporary.iterdir()) == []


def test_a_run_that_is_killed_outright_does_not_hinder_the_next(project, git, temporary):
    work = project.work()
    git.at("commit-tree", faults.signal_group(signal.SIGKILL))
    code, _, _ = finish(start(project.root, *YES, PATH=git.path, TMPDIR=str(temporary)))
    assert (code, where(project, work)) == (-signal.SIGKILL, "nothing")
    modelbump_process(project.root, "fix", *YES)
    assert where(project, work) == "switched"


def test_a_second_signal_does_not_wait_for_a_hook(project):
    project.hook("post-checkout", 'read -r pid < .git/pid; while kill -TERM "$pid"; do sleep 0.2; done')
    process = start(project.root, *YES)
    project.write({".git/pid": f"{process.pid}\n"})
    code, out, _ = finish(process)
    assert (code, "to the branch bump" in out) == (143, True)


@pytest.mark.parametrize("lock", ["HEAD.lock", "index.lock"])
def test_a_lock_leaves_the_checkout_as_it_was(project, lock):
    work = project.work()
    project.write({f".git/{lock}": ""})
    out = modelbump_process(project.root, "fix", *YES).out
    assert (where(project, work), "Did not switch" in out, lock in out) == ("branch", True, True)


@pytest.mark.parametrize("detach", [[], ["--detach"]], ids=["on a branch", "detached"])
def test_a_read_only_folder_undoes_the_switch(project, detach):
    project.git("switch", "-q", *detach, "main")
    (project.root / "a.py").chmod(0o600)
    (project.root / "lib").chmod(0o555)
    work, head = project.work(), project.read(".git/HEAD")
    out = modelbump_process(project.root, "fix", *YES, command=faults.without_privileges()).out
    assert (where(project, work), project.read(".git/HEAD"), "Permission denied" in out) == ("branch", head, True)
    assert (project.root / "a.py").stat().st_mode & 0o777 == 0o600


def test_a_read_only_git_directory_makes_no_branch(project):
    work = project.work()
    for folder, _, _ in os.walk(project.root / ".git"):
        Path(folder).chmod(0o555)
    err = modelbump_process(project.root, "fix", *YES, command=faults.without_privileges(), code=2).err
    assert (where(project, work), err.startswith("modelbump: No branch was made")) == ("nothing", True)


def test_a_disk_that_fills_while_switching_leaves_no_short_file(project, git):
    work = project.work()
    git.at("switch", "printf impo > a.py; rm lib/b.py; echo 'error: unable to write file a.py' >&2; exit 1")
    out = modelbump_process(project.root, "fix", *YES, env={"PATH": git.path}).out
    assert (where(project, work), "unable to write file" in out) == ("branch", True)


def test_what_the_user_saves_while_switching_is_not_undone(project, git):
    git.at("switch", "echo mine >> a.py")
    modelbump_process(project.root, "fix", *YES, env={"PATH": git.path})
    assert (project.current_branch(), project.read("a.py").decode()) == ("main", f"{SAFE}mine\n")


def test_a_disk_that_is_full_from_the_start_makes_no_branch(project):
    work = project.work()
    err = modelbump_process(project.root, "fix", *YES, command=faults.with_file_limit(20), code=2).err
    assert (where(project, work), err.startswith("modelbump: No branch was made")) == ("nothing", True)


def test_a_filter_that_fails_while_switching_loses_no_file(project):
    project.write({".git/info/attributes": "b.py filter=broken\n"})
    for key, value in {"clean": "cat", "smudge": "false", "required": "true"}.items():
        project.git("config", f"filter.broken.{key}", value)
    work = project.work()
    out = modelbump_process(project.root, "fix", *YES).out
    assert (where(project, work), "Did not switch" in out) == ("branch", True)


def test_a_hook_that_refuses_the_ref_makes_no_branch(project):
    project.hook("reference-transaction", "echo 'Not today' >&2; exit 1")
    work = project.work()
    assert "Not today" in modelbump_process(project.root, "fix", *YES, code=2).err
    assert where(project, work) == "nothing"


def test_a_failing_checkout_hook_is_quoted(project):
    project.hook("post-checkout", "echo 'npm is missing'; exit 1")
    work = project.work()
    assert "npm is missing" in modelbump_process(project.root, "fix", *YES).out
    assert where(project, work) == "switched"


def test_an_unreadable_signing_setting_does_not_give_unsigned_commits(project):
    project.git("config", "commit.gpgsign", "surely")
    assert "commit.gpgsign" in modelbump_process(project.root, "fix", *YES, code=2).err
    assert project.branches() == ["main"]


def test_edits_made_in_the_review_survive_a_failure_to_hand_them_over(repo, git, monkeypatch):
    repo.commit({"a.py": "old-1\n"})
    checkout = Checkout.open(repo.root)
    checkout.adopt("a.py")
    repo.write({"a.py": "mine\nold-1\n"})
    plan = plan_for(repo.root, "a.py")
    git.at("checkout-index", f"printf ol > a.py; {faults.FAIL}")
    monkeypatch.setenv("PATH", git.path)
    assert not checkout.commit(plan, plan.fixes, "bump", True).switched
    assert (repo.read("a.py"), repo.show("bump", "a.py")) == (b"mine\nold-1\n", b"mine\nnew-22\n")


@pytest.mark.parametrize("mode", ["--yes", "--write"])
def test_a_run_gives_way_to_one_that_is_writing(project, mode):
    work = project.work()
    with only_writer(project.root):
        assert "Another modelbump is changing" in modelbump_process(project.root, "fix", mode, code=2).err
    assert (project.branches(), project.work()) == (["main"], work)


def test_runs_that_start_together_make_the_branch_once(project):
    work = project.work()
    results = [finish(process) for process in [start(project.root, *YES) for _ in range(3)]]
    assert sorted(code for code, _, _ in results) == [0, 2, 2]
    assert where(project, work) == "switched"


def worktrees(repo):
    return len(repo.git("worktree", "list").splitlines())


@pytest.mark.parametrize("number", STOPS)
def test_a_signal_ends_the_check_and_removes_its_worktree(project, temporary, number):
    check = "mkdir -p cache/x; chmod 555 cache; echo $$; exec sleep 600"
    flags = [*YES, "--no-switch", "--check", check]
    process = start(project.root, *flags, command=faults.without_privileges(), TMPDIR=str(temporary))
    process.stderr.readline()
    child = int(process.stderr.readline())
    process.send_signal(number)
    process.send_signal(number)  # as `timeout` does
    code, out, _ = finish(process)
    assert (code, worktrees(project), list(temporary.iterdir())) == (128 + number, 1, [])
    assert "The check did not finish" in out
    assert b"**did not finish**" in project.read(".git/modelbump/pull-requests/bump.md")
    with pytest.raises(ProcessLookupError):
        os.kill(child, 0)


def test_a_check_removes_the_worktree_of_a_killed_run_and_no_other(project, temporary):
    def check(command):
        return start(project.root, "--yes", "--no-switch", "--check", command, TMPDIR=str(temporary))

    project.git("worktree", "add", "-q", "--detach", str(temporary / "mine" / "project"))
    with check("echo started; exec sleep 600") as running:
        try:
            running.stderr.readline()
            running.stderr.readline()
            finish(check("kill -KILL $PPID"))
            assert worktrees(project) == 4
            finish(check("true"))
            assert worktrees(project) == 3
        finally:
            running.terminate()
            finish(running)
    assert [path.name for path in temporary.iterdir()] == ["mine"]
