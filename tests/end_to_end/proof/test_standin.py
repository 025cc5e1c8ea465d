"""The stand-in refuses what the providers document, and takes the nearest request that they allow."""

import json
from contextlib import closing
from http.client import HTTPConnection

import pytest

from tests.end_to_end.proof.standin.server import StandIn
from tests.end_to_end.proof.standin.wire import ANSWER, SHUTDOWNS, TODAY

TURN = {"role": "user", "content": "Hello"}
TOOL = {"name": "find", "parameters": {}, "input_schema": {}}
CHAT_TOOLS = [{"type": "function", "function": TOOL}]


def post(path, body, headers=None):
    with StandIn() as stand_in, closing(HTTPConnection(*stand_in.server_address)) as connection:
        connection.request("POST", path, json.dumps(body), headers or {})
        response = connection.getresponse()
        return response.status, json.load(response)


def chat(model, **fields):
    return post("/v1/chat/completions", {"model": model, "messages": [TURN]} | fields)


def responses(model, **fields):
    return post("/v1/responses", {"model": model, "input": "Hello"} | fields)


def image(model, **fields):
    return post("/v1/images/generations", {"model": model, "prompt": "A pear"} | fields)


def claude(model, version="2023-06-01", **fields):
    body = {"model": model, "max_tokens": 2000, "messages": [TURN]} | fields
    return post("/v1/messages", body, {"anthropic-version": version})


def gemini(model, **config):
    body = {"contents": [{"parts": [{"text": "Hello"}]}], "generationConfig": config}
    return post(f"/v1beta/models/{model}:generateContent", body)


def test_every_shutdown_has_passed_on_its_day():
    assert max(SHUTDOWNS.values()) <= TODAY


@pytest.mark.parametrize(
    ("api", "model"),
    [(chat, "gpt-4o"), (image, "dall-e-3"), (claude, "claude-sonnet-4-5"), (gemini, "gemini-2.0-flash")],
)
def test_a_retired_model_is_not_found(api, model):
    status, reply = api(model)
    assert status == 404
    assert SHUTDOWNS[model] in reply["error"]["message"]


@pytest.mark.parametrize(
    ("api", "model", "refused", "taken"),
    [
        (chat, "gpt-6-luna", {"max_tokens": 900}, {"max_completion_tokens": 900}),
        (chat, "gpt-6-luna", {"temperature": 0}, {"temperature": 0, "reasoning_effort": "none"}),
        (chat, "gpt-6.2-sol", {"temperature": 0}, {"temperature": 1}),
        (chat, "gpt-6.2-sol", {"reasoning_effort": "none"}, {"reasoning_effort": "low"}),
        (chat, "gpt-6-luna", {"stop": ["."], "reasoning_effort": "none"}, {"stop": None}),
        (chat, "gpt-5.6-terra", {"tools": CHAT_TOOLS}, {"tools": CHAT_TOOLS, "reasoning_effort": "none"}),
        (responses, "gpt-6-luna", {"reasoning_effort": "max"}, {"reasoning": {"effort": "max"}}),
        (image, "gpt-image-2.6-flare", {"size": "512x512"}, {"size": "1792x1024"}),
        (claude, "claude-sonnet-4-6", {"temperature": 0, "top_p": 1}, {"temperature": 0}),
        (claude, "claude-sonnet-4-6", {"temperature": 0, "version": "2026-10-21"}, {"version": "2026-10-21"}),
        (claude, "claude-sonnet-5-5", {"thinking": {"type": "disabled"}}, {"thinking": {"type": "between_tools"}}),
        (claude, "claude-opus-5-5", {"tool_choice": {"type": "any"}}, {"tool_choice": {"type": "auto"}}),
        (claude, "claude-haiku-5-5", {"messages": [TURN, {"role": "assistant", "content": "{"}]}, {}),
        (gemini, "gemini-3.8-flash", {"thinkingConfig": {"thinkingLevel": "MINIMAL"}}, {"temperature": 0}),
        (gemini, "gemini-3.5-flash-lite", {"thinkingConfig": {"thinking_budget": 0}}, {"candidateCount": 1}),
    ],
)
def test_a_documented_rule_is_enforced(api, model, refused, taken):
    assert api(model, **refused)[0] == 400
    assert api(model, **taken)[0] == 200


def test_reasoning_eats_a_small_cap():
    starved = chat("gpt-6-luna", max_completion_tokens=50)[1]["choices"][0]
    assert (starved["message"]["content"], starved["finish_reason"]) == ("", "length")
    direct = chat("gpt-6-luna", max_completion_tokens=50, reasoning_effort="none")[1]["choices"][0]
    assert direct["message"]["content"] == ANSWER
    assert responses("gpt-6-luna", max_output_tokens=50)[1]["status"] == "incomplete"
    assert gemini("gemini-3.8-flash", maxOutputTokens=50)[1]["candidates"][0]["content"]["parts"] == []


@pytest.mark.parametrize(
    ("fields", "blocks"),
    [
        ({}, ["thinking", "text"]),
        ({"max_tokens": 50}, ["thinking"]),
        ({"thinking": {"type": "between_tools"}}, ["text"]),
        ({"thinking": {"type": "between_tools"}, "tools": [TOOL]}, ["thinking", "tool_use"]),
    ],
)
def test_thinking_comes_first(fields, blocks):
    assert [block["type"] for block in claude("claude-sonnet-5-5", **fields)[1]["content"]] == blocks
