"""Find the requests to models in a parsed recording: ours, a VCR cassette, HAR, or a batch in JSON Lines."""

import base64
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from registry.wire import bundled_wire
from rewriters.options import InputError
from rewriters.verify.recordings.exchange import Exchange, Response
from rewriters.verify.recordings.writing import VERSION, VERSION_KEY
from rewriters.verify.shapes import Json, field, table, tables, text
from rewriters.verify.wire import Call, read_call

_KINDS = "a recording from `modelbump verify --record`, a VCR cassette, HAR, or a batch in JSON Lines"
_GZIP = b"\x1f\x8b"
_ANY_HEADER = zlib.MAX_WBITS | 32
_LARGEST_BODY = 100 * 2**20


class NotARecordingError(InputError):
    pass


def exchanges_in(documents: list[Any], file: Path) -> Iterator[Exchange | None]:
    """It gives None for each request that is not to a model. Raises InputError."""
    documents = documents[0] if isinstance(documents[0], list) and documents[0] else documents  # as `jq -s` joins lines
    first = table(documents[0])
    if VERSION_KEY in first:
        if first[VERSION_KEY] != VERSION:
            raise InputError(f"{file} is not in version {VERSION} of the format. It may need a later ModelBump.")
        return map(_ours, (one for one in tables(documents) if VERSION_KEY not in one))
    if "interactions" in first or "http_interactions" in first:
        return map(_interaction, tables(first.get("interactions") or first.get("http_interactions")))
    if "entries" in table(first.get("log")):
        return map(_entry, tables(first["log"]["entries"]))
    if "custom_id" in first:
        return _batch(tables(documents))
    raise NotARecordingError(f"{file} is not {_KINDS}.")


def _exchange(url: object, headers: Json, data: bytes, response: Response | None) -> Exchange | None:
    values = {str(name): str(one[0] if isinstance(one, list) and one else one) for name, one in headers.items()}
    call = read_call(text(url), values, data)
    return Exchange(call, response) if call and _is_to_a_model(call) else None


def _is_to_a_model(call: Call) -> bool:
    """Mail and chat services also have paths such as /messages. A batch's lines name no host."""
    host = urlsplit(call.url).hostname
    return bool(call.model) or not host or bundled_wire().is_a_provider(host)


def _response(status: object, data: bytes, seconds: object = None) -> Response | None:
    if type(status) is not int or not data:
        return None
    return Response(status, data.decode(errors="replace"), seconds if isinstance(seconds, int | float) else None)


def _ours(line: Json) -> Exchange | None:
    told = table(line.get("response"))
    response = _response(told.get("status"), _bytes(told.get("text")), told.get("seconds"))
    return _exchange(line.get("url"), table(line.get("headers")), json.dumps(line.get("body")).encode(), response)


def _interaction(interaction: Json) -> Exchange | None:
    """As vcrpy, Ruby's VCR and go-vcr write it."""
    request, reply = table(interaction.get("request")), table(interaction.get("response"))
    if text(request.get("method")).upper() != "POST":
        return None
    status = table(reply.get("status")).get("code") or reply.get("status_code") or reply.get("code")
    response = _response(status, _bytes(reply.get("body") or reply.get("content")))
    url, body = request.get("uri") or request.get("url"), request.get("body")
    # vcrpy keeps what aiohttp was given as `json=`, and not its text.
    is_parsed = isinstance(body, dict) and not body.keys() & {"string", "base64_string"}
    data = json.dumps(body, default=str).encode() if is_parsed else _bytes(body)
    return _exchange(url, table(request.get("headers")), data, response)


def _entry(entry: Json) -> Exchange | None:
    request, reply = table(entry.get("request")), table(entry.get("response"))
    if text(request.get("method")).upper() != "POST":
        return None
    content, milliseconds = table(reply.get("content")), entry.get("time")
    body = {"base64_string": content.get("text")} if content.get("encoding") == "base64" else content.get("text")
    seconds = milliseconds / 1000 if isinstance(milliseconds, int | float) and milliseconds > 0 else None
    headers = {text(one.get("name")): one.get("value") for one in tables(request.get("headers"))}
    data = _bytes(field(request, "postData", "text"))
    return _exchange(request.get("url"), headers, data, _response(reply.get("status"), _bytes(body), seconds))


def _batch(lines: list[Json]) -> Iterator[Exchange | None]:
    """OpenAI's lines have a `body`, and Anthropic's have `params`. A batch's results may follow in the same file."""
    results = {text(one.get("custom_id")): table(one["response"]) for one in lines if "response" in one}
    for line in lines:
        result = results.get(text(line.get("custom_id")), {})
        response = _response(result.get("status_code"), json.dumps(result.get("body")).encode())
        if "body" in line:
            yield _exchange(line.get("url"), {}, json.dumps(line["body"]).encode(), response)
        elif "params" in line:
            yield _exchange("/v1/messages", {}, json.dumps(line["params"]).encode(), None)


def _bytes(body: object) -> bytes:
    """A body as a cassette holds it: text or bytes, perhaps in a table, perhaps compressed."""
    if encoded := text(table(body).get("base64_string")):
        body = base64.b64decode(encoded)
    elif isinstance(body, dict):
        body = body.get("string")
    data = body if isinstance(body, bytes) else text(body).encode(errors="replace")
    return zlib.decompressobj(_ANY_HEADER).decompress(data, _LARGEST_BODY) if data.startswith(_GZIP) else data
