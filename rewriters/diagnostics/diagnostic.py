"""One thing that is wrong, unknown, left to do or different, and where."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

from registry.patterns import lazy_pattern
from registry.records import record
from rewriters.diagnostics.codes import Code, Rank
from rewriters.diagnostics.kinds import ABOUT_THE_MODEL, KNOWN_WORK
from rewriters.diagnostics.wording import listed, some
from rewriters.masking.masks import masked_text

_PLACES_NAMED = 6
_MOST_MODELS_NAMED = 2
_FOR_MANY = {"old": "the old model", "target": "the new model"}
_STARTS_A_SENTENCE = lazy_pattern(r"(?:^|(?<=\. ))the\b")
_WITH_BLANKS = {"why", "change"}  # these details come from the rules, and have blanks of their own
_WAY_OUT = " The request would work with {choice}."
_FROM_THE_REGISTRY = {
    *_WITH_BLANKS,
    "choice",
    "advice",
    "remark",
    "pitfall",
    "url",
    "old",
    "target",
    "from_id",
    "to_id",
}


@dataclass(frozen=True, order=True)
class Location:
    path: str
    line: int

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"

    @property
    def location(self) -> "Location":
        return self


class Located(Protocol):
    @property
    def location(self) -> Location: ...


@record
class Diagnostic:
    code: Code
    rank: Rank
    at: Location
    related: tuple[Location, ...] = ()  # the other places with the same cause, and those that the cause involves
    details: tuple[tuple[str, str], ...] = ()  # what the message is made from; a name that repeats makes a list
    source: str | None = None  # the URL of the provider's word on it

    def detail(self, name: str) -> list[str]:
        return [value for key, value in self.details if key == name]

    def with_details(self, **details: str) -> "Diagnostic":
        """Add those of the details that it does not have yet."""
        known = {name for name, _ in self.details}
        return replace(self, details=(*self.details, *(one for one in details.items() if one[0] not in known)))

    def with_places(self, *others: Located) -> "Diagnostic":
        related = dict.fromkeys((*self.related, *(one.location for one in others)))
        return replace(self, related=tuple(one for one in related if one != self.at))

    @cached_property
    def message(self) -> str:
        """One or two sentences that name no place and quote no code."""
        words = {name: _in_words(name, self.detail(name)) for name in dict(self.details)}
        for name in words.keys() & _WITH_BLANKS:
            words[name] = words[name].format_map(words)
        template = self.code.template + (_WAY_OUT if "choice" in words else "")
        return _STARTS_A_SENTENCE.sub("The", template.format_map(words)).rstrip()

    @cached_property
    def sentence(self) -> str:
        """The message with its places, for where there is only text."""
        if self.code in ABOUT_THE_MODEL:
            return self.message
        others = some((one.place for one in self.related), _PLACES_NAMED)
        return f"{self.at.place}: {self.message}" + (f" See also {others}." if others else "")

    @property
    def places(self) -> tuple[Location, ...]:
        return (self.at, *self.related)

    @property
    def is_work(self) -> bool:
        """Whether a person is known to have to do something, and not only to check something."""
        return self.rank in (Rank.BLOCKER, Rank.TO_DO) or self.code in KNOWN_WORK


def _in_words(name: str, values: list[str]) -> str:
    if name in _FOR_MANY and len(values) > _MOST_MODELS_NAMED:
        return _FOR_MANY[name]
    if name == "pitfall":
        return values[0]  # one example is enough
    if name not in _FROM_THE_REGISTRY:
        values = [masked_text(value) for value in values]  # people do paste a key where a variable's name belongs
    return listed(values, "or" if name in ("old", "target", "variable") else "and")


def report(
    code: Code,
    at: Located,
    *related: Located,
    rank: Rank | None = None,
    source: str | None = None,
    **details: str | Iterable[str],
) -> Diagnostic:
    """Make a diagnostic of the code's usual rank. `details` fill the blanks of the code's message."""
    pairs = [(name, one) for name, value in details.items() for one in ([value] if isinstance(value, str) else value)]
    rank = code.rank if rank is None else rank
    return Diagnostic(code, rank, at.location, (), tuple(dict.fromkeys(pairs)), source).with_places(*related)
