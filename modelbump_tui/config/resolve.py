"""Lays what a caller asks for over the team's settings. The commands and the Python API both start here."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field, replace
from datetime import date
from pathlib import Path
from typing import Literal

from modelbump_tui.config.model_data import Facts, load_facts
from modelbump_tui.config.settings import Settings, entry_key, find_settings, shown
from registry.index import Registry
from registry.model import Calendar
from registry.records import record
from registry.successors import ChoiceError, Selector
from rewriters.answers import in_plain_form
from rewriters.engine import check_options
from rewriters.files.select import find_root, refuse_outside
from rewriters.options import InputError, Options


@record
class Asked:
    """What the flags say. None leaves a value to the settings."""

    today: date
    soon_days: int | None = None
    fail_within: int | None = None
    exclude: tuple[str, ...] = ()
    targets: Mapping[str, str] = field(default_factory=dict)
    registry: tuple[Path, ...] = ()
    models: tuple[str, ...] = ()
    force_exclude: bool = False
    fail_on_rejected: bool | None = None
    answers: Mapping[str, str] = field(default_factory=dict)
    baseline: Path | Literal[False] | None = None
    prefer: str | None = None
    within: Path | None = None  # the folder that nothing may lead out of, with its links resolved


@record
class Configuration:
    options: Options
    facts: Facts
    fail_within: int | None
    fail_on_rejected: bool
    warnings: tuple[str, ...]
    baseline: Path | None = None  # only a scan reads it


def configure(paths: Sequence[Path], asked: Asked) -> Configuration:
    """Raises InputError for a bad path, setting, registry file or model."""
    root = find_root(paths, asked.within)
    # A hook is handed other files at each commit, and that must not change the settings.
    start = Path.cwd().resolve() if asked.force_exclude else None
    folder = start if start and start.is_relative_to(root) else _common_folder(paths)
    settings = find_settings(folder, root, asked.within)
    refuse_outside((*settings.registry, *asked.registry), asked.within)
    facts = _facts(settings, asked.registry)
    soon_days = next(days for days in (asked.soon_days, settings.soon_days, Calendar.soon_days) if days is not None)
    bare = Options(Calendar(asked.today, soon_days), registry=facts.registry, notices=facts.notices)
    team = _with_team(bare, settings)
    options = replace(
        team,
        exclude=asked.exclude,
        exclude_in=tuple(_exclusions(settings, asked.registry, root)),
        force_exclude=asked.force_exclude,
        targets=asked.targets,
        only_models=asked.models,
        within=asked.within,
        answers={**settings.answers, **in_plain_form(asked.answers)},
        prefers_cheaper=(asked.prefer or settings.prefer) == "cheaper",
    )
    check_options(options)
    targets = {**dict(_preferred(team, settings, asked.targets, facts.registry)), **asked.targets}
    fail_within = settings.fail_within if asked.fail_within is None else asked.fail_within
    fail_on_rejected = settings.fail_on_rejected if asked.fail_on_rejected is None else asked.fail_on_rejected
    warnings = (*settings.warnings, *facts.warnings)
    if named := settings.baseline if asked.baseline is None else asked.baseline:
        refuse_outside([named], asked.within)
    baseline = _baseline(settings) if asked.baseline is None else asked.baseline or None
    return Configuration(replace(options, targets=targets), facts, fail_within, fail_on_rejected, warnings, baseline)


def _baseline(settings: Settings) -> Path | None:
    file = settings.baseline
    if file and os.path.exists(file) and not os.path.isfile(file):  # noqa: PTH110, PTH113 - these never raise
        raise settings.error("baseline", f"{shown(file)} is not a regular file.")
    return shown(file) if file else None


def _common_folder(paths: Sequence[Path]) -> Path:
    common = Path(os.path.commonpath([path.resolve() for path in paths or [Path()]]))
    return common if common.is_dir() else common.parent


def _facts(settings: Settings, files: Sequence[Path]) -> Facts:
    for file in settings.registry:
        if not os.path.isfile(file):  # noqa: PTH113 - Path.is_file raises on a name that is too long
            raise settings.error("registry", f"there is no file {file}.")
    return load_facts([*settings.registry, *files])


def _with_team(bare: Options, settings: Settings) -> Options:
    if settings.default_platform:
        _check(replace(bare, default_platform=settings.default_platform), settings, "default-platform")
    if settings.deployments:
        _check(replace(bare, deployments=settings.deployments), settings, "deployments")
    if settings.answers:
        _check(replace(bare, answers=settings.answers), settings, "answers")
    return replace(bare, default_platform=settings.default_platform, deployments=settings.deployments)


def _check(options: Options, settings: Settings, key: str) -> None:
    try:
        check_options(options)
    except InputError as error:
        # The engine's message starts with its own name for the option.
        raise settings.error(key, str(error).partition(": ")[2]) from None


def _preferred(
    team: Options, settings: Settings, flagged: Mapping[str, str], registry: Registry
) -> Iterator[tuple[str, str]]:
    """The settings' targets, less those for a model that a flag names in any spelling."""
    selectors = [Selector(registry, old) for old in flagged]
    for old, new in settings.targets.items():
        if old not in flagged and not _is_covered(old, selectors, registry):
            _check(replace(team, targets={old: new}), settings, entry_key("targets", old))
            yield old, new


def _is_covered(typed: str, selectors: Sequence[Selector], registry: Registry) -> bool:
    try:
        named = Selector(registry, typed)
    except ChoiceError:
        return False  # checking the target will name the mistake
    model = named.match.model
    return model is not None and any(selector.covers(named.name, model) for selector in selectors)


def _exclusions(settings: Settings, files: Sequence[Path], root: Path) -> Iterator[tuple[Path, tuple[str, ...]]]:
    if settings.file and settings.exclude:
        yield settings.file.parent, settings.exclude
    # A registry file names old models on purpose.
    for file in (file.resolve() for file in (*settings.registry, *files)):
        if file.is_relative_to(root):
            yield file.parent, ("/" + re.sub(r"[^\w.-]", r"\\\g<0>", file.name),)
