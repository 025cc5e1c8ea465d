"""Wires the screens together: scan, review, summary, close.

The first frame waits for whatever is imported here, so all but the scan's screen is imported later.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from modelbump_tui.apply.finish import Finish
from modelbump_tui.ui.screens.scan import ScanScreen
from modelbump_tui.ui.themed_app import ThemedApp
from rewriters.options import Progress

if TYPE_CHECKING:
    from modelbump_tui.apply.after_commit import Delivery
    from modelbump_tui.git.outcome import Outcome
    from modelbump_tui.review.decisions import Review
    from modelbump_tui.review.session import Workbench
    from modelbump_tui.ui.screens.summary import SummaryScreen
    from rewriters.results import Fix


class ReviewApp(ThemedApp):
    def __init__(
        self, folder: str, start: Callable[[Progress], Workbench], finish: Finish, *, is_demo: bool = False
    ) -> None:
        """`start` is called in a thread, once the first frame is drawn."""
        super().__init__()
        self.review: Review | None = None
        self.outcome: Outcome | None = None
        self.delivery: Delivery | None = None
        self.failure: Exception | None = None
        self.recovery: str | None = None  # what became of a killed `--write`
        self._folder = folder
        self._start = start
        self._finish = finish
        self._is_demo = is_demo
        self._bench: Workbench | None = None
        self._summary: SummaryScreen | None = None
        self._is_asking_to_leave = False

    def run_to_end(self) -> Outcome | None:
        """None when the person left without committing. What `start` raised is raised here, with the screen gone."""
        self.run_on_stdout()
        if self.failure:
            raise self.failure
        if self.return_code and not self.outcome:
            raise SystemExit(self.return_code)
        return self.delivery.outcome if self.delivery else None

    @property
    def half_made(self) -> list[Fix]:
        """The fixes whose env files have been edited in place, and that are not committed."""
        return self._bench.half_made(self.outcome.draft.fixes if self.outcome else ()) if self._bench else []

    def on_mount(self) -> None:
        self.push_screen(ScanScreen(self._folder, self._scan, self._scanned))

    def _scan(self, progress: Progress) -> Workbench:
        bench = self._start(progress)
        for screen in ("nothing", "review", "summary", "closing"):  # here, where no key waits for them
            import_module(f"modelbump_tui.ui.screens.{screen}")
        return bench

    async def _scanned(self, result: Workbench | Exception) -> None:
        from modelbump_tui.apply.killed_write import KilledWriteError

        if isinstance(result, KilledWriteError):
            from modelbump_tui.ui.screens.questions import killed_write

            self.failure = result  # what the terminal shows if the person leaves now
            self.push_screen(killed_write(result.killed), partial(self._recover, result.killed.staging.root))
            return
        if isinstance(result, Exception):
            self.failure = result
            self.exit()
            return
        from modelbump_tui.ui.screens.nothing import NothingScreen

        self._bench = result
        if result.review.plan.fixes or result.offer or result.load_problem:
            await self.on_nothing_screen_browse()
        else:
            await self.switch_screen(NothingScreen(result.where, result.review))
        self.review = result.review
        if self.recovery:
            from modelbump_tui.ui.screens.questions import notice

            self.push_screen(notice("The killed run", self.recovery))

    def _recover(self, root: Path, answer: str | None) -> None:
        from modelbump_tui.apply.killed_write import recover

        def recover_and_scan(progress: Progress) -> Workbench:
            self.recovery = recover(root, finish=answer == "finish")
            return self._scan(progress)

        if answer:
            self.failure = None
            self.switch_screen(ScanScreen(self._folder, recover_and_scan, self._scanned))
        else:
            self.exit()

    async def on_nothing_screen_browse(self) -> None:
        from modelbump_tui.ui.screens.review import ReviewScreen

        if self._bench:
            screen = ReviewScreen(self._bench, self._finish)
            await self.switch_screen(screen)
            screen.offer_to_resume()

    def on_editing_screen_summary_wanted(self) -> None:
        from modelbump_tui.ui.screens.review import ReviewScreen
        from modelbump_tui.ui.screens.summary import SummaryScreen

        if self._bench and isinstance(self.screen, ReviewScreen):
            self._summary = SummaryScreen(self._bench, self._finish)
            self.push_screen(self._summary)

    def on_summary_screen_renamed(self, message: SummaryScreen.Renamed) -> None:
        self._finish = replace(self._finish, branch=message.branch)

    async def on_summary_screen_outdated(self) -> None:
        from modelbump_tui.ui.screens.review import ReviewScreen

        if self.screen is self._summary:
            await self.pop_screen()
            if isinstance(self.screen, ReviewScreen):
                self.screen.follow_head(wants_summary=True)

    def on_summary_screen_committed(self, message: SummaryScreen.Committed) -> None:
        from modelbump_tui.ui.screens.closing import ClosingScreen

        self.outcome, self.delivery = message.outcome, message.delivery
        if self._bench:
            self._bench.close()
            self.switch_screen(ClosingScreen(self._bench.checkout.name, message.delivery, message.own_work))

    async def action_quit(self) -> None:
        if self._summary is self.screen and self._summary.committing:
            self.bell()  # git cannot be stopped half way, and the person must learn what it did
        elif self._bench and self._bench.save_problem and not self._is_asking_to_leave:
            self.action_leave()
        else:
            self.exit()

    def action_leave(self) -> None:
        from modelbump_tui.ui.screens.questions import LeaveScreen

        has_work = self.review and (self.review.decided or self.review.planned.own_changes or self.half_made)
        if self._bench and has_work and not self.outcome:
            self._is_asking_to_leave = True
            question = LeaveScreen(self._bench.review, self._bench.save_problem, self.half_made, is_demo=self._is_demo)
            self.push_screen(question, self._answered)
        else:
            self.exit()

    async def _answered(self, answer: str | None) -> None:
        from modelbump_tui.ui.screens.review import ReviewScreen

        self._is_asking_to_leave = False
        if answer == "leave":
            self.exit()
        elif answer == "commit" and isinstance(self.screen, ReviewScreen):
            await self.screen.action_commit()
