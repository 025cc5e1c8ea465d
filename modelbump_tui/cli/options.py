"""The flags that several commands share, and the command line's reading of the clock."""

import os
from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from modelbump_tui.cli import console
from registry.model import Calendar
from registry.user_files.saving import save_output
from rewriters.options import InputError

if TYPE_CHECKING:
    from modelbump_tui.config.resolve import Configuration

# It checks nothing, since the commands have better messages. It is what makes a shell complete file names.
PATH = click.Path(path_type=Path, readable=False)

_Command = TypeVar("_Command", bound=Callable[..., Any])


def days(_context: click.Context, _flag: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    if not (text.isdecimal() and len(text) <= 6):
        raise click.BadParameter(f"'{text}' is not a number of days, such as 30.")
    return int(text)


def day(_context: click.Context, _flag: click.Parameter, text: str | None) -> date | None:
    try:
        return None if text is None else date.fromisoformat(text)
    except ValueError:
        raise click.BadParameter(f"'{text}' is not a date in the form YYYY-MM-DD.") from None


def _today(context: click.Context, flag: click.Parameter, text: str | None) -> date:
    return day(context, flag, text) or date.today()


def _pairs(_context: click.Context, flag: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    given: dict[str, str] = {}
    for pair in pairs:
        key, _, value = (part.strip() for part in pair.partition("="))
        if not key or not value:
            raise click.BadParameter(f"'{pair}' is not in the form {flag.metavar}.")
        if given.setdefault(key, value) != value:
            raise click.BadParameter(f"{key} is given two {flag.name}, {given[key]} and {value}.")
    return given


TODAY_FLAG = click.option("--today", metavar="YYYY-MM-DD", callback=_today, help="Judge deadlines as on this day.")
TO_FLAG = click.option(
    "--to",
    "targets",
    metavar="OLD=NEW",
    multiple=True,
    callback=_pairs,
    help="Move OLD to NEW instead of the provider's choice. Repeatable.",
)
REGISTRY_FLAG = click.option(
    "--registry", metavar="FILE", type=PATH, multiple=True, help="Add your own models and notices. Repeatable."
)
_CHOICE_FLAGS = (
    TO_FLAG,
    click.option(
        "--prefer",
        type=click.Choice(["successor", "cheaper"]),
        help="Where the successor at least doubles the price: keep it, or take the cheapest model that works.",
    ),
    click.option(
        "--answer",
        "answers",
        metavar="KEY=VALUE",
        multiple=True,
        callback=_pairs,
        help="Answer a fix's question, or choose a remedy. Repeatable.",
    ),
    click.option(
        "--exclude", "--ignore", metavar="PATTERN", multiple=True, help="Skip paths, in gitignore syntax. Repeatable."
    ),
)
_FACT_FLAGS = (
    click.option(
        "--soon-days",
        metavar="DAYS",
        callback=days,
        help=f"How near a shutdown counts as retiring soon.  [default: {Calendar.soon_days}]",
    ),
    REGISTRY_FLAG,
    TODAY_FLAG,
)


def together(*flags: Callable[[Any], Any]) -> Callable[[_Command], _Command]:
    def add_flags(command: _Command) -> _Command:
        for flag in reversed(flags):
            command = flag(command)
        return command

    return add_flags


# A command takes these as keyword arguments, and passes them on to `configured`.
fact_flags = together(*_FACT_FLAGS)
shared_flags = together(*_CHOICE_FLAGS, fact_flags)


def configured(paths: Sequence[Path], warn: Callable[[str], None] = console.complain, **flags: Any) -> "Configuration":
    """The flags, laid over the settings that apply to `paths`."""
    from modelbump_tui.config.resolve import Asked, configure

    configuration = configure(paths, Asked(**flags))
    for warning in configuration.warnings:
        warn(warning)
    return configuration


def check_output(flag: str, file: Path | None) -> None:
    """Refuse now a file that could not be written after a long run."""
    if file and (file.is_dir() or not os.access(file if file.exists() else file.parent, os.W_OK)):
        raise InputError(f"{flag} needs a file that can be written, and {file} is not one.")


def is_same_file(one: Path, other: Path) -> bool:
    """Either may be missing."""
    try:
        return one.samefile(other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)


def save_report(report: str, output: Path) -> None:
    try:
        save_output(output, click.unstyle(report).encode())
    except OSError as error:
        raise InputError(f"Could not write the report to {output}: {error.strerror}.") from None
