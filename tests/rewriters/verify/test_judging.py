"""What the rules make of requests as they are on the wire."""

import json
from datetime import date

import pytest

from registry.load import bundled_registry
from registry.model import Calendar
from registry.rules.rulebook import bundled_rulebook
from registry.wire import bundled_wire
from rewriters.verify.judging import Judge
from rewriters.verify.placeholders.answering import answer
from rewriters.verify.wire import read_call

CHAT = "https://api.openai.com/v1/chat/completions"
RESPONSES = "https://api.openai.com/v1/responses"
IMAGES = "https://api.openai.com/v1/images/generations"
MESSAGES = "https://api.anthropic.com/v1/messages"
GEMINI = "https://generativelanguage.googleapis.com/v1beta/models/{}:generateContent"
GEMINI_AS_CHAT = "https://generativelanguage.googleapis.com/v1beta/openai/chat/completions"
VERTEX = "https://aiplatform.googleapis.com/v1/projects/p/locations/{0}/publishers/google/models/{1}:generateContent"
CONVERSE = "https://bedrock-runtime.us-east-1.amazonaws.com/model/{}/converse"
ASKS = [{"role": "user", "content": "Hello"}]
TOOLS = [{"type": "function", "function": {"name": "look"}}]
FLAT = [{"type": "function", "name": "look"}]
CLAUDE_TOOLS = [{"name": "look", "input_schema": {"type": "object"}}]
GEMINI_CALL = {"functionCall": {"name": "look", "args": {}}}


def chat(model="gpt-6-luna", url=CHAT, **fields):
    return url, {"model": model, "messages": ASKS, **fields}


def claude(model="claude-sonnet-5-5", **fields):
    return MESSAGES, {"model": model, "messages": ASKS, "max_tokens": 4096, **fields}


def gemini(model="gemini-3.6-flash", *turns, **config):
    return GEMINI.format(model), {"contents": [{"parts": [{"text": "Hello"}]}, *turns], "generationConfig": config}


def gemini_loop(call, *later):
    result = {"role": "user", "parts": [{"functionResponse": {"name": "look", "response": {}}}]}
    return gemini("gemini-3.6-flash", {"role": "model", "parts": [call]}, result, *later)


def converse(model="us.anthropic.claude-sonnet-5-5", **fields):
    return CONVERSE.format(model), {"messages": [{"role": "user", "content": [{"text": "Hello"}]}], **fields}


def claude_loop(*blocks):
    called = {"role": "assistant", "content": [*blocks, {"type": "tool_use", "id": "1", "name": "look", "input": {}}]}
    result = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1"}]}
    return claude(tools=CLAUDE_TOOLS, messages=[*ASKS, called, result])


def judged(url, body, headers=None, today=date(2026, 12, 25)):
    call = read_call(url, headers or {}, json.dumps(body).encode())
    return call, Judge(bundled_registry(), Calendar(today)).judge(call)


CASES = {
    "plain": (chat(), "accepted", ""),
    "another maker's model": (claude("gpt-6-luna"), "rejected", "request-malformed"),
    "a router's prefix at the maker": (chat("openai/gpt-6-luna"), "rejected", "request-malformed"),
    "a cloud's name at the maker": (claude("us.anthropic.claude-sonnet-5-5"), "rejected", "request-malformed"),
    "a router's dots at the maker": (claude("claude-sonnet-5.5"), "rejected", "request-malformed"),
    "a cap above the model's limit": (claude(max_tokens=10**7), "accepted", "cap-above-limit"),
    "the old name of the cap": (chat(max_tokens=4096), "rejected", "request-refused"),
    "a null is not sent": (chat(max_tokens=None, stop=None, temperature=None), "accepted", ""),
    "sampling while it reasons": (chat(temperature=0), "rejected", "request-refused"),
    "the default temperature": (chat(temperature=1), "accepted", ""),
    "sampling with reasoning off": (chat(temperature=0.2, reasoning_effort="none"), "accepted", ""),
    "tools while it reasons": (chat(tools=TOOLS), "rejected", "needs-port"),
    "tools with reasoning off": (chat(tools=TOOLS, reasoning_effort="none"), "accepted", ""),
    "no tools": (chat(tools=[]), "accepted", ""),
    "stop": (chat(stop=["\n"]), "rejected", "parameter-rejected"),
    "logit_bias is only doubted": (chat(logit_bias={"1": 5}), "accepted", "parameter-rejected"),
    "a small cap": (chat(max_completion_tokens=50), "accepted", "reasoning-uses-cap"),
    "a small cap at a chosen effort": (
        chat(max_completion_tokens=50, reasoning_effort="high"),
        "accepted",
        "reasoning-uses-cap",
    ),
    "a small cap with reasoning off": (chat(max_completion_tokens=50, reasoning_effort="none"), "accepted", ""),
    "a retired model": (chat("gpt-4-32k"), "retired", "model-retired"),
    "a retiring model": (chat("gpt-4o-mini", max_tokens=5), "unknown", "no-rules model-retiring"),
    "a model that nobody knows": (chat("our-own-model"), "unknown", "no-rules"),
    "a gateway": (
        chat("openai/gpt-6-luna", "https://openrouter.ai/api/v1/chat/completions", max_tokens=5),
        "unknown",
        "judged-elsewhere",
    ),
    "a server on this machine": (
        chat(url="http://localhost:9/v1/chat/completions", max_tokens=4096),
        "rejected",
        "request-refused",
    ),
    "Azure": (
        chat("", "https://a.openai.azure.com/openai/deployments/gpt-5.1/chat/completions", max_tokens=4096),
        "rejected",
        "request-refused",
    ),
    "no model": (chat(""), "rejected", "request-malformed"),
    "no messages": (chat(messages=[]), "rejected", "request-malformed"),
    "not an object": ((CHAT, [1]), "rejected", "request-malformed"),
    "a chat model on Completions": (
        ("https://api.openai.com/v1/completions", {"model": "gpt-6-luna", "prompt": "x"}),
        "rejected",
        "needs-port",
    ),
    "Responses with tools": ((RESPONSES, {"model": "gpt-6-luna", "input": "x", "tools": FLAT}), "accepted", ""),
    "Responses with Chat's tools": (
        (RESPONSES, {"model": "gpt-6-luna", "tools": TOOLS}),
        "rejected",
        "request-malformed",
    ),
    "Responses with Chat's effort": (
        (RESPONSES, {"model": "gpt-6-luna", "reasoning_effort": "none"}),
        "rejected",
        "request-malformed",
    ),
    "defaults that libraries send unasked": (chat(n=1, frequency_penalty=0, logprobs=False), "accepted", ""),
    "a real penalty": (chat(frequency_penalty=0.5), "rejected", "request-refused"),
    "several choices": (chat(n=2), "rejected", "parameter-rejected"),
    "one candidate": (gemini(candidateCount=1), "accepted", ""),
    "another model's way to stop thinking": (
        claude("claude-haiku-5-5", thinking={"type": "between_tools"}),
        "rejected",
        "request-refused",
    ),
    "Responses with an effort that it lacks": (
        (RESPONSES, {"model": "gpt-6.2-sol", "reasoning": {"effort": "none"}}),
        "rejected",
        "request-refused",
    ),
    "an image's URL": (
        (IMAGES, {"model": "gpt-image-2.6-sunburst", "prompt": "x", "response_format": "url"}),
        "rejected",
        "request-refused reply-shape",
    ),
    "the image model that is the default": ((IMAGES, {"prompt": "x"}), "retired", "model-retired"),
    "Claude": (claude(), "accepted", ""),
    "Claude with a temperature": (claude(temperature=0.5), "rejected", "request-refused"),
    "Claude with no cap": (claude(max_tokens=None), "rejected", "request-malformed"),
    "Claude's small cap": (claude(max_tokens=100), "accepted", "reasoning-uses-cap"),
    "Claude's small cap with no thinking": (claude(max_tokens=100, thinking={"type": "between_tools"}), "accepted", ""),
    "a thinking budget": (claude(thinking={"type": "enabled", "budget_tokens": 2000}), "rejected", "request-refused"),
    "a prefill": (claude(messages=[*ASKS, {"role": "assistant", "content": "{"}]), "rejected", "prefill"),
    "a forced tool": (claude(tools=CLAUDE_TOOLS, tool_choice={"type": "any"}), "rejected", "forced-tool"),
    "a free tool": (claude(tools=CLAUDE_TOOLS, tool_choice={"type": "auto"}), "accepted", ""),
    "a loop that drops thinking": (claude_loop(), "accepted", "tool-history"),
    "a loop that keeps it": (claude_loop({"type": "thinking", "thinking": "", "signature": "x"}), "accepted", ""),
    "Gemini": (gemini(temperature=0.2), "accepted", ""),
    "Gemini's penalties": (gemini(frequencyPenalty=1), "rejected", "request-refused"),
    "the same in snake case": (gemini(frequency_penalty=1), "rejected", "request-refused"),
    "Gemini's small cap": (gemini("gemini-3.8-flash", maxOutputTokens=20), "accepted", "reasoning-uses-cap"),
    "a level that Gemini lacks": (
        gemini("gemini-3.8-flash", thinkingConfig={"thinkingLevel": "MINIMAL"}),
        "rejected",
        "request-refused",
    ),
    "a call with no signature": (gemini_loop(GEMINI_CALL), "rejected", "tool-history"),
    "a call with its signature": (gemini_loop({**GEMINI_CALL, "thoughtSignature": "x"}), "accepted", ""),
    "an unsigned call of an earlier turn": (
        gemini_loop(GEMINI_CALL, {"role": "user", "parts": [{"text": "More"}]}),
        "accepted",
        "",
    ),
    "a region that lacks the model": (
        (VERTEX.format("us-central1", "gemini-3.5-flash-lite"), gemini()[1]),
        "rejected",
        "location",
    ),
    "the global location": ((VERTEX.format("global", "gemini-3.8-flash"), gemini()[1]), "accepted", ""),
    "Converse": (converse(inferenceConfig={"maxTokens": 4096}), "accepted", ""),
    "Converse with a temperature": (converse(inferenceConfig={"temperature": 0}), "rejected", "request-refused"),
    "Converse with a forced tool": (converse(toolConfig={"toolChoice": {"any": {}}}), "rejected", "forced-tool"),
    "Converse with no profile": (converse("anthropic.claude-sonnet-5-5"), "rejected", "profile-missing"),
    "Converse with an escaped ID": (converse("anthropic.claude-3-haiku-20240307-v1%3A0"), "retired", "model-retired"),
}


@pytest.mark.parametrize("name", CASES)
def test_the_verdict_and_the_reply(name):
    request, verdict, codes = CASES[name]
    call, judgement = judged(*request)
    assert (judgement.verdict, [one.code for one in judgement.diagnostics]) == (verdict, codes.split())
    assert all("{" not in one.message for one in judgement.diagnostics)
    assert answer(call, judgement).status == {"rejected": 400, "retired": 404}.get(verdict, 200)


def test_anthropics_version_header_decides():
    request = claude("claude-haiku-4-5", temperature=0.5)
    assert judged(*request, {"Anthropic-Version": "2023-06-01"})[1].verdict == "accepted"
    assert judged(*request, {"Anthropic-Version": "2026-10-21"})[1].verdict == "rejected"


def test_a_later_day_rehearses_a_shutdown():
    (said,) = judged(*chat("gpt-4o-mini"), today=date(2027, 1, 14))[1].diagnostics
    assert said.message == "gpt-4o-mini was shut down on 2027-01-14. Move to gpt-6-luna."


def test_a_request_for_logprobs_gets_them():
    (choice,) = json.loads(answer(*judged(*chat(logprobs=True, reasoning_effort="none"))).chunks[0])["choices"]
    assert choice["logprobs"]["content"][0]["top_logprobs"][0]["token"] == choice["message"]["content"]


def test_a_makers_own_host_knows_each_of_its_models():
    registry, urls = bundled_registry(), {"openai": CHAT, "anthropic": MESSAGES, "gemini": GEMINI_AS_CHAT}
    own = [(name, host) for name in registry.names for host in urls if registry.get(host, name)]
    others = [("models/gemini-3.6-flash", "gemini"), ("ft:gpt-4o-2024-08-06:acme::a1b2", "openai")]
    for name, host in (*own, *others):
        said = judged(*chat(name, urls[host], max_tokens=4096))[1].diagnostics
        assert "request-malformed" not in [one.code for one in said], name


def test_no_credential_is_kept():
    url = GEMINI.format("gemini-3.6-flash").replace("://", "://me:secret@") + "?key=secret&alt=sse"
    call, _ = judged(url, gemini()[1], {"Authorization": "secret", "X-Api-Key": "secret", "anthropic-beta": "b"})
    assert "secret" not in repr(call)
    assert (call.url.endswith("?alt=sse"), call.headers) == (True, {"anthropic-beta": "b"})


@pytest.mark.parametrize("wrong", [5, "text", [5, None, [{}]], {"type": [], "function": 1, "format": 2}, True])
@pytest.mark.parametrize("make", [chat, claude, gemini, converse, lambda: chat(url=RESPONSES)])
def test_a_field_of_the_wrong_kind_still_gets_a_reply(make, wrong):
    url, body = make()
    fields = "messages contents input tools tool_choice toolConfig response_format text thinking n generationConfig"
    for name in [*fields.split(), "reasoning_effort", "output_config", "max_tokens", "stream_options"]:
        assert answer(*judged(url, {**body, name: wrong})).status in (200, 400)


def test_the_rules_that_the_wire_data_names_exist():
    wire = bundled_wire()
    assert {*wire.certain_rules, *wire.doubted_rules} <= {rule.id for rule in bundled_rulebook().rules}


@pytest.mark.parametrize("host", ["s3.amazonaws.com", "oauth2.googleapis.com", "api.openai.com.example.org"])
def test_other_hosts_are_not_taken_for_providers(host):
    assert not bundled_wire().is_a_provider(host)
