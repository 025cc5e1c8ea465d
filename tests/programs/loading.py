"""Reads the tables of sample programs. `test_programs.py` describes their format."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tests.helpers.engine import plan_of, without_repairs
from tests.programs.shorthands import spelled_out, spelled_out_to_run

RETIRING, SUCCESSOR, STAYING = "gpt-4o", "gpt-6-luna", "gpt-6.2-sol"
CHANGE = re.compile(r"«(.*?)→(.*?)»", re.S)
EXPECTATIONS = {"safety", "codes", "says", "doubts", "roles", "platforms", "works"}
SETTINGS = {"to", "run", "swapped", "unchanged", "repairs"}


@dataclass(frozen=True)
class Program:
    table: str  # the file's name without `.toml`
    name: str  # the row's header
    files: dict[str, str]  # spelled out, and as they are before any fix
    targets: dict[str, str]
    expected: dict  # the row's keys that are in `EXPECTATIONS`
    files_after: dict[str, str] | None = None  # `None` if the row does not give its edits
    is_run: bool = False
    is_swapped: bool = False
    has_repairs: bool = False

    def plan(self, folder, files=None):
        plan = plan_of(folder, files, self.targets)
        return plan if self.has_repairs else without_repairs(plan)

    @property
    def id(self):
        return f"{self.table}: {self.name}{' (swapped)' if self.is_swapped else ''}"


@cache
def all_programs():
    """Every program of every table. A row with `swapped` keys gives two."""
    return tuple(
        program
        for path in sorted(Path(__file__).parent.glob("*.toml"))
        for name, row in tomllib.loads(path.read_text(encoding="utf-8")).items()
        for program in _programs_of(path.stem, name, row)
    )


def saved(files, newline):
    return {path: text.replace("\n", newline).encode() for path, text in files.items()}


def _programs_of(table, name, row):
    texts = {key: value for key, value in row.items() if key not in EXPECTATIONS | SETTINGS}
    not_files = [key for key, value in texts.items() if not isinstance(value, str)]
    assert not not_files, f"{table}: {name} has unknown keys: {not_files}"
    is_run = row.get("run", False)
    gives_edits = row.get("unchanged") or any(CHANGE.search(text) for text in texts.values())

    def version(side, models):
        sides = {path: CHANGE.sub(side, text) for path, text in texts.items()}
        if is_run:
            return {path: spelled_out_to_run(path, text, *models) for path, text in sides.items()}
        return {path: spelled_out(path, text) for path, text in sides.items()}

    def program(keys, models, is_swapped):
        expected = {key: value for key, value in keys.items() if key in EXPECTATIONS}
        after = version(r"\2", models) if gives_edits and not is_swapped else None
        before, has_repairs = version(r"\1", models), row.get("repairs", False)
        return Program(table, name, before, row.get("to", {}), expected, after, is_run, is_swapped, has_repairs)

    yield program(row, (RETIRING, STAYING), is_swapped=False)
    if "swapped" in row:
        yield program(row["swapped"], (STAYING, RETIRING), is_swapped=True)
