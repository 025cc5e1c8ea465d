"""`modelbump report`: many repositories' scans as one table."""

import glob
import os
from collections.abc import Sequence
from datetime import date
from pathlib import Path

import click

from modelbump_tui.cli import console
from modelbump_tui.cli.options import PATH, TODAY_FLAG, is_same_file, save_report
from rewriters.options import InputError

_EXAMPLES = """\b
Examples:
  modelbump scan ~/code/billing --format json --output scans/billing.json
  modelbump report scans/*.json
  modelbump report ~/code/*/scan.json --format csv --output deadlines.csv
"""


@click.command(epilog=_EXAMPLES)
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=PATH)
@click.option(
    "--format", "form", type=click.Choice(["text", "markdown", "csv"]), default="text", help="The table's format."
)
@click.option("--output", metavar="FILE", type=PATH, help="Write the table to FILE instead of stdout.")
@TODAY_FLAG
def report(files: tuple[Path, ...], form: str, output: Path | None, today: date) -> None:
    """Join many repositories' JSON reports into one table by deadline.

    Each FILE is from `modelbump scan --format json`. A repository is named after its file, or after the folder if the
    file has a name such as scan.json.
    """
    from modelbump_tui.reports.deadlines.formats import deadlines_csv, deadlines_markdown, deadlines_text
    from modelbump_tui.reports.deadlines.joining import Overview
    from modelbump_tui.reports.deadlines.repository_names import repository_names
    from modelbump_tui.reports.saved_scan import read_saved_scan

    reports = _each_once(files)
    file = None if output == Path("-") else output
    if file and any(is_same_file(file, one) for one in reports):
        raise InputError(f"--output would replace {file}, which is one of the reports.")
    overview = Overview(dict(zip(repository_names(reports), map(read_saved_scan, reports), strict=True)), today)
    if form == "text":
        table = deadlines_text(overview, None if file else console.width())
    else:
        table = deadlines_csv(overview) if form == "csv" else deadlines_markdown(overview)
    if file:
        save_report(table, file)
    else:
        console.say(table)
    for name, warning in overview.warnings if form == "csv" else ():
        console.complain(f"{name}: {warning}")


def _each_once(files: Sequence[Path]) -> list[Path]:
    """The shells of Windows leave wildcards to the program."""
    found: dict[str, Path] = {}
    for file in files:
        matches = [] if os.path.lexists(file) else sorted(glob.glob(str(file)))  # noqa: PTH207 - it may be absolute
        for one in map(Path, matches or [str(file)]):
            found.setdefault(os.path.realpath(one), one)
    return list(found.values())
