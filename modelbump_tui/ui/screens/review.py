"""The main screen. To the keys that decide and edit it adds those that change the plan.

An action that waits for a thread holds back the keys typed after it, so they act on its result.
"""

import asyncio
import gc
from collections.abc import Sequence
from functools import partial

from modelbump_tui.apply.finish import Finish
from modelbump_tui.history.precedents import Precedents
from modelbump_tui.review.decisions import Decision, Planned, is_optional
from modelbump_tui.review.env_scan import what_is_left
from modelbump_tui.review.resume import Restored
from modelbump_tui.review.session import Workbench
from modelbump_tui.review.targets import TargetSearch, models_of, target_of
from modelbump_tui.text import phrases
from modelbump_tui.ui.look import BAD, CAUTION, MUTED
from modelbump_tui.ui.outline import ModelGroup, contents
from modelbump_tui.ui.screens import questions
from modelbump_tui.ui.screens.deciding import name_of
from modelbump_tui.ui.screens.editing import EditingScreen
from modelbump_tui.ui.screens.ignore import IgnoreScreen
from modelbump_tui.ui.screens.remedies import RemediesScreen
from modelbump_tui.ui.screens.target import Pick, TargetScreen
from registry.model import Model
from rewriters.engine import collector_paused
from rewriters.options import Choices, Ignore, InputError
from rewriters.results import Finding, Fix, FixKind, Safety


class ReviewScreen(EditingScreen):
    CSS_PATH = "review.tcss"

    def __init__(self, bench: Workbench, finish: Finish) -> None:
        super().__init__(bench)
        self._included = {FixKind.TEST: finish.include_tests, FixKind.DOCS: finish.include_docs}
        self._precedents: Precedents | None = None

    @property
    def is_planning(self) -> bool:
        return self._planning.locked()

    def on_unmount(self) -> None:
        if self._precedents:
            self._precedents.stop()

    def offer_to_resume(self) -> None:
        offer = self.bench.offer
        self.call_after_refresh(self._point_at_half_made)
        if self.bench.load_problem:
            self.app.push_screen(questions.notice("The saved review was not used", self.bench.load_problem))
        elif offer:
            self.app.push_screen(questions.resume(offer), partial(self._resume, offer))
        elif offer is not None and offer.dropped:
            self.say(f"Nothing is left of the saved review. {questions.dropped(offer.dropped)}", CAUTION)

    async def _resume(self, offer: Restored, answer: str | None) -> None:
        if answer == "afresh":
            self.bench.start_afresh()
            return
        try:
            offer = await asyncio.to_thread(self.bench.readopted, offer)
            problem = ""
        except InputError as error:
            problem = f" {error}"
        self.bench.resume(offer)
        self._go_to(self.review.next_undecided())
        kept = phrases.count(len(offer.decisions), "decision")
        self.say(f"Resumed with {kept}. {questions.dropped(offer.dropped)}{problem}", CAUTION if offer.dropped else "")
        self._point_at_half_made(after=self._said)

    def _point_at_half_made(self, after: str = "") -> None:
        if fixes := self.bench.half_made():
            self._go_to(fixes[0])
            self.say(f"{after.strip()} {what_is_left(fixes[0])} Commit it.".strip(), CAUTION)

    async def action_target(self) -> None:
        row = self._list.row
        fixes = row.members if isinstance(row, ModelGroup) else [row] if isinstance(row, Fix) else []
        if not (fix := next(filter(models_of, fixes), None)):
            if any(one.is_a_repair for one in fixes):
                self.say("A repair keeps its model, so it has no target to choose.", CAUTION)
            else:
                self.say("Only a fix that moves a model has a target to choose.", CAUTION)
            return
        await self._pick_target(fix, fix.moves[0].old)

    async def _pick_target(self, fix: Fix, model: Model) -> None:
        search, plan = TargetSearch(self.bench, fix, model), self.review.plan
        self._precedents = self._precedents or Precedents(plan.root, plan.calendar, self.bench.registry)
        whole_model = isinstance(self._list.row, ModelGroup)
        picker = TargetScreen(self.bench.where, self.review, search, self._precedents, whole_model=whole_model)
        await self.app.push_screen(picker, partial(self._retarget, fix))

    async def _retarget(self, start: Fix, pick: Pick | Model | None) -> None:
        if isinstance(pick, Model):
            await self._pick_target(start, pick)
        if not isinstance(pick, Pick):
            return
        first = pick.fixes[0]
        if not (fixes := [fix for fix in pick.fixes if target_of(fix) != pick.name]):
            self.say(f"{pick.name} is the target already.", MUTED)
            return
        async with self._planning:
            if planned := await self._plan(self.bench.with_target(fixes, first.lead.registry_id, pick.name)):
                reopened = self.review.replan(planned, about=fixes)
                self._go_to(self.review.fix(first.id))
                again = f" {phrases.fix_count(reopened)} must be accepted again." if reopened else ""
                self.say(f"The target of {name_of(fixes)} is now {pick.name}.{again}", CAUTION if reopened else "")

    async def action_remedies(self) -> None:
        fix = self._list.row
        if isinstance(fix, Fix) and fix.remedies:
            dialog = RemediesScreen(fix, partial(self.bench.if_answered, fix))
            await self.app.push_screen(dialog, partial(self._answer, fix))
        else:
            self.say("R is for a fix that asks a question, has a remedy, or can be applied in part.", CAUTION)

    async def _answer(self, fix: Fix, answers: dict[str, str] | None) -> None:
        if not answers:
            return
        async with self._planning:
            if planned := await self._plan(self.bench.with_answers(fix, answers)):
                reopened = self.review.replan(planned, about=[fix])
                new = planned.by_finding[fix.lead.key]
                self._go_to(new)
                again = f" {phrases.fix_count(reopened)} must be accepted again." if reopened else ""
                self.say(f"The fix at {fix.lead.place} is now {new.safety}.{again}", CAUTION if again else "")

    async def action_ignore(self) -> None:
        fix = self._list.row
        if not isinstance(fix, Fix):
            self.say("Move to a single fix to ignore it.", CAUTION)
        elif is_optional(fix):
            self.say("This edit is optional, and fails no check. n skips it.", CAUTION)
        elif len(self.bench.marked_in(fix)) == len(fix.findings):
            self.say("Only your mark makes this a use, and no scan fails on it. m takes the mark back.", CAUTION)
        elif fix.kind is FixKind.MODEL:
            await self.app.push_screen(IgnoreScreen(fix, self.review.plan.calendar.today), partial(self._ignore, fix))
        else:
            async with self._planning:
                if planned := await self._plan(self.bench.without_ignore(fix)):
                    self.review.replan(planned, about=[fix])
                    self._go_to(self.review.fix(fix.id))
                    self.say(f"{fix.lead.place} is no longer ignored.")

    async def _ignore(self, fix: Fix, ignore: Ignore | None) -> None:
        if not ignore:
            return
        async with self._planning:
            if planned := await self._plan(self.bench.with_ignore(fix, ignore)):
                earlier = self.review.planned.choices.ignores
                new = [one for one in planned.plan.fixes if one.kind is FixKind.IGNORE and one.lead.key not in earlier]
                self.review.replan(planned, about=[fix], accepting=new)
                self._go_to(self.review.fix(fix.id))
                self.say(f"Ignoring {name_of(new)}. It is committed with the rest.")

    async def action_mark_in_use(self) -> None:
        row = self._list.row
        if isinstance(row, Finding) and row.can_be_marked_in_use:
            await self._mark(row)
        elif isinstance(row, Fix) and (marked := self.bench.marked_in(row)):
            async with self._planning:
                if planned := await self._plan(self.bench.without_marks(row)):
                    self.review.replan(planned, about=[row])
                    self._go_to(self.review.fix(row.id))
                    self.say(f"{marked[0].place} is no longer marked as in use.")
        else:
            self.say("m is for a retiring model that is listed under Not in use.", CAUTION)

    async def _mark(self, finding: Finding) -> None:
        async with self._planning:
            if not (planned := await self._plan(self.bench.with_mark(finding))):
                return
            if not (fix := planned.by_finding.get(finding.key)):
                self.say(f"This run plans no move for {finding.subject}, since it is a chosen target.", CAUTION)
                return
            reopened = self.review.replan(planned, about=[fix])
            self._go_to(fix)
            again = f" {phrases.fix_count(reopened)} must be accepted again." if reopened else ""
            self.say(f"{finding.place} is marked as in use.{again} m takes that back.", CAUTION if reopened else "")

    def action_accept_safe(self) -> None:
        revision = self.review.revision
        super().action_accept_safe()
        if self.review.revision != revision:
            self.run_worker(self._offer_meanwhile(self._said))

    def _advance(self, start: Fix | None, done: str) -> None:
        super()._advance(start, done)
        if start and not self.review.next_undecided(start, lambda fix: bool(fix.edits) and not is_optional(fix)):
            self.run_worker(self._offer_meanwhile(done))

    async def _offer_meanwhile(self, done: str) -> None:
        revision = self.review.revision
        await self.wait_for_refresh()  # a thread that plans would slow down the key's own frame
        if new := await self._offer_extras():
            row = self._list.row
            is_idle = self.review.revision == revision + 1
            if is_idle and isinstance(row, Fix) and self.review.decision(row):
                self._go_to(self.review.next_undecided(row, self._list.outline.shows))
            self.say(f"{done if is_idle else self._said} {_offered(new)}")

    async def action_offer(self) -> None:
        await self._offer_extras()
        optional = list(filter(is_optional, self.review.plan.fixes))
        if optional:
            self._go_to((self.review.undecided(optional) or optional)[0])
            self.say(_offered(optional))
        elif self.review.planned.choices.extras_for:
            self.say("No test, comment or document names a model that you have moved.", MUTED)
        else:
            self.say("Accept a fix first. Its tests, comments and docs are offered afterwards.", CAUTION)

    async def action_commit(self) -> None:
        await self._offer_extras()
        if self.review.total(Decision.ACCEPTED) or self.review.planned.own_changes:
            self.post_message(self.SummaryWanted())
        elif not self.review.plan.fixes:
            self.say("There is nothing to commit.", CAUTION)
        elif all(fix.safety is Safety.MANUAL for fix in self.review.plan.fixes):
            self.say("Every fix is manual: nothing to commit. `modelbump scan` prints the list.", CAUTION)
        else:
            self.say("Nothing is accepted yet. y accepts a fix, and A every safe one.", CAUTION)

    async def _offer_extras(self) -> list[Fix]:
        """Brings the optional edits into line with what is accepted, and returns the new ones."""
        async with self._planning:
            before, choices = self.review.planned, self.bench.with_extras()
            if choices == before.choices:
                return []
            planned = await self._plan(choices, quietly=True)
            if not planned or self.review.planned is not before:  # an undo came first
                return []
            new = [fix for fix in planned.plan.fixes if fix.id not in before.positions and is_optional(fix)]
            self.review.replan(planned, accepting=[fix for fix in new if self._included[fix.kind]])
            self._go_to(None)
            self._top_bar.refresh()
            return new

    async def _plan(self, choices: Choices, *, quietly: bool = False) -> Planned | None:
        if not quietly:
            self.say("Planning again…", MUTED)
        try:
            return await asyncio.to_thread(self._prepared, choices)
        except InputError as error:
            self.say(str(error), BAD)
            return None

    def _prepared(self, choices: Choices) -> Planned:
        """All that is slow about a new plan, so that showing it holds up no key."""
        with collector_paused():
            planned = self.bench.planned(choices)
            contents(planned)
            gc.freeze()
        return planned


def _offered(fixes: Sequence[Fix]) -> str:
    return f"Listed last: {phrases.count(len(fixes), 'optional edit')} to tests or docs."
