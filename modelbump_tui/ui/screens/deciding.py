"""The main screen's layout, and the keys that need no new plan: deciding, filtering and reading."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.screen import Screen
from textual.widgets import Static

from modelbump_tui.review.decisions import Decision
from modelbump_tui.review.session import Workbench
from modelbump_tui.review.walk import Spot, step_diagnostic, step_place
from modelbump_tui.text import phrases
from modelbump_tui.ui.commands import COMMANDS, WALKING_COMMANDS
from modelbump_tui.ui.filters import Filter
from modelbump_tui.ui.look import BAD, CAUTION, GOOD, MUTED, plain
from modelbump_tui.ui.outline import Group, ModelGroup
from modelbump_tui.ui.screens.explain import explanation
from modelbump_tui.ui.screens.help import help_screen
from modelbump_tui.ui.typing_ahead import typed_text
from modelbump_tui.ui.widgets.detail import Detail
from modelbump_tui.ui.widgets.filter_bar import FilterBar
from modelbump_tui.ui.widgets.fix_list import FixList
from modelbump_tui.ui.widgets.key_bar import KeyBar
from modelbump_tui.ui.widgets.review_bar import ReviewBar
from rewriters.diagnostics import Diagnostic
from rewriters.results import Finding, Fix, Safety

NO_FIX_HERE = "There is no fix on this row."


class DecidingScreen(Screen[None]):
    AUTO_FOCUS = "FixList"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]  # noqa: RUF012
    BINDINGS = [  # noqa: RUF012
        *(command.binding for command in COMMANDS),
        Binding("enter,down", "leave_input", show=False, priority=True),
    ]

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.bench = bench
        self.review = bench.review
        self._said = ""
        self._top_bar = ReviewBar(bench.where, self.review)
        self._filter_bar = FilterBar(self.action_cycle)
        self._list = FixList(self.review).add_class("panel")
        self._detail = Detail(self.review, self._list.row)
        self._status = Static(id="status")
        self._key_bar = KeyBar(COMMANDS)

    def compose(self) -> ComposeResult:
        yield self._top_bar
        yield self._filter_bar
        with Container(id="panes"):
            yield self._list
            yield self._detail
        yield self._status
        yield self._key_bar

    def on_mount(self) -> None:
        plan = self.review.plan
        self._show_filter()
        safe = sum(fix.safety is Safety.SAFE for fix in plan.fixes)
        found = f"{phrases.fix_count(len(plan.fixes))}, {safe:,} safe. Nothing changes until you commit."
        scanned = f"Scanned {phrases.count(plan.files_scanned, 'file')}"
        scanned += f", {len(plan.skipped):,} not read in full" if plan.skipped else ""
        self.say(f"{scanned}: {found if plan.fixes else 'nothing to fix.'}", MUTED)

    def on_fix_list_moved(self) -> None:
        self._detail.show(self._list.row)

    def on_detail_walked(self) -> None:
        self._key_bar.show(WALKING_COMMANDS if self._detail.spot else COMMANDS)

    def on_fix_list_mark_clicked(self) -> None:
        self.action_toggle_row()

    def on_input_changed(self) -> None:
        if (text := self._filter_bar.input.value) != self._list.outline.filter.text:
            self._narrow(replace(self._list.outline.filter, text=text))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # Textual leaves letters to a text field by itself, but not every mark, such as "-".
        return action in ("leave_input", "clear_filter") if self._is_typing else action != "leave_input"

    async def action_leave_input(self) -> None:
        text = await typed_text(self._filter_bar.input)
        self.set_focus(self._list)
        self._narrow(replace(self._list.outline.filter, text=text))

    def action_accept(self) -> None:
        row = self._list.row
        if not isinstance(row, Fix):
            self.action_accept_model()
        elif row.safety is Safety.MANUAL:
            shows = self._list.outline.shows
            if following := self.review.next_undecided(row, lambda fix: bool(fix.edits) and shows(fix)):
                self._list.go_to(following)
            way_out = ", unless R settles it" if row.remedies else ""
            self.say(f"A manual fix has no edit to accept. {row.lead.place} is on the by-hand list{way_out}.", CAUTION)
        else:
            self.review.accept([row])
            held = ", but it is held" if row.id in self.review.held else ""
            self._advance(row, f"Accepted {row.lead.place}{held}.")

    def action_skip(self) -> None:
        row = self._list.row
        if isinstance(row, Fix):
            self.review.skip([row])
            self._advance(row, f"Skipped {row.lead.place}.")
        elif isinstance(row, ModelGroup):
            skipped = self.review.skip(self.review.undecided(row.members))
            self._advance(row.members[0], f"Skipped {phrases.fix_count(skipped)} for {row.title}.")
        else:
            self.say(NO_FIX_HERE, CAUTION)

    def action_accept_model(self) -> None:
        row = self._list.row
        group = self._list.outline.group_of(row) if isinstance(row, Fix) else row
        if not isinstance(group, ModelGroup):
            self.say(NO_FIX_HERE, CAUTION)
            return
        fixes = self.review.undecided(group.members)
        if accepted := self.review.accept(fixes):
            doubtful = sum(fix.safety is Safety.REVIEW for fix in fixes)
            marked = f", {doubtful:,} marked review" if doubtful else ""
            self._advance(group.members[0], f"Accepted {phrases.fix_count(accepted)} for {group.title}{marked}.")
        else:
            self.say(f"Nothing is left to accept for {group.title}.", CAUTION)

    def action_accept_safe(self) -> None:
        outline = self._list.outline
        scope = " in this filter" if outline.filter else ""
        if accepted := self.review.accept_safe(outline.fixes):
            self._advance(None, f"Accepted {phrases.count(accepted, 'safe fix', 'safe fixes')}{scope}.")
        else:
            self.say(f"No safe fix is left to accept{scope}.", CAUTION)

    def action_toggle_row(self) -> None:
        row = self._list.row
        if isinstance(row, Group):
            self._list.action_fold()
        elif isinstance(row, Fix):
            self.review.toggle(row)
            self.say(f"{row.lead.place} is {self.review.decision(row) or 'undecided'}.")
            self._detail.show(row)

    def action_undo(self) -> None:
        if fixes := self.review.undo():
            self._go_to(self.review.fix(fixes[0].id))
            self.say(f"Undid the decision on {name_of(fixes)}.")
        else:
            self.say("There is nothing to undo.", CAUTION)

    def action_search(self) -> None:
        self.remove_class("-zoomed")
        self._filter_bar.show(self._list.outline.filter, typing=True)
        self.set_focus(self._filter_bar.input)
        self.say("Type to filter. Enter goes back to the list, and Esc clears.", MUTED)

    def action_cycle(self, facet: str) -> None:
        self._narrow(self._list.outline.cycled(facet))

    async def action_clear_filter(self) -> None:
        if self._detail.spot and not self._is_typing:
            self._detail.go_to(None)
            self.say("")
        elif self.has_class("-zoomed"):
            self.action_zoom()
        elif self._filter_bar.display:
            await typed_text(self._filter_bar.input)
            self.set_focus(self._list)
            self._narrow(Filter())

    def action_fold_all(self) -> None:
        self._list.fold_all()

    def action_step_file(self, direction: int) -> None:
        self._detail.show(self._list.row)
        self.say(self._detail.step_file(direction), MUTED)

    def action_step_place(self, direction: int) -> None:
        self._walk(step_place, direction)

    def action_step_diagnostic(self, direction: int) -> None:
        self._walk(step_diagnostic, direction)

    async def action_explain(self) -> None:
        self._detail.show(row := self._list.row)
        if isinstance(row, Fix | Finding) and (row.diagnostics or row.assumptions):
            index = self._detail.spot.diagnostic if self._detail.spot else 0
            await self.app.push_screen(explanation(row.diagnostics, index, row.assumptions))
        else:
            self.say("This row has no diagnostic and no assumption to explain.", MUTED)

    def action_context(self, direction: int) -> None:
        self.say(self._detail.step_context(direction), MUTED)

    def action_split(self) -> None:
        self.say(self._detail.toggle_split(), MUTED)

    def action_zoom(self) -> None:
        self.toggle_class("-zoomed")
        is_zoomed = self.has_class("-zoomed")
        self.set_focus(self._detail.page if is_zoomed else self._list)
        self.say("f or Esc brings the list back. y and n still go on to the next fix." if is_zoomed else "", MUTED)

    def action_scroll_preview(self, direction: int) -> None:
        page = self._detail.page
        page.scroll_relative(y=direction * max(page.size.height // 2, 1), animate=False)

    async def action_help(self) -> None:
        await self.app.push_screen(help_screen())

    async def action_palette(self) -> None:
        await self.app.search_commands(
            [
                (f"{command.title} ({command.shown})", partial(self.app.run_action, command.action, self))
                for command in COMMANDS
                if command.action != "palette"
            ]
        )

    def say(self, text: str, style: str = "") -> None:
        """Every decision ends here, so this is also where the counts and marks are redrawn."""
        self._said = text
        problem = plain(f"{self.bench.save_problem} ", f"bold {BAD}") if self.bench.save_problem else ""
        line = problem + plain(text, style)
        # Laying the screen out is slow, so it is done only for a line that wraps, and for the one after it.
        wraps = line.cell_length > self.app.size.width - 2
        self._status.update(line, layout=wraps or self._status.size.height > 1)
        self._top_bar.refresh()
        self._list.refresh()

    def _walk(self, step: Callable[[Sequence[Diagnostic], Spot | None, int], Spot | None], direction: int) -> None:
        self._detail.show(row := self._list.row)
        if not isinstance(row, Fix | Finding) or not row.diagnostics:
            self.say("This row has no diagnostic.", MUTED)
            return
        spot = step(row.diagnostics, self._detail.spot, direction)
        self._detail.go_to(spot)
        self.say("" if spot else "Back at the start.", MUTED)

    def _advance(self, start: Fix | None, done: str) -> None:
        if following := self.review.next_undecided(start, self._list.outline.shows):
            self._list.go_to(following)
            self.say(done)
            return
        self._detail.show(self._list.row)
        if self.review.to_go:
            self.say(f"{done} Esc shows the {self.review.to_go:,} outside this filter.")
        elif self.review.total(Decision.ACCEPTED):
            self.say("Every fix is decided. Press c to see the commits.", f"bold {GOOD}")
        else:
            self.say("Every fix is skipped, so there is nothing to commit. u goes back, q leaves.")

    def _go_to(self, fix: Fix | None) -> None:
        """Also after the plan has changed."""
        self._list.reload()
        if fix:
            self._list.go_to(fix)
        self._show_filter()

    @property
    def _is_typing(self) -> bool:
        return self.focused is self._filter_bar.input

    def _narrow(self, wanted: Filter) -> None:
        self._list.narrow(wanted)
        self._show_filter()
        if not self._is_typing:
            self.say("y, a and A act on what is shown. Esc clears the filters." if wanted else "", MUTED)

    def _show_filter(self) -> None:
        outline = self._list.outline
        self._filter_bar.show(outline.filter, typing=self._is_typing)
        matches = phrases.count(outline.matches, "match", "matches")
        self._list.border_title = f"Findings · {matches}" if outline.filter else "Findings"


def name_of(fixes: Sequence[Fix]) -> str:
    return fixes[0].lead.place if len(fixes) == 1 else phrases.fix_count(len(fixes))
