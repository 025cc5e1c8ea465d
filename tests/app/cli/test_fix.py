"""`modelbump fix` with no screen."""

import pytest

from tests.helpers.command import modelbump
from tests.helpers.repos import read_files, write_files
from tests.helpers.samples import FIXED, RETIRED, SAFE, SUCCESSOR

ENV = f"API_KEY=sk-secret\nCHAT_MODEL={RETIRED}\n"


def test_yes_commits_the_safe_fixes_and_names_the_rest(project):
    out = modelbump(project.root, "fix", "--yes").out
    assert project.current_branch() == "modelbump/2026-12-25"
    assert (project.changed("HEAD"), project.read("app/llm.py")) == (["app/llm.py"], FIXED)
    assert out.index("by hand") < out.index("search.py:3") < out.index("Left for review") < out.index("config.yaml:1")

    assert modelbump(project.root, "fix", "--yes").out.startswith("Nothing to commit")
    assert project.branches() == ["main", "modelbump/2026-12-25"]


@pytest.mark.parametrize(
    ("args", "changed"),
    [
        ([], ["app/llm.py", "config.yaml"]),
        (["--model", "gpt-4o"], ["config.yaml"]),
        (["--exclude", "*.yaml"], ["app/llm.py"]),
        (["app"], ["app/llm.py"]),
        (["config.yaml"], ["config.yaml"]),
    ],
)
def test_choosing_fixes(project, args, changed):
    modelbump(project.root, "fix", "--yes", "--include-review", "--branch", "bump", "--no-switch", *args)
    assert (project.current_branch(), project.changed("bump")) == ("main", changed)


def test_runs_from_a_subfolder(project):
    modelbump(project.root / "app", "fix", "--yes", "--include-review")
    assert project.changed("HEAD") == ["app/llm.py"]


def test_a_dirty_file_is_held_and_named(project):
    project.write({"app/llm.py": SAFE + "# mine\n"})
    assert "app/llm.py has uncommitted changes" in modelbump(project.root, "fix", "--yes").out
    assert project.branches() == ["main"]


def test_diff_prints_only_a_patch(project):
    work = project.work()
    done = modelbump(project.root, "fix", "--diff")
    assert project.work() == work
    assert done.out.startswith("diff --git a/app/llm.py")
    assert "config.yaml:1" in done.err
    project.git("apply", stdin=done.stdout)
    assert project.read("app/llm.py") == FIXED
    assert modelbump(project.root, "fix", "--diff").stdout == b""


def test_diff_is_exact_whatever_the_encoding_of_stdout(repo):
    text = SAFE + "# café\n"
    repo.commit({f"{encoding}.py": text.encode(encoding) for encoding in ("latin-1", "utf-16", "utf-8")})
    done = modelbump(repo.root, "fix", "--diff", "--include-review", env={"PYTHONIOENCODING": "ascii"})
    repo.git("apply", stdin=done.stdout)
    for encoding in ("latin-1", "utf-16", "utf-8"):
        assert repo.read(f"{encoding}.py") == text.replace(RETIRED, SUCCESSOR).encode(encoding)


def test_write_edits_dirty_files_and_commits_nothing(project):
    project.write({"app/llm.py": SAFE + "# mine\n"})
    modelbump(project.root, "fix", "--yes", "--write")
    assert project.read("app/llm.py") == FIXED + b"# mine\n"
    assert (project.branches(), project.git("status", "--porcelain")) == (["main"], " M app/llm.py")


def test_write_and_diff_need_no_repository_and_no_git(tmp_path):
    write_files(tmp_path, {"llm.py": SAFE})
    assert SUCCESSOR in modelbump(tmp_path, "fix", "--diff", env={"PATH": ""}).out
    modelbump(tmp_path, "fix", "--write", env={"PATH": ""})
    assert read_files(tmp_path) == {"llm.py": FIXED}


@pytest.mark.parametrize("mode", ["--yes", "--diff", "--write"])
def test_the_real_env_file_is_named_but_not_edited_or_quoted(repo, mode):
    repo.commit({".gitignore": ".env\n", ".env": ENV, ".env.example": f"CHAT_MODEL={RETIRED}\n"})
    done = modelbump(repo.root, "fix", mode, "--include-review")
    repo.git("apply", "--allow-empty", stdin=done.stdout if mode == "--diff" else b"")
    assert f".env:2: change {RETIRED} to {SUCCESSOR}" in done.out + done.err
    assert "sk-secret" not in done.out + done.err + repo.git("log", "-p", "--all")
    assert (repo.read(".env").decode(), repo.read(".env.example").decode()) == (ENV, f"CHAT_MODEL={SUCCESSOR}\n")


def test_include_env_edits_it(tmp_path):
    write_files(tmp_path, {".env": ENV})
    assert "sk-secret" not in modelbump(tmp_path, "fix", "--write", "--include-env", "--include-review").out
    assert (tmp_path / ".env").read_text() == ENV.replace(RETIRED, SUCCESSOR)
