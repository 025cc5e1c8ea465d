"""`modelbump registry`: refresh the model data, and show it."""

from datetime import date
from pathlib import Path
from typing import Any

import click

from modelbump_tui.cli import console
from modelbump_tui.cli.asking import asking_flags, known_platform, warn_if_old
from modelbump_tui.cli.options import PATH, TODAY_FLAG, configured, days
from registry.model import Model, Severity, Status
from rewriters.options import InputError

_UPDATE_EXAMPLES = """\b
Examples:
  modelbump registry update
  modelbump registry update --from deprecations.json
"""
_LIST_EXAMPLES = """\b
Examples:
  modelbump registry list --within 60
  modelbump registry list --platform azure --severity retired --format json
"""
_STATUS_EXAMPLES = """\b
Example:
  modelbump registry status --format json
"""
_EXAMPLES = """\b
Examples:
  modelbump registry update
  modelbump registry list --within 60
"""


@click.command(epilog=_UPDATE_EXAMPLES)
@click.option(
    "--from", "places", metavar="FILE|URL", multiple=True, help="Read this copy of a feed instead. Repeatable."
)
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.IntRange(1, 3600),
    default=60,
    show_default=True,
    help="How long each feed may take.",
)
@click.option("--all", "list_all", is_flag=True, help="List every new model, price and conflict.")
@click.option("--draft", metavar="FOLDER", type=PATH, help="For maintainers: edit this copy of registry/data instead.")
@TODAY_FLAG
def update(places: tuple[str, ...], timeout: int, list_all: bool, draft: Path | None, today: date) -> int:
    """Refresh the model data from public feeds.

    A feed that fails changes nothing. The others are still used, and the exit code is 2.
    """
    from modelbump_tui.config import refresh
    from modelbump_tui.config.model_data import data_age_warning, store_path
    from modelbump_tui.reports.model_data.refresh import update_report

    if not all(places):
        raise click.BadParameter("is empty.", param_hint="'--from'")
    base = refresh.data_folder(draft) if draft else None
    found = refresh.harvest(places, today, timeout)
    if found.copies:
        copies = found.copies
        result = refresh.draft(copies, draft, base) if draft and base else refresh.keep(copies, store_path())
        console.say(update_report(result, list_all=list_all))
        if not draft and not found.failures and data_age_warning(result.as_of, today):
            age = (today - result.as_of).days
            console.complain(f"The data is still {age:,} days old. It needs records that were verified since.")
    if found.failures:
        outcome = "The other feeds were used." if found.copies else "Nothing changed: the old data is still in use."
        raise InputError((" " if len(found.failures) == 1 else "\n").join((*found.failures, outcome)))
    return 0


@click.command("list", epilog=_LIST_EXAMPLES)
@click.option("--platform", "platforms", metavar="NAME", multiple=True, help="Only this platform. Repeatable.")
@click.option(
    "--severity",
    "severities",
    type=click.Choice([severity.value for severity in Severity if severity is not Severity.UNKNOWN], False),
    multiple=True,
    help="Only this severity. Repeatable.",
)
@click.option("--within", "--days", metavar="DAYS", callback=days, help="Only what will shut down within DAYS.")
@asking_flags
def list_models(
    platforms: tuple[str, ...], severities: tuple[str, ...], within: int | None, form: str, **flags: Any
) -> int:
    """List the known models, in order of shutdown."""
    from modelbump_tui.reports.model_data.models import list_json, list_text

    configuration = configured([Path()], **flags)
    known, calendar = configuration.facts.registry, configuration.options.calendar
    wanted = {known_platform(known, platform) for platform in platforms}
    models = [
        model
        for model in known.models
        if (not wanted or model.platform in wanted)
        and (not severities or model.severity(calendar) in severities)
        and (within is None or 0 < (model.days_left(calendar.today) or 0) <= within)
    ]
    console.say((list_json if form == "json" else list_text)(known, sorted(models, key=_order), calendar))
    warn_if_old(known.as_of, calendar.today)
    return 0


def _order(model: Model) -> tuple[date, bool, str, str]:
    end = model.shutdown or (date.min if model.status is Status.GONE else date.max)
    return end, model.status is Status.LIVE, model.platform, model.id


@click.command(epilog=_STATUS_EXAMPLES)
@asking_flags
def status(form: str, **flags: Any) -> int:
    """Show how old the model data is, and where it came from."""
    from modelbump_tui.config.model_data import store_path, stored_copies
    from modelbump_tui.reports.model_data.refresh import status_report

    configuration = configured([Path()], **flags)
    facts, calendar = configuration.facts, configuration.options.calendar
    console.say(status_report(facts, stored_copies()[0], store_path(), calendar, form))
    warn_if_old(facts.registry.as_of, calendar.today)
    return 0


@click.group(commands=[list_models, status, update], invoke_without_command=True, epilog=_EXAMPLES)
@click.pass_context
def registry(context: click.Context) -> None:
    """Refresh or show the model data."""
    if context.invoked_subcommand is None:
        console.say(f"{context.get_help()}\n")
