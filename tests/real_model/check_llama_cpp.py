"""`compare` against llama.cpp and a small real model. Its name keeps it out of every run but `make test-real-model`.

The server answers to any model's name with the same weights, so a change that is reported here is a false alarm.
"""

import json
import os
import socket
import subprocess
import time
from contextlib import suppress

import httpx2
import pytest

from tests.helpers.command import TODAY, modelbump_process
from tests.helpers.comparing import GONE, asked, forget_own_keys, record

QUESTION = "What is the capital of France? Answer in one word."
ASKS = [{"role": "user", "content": QUESTION}]
SCHEMA = {"type": "object", "properties": {"city": {"enum": ["Paris", "Rome"]}}, "required": ["city"]}
BODIES = {
    "chat/completions": {"model": GONE, "messages": ASKS, "max_tokens": 24, "temperature": 0},
    "responses": {"model": GONE, "input": QUESTION, "max_output_tokens": 24, "temperature": 0},
    "messages": {"model": "claude-3-5-haiku-20241022", "messages": ASKS, "max_tokens": 24, "temperature": 0},
}


@pytest.fixture(scope="module")
def llama():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [os.environ["LLAMA_SERVER"], "-m", os.environ["GGUF"], "--host", "127.0.0.1", "--port", str(port)]
    command += ["--offline", "--no-ui", "-c", "2048", "-np", "1", "-t", "1", "--cache-ram", "0", "--log-disable"]
    with subprocess.Popen(command) as server, httpx2.Client(trust_env=False, timeout=120) as client:
        client.headers["connection"] = "close"  # the server hangs up after a stream, and does not say so
        client.base_url = f"http://127.0.0.1:{port}"
        try:
            deadline = time.monotonic() + 120
            while not _is_ready(client):
                assert server.poll() is None and time.monotonic() < deadline, "llama-server did not start."
                time.sleep(0.2)
            yield client
        finally:
            server.kill()


def _is_ready(client):
    with suppress(httpx2.TransportError):
        return client.get("/health").is_success
    return False


@pytest.fixture
def compare(tmp_path, llama, monkeypatch):
    forget_own_keys(monkeypatch)

    def run(*more):
        flags = [*TODAY, "--base-url", str(llama.base_url), "--yes", *more]
        report = json.loads(modelbump_process(tmp_path, "compare", "requests.jsonl", *flags, "--format", "json").out)
        print(modelbump_process(tmp_path, "compare", "requests.jsonl", *flags).out)
        return report

    return run


def test_one_model_under_two_names_has_not_changed(tmp_path, compare):
    as_json = {"type": "json_schema", "json_schema": {"name": "city", "schema": SCHEMA}}
    record(
        tmp_path,
        asked(QUESTION, max_tokens=24, temperature=0, stream=True),
        asked(QUESTION, max_tokens=40, temperature=0, response_format=as_json),
        asked("Tell me a long story about a lighthouse.", max_tokens=30, temperature=1),
    )
    report = compare()
    verdicts = {one["number"]: one["verdict"] for one in report["requests"]}
    assert verdicts[1] == verdicts[2] == "same" and verdicts[3] in ("varies", "reworded")
    new = report["models"][0]["new"]
    assert (new["errors"], new["valid_json"], new["same_short_answer"]) == (0, 1, 1)
    assert new["input_tokens"] > 10 and new["seconds"] > 0 and new["cut"] > 0
    assert compare()["calls"] == {"made": 0, "reused": 18, "left": 0}


def test_a_recorded_stream_is_the_same_as_the_whole_answer(tmp_path, llama, compare):
    lines = []
    for path, body in BODIES.items():
        reply = llama.post(f"/v1/{path}", json={**body, "stream": True})
        assert "data: " in reply.text
        lines.append({"url": str(reply.url), "body": body, "response": {"status": 200, "text": reply.text}})
    record(tmp_path, *lines)
    requests = compare("--runs", "1")["requests"]
    assert [(one["verdict"], one["baseline"]) for one in requests] == [("same", "recorded")] * 3
    assert all("Paris" in one["new"]["answers"][0]["text"] for one in requests)
