"""A request's conversation as plain text, for a person who reads its answers."""

from rewriters.verify.shapes import Json, field, table, text
from rewriters.verify.turns import HISTORIES

_SYSTEM = ("system", "instructions", "systemInstruction")
_HOLDERS = ("text", "content", "parts", "output", "toolResult")
_DEEPEST = 8


def conversation(body: Json) -> list[tuple[str, str]]:
    """Who spoke, and what they said."""
    history: object = next((body[key] for key in HISTORIES if key in body), [])
    turns = [("system", _words(given)) for key in _SYSTEM if (given := field(body, key))]
    for turn in history if isinstance(history, list) else [history]:
        role = text(table(turn).get("role")) or text(table(turn).get("type")) or "user"
        turns.append((role, _words(turn) or "(no text)"))
    return turns


def _words(value: object, depth: int = 0) -> str:
    if depth > _DEEPEST or not isinstance(value, dict | list):
        return text(value)
    parts = value if isinstance(value, list) else [value.get(key) for key in _HOLDERS]
    return "\n".join(filter(None, (_words(one, depth + 1) for one in parts)))
