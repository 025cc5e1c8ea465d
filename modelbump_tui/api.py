"""The Python API. Nothing here prints or uses the network, and only `PlanResult.apply` writes a file."""

import json
import os
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from pathlib import Path
from typing import Any, Literal

from modelbump_tui.api_plan import Planned
from modelbump_tui.api_results import public_diagnostic, public_model, public_scan
from modelbump_tui.api_types import Judgement, ModelFacts, PlanResult, ScanResult
from modelbump_tui.apply.unfinished import unfinished_work
from modelbump_tui.config.model_data import data_age_warning
from modelbump_tui.config.resolve import Asked, Configuration, configure
from modelbump_tui.config.settings import PREFERENCES
from modelbump_tui.reports.saved_scan import read_saved_scan
from modelbump_tui.reports.scan import Scan
from registry import lookup
from rewriters.engine import registry_for, survey
from rewriters.files.listing import work_tree
from rewriters.options import InputError

_Path = str | os.PathLike[str]
_PART_OF_MORE = (
    "This folder is part of a larger repository, whose other files and settings were not read. "
    "A fix does not allow for code out there that uses the same value."
)


def scan(
    *paths: _Path,
    today: date | None = None,
    soon_days: int | None = None,
    fail_within: int | None = None,
    exclude: Iterable[str] = (),
    to: Mapping[str, str] | None = None,
    registry: Iterable[_Path] = (),
    fail_on_rejected: bool | None = None,
    answers: Mapping[str, str] | None = None,
    baseline: _Path | Literal[False] | None = None,
    prefer: str | None = None,
    within: _Path | None = None,
) -> ScanResult:
    """Find the models, rejected requests, and retired APIs and SDKs under `paths` (by default the current folder).

    Each keyword means what the flag of `modelbump scan` with that name does, and wins over the project's settings.
    `baseline=False` is `--no-baseline`.
    `within` is a folder to take for the whole project: paths start there, and none may lead out of it.
    Raises InputError for a bad path, setting, registry file or target.
    """
    return plan(
        *paths,
        today=today,
        soon_days=soon_days,
        fail_within=fail_within,
        exclude=exclude,
        to=to,
        registry=registry,
        fail_on_rejected=fail_on_rejected,
        answers=answers,
        baseline=baseline,
        prefer=prefer,
        within=within,
    ).scan


def plan(
    *paths: _Path,
    today: date | None = None,
    soon_days: int | None = None,
    fail_within: int | None = None,
    exclude: Iterable[str] = (),
    to: Mapping[str, str] | None = None,
    registry: Iterable[_Path] = (),
    fail_on_rejected: bool | None = None,
    answers: Mapping[str, str] | None = None,
    baseline: _Path | Literal[False] | None = None,
    prefer: str | None = None,
    within: _Path | None = None,
) -> PlanResult:
    """`scan`, and also give the fixes, which the result can print, patch or apply."""
    for name, days in (("soon_days", soon_days), ("fail_within", fail_within)):
        if days is not None and (type(days) is not int or days < 0):
            raise InputError(f"{name}: {days!r} is not a number of days, such as 30.")
    if fail_on_rejected is not None and not isinstance(fail_on_rejected, bool):
        raise InputError(f"fail_on_rejected: {fail_on_rejected!r} is neither True nor False.")
    if prefer not in (None, *PREFERENCES):
        raise InputError(f"prefer: {prefer!r} is neither 'successor' nor 'cheaper'.")
    if not (baseline is None or baseline is False or isinstance(baseline, str | os.PathLike)):
        raise InputError(f"baseline: {baseline!r} is neither a path nor False.")
    folder = _folder(within)
    asked = Asked(
        _day(today),
        soon_days,
        fail_within,
        _several(exclude),
        dict(to or {}),
        _paths(_several(registry), folder),
        fail_on_rejected=fail_on_rejected,
        answers=dict(answers or {}),
        baseline=baseline if baseline is None or baseline is False else _paths([baseline], folder)[0],
        prefer=prefer,
        within=folder,
    )
    places = _paths(paths or ["."], folder)
    configuration = configure(places, asked)
    earlier = read_saved_scan(configuration.baseline) if configuration.baseline else None
    planned = survey(places, configuration.options)
    unfinished = unfinished_work(planned.root, places, configuration.options, tidy=False)
    scanned = Scan(
        planned, configuration.fail_within, unfinished=unfinished, fail_on_rejected=configuration.fail_on_rejected
    ).against(earlier)
    is_a_part = folder is not None and work_tree(folder) not in (None, folder)
    result = public_scan(scanned, (*configuration.warnings, *([_PART_OF_MORE] if is_a_part else [])))
    behind = Planned(scanned, result.warnings)
    return PlanResult(scan=result, fixes=behind.fixes, _planned=behind)


def look_up(
    model: str,
    *,
    platform: str | None = None,
    today: date | None = None,
    registry: Iterable[_Path] = (),
    within: _Path | None = None,
) -> ModelFacts:
    """What `modelbump check` knows of a model, in any spelling. `platform` counts where the spelling names none."""
    if not isinstance(model, str) or not model.strip():
        raise InputError(f"model: {model!r} is not a model's ID.")
    configuration = _here(today, registry, within)
    options, known = configuration.options, registry_for(configuration.options)
    if platform is not None and str(platform).lower() not in known.platforms.all:
        raise InputError(f"platform: {platform!r} is not one of {', '.join(sorted(known.platforms.all))}.")
    answer = lookup.look_up(known, model, options.calendar, platform and platform.lower(), options.default_platform)
    return public_model(known, answer, options.calendar, _warnings(configuration))


def judge(
    url: str,
    body: Mapping[str, Any] | str | bytes,
    *,
    headers: Mapping[str, str] | None = None,
    today: date | None = None,
    registry: Iterable[_Path] = (),
    within: _Path | None = None,
) -> Judgement:
    """What the rules say of a POST request, as in `modelbump verify`. Nothing is sent.

    `url` may be only a path, such as "/v1/chat/completions", which stands for the API of the model's maker.
    """
    from rewriters.verify.judging import Judge  # a scan is spared these modules
    from rewriters.verify.wire import read_call

    try:
        data = body if isinstance(body, bytes) else (body if isinstance(body, str) else json.dumps({**body})).encode()
    except (TypeError, ValueError, RecursionError):
        raise InputError("body: it must be JSON text, or a mapping that JSON can hold.") from None
    try:
        call = read_call(url, headers or {}, data) if isinstance(url, str) else None
    except ValueError:
        call = None
    if call is None:  # the address is not repeated, since it may hold a key
        raise InputError(
            "url: it is not an endpoint that takes a model, such as /v1/chat/completions, /v1/responses, /v1/messages, "
            "/v1beta/models/MODEL:generateContent or /model/MODEL/converse."
        )
    configuration = _here(today, registry, within)
    judged = Judge(registry_for(configuration.options), configuration.options.calendar).judge(call)
    return Judgement(
        model=judged.name or None,
        api=call.api,
        verdict=judged.verdict.value,
        diagnostics=tuple(map(public_diagnostic, judged.diagnostics)),
        warnings=_warnings(configuration),
    )


def _here(today: date | None, registry: Iterable[_Path], within: _Path | None) -> Configuration:
    folder = _folder(within)
    asked = Asked(_day(today), registry=_paths(_several(registry), folder), baseline=False, within=folder)
    return configure([folder or Path()], asked)


def _warnings(configuration: Configuration) -> tuple[str, ...]:
    old_data = data_age_warning(configuration.facts.registry.as_of, configuration.options.calendar.today)
    return tuple(filter(None, (old_data, *configuration.warnings)))


def _day(today: date | None) -> date:
    if today is not None and not isinstance(today, date):
        raise InputError(f"today: {today!r} is not a datetime.date.")
    return today.date() if isinstance(today, datetime) else today or date.today()


def _folder(within: _Path | None) -> Path | None:
    if within is not None and not os.path.isdir(within):  # noqa: PTH112 - it never raises
        raise InputError(f"within: {os.fspath(within)!r} is not a folder.")
    return None if within is None else Path(within).resolve()


def _paths(paths: Iterable[_Path], folder: Path | None) -> tuple[Path, ...]:
    whole = tuple((folder or Path()) / path for path in paths)
    if odd := next((str(path) for path in whole if "\0" in str(path)), None):
        raise InputError(f"{odd!r} is not a path.")
    return whole


def _several(given: Any) -> tuple[Any, ...]:
    """A lone string would otherwise be taken letter by letter."""
    return (given,) if isinstance(given, str | os.PathLike) else tuple(given)
