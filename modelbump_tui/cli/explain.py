"""`modelbump explain`: what a diagnostic's code or an assumption's name means."""

from difflib import get_close_matches

import click

from modelbump_tui.cli import console
from rewriters.diagnostics import Assumption, Code
from rewriters.diagnostics.wording import listed
from rewriters.options import InputError

_NAMES: dict[str, Code | Assumption] = {one.value: one for one in (*Code, *Assumption)}
_MOST_SUGGESTED = 4
_EXAMPLES = """\b
Examples:
  modelbump explain sdk-too-old
  modelbump explain               List every code and assumption
"""


def _completions(_context: click.Context, _argument: click.Parameter, typed: str) -> list[str]:
    return sorted(name for name in _NAMES if name.startswith(_normalised(typed)))


@click.command(epilog=_EXAMPLES)
@click.argument("name", metavar="[CODE]", required=False, shell_complete=_completions)
def explain(name: str | None) -> None:
    """Say what a diagnostic's code means, and how to settle it.

    CODE can also be the name of an assumption. With no CODE, list them all.
    """
    from modelbump_tui.reports.explanations import explanation, index

    console.say(index(console.width()) if name is None else explanation(_find(name), console.width()))


def _normalised(name: str) -> str:
    """Reports print a code in brackets, which are easily copied with it."""
    return name.strip("[] ").lower().replace("_", "-")


def _find(name: str) -> Code | Assumption:
    wanted = _normalised(name)
    if wanted in _NAMES:
        return _NAMES[wanted]
    containing = [known for known in _NAMES if wanted and wanted in known]
    near = list(dict.fromkeys([*containing, *get_close_matches(wanted, _NAMES)]))[:_MOST_SUGGESTED]
    suggestion = f" Did you mean {listed(near, 'or')}?" if near else ""
    raise InputError(f"{name!r} is not a code or an assumption.{suggestion} `modelbump explain` lists them all.")
