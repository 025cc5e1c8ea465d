"""Carries a review over to the scan that follows an edit.

A saved review has only digests to go by. Here both texts are at hand, so a finding is followed even when its own line
was changed, and a fix is compared with what it was.

An accepted fix is reopened if it became less safe, gained work that must be done, changes something new, or was merged
with one that was not accepted. A skipped one is reopened if it was manual and gained an edit, or was merged with one
that was not skipped.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from modelbump_tui.review.decisions import Decision, Planned, Review, is_no_riskier, migrated
from modelbump_tui.review.resume import marked_in_use, rekeyed, with_choices, with_marks
from modelbump_tui.review.stable_ids import follow
from modelbump_tui.review.walk import is_fatal
from registry.records import record
from rewriters.options import Choices
from rewriters.results import Finding, Fix, Plan, Safety
from rewriters.source import Source

_WORD = re.compile(r"[\w.-]+")


@record
class Carried:
    planned: Planned
    decisions: Mapping[str, Decision]  # by the new fix's ID
    successors: Mapping[str, Fix]  # by the old fix's ID; one that is gone has none
    dropped: int  # fixes that lost their decision, their target or their mark as in use


def carry_over(review: Review, scanned: Planned, replan: Callable[[Choices], Planned]) -> Carried:
    choices = review.planned.choices
    scanned = with_marks(marked_in_use(review.planned), scanned, replan)
    keys = follow_findings(review.planned, scanned)
    targets, ignores = rekeyed(choices.targets, keys), rekeyed(choices.ignores, keys)
    planned = with_choices(Choices(targets, ignores, answers=rekeyed(choices.answers, keys)), scanned, replan)
    if choices.extras_for:
        accepted = migrated(planned.plan, _decisions(review, planned, keys))
        planned = replan(replace(planned.choices, extras_for=accepted))
        keys = follow_findings(review.planned, planned) | keys
    decisions = _decisions(review, planned, keys)

    successors, dropped = {}, 0
    for fix in review.plan.fixes:
        new_keys = [keys[finding.key] for finding in fix.findings if finding.key in keys]
        successor = next((planned.by_finding[key] for key in new_keys if key in planned.by_finding), None)
        if successor:
            successors[fix.id] = successor
        lost_decision = review.decision(fix) and not (successor and successor.id in decisions)
        had_target = any(finding.key in choices.targets for finding in fix.findings)
        lost_target = had_target and not any(key in planned.choices.targets for key in new_keys)
        lost_mark = not successor and any(finding.key in choices.in_use for finding in fix.findings)
        dropped += bool(lost_decision or lost_target or lost_mark)
    return Carried(planned, decisions, successors, dropped)


def follow_findings(before: Planned, after: Planned) -> dict[str, str]:
    """Return the new key of each finding that is still there, under its old key."""
    marks = before.bookmarks.findings
    keys = rekeyed(follow(marks.values(), after.bookmarks.findings), {mark: key for key, mark in marks.items()})
    old, new = _by_path(before, set(keys)), _by_path(after, set(keys.values()))
    for path in old.keys() & new.keys():
        keys |= _follow_changed(before.plan.sources[path], old[path], after.plan.sources[path], new[path])
    return keys


def _by_path(planned: Planned, followed: set[str]) -> dict[str, list[Finding]]:
    """Return the findings that have no partner yet, in the order of their files' text."""
    left = {finding for fix in planned.plan.fixes for finding in fix.findings if finding.key not in followed}
    by_path: dict[str, list[Finding]] = defaultdict(list)
    for finding in sorted(left, key=lambda finding: (finding.line, finding.column)):
        by_path[finding.path].append(finding)
    return by_path


def _follow_changed(before: Source, old: Sequence[Finding], after: Source, new: Sequence[Finding]) -> dict[str, str]:
    """Pair findings within each stretch of the files' diff, and then what is left within the whole file."""
    old_stretch: dict[int, Hashable] = {}
    new_stretch: dict[int, Hashable] = {}
    old_lines, new_lines = ([line.strip() for line in source.utf8.splitlines()] for source in (before, after))
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old_lines, new_lines).get_opcodes():
        for stretches, start, end in ((old_stretch, old_start, old_end), (new_stretch, new_start, new_end)):
            for offset in range(end - start):
                stretches[start + offset + 1] = (old_start, new_start, offset if tag == "equal" else 0)
    keys = _in_order(old, old_stretch, new, new_stretch)
    taken = set(keys.values())
    old_left, new_left = [one for one in old if one.key not in keys], [one for one in new if one.key not in taken]
    return keys | _in_order(old_left, {}, new_left, {})


def _in_order(
    old: Sequence[Finding],
    old_stretch: Mapping[int, Hashable],
    new: Sequence[Finding],
    new_stretch: Mapping[int, Hashable],
) -> dict[str, str]:
    """Where a stretch names a model as often as it did, the first is still the first. Otherwise nothing is guessed."""
    sides: dict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for finding in old:
        sides[old_stretch.get(finding.line), finding.subject][0].append(finding.key)
    for finding in new:
        sides[new_stretch.get(finding.line), finding.subject][1].append(finding.key)
    matching = (zip(*pair, strict=True) for pair in sides.values() if len(pair[0]) == len(pair[1]))
    return {old_key: new_key for pairs in matching for old_key, new_key in pairs}


def _decisions(review: Review, planned: Planned, keys: Mapping[str, str]) -> dict[str, Decision]:
    earlier = rekeyed(review.planned.by_finding, keys)
    decisions = {}
    for fix in planned.plan.fixes:
        origins = {old.id: old for one in fix.findings if (old := earlier.get(one.key)) and old.kind is fix.kind}
        verdicts = {review.decision(old) for old in origins.values()}
        if len(verdicts) != 1 or any(finding.key not in earlier for finding in fix.findings):
            continue
        if Decision.SKIPPED in verdicts and not _has_gained_an_edit(fix, list(origins.values())):
            decisions[fix.id] = Decision.SKIPPED
        elif Decision.ACCEPTED in verdicts and _is_as_accepted(planned.plan, fix, review.plan, list(origins.values())):
            decisions[fix.id] = Decision.ACCEPTED
    return decisions


def _has_gained_an_edit(fix: Fix, origins: Sequence[Fix]) -> bool:
    """A manual fix was skipped because there was nothing to accept. Once there is, the person is asked again."""
    return fix.safety is not Safety.MANUAL and all(old.safety is Safety.MANUAL for old in origins)


def _is_as_accepted(plan: Plan, fix: Fix, old_plan: Plan, origins: Sequence[Fix]) -> bool:
    """Whether the fix is no less safe than it was, and neither breaks nor changes anything more."""
    known = {one.code for old in origins for one in old.diagnostics}
    if not is_no_riskier(fix, origins) or any(is_fatal(one) and one.code not in known for one in fix.diagnostics):
        return False
    return _changed_words(plan, [fix]) <= _changed_words(old_plan, origins)


def _changed_words(plan: Plan, fixes: Sequence[Fix]) -> Counter[tuple[str, str, str]]:
    """Count the words that the fixes remove and add. Unlike the edits, these do not depend on the code's layout."""
    words: Counter[tuple[str, str, str]] = Counter()
    for edit in {edit for fix in fixes for edit in fix.edits}:
        old = Counter(_WORD.findall(plan.sources[edit.path].slice(edit.start, edit.end)))
        new = Counter(_WORD.findall(edit.text))
        words.update((edit.path, "-", word) for word in (old - new).elements())
        words.update((edit.path, "+", word) for word in (new - old).elements())
    return words
