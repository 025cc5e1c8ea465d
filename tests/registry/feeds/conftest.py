import json
import os
from dataclasses import replace
from types import SimpleNamespace

import pytest

from modelbump_tui.cli.root import run
from registry.feeds.feed import catalogue
from tests.helpers.feeds import TODAY, serving


@pytest.fixture(autouse=True)
def server(isolated_home, monkeypatch):
    """Stands in for every feed's own address, so that no test can reach a real one."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with serving() as server:
        for feed in list(catalogue().feeds.values()):
            monkeypatch.setitem(catalogue().feeds, feed.id, replace(feed, url=f"{server.url}/{feed.id}"))
        yield server


@pytest.fixture(autouse=True)
def store(isolated_home, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return tmp_path / "data" / "modelbump" / "feeds.json"


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, in an empty folder and on a fixed day."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")

    def call(*args, code=0, today=TODAY):
        status = run([*map(str, args), "--today", str(today)])
        out, err = capsys.readouterr()
        assert status == code, out + err
        return SimpleNamespace(out=out, err=err, json=lambda: json.loads(out))

    return call


@pytest.fixture
def saved(tmp_path):
    def save(document):
        path = tmp_path / "feed.json"
        path.write_text(json.dumps(document))
        return path

    return save
