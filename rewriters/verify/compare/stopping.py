"""Why a comparison ends before it has made all its calls."""

from enum import StrEnum

from rewriters.verify.compare.planning import Request
from rewriters.verify.compare.sending import Attempt, Kind

LONGEST_WAIT = 300  # seconds


class Cause(StrEnum):
    BUDGET = "budget"
    KEY = "key"
    SERVER = "server"
    RATE_LIMIT = "rate_limit"
    DISK = "disk"
    INTERRUPTED = "interrupted"


class Stop(Exception):
    """Why a run made fewer calls than it had planned. The message may name the server, and repeat its words."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(message)
        self.cause = cause


def stop_for(attempt: Attempt, request: Request, *, is_old: bool) -> Stop | None:
    """A reason to stop, if a call's last attempt shows that further calls would fare no better."""
    kind, said, server = attempt.kind, attempt.message.rstrip("."), request.destination.origin
    if kind is Kind.DENIED:
        variable, wanted = request.destination.variable, request.destination.service.keys[0]
        what = f"the key in {variable}" if variable else f"a call without a key, which belongs in {wanted}"
        return Stop(Cause.KEY, f"{server} refused {what} ({said}).")
    if kind is Kind.UNREACHABLE:
        return Stop(Cause.SERVER, f"Could not reach {server}: {said}.")
    if kind is Kind.LIMITED or (attempt.wait or 0) > LONGEST_WAIT:
        how = f"asks for a wait of {attempt.wait:,.0f} seconds" if attempt.wait else "keeps limiting the rate"
        return Stop(Cause.RATE_LIMIT, f"{server} {how} ({said}).")
    if kind is Kind.MISSING and not is_old:
        return Stop(Cause.SERVER, f"{request.url} is the wrong address, or has no {request.side.shown} ({said}).")
    return None
