"""A team's own models and notices, from a TOML or JSON file. docs/model-data.md describes the keys."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from registry.index import Registry
from registry.model import Model, Status
from registry.model_fields import FIELDS, FieldError, read_field
from registry.notices import Notice, NoticeError, read_notices
from registry.user_files.decoding import decode
from registry.user_files.typed_toml import read_typed_toml

VERSION = 1
_NOTICE_DATES = ("ends", "announced", "checked")


class TeamFileError(ValueError):
    """The message names the file and the key."""


def with_team_file(registry: Registry, notices: Sequence[Notice], path: Path) -> tuple[Registry, tuple[Notice, ...]]:
    """The file has the last word: it changes the keys that it gives, and replaces a notice of the same ID."""
    try:
        document = _parse(path)
        _check_version(document.get("version"))
        _check_keys(document, ("version", "model", "notice"), "")
        registry = _with_models(registry, _tables(document, "model"))
        own = read_notices([_with_dates(table) for table in _tables(document, "notice")], str(path))
        for notice in own:
            if notice.platform:
                _check_platform(registry, notice.platform, f"notice[{notice.id}]")
    except FieldError as error:
        raise TeamFileError(f"{path}: {error}") from None
    except NoticeError as error:
        raise TeamFileError(str(error)) from None
    return registry, tuple({notice.id: notice for notice in (*notices, *own)}.values())


def _parse(path: Path) -> dict[str, Any]:
    try:
        text = decode(path.read_bytes()).text
    except OSError as error:
        raise FieldError(f"cannot be read: {error.strerror}.") from None
    is_json = path.suffix.lower() == ".json" or text.lstrip().startswith("{")
    try:
        document = json.loads(text, object_pairs_hook=_once_each) if is_json else read_typed_toml(text)
    except (ValueError, RecursionError) as error:
        raise FieldError(f"is not valid JSON: {error}." if is_json else f"is not valid TOML: {error}") from None
    if not isinstance(document, dict):
        raise FieldError('must be an object, with "version" and "model" or "notice".')
    return document


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f'"{key}" is given twice')
        table[key] = value
    return {key: value for key, value in table.items() if value is not None}


def _check_version(version: object) -> None:
    if version is None:
        raise FieldError(f"version: is missing. Start the file with version = {VERSION}.")
    if type(version) is int and version > VERSION:
        raise FieldError(f"version: {version} needs a newer ModelBump. This one reads version {VERSION}.")
    if type(version) is not int or version != VERSION:
        raise FieldError(f"version: must be the number {VERSION}.")


def _check_keys(table: dict[str, Any], known: Iterable[str], where: str) -> None:
    for key in table:
        if key not in known:
            near = get_close_matches(key.lower(), list(known), 1)
            raise FieldError(f"{where}{key}: is not a known key." + (f" Did you mean {near[0]}?" if near else ""))


def _check_platform(registry: Registry, platform: object, where: str) -> None:
    if not isinstance(platform, str) or platform not in registry.platforms.all:
        near = registry.platforms.of_name(str(platform))
        hint = f" Did you mean {near}?" if near else ""
        raise FieldError(f"{where}.platform: must be one of {', '.join(sorted(registry.platforms.all))}.{hint}")


def _tables(document: dict[str, Any], key: str) -> list[dict[str, Any]]:
    tables = document.get(key, [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise FieldError(f"{key}: must be a list of tables, each headed [[{key}]] in TOML.")
    return tables


def _with_dates(notice: dict[str, Any]) -> dict[str, Any]:
    """JSON has no dates. What does not convert is left for `read_notices` to refuse."""
    notice = dict(notice)
    for key in _NOTICE_DATES:
        with suppress(KeyError, TypeError, ValueError):
            notice[key] = date.fromisoformat(notice[key])
    return notice


def _with_models(registry: Registry, tables: list[dict[str, Any]]) -> Registry:
    if not tables:
        return registry
    own: dict[tuple[str, str], Model] = {}
    for number, table in enumerate(tables, 1):
        where = f"model[{table['id'] if isinstance(table.get('id'), str) else number}]"
        model = _model(registry, table, where)
        if own.setdefault((model.platform, model.id), model) is not model:
            raise FieldError(f"{where}.id: is listed twice for {model.platform}.")
    kept = [model for model in registry.models if (model.platform, model.id) not in own]
    _check_names(kept, list(own.values()))
    # A name with no digit may be an ordinary word, so it counts only as a model's whole value.
    words = [name for model in own.values() for name in (model.id, *model.aliases) if name.isalpha()]
    forms = replace(registry.forms, plain_words=(*registry.forms.plain_words, *words))
    registry = Registry((*kept, *own.values()), registry.platforms, forms, registry.as_of)
    for model in own.values():
        _check_findable(registry, model)
    return registry


def _check_findable(registry: Registry, model: Model) -> None:
    """A row that no scan could match would report a project as clean."""
    for name in (model.id, *model.aliases):
        where = f"model[{model.id}].{'id' if name == model.id else 'aliases'}"
        routes = registry.platforms[model.platform].prefixes if registry.platforms[model.platform].is_local else ()
        written = registry.read(name)
        if name.startswith(routes) or not written or written.name != name:
            raise FieldError(f"{where}: a scan cannot find {name}. Give the name without its prefix or region.")


def _model(registry: Registry, table: dict[str, Any], where: str) -> Model:
    _check_keys(table, FIELDS, f"{where}.")
    for key in ("id", "platform"):
        if key not in table:
            raise FieldError(f"{where}.{key}: is missing.")
    table = table | {"platform": str(table["platform"]).strip().lower()}
    _check_platform(registry, table["platform"], where)
    given = {key: read_field(key, value, where) for key, value in table.items()}
    platform, name = given.pop("platform"), given.pop("id")
    known = registry.get(platform, name) or Model(platform, name)
    given["aliases"] = tuple(dict.fromkeys((*known.aliases, *given.get("aliases", ()))))
    is_ending = any(given.get(key) for key in ("announced", "shutdown", "successors"))
    if given.get("status") is Status.LIVE:
        if is_ending:
            raise FieldError(f'{where}.status: a "live" model has no announced, shutdown or successors.')
        given |= {"announced": None, "shutdown": None, "successors": ()}
    elif is_ending and (known.status is not Status.GONE or "shutdown" in given):
        given.setdefault("status", Status.ANNOUNCED)
    if "shutdown" in given:
        # The provider's page does not vouch for the team's date.
        given = {"source": None, "source_as_of": None, "shutdown_is_earliest": False} | given
    if "successors" in given:
        given = {"successor_confidence": Model.successor_confidence, "successor_needs_port": False} | given
    return replace(known, **given)


def _check_names(kept: list[Model], own: list[Model]) -> None:
    rows = {(model.platform, name): model for model in kept for name in (model.id, *model.aliases)}
    rows |= {(model.platform, model.id): model for model in own}
    for model in own:
        for name in model.aliases:
            if (other := rows.setdefault((model.platform, name), model)) is not model:
                raise FieldError(f"model[{model.id}].aliases: {name} already names {other.id}.")
    listed = {(model.platform, name) for model in kept for name in model.successors}
    for model in own:
        for name in model.successors:
            if rows.get((model.platform, name)) is model:
                raise FieldError(f"model[{model.id}].successors: a model cannot succeed itself.")
            if (model.platform, name) not in rows and (model.platform, name) not in listed:
                raise FieldError(
                    f"model[{model.id}].successors: {name} is not known on {model.platform}. Add a model for it."
                )
