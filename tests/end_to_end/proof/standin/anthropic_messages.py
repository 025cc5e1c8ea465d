"""Anthropic's Messages API."""

from dataclasses import dataclass

from tests.end_to_end.proof.standin.wire import Stream, filled, look_up, refuse_fields, refuse_if, starved, text_for


@dataclass(frozen=True)
class Model:
    thinking: tuple[str, ...]  # The types it takes. The first is the default.
    effort: str | None
    sampling: bool = False
    prefill: bool = False
    forced_tools: bool = True


MODELS = {
    "claude-haiku-4-5-20251001": Model(("disabled", "enabled"), None, sampling=True, prefill=True),
    "claude-sonnet-4-6": Model(("disabled", "enabled", "adaptive"), "high", sampling=True),
    "claude-opus-4-8": Model(("disabled", "adaptive"), "high"),
    "claude-haiku-5-5": Model(("adaptive", "disabled"), "medium"),
    "claude-sonnet-5-5": Model(("adaptive", "between_tools"), "high", forced_tools=False),
    "claude-opus-5-5": Model(("adaptive",), "medium", forced_tools=False),
}
_NO_SAMPLING_FROM = "2026-10-21"


def messages(body, version):
    model = look_up(body.get("model"), MODELS)
    thinking = body.get("thinking") or {"type": model.thinking[0]}
    effort = (body.get("output_config") or {}).get("effort") or model.effort
    _check_request(model, body, version)
    _check_thinking(model, thinking, effort)

    thinks = thinking["type"] in ("adaptive", "enabled")
    blocks = []
    if thinks or (thinking["type"] == "between_tools" and body.get("tools")):
        shown = thinking["type"] == "enabled" or thinking.get("display") == "summarized"
        blocks.append({"type": "thinking", "thinking": "Weighing it up." if shown else "", "signature": "c2ln"})
    if thinks and starved(effort or "low", body["max_tokens"]):
        stop = "max_tokens"
    else:
        blocks.append(_answer(body))
        stop = "tool_use" if blocks[-1]["type"] == "tool_use" else "end_turn"
    reply = {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": body["model"],
        "content": blocks,
        "stop_reason": stop,
        "stop_sequence": None,
        "usage": {"input_tokens": 1000, "output_tokens": 100},
    }
    return Stream(list(_events(reply))) if body.get("stream") else reply


def _check_request(model, body, version):
    refuse_if(not version, "the 'anthropic-version' header is required")
    refuse_if("max_tokens" not in body, "'max_tokens' is required")
    refuse_fields(body, ["effort", "reasoning_effort"], "is not a top-level field")
    if not model.sampling or version >= _NO_SAMPLING_FROM:
        refuse_fields(body, ["temperature", "top_p", "top_k"], "is not supported with this model and API version")
    refuse_if("temperature" in body and "top_p" in body, "'temperature' and 'top_p' cannot both be set")
    refuse_if(body["messages"][-1]["role"] == "assistant" and not model.prefill, "this model does not take a prefill")
    forced = (body.get("tool_choice") or {}).get("type") in ("any", "tool")
    refuse_if(forced and not model.forced_tools, "'tool_choice' cannot force a tool with this model")


def _check_thinking(model, thinking, effort):
    kind = thinking["type"]
    refuse_if(kind not in model.thinking, f"thinking type '{kind}' is not supported with this model")
    refuse_if(("budget_tokens" in thinking) != (kind == "enabled"), "'budget_tokens' goes with thinking type 'enabled'")
    refuse_if(kind == "between_tools" and len(thinking) > 1, "thinking type 'between_tools' takes no other key")
    refuse_if(effort and not model.effort, "'effort' is not supported with this model")
    turned_off = model.thinking[0] == "adaptive" and kind != "adaptive"
    refuse_if(turned_off and effort in ("xhigh", "max"), f"thinking cannot be turned off at effort '{effort}'")


def _answer(body):
    tools, content = body.get("tools"), body["messages"][-1]["content"]
    if tools and (isinstance(content, str) or content[0]["type"] != "tool_result"):
        tool = tools[0]
        return {"type": "tool_use", "id": "toolu_1", "name": tool["name"], "input": filled(tool["input_schema"])}
    return {"type": "text", "text": text_for((body.get("output_config") or {}).get("format", {}).get("schema"))}


def _events(reply):
    yield {"type": "message_start", "message": reply | {"content": [], "stop_reason": None}}
    for index, block in enumerate(reply["content"]):
        is_text = block["type"] == "text"
        opening = block | {"text": ""} if is_text else block
        yield {"type": "content_block_start", "index": index, "content_block": opening}
        if is_text:
            yield {"type": "content_block_delta", "index": index, "delta": block | {"type": "text_delta"}}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": reply["stop_reason"]}, "usage": reply["usage"]}
    yield {"type": "message_stop"}
