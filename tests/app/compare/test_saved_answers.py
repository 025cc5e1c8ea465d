"""The file beside the recording. saved/ has one of version 1, which every release must go on reading."""

import json
import shutil
import stat
from pathlib import Path

import pytest

from tests.helpers.command import TODAY, modelbump
from tests.helpers.comparing import ModelServer, asked, record

SAVED = Path(__file__).parent / "saved"
NAME = "requests.jsonl.answers.jsonl"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_of_version_1_is_still_found_and_read(tmp_path, encoding):
    shutil.copy(SAVED / "requests.jsonl", tmp_path)
    (tmp_path / NAME).write_text((SAVED / NAME).read_text(), encoding, newline="\r\n")
    done = modelbump(tmp_path, "compare", "requests.jsonl", *TODAY, "--runs", "2", "--format", "json")
    report = json.loads(done.out)
    assert report["calls"] == {"made": 0, "reused": 4, "left": 0}
    (request,) = report["requests"]
    assert [one["text"] for side in ("old", "new") for one in request[side]["answers"]] == ["Café"] * 2 + ["Tea"] * 2
    assert (request["verdict"], report["models"][0]["new"]["seconds"]) == ("changed", 0.25)


def test_it_is_private_and_holds_no_prompt(tmp_path, server):
    record(tmp_path, asked("A private question"))
    (tmp_path / NAME).touch(0o644)
    server.compare(tmp_path, "--format", "json", "--output", "report.json")
    assert {stat.S_IMODE((tmp_path / name).stat().st_mode) for name in (NAME, "report.json")} == {0o600}
    assert "private" not in (tmp_path / NAME).read_text()


def test_only_what_is_new_is_paid_for(tmp_path, server):
    record(tmp_path, asked("One"))
    server.compare(tmp_path, "--runs", "1")
    record(tmp_path, asked("Two"), asked("One"))
    assert server.report(tmp_path, "--runs", "2")["calls"] == {"made": 6, "reused": 2, "left": 0}
    assert server.report(tmp_path, "--runs", "2", "--to", "gpt-4o=gpt-6-sol")["calls"]["made"] == 4
    with ModelServer() as another:
        assert another.report(tmp_path, "--runs", "2")["calls"]["reused"] == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_half_a_line_costs_one_answer(tmp_path, server, encoding):
    record(tmp_path, asked())
    server.compare(tmp_path)
    (tmp_path / NAME).write_text((tmp_path / NAME).read_text()[:-30], encoding)
    report = server.report(tmp_path)
    assert report["calls"]["made"] == 1 and "1 line of" in report["err"]
    assert server.report(tmp_path)["calls"] == {"made": 0, "reused": 6, "left": 0}


def test_a_saved_text_that_is_no_answer_is_asked_again(tmp_path, server):
    record(tmp_path, asked())
    server.compare(tmp_path)
    (tmp_path / NAME).write_text((tmp_path / NAME).read_text().replace("choices", "chores", 1))
    report = server.report(tmp_path)
    assert (report["calls"]["made"], report["models"][0]["new"]["answers"]) == (1, 3) and "1 line of" in report["err"]


@pytest.mark.parametrize(
    ("content", "words"), [('{"modelbump_answers": 2}\n', "a later ModelBump"), ("My notes\n", "holds something else")]
)
def test_another_file_in_its_place_is_left_alone(tmp_path, server, content, words):
    record(tmp_path, asked())
    (tmp_path / NAME).write_text(content)
    assert words in server.compare(tmp_path, code=2).err
    assert ((tmp_path / NAME).read_text(), server.calls) == (content, [])


def test_nothing_is_paid_for_that_could_not_be_kept(tmp_path, server):
    record(tmp_path, asked())
    (tmp_path / NAME).symlink_to(tmp_path / "no" / "folder")
    assert "cannot be written" in server.compare(tmp_path, code=2).err
    assert server.calls == []
