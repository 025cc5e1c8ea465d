"""A review in progress: its scan, its repository and its saved copy. Methods marked slow belong in a thread."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from modelbump_tui.git.checkout import Checkout
from modelbump_tui.git.files import Obstacle
from modelbump_tui.review.after_edit import Carried, carry_over
from modelbump_tui.review.after_move import AfterMove, after_move, without_newly_doubted
from modelbump_tui.review.decisions import Decision, Planned, Review, migrated
from modelbump_tui.review.editing import breaks_syntax
from modelbump_tui.review.env_record import EnvRecord
from modelbump_tui.review.env_scan import EnvScan, forget, scan_before_env_edits
from modelbump_tui.review.resume import Restored, restore, snapshot
from modelbump_tui.review.saved import ReviewFile, SavedReview
from modelbump_tui.review.stable_ids import file_digest
from registry.index import Registry
from registry.load import bundled_registry
from rewriters.engine import Survey
from rewriters.files.env_files import is_private_env_file
from rewriters.options import Choices, Ignore, InputError, Progress
from rewriters.results import Finding, Fix, FixKind, Plan
from rewriters.source import Source

_BROKEN = "{}: your edit leaves a syntax error in this file. Mend it."
_LACKING = "{}: the branch lacks your edit to this file, and its fixes may count on it. Commit it yourself."


@dataclass(frozen=True)
class Rescan:
    reading: EnvScan
    checkout: Checkout
    carried: Carried
    move: AfterMove | None  # None if HEAD is where it was


class Workbench:
    def __init__(
        self,
        scan: Callable[[Progress, Mapping[str, Source]], Survey],
        checkout: Checkout,
        progress: Progress,
        registry: Registry | None = None,
    ) -> None:
        """Slow: it scans, and works out what is left of a saved review. `registry` is the one that `scan` uses."""
        self.checkout = checkout
        self.registry = registry or bundled_registry()
        self._scan = scan
        self._reading = self._read(progress)
        self.offer: Restored | None = None
        self.load_problem = ""
        self.save_problem = ""
        self._file = ReviewFile(checkout.git_dir)
        self._elsewhere = SavedReview()
        self._left_out: set[str] = set()
        self._half_made: set[str] = set()
        progress("Looking for uncommitted changes", 0, 0)
        scanned = self._planned(self._reading.plan, Choices())
        self.review = Review(scanned.plan)
        self._start_from(scanned, {})
        self.review.on_change = self._save
        try:
            saved = self._file.load()
        except InputError as error:
            self.load_problem = str(error)
            return
        self._left_out.update(saved.left_out)
        if saved:
            progress("Reading the saved review", 0, 0)
            self.offer = restore(saved, scanned, self.planned)
            self._elsewhere = self.offer.elsewhere

    @property
    def where(self) -> str:
        return f"{self.checkout.name} on {self.checkout.branch or 'a detached HEAD'}"

    @property
    def survey(self) -> Survey:
        return self._reading.survey

    def half_made(self, committed: Iterable[Fix] = ()) -> list[Fix]:
        """The fixes whose env files have been edited in place, and whose other edits are not among `committed`."""
        ids = self._half_made - {fix.id for fix in committed}
        return [fix for fix in self.review.plan.fixes if fix.id in ids]

    def accept_env_edit(self, fix: Fix, written: Iterable[str]) -> None:
        """Call once the fix's edits have been made in place in the `written` files."""
        if set(fix.paths) - set(written):
            self._half_made.add(fix.id)
        self.review.env_written.add(fix.id)
        self.review.accept([fix])

    def planned(self, choices: Choices) -> Planned:
        """Slow. Raises InputError."""
        return self._planned(self._reading.replan(choices), choices)

    def readopted(self, offer: Restored) -> Restored:
        """Slow. Takes back into the review the files that were edited in it."""
        if not offer.adopted:
            return offer
        self.checkout.readopt(offer.adopted)
        return replace(offer, planned=self._planned(offer.planned.plan, offer.planned.choices))

    def _keep_edits(self) -> None:
        """Saves which files were edited, so that leaving before the next scan ends does not disown them."""
        adopted = {one.after.path: file_digest(one.after.data) for one in self.checkout.adopted_changes()}
        self._write(replace(self._snapshot(), adopted=adopted))

    def leave_out(self, path: str) -> None:
        """Notes an edit that the review cannot commit. The fixes are planned on top of it all the same."""
        self._left_out.add(path)

    def own_work(self) -> list[str]:
        """Slow. What is left to do about the edits that were made in the editor."""
        shared = (path for path in sorted(self._left_out) if not is_private_env_file(path))
        lacking = (path for path in shared if self.checkout.obstacle(path) not in (None, Obstacle.IGNORED))
        broken = (one.after.path for one in self.checkout.adopted_changes() if breaks_syntax(one.before, one.after))
        return [*map(_BROKEN.format, broken), *map(_LACKING.format, lacking)]

    def rescan(self, progress: Progress) -> Rescan:
        """Slow. It leaves the review as it is, until `go_on` is called."""
        self._keep_edits()
        checkout, how = self.checkout.caught_up()
        reading = self._read(progress)
        progress("Carrying your decisions over", 0, 0)
        scanned = self._planned(reading.plan, Choices())
        carried = carry_over(self.review, scanned, lambda choices: self._planned(reading.replan(choices), choices))
        if how is None:
            return Rescan(reading, checkout, carried, None)
        carried = without_newly_doubted(self.review, carried)
        return Rescan(reading, checkout, carried, after_move(how, self.review, carried))

    def go_on(self, rescan: Rescan) -> None:
        self._reading, self.checkout = rescan.reading, rescan.checkout
        self._start_from(rescan.carried.planned, rescan.carried.decisions)

    def resume(self, restored: Restored) -> None:
        self._start_from(restored.planned, restored.decisions)

    def start_afresh(self) -> None:
        """Drops the saved decisions on what this scan covers."""
        self._left_out.clear()
        self._save()

    def close(self) -> None:
        """After a commit there is nothing to resume."""
        self._elsewhere = SavedReview()
        self.review.on_change = lambda: None
        self._write(SavedReview())

    def with_target(self, fixes: Iterable[Fix], model: str | None, new_id: str) -> Choices:
        choices = self.review.planned.choices
        chosen = {finding.key: new_id for fix in fixes for finding in fix.findings if finding.registry_id == model}
        return replace(choices, targets={**choices.targets, **chosen})

    def with_answers(self, fix: Fix, answers: Mapping[str, str]) -> Choices:
        """An answer to a question holds for every fix that asks it. A remedy is switched for this fix alone."""
        choices = self.review.planned.choices
        given = dict(choices.answers)
        for one in self.review.plan.fixes:
            keys = (remedy.key for remedy in one.remedies if one is fix or remedy.kind.is_a_question)
            if own := {key: answers[key] for key in keys if key in answers}:
                given |= {finding.key: {**given.get(finding.key, {}), **own} for finding in one.findings}
        return replace(choices, answers=given)

    def if_answered(self, fix: Fix, answers: Mapping[str, str]) -> Fix:
        """Slow. What the fix would be with these answers."""
        return self.survey.planned_alone(fix, self.with_answers(fix, answers))

    def with_ignore(self, fix: Fix, ignore: Ignore) -> Choices:
        """Ignoring a file also settles its other undecided fixes."""
        paths = {finding.path for finding in fix.findings} if ignore.whole_file else set()
        others = self.review.undecided(other for other in self.review.plan.fixes if other.kind is FixKind.MODEL)
        fixes = [fix, *(other for other in others if all(finding.path in paths for finding in other.findings))]
        choices = self.review.planned.choices
        ignored = {finding.key: ignore for one in fixes for finding in one.findings}
        return replace(choices, ignores={**choices.ignores, **ignored})

    def without_ignore(self, fix: Fix) -> Choices:
        choices, keys = self.review.planned.choices, {finding.key for finding in fix.findings}
        return replace(choices, ignores={key: ignore for key, ignore in choices.ignores.items() if key not in keys})

    def with_mark(self, finding: Finding) -> Choices:
        choices = self.review.planned.choices
        return replace(choices, in_use=choices.in_use | {finding.key})

    def without_marks(self, fix: Fix) -> Choices:
        choices = self.review.planned.choices
        keys = {finding.key for finding in self.marked_in(fix)}
        targets = {key: name for key, name in choices.targets.items() if key not in keys}
        return replace(choices, targets=targets, in_use=choices.in_use - keys)

    def marked_in(self, fix: Fix) -> list[Finding]:
        """The fix's findings that are uses only because a person marked them."""
        return [finding for finding in fix.findings if finding.key in self.review.planned.choices.in_use]

    def with_extras(self) -> Choices:
        """The optional edits follow what is accepted now."""
        return replace(self.review.planned.choices, extras_for=migrated(self.review.plan, self.review.decisions))

    def _read(self, progress: Progress) -> EnvScan:
        record = EnvRecord(self.checkout.root)
        reading = scan_before_env_edits(record, partial(self._scan, progress))
        forget(record, reading.settled)
        return reading

    def _start_from(self, planned: Planned, decisions: Mapping[str, Decision]) -> None:
        self.review.start_from(planned, decisions)
        self._half_made = {fix.id for fix in self._reading.half_made}
        self.review.env_written.update(self._half_made)

    def _planned(self, plan: Plan, choices: Choices) -> Planned:
        planned = Planned(plan, self.checkout.held(plan), choices, tuple(self.checkout.adopted_changes()))
        # Worked out here, so that no key has to wait for them.
        _ = planned.bookmarks, planned.positions, planned.by_finding, planned.lone_fixes
        return planned

    def _save(self) -> None:
        self._write(self._snapshot())

    def _snapshot(self) -> SavedReview:
        return replace(snapshot(self.review, self._elsewhere), left_out=tuple(sorted(self._left_out)))

    def _write(self, saved: SavedReview) -> None:
        try:
            self._file.save(saved)
            self.save_problem = ""
        except OSError as error:
            self.save_problem = f"The review cannot be saved: {error.strerror or error}."
