"""Anthropic's Messages, on its own hosts and through Bedrock's InvokeModel."""

import base64
import json
from collections.abc import Iterator

from rewriters.verify.judging import Judgement
from rewriters.verify.placeholders.content import (
    AUTO,
    INPUT_TOKENS,
    OUTPUT_TOKENS,
    REQUIRED,
    SIGNATURE,
    TEXT,
    Content,
    Tool,
    content_for,
    new_id,
)
from rewriters.verify.placeholders.reply import Reply, as_frames, as_json, as_named_events
from rewriters.verify.shapes import Json, field, table, tables, text
from rewriters.verify.wire import Call


def messages(call: Call, judged: Judgement) -> Reply:
    message, content = _message(call, judged)
    return as_named_events(_events(message, content)) if call.is_stream else as_json(message)


def invoke(call: Call, judged: Judgement) -> Reply:
    message, content = _message(call, judged)
    if not call.is_stream:
        return as_json(message)
    packed = (base64.b64encode(json.dumps(one).encode()).decode() for one in _events(message, content))
    return as_frames(("chunk", {"bytes": one}) for one in packed)


def completion(call: Call, _judged: Judgement) -> Reply:
    reply = {"type": "completion", "id": new_id("compl_"), "model": call.model, "completion": TEXT}
    return as_named_events([reply]) if call.is_stream else as_json({**reply, "stop_reason": "stop_sequence"})


def token_count(_call: Call, _judged: Judgement) -> Reply:
    return as_json({"input_tokens": INPUT_TOKENS})


def _message(call: Call, judged: Judgement) -> tuple[Json, Content]:
    content = _content(call.fields)
    thinking = [{"type": "thinking", "thinking": "", "signature": SIGNATURE}] if judged.reasons else []
    tool_use = {"type": "tool_use", "id": new_id("toolu_"), "name": content.tool, "input": content.arguments}
    message = {
        "id": new_id("msg_"),
        "type": "message",
        "role": "assistant",
        "model": call.model,
        "content": [*thinking, tool_use if content.tool else {"type": "text", "text": content.text}],
        "stop_reason": "tool_use" if content.tool else "end_turn",
        "stop_sequence": None,
        "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
    }
    return message, content


def _content(body: Json) -> Content:
    own = (one for one in tables(body.get("tools")) if "input_schema" in one)  # the others are Anthropic's
    tools = [Tool(text(one.get("name")), table(one["input_schema"])) for one in own]
    kind = text(field(body, "tool_choice", "type")) or AUTO
    form = table(field(body, "output_config", "format") or body.get("output_format"))
    forced, schema = text(field(body, "tool_choice", "name")), table(form.get("schema")) if form else None
    return content_for(body, tools, REQUIRED if kind == "any" else kind, forced, schema)


def _events(message: Json, content: Content) -> Iterator[Json]:
    yield {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        emptied = {key: type(block[key])() for key in ("signature", "input", "text") if key in block}
        yield {"type": "content_block_start", "index": index, "content_block": {**block, **emptied}}
        yield from ({"type": "content_block_delta", "index": index, "delta": one} for one in _deltas(block, content))
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": ending, "usage": {"output_tokens": OUTPUT_TOKENS}}
    yield {"type": "message_stop"}


def _deltas(block: Json, content: Content) -> list[Json]:
    if block["type"] == "thinking":
        return [{"type": "signature_delta", "signature": SIGNATURE}]
    kind, key = ("input_json_delta", "partial_json") if content.tool else ("text_delta", "text")
    return [{"type": kind, key: one} for one in content.pieces]
