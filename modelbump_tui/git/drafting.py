"""Sorts accepted fixes into commits, held fixes and work by hand."""

from collections.abc import Iterable, Mapping, Sequence

from modelbump_tui.git import messages
from modelbump_tui.git.files import Obstacle
from modelbump_tui.git.outcome import Commit, Draft
from modelbump_tui.work.by_hand import work_left
from rewriters.files.env_files import is_env_file
from rewriters.results import Fix, FixKind, Plan

Obstacles = Mapping[str, Obstacle]


def env_files_left_out(obstacles: Obstacles) -> dict[str, str]:
    """A local env file is nobody else's, so the rest of its fix is whole without it."""
    return {
        path: f"the file {kind.value}"
        for path, kind in obstacles.items()
        if kind in (Obstacle.UNTRACKED, Obstacle.IGNORED) and is_env_file(path)
    }


def reasons_to_hold(fixes: Iterable[Fix], obstacles: Obstacles) -> dict[str, str]:
    left_out = env_files_left_out(obstacles)
    reasons = {}
    for fix in fixes:
        needed = [path for path in fix.paths if path not in left_out] or fix.paths
        if blocked := [f"{path} {obstacles[path].value}" for path in needed if path in obstacles]:
            reasons[fix.id] = "; ".join(blocked)
    return reasons


def make_draft(plan: Plan, accepted: Iterable[Fix], obstacles: Obstacles, edited: Sequence[str] = ()) -> Draft:
    """`edited` names the files with edits of the user's own. They go first, since the fixes were planned on top."""
    left_out = env_files_left_out(obstacles)
    accepted = list(accepted)
    # Fixes with nothing to commit are on the by-hand list, so they are not also named as held.
    fixes = [fix for fix in accepted if any(path not in left_out for path in fix.paths)]
    reasons = reasons_to_hold(fixes, obstacles)
    reasons = _without_their_model(fixes, reasons) | reasons
    going = [fix for fix in fixes if fix.id not in reasons]
    commits = tuple(
        Commit(
            messages.subject(group),
            messages.body(group, plan.calendar),
            tuple(group),
            tuple(sorted({path for fix in group for path in fix.paths if path not in left_out})),
        )
        for group in _groups(going)
    )
    held = tuple((fix, reasons[fix.id]) for fix in fixes if fix.id in reasons)
    own = (Commit(*messages.own_edits(edited), (), tuple(edited)),) if edited else ()
    taken = {fix.id for fix in accepted}
    offered = (fix for fix in plan.fixes if fix.kind is FixKind.MODEL and not left_out.keys() >= set(fix.paths))
    not_taken = tuple(fix for fix in offered if fix.id not in taken)
    return Draft(own + commits, held, work_left(plan, going, left_out), not_taken)


def _without_their_model(fixes: list[Fix], reasons: Mapping[str, str]) -> dict[str, str]:
    """Tests and docs must not name a new model that the branch does not move to."""
    moves = [(move.old, fix.id in reasons) for fix in fixes if fix.kind is FixKind.MODEL for move in fix.moves]
    stuck = {old for old, is_held in moves if is_held} - {old for old, is_held in moves if not is_held}
    return {
        fix.id: f"every fix for {move.old_id} is held"
        for fix in fixes
        for move in fix.moves
        if fix.kind in (FixKind.TEST, FixKind.DOCS) and move.old in stuck
    }


def _groups(fixes: list[Fix]) -> list[list[Fix]]:
    """A commit for each model, then one for each other kind, so that any of those is easy to drop."""
    kinds = (FixKind.MODEL, FixKind.TEST, FixKind.DOCS, FixKind.IGNORE)
    models, *others = ([fix for fix in fixes if fix.kind is kind] for kind in kinds)
    return [*_by_model(models), *filter(None, others)]


def _by_model(fixes: list[Fix]) -> list[list[Fix]]:
    """A fix that moves two models joins their groups. The repairs for one live model are a group too."""
    joined_to: dict[tuple[str, str], tuple[str, str]] = {}

    def leader(model: tuple[str, str]) -> tuple[str, str]:
        while model in joined_to:
            model = joined_to[model]
        return model

    def leaders(fix: Fix) -> list[tuple[str, str]]:
        return [leader((move.old.platform, move.old.id)) for move in fix.moves] or [("", fix.lead.subject)]

    for fix in fixes:
        first, *others = leaders(fix)
        joined_to |= {other: first for other in others if other != first}
    groups: dict[tuple[str, str], list[Fix]] = {}
    for fix in fixes:
        groups.setdefault(leaders(fix)[0], []).append(fix)
    return list(groups.values())
