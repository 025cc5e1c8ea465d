"""Reading replies, whole and streamed."""

import json

import pytest

from rewriters.verify.compare.answers import Answer, ToolCall, read_answer
from rewriters.verify.placeholders.reply import as_data_lines, as_frames, as_json, as_named_events
from rewriters.verify.recordings.exchange import Response

TEXT, CALLS = 'Café {"x"', (ToolCall("f", '{"a": 1, "b": 2}'), ToolCall("g", "{}"))
HALVES = ('{"b": 2,', ' "a":1}')


def chunk(finish=None, **delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}


RESPONSE = {
    "status": "completed",
    "error": None,
    "output": [
        {"type": "reasoning", "content": [{"type": "reasoning_text", "text": "Hm"}]},
        {"type": "message", "content": [{"type": "output_text", "text": TEXT}]},
        {"type": "function_call", "name": "f", "arguments": "".join(HALVES)},
        {"type": "function_call", "name": "g", "arguments": ""},
    ],
    "usage": {"input_tokens": 30, "output_tokens": 7},
}
GEMINI = [
    {"candidates": [{"content": {"parts": [{"text": "Hm", "thought": True}, {"text": TEXT}]}}]},
    {"candidates": [{"content": {"parts": [{"functionCall": {"name": "f", "args": {"b": 2, "a": 1}}}]}}]},
    {
        "candidates": [{"content": {"parts": [{"functionCall": {"name": "g"}}]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 30, "candidatesTokenCount": 3, "thoughtsTokenCount": 4},
    },
]
STREAMS = {
    "openai.chat": as_data_lines(
        [
            *(chunk(content=one) for one in (TEXT[:2], TEXT[2:])),
            chunk(tool_calls=[{"index": 0, "function": {"name": "f", "arguments": HALVES[0]}}]),
            chunk(tool_calls=[{"index": 1, "function": {"name": "g", "arguments": ""}}]),
            chunk(tool_calls=[{"index": 0, "function": {"arguments": HALVES[1]}}]),
            chunk("tool_calls"),
            {"choices": [], "usage": {"prompt_tokens": 30, "completion_tokens": 3, "total_tokens": 37}},
        ],
        "[DONE]",
    ),
    "openai.responses": as_named_events(
        [
            {"type": "response.created", "response": {"status": "in_progress", "output": []}},
            {"type": "response.output_text.delta", "delta": TEXT},
            {"type": "response.completed", "response": RESPONSE},
        ]
    ),
    "anthropic.messages": as_named_events(
        [
            {
                "type": "message_start",
                "message": {"usage": {"input_tokens": 10, "cache_read_input_tokens": 20, "output_tokens": 1}},
            },
            {"type": "content_block_delta", "index": 0, "delta": {"thinking": "Hm"}},
            {"type": "content_block_delta", "index": 1, "delta": {"text": TEXT}},
            {
                "type": "content_block_start",
                "index": 2,
                "content_block": {"type": "tool_use", "name": "f", "input": {}},
            },
            *({"type": "content_block_delta", "index": 2, "delta": {"partial_json": one}} for one in HALVES),
            {
                "type": "content_block_start",
                "index": 3,
                "content_block": {"type": "tool_use", "name": "g", "input": {}},
            },
            {"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 7}},
        ]
    ),
    "gemini.generate": as_data_lines(GEMINI),
    "bedrock.converse": as_frames(
        [
            ("contentBlockDelta", {"contentBlockIndex": 0, "delta": {"text": TEXT}}),
            ("contentBlockStart", {"contentBlockIndex": 1, "start": {"toolUse": {"name": "f"}}}),
            *(("contentBlockDelta", {"contentBlockIndex": 1, "delta": {"toolUse": {"input": one}}}) for one in HALVES),
            ("contentBlockStart", {"contentBlockIndex": 2, "start": {"toolUse": {"name": "g"}}}),
            ("messageStop", {"stopReason": "tool_use"}),
            ("metadata", {"usage": {"inputTokens": 30, "outputTokens": 7}}),
        ]
    ),
}


def read(api, chunks):
    return read_answer(api, Response(200, b"".join(chunks).decode(errors="replace")))


@pytest.mark.parametrize(
    ("api", "reply"), [*STREAMS.items(), ("gemini.generate", as_json(GEMINI)), ("openai.responses", as_json(RESPONSE))]
)
def test_text_calls_and_tokens_are_put_together(api, reply):
    assert read(api, reply.chunks) == Answer(TEXT, CALLS, input_tokens=30, output_tokens=7)


@pytest.mark.parametrize("api", STREAMS)
def test_a_stream_that_broke_off_is_no_answer(api):
    assert read(api, STREAMS[api].chunks[:2]) is None


@pytest.mark.parametrize(
    ("api", "body", "answer"),
    [
        ("openai.chat", {"choices": [{"message": {}, "finish_reason": "length"}]}, Answer(is_cut=True)),
        ("openai.chat", {"choices": [{"message": {"refusal": "No"}}]}, Answer(is_refused=True)),
        ("openai.chat", {"choices": [{"message": {"content": [{"text": "Hi"}]}}]}, Answer("Hi")),
        (
            "openai.responses",
            {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}},
            Answer(is_cut=True),
        ),
        ("openai.responses", {"status": "failed", "error": {"message": "Oops"}}, Answer(error="Oops")),
        ("anthropic.messages", {"content": [], "stop_reason": "max_tokens"}, Answer(is_cut=True)),
        ("anthropic.messages", {"content": [], "stop_reason": "refusal"}, Answer(is_refused=True)),
        ("gemini.generate", {"candidates": [{"finishReason": "MAX_TOKENS"}]}, Answer(is_cut=True)),
        ("gemini.generate", {"promptFeedback": {"blockReason": "OTHER"}}, Answer(is_refused=True)),
        ("bedrock.converse", {"stopReason": "max_tokens"}, Answer(is_cut=True)),
        *((api, {"choices": 1, "output": [1], "content": 2, "candidates": "x", "usage": []}, None) for api in STREAMS),
    ],
)
def test_how_an_answer_ended(api, body, answer):
    assert read(api, [json.dumps(body).encode()]) == answer
