"""Gemini's generateContent, on the Gemini API and on Vertex AI."""

from rewriters.verify.judging import Judgement
from rewriters.verify.placeholders.content import (
    AUTO,
    INPUT_TOKENS,
    NONE,
    OUTPUT_TOKENS,
    REQUIRED,
    SIGNATURE,
    Content,
    Tool,
    content_for,
    new_id,
)
from rewriters.verify.placeholders.reply import PNG_AS_TEXT, Reply, as_data_lines, as_json
from rewriters.verify.placeholders.schemas import example
from rewriters.verify.shapes import Json, field, table, tables, text
from rewriters.verify.wire import Call

_USAGE = {
    "promptTokenCount": INPUT_TOKENS,
    "candidatesTokenCount": OUTPUT_TOKENS,
    "totalTokenCount": INPUT_TOKENS + OUTPUT_TOKENS,
}
_MODES = {"ANY": REQUIRED, "NONE": NONE}


def generate(call: Call, judged: Judgement) -> Reply:
    content = _content(call.fields)
    groups: list[list[Json]] = [[{"text": one}] for one in (content.pieces if call.is_stream else [content.text])]
    if content.tool:
        called = {"id": new_id(""), "name": content.tool, "args": content.arguments}
        groups = [[{"functionCall": called, "thoughtSignature": SIGNATURE}]]
    elif judged.model and judged.model.kind == "image":
        groups[-1].append({"inlineData": {"mimeType": "image/png", "data": PNG_AS_TEXT}})
    replies = [_reply(call, parts, is_last=parts is groups[-1]) for parts in groups]
    if not call.is_stream:
        return as_json(replies[0])
    return as_data_lines(replies) if "alt=sse" in call.url else as_json(replies)


def token_count(_call: Call, _judged: Judgement) -> Reply:
    return as_json({"totalTokens": INPUT_TOKENS})


def _reply(call: Call, parts: list[Json], is_last: bool) -> Json:
    candidate: dict[str, object] = {"index": 0, "content": {"role": "model", "parts": parts}}
    if is_last:
        candidate["finishReason"] = "STOP"
    return {"candidates": [candidate], "usageMetadata": _USAGE, "modelVersion": call.model}


def _content(body: Json) -> Content:
    declared = (one for tool in tables(body.get("tools")) for one in tables(field(tool, "function_declarations")))
    tools = [
        Tool(text(one.get("name")), table(one.get("parameters") or field(one, "parameters_json_schema")))
        for one in declared
    ]
    calling, config = field(body, "tool_config", "function_calling_config"), field(body, "generation_config")
    allowed = field(calling, "allowed_function_names")
    tools = [one for one in tools if not isinstance(allowed, list) or not allowed or one.name in allowed]
    schema = table(field(config, "response_schema") or field(config, "response_json_schema"))
    media_type = text(field(config, "response_mime_type"))
    if media_type.endswith("enum"):
        return Content(text(example(schema)))
    choice = _MODES.get(text(field(calling, "mode")).upper(), AUTO)
    return content_for(body, tools, choice, "", schema if schema or media_type.endswith("json") else None)
