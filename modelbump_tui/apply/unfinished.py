"""The fixes that an earlier run left half made. A scan cannot see them, since the old ID is gone."""

from collections.abc import Sequence
from pathlib import Path

from modelbump_tui.apply.killed_write import find_killed_write
from modelbump_tui.review.env_record import EnvRecord
from modelbump_tui.review.env_scan import forget, scan_before_env_edits, what_is_left
from rewriters.diagnostics import some
from rewriters.engine import Survey
from rewriters.files.env_files import is_env_file
from rewriters.options import Options
from rewriters.results import Fix


def unfinished_work(root: Path, paths: Sequence[Path], options: Options, *, tidy: bool = True) -> tuple[str, ...]:
    """A warning for each. With `tidy`, the records of work that has been finished or undone are removed."""
    killed = find_killed_write(root, tidy=tidy)
    warnings = [killed.warning] if killed else []
    record = EnvRecord(root)
    if record.load():
        scanned = scan_before_env_edits(record, lambda stand_ins: Survey(paths, options, stand_ins=stand_ins))
        warnings += map(env_warning, scanned.half_made)
        if tidy:
            forget(record, scanned.settled)
    return tuple(warnings)


def env_warning(fix: Fix) -> str:
    old_ids = some(finding.subject for finding in fix.findings if is_env_file(finding.path))
    return f"{what_is_left(fix)} Run `modelbump fix` to finish it, or put {old_ids} back."
