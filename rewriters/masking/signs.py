"""What `secrets.toml` says of secrets, and whether a text looks like one."""

import re
import tomllib
from functools import cache
from pathlib import Path

from registry.patterns import lazy_pattern
from registry.records import record

Span = tuple[int, int]

_RUN = lazy_pattern(rb"[A-Za-z0-9]{11,}")
_WORD = lazy_pattern(rb"[A-Z][a-z]{2,}|[a-z]{4,}")
_DIGIT = lazy_pattern(rb"\d")
_LONGER_THAN_WORDS = 24
_SHARE_IN_WORDS = 0.75


@record
class Shape:
    signs: tuple[bytes, ...]
    pattern: bytes  # compiled when one of the signs is first seen


@record
class Signs:
    prefixes: tuple[bytes, ...]
    shapes: tuple[Shape, ...]
    words: frozenset[str]
    endings: tuple[str, ...]
    suffixes: frozenset[str]
    text_tokens: tuple[str, ...]
    readers: frozenset[str]
    setters: frozenset[str]
    harmless: bytes
    wrappers: tuple[bytes, ...]
    code_suffixes: frozenset[str]


@cache
def signs() -> Signs:
    table = tomllib.loads(Path(__file__).with_name("secrets.toml").read_text(encoding="utf-8"))
    names, values = table["names"], table["values"]
    return Signs(
        prefixes=tuple(prefix.encode() for group in table["prefixes"].values() for prefix in group),
        shapes=tuple(Shape(tuple(map(str.encode, one["signs"])), one["pattern"].encode()) for one in table["shapes"]),
        words=frozenset(names["words"]),
        endings=tuple(names["endings"]),
        suffixes=frozenset(names["suffixes"]),
        text_tokens=tuple(f"{word}token" for word in names["text_tokens"]),
        readers=frozenset(names["readers"]),
        setters=frozenset(names["setters"]),
        harmless="|".join(values["harmless"]).encode(),
        wrappers=tuple(map(str.encode, values["wrappers"])),
        code_suffixes=frozenset(table["files"]["code"]),
    )


def is_harmless(value: bytes) -> bool:
    """Whether the value only says where a secret comes from, or that there is none."""
    return value.isascii() and bool(re.fullmatch(signs().harmless, value))


def is_not_words(value: bytes) -> bool:
    """Whether some part is too long for a word, or long and with digits in it. No part of a model's ID is."""
    runs = _RUN.findall(value)
    return any(len(run) >= _LONGER_THAN_WORDS or _DIGIT.search(run) or is_random(run) for run in runs)


def is_random(run: bytes) -> bool:
    """Whether these letters and digits are mixed, and too few of them make words for this to be a name."""
    if not _DIGIT.search(run) and (run.islower() or run.isupper()):
        return False
    return sum(map(len, _WORD.findall(run))) < _SHARE_IN_WORDS * len(run)
