"""OpenAI's Responses API."""

import time
from collections.abc import Iterator

from rewriters.verify.judging import Judgement
from rewriters.verify.placeholders.content import AUTO, INPUT_TOKENS, OUTPUT_TOKENS, Content, Tool, content_for, new_id
from rewriters.verify.placeholders.reply import Reply, as_json, as_named_events
from rewriters.verify.shapes import Json, field, table, tables, text
from rewriters.verify.wire import Call

_USAGE = {
    "input_tokens": INPUT_TOKENS,
    "input_tokens_details": {"cached_tokens": 0},
    "output_tokens": OUTPUT_TOKENS,
    "output_tokens_details": {"reasoning_tokens": 0},
    "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
}


def responses(call: Call, judged: Judgement) -> Reply:
    body, content = call.fields, _content(call.fields)
    reasoning = [{"id": new_id("rs_"), "type": "reasoning", "summary": []}] if judged.reasons else []
    response = {
        "id": new_id("resp_"),
        "object": "response",
        "created_at": int(time.time()),
        "status": "completed",
        "model": call.model,
        "output": [*reasoning, _item(content)],
        "error": None,
        "incomplete_details": None,
        "parallel_tool_calls": True,
        "tool_choice": body.get("tool_choice", AUTO),
        "tools": body.get("tools", []),
        "text": body.get("text", {"format": {"type": "text"}}),
        "usage": _USAGE,
    }
    if not call.is_stream:
        return as_json(response)
    return as_named_events({**one, "sequence_number": index} for index, one in enumerate(_events(response, content)))


def _content(body: Json) -> Content:
    functions = (one for one in tables(body.get("tools")) if one.get("type") == "function")
    tools = [Tool(text(one.get("name")), table(one.get("parameters"))) for one in functions]
    choice, form = body.get("tool_choice"), table(field(body, "text", "format"))
    schema = table(form.get("schema")) if text(form.get("type")).startswith("json") else None
    return content_for(body, tools, text(choice) or AUTO, text(field(choice, "name")), schema)


def _item(content: Content) -> Json:
    if content.tool:
        called = {"call_id": new_id("call_"), "name": content.tool, "arguments": content.written}
        return {"id": new_id("fc_"), "type": "function_call", "status": "completed", **called}
    part = {"type": "output_text", "text": content.text, "annotations": []}
    return {"id": new_id("msg_"), "type": "message", "status": "completed", "role": "assistant", "content": [part]}


def _events(response: Json, content: Content) -> Iterator[Json]:
    begun: Json = {**response, "status": "in_progress", "output": [], "usage": None}
    yield {"type": "response.created", "response": begun}
    yield {"type": "response.in_progress", "response": begun}
    for index, item in enumerate(response["output"]):
        emptied = {key: item[key][:0] for key in ("content", "arguments") if key in item}
        yield {"type": "response.output_item.added", "output_index": index, "item": {**item, **emptied}}
        at = {"item_id": item["id"], "output_index": index}
        if item["type"] == "function_call":
            yield from (
                {"type": "response.function_call_arguments.delta", **at, "delta": one} for one in content.pieces
            )
            yield {
                "type": "response.function_call_arguments.done",
                **at,
                "name": content.tool,
                "arguments": content.written,
            }
        elif item["type"] == "message":
            yield from _text_events(item["content"][0], content, {**at, "content_index": 0})
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    yield {"type": "response.completed", "response": response}


def _text_events(part: Json, content: Content, at: Json) -> Iterator[Json]:
    yield {"type": "response.content_part.added", **at, "part": {**part, "text": ""}}
    yield from ({"type": "response.output_text.delta", **at, "delta": one, "logprobs": []} for one in content.pieces)
    yield {"type": "response.output_text.done", **at, "text": content.text, "logprobs": []}
    yield {"type": "response.content_part.done", **at, "part": part}
