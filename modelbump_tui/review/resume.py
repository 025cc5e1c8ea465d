"""Carries a saved review over to the scan of a later run."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cache
from typing import TypeVar

from modelbump_tui.review.decisions import Decision, Planned, Review, migrated
from modelbump_tui.review.saved import SavedIgnore, SavedReview
from modelbump_tui.review.stable_ids import digest_on_disk, file_digest, follow, path_of, place_of
from registry.records import record
from rewriters.options import Choices, Ignore, InputError

_Value = TypeVar("_Value")


@record
class Restored:
    planned: Planned
    decisions: Mapping[str, Decision]  # by fix ID
    adopted: frozenset[str]
    dropped: int  # because their code has changed, or an ignore's last day has passed
    elsewhere: SavedReview  # on unchanged code that this scan does not cover, and so kept for a later one

    def __bool__(self) -> bool:
        choices = self.planned.choices
        return any((self.decisions, choices.targets, choices.ignores, choices.in_use, choices.answers, self.adopted))


def snapshot(review: Review, elsewhere: SavedReview) -> SavedReview:
    marks, choices = review.planned.bookmarks, review.planned.choices
    ignores = {key: _as_saved(ignore) for key, ignore in choices.ignores.items()}
    return SavedReview(
        decisions={**elsewhere.decisions, **rekeyed(review.decisions, marks.fixes)},
        targets={**elsewhere.targets, **rekeyed(choices.targets, marks.findings)},
        ignores={**elsewhere.ignores, **rekeyed(ignores, marks.findings)},
        adopted={change.after.path: file_digest(change.after.data) for change in review.planned.own_changes},
        files={**elsewhere.files, **marks.files},
        has_extras=bool(choices.extras_for),
        in_use=(*elsewhere.in_use, *marked_in_use(review.planned)),
        answers={**elsewhere.answers, **rekeyed(choices.answers, marks.findings)},
    )


def _as_saved(ignore: Ignore) -> SavedIgnore:
    return (ignore.reason, ignore.whole_file, str(ignore.until)) if ignore.until else (ignore.reason, ignore.whole_file)


def _as_wished(saved: SavedIgnore) -> Ignore:
    return Ignore(saved[0], saved[1], date.fromisoformat(saved[2]) if len(saved) == 3 else None)


def marked_in_use(planned: Planned) -> list[str]:
    marks = planned.bookmarks.findings
    return [marks[key] for key in sorted(planned.choices.in_use) if key in marks]


def with_marks(marks: Sequence[str], scanned: Planned, replan: Callable[[Choices], Planned]) -> Planned:
    """The scan, with these bookmarks' findings marked as in use again. Other choices may concern their fixes."""
    keys = follow(marks, scanned.bookmarks.not_in_use()) if marks else {}
    return replan(Choices(in_use=frozenset(keys.values()))) if keys else scanned


def restore(saved: SavedReview, scanned: Planned, replan: Callable[[Choices], Planned]) -> Restored:
    scanned = with_marks(saved.in_use, scanned, replan)
    keys = follow({**saved.targets, **saved.ignores, **saved.answers}, scanned.bookmarks.findings)
    wishes, today = rekeyed(saved.ignores, keys), scanned.plan.calendar.today
    ignores = {key: ignore for key, one in wishes.items() if ((ignore := _as_wished(one)).until or today) >= today}
    choices = Choices(rekeyed(saved.targets, keys), ignores, answers=rekeyed(saved.answers, keys))
    planned = with_choices(choices, scanned, replan)
    ids = follow(saved.decisions, planned.bookmarks.fixes)
    if saved.has_extras:
        planned = replan(replace(planned.choices, extras_for=migrated(planned.plan, _decisions(saved, ids))))
        ids = follow(saved.decisions, planned.bookmarks.fixes)

    on_disk = cache(lambda path: digest_on_disk(scanned.plan.root / path))
    covered = set(map(place_of, planned.bookmarks.findings.values()))

    def is_elsewhere(mark: str) -> bool:
        return place_of(mark) not in covered and on_disk(path_of(mark)) == saved.files.get(path_of(mark), "")

    def aside(rows: Mapping[str, _Value], found: Mapping[str, str]) -> dict[str, _Value]:
        return {mark: value for mark, value in rows.items() if mark not in found and is_elsewhere(mark)}

    def lost(marks: Iterable[str], is_kept: Callable[[str], bool]) -> set[str]:
        return {place_of(mark) for mark in marks if not is_kept(mark) and not is_elsewhere(mark)}

    # By place, so that a fix which had both a target and a decision counts once.
    dropped = lost(saved.decisions, ids.__contains__)
    dropped |= lost(saved.targets, lambda mark: keys.get(mark) in planned.choices.targets)
    dropped |= lost(saved.ignores, lambda mark: keys.get(mark) in ignores)
    dropped |= lost(saved.answers, keys.__contains__)
    kept = aside(saved.decisions, ids), aside(saved.targets, keys), aside(saved.ignores, keys)
    marked = follow(saved.in_use, scanned.bookmarks.findings)
    dropped |= lost(saved.in_use, marked.__contains__)
    in_use = tuple(mark for mark in saved.in_use if mark not in marked and is_elsewhere(mark))
    answers = aside(saved.answers, keys)
    files = {path: saved.files[path] for rows in (*kept, in_use, answers) for path in map(path_of, rows)}
    adopted = frozenset(path for path, digest in saved.adopted.items() if on_disk(path) == digest)
    elsewhere = SavedReview(*kept, files=files, in_use=in_use, answers=answers)
    return Restored(planned, _decisions(saved, ids), adopted, len(dropped), elsewhere)


def with_choices(choices: Choices, scanned: Planned, replan: Callable[[Choices], Planned]) -> Planned:
    """A target that has been retired meanwhile is left out, and the others stay. So do the marks of `scanned`."""
    choices = replace(choices, in_use=scanned.choices.in_use)

    def works(target: str) -> bool:
        try:
            replan(replace(choices, targets={key: name for key, name in choices.targets.items() if name == target}))
        except InputError:
            return False
        return True

    try:
        return replan(choices) if choices.targets or choices.ignores or choices.answers else scanned
    except InputError:
        usable = set(filter(works, set(choices.targets.values())))
        return replan(replace(choices, targets={key: name for key, name in choices.targets.items() if name in usable}))


def _decisions(saved: SavedReview, ids: Mapping[str, str]) -> dict[str, Decision]:
    return {fix_id: Decision(saved.decisions[mark]) for mark, fix_id in ids.items()}


def rekeyed(rows: Mapping[str, _Value], keys: Mapping[str, str]) -> dict[str, _Value]:
    return {keys[key]: value for key, value in rows.items() if key in keys}
