"""Read recorded requests: ours, a VCR cassette, HAR, or a batch in JSON Lines."""

import base64
import binascii
import json
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from registry.records import record
from registry.user_files.decoding import decode
from rewriters.options import InputError
from rewriters.verify.recording import VERSION, VERSION_KEY
from rewriters.verify.shapes import Json, field, table, tables, text
from rewriters.verify.wire import Call, read_call

LARGEST_MEGABYTES = 100
_LARGEST = LARGEST_MEGABYTES * 2**20
_JSON_SUFFIXES = (".json", ".jsonl", ".har")
_SUFFIXES = (".yaml", ".yml", *_JSON_SUFFIXES)
_KINDS = "a recording from `modelbump verify --record`, a VCR cassette, HAR, or a batch in JSON Lines"
_GZIP = b"\x1f\x8b"
_ANY_HEADER = zlib.MAX_WBITS | 32
_YAML_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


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


class NotARecordingError(InputError):
    pass


def read_recordings(path: Path) -> list[Exchange]:
    """The requests to models in a file, or in the recordings under a folder. Raises InputError."""
    if not path.is_dir():
        return _read(path)
    found: list[Exchange] = []
    for file in sorted(one for one in path.rglob("*") if one.suffix.lower() in _SUFFIXES and one.is_file()):
        try:
            found += _read(file)
        except NotARecordingError:
            continue
    return found


def _read(file: Path) -> list[Exchange]:
    try:
        with file.open("rb") as stream:
            data = stream.read(_LARGEST + 1)
    except OSError as error:
        raise InputError(f"Could not read {file}: {error.strerror}.") from None
    if len(data) > _LARGEST:
        raise InputError(f"{file} is larger than {LARGEST_MEGABYTES} MB, the limit for a recording. Split it.")
    try:
        found = _exchanges(_documents(decode(data).text.lstrip("\ufeff"), file), file)
        return _without_retries([one for one in found if one])
    except RecursionError:
        raise InputError(f"{file} is nested too deeply to be a recording.") from None
    except (binascii.Error, zlib.error, ValueError) as error:
        raise InputError(f"{file} has a request or a reply that cannot be decoded: {error}.") from None


def _documents(content: str, file: Path) -> list[Any]:
    """The one document of a JSON or YAML file, or one for each line of JSON Lines."""
    is_named_json = file.suffix.lower() in _JSON_SUFFIXES and bool(content.strip())
    if not is_named_json and not content.lstrip().startswith(("{", "[")):
        try:
            return [yaml.load(content, _YAML_LOADER)]
        except yaml.YAMLError as error:
            raise InputError(f"{file} is not valid YAML: {' '.join(str(error).split())}") from None
    decoder, documents, at = json.JSONDecoder(), [], 0
    try:
        while (at := _after_space(content, at)) < len(content):
            document, at = decoder.raw_decode(content, at)
            documents.append(document)
    except json.JSONDecodeError as error:
        raise InputError(f"{file}:{error.lineno}: this is not valid JSON: {error.msg}.") from None
    return documents


def _after_space(content: str, at: int) -> int:
    while at < len(content) and (content[at].isspace() or content[at] == "\ufeff"):
        at += 1
    return at


def _exchanges(documents: list[Any], file: Path) -> Iterator[Exchange | None]:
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
    return Exchange(call, response) if call else None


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
    url = request.get("uri") or request.get("url")
    return _exchange(url, table(request.get("headers")), _bytes(request.get("body")), response)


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
    return zlib.decompressobj(_ANY_HEADER).decompress(data, _LARGEST) if data.startswith(_GZIP) else data


def _without_retries(exchanges: list[Exchange]) -> list[Exchange]:
    """A request that was sent again counts once, with its last answer."""
    kept: list[Exchange] = []
    for one in exchanges:
        if one.call.is_retry and kept and kept[-1].call.body == one.call.body:
            kept.pop()
        kept.append(replace(one, call=replace(one.call, is_retry=False)))
    return kept
