"""Choosing, applying, looking up and judging in the Python API, and keeping within a folder."""

import json
from datetime import date

import pytest

from modelbump_tui import InputError, judge, look_up, plan, scan
from tests.helpers.command import modelbump
from tests.helpers.killed import ONE_FIX, kill_after
from tests.helpers.repos import Repo, read_files, write_files
from tests.helpers.samples import ENV_CALLER, FIXED, LIVE, RETIRED, SAFE, SUCCESSOR

TODAY = date(2026, 12, 25)
CHAT = {"model": LIVE, "messages": [{"role": "user", "content": "Hi"}]}


def by_safety(planned):
    return {fix.safety: fix for fix in planned.fixes}


def test_ids_patches_and_json_are_those_of_the_command(project):
    planned = plan(project.root, today=TODAY)
    review = by_safety(planned)["review"]
    assert planned.as_json() == modelbump(project.root, "fix", "--format=json").out
    assert planned.as_json([review.id]) == modelbump(project.root, "fix", "--format=json", "--only", review.id).out
    assert planned.patch(review.id) == modelbump(project.root, "fix", "--diff", "--only", review.id).stdout
    assert (planned.fix(review.id), planned.patch(review)) == (review, planned.patch([review.id]))
    assert [(one.key, one.answer) for one in by_safety(planned)["manual"].remedies] == [("index-rebuilt", None)]


def test_apply_makes_the_safe_fixes_unless_told_otherwise(project):
    planned = plan(project.root, today=TODAY)
    fixes = by_safety(planned)
    applied = planned.apply()
    assert (applied.fixes, applied.paths, project.read("app/llm.py")) == ((fixes["safe"].id,), ("app/llm.py",), FIXED)
    assert planned.apply(fixes["review"].id).diagnostics[0].rank == "doubt"
    assert project.git("diff", "--name-only").split() == ["app/llm.py", "config.yaml"]


def test_apply_is_all_or_nothing(project):
    planned = plan(project.root, today=TODAY)
    fixes = by_safety(planned)
    project.write({"config.yaml": "answer_model: gpt-4o  # mine\n"})
    before = read_files(project.root)
    for other, said in ((fixes["manual"], "manual"), ("fix-0", "No fix"), (fixes["review"], "has changed")):
        with pytest.raises(InputError, match=said):
            planned.apply([fixes["safe"], other])
    assert read_files(project.root) == before


def test_apply_edits_an_env_file_only_when_asked(tmp_path):
    write_files(tmp_path, {"llm.py": ENV_CALLER, ".env": "OPENAI_MODEL=gpt-4o\n"})
    planned = plan(tmp_path, today=TODAY)
    applied = planned.apply(planned.fixes)
    assert (applied.paths, applied.env_edits[0].startswith(".env:1: change gpt-4o")) == (("llm.py",), True)
    planned = plan(tmp_path, today=TODAY)
    assert planned.apply(planned.fixes, include_env=True).paths == (".env",)


def test_look_up_agrees_with_check(tmp_path):
    facts = look_up(RETIRED, today=TODAY, within=tmp_path)
    [row] = json.loads(modelbump(tmp_path, "check", RETIRED, "--format=json", "--today=2026-12-25", code=1).out)[
        "models"
    ]
    assert (facts.severity, facts.replacement, str(facts.shutdown)) == ("retired", SUCCESSOR, row["shutdown"])
    assert "max_tokens" in look_up(LIVE, within=tmp_path).rejects
    assert look_up("gpt-4o", platform="Azure", within=tmp_path).platform == "azure"
    assert RETIRED in look_up(RETIRED.replace("haiku", "hiaku"), within=tmp_path).suggestions


@pytest.mark.parametrize(
    ("url", "body", "verdict"),
    [
        ("/v1/chat/completions", CHAT, "accepted"),
        ("https://api.openai.com/v1/chat/completions", json.dumps(CHAT | {"max_tokens": 5}), "rejected"),
        ("/v1/chat/completions", b"not JSON", "rejected"),
        ("/v1/messages", CHAT | {"model": RETIRED, "max_tokens": 5}, "retired"),
        ("/v1/chat/completions", CHAT | {"model": "our-own"}, "unknown"),
    ],
)
def test_judge(tmp_path, url, body, verdict):
    judged = judge(url, body, today=TODAY, within=tmp_path)
    assert (judged.verdict, bool(judged.diagnostics)) == (verdict, verdict != "accepted")


@pytest.mark.parametrize(
    "call",
    [
        lambda: look_up(" "),
        lambda: look_up(LIVE, platform="nowhere"),
        lambda: judge("/v1/files", CHAT),
        lambda: judge("https://[", CHAT),
        lambda: judge("/v1/responses", {"input": object()}),
        lambda: judge("/v1/responses", [1]),
        lambda: scan(within="no such folder"),
        lambda: scan("a\0b"),
    ],
)
def test_bad_input(call):
    with pytest.raises(InputError):
        call()


@pytest.fixture
def inner(repo):
    """A folder of a repository, whose other files and settings are not its business."""
    repo.commit({"inner/llm.py": SAFE, "inner/lib/x.py": "", "outer/x.py": SAFE, ".modelbump.toml": "not TOML"})
    return repo.root / "inner"


def test_within_a_folder_that_folder_is_the_root(repo, inner):
    planned = plan(within=inner, today=TODAY)
    assert (planned.scan.root, [one.path for one in planned.scan.findings]) == (inner, ["llm.py"])
    assert "part of a larger repository" in planned.scan.warnings[0]
    planned.apply()
    assert repo.git("status", "--porcelain") == " M inner/llm.py"


def test_a_killed_write_within_a_folder_is_seen_and_can_be_undone(tmp_path):
    inner = tmp_path / "inner"
    write_files(inner, ONE_FIX)
    before = read_files(inner)
    kill_after(1, inner, "--write")  # with no repository yet, its journal is in the folder
    Repo(tmp_path).git("init", "-q")
    assert "killed half way" in scan(within=inner).warnings[0]
    modelbump(inner, "fix", "--recover=undo")
    assert read_files(inner) == before


@pytest.mark.parametrize("path", ["..", "../outer/x.py", "../missing", "link", "link/x.py"])
def test_no_path_leads_out(repo, inner, path):
    (inner / "link").symlink_to(repo.root / "outer")
    for given in (path, inner / path):
        with pytest.raises(InputError, match="leads outside"):
            scan(given, within=inner)


def test_no_link_is_followed_out(repo, inner):
    (inner / "lib/x.py").unlink()
    (inner / "lib").rmdir()
    (inner / "lib").symlink_to(repo.root / "outer")  # git still lists lib/x.py
    (inner / "y.py").symlink_to(repo.root / "outer/x.py")
    assert plan(within=inner, today=TODAY).apply().paths == ("llm.py",)
    assert repo.read("outer/x.py") == SAFE.encode()


@pytest.mark.parametrize("name", [".modelbump.toml", "pyproject.toml", ".modelbumpignore"])
def test_no_settings_are_read_through_a_link(repo, inner, name):
    (inner / name).symlink_to(repo.root / ".modelbump.toml")
    with pytest.raises(InputError, match="leads outside"):
        scan(within=inner)


def test_no_registry_file_or_baseline_is_read_outside(inner):
    with pytest.raises(InputError, match="leads outside"):
        scan(baseline="../known.json", within=inner)
    with pytest.raises(InputError, match="leads outside"):
        look_up(LIVE, registry="../models.toml", within=inner)
    (inner / ".modelbump.toml").write_text('registry = ["../outer/x.py"]\n')
    with pytest.raises(InputError, match="leads outside"):
        scan(within=inner)
