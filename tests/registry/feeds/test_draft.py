"""`registry update --draft` edits a copy of the bundled data."""

import shutil
from datetime import timedelta

import pytest

from registry.feeds.changes import Change, changes
from registry.feeds.draft import write_draft
from registry.feeds.feed import catalogue
from registry.load import DATA, bundled_registry, read_registry
from registry.model_fields import KINDS
from tests.helpers.feeds import announcement

BUNDLED = bundled_registry()
DAY = BUNDLED.as_of + timedelta(days=3)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(DATA, tmp_path / "copy")


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def test_a_draft_touches_only_the_changed_rows_and_the_date(cli, saved, folder, store):
    feed = saved([announcement("gpt-4", "2030-01-01", ["gpt-80"], seen=str(DAY))])
    assert "2 models changed" in cli("registry", "update", "--from", feed, "--draft", folder, today=DAY).out
    drafted = read_registry(folder)
    assert [change.new.id for change in changes(BUNDLED, drafted)] == ["gpt-4-0613", "gpt-80"]
    assert (drafted.get("openai", "gpt-4").successors, drafted.as_of) == (("gpt-80",), DAY)
    before, after = ({line for data in contents(one).values() for line in data.splitlines()} for one in (DATA, folder))
    assert (len(before - after), len(after - before), store.exists()) == (2, 3, False)


def test_a_new_date_alone_is_not_drafted(cli, saved, folder):
    feed = saved([announcement("gpt-4", "2026-10-23", seen=str(DAY))])
    assert "No model changed" in cli("registry", "update", "--from", feed, "--draft", folder, today=DAY).out
    assert contents(folder) == contents(DATA)


def test_every_bundled_row_is_read_back_as_it_was_written(folder):
    write_draft(folder, [Change(None, model) for model in BUNDLED.models], BUNDLED.as_of)
    assert read_registry(folder).models == BUNDLED.models


def test_another_folder_is_refused(cli, tmp_path):
    assert "is not a data folder" in cli("registry", "update", "--draft", tmp_path, code=2).err


def test_the_feeds_name_only_known_kinds_and_platforms_that_have_a_file():
    for feed in catalogue().feeds.values():
        assert set(feed.providers.values()) <= {path.stem for path in (DATA / "models").iterdir()}
        assert {*feed.kinds.values(), *catalogue().kind_words} <= set(KINDS)
