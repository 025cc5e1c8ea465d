"""The known feeds, and what one copy of a feed says."""

from collections.abc import Mapping
from dataclasses import field
from datetime import date
from fnmatch import fnmatchcase
from functools import cache

from registry.load import frozen, read_toml
from registry.model import Status
from registry.records import record

FIGURES = ("input_price", "output_price", "context_tokens", "max_output_tokens", "embedding_dims")


class FeedError(Exception):
    """Why a feed cannot be used, as a phrase that follows its name."""


@record
class Feed:
    id: str
    name: str
    shape: str  # `announcements`, `catalogue` or `prices`: a reader in shapes.py
    url: str  # where it is fetched
    source: str  # the link that its rows cite
    providers: Mapping[str, str]  # its words for our platforms, with `*` as a wildcard; other records are left out
    kinds: Mapping[str, str] = field(default_factory=dict)  # its words for our kinds
    provider_key: str = ""  # for `prices`: the field that names the provider
    main_regions: tuple[str, ...] = ()  # for `prices`: the Bedrock regions whose dates count

    def platform(self, provider: object) -> str | None:
        name = provider.strip().lower() if isinstance(provider, str) else ""
        return next((platform for known, platform in self.providers.items() if fnmatchcase(name, known)), None)


@record
class Catalogue:
    feeds: Mapping[str, Feed]
    not_models: tuple[str, ...]
    kind_words: Mapping[str, list[str]]


@record
class Claim:
    """What a feed says about one model. Every value has been checked, and none is free text."""

    platform: str
    id: str
    listed: date  # the day of the copy that held it, or of its import if the copy had no date
    is_dated: bool = True  # False when `listed` is only the day of the import
    checked: date | None = None  # when the feed last read the provider's word on this model
    status: Status | None = None  # None when the feed is silent, which is not the same as live
    aliases: tuple[str, ...] = ()
    kind: str | None = None
    announced: date | None = None
    shutdown: date | None = None
    shutdown_is_earliest: bool = False
    successors: tuple[str, ...] = ()
    input_price: float | None = None
    output_price: float | None = None
    context_tokens: int | None = None
    max_output_tokens: int | None = None
    embedding_dims: int | None = None

    @property
    def is_ending(self) -> bool:
        return self.status not in (None, Status.LIVE)


@record
class Copy:
    feed: str
    as_of: date | None  # the day that the copy was built or fetched, if anything shows it
    read_on: date
    claims: tuple[Claim, ...]
    left_out: int = 0  # records that are no model, or are of a platform that has no rows

    @property
    def verified_on(self) -> date | None:
        """The last day that a record was checked against its provider. A feed goes on being built after that stops."""
        return max((claim.checked for claim in self.claims if claim.checked), default=None)


@cache
def catalogue() -> Catalogue:
    table = read_toml("feeds.toml")
    feeds = {key: Feed(id=key, **frozen(values)) for key, values in table["feeds"].items()}
    return Catalogue(feeds, tuple(table["not_models"]), table["kind_words"])
