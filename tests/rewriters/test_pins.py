"""Wherever a library is held at an old release, the fix is spelled for that release or is not safe."""

import json

import pytest

from tests.helpers.engine import plan_of

SDK = 'from openai import OpenAI\nOpenAI().chat.completions.create(model="gpt-4o", messages=[], max_tokens=5)\n'
LANGCHAIN = 'from langchain_openai import ChatOpenAI\nChatOpenAI(model="gpt-4o").invoke("hi")\n'
ANY_MODEL = 'from langchain.chat_models import init_chat_model\ninit_chat_model("gpt-4o").invoke("hi")\n'
LLAMA_INDEX = 'from llama_index.llms.openai import OpenAI\nOpenAI(model="gpt-4o").complete("hi")\n'
PYDANTIC_AI = 'from pydantic_ai import Agent\nAgent("openai:gpt-4o").run_sync("hi")\n'
CREWAI = 'from crewai import LLM\nLLM(model="gpt-4o").call("hi")\n'
LANGCHAIN_JS = (
    'import { ChatOpenAI } from "@langchain/openai";\nawait new ChatOpenAI({ model: "gpt-4o" }).invoke("hi");\n'
)
SCRIPT = '# /// script\n# dependencies = [\n#   "rich[jupyter]",\n#   "openai==VERSION",\n# ]\n# ///\n'


def lock(name):
    return {
        "pyproject.toml": '[project]\ndependencies = ["framework"]\n',
        "uv.lock": f'[[package]]\nname = "{name}"\nversion = "VERSION"\n',
    }


def notebook(first_cell, printed=""):
    outputs = [{"output_type": "stream", "text": [printed]}]
    cells = [{"cell_type": "code", "source": [code], "outputs": outputs} for code in (first_cell, SDK)]
    return {"a.ipynb": json.dumps({"cells": cells})}


def pinned(code, name):
    return {"a.py": code, "requirements.txt": f"{name}==VERSION\n"}


SPELLED = {
    "only in the lock file": ({"a.py": SDK, **lock("openai")}, "1.30.1", "1.58.0"),
    "the SDK under a wrapper": ({"a.py": LANGCHAIN, **lock("openai")}, "1.30.1", "1.58.0"),
    "a script's own block": ({"a.py": SCRIPT + SDK}, "1.30.1", "1.58.0"),
    "a script's block before the project": ({"a.py": SCRIPT + SDK, "requirements.txt": "openai==1.2"}, "1.30.1", "2"),
    "a Dockerfile": ({"a.py": SDK, "docker/Dockerfile": "RUN pip install openai==VERSION\n"}, "1.30.1", "1.58.0"),
    "conda": ({"a.py": SDK, "environment.yml": "dependencies:\n  - openai=VERSION\n"}, "1.30", "1.58"),
    "setup.cfg": ({"a.py": SDK, "setup.cfg": "[options]\ninstall_requires =\n  openai==VERSION\n"}, "1.30.1", "2"),
    "a notebook": (notebook('# first\n%pip install -q rich "openai==VERSION"\n'), "1.30.1", "1.58.0"),
    "langchain": (pinned(LANGCHAIN, "langchain"), "0.1.20", "0.3.0"),
}
PINS = {
    "a wrapper, only in the lock file": ({"a.py": LLAMA_INDEX, **lock("llama-index-llms-openai")}, "0.6.1", "0.9.1"),
    "llama-index": (pinned(LLAMA_INDEX, "llama-index"), "0.14.1", "0.14.26"),
    "llama-index-core": (pinned(LLAMA_INDEX, "llama_index_core"), "0.14.1", "0.14.5"),
    "init_chat_model": (pinned(ANY_MODEL, "langchain-openai"), "0.1.20", "0.3.0"),
    "pydantic-ai-slim": (pinned(PYDANTIC_AI, "pydantic-ai-slim[openai]"), "0.4.2", "2.82.0"),
    "crewai": (pinned(CREWAI, "crewai"), "0.80.0", "1.15.53"),
    "@langchain/core": (
        {"a.js": LANGCHAIN_JS, "package.json": '{"dependencies": {"@langchain/core": "^VERSION"}}'},
        "0.3.1",
        "1.1.0",
    ),
}


def fix_with(files, version, folder):
    (fix,) = plan_of(folder, {name: text.replace("VERSION", version) for name, text in files.items()}).fixes
    return fix


def uses_extra_body(fix):
    assert fix.safety == "safe"
    return "extra_body" in "".join(edit.text for edit in fix.edits)


@pytest.mark.parametrize(("files", "old", "recent"), SPELLED.values(), ids=SPELLED)
def test_only_an_old_pin_changes_the_spelling(files, old, recent, tmp_path):
    assert uses_extra_body(fix_with(files, old, tmp_path))
    assert not uses_extra_body(fix_with(files, recent, tmp_path))


@pytest.mark.parametrize(("files", "old", "recent"), PINS.values(), ids=PINS)
def test_only_an_old_pin_holds_the_fix_back(files, old, recent, tmp_path):
    held = fix_with(files, old, tmp_path)
    assert held.safety == "review"
    assert all("held at" in doubt and old in doubt for doubt in held.doubts)
    assert fix_with(files, recent, tmp_path).safety == "safe"


def test_advice_that_a_cell_printed_is_no_pin(tmp_path):
    files = notebook("x = 1", printed="Or run pip install openai==VERSION\n")
    assert not uses_extra_body(fix_with(files, "0.28", tmp_path))
