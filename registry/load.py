"""Read the bundled data."""

import csv
from collections.abc import Iterator
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

import rtoml

from registry.index import Registry
from registry.model import Confidence, Model, Status
from registry.platforms import IdForms, Platform, Platforms

DATA = Path(__file__).parent / "data"


def read_toml(name: str) -> dict[str, Any]:
    return rtoml.loads((DATA / name).read_text(encoding="utf-8"))


def frozen(table: dict[str, Any]) -> dict[str, Any]:
    """A TOML table as arguments for a frozen dataclass."""
    return {key: tuple(value) if isinstance(value, list) else value for key, value in table.items()}


@cache
def bundled_registry() -> Registry:
    return read_registry(DATA)


def read_registry(folder: Path) -> Registry:
    table = rtoml.loads((folder / "platforms.toml").read_text(encoding="utf-8"))
    platforms = Platforms(Platform(id=key, **frozen(values)) for key, values in table["platforms"].items())
    models = (model for path in sorted((folder / "models").glob("*.csv")) for model in _read_models(path))
    return Registry(models, platforms, IdForms(**frozen(table["ids"])), table["as_of"])


def _read_models(path: Path) -> Iterator[Model]:
    platform = path.stem
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = filter(None, csv.reader(file))
        readers = [_COLUMNS.get(key, str) for key in header]
        for row in rows:
            cells = {key: read(cell) for key, read, cell in zip(header, readers, row, strict=True) if cell}
            flags: dict[str, Any] = dict.fromkeys(cells.pop("flags", ()), True)
            yield Model(platform=platform, **cells, **flags)


def _items(cell: str) -> tuple[str, ...]:
    return tuple(cell.split("|")) if cell else ()


_COLUMNS: dict[str, Any] = {
    "aliases": _items,
    "flags": _items,
    "status": cache(Status),  # an enum is slow to look up, and there are a thousand rows
    "announced": date.fromisoformat,
    "shutdown": date.fromisoformat,
    "successors": _items,
    "successor_confidence": cache(Confidence),
    "input_price": float,
    "output_price": float,
    "context_tokens": int,
    "max_output_tokens": int,
    "embedding_dims": int,
    "confidence": cache(Confidence),
    "source_as_of": date.fromisoformat,
}
