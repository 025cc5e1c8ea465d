"""To the keys that decide, adds those that change files, and the new scan that follows a change or a move of HEAD."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial

from textual.app import SuspendNotSupported
from textual.message import Message

from modelbump_tui.apply.env_files import edit_env_in_place
from modelbump_tui.git.head import HeadMovedError
from modelbump_tui.review.editing import Visit
from modelbump_tui.review.session import Rescan, Workbench
from modelbump_tui.system.editor import editor_command, run_editor
from modelbump_tui.text import phrases
from modelbump_tui.ui.look import BAD, CAUTION, GOOD
from modelbump_tui.ui.screens import questions
from modelbump_tui.ui.screens.deciding import NO_FIX_HERE, DecidingScreen
from modelbump_tui.ui.screens.scan import ScanScreen
from rewriters.files.env_files import is_env_file
from rewriters.options import InputError
from rewriters.results import Fix


class EditingScreen(DecidingScreen):
    class SummaryWanted(Message):
        """The person is ready to commit."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._planning = asyncio.Lock()

    async def action_edit(self) -> None:
        self._detail.show(row := self._list.row)
        if not (stop := self._detail.stop):
            self.say("There is no file on this row.", CAUTION)
            return
        checkout = self.bench.checkout
        async with self._planning:
            try:
                command = editor_command(self.review.plan.root.resolve() / stop.path, stop.line)
                obstacle = await asyncio.to_thread(checkout.adopt, stop.path)
            except InputError as error:
                self.say(str(error), BAD)
                return
            before = checkout.read(stop.path)
            with ExitStack() as terminal:
                with suppress(SuspendNotSupported):
                    terminal.enter_context(self.app.suspend())
                problem = run_editor(command)
        fix = row if isinstance(row, Fix) else None
        visit = Visit(stop.path, before, checkout.read(stop.path), obstacle, fix, self._detail.spot)
        if obstacle and visit.before != visit.after:
            self.bench.leave_out(stop.path)
        self._scan_again(partial(self._after_edit, visit, problem))

    def _after_edit(self, visit: Visit, problem: str, rescan: Rescan) -> None:
        carried = rescan.carried
        self._go_to(visit.successor(carried))
        self._detail.show(self._list.row)
        self._detail.go_to(visit.next_spot(carried), visit.joined(carried))
        parts = (problem, "Scanned again.", visit.outcome(carried), questions.dropped(carried.dropped))
        is_amiss = problem or carried.dropped or visit.obstacle or visit.broke_the_file
        self.say(" ".join(filter(None, parts)), CAUTION if is_amiss else "")
        if rescan.move:
            self.app.push_screen(questions.head_moved(rescan.move, leads_to_summary=False))

    def follow_head(self, *, wants_summary: bool) -> None:
        """Plans again, since HEAD has moved."""
        self._scan_again(partial(self._after_move, wants_summary))

    def _after_move(self, wants_summary: bool, rescan: Rescan) -> None:
        move = rescan.move
        self._go_to(move.to_decide[0] if move and move.to_decide else self.review.next_undecided())
        self._detail.show(self._list.row)
        waiting = f" {phrases.fix_count(len(move.to_decide))} to decide." if move and move.to_decide else ""
        not_done = "Nothing is committed yet." if wants_summary else "The env file was not edited."
        self.say(f"Planned again, as HEAD moved. {not_done}{waiting}", CAUTION)
        if move:
            goes_on = wants_summary and not move.to_decide and bool(self.review.accepted)
            notice = questions.head_moved(move, leads_to_summary=goes_on)
            self.app.push_screen(notice, self._go_to_summary if goes_on else None)

    def _go_to_summary(self, _answer: str | None) -> None:
        self.post_message(self.SummaryWanted())

    def _scan_again(self, then: Callable[[Rescan], None]) -> None:
        self.app.push_screen(ScanScreen(self.bench.where, self.bench.rescan, partial(self._rescanned, then)))

    def _rescanned(self, then: Callable[[Rescan], None], result: Rescan | Exception) -> None:
        self.app.pop_screen()
        if isinstance(result, InputError | OSError):
            self.say(f"The scan failed, so this is still the earlier one. {result}", BAD)
            return
        if isinstance(result, Exception):
            raise result
        self.bench.go_on(result)
        self._top_bar.where = self.bench.where
        then(result)

    async def action_edit_env(self) -> None:
        fix = self._list.row
        if not isinstance(fix, Fix):
            self.say(NO_FIX_HERE, CAUTION)
        elif not any(map(is_env_file, fix.paths)):
            self.say("This fix changes no env file.", CAUTION)
        else:
            await self.app.push_screen(questions.edit_env(fix), partial(self._edit_env, fix))

    async def _edit_env(self, fix: Fix, answer: str | None) -> None:
        if answer != "edit":
            return
        try:
            await asyncio.to_thread(self.bench.checkout.check_head)
            paths = await asyncio.to_thread(edit_env_in_place, self.review.plan, fix)
        except HeadMovedError:
            self.follow_head(wants_summary=False)
            return
        except InputError as error:
            self.say(str(error), BAD)
            return
        self.bench.accept_env_edit(fix, paths)
        self._detail.show(self._list.row)
        rest = " The rest of the fix is accepted: commit it." if set(fix.paths) - set(paths) else ""
        self.say(f"Edited {', '.join(paths)} in place.{rest}", GOOD)
