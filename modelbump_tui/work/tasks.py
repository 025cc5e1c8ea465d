"""A plan's fixes as tasks that can be handed over, and the test of whether one is done."""

from collections.abc import Collection, Iterable

from registry.records import record
from rewriters.diagnostics import Code
from rewriters.results import Finding, Fix, FixKind, Plan


@record
class Task:
    """All that is left for some models or APIs. No other task names them, so each can be checked alone."""

    names: tuple[str, ...]  # none for the repairs of rejected requests
    fixes: tuple[Fix, ...]  # the most urgent first

    @property
    def findings(self) -> list[Finding]:
        return [finding for fix in self.fixes for finding in fix.findings]


def tasks_of(plan: Plan) -> list[Task]:
    """The most urgent first. Repairs lead, since no task is done while a request is rejected."""
    fixes = [fix for fix in plan.fixes if fix.kind is FixKind.MODEL]
    groups: list[set[str]] = []
    for ties in filter(None, map(_ties, fixes)):
        joined = ties.union(*(group for group in groups if group & ties))
        groups = [*(group for group in groups if not group & ties), joined]
    group_of = {tie: number for number, group in enumerate(groups) for tie in group}
    members: dict[int | None, list[Fix]] = {None: []}
    for fix in fixes:
        members.setdefault(next((group_of[tie] for tie in _ties(fix)), None), []).append(fix)
    return [
        Task(_names(one for fix in group for one in fix.findings), tuple(group)) for group in members.values() if group
    ]


def in_the_way(plan: Plan, names: Collection[str]) -> list[Finding]:
    """What keeps the task with these names from being done. A new ID in a request that it rejects is no progress."""
    findings = (finding for fix in plan.fixes for finding in fix.findings)
    return [one for one in findings if one.is_rejected or one.registry_id in names or one.model_id in names]


def _ties(fix: Fix) -> set[str]:
    """Fixes that share a name in any spelling are one task. So are an old SDK and its calls, which share a guide."""
    written = (one.model_id for one in fix.findings if not one.is_rejected)
    guides = (one.source for one in fix.diagnostics if one.code is Code.MIGRATION_GUIDE and not fix.moves)
    return set(filter(None, (*_names(fix.findings), *written, *(() if fix.is_a_repair else guides))))


def _names(findings: Iterable[Finding]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(one.registry_id or one.subject for one in findings if not one.is_rejected))
