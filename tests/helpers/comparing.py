"""Recordings for `compare`, and a server on loopback whose replies a test chooses."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from registry.replay import bundled_replay
from tests.helpers.command import TODAY, modelbump

CHAT = "https://api.openai.com/v1/chat/completions"
OLD, NEW, GONE = "gpt-4o", "gpt-6-luna", "gpt-4-0613"
KEY = "key-of-the-user-0123456789"


def forget_own_keys(monkeypatch):
    """Whoever runs the tests may have real ones, and a proxy."""
    names = [name for service in bundled_replay().services.values() for name in (*service.keys, *service.regions)]
    for name in (*names, *(one for one in os.environ if one.upper().endswith("_PROXY"))):
        monkeypatch.delenv(name, raising=False)


def asked(prompt="Hello", model=OLD, answer=None, url=CHAT, **fields):
    """A line of a recording."""
    body = {"model": model, "messages": [{"role": "user", "content": prompt}], **fields}
    response = {"response": {"status": 200, "text": json.dumps(answer), "seconds": 1.5}} if answer else {}
    return {"url": url, "body": body, **response}


def record(folder, *lines):
    file = folder / "requests.jsonl"
    file.write_text("".join(json.dumps(one) + "\n" for one in ({"modelbump_recording": 1}, *lines)))
    return file


def said(text="Hi", finish="stop", tokens=(10, 5), **message):
    """A reply of Chat Completions."""
    choice = {"index": 0, "message": {"role": "assistant", "content": text, **message}, "finish_reason": finish}
    return {"choices": [choice], "usage": {"prompt_tokens": tokens[0], "completion_tokens": tokens[1]}}


def failure(status, message="No.", **headers):
    return status, {"error": {"message": message}}, {name.replace("_", "-"): value for name, value in headers.items()}


class ModelServer(ThreadingHTTPServer):
    """`reply` gets a call, and gives a body, or a status with a body and headers, or None to hang up."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls = []
        self.reply = lambda call: said()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def compare(self, folder, *args, code=0):
        flags = [*TODAY, "--base-url", self.url, "--yes"]
        return modelbump(folder, "compare", "requests.jsonl", *flags, *args, code=code)

    def report(self, folder, *args, code=0):
        done = self.compare(folder, "--format", "json", *args, code=code)
        return json.loads(done.out) | {"err": done.err}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        call = SimpleNamespace(path=self.path, headers=self.headers, body=body, model=body.get("model"))
        self.server.calls.append(call)
        if (reply := self.server.reply(call)) is None:
            return
        status, content, headers = reply if isinstance(reply, tuple) else (200, reply, {})
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"content-length": len(data), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        """`calls` is the log."""
