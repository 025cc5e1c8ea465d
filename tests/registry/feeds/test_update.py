"""`registry update` against a loopback server, and the store that it leaves."""

import gzip
import json
import socket
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest

from modelbump_tui.config.model_data import store_path
from registry.feeds import download
from registry.load import bundled_registry
from tests.helpers.feeds import announcement, entries, entry, price_row, reply

DAY = bundled_registry().as_of + timedelta(days=40)
END = str(DAY + timedelta(days=10))
FEEDS = {
    "/deprecations-info": [announcement("gpt-70", END, ["gpt-80"], seen=str(DAY))],
    "/modeldeprecations-dev": entries(entry("gpt-71", seen=str(DAY), shutdown_on=END), as_of=str(DAY)),
    "/litellm": {"gpt-72": price_row(deprecation_date=END), "gpt-80": price_row(input_cost_per_token=1e-6)},
}
GOOD = json.dumps(FEEDS["/deprecations-info"]).encode()


@pytest.fixture
def update(cli, server):
    server.routes |= {path: reply(document) for path, document in FEEDS.items()}
    return lambda *args, code=0: cli("registry", "update", *args, code=code, today=DAY)


def shutdowns(cli):
    answers = cli("check", "gpt-70", "gpt-71", "gpt-72", "--format", "json", today=DAY).json()["models"]
    return [answer["shutdown"] for answer in answers]


def test_all_three_feeds_are_read_and_the_changes_are_told_once(update, cli):
    assert "40 days old" in cli("registry", "status", today=DAY).err
    assert f"gpt-70 (openai): shutdown {END}; successor gpt-80" in update().out
    assert shutdowns(cli) == [END] * 3
    assert "No model changed" in update().out
    status = cli("registry", "status", "--format", "json", today=DAY).json()
    assert (status["is_stale"], [feed["as_of"] for feed in status["feeds"]]) == (False, [str(DAY)] * 3)


def test_feeds_that_are_built_daily_from_old_records_leave_the_data_stale(update, cli, server):
    seen = str(DAY - timedelta(days=35))
    server.routes["/deprecations-info"] = reply([announcement("gpt-70", END, seen=seen)])
    server.routes["/modeldeprecations-dev"] = reply(entries(entry("gpt-71", seen=seen), as_of=str(DAY)))
    assert "still 35 days old" in update().err
    status = cli("registry", "status", "--format", "json", today=DAY).json()
    assert (status["is_stale"], [feed["verified_on"] for feed in status["feeds"]]) == (True, [seen, seen, None])


def test_a_store_of_format_1_that_is_dated_by_a_build_opens_with_the_age_of_its_records(cli):
    seen = str(DAY - timedelta(days=35))
    claim = {"platform": "openai", "id": "gpt-71", "listed": str(DAY), "checked": seen}
    claim |= {"status": "announced", "shutdown": END}
    feeds = {"modeldeprecations-dev": {"as_of": str(DAY), "read_on": str(DAY), "claims": [claim]}}
    store_path().parent.mkdir(parents=True, exist_ok=True)
    store_path().write_text(json.dumps({"version": 1, "feeds": feeds}))
    status = cli("registry", "status", "--format", "json", today=DAY).json()
    assert (status["registry_as_of"], status["warnings"], shutdowns(cli)) == (seen, [], [None, END, None])


@pytest.mark.parametrize("path", FEEDS)
@pytest.mark.parametrize("from_file", [False, True])
def test_one_feed_is_recognised_by_its_shape(update, cli, server, saved, path, from_file):
    server.routes["/mirror"] = server.routes[path]
    update("--from", saved(FEEDS[path]) if from_file else f"{server.url}/mirror")
    assert shutdowns(cli) == [END if other == path else None for other in FEEDS]


@pytest.mark.parametrize(
    "data",
    [gzip.compress(GOOD), b"\xef\xbb\xbf" + GOOD, GOOD.decode().encode("utf-16")],
    # Named, as gzip stamps the time into its bytes and parallel workers must agree on every test's ID.
    ids=["gzip", "bom", "utf-16"],
)
def test_a_compressed_or_resaved_copy_is_read(update, server, data):
    server.routes |= {"/moved": reply(b"", 302, Location="/mirror"), "/mirror": reply(data)}
    assert "gpt-70" in update("--from", f"{server.url}/moved").out


def test_an_undated_copy_does_not_make_the_data_fresh(update, cli, saved):
    assert "still 40 days old" in update("--from", saved(FEEDS["/litellm"])).err
    assert cli("registry", "status", "--format", "json", today=DAY).json()["is_stale"]


def test_a_conflict_is_shown(update, saved):
    out = update("--from", saved([announcement("gpt-4", "2030-01-01", seen="2025-01-01")])).out
    assert "gpt-4 (openai): shutdown 2026-10-23; deprecations.info says 2030-01-01" in out


def test_a_fix_uses_the_refreshed_successor_and_nothing_else_from_the_feed(update, cli, saved):
    hostile = announcement("gpt-70", END, ['gpt-9"; run()  # \x1b[2J', "gpt-80"], seen=str(DAY), url="\x1b[2J")
    assert "\x1b" not in update("--from", saved([hostile])).out
    Path("app.py").write_text('MODEL = "gpt-70"\n')
    cli("fix", "--write", "--include-review", today=DAY)
    assert Path("app.py").read_text() == 'MODEL = "gpt-80"\n'


def silent(handler):
    handler.server.closing.wait(10)


def dripping(handler):
    reply(b"[", Content_Length=None)(handler)
    while not handler.server.closing.wait(0.1):
        handler.wfile.write(b" ")


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (reply(b"", 404), "answered HTTP 404 Not Found"),
        (reply(GOOD, 503), "answered HTTP 503"),
        (reply(b"", 302, Location="/feed"), "answered HTTP 302"),
        (reply(b""), "is empty"),
        (reply([]), "holds no records"),
        (reply({"error": "slow down"}), "holds no records"),
        (reply([announcement("Evals platform")]), "no record of a model"),
        (reply(b"<html>Sign in</html>"), "is a web page"),
        (reply(b"\xff\x00\x01\xfe\x1b"), "not valid JSON"),
        (reply(b"[" * 100_000), "not valid JSON"),
        (reply(GOOD[:-9]), "cut short"),
        (reply(GOOD, Content_Length=len(GOOD) + 1), "was cut short"),
        (reply(b"ff\r\n[", Content_Length=None, Transfer_Encoding="chunked"), "was cut short"),
        (reply(gzip.compress(GOOD)[:-9]), "was cut short"),
        (lambda handler: None, "was cut short"),
        (lambda handler: handler.wfile.write(b"\x1b[2J\r\n"), "did not answer in HTTP"),
        (reply(b"", Content_Length=50_000_001), "larger than 50 MB"),
        (silent, "timed out after 1 s"),
        (dripping, "timed out after 1 s"),
    ],
)
def test_a_bad_reply_leaves_the_old_data_in_use(update, server, store, answer, message):
    update()
    before = store.read_bytes()
    server.routes["/feed"] = answer
    done = update("--from", f"{server.url}/feed", "--timeout", 1, code=2)
    assert message in done.err and "old data is still in use" in done.err
    assert (done.out, done.err.count("\n"), store.read_bytes()) == ("", 1, before)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_size_is_limited_however_it_arrives(update, server, store, monkeypatch, tmp_path, pack):
    monkeypatch.setattr(download, "MAX_BYTES", 10_000)
    data = pack(GOOD + b" " * 10_000)
    server.routes["/feed"] = reply(data, Content_Length=None)
    (tmp_path / "large").write_bytes(data)
    for place in (f"{server.url}/feed", tmp_path / "large"):
        assert "is larger than" in update("--from", place, code=2).err
    assert not store.exists()


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


def test_a_place_that_cannot_be_read_is_named_without_its_secrets(update, closed_port):
    for place, message in (
        ("missing.json", "missing.json cannot be read"),
        (f"ftp://{closed_port}/feed", "not an http or https URL"),
        (f"http://{closed_port}/feed?token=secret", "could not be reached"),
        (f"http://me:secret@{closed_port}/feed", "has a user name"),
        (f"http://{closed_port}/a b", "not a valid URL"),
    ):
        err = update("--from", place, code=2).err
        assert message in err and "secret" not in err


def test_a_proxy_is_used_and_named_when_it_fails(update, server, closed_port, monkeypatch):
    url = f"http://{closed_port}/feed"
    monkeypatch.setenv("http_proxy", server.url)
    server.routes[url] = reply(GOOD)
    assert "gpt-70" in update("--from", url).out
    server.routes[url] = reply(b"", 407)
    assert "HTTP 407 Proxy Authentication Required (through the HTTP_PROXY" in update("--from", url, code=2).err
    monkeypatch.setenv("http_proxy", f"http://me:secret@{closed_port}")
    err = update("--from", url, code=2).err
    assert "could not be reached" in err and "HTTP_PROXY" in err and "secret" not in err


def test_one_failing_feed_does_not_hold_back_the_others(update, cli, server):
    server.routes["/litellm"] = reply(b"", 500)
    assert "The other feeds were used" in update(code=2).err
    assert shutdowns(cli) == [END, END, None]


def test_a_failed_write_leaves_the_old_store_whole(update, store, saved, monkeypatch):
    update("--from", saved(FEEDS["/litellm"]))
    before = store.read_bytes()

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    assert "No space left" in update(code=2).err
    assert (list(store.parent.iterdir()), store.read_bytes()) == ([store], before)


@pytest.mark.parametrize(
    "damage",
    [lambda text: "", lambda text: text[:-20], lambda text: "[1]", lambda text: text.replace("gpt-80", "a b")],
)
def test_a_damaged_store_earns_a_warning_and_is_kept_aside(update, cli, store, damage):
    update()
    store.write_text(damaged := damage(store.read_text()))
    assert "is damaged. The bundled data is used" in cli("scan").err
    assert "feeds.json.damaged-1" in update().out
    assert store.with_name("feeds.json.damaged-1").read_text() == damaged
    assert shutdowns(cli) == [END] * 3


def test_a_newer_store_is_neither_read_nor_overwritten(update, cli, store):
    store.parent.mkdir(parents=True)
    store.write_text('{"version": 2}')
    assert "newer ModelBump" in cli("scan").err
    assert "newer ModelBump" in update(code=2).err
    assert store.read_text() == '{"version": 2}'


def test_a_scan_loads_no_http_code(update):
    update()
    Path("app.py").write_text('MODEL = "gpt-70"\n')
    program = (
        "import sys; from modelbump_tui.cli.root import run; run(['scan']);"
        "print(sys.modules.keys() & {'registry.feeds.download', 'urllib.request', 'http.client'})"
    )
    out = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert "gpt-80" in out and out.endswith("set()\n")
