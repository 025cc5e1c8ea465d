"""Columns of plain text."""

from collections.abc import Container, Iterable, Sequence

from rich.cells import cell_len

from modelbump_tui.reports.lines import styled
from modelbump_tui.text.printable import printable


def table(head: Sequence[str], rows: Iterable[Sequence[str]], right: Container[int] = ()) -> list[str]:
    """Indented, printable and without its empty columns. Those numbered in `right` are aligned right."""
    body = [[printable(cell).expandtabs(1) for cell in row] for row in rows]
    lines = [head, *body]
    widths = {
        index: max(cell_len(line[index]) for line in lines)
        for index in range(len(head))
        if any(row[index] for row in body)
    }
    titles, *rest = (
        "".join(f"  {_padded(line[index], width, index in right)}" for index, width in widths.items()).rstrip()
        for line in lines
    )
    return [styled(titles, dim=True), *rest] if body else []


def _padded(text: str, width: int, to_right: bool) -> str:
    gap = " " * (width - cell_len(text))
    return gap + text if to_right else text + gap
