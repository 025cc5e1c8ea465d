"""The Gemini API's generateContent."""

import re
from dataclasses import dataclass

from tests.end_to_end.proof.standin.wire import Refusal, Stream, look_up, refuse_fields, refuse_if, starved, text_for

# Prompts with which a program can try its handlers.
BLOCKED, OVER_THE_QUOTA = "Be blocked", "Be over the quota"


@dataclass(frozen=True)
class Model:
    default_level: str
    has_minimal: bool = True
    zero_budget: bool = True


MODELS = {
    "gemini-3.5-flash-lite": Model("minimal", zero_budget=False),
    "gemini-3.6-flash": Model("medium"),
    "gemini-3.8-flash": Model("medium", has_minimal=False),
}


def generate(name, body, streaming):
    model = look_up(name, MODELS)
    config = _snake_case(_snake_case(body).get("generation_config"))
    refuse_fields(config, ["frequency_penalty", "presence_penalty"], "is not supported with this model")
    refuse_fields(config, ["thinking_level", "thinking_budget"], "belongs in 'thinking_config'")
    refuse_if(config.get("candidate_count", 1) != 1, "'candidate_count' must be 1")
    refuse_if(body["contents"][-1].get("role") == "model", "the last turn cannot be the model's")
    level = _level(model, _snake_case(config.get("thinking_config")))
    asked = body["contents"][-1]["parts"][0].get("text")
    if asked == OVER_THE_QUOTA:
        raise Refusal("The quota is used up", 429)
    if asked == BLOCKED:
        return {"promptFeedback": {"blockReason": "SAFETY"}}

    cut_short = starved(level, config.get("max_output_tokens"))
    parts = [] if cut_short else [{"text": text_for(config.get("response_json_schema", config.get("response_schema")))}]
    candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "MAX_TOKENS" if cut_short else "STOP"}
    reply = {
        "candidates": [candidate],
        "modelVersion": name,
        "usageMetadata": {"promptTokenCount": 1000, "candidatesTokenCount": 100, "totalTokenCount": 1100},
    }
    return Stream([reply]) if streaming else reply


def _level(model, thinking):
    level, budget = thinking.get("thinking_level"), thinking.get("thinking_budget")
    refuse_if(level and budget is not None, "'thinking_budget' and 'thinking_level' cannot both be set")
    refuse_if(budget == 0 and not model.zero_budget, "'thinking_budget' cannot be 0 with this model")
    # A model that accepts a budget of 0 thinks anyway.
    level = (level or model.default_level).lower()
    known = level in ("low", "medium", "high") or (level == "minimal" and model.has_minimal)
    refuse_if(not known, f"thinking level '{level}' is not supported with this model")
    return level


def _snake_case(fields):
    """Google's JSON takes either spelling of a field."""
    return {re.sub("[A-Z]", r"_\g<0>", name).lower(): value for name, value in (fields or {}).items()}
