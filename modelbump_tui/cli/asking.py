"""What `check`, `registry list` and `registry status` share."""

from datetime import date

import click

from modelbump_tui.cli import console
from modelbump_tui.cli.options import fact_flags, together
from registry.index import Registry

_FORMAT = click.option(
    "--format", "form", type=click.Choice(["text", "json"]), default="text", help="The report's format."
)
# The command takes `form`, and passes the others on to `configured`.
asking_flags = together(_FORMAT, fact_flags)


def known_platform(registry: Registry, typed: str) -> str:
    if typed.lower() not in registry.platforms.all:
        known = ", ".join(sorted(registry.platforms.all))
        raise click.BadParameter(f"'{typed}' is not one of {known}.", param_hint="'--platform'")
    return typed.lower()


def warn_if_old(as_of: date, today: date) -> None:
    from modelbump_tui.config.model_data import data_age_warning

    if warning := data_age_warning(as_of, today):
        console.complain(warning)
