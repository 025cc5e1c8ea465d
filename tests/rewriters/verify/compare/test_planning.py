"""Which requests would be sent, and where. Planning sends nothing."""

import json
from datetime import date

import pytest

from registry.model import Calendar
from rewriters.options import InputError, Options
from rewriters.verify.compare.answers_file import AnswersFile
from rewriters.verify.compare.planning import Planner
from rewriters.verify.compare.replaying import Replay
from rewriters.verify.recordings.exchange import Exchange
from rewriters.verify.wire import read_call
from tests.helpers.comparing import CHAT, KEY, OLD

RESPONSES = "https://api.openai.com/v1/responses"
MESSAGES = "https://api.anthropic.com/v1/messages"
GEMINI = "https://generativelanguage.googleapis.com/v1beta"
BEDROCK = "https://bedrock-runtime.us-east-1.amazonaws.com/model"
AZURE = "https://acme.openai.azure.com/openai/deployments/prod/chat/completions?api-version=1"
SONNET, OLD_ON_BEDROCK = "claude-sonnet-4-5", "anthropic.claude-sonnet-4-5-20250929-v1:0"
HELLO = {"messages": [{"role": "user", "content": "Hello"}]}
CONTENTS = {"contents": [{"role": "user", "parts": [{"text": "Hello"}]}]}
TOOLS = [{"type": "function", "function": {"name": "f", "parameters": {"properties": {"file_id": {"type": "string"}}}}}]


def plan(*requests, env=None, base_url=None, **options):
    exchanges = [Exchange(read_call(url, {}, json.dumps(body).encode())) for url, body in requests]
    return Planner(Options(Calendar(date(2026, 12, 25)), **options), env or {}, base_url).plan(exchanges)


def new_request(url, body, **choices):
    made = plan((url, body), **choices)
    assert made.skipped == {}
    return made.trials[0].new


@pytest.mark.parametrize(
    ("url", "body", "address", "sent", "variable", "header"),
    [
        (
            CHAT,
            {"model": OLD, **HELLO, "tools": TOOLS, "presence_penalty": 1, "temperature": 0},
            CHAT,
            {
                "model": "gpt-6-luna",
                **HELLO,
                "tools": TOOLS,
                "temperature": 0,
                "reasoning_effort": "none",
                "max_completion_tokens": 16384,
            },
            "OPENAI_API_KEY",
            "authorization",
        ),
        (
            RESPONSES,
            {"model": OLD, "input": "Hello", "max_output_tokens": 99, "stream": True, "background": True},
            RESPONSES,
            {"model": "gpt-6-luna", "input": "Hello", "max_output_tokens": 99, "reasoning": {"effort": "none"}},
            "OPENAI_API_KEY",
            "authorization",
        ),
        (
            MESSAGES,
            {"model": SONNET, **HELLO, "max_tokens": 99, "top_k": 5, "output_format": {"type": "json_schema"}},
            MESSAGES,
            {
                "model": "claude-sonnet-5-5",
                **HELLO,
                "max_tokens": 99,
                "thinking": {"type": "between_tools"},
                "output_config": {"format": {"type": "json_schema"}},
            },
            "ANTHROPIC_API_KEY",
            "x-api-key",
        ),
        (
            f"{GEMINI}/models/gemini-2.0-flash:streamGenerateContent?alt=sse",
            {**CONTENTS, "generation_config": {"presencePenalty": 1, "thinkingConfig": {"thinking_budget": 0}}},
            f"{GEMINI}/models/gemini-3.6-flash:generateContent",
            {
                **CONTENTS,
                "generation_config": {"thinkingConfig": {"thinkingLevel": "minimal"}, "maxOutputTokens": 16384},
            },
            "GOOGLE_API_KEY",
            "x-goog-api-key",
        ),
        (
            f"{BEDROCK}/us.{OLD_ON_BEDROCK}/converse-stream",
            {**HELLO, "inferenceConfig": {"maxTokens": 99, "temperature": 0.5}},
            f"{BEDROCK}/us.anthropic.claude-sonnet-5-5/converse",
            {
                **HELLO,
                "inferenceConfig": {"maxTokens": 99},
                "additionalModelRequestFields": {"thinking": {"type": "between_tools"}},
            },
            "AWS_BEARER_TOKEN_BEDROCK",
            "authorization",
        ),
        (
            "https://api.groq.com/openai/v1/chat/completions",
            {"model": "llama-3.3-70b-versatile", **HELLO, "max_tokens": 99},
            "https://api.groq.com/openai/v1/chat/completions",
            {"model": "openai/gpt-oss-120b", **HELLO, "max_tokens": 99, "reasoning_effort": "low"},
            "GROQ_API_KEY",
            "authorization",
        ),
        (
            "https://openrouter.ai/api/v1/chat/completions",
            {"model": "openai/gpt-4o", **HELLO},
            "https://openrouter.ai/api/v1/chat/completions",
            {"model": "openai/gpt-6-luna", **HELLO, "reasoning_effort": "none", "max_tokens": 16384},
            "OPENROUTER_API_KEY",
            "authorization",
        ),
    ],
    ids=["chat", "responses", "messages", "gemini", "bedrock", "groq", "openrouter"],
)
def test_the_new_models_request(url, body, address, sent, variable, header):
    request = new_request(url, body, env={variable: f" {KEY}\n"})
    assert (request.url, json.loads(request.data)) == (address, sent)
    assert request.destination.key_headers() == {header: f"Bearer {KEY}" if header == "authorization" else KEY}
    assert KEY not in repr(request)


def test_an_item_is_dropped_from_a_list():
    body = {"model": OLD, "input": "Hi", "include": ["message.output_text.logprobs", "reasoning.encrypted_content"]}
    sent = json.loads(new_request(RESPONSES, body, targets={OLD: "gpt-6-astra"}).data)
    assert sent["include"] == ["reasoning.encrypted_content"]


@pytest.mark.parametrize(
    ("url", "body", "targets", "why"),
    [
        (RESPONSES, {"model": OLD, "input": "Hi", "previous_response_id": "r"}, {}, "by previous_response_id"),
        (RESPONSES, {"model": OLD, "input": "Hi", "tools": [{"type": "mcp"}]}, {}, "With mcp, the provider would run"),
        (RESPONSES, {"model": OLD, "input": [{"type": "reasoning"}]}, {}, "signed reasoning"),
        (
            f"{GEMINI}/models/gemini-2.0-flash:generateContent",
            {**CONTENTS, "tools": [{"google_search": {}}]},
            {},
            "googleSearch",
        ),
        ("https://api.openai.com/v1/embeddings", {"model": "text-embedding-ada-002"}, {}, "openai.embeddings"),
        ("https://api.openai.com/v1/images/generations", {"model": "dall-e-3"}, {}, "openai.images"),
        (CHAT, {"model": OLD, **HELLO, "stop": ["."]}, {}, "needs a port"),
        (CHAT, {"model": OLD, **HELLO, "n": 2}, {}, "would refuse the request"),
        (CHAT, {"model": OLD}, {}, "it has no messages"),
        (CHAT, HELLO, {}, "does not hold the request's model"),
        (CHAT, {"model": "gpt-6-luna", **HELLO}, {}, "has no need to move"),
        (CHAT, {"model": "my-own", **HELLO}, {}, "is not in the registry"),
        (CHAT, {"model": "ft:gpt-4o-2024-08-06:acme::abc", **HELLO}, {}, "is a fine-tune"),
        (CHAT, {"model": OLD, **HELLO}, {OLD: "gpt-6.3-astra"}, "has no price on record"),
        (CHAT, {"model": OLD, **HELLO}, {OLD: "claude-sonnet-5-5"}, "OpenAI does not serve"),
        ("https://llm.example.com/v1/chat/completions", {"model": OLD, **HELLO}, {}, "Give `--base-url`"),
        (AZURE, HELLO, {}, "is a deployment"),
        (f"{BEDROCK}/{OLD_ON_BEDROCK}/converse", HELLO, {}, "needs a geography"),
        (f"{BEDROCK}/deepseek.r1-v1:0/converse", HELLO, {}, "has no successor"),
    ],
)
def test_what_cannot_be_replayed_is_counted_and_explained(url, body, targets, why):
    made = plan((url, body), (url, body), targets=targets)
    ((reason, count),) = made.skipped.items()
    assert (made.trials, count) == ((), 2) and why in reason and "example.com" not in reason


def test_a_cap_that_reasoning_may_use_up_is_sent_since_that_is_worth_measuring():
    request = new_request(CHAT, {"model": OLD, **HELLO, "max_tokens": 5}, targets={OLD: "gpt-6-astra"})
    assert json.loads(request.data)["max_completion_tokens"] == 5


@pytest.mark.parametrize(
    "choice",
    [{"answers": {"bedrock-geography": "eu"}}, {"targets": {OLD_ON_BEDROCK: "eu.anthropic.claude-sonnet-5-5"}}],
)
def test_bedrocks_geography_and_region_are_the_users(choice):
    request = new_request(f"{BEDROCK}/{OLD_ON_BEDROCK}/converse", HELLO, env={"AWS_REGION": "eu-west-1"}, **choice)
    assert (
        request.url == "https://bedrock-runtime.eu-west-1.amazonaws.com/model/eu.anthropic.claude-sonnet-5-5/converse"
    )


def test_azure_is_reached_by_its_base_url_with_its_own_key():
    env, base = {"AZURE_OPENAI_API_KEY": KEY, "OPENAI_API_KEY": "other"}, "http://127.0.0.1:1/openai"
    request = new_request(AZURE, HELLO, env=env, base_url=base, targets={"prod": "next"})
    assert (request.url, request.destination.key_headers()) == (f"{base}/v1/chat/completions", {"api-key": KEY})
    assert json.loads(request.data)["model"] == "next"


@pytest.mark.parametrize("env", [{"AWS_REGION": "example.com/"}, {"AWS_BEARER_TOKEN_BEDROCK": "two\nlines"}])
def test_a_variable_that_cannot_be_used_is_named(env):
    with pytest.raises(InputError, match=next(iter(env))):
        plan((f"{BEDROCK}/us.{OLD_ON_BEDROCK}/converse", HELLO), env=env)


def test_one_missing_key_does_not_hold_back_another_provider(tmp_path):
    requests = (CHAT, {"model": OLD, **HELLO}), (MESSAGES, {"model": SONNET, "max_tokens": 9, **HELLO})
    replay = Replay(plan(*requests, env={"OPENAI_API_KEY": KEY}), AnswersFile(tmp_path / "r"), runs=1, budget=1)
    assert (len(replay.pending), replay.plan.skipped) == (2, {"ANTHROPIC_API_KEY is not set.": 1})
