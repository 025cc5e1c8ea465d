"""Several repositories' histories taken together: what every history format is made from."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from modelbump_tui.config.model_data import data_age_warning
from modelbump_tui.history.exposure import Exposure
from modelbump_tui.history.migration import Migration, RepoHistory
from modelbump_tui.history.summary import Summary, left_model_retired_by, summarise


@dataclass(frozen=True)
class Repository:
    history: RepoHistory
    exposed: tuple[Exposure, ...] | None = None  # None when its files were not scanned
    files_skipped: int = 0


@dataclass(frozen=True)
class Unreadable:
    path: str
    reason: str


@dataclass(frozen=True)
class Study:
    repositories: tuple[Repository, ...]
    unreadable: tuple[Unreadable, ...]
    today: date
    registry_as_of: date
    min_cases: int
    rev: str | None = None
    since: date | None = None
    retired_by: date | None = None

    @cached_property
    def found(self) -> list[Migration]:
        """Oldest first. A commit that two clones share belongs to the one named first."""
        owners: dict[str, str] = {}
        everything = (one for repository in self.repositories for one in repository.history.migrations)
        own = (one for one in everything if owners.setdefault(one.commit, one.repo) == one.repo)
        return sorted(own, key=lambda one: one.date)

    @cached_property
    def migrations(self) -> list[Migration]:
        day = self.retired_by
        return [one for one in self.found if day is None or left_model_retired_by(one, day)]

    @cached_property
    def summary(self) -> Summary:
        return summarise(self.migrations, self.min_cases)

    @property
    def data_warning(self) -> str | None:
        return data_age_warning(self.registry_as_of, self.today)

    @property
    def shallow_warnings(self) -> list[str]:
        return [
            f"{one.history.name} is a shallow clone, so earlier migrations are missing. "
            "Run `git fetch --unshallow` there."
            for one in self.repositories
            if one.history.is_shallow
        ]
