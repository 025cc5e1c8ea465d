"""The demo's sample repository, and what becomes of its fixes."""

import pytest

from modelbump_tui.demo import DEMO_DAY, create_demo
from modelbump_tui.git.checkout import Checkout
from registry.model import Calendar, Severity
from rewriters.diagnostics import Code
from rewriters.engine import survey
from rewriters.options import InputError, Options
from rewriters.results import Role, Safety
from tests.helpers.repos import Repo


@pytest.fixture
def demo(tmp_path):
    create_demo(tmp_path / "demo")
    return Repo(tmp_path / "demo")


def plan_of(demo):
    return survey([demo.root], Options(Calendar(DEMO_DAY)))


def test_the_sample_shows_every_level(demo):
    plan = plan_of(demo)
    assert {finding.severity for finding in plan.findings} == set(Severity)
    moves = [fix for fix in plan.fixes if not fix.is_a_repair]
    assert {fix.lead.severity for fix in moves} == {severity for severity in Severity if severity.needs_fix}
    assert {fix.safety for fix in plan.fixes} == set(Safety)
    assert {finding.role for finding in plan.findings} >= {Role.USE, Role.CATALOG, Role.TEST, Role.PROSE}
    assert {path.rpartition(".")[2] for fix in plan.fixes for path in fix.paths} >= {"py", "ts"}
    assert plan.fixes[0].safety is Safety.SAFE  # the first key that a newcomer presses is y
    assert any(len(fix.paths) > 1 for fix in plan.fixes)
    assert any(fix.lead.kind == "api" for fix in plan.fixes)
    assert any(fix.request_changes for fix in plan.fixes)


def test_the_sample_shows_a_repair_and_a_guard(demo):
    fixes = {fix.lead.path: fix for fix in plan_of(demo).fixes}
    repair, guarded = fixes["app/spam.py"], fixes["app/tags.py"]
    assert (repair.is_a_repair, repair.safety, guarded.safety) == (True, Safety.SAFE, Safety.SAFE)
    assert Code.GUARDED in {one.code for one in guarded.diagnostics}


def test_every_edit_can_be_committed_and_only_manual_fixes_remain(demo):
    plan = plan_of(demo)
    outcome = Checkout.open(demo.root).commit(plan, plan.fixes, None, True)
    assert (outcome.switched, outcome.draft.held, outcome.notices) == (True, (), ())
    assert {fix.safety for fix in plan_of(demo).fixes} == {Safety.MANUAL}


def test_the_users_git_settings_do_not_get_in_the_way(tmp_path, isolated_home, repo):
    repo.hook("pre-commit", "exit 1")
    (isolated_home / "ignore").write_text("*.ts\n")
    (isolated_home / ".gitconfig").write_text(
        f"[core]\nhooksPath = {repo.root.as_posix()}/.git/hooks\nexcludesFile = ~/ignore\n"
        "[commit]\ngpgsign = true\n[gpg]\nprogram = false\n[init]\ndefaultBranch = trunk\n"
    )
    create_demo(tmp_path / "demo")
    demo = Repo(tmp_path / "demo")
    assert (demo.current_branch(), demo.git("status", "--porcelain", "--ignored")) == ("main", "")


def test_a_repository_named_in_the_environment_is_left_alone(tmp_path, repo, monkeypatch):
    monkeypatch.setenv("GIT_DIR", str(repo.root / ".git"))
    create_demo(tmp_path / "demo")
    assert (repo.branches(), repo.git("config", "user.name")) == ([], "Test")


def test_a_folder_with_files_in_it_is_refused(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(InputError, match="not empty"):
        create_demo(tmp_path)
    assert (tmp_path / "README.md").read_text() == "mine"
