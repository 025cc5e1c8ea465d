"""Leave one doubt for each reason why a fix is not safe. The details stay, at a lower rank."""

from collections.abc import Sequence
from dataclasses import replace

from rewriters.diagnostics.codes import Code, Rank
from rewriters.diagnostics.diagnostic import Diagnostic, report
from rewriters.diagnostics.kinds import FOLLOW_UPS
from rewriters.diagnostics.merging import merged


def condensed(diagnostics: Sequence[Diagnostic]) -> tuple[Diagnostic, ...]:
    """Take one fix's diagnostics, and return them with the most serious first."""
    found = list(merged(diagnostics))
    found = _summed_up(found, [Code.CHANGE_NEEDED], Code.CHANGES_NEEDED, Rank.TO_DO)
    found = _summed_up(found, [Code.PARAMETER_UNKNOWN, Code.UNSEEN_OPTIONS], Code.UNSEEN_OPTIONS, Rank.NOTE)
    is_manual = any(one.rank is Rank.BLOCKER for one in found)
    has_a_graver_reason = any(one.rank >= Rank.DOUBT and one.code not in FOLLOW_UPS for one in found)

    def is_a_to_do(doubt: Diagnostic) -> bool:
        return (is_manual and doubt.is_work) or (has_a_graver_reason and doubt.code in FOLLOW_UPS)

    return merged(replace(one, rank=Rank.TO_DO) if one.rank is Rank.DOUBT and is_a_to_do(one) else one for one in found)


def _summed_up(found: list[Diagnostic], codes: Sequence[Code], summary: Code, rank: Rank) -> list[Diagnostic]:
    """Put one doubt in the place of several with these codes, which are kept at the given rank."""
    parts = [one for one in found if one.code in codes and one.rank is Rank.DOUBT]
    if len(parts) < 2:
        return found
    details = dict.fromkeys(detail for one in parts for detail in one.details if detail[0] in ("target", "param"))
    whole = replace(report(summary, *(one.at for one in parts)), details=tuple(details))
    whole = whole.with_places(*(place for one in parts if one.code is summary for place in one.related))
    others = (one for one in found if one not in parts)
    return [*others, whole, *(replace(one, rank=rank) for one in parts if one.code is not summary)]
