"""What a caller asks of the engine, and how the engine refuses."""

from collections.abc import Callable, Mapping
from dataclasses import field
from datetime import date
from pathlib import Path

from registry.index import Registry
from registry.model import Calendar
from registry.notices import Notice
from registry.records import record

Progress = Callable[[str, int, int], None]
"""Told the stage's name, the steps done and the steps in all. Raise from it to stop the scan."""


class InputError(Exception):
    """Something the user can put right. The message says what happened and what to do."""


@record
class Options:
    calendar: Calendar
    exclude: tuple[str, ...] = ()  # gitignore syntax
    targets: Mapping[str, str] = field(default_factory=dict)  # old ID to new ID, in any spelling
    only_models: tuple[str, ...] = ()  # plan fixes for these alone, in any spelling
    registry: Registry | None = None  # None for the bundled one
    notices: tuple[Notice, ...] | None = None  # likewise
    default_platform: str | None = None  # for a value with no sign of its own
    deployments: Mapping[str, str] = field(default_factory=dict)  # a deployment's name, and the model that it holds
    exclude_in: tuple[tuple[Path, tuple[str, ...]], ...] = ()  # patterns that speak from a folder under the root
    force_exclude: bool = False  # a named file is skipped if a scan of its folder would skip it
    answers: Mapping[str, str] = field(default_factory=dict)  # by a remedy's key, for every fix
    prefers_cheaper: bool = False  # where the successor at least doubles the price
    within: Path | None = None  # the root, whatever git says; no file outside it is read


@record
class Ignore:
    reason: str
    whole_file: bool = False
    until: date | None = None  # its last day


@record
class Choices:
    """What a person decides during a review, on top of the options."""

    targets: Mapping[str, str] = field(default_factory=dict)  # by `Finding.key`
    ignores: Mapping[str, Ignore] = field(default_factory=dict)  # by `Finding.key`
    extras_for: frozenset[str] = frozenset()  # the fixes whose tests, comments and docs are to be offered
    in_use: frozenset[str] = frozenset()  # by `Finding.key`: what is sent after all, and so is to move
    answers: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by `Finding.key`, then a remedy's key


def silent(stage: str, done: int, total: int) -> None:
    """Progress that nobody watches."""
