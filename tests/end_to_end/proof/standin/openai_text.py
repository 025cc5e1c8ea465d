"""OpenAI's Chat Completions and Responses."""

import json
from dataclasses import dataclass

from tests.end_to_end.proof.standin.wire import Stream, filled, look_up, refuse_fields, refuse_if, starved, text_for


@dataclass(frozen=True)
class Model:
    has_none: bool
    chat_tools: bool


MODELS = {
    **dict.fromkeys(("gpt-5.6-sol", "gpt-5.6-terra", "gpt-5.6-luna", "gpt-6-luna", "gpt-6-sol"), Model(True, True)),
    "gpt-6.1-terra": Model(True, False),
    **dict.fromkeys(("gpt-6.1-sol", "gpt-6.2-sol"), Model(False, False)),
}
_EFFORTS = ("low", "medium", "high", "xhigh", "max")
_SAMPLING = ("temperature", "top_p", "logprobs", "top_logprobs")


def chat(body):
    model = look_up(body.get("model"), MODELS)
    effort = body.get("reasoning_effort") or "medium"
    refuse_fields(body, ["max_tokens"], "is not supported with this model: use 'max_completion_tokens'")
    refuse_fields(body, ["reasoning", "max_output_tokens"], "is not a parameter of Chat Completions")
    refuse_if(effort == "max", "reasoning effort 'max' needs the Responses API")
    _check(model, effort, {name: value for name, value in body.items() if (name, value) != ("temperature", 1)})
    refuse_fields(body, ["functions", "function_call"], "is not supported with this model: use 'tools'")
    _check_results(body["messages"])
    tools = body.get("tools")
    refuse_if(tools and not (model.chat_tools and effort == "none"), "'tools' with reasoning need the Responses API")

    message, finish = {"role": "assistant", "content": ""}, "stop"
    if starved(effort, body.get("max_completion_tokens")):
        finish = "length"
    elif tools and body["messages"][-1]["role"] != "tool":
        tool = tools[0]["function"]
        function = {"name": tool["name"], "arguments": json.dumps(filled(tool["parameters"]))}
        message["tool_calls"] = [{"index": 0, "id": "call_1", "type": "function", "function": function}]
        finish = "tool_calls"
    else:
        message["content"] = text_for((body.get("response_format") or {}).get("json_schema", {}).get("schema"))

    head = {"id": "chatcmpl-1", "created": 0, "model": body["model"]}
    if body.get("stream"):
        choices = [{"delta": message, "finish_reason": None}, {"delta": {}, "finish_reason": finish}]
        chunks = [head | {"object": "chat.completion.chunk", "choices": [{"index": 0} | each]} for each in choices]
        return Stream([*chunks, "[DONE]"])
    return head | {
        "object": "chat.completion",
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100},
    }


def responses(body):
    model = look_up(body.get("model"), MODELS)
    effort = (body.get("reasoning") or {}).get("effort") or "medium"
    refuse_fields(body, ["max_tokens", "max_completion_tokens", "reasoning_effort"], "is not a parameter of Responses")
    refuse_fields(body, ["messages", "response_format", "seed"], "is not a parameter of Responses")
    refuse_if(any("function" in tool for tool in body.get("tools") or []), "a tool's members must not be nested")
    _check_outputs([] if isinstance(body["input"], str) else body["input"])
    logprobs = "message.output_text.logprobs" in (body.get("include") or [])
    _check(model, effort, body | {"logprobs": logprobs or None})

    output = [] if effort == "none" else [{"type": "reasoning", "id": "rs_1", "summary": []}]
    cut_short = starved(effort, body.get("max_output_tokens"))
    if not cut_short:
        output.append(_output_item(body) | {"id": "item_1", "status": "completed"})
    return {
        "id": "resp_1",
        "object": "response",
        "created_at": 0,
        "model": body["model"],
        "status": "incomplete" if cut_short else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if cut_short else None,
        "output": output,
        "usage": {"input_tokens": 1000, "output_tokens": 100, "total_tokens": 1100},
    }


def _check_results(turns):
    calls = {call["id"] for turn in turns for call in turn.get("tool_calls") or []}
    for turn in turns:
        refuse_if(turn["role"] == "function", "the role 'function' is not supported with this model")
        refuse_if(turn["role"] == "tool" and turn.get("tool_call_id") not in calls, "a result must follow its call")


def _check_outputs(items):
    calls = {item["call_id"] for item in items if item.get("type") == "function_call"}
    for item in items:
        refuse_if(item.get("role") == "tool" or "tool_calls" in item, "a turn has the shape of Chat Completions")
        is_a_result = item.get("type") == "function_call_output"
        refuse_if(is_a_result and item["call_id"] not in calls, "a result must follow its call")


def _output_item(body):
    tools, turns = body.get("tools"), body["input"]
    if tools and (isinstance(turns, str) or turns[-1].get("type") != "function_call_output"):
        arguments = json.dumps(filled(tools[0]["parameters"]))
        return {"type": "function_call", "call_id": "call_1", "name": tools[0]["name"], "arguments": arguments}
    text = text_for((body.get("text") or {}).get("format", {}).get("schema"))
    content = [{"type": "output_text", "text": text, "annotations": []}]
    return {"type": "message", "role": "assistant", "content": content}


def _check(model, effort, fields):
    known = effort in _EFFORTS or (effort == "none" and model.has_none)
    refuse_if(not known, f"reasoning effort '{effort}' is not supported with this model")
    if effort != "none":
        refuse_fields(fields, _SAMPLING, "is supported only with reasoning effort 'none'")
    refuse_fields(fields, ["n"], "is not supported with this model")
    for name in ("stop", "frequency_penalty", "presence_penalty", "logit_bias"):
        refuse_if(fields.get(name), f"'{name}' is not supported with this model")
    refuse_fields(fields, [name for name in fields if not name.islower()], "is an unknown parameter")
