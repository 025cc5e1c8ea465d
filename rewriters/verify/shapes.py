"""Read JSON of any shape without failing. What is not of the expected kind counts as empty."""

from collections.abc import Mapping
from typing import Any

Json = Mapping[str, Any]


def table(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def tables(value: object) -> list[Json]:
    """The objects in a list. Google also takes a lone object for a list of one."""
    return [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, dict)]


def text(value: object) -> str:
    return value if isinstance(value, str) else ""


def number(value: object, default: int) -> int:
    return value if type(value) is int and value > 0 else default


def key_like(holder: Json, name: str) -> str | None:
    """The key that is `name` in snake case or in camel case."""
    wanted = name.replace("_", "").lower()
    return next((key for key in holder if key.replace("_", "").lower() == wanted), None)


def field(holder: object, *names: str) -> Any:
    """The value at a path of keys, each in either casing."""
    for name in names:
        holder = table(holder).get(key_like(table(holder), name) or name)
    return holder
