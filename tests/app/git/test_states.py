"""The command, in each state that a repository can be in, with staged, unstaged and untracked work about."""

import pytest

from tests.helpers.command import modelbump
from tests.helpers.repos import Repo
from tests.helpers.samples import FIXED, RETIRED, SAFE, SUCCESSOR

PATH = "app/llm.py"


@pytest.fixture
def project(repo):
    repo.commit({PATH: SAFE, "far/away.txt": "one\n", "clash.txt": "one\n"})
    return repo


def fix(repo, folder="."):
    """Asserts that the branch is HEAD and the one edit, and that nothing else has changed. Gives the summary."""
    repo.add_own_work()
    head, (staged, files), status = repo.git("rev-parse", "HEAD"), repo.work(), repo.git("status", "--porcelain")
    out = modelbump(repo.root / folder, "fix", "--yes", "--branch", "bump").out
    assert (repo.git("rev-parse", "bump~"), repo.changed("bump", head)) == (head, [PATH])
    assert repo.show("bump", PATH) == repo.show(head, PATH).replace(RETIRED.encode(), SUCCESSOR.encode())
    if "and switched to it" in out:
        assert repo.current_branch() == "bump"
        files[PATH] = repo.run("cat-file", "--filters", f"bump:{PATH}")
    else:
        assert repo.git("rev-parse", "HEAD") == head
    assert (repo.work(), repo.git("status", "--porcelain")) == ((staged, files), status)
    return out


def test_a_detached_head(project):
    project.git("switch", "-q", "--detach")
    project.commit({"later.txt": ""})
    assert "and switched to it" in fix(project)


def diverge(repo, path):
    repo.git("switch", "-q", "-c", "side")
    repo.commit({path: repo.read(path) + b"# side\n"})
    repo.git("switch", "-q", "main")
    repo.commit({path: repo.read(path) + b"# main\n"})


@pytest.mark.parametrize("operation", ["merge", "rebase", "cherry-pick"])
def test_an_operation_in_progress_can_be_finished_afterwards(project, operation):
    diverge(project, "clash.txt")
    project.git(operation, "side", check=False)
    assert f"a {operation} is in progress" in fix(project)
    project.git("add", "-A")
    project.git("-c", "core.editor=true", operation, "--continue")
    assert (project.current_branch(), project.read(PATH).decode()) == ("main", SAFE)


def test_a_file_with_a_conflict_is_held(project):
    diverge(project, PATH)
    project.git("merge", "side", check=False)
    work = project.work()
    assert "has uncommitted changes" in modelbump(project.root, "fix", "--yes", "--include-review").out
    assert (project.branches(), project.work()) == (["main", "side"], work)


def test_a_linked_worktree(project, tmp_path):
    project.git("worktree", "add", "-q", "-b", "side", str(tmp_path / "side"))
    work = project.work()
    assert "and switched to it" in fix(Repo((tmp_path / "side").resolve()))
    assert (project.current_branch(), project.work()) == ("main", work)


@pytest.fixture
def library(project, tmp_path):
    origin = Repo.create(tmp_path / "library")
    origin.commit({PATH: SAFE})
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(origin.root), "shared")
    project.commit({})
    project.git("config", "submodule.recurse", "true")
    library = Repo(project.root / "shared")
    library.identify()
    return library


def test_a_submodule_is_named_and_left_alone(project, library):
    library.commit({"ahead.txt": ""})
    head = library.git("rev-parse", "HEAD")
    assert f"shared/{PATH} is inside a submodule" in fix(project)
    assert library.git("rev-parse", "HEAD") == head


def test_inside_a_submodule(project, library):
    assert "and switched to it" in fix(library)
    assert (project.branches(), project.git("diff", "--cached"), project.read(PATH).decode()) == (["main"], "", SAFE)


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_sparse_checkout(project, index):
    project.git("sparse-checkout", "set", index, "app")
    assert "Files outside it were not scanned" in fix(project)
    assert (project.current_branch(), (project.root / "far").exists()) == ("bump", False)


def test_a_partial_clone_downloads_nothing(project, tmp_path):
    project.commit({"far/away.txt": "not in the clone\n"})
    project.git("config", "uploadpack.allowFilter", "true")
    clone = Repo(tmp_path.resolve() / "clone")
    project.git("clone", "-q", "--filter=blob:none", "--sparse", project.root.as_uri(), str(clone.root))
    clone.identify()
    clone.git("sparse-checkout", "set", "app")
    assert "and switched to it" in fix(clone)
    missing = clone.git("rev-list", "--objects", "--missing=print", "HEAD")
    assert f"?{project.git('rev-parse', 'HEAD:far/away.txt')}" in missing


def test_a_split_index_gains_no_shared_half(project):
    project.git("config", "core.splitIndex", "true")
    project.git("update-index", "--split-index")
    shared = set(project.root.glob(".git/sharedindex.*"))
    modelbump(project.root, "fix", "--yes", "--branch", "bump", "--no-switch")
    assert (project.show("bump", PATH), set(project.root.glob(".git/sharedindex.*"))) == (FIXED, shared)


@pytest.mark.parametrize(
    ("stored_end", "autocrlf", "attributes", "on_disk"),
    [
        ("\n", "true", "", b"\r\n"),
        ("\r\n", "true", "", b"\r\n"),
        ("\r\n", "input", "", b"\r\n"),
        ("\n", "false", "text eol=crlf", b"\r\n"),
        ("\n", "false", "text working-tree-encoding=UTF-16LE-BOM", b"i\0m\0p\0"),
        ("\n", "false", "working-tree-encoding=ISO-8859-1", b"caf\xe9"),
        ("\n", "false", "ident", b"$Id: "),
        ("\n", "true", "ident", b" $\r\n"),
        ("\r\n", "true", "ident", b" $\r\n"),
        ("\n", "false", "filter=stamp", b"# checked out\n"),
    ],
)
def test_conversions_change_no_other_byte(project, stored_end, autocrlf, attributes, on_disk):
    project.commit({PATH: f"{SAFE}# café $Id$\n".replace("\n", stored_end)})
    project.git("config", "core.autocrlf", autocrlf)
    project.git("config", "filter.stamp.smudge", "echo '# checked out'; cat")
    project.git("config", "filter.stamp.clean", "sed 1d")
    project.write({".git/info/attributes": f"*.py {attributes}\n"})
    (project.root / PATH).unlink()
    project.git("restore", PATH)
    assert "and switched to it" in fix(project)
    assert on_disk in project.read(PATH)


def test_sha256(tmp_path):
    repo = Repo.create(tmp_path / "project", "--object-format=sha256")
    repo.commit({PATH: SAFE})
    assert "and switched to it" in fix(repo)


def test_a_subfolder_limits_the_fixes(project):
    project.commit({"far/llm.py": SAFE})
    assert "and switched to it" in fix(project, "app")
