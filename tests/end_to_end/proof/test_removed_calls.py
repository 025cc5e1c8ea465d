"""Calls that today's SDKs lack fail before they send anything, and get an answer once they are ported."""

import pytest

from tests.end_to_end.proof.running import NODE_MODULES, needs_node, needs_node_sdks, run
from tests.end_to_end.proof.standin.wire import ANSWER, TODAY
from tests.helpers.command import modelbump_process
from tests.helpers.repos import write_files

OPENAI_0X = """\
import json

import openai

messages = [{"role": "user", "content": "Say it"}]
try:
    reply = openai.ChatCompletion.create(model="MODEL", messages=messages, request_timeout=30)
    print(json.dumps(reply), reply["choices"][0]["message"]["content"])
    for piece in openai.ChatCompletion.create(model="MODEL", messages=messages, stream=True):
        if "content" in piece["choices"][0]["delta"]:
            print(piece["choices"][0]["delta"].get("content", ""))
    openai.ChatCompletion.create(model="gpt-6-luna", messages=messages, extra_body={"Wrong": 1})
except openai.error.InvalidRequestError as error:
    print("refused with", error.http_status)
"""
ANTHROPIC_PYTHON = """\
from anthropic import AI_PROMPT, HUMAN_PROMPT, Anthropic

question = "What is it?"
client = Anthropic()
reply = client.completions.create(
    model="claude-2.1", max_tokens_to_sample=300, prompt=f"Be brief.{HUMAN_PROMPT} {question}{AI_PROMPT}"
)
print(reply.completion)
for piece in client.completions.create(
    model="claude-2.1", max_tokens_to_sample=300, prompt=f"{HUMAN_PROMPT} Again{AI_PROMPT}", stream=True
):
    print(piece.completion, end="")
"""
ANTHROPIC_NODE = """\
const { Anthropic } = require("@anthropic-ai/sdk");

const prompt = `${Anthropic.HUMAN_PROMPT} What is it?${Anthropic.AI_PROMPT}`;
new Anthropic().completions
  .create({ model: "claude-2.1", max_tokens_to_sample: 300, prompt })
  .then((reply) => console.log(reply.completion));
"""


def ported(folder, main, code):
    write_files(folder, {main: code})
    before = run(folder, main)
    assert before.code != 0 and 200 not in before.statuses, str(before)
    report = modelbump_process(folder, "fix", "--write", "--include-review", "--today", TODAY)
    after = run(folder, main)
    assert after.code == 0, f"{report.out}{report.err}\n{after}"
    return after


@pytest.mark.parametrize("model", ["gpt-4o", "gpt-6-luna"])
def test_openai_0x_calls_run_on_the_current_sdk(model, tmp_path):
    after = ported(tmp_path, "app.py", OPENAI_0X.replace("MODEL", model))

    assert after.statuses == [200, 200, 400], str(after)
    assert after.out.count(ANSWER) == 3 and "refused with 400" in after.out


def test_text_completions_become_messages_in_python(tmp_path):
    after = ported(tmp_path, "app.py", ANTHROPIC_PYTHON)

    assert after.out.count(ANSWER) == 2
    first = after.exchanges[0].body
    assert (first["system"], first["messages"]) == ("Be brief.", [{"role": "user", "content": "What is it?"}])


@needs_node
@needs_node_sdks
def test_text_completions_become_messages_in_javascript(tmp_path):
    (tmp_path / "node_modules").symlink_to(NODE_MODULES)

    after = ported(tmp_path / "app", "app.js", ANTHROPIC_NODE)

    assert ANSWER in after.out
    assert after.exchanges[0].body["messages"] == [{"role": "user", "content": "What is it?"}]
