"""What the three APIs have in common: refusals, replies, retirements and the cost of reasoning.

The stand-in is written from the providers' documented rules. It must never import or read `registry` or
`rewriters`: a mistake shared by both sides would pass unnoticed.
"""

import json
from dataclasses import dataclass

# Late enough for gpt-4o and whisper-1 to be gone.
TODAY = "2027-03-01"
ANSWER = "The stand-in answers."

SHUTDOWNS = {
    "claude-2.1": "2025-07-21",
    "claude-3-5-haiku-20241022": "2026-02-19",
    "claude-3-5-sonnet-20241022": "2025-10-28",
    "claude-3-7-sonnet-20250219": "2026-02-19",
    "claude-3-haiku-20240307": "2026-04-20",
    "claude-opus-4-1-20250805": "2026-08-05",
    "claude-sonnet-4-20250514": "2026-06-15",
    "claude-sonnet-4-5": "2026-11-30",
    "dall-e-3": "2026-05-12",
    "gemini-1.5-flash": "2025-09-29",
    "gemini-2.0-flash": "2026-06-01",
    "gemini-2.5-flash-preview-05-20": "2025-11-18",
    "gpt-3.5-turbo": "2026-10-23",
    "gpt-3.5-turbo-instruct": "2026-09-28",
    "gpt-4": "2026-10-23",
    "gpt-4-turbo": "2026-10-23",
    "gpt-4.1": "2027-01-14",
    "gpt-4.1-mini": "2027-01-14",
    "gpt-4o": "2027-01-14",
    "gpt-4o-mini": "2027-01-14",
    "gpt-5": "2026-12-11",
    "whisper-1": "2027-02-26",
}

# Invented: the providers say only that reasoning counts against the cap.
_REASONING_TOKENS = {"none": 0, "minimal": 0, "low": 128, "medium": 512, "high": 1024, "xhigh": 2048, "max": 4096}


class Refusal(Exception):
    def __init__(self, message, status=400):
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Stream:
    """A reply sent as server-sent events."""

    events: list


def refuse_if(condition, message):
    if condition:
        raise Refusal(message)


def refuse_fields(fields, names, why):
    for name in names:
        refuse_if(fields.get(name) is not None, f"'{name}' {why}")


def look_up(model, served):
    if model in SHUTDOWNS:
        raise Refusal(f"The model '{model}' was retired on {SHUTDOWNS[model]}", 404)
    if model not in served:
        raise Refusal(f"The model '{model}' does not exist on this endpoint", 404)
    return served[model]


def starved(effort, cap):
    """Whether reasoning uses up the cap before any text is written."""
    return cap is not None and cap <= _REASONING_TOKENS[effort]


def filled(schema):
    """Tool arguments or structured output: every property holds the answer."""
    return dict.fromkeys(schema.get("properties", {}), ANSWER)


def text_for(schema):
    return json.dumps(filled(schema)) if schema else ANSWER
