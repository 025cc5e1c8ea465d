"""`verify` on recordings, its usage errors, and `fix --verify`. tests/end_to_end/verify/ runs the real SDKs."""

import json
import shutil
from pathlib import Path

import pytest

from tests.helpers.command import TODAY, modelbump
from tests.helpers.comparing import CHAT
from tests.helpers.hosting import Host, saved_text
from tests.helpers.sending import APP, RUN, RUN_WITH_A_STOP

RECORDINGS = Path(__file__).parents[2] / "rewriters/verify/recordings"
CODE = """from openai import OpenAI
client = OpenAI()
client.chat.completions.create(model="gpt-6-luna", messages=[])
client.chat.completions.create(
    model="gpt-6-luna",
    messages=[],
    max_tokens=4096,
)
client.chat.completions.create(model="gpt-5.6-sol", messages=[])
"""


def verify(folder, *args, code=0):
    return modelbump(folder, "verify", *TODAY, *args, code=code)


def fix(repo, *args, code=0):
    return modelbump(repo.root, "fix", "--yes", "--include-review", "--branch", "bump", *args, code=code)


def test_a_refusal_is_placed_and_an_unreached_model_is_named(tmp_path):
    (tmp_path / "app.py").write_text(CODE)
    report = json.loads(verify(tmp_path, "--from", RECORDINGS / "vcrpy.yaml", "--format", "json", code=1).out)
    assert (report["schema_version"], report["verified"], report["command_status"]) == (1, False, None)
    refused, accepted = report["requests"]
    assert accepted == {
        "model": "claude-haiku-4-5",
        "api": "anthropic.messages",
        "count": 1,
        "verdict": "accepted",
        "diagnostics": [],
    }
    (said,) = refused["diagnostics"]
    assert (refused["verdict"], said["code"], said["path"], said["line"]) == (
        "rejected",
        "request-refused",
        "app.py",
        7,
    )
    assert said["message"].endswith("Rename max_tokens to max_completion_tokens.")
    assert report["not_reached"] == [{"model": "gpt-5.6-sol", "places": [{"path": "app.py", "line": 9}]}]


def test_the_text_says_who_judged_and_never_what_was_asked(tmp_path):
    out = verify(tmp_path, "--from", RECORDINGS, code=1).out
    assert "rejected  gpt-6-luna · openai.chat · 6 requests" in out
    assert "Not verified: 6 of 12 requests were refused." in out and "and not the provider" in out
    assert "Café" not in out


def test_a_model_with_no_rules_is_said_and_does_not_fail(tmp_path):
    line = {"custom_id": "1", "url": "/v1/chat/completions", "body": {"model": "gpt-4o", "messages": [{}]}}
    (tmp_path / "batch.jsonl").write_text(json.dumps(line))
    assert "no rules are on record" in verify(tmp_path, "--from", "batch.jsonl").out
    assert "was shut down" in verify(tmp_path, "--from", "batch.jsonl", "--today", "2027-02-01", code=1).out


def cassette(folder, *requests):
    interactions = [{"request": {"method": "POST", "uri": url, "body": body}} for url, body in requests]
    (folder / "cassette.json").write_text(json.dumps({"interactions": interactions}))
    return "--from", "cassette.json"


def test_a_cassette_of_aiohttp_and_of_other_services_gets_no_false_refusal(tmp_path):
    as_a_table = (CHAT, {"model": "gpt-6-luna", "messages": [{"role": "user", "content": "Hello"}]})
    others = [
        ("https://chat.example/channels/1/messages", '{"content": "Hi"}'),
        ("https://mail.example/messages", "a=1"),
    ]
    assert "Verified: 1 request was accepted." in verify(tmp_path, *cassette(tmp_path, as_a_table, *others)).out


def test_a_body_that_was_not_recorded_is_not_judged(tmp_path):
    out = verify(tmp_path, *cassette(tmp_path, (CHAT, None)), code=1).out
    assert "whose body is not in the recording" in out and "Not verified: no request could be judged." in out


def test_a_model_that_two_platforms_have_is_listed_once(tmp_path):
    calls = (
        f'openai.{one}().chat.completions.create(model="gpt-6-luna", messages=[])' for one in ("OpenAI", "AzureOpenAI")
    )
    (tmp_path / "app.py").write_text("\n".join(["import openai", *calls]))
    assert "  - gpt-6-luna: app.py:2, app.py:3\n" in verify(tmp_path, *cassette(tmp_path), code=1).out


def test_a_command_that_fails_with_no_request_is_told_of_cassettes(tmp_path):
    assert "judge those with --from" in verify(tmp_path, "--", "false", code=1).out


def test_a_cassette_becomes_a_recording_with_its_answers(tmp_path):
    verify(tmp_path, "--from", RECORDINGS / "browser.har", "--record", "ours.jsonl", "--output", "report.txt", code=1)
    version, first, _ = map(json.loads, (tmp_path / "ours.jsonl").read_text().splitlines())
    assert [version, first] == list(
        map(json.loads, (RECORDINGS / "version-1.jsonl").read_text("utf-8").splitlines()[:2])
    )
    assert "ours.jsonl holds 2 requests" in (tmp_path / "report.txt").read_text("utf-8")


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ([], "Give either a command"),
        (["--from", "kept.jsonl", "--", "true"], "Give either a command"),
        (["--from", "missing.yaml", "--record", "kept.jsonl"], "Could not read missing.yaml"),
        (["--from", "kept.jsonl", "--record", "./kept.jsonl"], "a file of their own"),
        (["--record", "kept.jsonl", "--", "no-such-program"], "not a program that can be run"),
        (["--record", "no/folder.jsonl", "--", "true"], "--record needs a file that can be written"),
        (["--output", ".", "--", "true"], "--output needs a file that can be written"),
    ],
)
def test_bad_input_is_refused_and_loses_nothing(tmp_path, args, message):
    shutil.copy(RECORDINGS / "version-1.jsonl", tmp_path / "kept.jsonl")
    assert message in verify(tmp_path, *args, code=2).err
    assert (tmp_path / "kept.jsonl").read_bytes() == (RECORDINGS / "version-1.jsonl").read_bytes()


@pytest.mark.parametrize("flags", [[], ["--no-switch"]])
def test_a_verified_branch_says_so_in_its_pull_request(repo, flags):
    repo.commit({"app.py": APP})
    assert "Verified: 1 request was accepted." in fix(repo, "--verify", RUN, *flags).out
    text = saved_text(repo)
    assert "| `gpt-6-luna` | `openai.chat` | 1 | accepted |" in text and "and not the provider" in text
    assert "private" not in text


def test_a_refusal_points_at_its_fix_and_stops_the_push(repo, monkeypatch):
    repo.commit({"app.py": APP})
    host = Host(repo, monkeypatch)
    host.install("gh")
    out = fix(repo, "--verify", RUN_WITH_A_STOP, "--open-pr", code=1).out
    assert "gpt-6-luna rejects stop." in out and "It comes from the fix gpt-4o-mini → gpt-6-luna at app.py:3." in out
    assert "**The branch was not verified**" in saved_text(repo) and "- `app.py:" in saved_text(repo)
    assert host.bare.branches() == ["main"]


@pytest.mark.parametrize("args", [["--diff", "--verify", "true"], ["--yes", "--verify", " "]])
def test_verify_needs_a_branch_and_a_command(project, args):
    assert "verify" in modelbump(project.root, "fix", *args, code=2).err
