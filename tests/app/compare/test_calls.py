"""What `compare` sends, what it spends, and how a run ends."""

import json
import socket
import time
from dataclasses import replace
from email.utils import formatdate

import pytest

from registry.replay import bundled_replay
from tests.helpers.command import TODAY, modelbump
from tests.helpers.comparing import GONE, KEY, NEW, OLD, ModelServer, asked, failure, record, said


def in_turn(*replies):
    """These, and then plain answers."""
    left = iter(replies)
    return lambda call: next(left, said())


def test_both_models_get_each_distinct_request_once_a_run(tmp_path, server):
    record(tmp_path, asked(max_tokens=50), asked(max_tokens=50, stream=True, stream_options={"include_usage": True}))
    report = server.report(tmp_path, "--runs", "2")
    messages = asked()["body"]["messages"]
    old = {"model": OLD, "messages": messages, "max_tokens": 50}
    new = {"model": NEW, "messages": messages, "max_completion_tokens": 50, "reasoning_effort": "none"}
    assert [call.body for call in server.calls] == [new, old, new, old]
    assert [(one["count"], one["verdict"]) for one in report["requests"]] == [(2, "same")]
    assert report["spent"] == pytest.approx(2 * (10 * 2.5 + 5 * 10 + 10 * 0.1 + 5 * 0.5) / 1e6)
    assert "4 calls for 1 request and 2 runs" in report["err"]


def test_with_no_terminal_and_no_yes_it_shows_the_cost_and_calls_nothing(tmp_path, server):
    file = record(tmp_path, asked(max_tokens=100))
    done = modelbump(tmp_path, "compare", file, *TODAY, "--base-url", server.url, code=2)
    assert "6 calls for 1 request and 3 runs: about $0.0033, and at most $0.0117." in done.err
    assert "No model was called" in done.err and "--yes" in done.err
    assert (server.calls, list(tmp_path.iterdir())) == ([], [file])


@pytest.mark.parametrize("ending", ["", "/", "/v1", "/v1/"])
def test_the_base_url_may_lack_its_version_and_needs_no_key(tmp_path, server, ending):
    record(tmp_path, asked())
    server.compare(tmp_path, "--base-url", server.url + ending)
    assert {(call.path, call.headers["authorization"]) for call in server.calls} == {("/v1/chat/completions", None)}


def test_the_key_goes_to_the_address_on_record_and_never_to_the_recorded_one(tmp_path, server, monkeypatch):
    services = bundled_replay().services
    monkeypatch.setitem(services, "openai", replace(services["openai"], address=server.url))
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ModelServer() as recorded_host:
        monkeypatch.setenv("OPENAI_BASE_URL", recorded_host.url)
        file = record(tmp_path, asked(url=f"{recorded_host.url}/v1/chat/completions"))
        modelbump(tmp_path, "compare", file, *TODAY, "--yes")
    assert recorded_host.calls == []
    assert [call.headers["authorization"] for call in server.calls] == [f"Bearer {KEY}"] * 6


def test_a_redirect_is_not_followed(tmp_path, server):
    record(tmp_path, asked())
    with ModelServer() as elsewhere:
        server.reply = lambda call: failure(307, location=f"{elsewhere.url}/v1/chat/completions")
        assert "is the wrong address" in server.compare(tmp_path, code=1).err
    assert (len(server.calls), elsewhere.calls) == (1, [])


def test_a_key_that_the_server_repeats_is_neither_shown_nor_stored(tmp_path, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    record(tmp_path, asked())
    server.reply = in_turn(said(f"You sent {KEY}"), failure(400, f"Bad {KEY}"))
    report = server.report(tmp_path)
    assert "You sent ***" in str(report) and "Bad ***" in str(report)
    assert KEY not in str(report) + (tmp_path / "requests.jsonl.answers.jsonl").read_text()


def test_a_missing_key_is_named_after_the_cost(tmp_path):
    done = modelbump(tmp_path, "compare", record(tmp_path, asked()), *TODAY, code=2)
    assert "6 calls" in done.err and "Set OPENAI_API_KEY" in done.err


def test_no_call_starts_that_could_pass_the_budget_and_a_rerun_goes_on(tmp_path, server):
    record(tmp_path, *(asked(f"Question {n}", max_tokens=1000) for n in range(3)))
    server.reply = lambda call: said(tokens=(1000, 1000))  # $0.0125 on the old model, and $0.0006 on the new
    report = server.report(tmp_path, "--budget", "0.03", code=1)
    assert (report["stopped"]["cause"], [call.model for call in server.calls].count(OLD)) == ("budget", 2)
    assert report["spent"] <= 0.03 and "larger --budget" in report["err"]
    again = server.report(tmp_path)
    assert again["calls"] == {"made": 18 - report["calls"]["made"], "reused": report["calls"]["made"], "left": 0}
    assert len(server.calls) == 18


def test_one_request_that_is_too_dear_does_not_hold_back_the_others(tmp_path, server):
    record(tmp_path, asked("Long", max_tokens=16000), asked("Short", max_tokens=10))
    report = server.report(tmp_path, "--budget", "0.005", code=1)
    assert [one["number"] for one in report["requests"]] == [2]
    assert report["calls"] == {"made": 6, "reused": 0, "left": 6}


def test_a_reply_that_counts_no_tokens_is_taken_to_cost_the_most(tmp_path, server):
    record(tmp_path, asked(model=GONE, max_tokens=1000))
    server.reply = lambda call: {"choices": said()["choices"]}
    assert server.report(tmp_path, "--budget", "0.05", code=1)["calls"]["made"] == 1


def test_a_model_with_no_price_is_called_at_another_server_and_said_to_be_outside_the_budget(tmp_path, server):
    record(tmp_path, asked(model="small"))
    report = server.report(tmp_path, "--to", "small=large", "--budget", "0", "--runs", "1")
    assert [call.body for call in server.calls] == [asked(model=name)["body"] for name in ("large", "small")]
    assert "large has no price on record" in report["err"] and report["models"][0]["new"]["dollars_a_call"] is None


def test_the_settings_targets_hold_and_a_flag_wins(tmp_path, server):
    record(tmp_path, asked())
    (tmp_path / "pyproject.toml").write_text('[tool.modelbump.targets]\n"gpt-4o" = "gpt-6-sol"\n')
    assert server.report(tmp_path)["models"][0]["new"]["model"] == "gpt-6-sol"
    assert server.report(tmp_path, "--to", "gpt-4o=gpt-5.6-luna")["models"][0]["new"]["model"] == "gpt-5.6-luna"


@pytest.mark.parametrize(
    "limit",
    [
        lambda: failure(429, retry_after="0.4"),
        lambda: failure(429, retry_after_ms="400"),
        lambda: failure(503, retry_after=formatdate(time.time() + 2, usegmt=True)),
        lambda: (429, {"error": {"details": [{"retryDelay": "0.4s"}]}}, {}),
    ],
    ids=["seconds", "milliseconds", "a date", "in the body"],
)
def test_it_waits_as_long_as_it_is_asked_to(tmp_path, server, limit):
    record(tmp_path, asked())
    times = []
    server.reply = lambda call: times.append(time.monotonic()) or (limit() if len(times) == 1 else said())
    assert server.report(tmp_path, "--runs", "1")["models"][0]["new"]["errors"] == 0
    assert len(times) == 3 and times[1] - times[0] >= 0.4


def test_passing_failures_are_tried_again(tmp_path, server):
    record(tmp_path, asked())
    server.reply = in_turn(failure(500), failure(529), None, failure(429, retry_after="soon"))
    assert server.report(tmp_path)["requests"][0]["verdict"] == "same"


@pytest.mark.parametrize(
    ("reply", "calls", "cause", "words"),
    [
        (failure(401, "Incorrect: key-of-***6789"), 1, "key", "refused the key in OPENAI_API_KEY (HTTP 401)."),
        (failure(400, "API_KEY_INVALID"), 1, "key", "refused the key"),
        (failure(429, "insufficient_quota"), 1, "key", "insufficient_quota"),
        (failure(429), 7, "rate_limit", "keeps limiting the rate"),
        (failure(429, retry_after="86400"), 1, "rate_limit", "a wait of 86,400 seconds"),
        (failure(404), 1, "server", "has no gpt-6-luna"),
        (failure(502), 12, "server", "failed 3 calls in a row"),
        (b"<html>Sign in</html>", 6, "server", "not an answer of openai.chat"),
    ],
)
def test_a_run_that_cannot_succeed_ends_early(tmp_path, server, monkeypatch, reply, calls, cause, words):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    record(tmp_path, *(asked(str(n), max_tokens=9) for n in range(20)))
    server.reply = lambda call: reply
    report = server.report(tmp_path, code=1)
    assert (len(server.calls), report["stopped"]["cause"], report["requests"]) == (calls, cause, [])
    assert words in report["err"]


def test_a_dead_server_is_named(tmp_path, server):
    record(tmp_path, asked())
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert f"Could not reach {address}" in server.compare(tmp_path, "--base-url", address, code=1).err


def test_an_old_model_that_the_server_lacks_falls_back_on_the_recording(tmp_path, server):
    record(tmp_path, asked(answer=said("Yes")), asked("Other"))
    server.reply = lambda call: failure(404) if call.model == OLD else said("Yes")
    report = server.report(tmp_path)
    assert [call.model for call in server.calls].count(OLD) == 1
    assert [(one["verdict"], one["baseline"]) for one in report["requests"]] == [
        ("unpaired", None),
        ("same", "recorded"),
    ]


def test_an_error_is_measured_and_is_asked_again_next_time(tmp_path, server):
    record(tmp_path, asked())
    server.reply = lambda call: failure(400, "Too long") if call.model == NEW else said()
    assert "gpt-6-luna, 3 calls: HTTP 400: Too long" in server.compare(tmp_path, code=1).out
    server.reply = lambda call: said()
    assert server.report(tmp_path)["calls"] == {"made": 3, "reused": 3, "left": 0}


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["--budget", "-1"], "not an amount"),
        (["--budget", "nan"], "not an amount"),
        (["--runs", "0"], "--runs"),
        (["--base-url", "localhost:8080"], "needs an address"),
        (["--base-url", "http://127.0.0.1:port"], "needs an address"),
        (["--base-url", "http://me:hunter2@127.0.0.1"], "takes no password"),
        (["--to", f"{OLD}={GONE}"], "is retired"),
        (["--pr-body", "missing.md"], "is not a file"),
        (["--output", "requests.jsonl"], "a file of their own"),
        (["--output", "no/such/folder.txt"], "can be written"),
    ],
)
def test_bad_flags_stop_it_before_any_call(tmp_path, server, args, words):
    record(tmp_path, asked())
    said = server.compare(tmp_path, *args, code=2).err
    assert words in said and "hunter2" not in said and server.calls == []


@pytest.mark.parametrize(
    ("content", "words"),
    [(None, "Could not read"), ("{", "not valid JSON"), (json.dumps({"modelbump_recording": 1}), "holds no request")],
)
def test_a_bad_recording_is_explained(tmp_path, server, content, words):
    if content:
        (tmp_path / "requests.jsonl").write_text(content)
    assert words in server.compare(tmp_path, code=2).err
