"""`fix --yes` with the flags that widen it and finish it."""

import os

import pytest

from tests.helpers.command import modelbump
from tests.helpers.hosting import ADDRESSES, GITLAB, Host, saved_text
from tests.helpers.samples import RETIRED, SAFE, SUCCESSOR

IS_FIXED = f"git grep -q {SUCCESSOR} app/llm.py"
TITLE = f"Replace {RETIRED} with {SUCCESSOR}"
ELSEWHERE = {
    "tests/test_name.py": f'assert name() == "{RETIRED}"\n',
    "README.md": f"We use {RETIRED}.\n",
    "CHANGELOG.md": f"Moved to {RETIRED}.\n",
}


def fix(project, *args, code=0):
    return modelbump(project.root, "fix", "--yes", "--branch", "bump", *args, code=code)


def test_the_text_is_saved_and_nothing_is_pushed_unasked(project, monkeypatch):
    host = Host(project, monkeypatch)
    host.install("gh")
    done = fix(project, "--pr-body", "../body.md")
    assert (project.root.parent / "body.md").read_text() == saved_text(project)
    assert "- [ ] `config.yaml:1`: change gpt-4o to" in saved_text(project)
    assert "https://github.com/acme/api/compare/main...bump?expand=1" in done.out
    assert (host.bare.branches(), host.arguments("gh"), project.git("status", "--short")) == (["main"], None, "")


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--diff", "--check", "true"], "do not apply"),
        (["--write", "--open-pr"], "do not apply"),
        (["--write", "--pr-body", "x.md"], "do not apply"),
        (["--yes", "--check", " "], "needs a command"),
        (["--yes", "--pr-body", "-"], "needs the name of a file"),
        (["--yes", "--pr-body", "app"], "is a folder"),
        (["--yes", "--pr-body", "nowhere/x.md"], "there is no folder nowhere"),
        (["--yes", "--open-pr"], "has no remote"),
    ],
)
def test_what_cannot_work_is_refused_before_anything_is_made(project, args, message):
    assert message in modelbump(project.root, "fix", *args, code=2).err
    assert (project.branches(), project.git("status", "--short")) == (["main"], "")


def test_a_text_that_cannot_be_saved_does_not_hide_the_branch(project):
    project.write({".git/modelbump": "in the way"})
    done = fix(project, code=2)
    assert "Committed 1 fix" in done.out
    assert "Could not write the pull request text" in done.err


def test_with_nothing_to_commit_nothing_runs(repo):
    repo.commit({"a.py": "pass\n"})
    assert "nothing to check or push" in fix(repo, "--check", "echo >ran", "--pr-body", "x.md").out
    assert repo.git("status", "--short") == ""


def test_the_check_runs_in_the_checkout_after_switching(project):
    project.write({"notes.py": "# mine\n"})
    done = fix(project, "--check", f"{IS_FIXED} && pwd")
    assert done.err.splitlines()[-1] == str(project.root)
    assert "**passed** on this branch, with uncommitted changes" in saved_text(project)


def test_the_check_otherwise_runs_in_a_worktree_that_is_removed(project):
    project.hook("post-checkout", "exit 1")
    work = project.work()
    done = fix(project, "--no-switch", "--check", f"{IS_FIXED} && echo >litter && pwd")
    assert "**passed** in a fresh checkout" in saved_text(project)
    assert not os.path.lexists(done.err.splitlines()[-1])
    assert (project.work(), len(project.git("worktree", "list").splitlines())) == (work, 1)


def test_the_check_runs_in_the_folder_that_it_was_typed_in(project):
    done = modelbump(project.root / "app", "fix", "--yes", "--no-switch", "--check", "test -f llm.py")
    assert "The check passed." in done.out


def test_a_failed_check_keeps_the_branch_and_stops_the_push(project, monkeypatch):
    host = Host(project, monkeypatch)
    host.install("gh")
    done = fix(project, "--open-pr", "--check", r"printf '\033[31m%s-%s\033[0m\a\n' top secret; exit 3", code=1)
    assert "top-secret␇\n" in done.err
    assert "Nothing was pushed, since the check did not pass." in done.out
    assert "**failed with exit code 3**" in saved_text(project)
    assert "top-secret" not in saved_text(project)
    assert (project.branches(), host.bare.branches()) == (["bump", "main"], ["main"])


def test_what_the_check_leaves_running_does_not_hold_us_up(project):
    assert "The check passed." in fix(project, "--check", "sleep 600 & true").out


def test_gh_opens_the_request(project, monkeypatch):
    host = Host(project, monkeypatch)
    host.install("gh")
    done = fix(project, "--open-pr", "--check", IS_FIXED)
    assert host.bare.git("rev-parse", "bump") == project.git("rev-parse", "bump")
    assert host.arguments("gh") == {
        "--head": "bump",
        "--base": "main",
        "--title": TITLE,
        "--body-file": str(project.root / ".git/modelbump/pull-requests/bump.md"),
        "--repo": "github.com/acme/api",
    }
    assert f"opened {ADDRESSES['gh']}" in done.out
    assert "Push:" not in done.out
    assert "hunter2" not in done.out + done.err + saved_text(project)


def test_glab_opens_the_request(project, monkeypatch):
    host = Host(project, monkeypatch, GITLAB)
    host.install("gh")
    host.install("glab")
    assert ADDRESSES["glab"] in fix(project, "--open-pr", "--no-switch").out
    assert host.arguments("gh") is None
    assert host.arguments("glab") == {
        "--source-branch": "bump",
        "--target-branch": "main",
        "--title": TITLE,
        "--description": saved_text(project),
        "--yes": True,
        "--repo": "https://gitlab.com/acme/team/api",
    }


def test_on_an_unknown_host_each_tool_is_tried(project, monkeypatch):
    host = Host(project, monkeypatch, url=None)
    host.install("gh", status=1)
    host.install("glab")
    assert ADDRESSES["glab"] in fix(project, "--open-pr").out
    assert "--repo" not in host.arguments("gh") | host.arguments("glab")


def test_unpushed_commits_are_named_and_an_unpushed_base_is_not_asked_for(project, monkeypatch):
    host = Host(project, monkeypatch)
    host.install("gh")
    project.git("switch", "-q", "-c", "draft")
    project.commit({"new.py": "pass\n"})
    assert "also carries 1 earlier commit of yours" in fix(project, "--open-pr").out
    assert "--base" not in host.arguments("gh")


def test_without_the_tool_the_command_and_link_are_printed(project, monkeypatch):
    host = Host(project, monkeypatch)
    out = fix(project, "--open-pr").out
    for text in ("gh is not installed", "Push: git push -u origin bump", "/acme/api/compare/main...bump"):
        assert text in out
    assert host.bare.branches() == ["main"]


def test_a_refused_push_keeps_the_branch(project, monkeypatch):
    host = Host(project, monkeypatch)
    host.install("gh")
    host.refuse_pushes()
    done = fix(project, "--open-pr", code=2)
    assert "No, says https://example.com/x" in done.err
    assert "modelbump: The push to origin failed. The branch is kept." in done.err
    assert "Push: git push -u origin bump" in done.out
    assert (project.branches(), host.arguments("gh")) == (["bump", "main"], None)


def test_when_the_tool_fails_the_link_is_given(project, monkeypatch):
    host = Host(project, monkeypatch)
    host.install("gh", status=4)
    done = fix(project, "--open-pr", code=2)
    assert "gh auth login" in done.err
    assert ("/compare/" in done.out, "Push:" in done.out, host.bare.branches()) == (True, False, ["bump", "main"])


def test_tests_and_docs_get_commits_of_their_own(project):
    project.commit(ELSEWHERE)
    fix(project, "--include-tests", "--include-docs")
    assert project.changed("bump") == ["README.md", "app/llm.py", "tests/test_name.py"]
    assert project.git("log", "--reverse", "--format=%s", "main..bump").splitlines() == [
        TITLE,
        f"Name {SUCCESSOR} in tests",
        f"Name {SUCCESSOR} in comments and docs",
    ]
    assert "Comments and docs name the new models: `README.md`." in saved_text(project)


def test_tests_do_not_follow_a_held_fix(project):
    project.commit(ELSEWHERE)
    project.write({"app/llm.py": f"{SAFE}# mine\n"})
    assert "Nothing to commit" in fix(project, "--include-tests").out
    assert project.branches() == ["main"]


@pytest.mark.parametrize(("flag", "path"), [("--include-tests", "tests/test_name.py"), ("--include-docs", "README.md")])
@pytest.mark.parametrize("mode", ["--diff", "--write"])
def test_each_flag_widens_a_patch_or_an_edit_in_place(project, mode, flag, path):
    project.commit(ELSEWHERE)
    done = modelbump(project.root, "fix", mode, flag)
    if mode == "--diff":
        project.run("apply", stdin=done.stdout)
    assert set(project.git("diff", "--name-only").split()) == {"app/llm.py", path}
    assert project.read(path).decode() == ELSEWHERE[path].replace(RETIRED, SUCCESSOR)
