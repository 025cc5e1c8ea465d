"""The summary and the three formats, from migrations that are written out here."""

import csv
import io
import json
from dataclasses import replace
from datetime import date, timedelta

import click
import pytest

from modelbump_tui.history.migration import Migration, RepoHistory
from modelbump_tui.history.study import Repository, Study
from modelbump_tui.history.summary import CAVEATS, summarise
from modelbump_tui.reports.history.as_data import history_csv, history_json
from modelbump_tui.reports.history.as_text import history_text
from registry.model import Model

TODAY = date(2026, 12, 25)
OLD = Model("openai", "old", announced=date(2025, 2, 21), shutdown=date(2025, 6, 1))
LATER = Model("anthropic", "later", announced=date(2026, 1, 1), shutdown=date(2026, 3, 2))
LIVE = Model("openai", "live")


def move(days, old=OLD, repo="api", **fields):
    day = (old.shutdown or TODAY) + timedelta(days or 0)
    used = (day - old.announced) / (old.shutdown - old.announced) if old.announced else None
    known = Migration(repo, f"{repo}-{old.id}-{days}", day, old.id, "new", "diff", days, used, old=old)
    return replace(known, **fields)


def study(*migrations, **fields):
    names = dict.fromkeys(one.repo for one in migrations) or ["api"]
    histories = (RepoHistory(name, tuple(one for one in migrations if one.repo == name), 9, False) for name in names)
    return replace(Study(tuple(Repository(one, ()) for one in histories), (), TODAY, TODAY, 5), **fields)


def lines(report):
    return [" ".join(line.split()) for line in click.unstyle(history_text(report)).splitlines()]


@pytest.mark.parametrize(("index", "edge"), list(enumerate([-180, -90, -30, 0, 30, 90, 180, 365])))
def test_a_day_on_an_edge_is_in_the_later_window(index, edge):
    windows = summarise([move(edge - 1), move(edge), move(edge)], 5).overall.windows
    assert [window.migrations.count for window in windows] == [0] * index + [1, 2] + [0] * (7 - index)


def test_all_first_and_late_migrations_are_told_apart():
    moves = [move(50), move(-10), move(0), move(-40, repo="web"), move(None, LIVE), move(7, LATER)]
    summary = summarise(moves, 5)
    group = summary.providers["openai"]
    assert (group.migrations, summary.overall.migrations) == (5, 6)
    assert [(one.cases, one.median) for one in (group.all, group.first, group.late)] == [(4, -5), (2, -25), (2, 25)]
    assert (group.shares["late"].count, group.shares["late"].cases) == (2, 4)
    assert summary.providers["anthropic"].all.median == 7


def test_every_model_has_its_notice_period_but_a_line_needs_enough_cases():
    moves = [move(-100), move(-50), move(0), move(30, LATER), move(None, LIVE)]
    summary = summarise(moves, 3)
    periods = [(one.model, one.notice_days, one.notice_used.median) for one in summary.notice_periods]
    assert periods == [("later", 60, 1.5), ("old", 100, 0.5)]
    assert [line.model for line in summary.models] == ["old"]
    assert summarise(moves, 4).models == ()


def test_retired_by_keeps_models_shut_down_on_or_before_that_day():
    moves = move(1), move(2, LATER), move(None, LIVE)
    assert study(*moves, retired_by=OLD.shutdown).migrations == [moves[0]]
    assert study(*moves, retired_by=OLD.shutdown - timedelta(1)).migrations == []
    closing = "Only models shut down by 2025-06-01 count, which leaves out 2 migrations."
    assert closing in lines(study(*moves, retired_by=OLD.shutdown))


def test_a_commit_in_two_clones_counts_once():
    moves = move(1, commit="c"), move(1, LATER, commit="c"), move(1, repo="fork", commit="c")
    assert study(*moves).migrations == list(moves[:2])


def test_the_text_gives_intervals_from_six_cases():
    few = lines(study(*map(move, (-40, -1, 0, 10, 400))))
    assert "openai all 5 0 too few -1 to +10" in few
    enough = lines(study(*map(move, (-40, -1, 0, 10, 20, 400))))
    assert "openai all 6 +5 -40 to +400 -0.75 to +17.5" in enough
    assert "old openai 6 +5 -40 to +400 -0.75 to +17.5 67% 30% to 90%" in enough
    assert enough[enough.index("-- shutdown --") + 1] == f"0 to 29 after {'█' * 20} 3 50% 19% to 81%"
    assert set(CAVEATS) <= set(enough)


def test_moves_with_no_shutdown_have_no_histogram():
    text = lines(study(move(None, LIVE, to_model=None, commit="abc")))
    assert "2026-12-25 abc live (removed) -" in text
    assert "-- shutdown --" not in text


def test_json_has_nulls_where_nothing_is_known():
    report = json.loads(history_json(study()))
    assert list(report) == ["schema_version", "migrations", "summary"]
    assert report["summary"]["overall"]["all"] == {"cases": 0, "median": None, "quartiles": None, "interval": None}


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-1+1", "'-1+1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("\t=1", "' =1"),
        ("\r=1", "␍=1"),
        ("\uff1d1", "'\uff1d1"),
        ("a;=1", "a;'=1"),
        ('a,"b"', 'a,"b"'),
    ],
)
def test_csv_cells_are_not_formulas_and_numbers_stay_numbers(name, cell):
    [row] = csv.DictReader(io.StringIO(history_csv(study(move(-25, repo=name, to_model=name)))))
    assert (row["repo"], row["to_model"]) == (cell, cell)
    assert (row["days_from_shutdown"], row["notice_used"]) == ("-25", "0.75")
    assert (row["ai_assisted"], row["same_provider"]) == ("false", "")


def test_repository_text_cannot_steer_the_terminal():
    report = study(move(1, repo="a\x1b]0;x\x07", to_model="b\x1b[2J"), move(2))
    assert "b␛[2J" in history_text(report)
    assert "\x1b" not in click.unstyle(history_text(report)) + history_csv(report) + history_json(report)
