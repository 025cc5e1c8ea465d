"""What `check`, `registry list` and `registry status` share."""

from collections.abc import Callable
from datetime import date
from typing import Any, TypeVar

import click

from modelbump_tui.cli import console
from modelbump_tui.cli.options import FACT_FLAGS
from registry.index import Registry

_Command = TypeVar("_Command", bound=Callable[..., Any])
_FORMAT = click.option(
    "--format", "form", type=click.Choice(["text", "json"]), default="text", help="The report's format."
)


def asking_flags(command: _Command) -> _Command:
    """The command takes `form`, and passes the others on to `configured`."""
    for flag in reversed((_FORMAT, *FACT_FLAGS)):
        command = flag(command)
    return command


def known_platform(registry: Registry, typed: str) -> str:
    if typed.lower() not in registry.platforms.all:
        known = ", ".join(sorted(registry.platforms.all))
        raise click.BadParameter(f"'{typed}' is not one of {known}.", param_hint="'--platform'")
    return typed.lower()


def warn_if_old(as_of: date, today: date) -> None:
    from modelbump_tui.config.model_data import data_age_warning

    if warning := data_age_warning(as_of, today):
        console.complain(warning)
