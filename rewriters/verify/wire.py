"""One request to a provider, read from its address and its body. No credential is kept."""

import json
import re
from collections.abc import Mapping
from email.parser import BytesParser
from email.policy import HTTP
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from registry.records import record
from registry.wire import Endpoint, bundled_wire
from rewriters.verify.shapes import Json, text

_DEPLOYMENT = re.compile(r"/(?:deployments|engines)/([^/]+)/")
_LOCATION = re.compile(r"/locations/([^/]+)/")
_IN_PLACE_OF_A_FILE = "(a file)"


@record
class Call:
    url: str
    headers: Mapping[str, str]
    body: Json | None  # None when it is neither a JSON object nor a form
    endpoint: Endpoint
    model: str  # empty when it names none
    is_stream: bool = False
    is_retry: bool = False

    @property
    def api(self) -> str:
        return self.endpoint.api

    @property
    def fields(self) -> Json:
        return self.body or {}

    @property
    def location(self) -> str:
        """The Vertex AI location in its address."""
        return match[1] if (match := _LOCATION.search(self.url)) else ""


def read_call(url: str, headers: Mapping[str, str], data: bytes) -> Call | None:
    """Read a POST request. It gives None if the address is none of the endpoints that take a model."""
    wire, parts = bundled_wire(), urlsplit(url)
    path = unquote(parts.path).rstrip("/")
    found = next(((one, match) for one in wire.endpoints if (match := re.search(one.path, path))), None)
    if found is None:
        return None
    endpoint, told = found[0], found[1].groupdict()
    headers = {name.lower(): value for name, value in headers.items()}
    body = _body(data, headers.get("content-type", ""))
    fields, deployment = body or {}, _DEPLOYMENT.search(path)
    named = told.get("model") or (deployment[1] if deployment else text(fields.get("model")))
    query = urlencode([pair for pair in parse_qsl(parts.query) if pair[0] in wire.kept_query])
    return Call(
        url=parts._replace(netloc=parts.netloc.rpartition("@")[2], query=query, fragment="").geturl(),
        headers={name: headers[name] for name in wire.kept_headers if name in headers},
        body=body,
        endpoint=endpoint,
        model=named or endpoint.default_model,
        is_stream=bool(told.get("stream")) or fields.get("stream") is True,
        is_retry=headers.get(wire.retry_header, "0") != "0",
    )


def _body(data: bytes, content_type: str) -> Json | None:
    if content_type.startswith("multipart/form-data"):
        return _form(data, content_type)
    try:
        body = json.loads(data)
    except (ValueError, RecursionError):
        return None
    return body if isinstance(body, dict) else None


def _form(data: bytes, content_type: str) -> Json:
    message = BytesParser(policy=HTTP).parsebytes(f"Content-Type: {content_type}\r\n\r\n".encode() + data)
    fields = {}
    for part in message.iter_parts():
        name = text(part.get_param("name", header="content-disposition")).removesuffix("[]")
        value, is_a_file = part.get_payload(decode=True), part.get_filename() is not None
        fields[name] = (
            value.decode(errors="replace") if isinstance(value, bytes) and not is_a_file else _IN_PLACE_OF_A_FILE
        )
    return {name: int(value) if value.isdecimal() and name == "n" else value for name, value in fields.items()}
