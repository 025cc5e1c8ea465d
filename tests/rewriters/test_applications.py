"""In a collection of applications, what stands in one does not bear on another."""

import json

import pytest

from tests.helpers.engine import plan_of

CLAUDE = "claude-3-5-haiku-20241022"
REQUEST = "import openai, os\nopenai.OpenAI().chat.completions.create(model={}, messages=[], max_tokens=5)\n"
OPEN_REQUEST = "def ask(name):\n    claude.messages.create(model=name, temperature=0, top_p=0.5)\n"
SETTING = {"config.yaml": f"model: {CLAUDE}\n"}
LINKS = {
    "a table": (SETTING, {"a.py": f'PRICES = {{"{CLAUDE}": 0.8}}\ndef cost(name):\n    return PRICES[name]\n'}),
    "a condition": (SETTING, {"a.py": 'def sees(name):\n    return name.startswith("claude-3")\n'}),
    "an untraced request": (SETTING, {"a.py": OPEN_REQUEST}),
    "an address": ({"a.py": REQUEST.format('"gpt-4o"')}, {".env.example": "OPENAI_BASE_URL=https://llm.example.com\n"}),
    "a module's address": (
        {"a.py": REQUEST.format('"gpt-4o"').replace("OpenAI().", "")},
        {"b.py": 'import openai\nopenai.base_url = "https://llm.example.com"\n'},
    ),
    "a variable": (
        {".env.example": f"MODEL={CLAUDE}\n"},
        {"a.py": "import os\n" + OPEN_REQUEST + 'ask(os.environ["MODEL"])\n'},
    ),
}


def collection(own, other, second="poems", count=5):
    folders = ["chess", second, *(f"game{number}" for number in range(count - 2))]
    files = {f"{folder}/requirements.txt": "openai\n" for folder in folders}
    for folder, held in (("chess", own), (second, other)):
        files |= {f"{folder}/{name}": text for name, text in held.items()}
    return files


def stands_alone(files, folder):
    (fix,) = plan_of(folder, files).fixes
    return fix.safety == "safe" and all(path.startswith("chess/") for path in fix.paths)


@pytest.mark.parametrize(("own", "other"), LINKS.values(), ids=LINKS)
def test_a_link_counts_only_within_one_application(own, other, tmp_path):
    assert stands_alone(collection(own, other), tmp_path / "many")
    assert not stands_alone(collection(own, other, count=4), tmp_path / "few")


@pytest.mark.parametrize(
    ("second", "extra"),
    [
        ("poems", {"compose.yaml": "services: {}\n"}),
        ("poems", {"pyproject.toml": ""}),
        ("poems", {"chess/requirements.txt": "-e ../poems\n"}),
        ("backend", {}),
        ("llm-service", {}),
        ("shared", {}),
        ("services/poems", {}),
    ],
)
def test_a_sign_that_folders_work_together_keeps_the_link(second, extra, tmp_path):
    assert not stands_alone(collection(*LINKS["an untraced request"], second, count=7) | extra, tmp_path)


@pytest.mark.parametrize(("magic", "is_apart"), [("", True), ("%run setup.ipynb\n", False), ("%store -r url\n", False)])
def test_notebooks_stand_apart_unless_one_takes_from_another(magic, is_apart, tmp_path):
    cells = {
        "chess/play.ipynb": magic + REQUEST.format('"gpt-4o"'),
        "chess/setup.ipynb": 'import os\nos.environ["OPENAI_BASE_URL"] = "https://llm.example.com"\n',
    }
    files = {name: json.dumps({"cells": [{"cell_type": "code", "source": [code]}]}) for name, code in cells.items()}
    assert stands_alone(files, tmp_path) == is_apart


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("run.py", "from poems import a\n"),
        ("run.py", "import os, poems.a\n"),
        ("run.py", 'import sys\nsys.path.append("../poems")\nimport a\n'),
        ("run.ts", 'import {\n  ask,\n} from "../poems/a";\n'),
        ("run.js", 'const { ask } = require("../poems/a");\n'),
    ],
)
def test_a_folder_that_another_imports_gets_its_variables(name, code, tmp_path):
    assert not stands_alone(collection(*LINKS["a variable"], count=7) | {f"chess/{name}": code}, tmp_path)


def test_an_application_that_imports_itself_still_stands_apart(tmp_path):
    assert stands_alone(collection(*LINKS["a variable"]) | {"poems/run.py": "from poems import a\n"}, tmp_path)
