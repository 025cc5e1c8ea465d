"""Makes a fix's edits in the env files that git does not track, where no commit can reach."""

from collections.abc import Iterable, Sequence

from modelbump_tui.apply.in_place import write_changes
from modelbump_tui.git.runner import Git
from modelbump_tui.review.env_record import EnvRecord
from modelbump_tui.review.env_scan import env_edits_of
from modelbump_tui.work.env_files import edits_on_disk
from rewriters.files.env_files import is_env_file
from rewriters.options import InputError
from rewriters.results import Change, Fix, Plan


def edit_env_in_place(plan: Plan, fix: Fix) -> tuple[str, ...]:
    """The files that now hold the fix's edits. What other fixes of the plan have written there stays."""
    paths = [path for path in fix.paths if is_env_file(path) and not _is_tracked(plan, path)]
    if not paths:
        raise InputError("This fix changes no ignored or untracked env file.")
    changes = changes_still_due(plan, [fix], paths)
    if len(paths) < len(fix.paths):
        try:
            # First, so that no kill can come between the edit and its record. One of an edit not made is dropped.
            EnvRecord(plan.root).update(add=env_edits_of(plan, fix, paths))
        except OSError as error:
            raise InputError(
                f"The rest of this fix cannot be saved, so nothing was written: {error.strerror}."
            ) from None
    write_changes(plan.root, changes)
    return tuple(paths)


def changes_still_due(plan: Plan, fixes: Sequence[Fix], paths: Iterable[str]) -> list[Change]:
    """What the fixes change in these files, on top of the plan's edits that the files hold already."""
    changes = []
    for path in paths:
        made = edits_on_disk(plan, path)
        if made is None:
            raise InputError(f"{path} has changed since the scan, so nothing was written.")
        wanted = made | {edit for fix in fixes for edit in fix.edits if edit.path == path}
        if wanted != made:
            scanned = plan.sources[path]
            changes.append(Change(scanned.apply(made), scanned.apply(wanted), tuple(sorted(wanted - made))))
    return changes


def _is_tracked(plan: Plan, path: str) -> bool:
    # Asked from the file's own folder, so that a submodule answers for its files.
    file = plan.root / path
    return Git(file.parent).ask("ls-files", "--error-unmatch", "--", f":(literal){file.name}").ok
