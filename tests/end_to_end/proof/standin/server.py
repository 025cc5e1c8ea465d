"""Serves the three APIs on a free loopback port, and keeps what was asked."""

import email
import json
import re
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from tests.end_to_end.proof.standin import anthropic_messages, gemini, openai_media, openai_text
from tests.end_to_end.proof.standin.wire import Refusal, Stream, look_up

_OPENAI = {
    "/v1/chat/completions": openai_text.chat,
    "/v1/responses": openai_text.responses,
    "/v1/images/generations": openai_media.images,
    "/v1/audio/transcriptions": openai_media.transcriptions,
}
_GEMINI = re.compile(
    r"/v1(?:beta1?)?/(?:projects/.+/google/)?models/(?P<model>[^:]+):(?P<method>generateContent|streamGenerateContent)"
)


@dataclass(frozen=True)
class Exchange:
    path: str
    body: dict
    status: int
    refusal: str


class StandIn(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.exchanges = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        path, body = urlsplit(self.path).path, self._body()
        status, message = 200, ""
        try:
            reply = self._route(path, body)
        except Refusal as refusal:
            status, message = refusal.status, str(refusal)
            reply = {"type": "error", "error": {"type": "invalid_request_error", "code": status, "message": message}}
        self.server.exchanges.append(Exchange(path, body, status, message))
        self._send(status, reply)

    def log_message(self, *_):
        """`exchanges` is the log."""

    def _route(self, path, body):
        if path in _OPENAI:
            return _OPENAI[path](body)
        if path in ("/v1/completions", "/v1/complete"):
            return look_up(body.get("model"), {})  # every model of these two has ended
        if path == "/v1/messages":
            return anthropic_messages.messages(body, self.headers["anthropic-version"])
        if match := _GEMINI.fullmatch(path):
            reply = gemini.generate(match["model"], body, streaming=match["method"].startswith("stream"))
            # Google streams one JSON list, unless it is asked for events.
            return reply.events if isinstance(reply, Stream) and "alt=sse" not in self.path else reply
        raise Refusal(f"There is no endpoint {path}", 404)

    def _body(self):
        length = self.headers["content-length"]
        data = self.rfile.read(int(length)) if length else b"".join(iter(self._chunk, b""))
        if self.headers.get_content_maintype() != "multipart":
            return json.loads(data)
        form = email.message_from_bytes(f"Content-Type: {self.headers['content-type']}\r\n\r\n".encode() + data)
        return {part.get_param("name", header="content-disposition"): part.get_payload() for part in form.get_payload()}

    def _chunk(self):
        """.NET's `PostAsJsonAsync` sends its body in chunks."""
        return self.rfile.read(int(self.rfile.readline(), 16) + 2)[:-2]

    def _send(self, status, reply):
        streaming = isinstance(reply, Stream)
        data = ("".join(map(_event, reply.events)) if streaming else json.dumps(reply)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/event-stream" if streaming else "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("X-Should-Retry", "false")
        self.end_headers()
        self.wfile.write(data)


def _event(event):
    if isinstance(event, str):
        return f"data: {event}\n\n"
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"
