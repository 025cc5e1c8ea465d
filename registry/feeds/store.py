"""The feeds' claims on disk. They are judged against the bundled facts at each load, so an upgrade can outrank them."""

import json
from collections.abc import Iterable
from dataclasses import fields, replace
from itertools import count
from pathlib import Path
from typing import Any

from registry.feeds.feed import Claim, Copy
from registry.feeds.names import is_id
from registry.model_fields import plain, read_field
from registry.user_files.saving import save_file

VERSION = 1
# A claim's own fields are checked like the model field of the same type.
_CHECKED_AS = {"listed": "shutdown", "checked": "shutdown", "is_dated": "shutdown_is_earliest"}


class StoreError(Exception):
    """The message names the file."""


class DamagedStoreError(StoreError):
    """No release can read it, so an update may set it aside."""


def read_store(path: Path) -> tuple[Copy, ...]:
    try:
        document = json.loads(path.read_bytes())
        if type(document["version"]) is int and document["version"] > VERSION:
            raise StoreError(f"{path} was written by a newer ModelBump. Upgrade to read it.")
        if document["version"] != VERSION:
            raise ValueError
        return tuple(_copy(feed, table) for feed, table in document["feeds"].items())
    except (FileNotFoundError, NotADirectoryError):
        return ()
    except OSError as error:
        raise StoreError(f"{path} cannot be read: {error.strerror}.") from None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise DamagedStoreError(f"{path} is damaged.") from None


def write_store(path: Path, copies: Iterable[Copy]) -> None:
    feeds = {
        copy.feed: {"as_of": copy.as_of, "read_on": copy.read_on, "claims": list(map(_table, copy.claims))}
        for copy in copies
    }
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        save_file(path, json.dumps({"version": VERSION, "feeds": feeds}, default=plain).encode() + b"\n")
    except OSError as error:
        raise StoreError(f"{path} cannot be written: {error.strerror}.") from None


def set_aside(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
    try:
        return path.rename(next(name for name in names if not name.exists()))
    except OSError as error:
        raise StoreError(f"{path} is damaged and cannot be moved: {error.strerror}.") from None


def joined(copies: Iterable[Copy], new: Copy) -> tuple[Copy, ...]:
    """Feeds delete dead models, so what an earlier copy said stays until a later one says otherwise."""
    by_feed = {copy.feed: copy for copy in copies}
    if old := by_feed.get(new.feed):
        claims = {(claim.platform, claim.id): claim for claim in old.claims}
        for claim in new.claims:
            key = claim.platform, claim.id
            claims[key] = _later(claims[key], claim) if key in claims else claim
        as_of = max(filter(None, (old.as_of, new.as_of)), default=None)
        new = replace(new, as_of=as_of, claims=tuple(claims.values()))
    return tuple((by_feed | {new.feed: new}).values())


def _later(held: Claim, read: Claim) -> Claim:
    earlier, later = sorted((held, read), key=lambda claim: (claim.is_dated, claim.listed))
    # A retirement is never withdrawn, as feeds also drop the date of a model that has gone.
    return earlier if earlier.is_ending and not later.is_ending else later


def _table(claim: Claim) -> dict[str, object]:
    return {one.name: value for one in fields(claim) if (value := getattr(claim, one.name)) != one.default}


def _copy(feed: str, table: Any) -> Copy:
    as_of = None if table["as_of"] is None else _value("listed", table["as_of"])
    claims = tuple(Claim(**{key: _value(key, value) for key, value in claim.items()}) for claim in table["claims"])
    if not all(is_id(name) for claim in claims for name in (claim.id, *claim.aliases, *claim.successors)):
        raise ValueError
    return Copy(feed, as_of, _value("listed", table["read_on"]), claims)


def _value(key: str, value: object) -> Any:
    return read_field(_CHECKED_AS.get(key, key), value, "")
