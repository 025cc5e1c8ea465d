"""`modelbump scan`: report, and change nothing."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from modelbump_tui.cli import console
from modelbump_tui.cli.options import PATH, configured, days, is_same_file, save_report, shared_flags
from modelbump_tui.reports.scan import Scan
from rewriters.options import InputError
from rewriters.results import Role

if TYPE_CHECKING:
    from modelbump_tui.reports.saved_scan import SavedScan

# Each format's module, which is imported when it is wanted, and has a function `<format>_report`.
_FORMATS = {
    "text": "text",
    "json": "json_report",
    "sarif": "ci.sarif",
    "github": "ci.annotations",
    "markdown": "ci.job_summary",
}
_READ_IN_PLACE = ("text", "github")  # the others go to a program, and nobody may see their warning
_EXAMPLES = """\b
Examples:
  modelbump scan
  modelbump scan src config --exclude 'legacy/'
  modelbump scan --fail-within 30 --format json --output models.json
  modelbump scan --fail-within 30 --fail-on-rejected
  modelbump scan --fail-within 30 --baseline models.json
  modelbump scan --format sarif --output modelbump.sarif
"""


@click.command(epilog=_EXAMPLES)
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=PATH)
@click.option("--format", "form", type=click.Choice(list(_FORMATS)), default="text", help="The report's format.")
@click.option("--output", metavar="FILE", type=PATH, help="Write the report to FILE instead of stdout.")
@click.option(
    "--fail-within",
    metavar="DAYS",
    callback=days,
    help="Exit 1 if a model in use is retired, or shuts down within DAYS.",
)
@click.option(
    "--fail-on-rejected/--no-fail-on-rejected",
    default=None,
    help="Exit 1 if a request is certain to be rejected by the model that it names.",
)
@click.option("--baseline", metavar="REPORT.json", type=PATH, help="Fail only on what this earlier JSON report lacks.")
@click.option("--no-baseline", is_flag=True, help="Do not use the baseline that the settings name.")
@click.option("--all", "list_all", is_flag=True, help="List findings that are not urgent uses too.")
@click.option("--skip-comments", is_flag=True, help="Drop findings in comments, messages, tables and lists.")
@click.option("--skip-tests", is_flag=True, help="Drop findings in tests.")
@click.option("--force-exclude", is_flag=True, help="Skip a named file if a scan of its folder would skip it.")
@shared_flags
def scan(
    paths: tuple[Path, ...],
    form: str,
    output: Path | None,
    baseline: Path | None,
    no_baseline: bool,
    list_all: bool,
    skip_comments: bool,
    skip_tests: bool,
    **shared: Any,
) -> int:
    """Report retiring models and rejected requests. Changes nothing.

    Each PATH is a folder or a file. The default is the current folder.
    """
    from modelbump_tui.apply.unfinished import unfinished_work
    from rewriters.engine import survey

    hidden = {Role.PROSE: skip_comments, Role.CATALOG: skip_comments, Role.TEST: skip_tests}
    paths = paths or (Path(),)
    if baseline and no_baseline:
        raise click.UsageError("--baseline and --no-baseline cannot be used together.")
    configuration = configured(paths, baseline=False if no_baseline else baseline, **shared)
    file = None if output == Path("-") else output
    earlier = _earlier_scan(configuration.baseline, file, form) if configuration.baseline else None
    plan = survey(paths, configuration.options)
    hidden_roles = frozenset(role for role, skip in hidden.items() if skip)
    unfinished = unfinished_work(plan.root, paths, configuration.options)
    width = None if file else console.width()
    result = Scan(
        plan, configuration.fail_within, hidden_roles, list_all, width, unfinished, configuration.fail_on_rejected
    ).against(earlier)
    report = getattr(import_module(f"modelbump_tui.reports.{_FORMATS[form]}"), f"{form}_report")(result)
    if file:
        save_report(report, file)
    else:
        console.say(report)
    if result.data_warning and (file or form not in _READ_IN_PLACE):
        console.complain(result.data_warning)
    if result.unread_warning and file:
        console.complain(result.unread_warning)
    for warning in (*unfinished, *result.ignore_warnings) if file or form not in _READ_IN_PLACE else ():
        console.complain(warning)
    return int(result.failed)


def _earlier_scan(baseline: Path, output: Path | None, form: str) -> "SavedScan | None":
    """None for the run that writes the baseline for the first time."""
    from modelbump_tui.reports.saved_scan import read_saved_scan

    if output and is_same_file(output, baseline):
        if form != "json":
            raise InputError(f"--output would replace the baseline {baseline}. To renew it, add --format json.")
        if not baseline.exists():
            return None
    return read_saved_scan(baseline)
