"""The diagnostics of many fixes, each cause once and the most serious first."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Sequence

from modelbump_tui.text.places import placed
from rewriters.diagnostics import Code, Diagnostic, Location, Rank, merged, wording
from rewriters.diagnostics.kinds import ABOUT_THE_MODEL
from rewriters.diagnostics.merging import most_serious_first
from rewriters.results import Fix

EXPLAIN_HINT = "`modelbump explain CODE` says what a [code] means, and how to settle it."

_PLACES_NAMED = 6
_MODELS = ("old", "target")


def some(names: Iterable[str], most: int = _PLACES_NAMED, spell: Callable[[str], str] = str) -> str:
    """A report has room for more of them than one of the engine's sentences."""
    return wording.some(names, most, spell)


def must_do(fixes: Iterable[Fix]) -> list[Diagnostic]:
    """The work that a person is known to have: blockers, to-dos and the doubts that name a change."""
    return by_cause(one for fix in fixes for one in fix.diagnostics if one.is_work)


def to_check(fixes: Iterable[Fix]) -> list[Diagnostic]:
    """The other doubts, which may turn out to need nothing."""
    return by_cause(one for fix in fixes for one in fix.diagnostics if is_check(one))


def to_know(fixes: Iterable[Fix]) -> list[Diagnostic]:
    """The notes, which ask for nothing. That a request was rejected is the reason for its fix, and not an effect."""
    notes = (one for fix in fixes for one in fix.ranked(Rank.NOTE) if one.code is not Code.REQUEST_REJECTED)
    return by_cause(one for one in notes if not one.is_work)


def doubt_codes(fixes: Iterable[Fix], spell: Callable[[str], str] = str) -> str:
    """The first few reasons why these fixes need a review, where there is no room for their messages."""
    doubts = by_cause(one for fix in fixes for one in fix.ranked(Rank.DOUBT))
    return wording.some((one.code for one in doubts), spell=spell)


def is_check(diagnostic: Diagnostic) -> bool:
    return diagnostic.rank is Rank.DOUBT and not diagnostic.is_work


def by_cause(diagnostics: Iterable[Diagnostic], *, across_models: bool = False) -> list[Diagnostic]:
    """Merge diagnostics that may come from different fixes.

    Each code is merged by itself: within a fix one code can make another's point, but it cannot speak for another fix.
    """
    alike: dict[object, list[Diagnostic]] = defaultdict(list)
    for one in dict.fromkeys(diagnostics):
        # "Check that a or b takes this" is still true of each place. "Add a row for a or b" is not.
        is_general = is_check(one) or (across_models and one.is_work)
        alike[one.code, () if is_general else _shown(one, _MODELS)].append(one)
    return most_serious_first(cause for group in alike.values() for cause in merged(group))


def has_same_cause(one: Diagnostic, other: Diagnostic) -> bool:
    return one.code is other.code and len(merged([one, other])) == 1


def says_as_much(said: Diagnostic, other: Diagnostic) -> bool:
    """Whether a reader of `said` would learn nothing from the message of `other`. Their places may differ."""
    return (said.code, said.rank) == (other.code, other.rank) and _shown(other) <= _shown(said)


def _shown(diagnostic: Diagnostic, names: Container[str] | None = None) -> frozenset[tuple[str, str]]:
    """The details that the message has a blank for, or only those of them that have one of these names."""
    templates = "".join([diagnostic.code.template, *diagnostic.detail("why"), *diagnostic.detail("change")])
    details = ((name, value) for name, value in diagnostic.details if f"{{{name}}}" in templates)
    return frozenset((name, value) for name, value in details if names is None or name in names)


def places(diagnostic: Diagnostic) -> tuple[Location, ...]:
    """Where to look. What holds wherever the model is used has no such place, unless it is a doubt about one."""
    if diagnostic.code in ABOUT_THE_MODEL and diagnostic.rank is not Rank.DOUBT:
        return ()
    return diagnostic.places


def message(diagnostic: Diagnostic) -> str:
    """The message, fit for a list that covers several models: a remark of the registry's gets its model's name."""
    if diagnostic.code is Code.ABOUT_THE_MODEL and (models := diagnostic.detail("old")):
        return f"{some(models)}: {diagnostic.message}"
    return diagnostic.message


def sentence(diagnostic: Diagnostic, where: Sequence[Location] | None = None) -> str:
    """The message with its places, or with those that are given."""
    return placed(message(diagnostic), places(diagnostic) if where is None else where)


def coded(diagnostic: Diagnostic, where: Sequence[Location] | None = None) -> str:
    """The sentence, and the code that `modelbump explain` takes."""
    return f"{sentence(diagnostic, where)} [{diagnostic.code}]"
