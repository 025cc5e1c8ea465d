"""Edits in place to the env files that git does not track."""

import pytest

from modelbump_tui.apply.env_files import edit_env_in_place
from rewriters.options import InputError
from tests.helpers.plans import as_one_fix, plan_for

ENV = b"KEY=hunter2\r\nMODEL=old-1\r\nOTHER=aged-3\r\n"


@pytest.fixture(autouse=True)
def project(repo):
    repo.commit({".gitignore": ".env\n", ".env": ENV, ".env.example": "MODEL=old-1\n"})


def test_only_the_env_file_is_written_and_the_rest_still_commits(repo, commit):
    plan = as_one_fix(plan_for(repo.root, ".env", ".env.example"))
    assert edit_env_in_place(plan, plan.fixes[0]) == (".env",)
    assert repo.git("status", "--short") == ""
    assert (commit(plan).draft.by_hand, repo.changed("bump")) == ((), [".env.example"])


def test_fixes_are_written_one_by_one_and_only_once(repo, commit):
    plan = plan_for(repo.root, ".env")
    edit_env_in_place(plan, plan.fixes[0])
    assert repo.read(".env") == ENV.replace(b"old-1", b"new-22")
    assert [item.split(" (")[0] for item in commit(plan).draft.by_hand] == [".env:3: change aged-3 to fresh-4"]
    for fix in plan.fixes:
        edit_env_in_place(plan, fix)
    assert repo.read(".env") == ENV.replace(b"old-1", b"new-22").replace(b"aged-3", b"fresh-4")


def test_a_changed_file_is_left_alone(repo):
    plan = plan_for(repo.root, ".env")
    repo.write({".env": ENV + b"NEW=1\n"})
    with pytest.raises(InputError, match="has changed since the scan"):
        edit_env_in_place(plan, plan.fixes[0])
    assert repo.read(".env") == ENV + b"NEW=1\n"


def test_a_tracked_file_is_refused(repo):
    plan = plan_for(repo.root, ".env.example")
    with pytest.raises(InputError, match="no ignored or untracked env file"):
        edit_env_in_place(plan, plan.fixes[0])
