"""`modelbump history`: past migrations, how late they came and where they went."""

from datetime import date
from pathlib import Path
from typing import Any

import click

from modelbump_tui.cli import console
from modelbump_tui.cli.options import PATH, day, fact_flags
from modelbump_tui.cli.progress import ProgressLine

_SOME_UNREAD = 2
_EXAMPLES = """\b
Examples:
  modelbump history
  modelbump history ~/code/api ~/code/worker --since 2025-01-01
  modelbump history ~/code/* --retired-by 2026-06-30 --format csv > migrations.csv
"""


def _cases(_context: click.Context, _flag: click.Parameter, text: str) -> int:
    if not (text.isdecimal() and len(text) <= 9 and int(text)):
        raise click.BadParameter(f"'{text}' is not a number of cases, such as 5.")
    return int(text)


def _range(_context: click.Context, _flag: click.Parameter, text: str | None) -> str | None:
    if text is not None and (not text.strip() or text.startswith("-")):
        raise click.BadParameter(f"'{text}' is not a revision or a range, such as v1.0..main.")
    return text


@click.command(epilog=_EXAMPLES)
@click.argument("paths", metavar="[REPO]...", nargs=-1, type=PATH)
@click.option("--rev", metavar="RANGE", callback=_range, help="Read these commits, such as v1.0..main.")
@click.option("--since", metavar="YYYY-MM-DD", callback=day, help="Read commits from this day on.")
@click.option("--retired-by", metavar="YYYY-MM-DD", callback=day, help="Keep only models shut down by this day.")
@click.option(
    "--min-cases",
    metavar="N",
    default="5",
    show_default=True,
    callback=_cases,
    help="Give a model its own line from N migrations.",
)
@click.option(
    "--format", "form", type=click.Choice(["text", "json", "csv"]), default="text", help="The report's format."
)
@fact_flags
def history(
    paths: tuple[Path, ...],
    rev: str | None,
    since: date | None,
    retired_by: date | None,
    min_cases: int,
    form: str,
    **flags: Any,
) -> int:
    """Show past migrations: how late, and to what. Changes nothing.

    Each REPO is a git repository's folder. The default is the current one.
    """
    from modelbump_tui.config.model_data import load_facts
    from modelbump_tui.config.resolve import Asked
    from modelbump_tui.history.gathering import Gathering
    from modelbump_tui.history.study import Study
    from modelbump_tui.reports.history.as_data import history_csv, history_json
    from modelbump_tui.reports.history.as_text import history_text

    asked = Asked(**flags)
    as_of = load_facts(asked.registry).registry.as_of  # a bad file is one error, not one a repository
    warnings: list[str] = []
    with ProgressLine() as line:
        gathering = Gathering(asked, rev, since, form != "csv", line.show, warnings.append)
        repositories, unreadable = gathering.read(paths or (Path(),))
    if repositories:
        study = Study(repositories, unreadable, asked.today, as_of, min_cases, rev, since, retired_by)
        console.say({"text": history_text, "json": history_json, "csv": history_csv}[form](study))
        if form != "text":  # these go to a program, and nobody may see their warnings
            warnings += filter(None, (*study.shallow_warnings, study.data_warning))
    for one in unreadable:
        cause = one.reason.removeprefix(f"{one.path}: ")
        warnings.append(f"Skipped {one.path}: {cause}" if len(paths) > 1 else one.reason)
    for warning in dict.fromkeys(warnings):
        console.complain(warning)
    return _SOME_UNREAD if unreadable else 0
