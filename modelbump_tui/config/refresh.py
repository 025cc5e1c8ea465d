"""One refresh: read the feeds, then keep what they say in the user's store or draft it into a data folder."""

import csv
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import reduce
from pathlib import Path

from modelbump_tui.version import version
from registry.feeds.changes import Change, changes
from registry.feeds.download import fetch, public_name
from registry.feeds.draft import write_draft
from registry.feeds.feed import Copy, FeedError, catalogue
from registry.feeds.overlay import Conflict, overlay
from registry.feeds.shapes import read_feed
from registry.feeds.store import DamagedStoreError, StoreError, joined, read_store, set_aside, write_store
from registry.index import Registry
from registry.load import bundled_registry, read_registry
from registry.records import record
from rewriters.options import InputError


@record
class Harvest:
    copies: tuple[Copy, ...]
    failures: tuple[str, ...]  # a sentence for each feed that could not be used


@record
class Refresh:
    copies: tuple[Copy, ...]
    changes: tuple[Change, ...]
    conflicts: tuple[Conflict, ...]
    as_of: date
    place: Path
    damaged_store: Path | None = None


def harvest(places: Sequence[str], today: date, seconds: float) -> Harvest:
    """With no places, every known feed. One that fails does not hold back the others."""
    by_url = {feed.url: feed for feed in catalogue().feeds.values()}
    copies, failures = [], []
    for place in places or by_url:
        try:
            data = fetch(place, seconds, f"modelbump/{version()}")
            copies.append(read_feed(data, bundled_registry().platforms, today, by_url.get(place)))
        except FeedError as error:
            failures.append(f"{public_name(place)} {error}.")
    return Harvest(tuple(copies), tuple(failures))


def keep(copies: Sequence[Copy], path: Path) -> Refresh:
    damaged = None
    try:
        try:
            held = read_store(path)
        except DamagedStoreError:
            held, damaged = (), set_aside(path)
        stored = reduce(joined, copies, held)
        refresh = _compare(bundled_registry(), held, stored, copies, path)
        write_store(path, stored)
    except StoreError as error:
        raise InputError(f"{error} Nothing was changed.") from None
    return replace(refresh, damaged_store=damaged)


def data_folder(folder: Path) -> Registry:
    try:
        return read_registry(folder)
    except (OSError, ValueError, TypeError, KeyError, csv.Error) as error:
        raise InputError(f"{folder} is not a data folder like registry/data: {error}.") from None


def draft(copies: Sequence[Copy], folder: Path, base: Registry) -> Refresh:
    """A new date alone is not worth a review, so with no changed row nothing is written."""
    refresh = _compare(base, (), reduce(joined, copies, tuple[Copy, ...]()), copies, folder)
    if not refresh.changes:
        return replace(refresh, as_of=base.as_of)
    write_draft(folder, refresh.changes, refresh.as_of)
    return refresh


def _compare(
    base: Registry, held: Sequence[Copy], stored: Sequence[Copy], read: Sequence[Copy], place: Path
) -> Refresh:
    before, after = overlay(base, held), overlay(base, stored)
    feeds = {copy.feed for copy in read}
    conflicts = tuple(conflict for conflict in after.conflicts if conflict.feed.id in feeds)
    return Refresh(tuple(read), tuple(changes(before.registry, after.registry)), conflicts, after.registry.as_of, place)
