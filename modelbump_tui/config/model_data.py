"""What a run knows: the bundled facts, then the refreshed ones, then the team's files."""

import os
from collections.abc import Sequence
from datetime import date
from pathlib import Path

import platformdirs

from registry.feeds.feed import Copy
from registry.feeds.store import DamagedStoreError, StoreError, read_store
from registry.index import Registry
from registry.load import bundled_registry
from registry.notices import Notice, bundled_notices
from registry.records import record
from rewriters.options import InputError

FRESH_DAYS = 30
_STORE = "feeds.json"


@record
class Facts:
    registry: Registry
    notices: tuple[Notice, ...]
    warnings: tuple[str, ...] = ()


def load_facts(files: Sequence[Path] = ()) -> Facts:
    """A bad file raises InputError. A bad store of refreshed facts only earns a warning."""
    copies, warnings = stored_copies()
    registry, notices = bundled_registry(), bundled_notices()
    if copies:
        from registry.feeds.overlay import overlay

        registry = overlay(registry, copies).registry
    for path in files:
        from registry.user_files.team_file import TeamFileError, with_team_file

        try:
            registry, notices = with_team_file(registry, notices, path)
        except TeamFileError as error:
            raise InputError(str(error)) from None
    return Facts(registry, notices, warnings)


def store_path() -> Path:
    chosen = Path(os.environ.get("XDG_DATA_HOME", ""))  # on every system, not only where platformdirs follows it
    if chosen.is_absolute():
        return chosen / "modelbump" / _STORE
    try:
        return platformdirs.user_data_path("modelbump", appauthor=False) / _STORE
    except RuntimeError:
        raise InputError("There is no home folder to keep data in. Set XDG_DATA_HOME.") from None


def stored_copies() -> tuple[tuple[Copy, ...], tuple[str, ...]]:
    """What earlier updates read, and a warning if that cannot be used."""
    try:
        return read_store(store_path()), ()
    except StoreError as error:
        advice = " Run `modelbump registry update`." if isinstance(error, DamagedStoreError) else ""
        return (), (f"{error} The bundled data is used instead.{advice}",)
    except InputError:  # there is no home folder, and so no store
        return (), ()


def data_age_warning(as_of: date, today: date) -> str | None:
    age = (today - as_of).days
    if age <= FRESH_DAYS:
        return None
    return (
        f"The model data is {age:,} days old ({as_of}), so newer retirements may be missing. "
        "Run `modelbump registry update`."
    )
