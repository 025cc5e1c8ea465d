"""A conversation's turns, alike for every API."""

from collections.abc import Iterator

from registry.libraries import bundled_libraries
from registry.records import record
from rewriters.verify.shapes import Json, field, tables, text

HISTORIES = ("messages", "contents", "input")


@record
class Turn:
    is_an_answer: bool
    calls: tuple[Json, ...] = ()  # of tools
    has_results: bool = False  # of tools
    has_thinking: bool = False
    is_only_text: bool = False


def turns(body: Json) -> list[Turn]:
    history = next((body[key] for key in HISTORIES if key in body), None)
    return [_turn(one) for one in tables(history)]


def current_answers(body: Json) -> Iterator[Turn]:
    """The model's turns since the user last spoke, the newest first."""
    for turn in reversed(turns(body)):
        if turn.is_an_answer:
            yield turn
        elif not turn.has_results:
            return


def _turn(message: Json) -> Turn:
    parts = tables(message.get("content") or message.get("parts"))
    kind, role = text(message.get("type")), text(message.get("role"))
    calls = [
        *tables(message.get("tool_calls")),
        *tables(message.get("function_call")),
        *([message] if kind == "function_call" else []),
        *_of_kind(parts, "tool_use", "function_call"),
    ]
    is_a_result = role in ("tool", "function") or kind == "function_call_output"
    return Turn(
        is_an_answer=role in bundled_libraries().signs.answering_roles or kind in ("function_call", "reasoning"),
        calls=tuple(calls),
        has_results=is_a_result or bool(_of_kind(parts, "tool_result", "function_response")),
        has_thinking=bool(_of_kind(parts, "thinking", "redacted_thinking", "reasoning_content")),
        is_only_text=not calls and len(_of_kind(parts, "text")) == len(parts),
    )


def _of_kind(parts: list[Json], *kinds: str) -> list[Json]:
    """Anthropic gives a part a type. Google and Bedrock name its kind by its key."""
    return [one for one in parts if one.get("type") in kinds or any(field(one, kind) is not None for kind in kinds)]
