"""Opens the review screen, and does the slow part of starting behind its first frame."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from modelbump_tui.apply.finish import Finish
from modelbump_tui.cli import console
from rewriters.options import Options, Progress

if TYPE_CHECKING:
    from modelbump_tui.git.checkout import Checkout
    from modelbump_tui.git.outcome import Outcome
    from modelbump_tui.review.decisions import Review
    from modelbump_tui.review.narrowing import Narrowing
    from modelbump_tui.review.session import Workbench
    from rewriters.engine import Survey
    from rewriters.source import Source


class ScreenJob:
    def __init__(
        self, path: Path, read_options: Callable[[], Options], finish: Finish, only: Sequence[str] = ()
    ) -> None:
        self.reviewed: Review | None = None  # once the screen has closed, unless that was during the scan
        self._only = only
        self._narrowing: Narrowing | None = None
        self._path = path
        self._read_options = read_options
        self._finish = finish
        self._checked: tuple[Options, Checkout] | None = None
        self._has_scanned = False

    def check(self) -> tuple[Options, Checkout]:
        """Slow, the first time. Raises InputError for whatever would make a review a waste of time."""
        from modelbump_tui.cli.fix_unattended import Job

        if self._checked is None:
            job = Job(self._path, self._read_options(), finish=self._finish)
            self._checked = job.options, job.open_checkout()
        return self._checked

    def review(self, *, is_demo: bool = False) -> Outcome | None:
        """None when nothing was committed."""
        from modelbump_tui.ui.app import ReviewApp

        app = ReviewApp(self._path.resolve().name, self._start, self._finish, is_demo=is_demo)
        try:
            outcome = app.run_to_end()
        except KeyboardInterrupt:
            if self._checked and self._checked[1].committed:
                _report(self._checked[1].committed)
            raise
        if app.recovery:
            console.complain(app.recovery)
        _report(outcome)
        self.reviewed = app.review

        from modelbump_tui.apply.unfinished import env_warning
        from modelbump_tui.reports.lines import data_date, paragraphs

        if app.review:
            plan = app.review.plan
            console.say(f"\n{paragraphs(data_date(plan.registry_as_of, plan.calendar.today))}")
        for fix in [] if is_demo else app.half_made:
            console.complain(env_warning(fix))
        return outcome

    def _start(self, progress: Progress) -> Workbench:
        options, checkout = self.check()
        progress("Starting", 0, 0)  # a chance to stop

        from modelbump_tui.apply.killed_write import refuse_killed_write
        from modelbump_tui.review.session import Workbench

        refuse_killed_write(checkout.root)
        return Workbench(self._scan, checkout, progress, options.registry)

    def _scan(self, progress: Progress, stand_ins: Mapping[str, Source]) -> Survey:
        from rewriters.engine import Survey

        # A pull or an edit may have changed the settings since the first scan.
        options = self._read_options() if self._has_scanned else self.check()[0]
        self._has_scanned = True
        if not self._only:
            return Survey([self._path], options, progress, stand_ins)

        from modelbump_tui.review.narrowing import NarrowedSurvey, Narrowing

        self._narrowing = self._narrowing or Narrowing(self._only)
        return NarrowedSurvey([self._path], options, progress, stand_ins, self._narrowing)


def _report(outcome: Outcome | None) -> None:
    from modelbump_tui.cli.fix_unattended import report_branch

    if outcome:
        report_branch(outcome)
    else:
        console.say("Nothing was committed.\n")
