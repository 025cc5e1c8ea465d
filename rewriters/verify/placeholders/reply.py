"""An HTTP reply, and the ways in which providers frame a stream."""

import base64
import json
import struct
import zlib
from collections.abc import Iterable

from registry.records import record
from rewriters.verify.shapes import Json

# A white image of one pixel.
PNG = base64.b64decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4//8/AAX+Av4N70a4AAAAAElFTkSuQmCC")
PNG_AS_TEXT = base64.b64encode(PNG).decode()
_STRING_HEADER = 7
_FRAME_OVERHEAD = 16


@record
class Reply:
    chunks: tuple[bytes, ...]
    content_type: str = "application/json"
    status: int = 200
    headers: tuple[tuple[str, str], ...] = ()


def as_json(value: object, status: int = 200) -> Reply:
    return Reply((json.dumps(value).encode(),), status=status)


def as_data_lines(events: Iterable[Json], last: str = "") -> Reply:
    lines = [*map(json.dumps, events), *filter(None, [last])]
    return Reply(tuple(f"data: {line}\n\n".encode() for line in lines), "text/event-stream")


def as_named_events(events: Iterable[Json]) -> Reply:
    chunks = (f"event: {one['type']}\ndata: {json.dumps(one)}\n\n".encode() for one in events)
    return Reply(tuple(chunks), "text/event-stream")


def as_frames(events: Iterable[tuple[str, Json]]) -> Reply:
    """AWS's binary event stream."""
    return Reply(tuple(_frame(name, one) for name, one in events), "application/vnd.amazon.eventstream")


def _frame(name: str, event: Json) -> bytes:
    fields = {":event-type": name, ":content-type": "application/json", ":message-type": "event"}
    headers = b"".join(
        bytes([len(key)]) + key.encode() + struct.pack(">BH", _STRING_HEADER, len(value)) + value.encode()
        for key, value in fields.items()
    )
    payload = json.dumps(event).encode()
    prelude = struct.pack(">II", len(headers) + len(payload) + _FRAME_OVERHEAD, len(headers))
    message = prelude + struct.pack(">I", zlib.crc32(prelude)) + headers + payload
    return message + struct.pack(">I", zlib.crc32(message))
