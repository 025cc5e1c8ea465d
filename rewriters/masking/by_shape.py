"""Find the secrets that can be told by their look, wherever they stand."""

import re
from collections.abc import Iterator

from registry.patterns import lazy_pattern
from rewriters.masking.signs import Span, is_harmless, is_not_words, is_random, signs

# The start of a word, which may also follow an escaped line end inside a string.
_WORD_START = lazy_pattern(rb"(?<![A-Za-z0-9_])|(?<=\\[nrt])")
_AFTER_A_PREFIX = lazy_pattern(rb"[\w+/-]{16,}+(?:\.[\w-]{16,}+)*+=*+")
# Azure, Mistral, Cohere and others give keys no prefix. Such a key is a whole value of letters and digits.
_UNMARKED = lazy_pattern(rb"""["'`= ]([A-Za-z0-9]{32,128}+={0,2}+)(?=["'`\\\s,;&]|\Z)""")
_DIGIT = lazy_pattern(rb"\d")


def spans(text: bytes) -> Iterator[Span]:
    for prefix in signs().prefixes:
        yield from _with_prefix(text, prefix)
    lowered = text.lower()
    for shape in signs().shapes:
        if any(sign in lowered for sign in shape.signs):
            yield from (match.span(1) for match in re.finditer(shape.pattern, text) if not is_harmless(match[1]))
    yield from (match.span(1) for match in _UNMARKED.finditer(text) if _DIGIT.search(match[1]) and is_random(match[1]))


def _with_prefix(text: bytes, prefix: bytes) -> Iterator[Span]:
    done = 0
    while (start := text.find(prefix, done)) >= 0:
        done = start + len(prefix)
        if _WORD_START.match(text, start) and (rest := _AFTER_A_PREFIX.match(text, done)):
            done = rest.end()
            if _is_a_key(prefix, rest[0]):
                yield start, done


def _is_a_key(prefix: bytes, rest: bytes) -> bool:
    is_all_capitals = rest.isalpha() and (prefix + rest).isupper()  # as AWS's may be
    return is_all_capitals or is_not_words(rest) or (not rest.islower() and is_random(rest))
