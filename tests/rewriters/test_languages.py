"""Every reader must survive a file that is cut off anywhere, as one in the middle of an edit is."""

import re
import tomllib
from pathlib import Path

import pytest

from rewriters.languages.choose import parse
from rewriters.source import Source

FILES = [
    pytest.param(name, re.sub(r"«(.*?)→.*?»", r"\1", text, flags=re.S).encode(), id=f"{title}: {name}")
    for table in ("languages", "notebooks")
    for title, case in tomllib.loads(
        (Path(__file__).parents[1] / "programs").joinpath(f"{table}.toml").read_text("utf-8")
    ).items()
    for name, text in case.items()
    if "." in name or "/" in name
]


@pytest.mark.parametrize(("name", "data"), FILES)
def test_a_whole_file_parses_and_a_cut_one_is_still_read(name, data):
    assert not parse(Source(name, data)).trouble
    for end in range(0, len(data), 7):
        document = parse(Source(name, data[:end]))
        assert all(0 <= node.start <= len(document.code.utf8) + 1 for node in document.root.walk())
