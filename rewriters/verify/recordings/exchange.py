"""A recorded request, and its answer."""

from registry.records import record
from rewriters.verify.wire import Call


@record
class Response:
    """What the provider answered at the time."""

    status: int
    text: str  # JSON, or the events of a stream
    seconds: float | None = None


@record
class Exchange:
    call: Call
    response: Response | None = None
