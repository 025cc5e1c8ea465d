"""The web application that answers in place of every provider."""

import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from hypercorn.typing import ASGIReceiveCallable, ASGISendCallable, HTTPScope, Scope

from registry.wire import bundled_wire
from rewriters.masking.masks import masked_text
from rewriters.verify.placeholders.answering import BAD_REQUEST, NOT_FOUND, TOO_LARGE, answer, refusal
from rewriters.verify.placeholders.reply import Reply, as_json
from rewriters.verify.placeholders.schemas import WORD
from rewriters.verify.tally import Tally
from rewriters.verify.turns import turns
from rewriters.verify.wire import Call, read_call

LARGEST_MEGABYTES = 32
# A base URL of ours has the host that it stands for as its first step.
_HOST_IN_THE_PATH = re.compile(r"/([\w-]+(?:\.[\w-]+)+)(/.*)")
_LONGEST_PATH = 120
_MOST_ANSWERS = 100
_GRPC = "a gRPC call, which verify cannot read. Give the client its REST transport"
_ENDLESS = f"a conversation that verify ended after {_MOST_ANSWERS} replies. It may be waiting for a real answer"


class Provider:
    def __init__(self, tally: Tally) -> None:
        self.hosts: set[str] = set()  # those that a request was addressed to by name, and not by a base URL
        self._tally = tally

    async def __call__(self, scope: Scope, receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
        if scope["type"] == "websocket":
            self._tally.not_judged["a WebSocket, such as the Realtime API's, which verify does not serve"] += 1
            await send({"type": "websocket.close", "code": 1008, "reason": None})
        if scope["type"] != "http":
            return
        headers = {name.decode("latin-1").lower(): value.decode("latin-1") for name, value in scope["headers"]}
        self.hosts.add(headers.get("host", "").lower().partition(":")[0])
        reply = self._reply(scope["method"], _address(scope, headers), headers, await _body(receive))
        fields = [("content-type", reply.content_type), *reply.headers]
        fields += [("content-length", str(len(reply.chunks[0])))] if len(reply.chunks) == 1 else []
        encoded = [(name.encode(), value.encode()) for name, value in fields]
        await send({"type": "http.response.start", "status": reply.status, "headers": encoded, "trailers": False})
        for chunk in reply.chunks:
            await send({"type": "http.response.body", "body": chunk, "more_body": True})
        await send({"type": "http.response.body", "body": b"", "more_body": False})

    def _reply(self, method: str, url: str, headers: Mapping[str, str], data: bytes | None) -> Reply:
        parts = urlsplit(url)
        what = masked_text(f"{method} {parts.netloc}{parts.path}"[:_LONGEST_PATH])
        if data is None:
            return self._not_judged(TOO_LARGE, f"{what}, whose body is over the limit of {LARGEST_MEGABYTES} MB")
        if headers.get("content-type", "").startswith("application/grpc"):
            return self._not_judged(NOT_FOUND, _GRPC)
        if method == "GET" and parts.path.endswith("/models"):  # programs try their key with this
            return as_json({"object": "list", "data": [], "models": [], "has_more": False})
        if parts.path.endswith(bundled_wire().telemetry_paths):
            return as_json({})
        try:
            if method == "POST" and (call := read_call(url, headers, data)):
                if _is_endless(call, data):
                    return self._not_judged(BAD_REQUEST, _ENDLESS)
                return answer(call, self._tally.add(call))
        except RecursionError:
            return self._not_judged(BAD_REQUEST, f"{what}, whose body is nested too deeply")
        return self._not_judged(NOT_FOUND, f"{what}, which verify does not serve")

    def _not_judged(self, status: int, why: str) -> Reply:
        self._tally.not_judged[why] += 1
        return refusal("", status, f"This is {why}.")


def _is_endless(call: Call, data: bytes) -> bool:
    """A long history that the program brought along has none of our replies in it."""
    return WORD.encode() in data and sum(turn.is_an_answer for turn in turns(call.fields)) >= _MOST_ANSWERS


def _address(scope: HTTPScope, headers: Mapping[str, str]) -> str:
    """Where the request would have gone."""
    host, path = headers.get("host", ""), scope["raw_path"].decode("latin-1")
    if named := _HOST_IN_THE_PATH.fullmatch(path):
        host, path = named.groups()
    host = re.sub(r"[^\w.:-]", "", host).removesuffix(":443")
    return f"https://{host}{path}?{scope['query_string'].decode('latin-1')}"


async def _body(receive: ASGIReceiveCallable) -> bytes | None:
    """A body over the limit gives None. Its rest is read and dropped, so that the client can hear the refusal."""
    pieces, size = [], 0
    while (event := await receive())["type"] == "http.request":
        size += len(event["body"])
        pieces += [event["body"]] if size <= LARGEST_MEGABYTES * 2**20 else []
        if not event["more_body"]:
            break
    return b"".join(pieces) if size <= LARGEST_MEGABYTES * 2**20 else None
