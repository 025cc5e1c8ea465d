"""The real SDKs get replies that they can read, and refusals of the kinds that they know."""

from pathlib import Path

import pytest

from tests.end_to_end.proof.running import needs_node, needs_node_sdks
from tests.end_to_end.verify.fenced import NODE, PYTHON, verdicts, verify

PROGRAMS = Path(__file__).parent / "programs"
REFUSED = {
    "openai_sdk.py": ("gpt-6-luna", "openai.chat", "rejected"),
    "anthropic_sdk.py": ("claude-sonnet-5-5", "anthropic.messages", "rejected"),
    "gemini_sdk.py": ("gemini-3.6-flash", "gemini.generate", "rejected"),
    "bedrock_sdk.py": ("us.anthropic.claude-sonnet-5-5", "bedrock.converse", "rejected"),
}


def check(report, refused):
    assert (report["command_status"], report["said"].split()[-1:]) == (0, ["done"]), report["said"]
    assert {one for one in verdicts(report) if one[2] in ("rejected", "retired")} == {refused}
    assert report["not_judged"] == []
    assert not [one for found in report["requests"] for one in found["diagnostics"] if one["rank"] == "doubt"]


@pytest.mark.parametrize("program", REFUSED)
def test_python(tmp_path, program):
    check(verify(tmp_path, *PYTHON, PROGRAMS / program, code=1), REFUSED[program])


@needs_node
@needs_node_sdks
def test_node(tmp_path):
    report = verify(tmp_path, *NODE, PROGRAMS / "node_sdks.cjs", code=1)
    check(report, ("gpt-4-32k", "openai.chat", "retired"))
    assert sum(one["count"] for one in report["requests"]) == 6


def test_a_langchain_chain_with_structured_output(tmp_path):
    (tmp_path / "app.py").write_text(
        "from langchain_openai import ChatOpenAI\n"
        "from pydantic import BaseModel\n"
        "class Weather(BaseModel):\n    city: str\n"
        'print(ChatOpenAI(model="gpt-6-luna").with_structured_output(Weather).invoke("Hello").city)\n'
    )
    report = verify(tmp_path, *PYTHON, "app.py")
    assert report["verified"] and report["said"].split()[-1] == "placeholder"
