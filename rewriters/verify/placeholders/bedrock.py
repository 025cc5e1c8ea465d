"""Bedrock's Converse."""

import json
from collections.abc import Iterator
from contextlib import suppress

from rewriters.verify.judging import Judgement
from rewriters.verify.placeholders.content import (
    AUTO,
    INPUT_TOKENS,
    OUTPUT_TOKENS,
    REQUIRED,
    SIGNATURE,
    Content,
    Tool,
    content_for,
    new_id,
)
from rewriters.verify.placeholders.reply import Reply, as_frames, as_json
from rewriters.verify.shapes import Json, field, table, tables, text
from rewriters.verify.wire import Call

_METADATA = {
    "usage": {"inputTokens": INPUT_TOKENS, "outputTokens": OUTPUT_TOKENS, "totalTokens": INPUT_TOKENS + OUTPUT_TOKENS},
    "metrics": {"latencyMs": 1},
}


def converse(call: Call, judged: Judgement) -> Reply:
    content = _content(call.fields)
    tool = {"toolUseId": new_id("tooluse_"), "name": content.tool}
    ending = {"stopReason": "tool_use" if content.tool else "end_turn"}
    if call.is_stream:
        return as_frames([*_blocks(content, tool, judged.reasons), ("messageStop", ending), ("metadata", _METADATA)])
    reasoning = (
        [{"reasoningContent": {"reasoningText": {"text": "", "signature": SIGNATURE}}}] if judged.reasons else []
    )
    block = {"toolUse": {**tool, "input": content.arguments}} if content.tool else {"text": content.text}
    return as_json(
        {"output": {"message": {"role": "assistant", "content": [*reasoning, block]}}, **ending, **_METADATA}
    )


def _content(body: Json) -> Content:
    specs = (table(one.get("toolSpec")) for one in tables(field(body, "toolConfig", "tools")))
    tools = [Tool(text(one.get("name")), table(field(one, "inputSchema", "json"))) for one in specs if one]
    choice, schema = table(field(body, "toolConfig", "toolChoice")), None
    with suppress(ValueError):  # the schema is JSON inside a text
        written = text(field(body, "outputConfig", "textFormat", "structure", "jsonSchema", "schema"))
        schema = table(json.loads(written))
    return content_for(body, tools, REQUIRED if "any" in choice else AUTO, text(field(choice, "tool", "name")), schema)


def _blocks(content: Content, tool: Json, reasons: bool) -> Iterator[tuple[str, Json]]:
    yield "messageStart", {"role": "assistant"}
    if reasons:
        yield "contentBlockDelta", {"contentBlockIndex": 0, "delta": {"reasoningContent": {"signature": SIGNATURE}}}
        yield "contentBlockStop", {"contentBlockIndex": 0}
    at = {"contentBlockIndex": int(reasons)}
    if content.tool:
        yield "contentBlockStart", {**at, "start": {"toolUse": tool}}
    for piece in content.pieces:
        yield "contentBlockDelta", {**at, "delta": {"toolUse": {"input": piece}} if content.tool else {"text": piece}}
    yield "contentBlockStop", at
