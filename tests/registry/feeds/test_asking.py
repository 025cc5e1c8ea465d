"""`check`, `registry list` and `registry status`."""

from datetime import date, timedelta
from pathlib import Path

import pytest

from modelbump_tui.config.model_data import data_age_warning
from registry.load import bundled_registry

DAY = date(2026, 12, 25)


def answer(cli, *args, code=0):
    [only] = cli("check", *args, "--format", "json", code=code, today=DAY).json()["models"]
    return only


@pytest.mark.parametrize(
    ("typed", "platform", "row", "code"),
    [
        ("gpt-4o", "openai", "gpt-4o-2024-08-06", 0),
        (' "GPT-4o" ', "openai", "gpt-4o-2024-08-06", 0),
        ("Azure/GPT-4O", "azure", "gpt-4o-2024-11-20", 0),
        ("azure_ai/phi-4", "azure", "Phi-4", 0),
        ("ft:gpt-4o-mini-2024-07-18:acme::x1", "openai", "gpt-4o-mini-2024-07-18", 0),
        ("models/gemini-2.5-pro", "gemini", "gemini-2.5-pro", 1),
        ("US.Anthropic.Claude-3-Haiku-20240307-v1:0", "bedrock", "anthropic.claude-3-haiku-20240307-v1:0", 1),
        ("claude-3-5-sonnet@20240620", "vertex", "claude-3-5-sonnet@20240620", 1),
        ("openrouter/anthropic/claude-3.5-sonnet", "openrouter", "claude-3-5-sonnet-20241022", 1),
    ],
)
def test_any_spelling_finds_its_row(cli, typed, platform, row, code):
    found = answer(cli, typed, code=code)
    assert (found["model_id"], found["platform"], found["registry_id"]) == (typed, platform, row)


def test_the_text_gives_dates_successor_price_limits_and_source(cli):
    out = cli("check", "gpt-4o", today=DAY).out
    for part in ("RETIRING SOON", "in 20 days (2027-01-14)", "gpt-6-luna", "$2.50 in", "128,000", "https://", "Azure"):
        assert part in out


def test_one_retired_model_on_that_day_is_enough_to_fail(cli):
    assert "RETIRED" not in cli("check", "gpt-6-luna", "gpt-4o", today="2027-01-13").out
    assert "RETIRED" in cli("check", "gpt-6-luna", "gpt-4o", today="2027-01-14", code=1).out


def test_an_unknown_name_gets_near_names(cli):
    found = answer(cli, "gtp-4o")
    assert (found["severity"], found["shutdown"], found["suggestions"][0]) == ("unknown", None, "gpt-4o")
    assert "\x1b" not in cli("check", "a\x1b[2Jb").out


def test_an_unlisted_snapshot_shows_its_bases_limits_but_not_its_date(cli):
    found = answer(cli, "gpt-4o-2031-01-01")
    assert (found["base"], found["context_tokens"], found["shutdown"]) == ("gpt-4o-2024-08-06", 128_000, None)


def test_the_flag_and_the_settings_choose_the_platform(cli):
    assert answer(cli, "gpt-4o", "--platform", "Azure")["platform"] == "azure"
    Path(".modelbump.toml").write_text('default-platform = "azure"\n[deployments]\nchat-prod = "gpt-4o"\n')
    assert answer(cli, "gpt-4o")["platform"] == "azure"
    assert answer(cli, "chat-prod")["registry_id"] == "gpt-4o-2024-11-20"


def test_the_list_is_filtered_and_in_order_of_shutdown(cli):
    def listed(*flags):
        return cli("registry", "list", *flags, "--format", "json", today=DAY).json()["models"]

    assert len(listed()) == len(bundled_registry().models)
    rows = listed("--platform", "openai", "--platform", "xai", "--severity", "retired")
    assert {(row["platform"], row["severity"]) for row in rows} == {("openai", "retired"), ("xai", "retired")}
    days = [row["days_left"] for row in listed("--within", 20)]
    assert days == sorted(days) and days[0] > 0 and days[-1] == 20


def test_the_table_has_a_line_for_each_model(cli):
    lines = cli("registry", "list", "--platform", "openai", "--within", 20, today=DAY).out.splitlines()
    assert ["gpt-4o-2024-08-06", "openai", "retiring_soon", "2027-01-14", "20", "gpt-6-luna"] in map(str.split, lines)
    assert "No model matches" in cli("registry", "list", "--platform", "local").out


@pytest.mark.parametrize(
    ("args", "message"),
    [(["check"], "Missing argument"), (["check", " "], "empty"), (["registry", "list", "--platform", "x"], "azure,")],
)
def test_bad_usage_gets_one_message(cli, args, message):
    err = cli(*args, code=2).err
    assert message in err and err.count("\n") == 1


@pytest.mark.parametrize("args", [["check", "no-such-1"], ["registry", "list"], ["registry", "status"]])
def test_each_report_shows_the_datas_date_and_warns_after_thirty_days(cli, args):
    as_of = bundled_registry().as_of
    fresh, stale = (cli(*args, today=as_of + timedelta(days=days)) for days in (30, 31))
    assert str(as_of) in fresh.out and fresh.err == ""
    assert data_age_warning(as_of, as_of + timedelta(days=31)) in stale.err
