"""Chat Completions, and the Completions that came before it."""

import time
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
from rewriters.verify.placeholders.reply import Reply, as_data_lines, as_json
from rewriters.verify.shapes import Json, field, number, table, tables, text
from rewriters.verify.wire import Call

_USAGE = {
    "prompt_tokens": INPUT_TOKENS,
    "completion_tokens": OUTPUT_TOKENS,
    "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
}
_MOST_CHOICES = 128


def chat(call: Call, judged: Judgement) -> Reply:
    body = call.fields
    content = _content(body)
    kind = "" if not content.tool else "tool_calls" if body.get("tools") else "function_call"
    signed = {"extra_content": {"google": {"thought_signature": SIGNATURE}}} if judged.maker == "gemini" else {}
    if call.is_stream:
        head = _head(call, "chat.completion.chunk")
        deltas: list[Json] = [{"delta": one, "finish_reason": None} for one in _deltas(content, kind, signed)]
        steps = [*deltas, {"delta": {}, "finish_reason": kind or "stop"}]
        events = [{**head, "choices": [{"index": 0, **one}]} for one in steps]
        usage = [{**head, "choices": [], "usage": _USAGE}] if field(body, "stream_options", "include_usage") else []
        return as_data_lines([*events, *usage], "[DONE]")
    said = _calling(kind, content.tool, content.written, signed) if kind else {"content": content.text}
    choice = {"message": {"role": "assistant", "content": None, **said}, "logprobs": _logprobs(body, content)}
    choices = [{"index": index, **choice, "finish_reason": kind or "stop"} for index in _indices(body)]
    return as_json({**_head(call, "chat.completion"), "choices": choices, "usage": _USAGE})


def completion(call: Call, _judged: Judgement) -> Reply:
    choices = [{"index": one, "text": TEXT, "logprobs": None, "finish_reason": "stop"} for one in _indices(call.fields)]
    reply = {**_head(call, "text_completion"), "choices": choices, "usage": _USAGE}
    return as_data_lines([reply], "[DONE]") if call.is_stream else as_json(reply)


def _content(body: Json) -> Content:
    functions = [table(one.get("function")) for one in tables(body.get("tools"))] or tables(body.get("functions"))
    tools = [Tool(text(one.get("name")), table(one.get("parameters"))) for one in functions if one]
    choice = body.get("tool_choice") or body.get("function_call") or AUTO
    forced = text(field(choice, "function", "name") or field(choice, "name"))
    form = table(body.get("response_format"))
    schema = table(field(form, "json_schema", "schema")) if text(form.get("type")).startswith("json") else None
    return content_for(body, tools, REQUIRED if choice == "any" else text(choice) or AUTO, forced, schema)


def _logprobs(body: Json, content: Content) -> Json | None:
    token = {"token": content.text, "logprob": 0.0, "bytes": list(content.text.encode())}
    return {"content": [{**token, "top_logprobs": [token]}]} if body.get("logprobs") else None


def _calling(kind: str, name: str, arguments: str, more: Json) -> Json:
    function = {"name": name, "arguments": arguments}
    tool_call = {"id": new_id("call_"), "type": "function", "function": function, **more}
    return {kind: function if kind == "function_call" else [tool_call]}


def _deltas(content: Content, kind: str, signed: Json) -> Iterator[Json]:
    opening = _calling(kind, content.tool, "", {"index": 0, **signed}) if kind else {"content": ""}
    yield {"role": "assistant", **opening}
    for piece in content.pieces:
        more = {"arguments": piece}
        if not kind:
            yield {"content": piece}
        else:
            yield {kind: more if kind == "function_call" else [{"index": 0, "function": more}]}


def _head(call: Call, kind: str) -> Json:
    return {"id": new_id("chatcmpl-"), "object": kind, "created": int(time.time()), "model": call.model}


def _indices(body: Json) -> range:
    return range(min(number(body.get("n"), 1), _MOST_CHOICES))
