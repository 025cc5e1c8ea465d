"""The user's own work is never committed or lost, and a fix is whole or absent."""

from dataclasses import replace

import pytest

from modelbump_tui.git.checkout import Checkout
from tests.helpers.plans import as_one_fix, blocker, diagnosed, known_work, plan_for, todo
from tests.helpers.repos import Repo

BEFORE = 'model = "old-1"\n'
EDITED = BEFORE + "mine = 1\n"
SECRETS = "KEY=sk-secret\nMODEL=old-1\n"


@pytest.fixture
def project(repo):
    repo.commit({"a.py": BEFORE, "b.py": BEFORE, "other.txt": "one\n", "gone.txt": "", ".gitignore": "local*\n.env\n"})
    return repo


@pytest.mark.parametrize("switch", [False, True])
def test_other_work_stays_as_it_was(project, commit, switch):
    project.write({"other.txt": "staged\n", "added.txt": "staged\n"})
    project.git("add", "-A")
    project.git("rm", "-q", "gone.txt")
    project.write({"other.txt": "unstaged\n", "untracked.txt": "mine\n"})
    staged, files = project.work()
    outcome = commit(plan_for(project.root, "a.py"), switch=switch)
    assert (outcome.switched, project.current_branch()) == (switch, "bump" if switch else "main")
    assert project.changed("bump") == ["a.py"]
    assert project.work() == (staged, files | ({"a.py": b'model = "new-22"\n'} if switch else {}))
    assert project.git("stash", "list") == ""


def unstaged(repo):
    repo.write({"b.py": EDITED})
    return "b.py"


def staged(repo):
    repo.git("add", unstaged(repo))
    return "b.py"


def staged_then_reverted(repo):
    repo.write({staged(repo): BEFORE})
    return "b.py"


def assumed_unchanged(repo):
    repo.git("update-index", "--assume-unchanged", "b.py")
    return unstaged(repo)


def skipped_in_the_work_tree(repo):
    repo.git("update-index", "--skip-worktree", "b.py")
    return unstaged(repo)


def untracked(repo):
    repo.write({"new.py": BEFORE})
    return "new.py"


def newly_added(repo):
    repo.git("add", untracked(repo))
    return "new.py"


def ignored(repo):
    repo.write({"local.py": BEFORE})
    return "local.py"


def linked(repo):
    (repo.root / "link.py").symlink_to("b.py")
    repo.commit({})
    return "link.py"


def in_a_submodule(repo):
    library = Repo.create(repo.root.parent / "library")
    library.commit({"c.py": BEFORE})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.root), "lib")
    repo.commit({})
    return "lib/c.py"


@pytest.mark.parametrize(
    ("prepare", "reason"),
    [
        (unstaged, "has uncommitted changes"),
        (staged, "has uncommitted changes"),
        (staged_then_reverted, "has uncommitted changes"),
        (assumed_unchanged, "has uncommitted changes"),
        (skipped_in_the_work_tree, "has uncommitted changes"),
        (newly_added, "has uncommitted changes"),
        (untracked, "is not tracked by git"),
        (ignored, "is ignored by git"),
        (linked, "is a symbolic link"),
        (in_a_submodule, "is inside a submodule"),
    ],
)
def test_a_blocked_file_holds_its_whole_fix_and_no_other(project, commit, prepare, reason):
    path = prepare(project)
    plan = plan_for(project.root, "a.py", path)
    work = project.work()

    assert Checkout.open(project.root).held(plan) == {plan.fixes[1].id: f"{path} {reason}"}
    assert commit(as_one_fix(plan)).branch is None
    assert commit(plan).draft.held == ((plan.fixes[1], f"{path} {reason}"),)
    assert project.changed("bump") == ["a.py"]
    assert project.work() == work


@pytest.mark.parametrize(
    "change",
    [unstaged, lambda repo: repo.commit({"b.py": EDITED}), lambda repo: (repo.root / "b.py").unlink()],
    ids=["edited", "committed", "deleted"],
)
def test_a_file_changed_since_the_scan_is_held(project, commit, change):
    plan = plan_for(project.root, "a.py", "b.py")
    change(project)
    assert commit(plan).draft.held == ((plan.fixes[1], "b.py has changed since the scan"),)
    assert project.changed("bump") == ["a.py"]


@pytest.mark.parametrize(("path", "state"), [(".env", "is ignored by git"), (".env.local", "is not tracked by git")])
def test_a_local_env_file_goes_on_the_by_hand_list(project, commit, path, state):
    project.write({path: SECRETS})
    plan = as_one_fix(plan_for(project.root, "a.py", path))
    assert Checkout.open(project.root).held(plan) == {}
    outcome = commit(plan, switch=True)
    assert outcome.draft.by_hand == (f"{path}:2: change old-1 to new-22 (the file {state}).",)
    assert project.changed("bump") == ["a.py"]
    assert project.read(path).decode() == SECRETS


def test_a_fix_in_a_local_env_file_alone_is_by_hand_even_if_not_accepted(project):
    project.write({".env": SECRETS})
    plan, checkout = plan_for(project.root, ".env"), Checkout.open(project.root)
    assert checkout.held(plan) == {plan.fixes[0].id: ".env is ignored by git"}
    assert checkout.draft(plan, []) == checkout.draft(plan, plan.fixes)
    assert checkout.draft(plan, []).by_hand == (".env:2: change old-1 to new-22 (the file is ignored by git).",)


def test_a_tracked_env_file_is_committed_and_never_quoted(project, commit):
    project.commit({"prod.env": SECRETS})
    commit(plan_for(project.root, "prod.env"))
    assert project.show("bump", "prod.env") == b"KEY=sk-secret\nMODEL=new-22\n"
    assert "sk-secret" not in project.git("log", "bump")


def test_a_fix_in_a_local_env_file_alone_brings_its_other_work(project):
    project.commit({".gitignore": ".env\n", ".env": "MODEL=old-1\n"})
    plan = plan_for(project.root, ".env")
    plan = replace(plan, fixes=(diagnosed(plan.fixes[0], known_work("prices.py:4")),))
    assert Checkout.open(project.root).draft(plan, []).work.steps == (known_work("prices.py:4"),)


def test_by_hand_lists_manual_fixes_and_what_committed_fixes_leave(project):
    project.commit({"c.py": BEFORE})
    plan = plan_for(project.root, "a.py", "b.py", "c.py")
    accepted, skipped = (diagnosed(fix, todo("Redeploy.", fix.lead.place)) for fix in plan.fixes[:2])
    manual = diagnosed(plan.fixes[2], blocker("Embed the texts again.", "c.py:1"), todo("Widen it.", "d.py:4"))
    draft = Checkout.open(project.root).draft(replace(plan, fixes=(accepted, skipped, manual)), [accepted])
    assert draft.by_hand == ("a.py:1: Redeploy.", "c.py:1: old-1 → new-22. Embed the texts again. d.py:4: Widen it.")
