"""Building blocks of the plain-text reports. All of them make their text printable."""

import textwrap
from collections.abc import Iterable
from datetime import date

import click

from modelbump_tui.config.model_data import data_age_warning
from modelbump_tui.text import phrases
from modelbump_tui.text.printable import printable
from rewriters.results import Plan

_NARROWEST = 20


def styled(text: str, colour: str | None = None, *, bold: bool = False, dim: bool = False) -> str:
    """The console strips the styling where it is not wanted."""
    return click.style(printable(text), fg=colour, bold=bold or None, dim=dim or None)


def section(title: str, items: Iterable[str]) -> list[str]:
    """A titled list, or nothing when it has no items."""
    return titled(title, (f"  {printable(item)}" for item in items))


def titled(title: str, lines: Iterable[str]) -> list[str]:
    """The same for lines that are ready to print."""
    lines = list(lines)
    return [styled(title, bold=True), *lines] if lines else []


def hanging(lead: str, text: str, width: int | None) -> str:
    """`text` after `lead`, which may be styled. If there is a `width`, its further lines start below its first."""
    if width is None:
        return lead + printable(text)
    indent = len(click.unstyle(lead))
    lines = textwrap.wrap(
        printable(text), max(width - indent, _NARROWEST), break_long_words=False, break_on_hyphens=False
    )
    return lead + f"\n{' ' * indent}".join(lines)


def skipped_files(plan: Plan) -> list[str]:
    title = f"Skipped {phrases.count(len(plan.skipped), 'file')}"
    return section(title, (f"{skipped.path}: {skipped.reason}" for skipped in plan.skipped))


def old_data(warning: str | None) -> list[str]:
    return [styled(warning, "yellow", bold=True)] if warning else []


def data_date(as_of: date, today: date) -> list[str]:
    return [f"Judged on {today}, with model data from {as_of}.", *old_data(data_age_warning(as_of, today))]


def paragraphs(*blocks: list[str]) -> str:
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"
