"""Send one request once, and tell what kind of reply came back."""

import math
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from enum import Enum, auto

import httpx2

from registry.records import record
from registry.replay import bundled_replay
from rewriters.masking.masks import MASK, masked_text
from rewriters.options import InputError
from rewriters.verify.compare.answers import objects_in, read_answer
from rewriters.verify.compare.places import values_at
from rewriters.verify.compare.planning import Request
from rewriters.verify.recordings.exchange import Response
from rewriters.verify.shapes import Json, text

TIMEOUT = httpx2.Timeout(600, connect=10)
_LARGEST_REPLY = 16 * 2**20
_LONGEST_MESSAGE = 300
_SHORTEST_KEY = 8  # a local server's may be a word such as "none", which an answer can hold too
_MESSAGES = ("error.message", "message", "error", "detail")
_LOOPBACK = ("all://127.0.0.1", "all://localhost", "all://[::1]")


class Kind(Enum):
    ANSWERED = auto()
    REFUSED = auto()  # this request is at fault, and sending it again would not help
    MISSING = auto()  # the server has no such model or path
    DENIED = auto()  # the key or the account is at fault
    LIMITED = auto()
    FAILED = auto()  # the server is at fault, perhaps only for now
    UNREACHABLE = auto()
    LOST = auto()  # it was sent, and no answer could be read. It may have been billed


@record
class Attempt:
    kind: Kind
    message: str = ""  # what went wrong, with no key
    response: Response | None = None
    wait: float | None = None  # the seconds that the server asked for


def open_client() -> httpx2.Client:
    """It follows no redirect, which could take the key elsewhere. The user's proxy is not asked about loopback."""
    try:
        return httpx2.Client(timeout=TIMEOUT, follow_redirects=False, mounts=dict.fromkeys(_LOOPBACK))
    except (ValueError, ImportError, OSError, httpx2.InvalidURL) as error:
        kind = type(error).__name__  # its message may hold the proxy's password
        raise InputError(f"No model was called: the proxy or certificate variables cannot be used ({kind}).") from None


def send(client: httpx2.Client, request: Request) -> Attempt:
    headers = {**request.headers, **request.destination.key_headers(), "content-type": "application/json"}
    started, data = time.monotonic(), bytearray()
    try:
        with client.stream("POST", request.url, headers=headers, content=request.data) as reply:
            for piece in reply.iter_bytes():
                data += piece
                if len(data) > _LARGEST_REPLY:
                    return Attempt(Kind.LOST, f"The reply is larger than {_LARGEST_REPLY // 2**20} MB.")
    except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError, httpx2.InvalidURL, UnicodeError) as error:
        return Attempt(Kind.UNREACHABLE, _fit_to_show(str(error) or "it does not answer", request))
    except httpx2.TimeoutException:
        return Attempt(Kind.LOST, f"No reply came in {TIMEOUT.read:g} seconds.")
    except httpx2.HTTPError as error:
        return Attempt(Kind.LOST, _fit_to_show(f"The connection broke: {error}", request))
    seconds = round(time.monotonic() - started, 4)
    response = Response(reply.status_code, _without_key(data.decode(errors="replace"), request), seconds)
    if response.status != 200:
        return _failure(response, reply.headers, request)
    if read_answer(request.destination.api, response):
        return Attempt(Kind.ANSWERED, response=response)
    said = _message(next(objects_in(response.text), {}))
    return Attempt(Kind.LOST, _fit_to_show(f"The reply is not an answer of {request.destination.api}. {said}", request))


def _failure(response: Response, headers: Mapping[str, str], request: Request) -> Attempt:
    replay, status, body = bundled_replay(), response.status, next(objects_in(response.text), {})
    if status == 401 or any(sign in response.text for sign in replay.bad_key_signs):
        return Attempt(Kind.DENIED, f"HTTP {status}")  # a provider's own words repeat a part of the key
    message = _fit_to_show(f"HTTP {status}: {_message(body)}".removesuffix(": "), request)
    if status in (402, 403, 407) or any(sign in response.text for sign in replay.no_credit_signs):
        return Attempt(Kind.DENIED, message)
    if status in (404, 405) or 300 <= status < 400:
        return Attempt(Kind.MISSING, message)
    if status in (408, 429) or status >= 500:
        return Attempt(Kind.LIMITED if status == 429 else Kind.FAILED, message, wait=_asked_wait(headers, body))
    return Attempt(Kind.REFUSED, message)


def _message(body: Json) -> str:
    return next((said for place in _MESSAGES for one in values_at(body, place) if (said := text(one))), "")


def _asked_wait(headers: Mapping[str, str], body: Json) -> float | None:
    in_the_body = [text(one).removesuffix("s") for one in values_at(body, bundled_replay().retry_delay)]
    given = [
        (headers.get("retry-after-ms", ""), 1000),
        *((one, 1) for one in (headers.get("retry-after", ""), *in_the_body)),
    ]
    for written, parts_a_second in given:
        with suppress(ValueError):
            if not math.isnan(seconds := float(written) / parts_a_second):
                return max(seconds, 0)
    with suppress(ValueError, OverflowError):
        return max(parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time(), 0)
    return None


def _without_key(content: str, request: Request) -> str:
    key = request.destination.key
    return content.replace(key, MASK) if len(key) >= _SHORTEST_KEY else content


def _fit_to_show(message: str, request: Request) -> str:
    return masked_text(" ".join(_without_key(message, request).split())[:_LONGEST_MESSAGE])
