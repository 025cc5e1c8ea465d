"""Find values in JSON by the places that `replay.toml` names."""

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from rewriters.verify.shapes import field


def values_at(holder: object, place: str) -> list[object]:
    """Those that are not null or empty. An empty object counts, since it is how Google switches a tool on."""
    path, _, wanted = place.partition("=")
    found = [one for one in _walk(holder, path.split(".")) if one not in (None, "", [])]
    return [one for one in found if isinstance(one, str) and fnmatchcase(one, wanted)] if wanted else found


def first_found(holder: object, places: Iterable[str]) -> str:
    """The first of the places that has a value, or else an empty text."""
    return next((place for place in places if values_at(holder, place)), "")


def _walk(value: object, steps: list[str]) -> Iterator[object]:
    if not steps:
        yield value
    elif steps[0] in ("*", "0"):
        items = value if isinstance(value, list) else [value]  # Google takes a lone object for a list of one
        for item in items if steps[0] == "*" else items[:1]:
            yield from _walk(item, steps[1:])
    elif isinstance(value, dict):
        yield from _walk(field(value, steps[0]), steps[1:])
