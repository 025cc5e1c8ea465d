"""`modelbump check`: what is known about the named models."""

from pathlib import Path
from typing import Any

import click

from modelbump_tui.cli import console
from modelbump_tui.cli.asking import asking_flags, known_platform, warn_if_old
from modelbump_tui.cli.options import configured
from registry.model import Severity

_EXAMPLES = """\b
Examples:
  modelbump check MODEL-ID
  modelbump check azure/MODEL-ID bedrock/MODEL-ID --format json
"""


@click.command(epilog=_EXAMPLES)
@click.argument("names", metavar="ID...", nargs=-1, required=True)
@click.option("--platform", metavar="NAME", help="The platform of IDs whose spelling names none.")
@asking_flags
def check(names: tuple[str, ...], platform: str | None, form: str, **flags: Any) -> int:
    """Show a model's dates, successors, price, limits and what it rejects.

    Each ID can be in any spelling and letter case. Exits 1 if one of them is retired.
    """
    from modelbump_tui.reports.model_data.models import check_json, check_text
    from registry.deployments import with_deployments
    from registry.lookup import look_up

    if not all(name.strip() for name in names):
        raise click.UsageError("An ID is empty.")
    configuration = configured([Path()], **flags)
    options, calendar = configuration.options, configuration.options.calendar
    registry = with_deployments(configuration.facts.registry, options.deployments)
    platform = None if platform is None else known_platform(registry, platform)
    default = options.default_platform
    answers = [look_up(registry, name, calendar, platform, default) for name in names]
    console.say((check_json if form == "json" else check_text)(registry, answers, calendar))
    warn_if_old(registry.as_of, calendar.today)
    return int(any(answer.severity is Severity.RETIRED for answer in answers))
