"""What a model answered, alike for every API. It is read from a whole reply, or from the events of a stream."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import count

from registry.records import record
from registry.replay import Api, bundled_replay
from rewriters.verify.compare.places import first_found, values_at
from rewriters.verify.recordings.exchange import Response
from rewriters.verify.shapes import Json, field, table, tables, text

NOT_JSON = object()
_OBJECT_START = re.compile(r'\{\s*"')
_MOST_FALSE_STARTS = 100
_MOST_TOKENS = 10**9  # a larger count is no count
_UNFINISHED = ("in_progress", "queued")


@record
class ToolCall:
    name: str
    arguments: str  # JSON in one spelling, or what the model wrote if that is not JSON


@record
class Answer:
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    error: str = ""
    is_cut: bool = False
    is_refused: bool = False
    input_tokens: int | None = None
    output_tokens: int | None = None  # with those spent on reasoning
    seconds: float | None = None


def parsed(written: str) -> object:
    """The value of a JSON text, or NOT_JSON."""
    try:
        return json.loads(written, parse_constant=int)  # `int` refuses NaN and Infinity, which are not JSON
    except (ValueError, RecursionError):
        return NOT_JSON


def in_one_spelling(written: str, indent: int | None = None) -> str:
    """JSON without its own spacing and order of keys. Other text only loses the space around it."""
    value = parsed(written)
    if not isinstance(value, dict | list):
        return written.strip()
    return json.dumps(value, sort_keys=True, ensure_ascii=False, indent=indent)


def read_answer(api: str, response: Response) -> Answer | None:
    """None unless it is a finished answer of this API."""
    form, objects = bundled_replay().apis[api], list(objects_in(response.text))
    # The end of Anthropic's stream is told in a `delta`.
    events = [part for one in objects for part in (one, table(one.get(form.envelope)), table(one.get("delta"))) if part]
    has_ended = any(first_found(event, form.ended) for event in events)
    is_refused = any(first_found(event, form.refused) for event in events)
    pieces = _Pieces()
    for event in objects:
        _READERS[api](event, pieces)
    if response.text.lstrip().startswith("{"):  # no stream, so it needs no last event
        has_ended = parsed(response.text) is not NOT_JSON and bool(has_ended or pieces.text or pieces.calls)
    if response.status != 200 or not (has_ended or is_refused):
        return None
    used, made = _tokens(events, form)
    return Answer(
        text=pieces.text,
        calls=tuple(ToolCall(name, in_one_spelling(written or "{}")) for name, written in pieces.calls.values()),
        error=next(filter(None, (text(field(event, "error", "message")) for event in events)), ""),
        is_cut=any(first_found(event, form.cut) for event in events),
        is_refused=is_refused,
        input_tokens=used,
        output_tokens=made,
        seconds=response.seconds if response.seconds and 0 < response.seconds < 10**6 else None,
    )


def objects_in(content: str) -> Iterator[Json]:
    """The outermost JSON objects, whatever frames them: `data:` lines, an array, or Bedrock's binary headers."""
    decoder, at, false_starts = json.JSONDecoder(), 0, 0
    while false_starts < _MOST_FALSE_STARTS and (start := _OBJECT_START.search(content, at)):
        try:
            found, at = decoder.raw_decode(content, start.start())
            yield found
        except (ValueError, RecursionError):
            at, false_starts = start.end(), false_starts + 1


def _tokens(events: list[Json], form: Api) -> tuple[int | None, int | None]:
    used, made = _sum(events, form.input_tokens), _sum(events, form.output_tokens)
    total = _sum(events, [form.total_tokens])
    return used, max(made or 0, total - used) if total and used else made


def _sum(events: list[Json], places: Iterable[str]) -> int | None:
    """A stream gives running totals, so the last count at each place holds."""
    counts = (
        [one for event in events for one in values_at(event, place) if type(one) is int and 0 <= one < _MOST_TOKENS]
        for place in places
    )
    last = [one[-1] for one in counts if one]
    return sum(last) if last else None


class _Pieces:
    def __init__(self) -> None:
        self.text = ""
        self.calls: dict[str, tuple[str, str]] = {}  # a name and arguments, by the call's position in the stream
        self._whole_calls = count()

    def add_call(self, name: object, arguments: object, position: object = None) -> None:
        """Without a position, it is a whole call. Arguments come as an object, or as pieces of its text."""
        key = f"whole {next(self._whole_calls)}" if position is None else str(position)
        known, written = self.calls.get(key, ("", ""))
        more = json.dumps(arguments) if table(arguments) else text(arguments)
        self.calls[key] = (known or text(name), written + more)


def _chat(event: Json, pieces: _Pieces) -> None:
    for choice in (one for one in tables(event.get("choices")) if not one.get("index")):
        message = table(choice.get("message") or choice.get("delta"))
        content = message.get("content")
        pieces.text += text(content) + "".join(text(part.get("text")) for part in tables(content))
        for call in tables(message.get("tool_calls")):
            position = call.get("index") if "delta" in choice else None
            pieces.add_call(field(call, "function", "name"), field(call, "function", "arguments"), position)
        for call in tables(message.get("function_call")):
            pieces.add_call(call.get("name"), call.get("arguments"), 0)


def _responses(event: Json, pieces: _Pieces) -> None:
    """A stream's last event holds the whole reply."""
    reply = table(event.get("response")) or event
    for item in tables(reply.get("output")) if reply.get("status") not in _UNFINISHED else ():
        if item.get("type") == "message":
            pieces.text += "".join(text(part.get("text")) for part in tables(item.get("content")))
        elif text(item.get("type")).endswith("_call"):
            arguments = item.get("arguments") or item.get("input") or item.get("action")
            pieces.add_call(item.get("name") or item["type"], arguments)


def _messages(event: Json, pieces: _Pieces) -> None:
    position, delta = event.get("index"), table(event.get("delta"))
    for block in tables(event.get("content") or event.get("content_block")):
        pieces.text += text(block.get("text"))
        if block.get("type") == "tool_use":
            pieces.add_call(block.get("name"), block.get("input"), position)
    pieces.text += text(delta.get("text"))
    if "partial_json" in delta:
        pieces.add_call("", delta["partial_json"], position)


def _gemini(event: Json, pieces: _Pieces) -> None:
    for part in tables(values_at(event, "candidates.0.content.parts.*")):
        pieces.text += "" if part.get("thought") else text(part.get("text"))
        for call in tables(field(part, "functionCall")):
            pieces.add_call(call.get("name"), call.get("args"))


def _converse(event: Json, pieces: _Pieces) -> None:
    for block in tables(field(event, "output", "message", "content") or event.get("start") or event.get("delta")):
        pieces.text += text(block.get("text"))
        for call in tables(block.get("toolUse")):
            pieces.add_call(call.get("name"), call.get("input"), event.get("contentBlockIndex"))


_READERS: dict[str, Callable[[Json, _Pieces], None]] = {
    "openai.chat": _chat,
    "openai.responses": _responses,
    "anthropic.messages": _messages,
    "gemini.generate": _gemini,
    "bedrock.converse": _converse,
}
