"""The IDs by which people and programs choose fixes.

An ID outlasts lines that move, and the making of the fixes around it. So a list of IDs can be worked through one at a
time, and an ID that has gone stale names nothing, where a line number would name another fix.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from modelbump_tui.review.stable_ids import digest
from modelbump_tui.text import phrases
from modelbump_tui.text.diagnostics import coded, some
from rewriters.options import InputError
from rewriters.results import Finding, Fix, Plan

_PREFIX = "fix-"  # or YAML would read some IDs as numbers
_DIGITS = 8


def public_ids(plan: Plan) -> dict[str, str]:
    """By `Fix.id`."""
    seats = _seats([*plan.findings, *(fix.lead for fix in plan.fixes)], {fix.lead.path for fix in plan.fixes})
    whole = {fix.id: digest(fix.kind.value, fix.lead.subject, seats[fix.lead.key]) for fix in plan.fixes}
    shared = Counter(one[:_DIGITS] for one in whole.values())
    return {key: _PREFIX + (one if shared[one[:_DIGITS]] > 1 else one[:_DIGITS]) for key, one in whole.items()}


def _seats(findings: Iterable[Finding], paths: set[str]) -> dict[str, tuple[object, ...]]:
    """A finding is known by how its line opens, and by its turn among those that open alike, whatever they name."""
    lines: dict[tuple[str, int, str], list[Finding]] = defaultdict(list)
    for one in {one.key: one for one in findings if one.path in paths}.values():
        lines[one.path, one.line, one.kind].append(one)
    alike: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for (path, _, kind), on_line in sorted(lines.items()):
        on_line.sort(key=lambda one: (one.column, one.subject))
        opening = on_line[0].context.partition(on_line[0].subject)[0]  # it is masked, so no secret is hashed
        alike[path, kind, opening] += (one.key for one in on_line)
    return {key: (*group, turn, len(keys)) for group, keys in alike.items() for turn, key in enumerate(keys)}


def plain_ids(typed: Iterable[str]) -> list[str]:
    """Each once, without what is easily copied along with it."""
    return list(dict.fromkeys(one.strip(" \t\r\n\"'`,").lower() for one in typed))


def find_fixes(plan: Plan, typed: Iterable[str], ids: Mapping[str, str] | None = None) -> list[Fix]:
    """In the plan's order. Raises InputError for an unknown ID."""
    wanted, ids = plain_ids(typed), ids or public_ids(plan)
    known = set(ids.values())
    if unknown := [one for one in wanted if one not in known]:
        raise InputError(
            f"No fix has the ID {some(map(repr, unknown))}, so nothing was changed. It may be made already, or its "
            "code may have changed. `modelbump fix --format json` gives the plan with today's IDs."
        )
    return [fix for fix in plan.fixes if ids[fix.id] in wanted]


def choose_fixes(plan: Plan, typed: Iterable[str], ids: Mapping[str, str] | None = None) -> list[Fix]:
    """Like `find_fixes`, and a manual fix is refused too."""
    ids = ids or public_ids(plan)
    fixes = find_fixes(plan, typed, ids)
    if manual := next((fix for fix in fixes if not fix.edits), None):
        reason = f" {coded(manual.diagnostics[0])}" if manual.diagnostics else ""
        name = f"{ids[manual.id]} ({phrases.fix_title(manual)})"
        raise InputError(f"{name} is manual and has no edits, so nothing was changed.{reason}")
    return fixes
