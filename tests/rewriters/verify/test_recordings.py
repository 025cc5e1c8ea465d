"""Each format holds the same two requests, and the first one's answer."""

from pathlib import Path

import pytest

from rewriters.options import InputError
from rewriters.verify.recordings.reading import LARGEST_MEGABYTES, read_recordings

FOLDER = Path(__file__).parent / "recordings"
FILES = sorted(FOLDER.iterdir())
SAVED = {
    "as it is": lambda text: text.encode(),
    "with a mark and Windows' line ends": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "by PowerShell": lambda text: text.encode("utf-16"),
    "with empty lines around it": lambda text: f"\n\n{text}\n\n".encode(),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_it_is_read(tmp_path, file, saved):
    (tmp_path / "copy").write_bytes(SAVED[saved](file.read_text(encoding="utf-8")))
    first, second = read_recordings(tmp_path / "copy")
    assert (first.call.api, first.call.fields["messages"][0]["content"]) == ("openai.chat", "Café?")
    assert (first.response.status, first.response.text) == (200, '{"choices": []}')
    assert (second.call.api, second.call.model, second.response) == ("anthropic.messages", "claude-haiku-4-5", None)


def test_latency_is_kept_where_it_was_recorded():
    assert [read_recordings(FOLDER / name)[0].response.seconds for name in ("browser.har", "version-1.jsonl")] == [
        1.5
    ] * 2


def test_a_folder_gives_its_recordings_and_passes_over_other_files(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep/one.yaml").write_bytes((FOLDER / "vcrpy.yaml").read_bytes())
    (tmp_path / "settings.json").write_text('{"debug": true}')
    assert len(read_recordings(tmp_path)) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is not a recording from"),
        ("just some words", "is not a recording from"),
        ('{"modelbump_recording": 2}', "a later ModelBump"),
        ('{"modelbump_recording": 1}\n{"url": "cut', "bad:2: this is not valid JSON: .* at column 9"),
        ("interactions: !!python/object/apply:os.getcwd []", "is not valid YAML"),
        ("[" * 100_000, "nested too deeply"),
        ("interactions:\n- request: {method: POST, body: {base64_string: a}}", "cannot be decoded"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_file_gets_its_cause(tmp_path, content, message):
    (tmp_path / "bad").write_text(content)
    with pytest.raises(InputError, match=message):
        read_recordings(tmp_path / "bad")


def test_a_file_over_the_limit_is_refused(tmp_path):
    with (tmp_path / "large").open("wb") as stream:
        stream.truncate(LARGEST_MEGABYTES * 2**20 + 1)
    with pytest.raises(InputError, match="larger than 100 MB"):
        read_recordings(tmp_path / "large")
