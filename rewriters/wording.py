"""Small pieces that the engine's sentences share, and ways to say each thing once."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

_AT_A_PLACE = re.compile(r"(\S+:\d+): (.*)", re.S)
_PLACE = re.compile(r"(?<![^\s(])[^\s(:]+:\d+(?![\w/])")
_LIKEWISE_NAMED = 6
_LONG_SENTENCE = 60


def said_once(sentences: Iterable[str], interchangeable: Collection[str] = ()) -> tuple[str, ...]:
    """For one fix. Sentences that differ only in `interchangeable` words are one."""
    return tuple(_without_repeated_endings(merged(_with_all_places(sentences, interchangeable))))


def merged(sentences: Iterable[str]) -> list[str]:
    """Sentences that differ only in the first `path:line` that they name become one."""
    alike: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for text in dict.fromkeys(sentences):
        alike[tuple(_PLACE.split(text, maxsplit=1))].append(text)
    return [_with_others(first, others) for first, *others in (sorted(one, key=_position) for one in alike.values())]


def some(names: Iterable[str], most: int = 3, spell: Callable[[str], str] = str) -> str:
    """Such as "a, b and 4 more"."""
    distinct = list(dict.fromkeys(names))
    more = len(distinct) - most
    return ", ".join(map(spell, distinct[:most])) + (f" and {more:,} more" if more > 0 else "")


def _with_all_places(sentences: Iterable[str], interchangeable: Collection[str]) -> Iterator[str]:
    said: dict[str, tuple[str, list[str]]] = {}
    for sentence in sentences:
        match = _AT_A_PLACE.fullmatch(sentence)
        gist = text = match[2] if match else sentence
        for word in sorted(interchangeable, key=len, reverse=True) if match else ():
            gist = gist.replace(word, "")
        said.setdefault(gist, (text, []))[1].extend([match[1]] if match else [])
    return (f"{some(places, 8)}: {text}" if places else text for text, places in said.values())


def _position(text: str) -> tuple[str, int]:
    path, _, line = (place[0] if (place := _PLACE.search(text)) else ":0").rpartition(":")
    return path, int(line[:9])


def _with_others(first: str, others: Sequence[str]) -> str:
    places = [match[0] for text in others if (match := _PLACE.search(text))]
    return f"{first} Likewise at {some(places, _LIKEWISE_NAMED)}." if places else first


def _without_repeated_endings(texts: Iterable[str]) -> list[str]:
    """Many doubts end with what the target rejects, which needs saying only once."""
    endings: set[str] = set()
    kept = []
    for text in texts:
        start, stop, ending = text.rpartition(". ")
        is_repeated = stop and len(ending) > _LONG_SENTENCE and ending in endings
        kept.append(f"{start}." if is_repeated else text)
        endings.add(ending)
    return list(dict.fromkeys(kept))
