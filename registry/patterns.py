"""Regular expressions that are compiled when they are first used.

A scan imports some 350 of them and uses a quarter. Compiling the rest would be a twentieth of its time.
"""

import re
from functools import cached_property
from typing import Any, AnyStr, cast


def lazy_pattern(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """In place of `re.compile`. Call its methods: the functions of `re` do not take it."""
    return cast("re.Pattern[AnyStr]", LazyPattern(pattern, flags))


class LazyPattern:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    @cached_property
    def compiled(self) -> re.Pattern[Any]:
        return re.compile(self.pattern, self._flags)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # such as `copy` and `dataclass` look for
            raise AttributeError(name)
        value = getattr(self.compiled, name)
        setattr(self, name, value)  # so that the next use goes straight to it
        return value
