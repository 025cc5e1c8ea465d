"""Say where the secrets of a file or a text are, and write a mask in their place."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from operator import itemgetter

from registry.patterns import lazy_pattern
from rewriters.masking import by_name, by_shape
from rewriters.masking.signs import Span, signs
from rewriters.source import Source

MASK = "***"

# A file is searched a block at a time, so that showing one line costs the same in a file of any size.
_BLOCK = 16_384
_MARGIN = 8_192  # enough to see the first line of a private key from its last
_SHORTEST_REPEATED = 6  # a shorter text turns up in output by chance
_ON_ONE_LINE = lazy_pattern(rb"\S(?:[^\r\n]*\S)?")
_SHELL_VALUE = rb"""((?:"[^"]*"|'[^']*'|\S)+)"""
# In a command, any variable may be a secret.
_IN_A_COMMAND = (
    rb"\b[A-Z_][A-Z\d_]*=" + _SHELL_VALUE,
    rb"(?i)(?<!\S)--?[\w-]*(?:key|token|secret|password)[= ]" + _SHELL_VALUE,
    rb"://([^/\s]*)@",
)


def secrets_in(source: Source, start: int, end: int) -> list[Span]:
    """The parts of secrets that lie between two offsets, in order. None of them crosses a line end."""
    is_code = source.path.rpartition(".")[2].lower() in signs().code_suffixes
    found = []
    for block in range(start - start % _BLOCK, end, _BLOCK):
        base = max(block - _MARGIN, 0)
        spans = _search(source.utf8[base : block + _BLOCK + _MARGIN], is_code)
        first, last = max(start, block) - base, min(end, block + _BLOCK) - base
        for left, right in spans[bisect_right(spans, first, key=itemgetter(1)) :]:
            if left >= last:
                break
            found.append((max(base + left, start), min(base + right, end)))
    return _merged((left, right) for left, right in found if left < right)


def masked_slice(source: Source, start: int, end: int, keep: Span = (0, 0)) -> str:
    """Part of a file, fit to show. A secret that either end cuts through is masked too. `keep` is never masked."""
    spans = without(secrets_in(source, start, end), [keep])
    return _masked(source.utf8[start:end], [(left - start, right - start) for left, right in spans], "ignore")


def masked_text(text: str) -> str:
    """For words that may repeat something of the user's, such as a name from their code or a program's output."""
    data = text.encode(errors="surrogatepass")
    return _masked(data, spans) if (spans := _search(data, True)) else text


def masked_command(command: str) -> str:
    data = command.encode(errors="surrogatepass")
    values = (match.span(1) for pattern in _IN_A_COMMAND for match in re.finditer(pattern, data))
    return _masked(data, _merged([*values, *_search(data, False)]))


def output_masker(command: str) -> Callable[[str], str]:
    """Masks a line that the command prints, which may repeat one of the command's secrets without its name."""
    data = command.encode(errors="surrogatepass")
    given = {data[start:end].decode(errors="replace") for start, end in _search(data, False)}
    repeated = sorted((secret for secret in given if len(secret) >= _SHORTEST_REPEATED), key=len, reverse=True)
    pattern = re.compile("|".join(map(re.escape, repeated)) or "(?!)")
    return lambda line: masked_text(pattern.sub(MASK, line))


def without(spans: Iterable[Span], kept: Sequence[Span]) -> list[Span]:
    """What is left of `spans` outside those that are `kept`. Both are in order."""
    left = []
    for start, end in spans:
        for first, last in kept:
            if first < end and start < last:
                left.append((start, first))
                start = last
        left.append((start, end))
    return [(start, end) for start, end in left if start < end]


@lru_cache(maxsize=128)
def _search(text: bytes, is_code: bool) -> Sequence[Span]:
    found = _merged([*by_shape.spans(text), *by_name.spans(text, is_code=is_code)])
    return [part.span() for start, end in found for part in _ON_ONE_LINE.finditer(text, start, end)]


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(merged[-1][1], end))
        else:
            merged.append((start, end))
    return merged


def _masked(data: bytes, spans: Iterable[Span], errors: str = "surrogatepass") -> str:
    shown, done = [], 0
    for start, end in spans:
        shown.append(data[done:start])
        done = end
    return MASK.encode().join([*shown, data[done:]]).decode(errors=errors)
