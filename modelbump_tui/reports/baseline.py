"""Tells which of a scan's uses an earlier report holds already."""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import product

from modelbump_tui.reports.saved_scan import SavedScan
from registry.records import record
from rewriters.results import Finding, Plan

_MOST_COMPARED = 400  # pairs of lines, for one model in one file

_Pair = tuple[Finding, Finding]


@record
class Baseline:
    earlier: SavedScan
    known: frozenset[str]  # by `Finding.key`


def compare_with(earlier: SavedScan, plan: Plan) -> Baseline:
    """Each earlier use vouches for one use of its model in its file, so a second one is new.

    A model that had no end in sight was no debt, so its retirement is new too.
    """
    old, new = (list(filter(_is_a_debt, findings)) for findings in (earlier.uses, plan.findings))
    known: set[str] = set()

    def pair_off(among: Sequence[Finding], key: Callable[[Finding], Hashable]) -> list[Finding]:
        """Those of `among` that are left over."""
        waiting = _grouped((one for one in new if one.key not in known), key)
        pairs = [pair for mark, group in _grouped(among, key).items() for pair in _pairs(group, waiting[mark])]
        known.update(now.key for _, now in pairs)
        used = {before.key for before, _ in pairs}
        return [one for one in among if one.key not in used]

    old = pair_off(old, lambda one: (one.path, _name(one), _text(one)))
    old = pair_off(old, lambda one: (one.path, _name(one)))
    # Only the lines of a file that is gone can turn up elsewhere. Otherwise a copy would pass in a scan of one file.
    renamed = [one for one in old if not os.path.lexists(plan.root / one.path)]
    pair_off(renamed, lambda one: (_name(one), _text(one)))
    return Baseline(earlier, frozenset(known))


def _is_a_debt(finding: Finding) -> bool:
    return finding.is_in_use and (finding.is_rejected or finding.severity.needs_fix or finding.shutdown is not None)


def _name(finding: Finding) -> tuple[str, str | None]:
    return finding.kind, finding.model_id or finding.registry_id


def _text(finding: Finding) -> str:
    return "".join(finding.context.split())


def _grouped(findings: Iterable[Finding], key: Callable[[Finding], Hashable]) -> dict[Hashable, list[Finding]]:
    groups: dict[Hashable, list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[key(finding)].append(finding)
    return groups


def _pairs(old: Sequence[Finding], new: Sequence[Finding]) -> Iterator[_Pair]:
    """Where there are more uses than before, the ones left over are those least like the earlier ones."""
    if len(new) <= len(old) or len(old) * len(new) > _MOST_COMPARED:
        yield from zip(old, new, strict=False)
        return
    paired_old, paired_new = set(), set()
    for before, now in sorted(product(old, new), key=_distance):
        if before.key not in paired_old and now.key not in paired_new:
            paired_old.add(before.key)
            paired_new.add(now.key)
            yield before, now


def _distance(pair: _Pair) -> tuple[float, int]:
    before, now = pair
    return -SequenceMatcher(None, _text(before)[:200], _text(now)[:200]).ratio(), abs(before.line - now.line)
