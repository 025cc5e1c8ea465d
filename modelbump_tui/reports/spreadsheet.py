"""CSV in which no cell can become a formula."""

import csv
import io
from collections.abc import Iterable, Sequence

from modelbump_tui.text.printable import printable

_FORMULA_SIGNS = "=+-@\uff1d\uff0b\uff0d\uff20"


def csv_text(head: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(head)
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> str:
    """A negative number is left as it is: it is no formula, and has to stay a number."""
    if value is None:
        return ""
    if not isinstance(value, str):
        return str(value).lower()
    # Where the locale separates cells with semicolons, or the import does with tabs, each part is a cell.
    return ";".join(map(_defused, printable(value).replace("\t", " ").split(";")))


def _defused(text: str) -> str:
    return f"'{text}" if text.lstrip().lstrip('"').startswith(tuple(_FORMULA_SIGNS)) else text
