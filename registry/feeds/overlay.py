"""Lay the feeds' claims over a registry.

A new retirement or a first successor is added, unless the copy is older than the row. Another date or successor is
taken if its record is dated after the row's source and is recent; otherwise it is a conflict. LiteLLM's records have no
dates, so it can only correct a date that came from it. A feed never withdraws a retirement, and never dates an Azure
name that has several versions. A price or a limit fills a gap, and replaces a figure only if the copy is newer than the
bundled data.

An unknown model with no shutdown is added as live, unless it is retiring elsewhere. LiteLLM keeps dead models, so from
it the name must also show a generation as new as its brand's last to shut down.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta

from registry.feeds.feed import FIGURES, Claim, Copy, Feed, catalogue
from registry.feeds.names import Names
from registry.index import Registry
from registry.model import Confidence, Model, Status

# What a feed said this long before the bundled data was compiled has been weighed already.
_RECENT = timedelta(days=30)
_Key = tuple[str, str]


@dataclass(frozen=True)
class Conflict:
    """A claim that was not taken."""

    feed: Feed
    claim: Claim
    model: Model
    subject: str  # "shutdown" or "successors"
    reason: str


@dataclass(frozen=True)
class Overlay:
    registry: Registry
    conflicts: tuple[Conflict, ...] = ()


def overlay(base: Registry, copies: Iterable[Copy]) -> Overlay:
    feeds = catalogue().feeds
    copies = [copy for copy in copies if copy.feed in feeds]
    if not copies:
        return Overlay(base)
    claims = [
        (feeds[one.feed], claim) for one in copies for claim in one.claims if claim.platform in base.platforms.all
    ]
    # The newest word goes first and the rest is judged against it. A row's own ID speaks before its aliases.
    claims.sort(key=lambda pair: (-(pair[1].checked or date.min).toordinal(), _is_alias(base, pair[1]), pair[0].id))
    rows = _Rows(base)
    for feed, claim in claims:
        rows.take(feed, claim)
    # Last, because a successor may be a row that another feed has just added.
    for feed, claim in claims:
        rows.take_successors(feed, claim)
    as_of = max([base.as_of, *(copy.verified_on for copy in copies if copy.verified_on)])
    return Overlay(Registry(rows.models.values(), base.platforms, base.forms, as_of), tuple(rows.conflicts))


def _is_alias(base: Registry, claim: Claim) -> bool:
    row = base.get(claim.platform, claim.id)
    return row is not None and row.id != claim.id


def _key(model: Model) -> _Key:
    return model.platform, model.id


class _Rows:
    def __init__(self, base: Registry) -> None:
        self._base = base
        self._names = Names(base)
        self.models = {_key(model): model for model in base.models}
        self.conflicts: list[Conflict] = []
        # The day that each row's shutdown, and its successors, were last known to be right.
        self._dated = {_key(model): model.source_as_of or base.as_of for model in base.models}
        self._advised = dict(self._dated)
        self._settled: set[_Key] = set()
        self._priced: set[_Key] = set()

    def take(self, feed: Feed, claim: Claim) -> None:
        rows = self._find(claim)
        if not rows:
            self._add(feed, claim)
        elif len(rows) == 1:
            row = self._with_figures(self._with_end(rows[0], feed, claim), claim)
            self.models[_key(row)] = row
        elif claim.shutdown and all(row.shutdown != claim.shutdown for row in rows):
            latest = max(rows, key=lambda row: row.shutdown or date.max)
            self.conflicts.append(Conflict(feed, claim, latest, "shutdown", "the feed does not say which version"))

    def take_successors(self, feed: Feed, claim: Claim) -> None:
        rows = self._find(claim) if claim.successors else []
        if len(rows) != 1 or rows[0].status is Status.LIVE:
            return
        row, key = rows[0], _key(rows[0])
        offered = self._successors(row, feed, claim)
        if not offered:
            return
        held = {one.id for name in row.successors for one in self._names.rows(row.platform, name)}
        is_newer = self._is_newer(claim, self._advised[key])
        if offered[0].id in held or offered[0].id in row.successors:
            self._advised[key] = max(self._advised[key], claim.checked or date.min)
        elif is_newer or (not row.successors and claim.listed >= self._advised[key]):
            for successor in offered:
                if _key(successor) not in self.models:
                    self._insert(successor)
            self._advised[key] = claim.checked or claim.listed
            self.models[key] = replace(
                _noted(row, feed, claim, "successor", ", ".join(row.successors)),
                status=Status.ANNOUNCED if row.status is Status.EXPIRES else row.status,
                successors=tuple(dict.fromkeys(successor.id for successor in offered)),
                successor_confidence=Confidence.REPORTED,
            )
        else:
            self.conflicts.append(Conflict(feed, claim, row, "successors", _not_newer(claim, self._advised[key])))

    def _is_newer(self, claim: Claim, known: date) -> bool:
        return claim.checked is not None and claim.checked > known and claim.checked >= self._base.as_of - _RECENT

    def _find(self, claim: Claim) -> list[Model]:
        found = (self._names.rows(claim.platform, name) for name in (claim.id, *claim.aliases))
        return [self.models[_key(row)] for row in next(filter(None, found), [])]

    def _insert(self, model: Model) -> None:
        self.models[_key(model)] = model
        self._names.add(model)
        self._dated[_key(model)] = self._advised[_key(model)] = model.source_as_of or date.min

    def _add(self, feed: Feed, claim: Claim) -> None:
        if not (
            self._names.can_add(claim.platform, claim.id) if claim.is_ending else self._may_be_live(claim, claim.id)
        ):
            return
        aliases = tuple(
            name for name in claim.aliases if name != claim.id and self._names.can_add(claim.platform, name)
        )
        row = replace(_new_row(feed, claim, claim.id, claim.kind or _kind(claim.id)), aliases=aliases)
        row = self._with_figures(self._ended(row, feed, claim) if claim.is_ending else row, claim)
        self._insert(row)
        self._settled.add(_key(row))

    def _may_be_live(self, claim: Claim, name: str) -> bool:
        """Feeds keep dead models without a date, and a row for one would hide the warning that its name gets now."""
        match = self._base.match(name, claim.platform)
        relative = match.model or match.base
        is_suspect = relative is not None and relative.status in (Status.ANNOUNCED, Status.GONE)
        if claim.status is None and self._names.is_of_old_line(name):
            return False
        is_recent = claim.listed >= self._base.as_of - _RECENT
        return is_recent and not is_suspect and self._names.can_add(claim.platform, name)

    def _with_end(self, row: Model, feed: Feed, claim: Claim) -> Model:
        key = _key(row)
        known = self._dated[key]
        is_newer = self._is_newer(claim, known)
        if not claim.is_ending:
            # Feeds call a bare name active while only its snapshots are on the provider's list.
            if claim.status is Status.LIVE and is_newer and row.status in (Status.ANNOUNCED, Status.GONE):
                self.conflicts.append(Conflict(feed, claim, row, "shutdown", "a feed cannot withdraw a retirement"))
            return row
        if _agrees(row, claim):
            self._dated[key] = max(known, claim.checked or date.min)
            self._settled.add(key)
            is_firmer = is_newer and claim.shutdown and row.shutdown_is_earliest and claim.announced
            return self._ended(row, feed, claim) if is_firmer and not claim.shutdown_is_earliest else row
        is_current = claim.listed >= known
        is_addition = row.shutdown is None and row.status is not Status.GONE
        is_correction = (
            claim.is_dated
            and key not in self._settled
            and row.confidence is not Confidence.CONFIRMED
            and row.source == feed.source
        )
        if not (is_newer or (is_current and (is_addition or is_correction))):
            self.conflicts.append(Conflict(feed, claim, row, "shutdown", _not_newer(claim, known)))
            return row
        self._dated[key] = max(known, claim.checked or date.min)
        self._settled.add(key)
        return self._ended(row, feed, claim)

    def _ended(self, row: Model, feed: Feed, claim: Claim) -> Model:
        status = claim.status or row.status
        is_notice = claim.announced or row.status in (Status.ANNOUNCED, Status.GONE)
        if self._base.platforms[row.platform].uses_deployments and claim.shutdown and not is_notice:
            status = Status.EXPIRES
        was = row.shutdown if row.shutdown != claim.shutdown else None
        return replace(
            _noted(row, feed, claim, "date", str(was or "")),
            status=status,
            announced=row.announced or claim.announced,
            shutdown=claim.shutdown,
            shutdown_is_earliest=claim.shutdown_is_earliest,
            confidence=Confidence.REPORTED,
            source=feed.source,
            source_as_of=_day_of(claim),
        )

    def _with_figures(self, row: Model, claim: Claim) -> Model:
        given = {name: value for name in FIGURES if (value := getattr(claim, name)) is not None}
        if not given or _key(row) in self._priced or claim.id not in (row.id, *row.aliases):
            return row
        self._priced.add(_key(row))
        if not (claim.is_dated and claim.listed > self._base.as_of):
            given = {name: value for name, value in given.items() if getattr(row, name) is None}
        return replace(row, **given) if given else row

    def _successors(self, row: Model, feed: Feed, claim: Claim) -> list[Model]:
        found = []
        for name in claim.successors:
            if known := self._names.rows(row.platform, name):
                found.append(max(known, key=lambda one: one.shutdown or date.max))
            elif self._may_be_live(claim, name):
                successor = _new_row(feed, claim, name, _kind(name))
                provenance = f"Known only as the successor that {feed.name} names."
                found.append(replace(successor, confidence=Confidence.INFERRED, provenance=provenance))
        return [successor for successor in found if successor.id != row.id]


def _agrees(row: Model, claim: Claim) -> bool:
    """A claim with no date agrees with a row that says the same and more."""
    if claim.shutdown:
        return claim.shutdown == row.shutdown or (row.status is Status.GONE and claim.shutdown <= claim.listed)
    if claim.status is Status.GONE:
        return row.status is Status.GONE or (row.shutdown is not None and row.shutdown <= claim.listed)
    return row.status is not Status.LIVE


def _day_of(claim: Claim) -> date | None:
    return claim.checked or (claim.listed if claim.is_dated else None)


def _new_row(feed: Feed, claim: Claim, name: str, kind: str) -> Model:
    return Model(
        claim.platform, name, kind, confidence=Confidence.REPORTED, source=feed.source, source_as_of=_day_of(claim)
    )


def _kind(name: str) -> str:
    kinds = catalogue().kind_words.items()
    return next((kind for kind, words in kinds if any(word in name.lower() for word in words)), Model.kind)


def _noted(row: Model, feed: Feed, claim: Claim, subject: str, was: str) -> Model:
    """Record a change. A note may speak of the old value, so where there is one the change is told after it."""
    if not was:
        return row
    change = f"{feed.name} gave a new {subject} on {_day_of(claim)}; it was {was}."
    if row.note:
        return replace(row, note=f"{row.note} {change}")
    return replace(row, provenance=f"{row.provenance} {change}".lstrip())


def _not_newer(claim: Claim, known: date) -> str:
    if claim.checked is None:
        return "the feed's record has no date of its own"
    if claim.checked > known:
        return f"the feed's record ({claim.checked}) is older than the bundled data"
    return f"the feed's record ({claim.checked}) is not newer than ours ({known})"
