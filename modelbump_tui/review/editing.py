"""One visit to the editor: what was being looked at, and what came of it."""

from functools import cached_property

from modelbump_tui.git.adoption import edits_between
from modelbump_tui.git.files import Obstacle
from modelbump_tui.review.after_edit import Carried
from modelbump_tui.review.walk import Spot, spot_after_edit
from registry.records import record
from rewriters.diagnostics import Rank, some
from rewriters.languages.choose import parse_whole
from rewriters.results import Change, Fix
from rewriters.source import Source


def breaks_syntax(before: Source, after: Source) -> bool:
    return parse_whole(after).errors > parse_whole(before).errors


@record
class Visit:
    path: str
    before: Source | None  # None when the file cannot be read
    after: Source | None
    obstacle: Obstacle | None  # what kept the file out of the review when the editor opened
    fix: Fix | None  # the one under the cursor
    spot: Spot | None

    @cached_property
    def broke_the_file(self) -> bool:
        return bool(self.before and self.after and self.before != self.after and breaks_syntax(self.before, self.after))

    def successor(self, carried: Carried) -> Fix | None:
        return carried.successors.get(self.fix.id) if self.fix else None

    def next_spot(self, carried: Carried) -> Spot | None:
        new = self.successor(carried)
        return (
            spot_after_edit(self.fix.diagnostics, self.spot, new.diagnostics)
            if self.fix and self.spot and new
            else None
        )

    def joined(self, carried: Carried) -> Change | None:
        """Return what this visit changed, if that will be committed."""
        is_adopted = any(change.after.path == self.path for change in carried.planned.own_changes)
        if is_adopted and self.before and self.after and self.before != self.after:
            return Change(self.before, self.after, edits_between(self.before, self.after))
        return None

    def outcome(self, carried: Carried) -> str:
        """Say what became of the edit, of the diagnostics and of the fix."""
        # What the scan no longer sees in a broken file has not been settled.
        effect = "It leaves a syntax error." if self.broke_the_file else self._of_the_fix(carried)
        return " ".join(filter(None, (self._of_the_file(carried), effect)))

    def _of_the_file(self, carried: Carried) -> str:
        if self.before == self.after:
            return f"{self.path} has not changed."
        if self.joined(carried):
            return f"Your edit to {self.path} will be committed too."
        if self.obstacle:
            return f"Your edit to {self.path} is not part of the review: the file {self.obstacle.value}."
        return f"No edit to {self.path} is left for the review to commit."

    def _of_the_fix(self, carried: Carried) -> str:
        old, new = self.fix, self.successor(carried)
        if not old:
            return ""
        if not new:
            return f"Nothing is left to fix at {old.lead.place}."
        left = {one.code for one in new.diagnostics}
        gone = [one.code for one in old.diagnostics if one.code not in left and one.rank > Rank.NOTE]
        sentences = [f"No longer reported: {some(gone)}."] if gone else []
        if new.safety is not old.safety:
            sentences.append(f"The fix went from {old.safety} to {new.safety}.")
        return " ".join(sentences)
