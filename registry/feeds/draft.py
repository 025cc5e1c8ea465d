"""Write changed rows into a data folder, for a maintainer to review. Other rows keep their bytes and their order."""

import csv
import io
import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from registry.feeds.changes import Change
from registry.model import Model
from registry.model_fields import FLAGS
from registry.user_files.saving import save_file


def write_draft(folder: Path, changes: Sequence[Change], as_of: date) -> None:
    texts = {}
    for platform in {change.new.platform for change in changes}:
        path = folder / "models" / f"{platform}.csv"
        texts[path] = _with_rows(path, [change.new for change in changes if change.new.platform == platform])
    path = folder / "platforms.toml"
    texts[path] = re.sub(r"(?m)^as_of = [\d-]+", f"as_of = {as_of}", path.read_bytes().decode(), count=1)
    for path, text in texts.items():
        save_file(path, text.encode())


def _with_rows(path: Path, models: Sequence[Model]) -> str:
    text = path.read_bytes().decode()
    columns, *rows = filter(None, csv.reader(io.StringIO(text, newline="")))
    at = columns.index("id")
    for model in models:
        cells = [_cell(model, column) for column in columns]
        names = [row[at] for row in rows]
        if model.id in names:
            rows[names.index(model.id)] = cells
        else:
            rows.insert(next((n for n, name in enumerate(names) if name.lower() > model.id.lower()), len(rows)), cells)
    output = io.StringIO()
    csv.writer(output, lineterminator="\r\n" if "\r\n" in text else "\n").writerows([columns, *rows])
    return output.getvalue()


def _cell(model: Model, column: str) -> str:
    if column == "flags":
        return "|".join(flag for flag in FLAGS if getattr(model, flag))
    if column == "successor_confidence" and not model.successors:
        return ""
    value = getattr(model, column)
    if isinstance(value, tuple):
        return "|".join(value)
    return "" if value is None else str(value).removesuffix(".0") if isinstance(value, float) else str(value)
