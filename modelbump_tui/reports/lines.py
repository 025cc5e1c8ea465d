"""Building blocks of the plain-text reports. All of them make their text printable."""

from collections.abc import Iterable
from datetime import date

import click

from modelbump_tui.config.model_data import data_age_warning
from modelbump_tui.text import phrases
from modelbump_tui.text.printable import printable
from rewriters.results import Plan


def styled(text: str, colour: str | None = None, *, bold: bool = False, dim: bool = False) -> str:
    """The console strips the styling where it is not wanted."""
    return click.style(printable(text), fg=colour, bold=bold or None, dim=dim or None)


def section(title: str, items: Iterable[str]) -> list[str]:
    """A titled list, or nothing when it has no items."""
    lines = [f"  {printable(item)}" for item in items]
    return [styled(title, bold=True), *lines] if lines else []


def skipped_files(plan: Plan) -> list[str]:
    title = f"Skipped {phrases.count(len(plan.skipped), 'file')}"
    return section(title, (f"{skipped.path}: {skipped.reason}" for skipped in plan.skipped))


def old_data(warning: str | None) -> list[str]:
    return [styled(warning, "yellow", bold=True)] if warning else []


def data_date(as_of: date, today: date) -> list[str]:
    return [f"Judged on {today}, with model data from {as_of}.", *old_data(data_age_warning(as_of, today))]


def paragraphs(*blocks: list[str]) -> str:
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"
