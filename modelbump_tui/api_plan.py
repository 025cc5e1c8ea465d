"""What stands behind the methods of a `PlanResult`."""

from collections.abc import Sequence

from modelbump_tui.api_results import public_diagnostic, public_fix
from modelbump_tui.api_types import Applied, Chosen, Fix
from modelbump_tui.apply.in_place import write_changes
from modelbump_tui.reports.patch import plan_patch
from modelbump_tui.reports.plan_json import fix_json, plan_json
from modelbump_tui.reports.scan import Scan
from modelbump_tui.review.fix_ids import choose_fixes, find_fixes, public_ids
from modelbump_tui.text.diagnostics import must_do, to_check
from modelbump_tui.work.by_hand import without, without_private_env_files, work_left
from modelbump_tui.work.renumbering import Renumbering
from rewriters import results
from rewriters.files.env_files import is_private_env_file

_ENV_LEFT_OUT = "env files may hold secrets, so it was not edited"


class Planned:
    def __init__(self, scanned: Scan, warnings: Sequence[str]) -> None:
        self._plan = plan = scanned.plan
        self._warnings = warnings
        self._ids = public_ids(plan)
        self._public = {fix.id: public_fix(fix, self._ids[fix.id], scanned) for fix in plan.fixes}
        self.fixes = tuple(self._public.values())

    def fix(self, fix_id: str) -> Fix:
        [found] = find_fixes(self._plan, [fix_id], self._ids)
        return self._public[found.id]

    def patch(self, fixes: Chosen) -> bytes:
        given = self._listed(fixes)
        choose_fixes(self._plan, [one for one in given if isinstance(one, str)], self._ids)
        return plan_patch(self._plan, without_private_env_files(self._found(given)))

    def as_json(self, fixes: Chosen) -> str:
        named = self._found(self._listed(fixes))
        taken = {fix.id for fix in named if fix.edits}
        shown = self._plan.fixes if fixes is None else named
        entries = (fix_json(self._plan, fix, self._ids, chosen=fix.id in taken) for fix in shown)
        return plan_json(self._plan, entries, self._warnings)

    def apply(self, fixes: Chosen, include_env: bool) -> Applied:
        plan = self._plan
        chosen = choose_fixes(plan, self._named(self._listed(fixes)), self._ids)
        private = () if include_env else filter(is_private_env_file, plan.sources)
        left_out = dict.fromkeys(private, _ENV_LEFT_OUT)
        made = [trimmed for fix in chosen if (trimmed := without(fix, left_out)).edits]
        changes = plan.changes(made)
        notes = write_changes(plan.root, changes)
        after = Renumbering(plan, (edit for change in changes for edit in change.edits))
        return Applied(
            fixes=tuple(self._ids[fix.id] for fix in made),
            paths=tuple(sorted(change.after.path for change in changes)),
            diagnostics=tuple(map(public_diagnostic, [*must_do(after.fixes(made)), *to_check(after.fixes(made))])),
            env_edits=work_left(after.plan, after.fixes(chosen), left_out).env_edits,
            warnings=(*notes, *self._warnings),
        )

    def _listed(self, fixes: Chosen) -> list[Fix | str]:
        if fixes is None:
            return [fix for fix in self.fixes if fix.safety == "safe"]
        return [fixes] if isinstance(fixes, Fix | str) else list(fixes)

    def _named(self, given: Sequence[Fix | str]) -> list[str]:
        own = {fix.id: fix for fix in self.fixes}
        if not all(isinstance(one, str) or (isinstance(one, Fix) and own.get(one.id) == one) for one in given):
            raise ValueError("A fix belongs to another plan.")
        return [one if isinstance(one, str) else one.id for one in given]

    def _found(self, given: Sequence[Fix | str]) -> list[results.Fix]:
        return find_fixes(self._plan, self._named(given), self._ids)
