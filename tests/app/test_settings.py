"""Reading a team's settings, and laying flags over them."""

from datetime import date
from pathlib import Path

import pytest

import modelbump_tui
from modelbump_tui.config.resolve import Asked, configure
from rewriters.options import InputError
from tests.helpers.command import modelbump
from tests.helpers.samples import PROJECT, RETIRED, REVIEW, SAFE, SUCCESSOR

TODAY = date(2026, 12, 25)
OWN_MODELS = """\
version = 1

[[model]]
platform = "openai"
id = "house-1"
shutdown = 2026-01-01
successors = ["house-2"]

[[model]]
platform = "openai"
id = "house-2"
"""


@pytest.fixture(autouse=True)
def in_repo(repo, monkeypatch):
    monkeypatch.chdir(repo.root)


def configured(path=".", **asked):
    return configure([Path(path)], Asked(TODAY, **asked))


def found(*paths, **asked):
    return {finding.path: finding for finding in modelbump_tui.scan(*paths, today=TODAY, **asked).findings}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("soon_days = 3", "soon_days: unknown key. Did you mean soon-days?"),
        ("colour = 1", "colour: unknown key. The keys are version, exclude"),
        ('check = "make test"', "check: unknown key. ModelBump runs commands"),
        ("new-key = 1\nversion = 2", "version: this release reads version 1, not 2"),
        ('version = "1"', "version: must be 1"),
        *((f"fail-within = {bad}", "fail-within: must be a whole number") for bad in ("-1", "true", '"30"', "1.5")),
        ('prefer = "cheap"', 'prefer: must be "successor" or "cheaper"'),
        ("baseline = true", "baseline: must be a file's path in quotes"),
        ('baseline = "."', "baseline: . is not a regular file"),
        ('exclude = "old/"', "exclude: must be a list"),
        ('exclude = [""]', "exclude: must be a list"),
        ('exclude = ["#old"]', "exclude: '#old' is not a gitignore pattern"),
        (r"exclude = ['src\old']", r"exclude: 'src\old' has a backslash"),
        (r'registry = ["data\team.toml"]', r"registry: 'data\team.toml' holds a control character"),
        ('registry = ["none.toml"]', "registry: there is no file"),
        ('default-platform = "azur"', "default-platform: 'azur' is not one of"),
        ('targets = ["a=b"]', "targets: must be a table"),
        ("targets.gpt-4o = 5", 'targets."gpt-4o": must be a name'),
        ('targets.gpt-4o = "a b"', "targets.\"gpt-4o\": 'a b' is not a model ID"),
        (f'targets.gpt-4o = "{RETIRED}"', f'targets."gpt-4o": {RETIRED} is retired'),
        ('targets.default-platform = "azure"', 'targets."default-platform": this is a setting of its own'),
        ('answers.guard = "off"', "answers: guard is one of yes, no"),
        ('deployments.chat = "nothing-1"', "deployments: chat stands for nothing-1, which is not"),
    ],
)
@pytest.mark.parametrize(("name", "table"), [(".modelbump.toml", ""), ("pyproject.toml", "tool.modelbump")])
def test_an_error_names_the_file_and_the_key(repo, name, table, text, said):
    repo.write({name: f"[{table}]\n{text}\n" if table else text})
    with pytest.raises(InputError) as error:
        configured()
    assert str(error.value).startswith(f"{name}: {table and table + '.'}{said}")


@pytest.mark.parametrize(
    ("name", "text"), [(".modelbump.toml", "x = ["), ("pyproject.toml", "[tool.modelbump]\nx = [")]
)
def test_broken_settings_stop_the_run(repo, name, text):
    repo.write({name: text})
    with pytest.raises(InputError, match=f"{name} is not valid TOML"):
        configured()


def test_names_a_character_that_cannot_be_seen(repo):
    repo.write({".modelbump.toml": "version = 1\nsoon-days =\u00a07\n"})
    with pytest.raises(InputError, match=r"line 2.*no-break space"):
        configured()


def test_a_broken_pyproject_without_settings_does_not(repo):
    repo.write({"pyproject.toml": "# checked by modelbump\nname = {{ template }}"})
    assert configured().options.calendar.soon_days == 90


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_reads_what_windows_saves(repo, encoding):
    repo.write({".modelbump.toml": "# Café\r\nsoon-days = 7\r\n".encode(encoding)})
    assert configured().options.calendar.soon_days == 7


def test_the_nearest_file_wins_and_none_is_read_above_the_repository(repo):
    (repo.root.parent / ".modelbump.toml").write_text("nonsense")
    repo.write({"a/pyproject.toml": "[tool.modelbump]\nsoon-days = 2", "a/b/pyproject.toml": "[project]", "c/x": ""})
    assert configured("c").options.calendar.soon_days == 90
    repo.write({".modelbump.toml": "soon-days = 1\nfail-within = 1"})
    assert [configured(path).options.calendar.soon_days for path in ("c", "a/b")] == [1, 2]
    assert configured("a").fail_within is None


def test_says_when_one_file_hides_the_other(repo):
    repo.write({".modelbump.toml": "soon-days = 1", "pyproject.toml": "[tool.modelbump]\nsoon-days = 2"})
    assert configured().options.calendar.soon_days == 1
    assert "[tool.modelbump] is not read" in configured().warnings[0]


def test_flags_win_even_when_zero_or_in_another_spelling(repo):
    targets = f'[targets]\nGPT-4o = "{RETIRED}"\ngpt-4.1 = "house-3"'
    repo.write({".modelbump.toml": f"soon-days = 5\nfail-within = 5\n{targets}"})
    result = configured(soon_days=0, fail_within=0, targets={"openai/gpt-4o": "house-4"})
    assert (result.options.calendar.soon_days, result.fail_within) == (0, 0)
    assert result.options.targets == {"gpt-4.1": "house-3", "openai/gpt-4o": "house-4"}


def test_excludes_speak_from_the_settings_folder_and_flags_add_to_them(repo):
    files = ["svc/old/a.yaml", "svc/app/old/a.yaml", "svc/app/b.yaml"]
    repo.write({"svc/.modelbump.toml": 'exclude = ["./old"]', **dict.fromkeys(files, REVIEW)})
    assert found("svc").keys() == found("svc/app").keys() == set(files[1:])
    assert found("svc", exclude="b.yaml").keys() == {files[1]}


def test_an_answer_by_flag_beats_one_in_the_settings(repo):
    repo.commit({".modelbump.toml": '[answers]\nguard = false\nin-part = true\ndeployment.gpt-4.1 = "chat"'})
    answers = configured(answers={"guard": "yes"}).options.answers
    assert answers == {"guard": "yes", "in-part": "yes", "deployment.gpt-4.1": "chat"}


def test_only_a_deployments_name_keeps_its_letter_case(repo):
    repo.commit({".modelbump.toml": '[answers]\nbedrock-geography = "EU"\nin-part = "True"\ndeployment.a = "Chat"'})
    answers = configured(answers={"guard": "false", "old-sdk": "Upgrade"}).options.answers
    assert answers == {
        "bedrock-geography": "eu",
        "in-part": "yes",
        "deployment.a": "Chat",
        "guard": "no",
        "old-sdk": "upgrade",
    }


@pytest.mark.parametrize("value", ['""', "1", '["eu"]'])
def test_an_answer_that_is_not_a_word_is_refused_by_its_key(value, repo):
    repo.commit({".modelbump.toml": f"[answers]\nbedrock-geography = {value}"})
    with pytest.raises(InputError, match=r'answers."bedrock-geography": must be an answer in quotes'):
        configured()


def test_platform_and_deployments_reach_the_scan(repo):
    settings = 'default-platform = "Azure"\n[deployments]\nchat-prod = "gpt-4o"'
    repo.write({".modelbump.toml": settings, "a.yaml": REVIEW, "b.yaml": "model: chat-prod\n"})
    findings = found()
    assert {path: one.platform for path, one in findings.items()} == {"a.yaml": "azure", "b.yaml": "azure"}
    assert findings["b.yaml"].registry_id.startswith("gpt-4o")


def test_a_registry_file_is_used_and_not_scanned(repo, monkeypatch):
    repo.write({"team [1].toml": OWN_MODELS + f"# like {RETIRED}\n", "app/a.yaml": "model: house-1\n"})
    assert found().keys() == {"team [1].toml"}
    assert found(registry="team [1].toml").keys() == {"app/a.yaml"}
    repo.write({".modelbump.toml": 'registry = ["team [1].toml"]'})
    monkeypatch.chdir("app")
    assert found()["app/a.yaml"].replacement == "house-2"


def test_the_commands_read_them(repo):
    settings = f'fail-within = 0\nexclude = ["*.yaml"]\n[targets]\n{RETIRED} = "claude-haiku-4-5"'
    repo.write(PROJECT | {".modelbump.toml": settings, "team.toml": OWN_MODELS, "own.json": '{"model": "house-1"}'})
    assert "config.yaml" not in modelbump(repo.root, "scan", code=1).out
    modelbump(repo.root, "fix", "--write", "--include-review", "--registry", "team.toml")
    assert repo.read("app/llm.py").decode() == SAFE.replace(RETIRED, SUCCESSOR.removesuffix("-20251001"))
    assert repo.read("own.json") == b'{"model": "house-2"}'
    assert repo.read(".modelbump.toml").decode() == settings
