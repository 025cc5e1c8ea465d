"""Lists of names, as they stand in a sentence."""

from collections.abc import Callable, Iterable, Sequence

_MOST_LISTED = 4


def some(names: Iterable[str], most: int = 3, spell: Callable[[str], str] = str) -> str:
    """Return a list such as "a, b, c and 4 more"."""
    distinct = list(dict.fromkeys(names))
    more = len(distinct) - most
    return ", ".join(map(spell, distinct[:most])) + (f" and {more:,} more" if more > 0 else "")


def listed(names: Sequence[str], conjunction: str = "and") -> str:
    """Return a list such as "a, b and c"."""
    if len(names) > _MOST_LISTED:
        return some(names, _MOST_LISTED - 1)
    return f"{', '.join(names[:-1])} {conjunction} {names[-1]}" if len(names) > 1 else "".join(names)
