"""Find many strings in one pass over bytes."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

Found = tuple[int, int, int]  # the needle's index, its start and its end
Matcher = Callable[[bytes], list[Found]]

_MANY_NEEDLES = 200
_MUCH_DATA = 1_000_000  # bytes


def matcher(needles: Sequence[str]) -> Matcher:
    """Its function gives every place where one of `needles` stands, overlapping or not, in the order of their ends."""
    patterns = [needle.encode(errors="replace") for needle in needles]
    try:
        from ahocorasick_rs import BytesAhoCorasick, Implementation
    except ImportError:  # it has no wheel for every platform
        return lambda data: sorted(_one_by_one(patterns, data), key=lambda found: found[2])

    @cache
    def automaton(is_dfa: bool) -> BytesAhoCorasick:
        return BytesAhoCorasick(patterns, implementation=Implementation.DFA if is_dfa else Implementation.ContiguousNFA)

    def find(data: bytes) -> list[Found]:
        # A DFA searches twice as fast, but takes five times as long to build.
        is_dfa = len(patterns) < _MANY_NEEDLES or len(data) > _MUCH_DATA
        # For one needle, the plain search uses vector instructions, and is several times as fast as `in`.
        return automaton(is_dfa).find_matches_as_indexes(data, overlapping=len(patterns) > 1)

    return find


def _one_by_one(patterns: list[bytes], data: bytes) -> Iterator[Found]:
    for index, pattern in enumerate(patterns):
        start = data.find(pattern)
        while start >= 0:
            yield index, start, start + len(pattern)
            start = data.find(pattern, start + 1)
