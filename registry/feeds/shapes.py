"""Recognise a feed by its shape, and read its records as claims. Nothing in a feed is trusted."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any

from registry.feeds.feed import Claim, Copy, Feed, FeedError, catalogue
from registry.feeds.names import is_id
from registry.model import Status
from registry.model_fields import FieldError, read_field
from registry.platforms import Platforms

_TIME_ZONES = timedelta(days=1)
_YEARS = range(2015, 2100)  # others are placeholders
_MAX_NAMES = 10
_NOT_IN_TOKENS = ("image", "video", "rerank")
_Record = dict[str, Any]


@dataclass(frozen=True)
class _Reading:
    feed: Feed
    platforms: Platforms
    today: date

    def past(self, value: object) -> date | None:
        """A day in the future would outrank every later correction."""
        day = _day(value)
        return min(day, self.today) if day and day - _TIME_ZONES <= self.today else None


def read_feed(data: bytes, platforms: Platforms, today: date, fetched: Feed | None = None) -> Copy:
    """`fetched` is the feed whose own URL gave the data just now."""
    document = _parse(data)
    for feed in [fetched] if fetched else catalogue().feeds.values():
        find_records, find_date, read_record = _SHAPES[feed.shape]
        if not (records := find_records(document, feed)):
            continue
        reading = _Reading(feed, platforms, today)
        as_of = find_date(document, reading) if find_date else today if fetched else None
        read = [claim for record in records if (claim := _claim(record, read_record, reading))]
        if not read:
            raise FeedError("holds no record of a model on a known platform")
        dated = (
            replace(
                claim,
                listed=as_of or today,
                is_dated=as_of is not None,
                checked=min(claim.checked, as_of) if claim.checked and as_of else None,
            )
            for claim in _one_each(read)
        )
        return Copy(feed.id, as_of, today, tuple(dated), len(records) - len(read))
    if fetched:
        raise FeedError("holds no records in its usual shape")
    names = ", ".join(feed.name for feed in catalogue().feeds.values())
    raise FeedError(f"holds no records in the shape of a known feed ({names})")


def _parse(data: bytes) -> Any:
    if not data.strip():
        raise FeedError("is empty")
    if data.lstrip().startswith(b"<"):
        raise FeedError("is a web page, not JSON. A proxy or a sign-in page may be in the way")
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        raise FeedError(f"is cut short or is not valid JSON (line {error.lineno}, column {error.colno})") from None
    except (ValueError, RecursionError):
        raise FeedError("is not valid JSON") from None


def _claim(record: object, read: Callable[[_Record, _Reading], Claim | None], reading: _Reading) -> Claim | None:
    try:
        return read(record, reading) if isinstance(record, dict) else None
    except FieldError:
        return None


def _one_each(claims: Iterable[Claim]) -> Iterable[Claim]:
    """Of a model's records the latest counts, then the one with a date, then the one with a price."""
    best: dict[tuple[str, str], Claim] = {}
    for claim in sorted(claims, key=lambda one: (one.checked or date.min, one.input_price is not None)):
        other = best.get((claim.platform, claim.id))
        if other and claim.status is None:
            claim = replace(claim, status=other.status, shutdown=other.shutdown)
        best[claim.platform, claim.id] = claim
    return best.values()


def _day(value: object) -> date | None:
    try:
        day = date.fromisoformat(value[:10]) if isinstance(value, str) else None
    except ValueError:
        return None
    return day if day and day.year in _YEARS else None


def _shutdown(value: object) -> date | None:
    """A record whose date cannot be read is left out, not taken for undated."""
    if value and not _day(value):
        raise FieldError("shutdown")
    return _day(value)


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _ids(values: Iterable[Any]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(is_id, values)))[:_MAX_NAMES]


def _having(records: object, key: str) -> list[Any]:
    return _list(records) if any(isinstance(record, dict) and key in record for record in _list(records)) else []


def _observed(record: _Record, reading: _Reading) -> date | None:
    return reading.past(record.get("last_observed")) or reading.past(record.get("scraped_at"))


def _last_observed(document: Any, reading: _Reading) -> date | None:
    return max(filter(None, (_observed(one, reading) for one in document if isinstance(one, dict))), default=None)


def _announcement(record: _Record, reading: _Reading) -> Claim | None:
    platform, name = reading.feed.platform(record.get("provider")), record.get("model_id")
    shutdown, announced = _shutdown(record.get("shutdown_date")), _day(record.get("deprecation_date"))
    if not (platform and is_id(name) and (shutdown or announced)):
        return None
    return Claim(
        platform,
        str(name),
        reading.today,
        checked=_observed(record, reading),
        status=Status.ANNOUNCED,
        # Where a page gives one date, the feed puts it in both fields.
        announced=announced if announced and (not shutdown or announced < shutdown) else None,
        shutdown=shutdown,
        successors=_ids(_list(record.get("replacement_models"))),
    )


def _stated_date(document: Any, reading: _Reading) -> date | None:
    """The day of the build, which orders two copies and says nothing of how old their records are."""
    stated = _day(document.get("asOf"))
    if stated and not reading.past(document["asOf"]):
        raise FeedError(f"is dated {stated}, which is in the future. Check this computer's clock")
    verified = (reading.past(one.get("last_verified")) for one in document["models"] if isinstance(one, dict))
    return reading.past(document.get("asOf")) or max(filter(None, verified), default=None)


def _catalogue_entry(record: _Record, reading: _Reading) -> Claim | None:
    platform, name = reading.feed.platform(record.get("provider")), record.get("model")
    if not (platform and is_id(name)):
        return None
    offers = [
        offer
        for offer in _list(record.get("replacements"))
        if isinstance(offer, dict)
        and not offer.get("external")
        and reading.feed.platform(offer.get("provider", record["provider"])) == platform
    ]
    successors = _ids(offer.get("model") for offer in sorted(offers, key=lambda offer: not offer.get("recommended")))
    firm, earliest = _shutdown(record.get("shutdown_on")), _shutdown(record.get("earliest_shutdown_on"))
    claim = Claim(
        platform,
        str(name),
        reading.today,
        checked=reading.past(record.get("last_verified")),
        aliases=_ids(_list(record.get("aliases"))),
    )
    status = record.get("status")
    # "Not sooner than" a day is a promise of support, until a successor is named.
    if not firm and status not in ("deprecated", "retired") and not (earliest and successors):
        return replace(claim, status=Status.LIVE) if status == "active" else None
    is_gone = status == "retired" and not firm
    return replace(
        claim,
        status=Status.GONE if is_gone else Status.ANNOUNCED,
        announced=_day(record.get("deprecated_on")),
        shutdown=None if is_gone else firm or earliest,
        shutdown_is_earliest=bool(earliest and not firm and not is_gone),
        successors=successors,
    )


def _price_rows(document: Any, feed: Feed) -> list[Any]:
    rows = document.items() if isinstance(document, dict) else ()
    return _having([row | {"key": key} if isinstance(row, dict) else row for key, row in rows], feed.provider_key)


def _price_row(record: _Record, reading: _Reading) -> Claim | None:
    feed = reading.feed
    platform, kind = feed.platform(record.get(feed.provider_key)), feed.kinds.get(str(record.get("mode")))
    if not (platform and kind) or "alias_of" in record:
        return None
    host, name = reading.platforms[platform], record["key"]
    route, _, rest = name.partition("/")
    if rest and feed.platform(route) == platform:
        name = rest
    elif rest:
        return None  # a price for one size or quality
    region, _, rest = name.partition(".")
    is_regional = region in host.regions
    name = rest if is_regional else name
    # Under these platforms a further folder is a region or a price plan, not the model's owner.
    is_variant = "/" in name and bool(host.regions or host.uses_deployments or host.makes)
    if not is_id(name) or is_variant or (is_regional and region not in feed.main_regions):
        return None
    shutdown = _shutdown(record.get("deprecation_date"))
    figures = {} if is_regional or kind in _NOT_IN_TOKENS else _figures(record)
    status = Status.ANNOUNCED if shutdown else None
    return Claim(platform, name, reading.today, status=status, kind=kind, shutdown=shutdown, **figures)


def _figures(record: _Record) -> dict[str, Any]:
    figures = {}
    for key, theirs, scale in (
        ("input_price", "input_cost_per_token", 10**6),
        ("output_price", "output_cost_per_token", 10**6),
        ("context_tokens", "max_input_tokens", 1),
        ("max_output_tokens", "max_output_tokens", 1),
        ("embedding_dims", "output_vector_size", 1),
    ):
        # Zero stands for "not billed by the token".
        if (value := record.get(theirs)) and type(value) in (int, float):
            try:
                figures[key] = read_field(key, round(value * scale, 6), "")
            except FieldError:
                continue
    return figures


# For each shape: how to find its records, the day of the copy if it states one, and one record's claim.
_SHAPES: dict[
    str,
    tuple[
        Callable[[Any, Feed], list[Any]],
        Callable[[Any, _Reading], date | None] | None,
        Callable[[_Record, _Reading], Claim | None],
    ],
] = {
    "announcements": (lambda document, _: _having(document, "model_id"), _last_observed, _announcement),
    "catalogue": (
        lambda document, _: _having(document.get("models") if isinstance(document, dict) else None, "model"),
        _stated_date,
        _catalogue_entry,
    ),
    "prices": (_price_rows, None, _price_row),
}
