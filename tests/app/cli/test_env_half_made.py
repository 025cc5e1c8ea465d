"""Once an env file names the new model, the request change that goes with it is planned until it is made."""

from datetime import date

import pytest

from modelbump_tui.apply.env_files import edit_env_in_place
from registry.model import Calendar
from rewriters.engine import survey
from rewriters.options import InputError, Options
from tests.helpers.command import modelbump
from tests.helpers.samples import ENV_CALLER

ENV = "OPENAI_API_KEY=hunter2\nOPENAI_MODEL=gpt-4o\n"
EDITED = ENV.replace("gpt-4o", "gpt-6-luna")
WARNING = ".env was edited in place, and the change to app.py that goes with it is not made."
RECORD = ".git/modelbump/env-edits.json"


def edit_env(repo):
    plan = survey([repo.root], Options(Calendar(date(2026, 12, 25))))
    edit_env_in_place(plan, plan.fixes[0])


@pytest.fixture
def project(repo):
    repo.commit({".gitignore": ".env\n", ".env": ENV, "app.py": ENV_CALLER})
    edit_env(repo)
    return repo


def is_settled(repo):
    return WARNING not in modelbump(repo.root, "scan").out and not (repo.root / RECORD).exists()


def test_a_scan_is_not_clean_and_reports_the_file_as_it_is(project):
    out = modelbump(project.root, "scan", "--fail-within", "30", code=1).out
    assert (WARNING in out, "is in use" in out, ".env:2" in out) == (True, False, False)


def test_the_record_holds_no_text_of_the_file_but_the_ids(project):
    record = project.read(RECORD).decode()
    assert ('"version": 1' in record, "hunter2" in record, "OPENAI" in record) == (True, False, False)


@pytest.mark.parametrize("flags", [["--yes"], ["--write"], ["--write", "--include-env"]])
def test_the_rest_is_made_with_no_screen(project, flags):
    done = modelbump(project.root, "fix", "--include-review", *flags)
    assert b"max_completion_tokens" in project.read("app.py")
    assert (project.read(".env").decode(), "change gpt-4o" in done.out, done.err) == (EDITED, False, "")
    assert is_settled(project)


def test_applying_the_patch_settles_it(project):
    patch = modelbump(project.root, "fix", "--include-review", "--diff").stdout
    assert not is_settled(project)
    project.run("apply", stdin=patch)
    assert is_settled(project)


def test_it_outlasts_other_changes_to_the_env_file(project):
    project.write({".env": 'NEW=1\nOTHER=gpt-6-luna\nexport OPENAI_MODEL="gpt-6-luna" # moved\n'})
    modelbump(project.root, "fix", "--include-review", "--yes")
    assert b"max_completion_tokens" in project.read("app.py")


@pytest.mark.parametrize("text", [ENV, f"{ENV}# OPENAI_MODEL=gpt-6-luna\n", "OTHER=gpt-6-luna\n"])
def test_taking_the_edit_back_settles_it(project, text):
    project.write({".env": text})
    assert is_settled(project)


def test_a_run_that_does_not_cover_the_env_file_keeps_the_record(project):
    modelbump(project.root, "fix", "--yes", "--model", "claude-3-haiku-20240307")
    modelbump(project.root, "scan", "app.py")
    assert WARNING in modelbump(project.root, "scan").out


def test_a_held_fix_stays_on_record(project):
    project.write({"app.py": f"{ENV_CALLER}# mine\n"})
    assert WARNING in modelbump(project.root, "fix", "--include-review", "--yes").err
    assert not is_settled(project)


@pytest.mark.parametrize("text", ['{"version": 2, "edits": []}', "[]", '{"version": 1, "edits": [{"path": 1}]}'])
def test_a_record_that_cannot_be_used_is_an_error_and_is_kept(project, text):
    project.write({RECORD: text})
    assert RECORD in modelbump(project.root, "fix", "--yes", code=2).err
    assert project.read(RECORD).decode() == text


def test_the_file_is_not_edited_unless_the_record_can_be_saved(repo):
    repo.commit({".gitignore": ".env\n", ".env": ENV, "app.py": ENV_CALLER, ".git/modelbump": "in the way"})
    with pytest.raises(InputError, match="nothing was written"):
        edit_env(repo)
    assert repo.read(".env").decode() == ENV
