"""`git apply` turns the scanned files into the previewed ones."""

import os

import pytest

from modelbump_tui.git.storage import Storage, read_storage
from modelbump_tui.reports.patch import patch
from tests.helpers.plans import plan_for
from tests.helpers.repos import Repo

TEXT = "".join(f"line {number} é\n" for number in range(60)) + 'model = "old-1"\n-- last é\n'


def check_applies(repo, *paths):
    plan = plan_for(repo.root, *paths)
    changes = plan.changes(plan.fixes)
    assert len(changes) == len(paths)
    made = patch(changes, read_storage(repo.root, paths))
    repo.git("apply", stdin=made)
    assert [repo.read(path) for path in paths] == [change.after.data for change in changes]
    repo.git("apply", "--reverse", stdin=made)
    assert [repo.read(path) for path in paths] == [change.before.data for change in changes]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16", "utf-16-be", "utf-32"])
def test_every_encoding_and_line_end(repo, encoding):
    texts = [TEXT, TEXT.replace("\n", "\r\n"), TEXT.replace("\n", "\r"), TEXT.replace("\n", "\r\n", 59)]
    texts += [TEXT.rstrip(), 'm = "old-1"', TEXT.replace("last", "\f\x1c")]
    files = {f"{number}.py": text.encode(encoding) for number, text in enumerate(texts)}
    repo.commit(files)
    check_applies(repo, *files)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_odd_paths(repo, encoding):
    paths = ["my app/réglages x.py", "a b/c d", "-rf", 'q"\\.py', "tab\tnew\nline", "end ", os.fsdecode(b"caf\xe9.py")]
    repo.commit(dict.fromkeys(paths, TEXT.encode(encoding)))
    check_applies(repo, *paths)


@pytest.mark.parametrize("attributes", ["text eol=crlf", "text eol=crlf working-tree-encoding=UTF-16"])
def test_files_that_git_converts(repo, attributes):
    repo.commit({"a.py": TEXT})
    repo.write({".gitattributes": f"*.py {attributes}\n"})
    (repo.root / "a.py").unlink()
    repo.git("restore", "a.py")
    check_applies(repo, "a.py")


def test_binary_patch_in_a_sha256_repository(tmp_path):
    repo = Repo.create(tmp_path / "project", "--object-format=sha256")
    repo.commit({"a.py": TEXT.encode("utf-16")})
    check_applies(repo, "a.py")


def test_outside_a_repository(tmp_path):
    folder = Repo(tmp_path)
    folder.write({"a.py": TEXT.encode("utf-16"), "b.py": TEXT})
    check_applies(folder, "a.py", "b.py")


def test_reads_as_an_ordinary_diff(tmp_path):
    (tmp_path / "a.py").write_bytes(b'a = 1\nmodel = "old-1"\n')
    plan = plan_for(tmp_path, "a.py")
    assert patch(plan.changes(plan.fixes), Storage()) == (
        b"diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -1,2 +1,2 @@\n"
        b' a = 1\n-model = "old-1"\n+model = "new-22"\n'
    )
