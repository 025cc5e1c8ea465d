"""`modelbump done`: the test of one task in a brief."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from modelbump_tui.cli import console
from modelbump_tui.cli.completion import model_ids
from modelbump_tui.cli.options import PATH, configured, shared_flags
from rewriters.options import InputError

if TYPE_CHECKING:
    from modelbump_tui.config.resolve import Configuration

_EXAMPLES = """\b
Examples:
  modelbump done MODEL-ID
  modelbump done MODEL-ID OTHER-ID --in services/api
"""


@click.command(epilog=_EXAMPLES)
@click.argument("names", metavar="[ID]...", nargs=-1, shell_complete=model_ids)
@click.option("--in", "path", metavar="PATH", default=".", type=PATH, help="Look only in this folder or file.")
@shared_flags
def done(names: tuple[str, ...], path: Path, **shared: Any) -> int:
    """Tell whether a task from `fix --tasks` is done.

    Exits 1 while a retiring model or API with one of these IDs is in use, or any request is certain to be rejected.
    """
    from modelbump_tui.reports.scan import Scan
    from modelbump_tui.text import phrases
    from modelbump_tui.text.printable import printable
    from modelbump_tui.work.tasks import in_the_way
    from rewriters.engine import survey

    configuration = configured([path], **shared)
    wanted = {*names, *(_registry_id(name, configuration) for name in names)}
    plan = survey([path], configuration.options)
    left = in_the_way(plan, wanted)
    for line in dict.fromkeys(f"{one.place}: {one.title}" for one in left):
        console.say(f"{printable(line)}\n")
    gone = f"nothing is left to fix for {printable(', '.join(names))}, and " if names else ""
    places = phrases.count(len({one.place for one in left}), "place is", "places are")
    console.say(f"Not done: {places} left.\n" if left else f"Done: {gone}no request is known to be rejected.\n")
    for warning in filter(None, (Scan(plan).data_warning, Scan(plan).unread_warning)):
        console.complain(warning)
    return int(bool(left))


def _registry_id(name: str, configuration: "Configuration") -> str:
    """A misspelt name would always be done."""
    from registry.lookup import look_up
    from rewriters.engine import registry_for

    if any(notice.id == name for notice in configuration.facts.notices):
        return name
    registry = registry_for(configuration.options)
    if any(model.id == name for model in registry.models):  # on another platform it may be an alias of something else
        return name
    answer = look_up(registry, name, configuration.options.calendar)
    if answer.match.model is None:
        near = f" Did you mean {answer.near[0]}?" if answer.near else ""
        raise InputError(f"{name!r} is not a model or an API that ModelBump knows.{near}")
    return answer.match.model.id
