"""One model on one platform, and how urgent it is on a given day."""

from datetime import date
from enum import StrEnum

from registry.records import record


class Severity(StrEnum):
    """Listed most urgent first."""

    RETIRED = "retired"
    RETIRING_SOON = "retiring_soon"
    DEPRECATED = "deprecated"
    ACTIVE = "active"
    UNKNOWN = "unknown"

    @property
    def rank(self) -> int:
        return _RANKS[self]

    @property
    def needs_fix(self) -> bool:
        return self not in (Severity.ACTIVE, Severity.UNKNOWN)


_RANKS = {severity: rank for rank, severity in enumerate(Severity)}


class Confidence(StrEnum):
    """Listed most certain first."""

    CONFIRMED = "confirmed"  # by the provider
    REPORTED = "reported"  # by a third party
    INFERRED = "inferred"


class Status(StrEnum):
    LIVE = "live"
    EXPIRES = "expires"  # dated on launch day, which is not yet a notice
    ANNOUNCED = "announced"
    GONE = "gone"  # shut down on a day that nobody recorded


@record
class Calendar:
    """The day that severity is judged on, and how near counts as soon."""

    today: date
    soon_days: int = 90


@record
class Model:
    """A row of `data/models/PLATFORM.csv`. Its lists use `|`, an empty cell is unknown, and `flags` has switches."""

    platform: str
    id: str
    kind: str = "chat"
    status: Status = Status.LIVE
    aliases: tuple[str, ...] = ()  # other names that end on the same day
    announced: date | None = None
    shutdown: date | None = None  # Bedrock's is for the main US regions
    shutdown_is_earliest: bool = False  # the day may slip
    still_answers: bool = False  # after the shutdown, the platform serves another model under this ID
    successors: tuple[str, ...] = ()  # in published order; they may themselves be retired
    successor_confidence: Confidence = Confidence.CONFIRMED
    successor_needs_port: bool = False  # a swap is not enough: the call itself has to change
    realtime_only: bool = False
    note: str = ""  # for whoever moves off this model
    provenance: str = ""  # how the row was put together, which is of no use in a fix
    input_price: float | None = None  # US dollars per million tokens
    output_price: float | None = None
    context_tokens: int | None = None
    max_output_tokens: int | None = None
    embedding_dims: int | None = None
    confidence: Confidence = Confidence.CONFIRMED  # for the ID and its date
    source: str | None = None
    source_as_of: date | None = None

    @property
    def api(self) -> str:
        """Models with the same value here can answer the same call."""
        return "realtime" if self.realtime_only else self.kind

    @property
    def remarks(self) -> str:
        """The note and the provenance, for a reader who has looked the row up."""
        return f"{self.note} {self.provenance}".strip()

    def days_left(self, today: date) -> int | None:
        """Negative once the shutdown has passed."""
        return (self.shutdown - today).days if self.shutdown else None

    def severity(self, calendar: Calendar) -> Severity:
        days = self.days_left(calendar.today)
        if self.status is Status.GONE or (days is not None and days <= 0):
            return Severity.RETIRED
        if days is not None and days <= calendar.soon_days:
            return Severity.RETIRING_SOON
        return Severity.DEPRECATED if self.status is Status.ANNOUNCED else Severity.ACTIVE
