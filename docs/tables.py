"""Markdown for the generated pages."""

import json
from collections.abc import Iterable, Sequence


def code(*names: object) -> str:
    return ", ".join(f"`{name if isinstance(name, str) else json.dumps(name)}`" for name in names)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines) + "\n"
