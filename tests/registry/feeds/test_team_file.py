"""`--registry FILE`."""

import json
import re
import tomllib
from datetime import date
from pathlib import Path

import pytest

from modelbump_tui.config.model_data import load_facts
from registry.model import Status
from rewriters.options import InputError

PAGE = (Path(__file__).parents[3] / "docs" / "model-data.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", PAGE, re.S)[1]
MODEL = 'version = 1\n[[model]]\nplatform = "local"\nid = "a1"\n'
BUNDLED = 'version = 1\n[[model]]\nplatform = "openai"\nid = "gpt-4o"\n'


@pytest.fixture
def written(tmp_path):
    def write(text, name="team.toml", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


def test_the_documented_example_drives_scan_fix_and_check(cli, written):
    flag = ("--registry", written(EXAMPLE))
    Path("app.py").write_text(
        'import ollama\nollama.chat(model="llama3.1:8b")\nURL = "https://ledger.example.com/v1/entries"\n'
    )
    findings = cli("scan", *flag, "--format", "json").json()["findings"]
    assert [(one["registry_id"], one["severity"], one["replacement"]) for one in findings] == [
        ("llama3.1:8b", "retiring_soon", "llama3.3:70b"),
        ("ledger-v1", "retiring_soon", None),
    ]
    assert "131,072 tokens of context" in cli("check", "ollama/Llama3.3:70B", *flag).out
    assert "RETIRED" in cli("check", "llama3.1:8b", *flag, today="2027-03-01", code=1).out


@pytest.mark.parametrize(
    ("text", "name", "encoding"),
    [
        (EXAMPLE.replace("\n", "\r\n"), "team.toml", "utf-8-sig"),
        (EXAMPLE.replace('"local"', '"Local"'), "team.toml", "utf-16"),
        (re.sub(r"\d{4}-\d\d-\d\d", r'"\g<0>"', EXAMPLE), "team.toml", "utf-8"),
        (json.dumps(tomllib.loads(EXAMPLE), default=str), "team.json", "utf-8"),
    ],
)
def test_other_forms_of_the_file_mean_the_same(written, text, name, encoding):
    plain, other = load_facts([written(EXAMPLE, "plain.toml")]), load_facts([written(text, name, encoding)])
    assert other.registry.models == plain.registry.models
    assert vars(other.notices[-1]) == vars(plain.notices[-1])


def test_a_known_model_changes_only_in_the_keys_given_and_the_last_file_wins(written):
    files = [written(f"{BUNDLED}shutdown = 2027-0{month}-01", f"{month}.toml") for month in (2, 3)]
    model = load_facts(files).registry.get("openai", "gpt-4o-2024-08-06")
    assert (model.shutdown, model.context_tokens, model.source) == (date(2027, 3, 1), 128_000, None)
    assert load_facts().registry.get("openai", "gpt-4o").shutdown == date(2027, 1, 14)


def test_live_takes_a_retirement_back(written):
    model = load_facts([written(f'{BUNDLED}status = "live"')]).registry.get("openai", "gpt-4o")
    assert (model.status, model.shutdown, model.successors) == (Status.LIVE, None, ())


@pytest.mark.parametrize(("owner", "name"), [("", "acme/Tuned-8B"), ("", "tuned:latest"), ("acme/", "tuned_v2.1:q4_K")])
def test_the_usual_local_names_are_found(cli, written, owner, name):
    Path("app.py").write_text(f'import ollama\nollama.chat(model="{owner}{name}")\n')
    file = written(MODEL.replace("a1", name) + 'status = "gone"')
    [finding] = cli("scan", "--registry", file, "--format", "json").json()["findings"]
    assert (finding["registry_id"], finding["severity"]) == (name, "retired")


def test_a_name_that_is_a_word_counts_only_as_a_model(cli, written):
    Path("app.py").write_text('import ollama\nollama.chat(model="falcon")\nbird = "a falcon"\n')
    file = written(MODEL.replace("a1", "falcon") + 'status = "gone"')
    assert [one["line"] for one in cli("scan", "--registry", file, "--format", "json").json()["findings"]] == [2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "version: is missing"),
        ("version = 2\nfuture = 1", "version: 2 needs a newer ModelBump"),
        ("version = true", "version: must be"),
        ("version = ", "is not valid TOML"),
        ('{"version": 1, "version": 1}', "given twice"),
        ("version = 1\n[[models]]", "models: is not a known key. Did you mean model?"),
        ("version = 1\n[model]", "model: must be a list of tables"),
        ('version = 1\n[[model]]\nplatform = "local"', "model[1].id: is missing"),
        (MODEL.replace("local", "ollama"), "Did you mean local?"),
        (MODEL.replace("a1", "ollama/a1"), "model[ollama/a1].id: a scan cannot find"),
        (MODEL.replace("a1", "hub/acme/a1:q4"), "model[hub/acme/a1:q4].id: a scan cannot find"),
        (MODEL.replace("a1", "a b"), "model[a b].id: must be a model ID"),
        (MODEL + "shutdwon = 2027-01-01", "model[a1].shutdwon: is not a known key. Did you mean shutdown?"),
        (MODEL + 'shutdown = "01/02/2027"', "model[a1].shutdown: must be a date"),
        (MODEL + 'context_tokens = "8k"', "model[a1].context_tokens: must be a whole number"),
        (MODEL + "input_price = nan", "model[a1].input_price: must be"),
        (MODEL + 'successors = "b1"', "model[a1].successors: must be a list"),
        (MODEL + 'successors = ["b1"]', "b1 is not known on local"),
        (MODEL + 'successors = ["a1"]', "cannot succeed itself"),
        (MODEL + 'status = "live"\nshutdown = 2027-01-01', "model[a1].status:"),
        (MODEL + MODEL.removeprefix("version = 1"), "model[a1].id: is listed twice"),
        (BUNDLED + 'aliases = ["gpt-4"]', "gpt-4 already names gpt-4-0613"),
        ('version = 1\n[[notice]]\nid = "x"', "notice[x].title: is missing"),
        (EXAMPLE + 'platform = "nowhere"', "notice[ledger-v1].platform: must be one of"),
    ],
)
def test_a_fault_names_the_file_and_the_key(written, text, message):
    with pytest.raises(InputError) as caught:
        load_facts([file := written(text)])
    assert str(caught.value).startswith(f"{file}: ") and message in str(caught.value)


def test_a_missing_file_is_one_message(cli):
    assert "nowhere.toml: cannot be read" in cli("check", "gpt-4o", "--registry", "nowhere.toml", code=2).err


def test_old_line_ends_are_read_and_a_pasted_space_is_named(cli, tmp_path):
    file = tmp_path / "own.toml"
    file.write_bytes(b'version = 1\r[[model]]\rplatform = "local"\rid = "acme-7"\r')
    assert "acme-7" in cli("check", "acme-7", "--registry", file).out
    file.write_text("version =\N{NO-BREAK SPACE}1\n", encoding="utf-8")
    assert "holds a no-break space" in cli("check", "acme-7", "--registry", file, code=2).err
