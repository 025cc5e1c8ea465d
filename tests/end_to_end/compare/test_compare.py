"""`compare` as a user runs it: on what the real SDKs sent, in a terminal, and with Ctrl-C."""

import json
import signal
import subprocess
import threading
import time
from pathlib import Path

import pytest

from tests.end_to_end.proof.standin.server import StandIn
from tests.end_to_end.test_terminal import drive
from tests.end_to_end.verify.fenced import PYTHON, verify
from tests.helpers.command import COMMAND, TODAY, modelbump_process
from tests.helpers.comparing import KEY, ModelServer, asked, forget_own_keys, record, said


@pytest.fixture
def server(monkeypatch):
    forget_own_keys(monkeypatch)
    with ModelServer() as server:
        yield server


def arguments(server, *more):
    return ["compare", "requests.jsonl", *TODAY, "--base-url", server.url, *more]


def test_what_the_real_sdks_sent_is_accepted_for_the_new_models(tmp_path, server, monkeypatch):
    program = Path(__file__).with_name("old_models.py")
    recorded = verify(tmp_path, *PYTHON, program, flags=["--record", "requests.jsonl"], code=1)
    assert (recorded["command_status"], recorded["recorded"]) == (0, 8), recorded["said"]
    *lines, bedrock = map(json.loads, (tmp_path / "requests.jsonl").read_text().splitlines()[1:])

    record(tmp_path, *lines)
    with StandIn() as stand_in:  # it has rules of its own, and no Bedrock
        done = modelbump_process(tmp_path, *arguments(stand_in, "--yes", "--format", "json", "--runs", "1"))
    report = json.loads(done.out)
    assert {(one["api"], one["new"]["model"]) for one in report["requests"]} == {
        ("openai.chat", "gpt-6-luna"),
        ("openai.responses", "gpt-6-luna"),
        ("anthropic.messages", "claude-sonnet-5-5"),
        ("gemini.generate", "gemini-3.6-flash"),
    }
    assert all(answer["text"] for one in report["requests"] for answer in one["new"]["answers"])
    assert [one["count"] for one in report["skipped"]] == [1, 1]

    record(tmp_path, bedrock)
    monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", KEY)
    server.reply = lambda call: {"output": {"message": {"content": [{"text": "Hi"}]}}, "stopReason": "end_turn"}
    assert server.report(tmp_path, "--runs", "1")["requests"][0]["verdict"] == "same"
    new, old = server.calls
    assert (new.path, new.headers["authorization"]) == (
        "/model/us.anthropic.claude-sonnet-5-5/converse",
        f"Bearer {KEY}",
    )
    assert "temperature" in old.body["inferenceConfig"] and "temperature" not in new.body["inferenceConfig"]


def test_in_a_terminal_it_asks_and_then_shows_the_answers(tmp_path, server):
    record(tmp_path, asked())
    code, shown = drive(tmp_path, arguments(server), [("Make these calls?", "\n")])
    assert (code, server.calls) == (1, []) and "No model was called." in shown
    code, shown = drive(tmp_path, arguments(server), [("Make these calls?", "y\n"), ("most changed first", "q")])
    assert (code, len(server.calls)) == (0, 6) and "Compared 1 request: 1 same." in shown


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_every_answer_that_was_paid_for(tmp_path, server, number):
    record(tmp_path, asked())
    arrived, signalled = threading.Event(), threading.Event()

    def reply(call):
        if len(server.calls) == 3:
            arrived.set()
            signalled.wait(30)
            time.sleep(0.2)
        return said()

    server.reply = reply
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, *arguments(server, "--yes")], cwd=tmp_path, **pipes) as process:
        assert arrived.wait(30)
        process.send_signal(number)
        signalled.set()
        out, err = process.communicate(timeout=30)
    assert process.returncode == 128 + number and "3 calls were not made" in out and "Run it again" in err
    assert server.report(tmp_path)["calls"] == {"made": 3, "reused": 3, "left": 0}
