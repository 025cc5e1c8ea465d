"""What a feed may change, and what it may not."""

from dataclasses import replace
from datetime import date

import pytest

from registry.feeds.changes import changes
from registry.feeds.feed import FeedError, catalogue
from registry.feeds.overlay import overlay
from registry.feeds.store import joined
from registry.model import Confidence, Model, Status
from tests.helpers.feeds import announcement, copy_of, entries, entry, price_row, registry_of

READ = date(2026, 12, 20)
END = date(2027, 3, 1)
LATER = date(2027, 6, 1)
ENDING = {"status": Status.ANNOUNCED, "shutdown": END, "source_as_of": READ}
REPORTED = {"confidence": Confidence.REPORTED, "source": catalogue().feeds["litellm"].source}
OLD = Model("openai", "gpt-70-2026-01-01", aliases=("gpt-70",), successors=("gpt-80",), input_price=1, **ENDING)
BASE = registry_of(
    OLD,
    Model("openai", "gpt-60", **ENDING | {"shutdown": date(2026, 1, 1), "source_as_of": date(2026, 2, 1)}),
    Model("openai", "gpt-75", **ENDING, **REPORTED),
    Model("openai", "gpt-80", source_as_of=READ),
    Model("openai", "gpt-81", source_as_of=READ),
    Model("azure", "gpt-70-2025-01-01", **ENDING),
    Model("azure", "gpt-70-2026-01-01", aliases=("gpt-70",), **ENDING),
    Model("bedrock", "amazon.nova-max-v1:0", source_as_of=READ),
    Model("vertex", "claude-9-haiku@20260101", source_as_of=READ),
)


def laid(*documents, **how):
    return overlay(BASE, [copy_of(document, **how) for document in documents])


def row(result, name, platform="openai"):
    return result.registry.get(platform, name)


@pytest.mark.parametrize(
    "document",
    [
        [announcement("gpt-70", successors=["gpt-81"])],
        entries(entry("gpt-70", successors=["gpt-81"], shutdown_on="2027-06-01")),
    ],
)
def test_a_newer_record_replaces_a_confirmed_fact(document):
    model = row(laid(document), "gpt-70")
    assert (model.id, model.shutdown, model.successors) == (OLD.id, LATER, ("gpt-81",))
    assert model.confidence is model.successor_confidence is Confidence.REPORTED
    assert "it was 2027-03-01" in model.provenance and "it was gpt-80" in model.provenance


@pytest.mark.parametrize(
    ("document", "reason"),
    [
        ([announcement("gpt-70", seen="2026-12-20")], "is not newer"),
        ([announcement("gpt-70", seen=None)], "no date of its own"),
        ([announcement("gpt-70", seen="2030-01-01")], "no date of its own"),
        ([announcement("gpt-70", provider="Azure")], "which version"),
        (entries(entry("gpt-70", "active")), "cannot withdraw"),
        # The copy is fresh, but this record is not.
        (entries(entry("gpt-70", seen="2026-08-01", shutdown_on="2027-06-01")), "is not newer"),
        (entries(entry("gpt-60", seen="2026-08-01", shutdown_on="2026-06-01")), "older than the bundled data"),
        ({"gpt-70": price_row(deprecation_date="2027-06-01")}, "no date of its own"),
        ({"gpt-75": price_row(deprecation_date="2027-06-01")}, "no date of its own"),
    ],
)
def test_any_other_record_is_a_conflict(document, reason):
    result = laid(document)
    assert changes(BASE, result.registry) == []
    assert [reason in conflict.reason for conflict in result.conflicts] == [True]


def test_the_price_list_corrects_only_its_own_dates_and_the_prices():
    later = price_row(deprecation_date="2027-06-01", input_cost_per_token=2e-6)
    result = laid({"gpt-70": later, "gpt-75": later}, fetched="litellm")
    assert row(result, "gpt-70") == replace(OLD, input_price=2)
    assert row(result, "gpt-75").shutdown == LATER


def test_an_undated_copy_fills_gaps_and_replaces_nothing():
    result = laid({"gpt-70": price_row(input_cost_per_token=9e-6, max_input_tokens=1000)})
    assert row(result, "gpt-70") == replace(OLD, context_tokens=1000)
    assert result.registry.as_of == BASE.as_of


@pytest.mark.parametrize(
    ("document", "platform", "name"),
    [
        ([announcement("gpt-80")], "openai", "gpt-80"),
        ([announcement("gpt-90")], "openai", "gpt-90"),
        ([announcement("gemini-9-pro", provider="Google")], "gemini", "gemini-9-pro"),
        ([announcement("claude-9-haiku", provider="Google Vertex")], "vertex", "claude-9-haiku@20260101"),
        ([announcement("amazon.nova-max-v2:0", provider="AWS Bedrock")], "bedrock", "amazon.nova-max-v2:0"),
        (entries(entry("nova-max", provider="bedrock", shutdown_on="2027-06-01")), "bedrock", "amazon.nova-max-v1:0"),
        (entries(entry("gpt-80", "active", ["gpt-81"], earliest_shutdown_on="2027-06-01")), "openai", "gpt-80"),
        ({"gpt-80": price_row(deprecation_date="2027-06-01")}, "openai", "gpt-80"),
        ({"gemini-9": price_row("vertex_ai-language-models", deprecation_date="2027-06-01")}, "vertex", "gemini-9"),
        ({"gemini/gemini-9": price_row("gemini", deprecation_date="2027-06-01")}, "gemini", "gemini-9"),
        (
            {"us.amazon.nova-max-v1:0": price_row("bedrock_converse", deprecation_date="2027-06-01")},
            "bedrock",
            "amazon.nova-max-v1:0",
        ),
    ],
)
def test_a_retirement_reaches_one_row_on_the_right_platform(document, platform, name):
    [change] = changes(BASE, laid(document).registry)
    assert (change.new.platform, change.new.id) == (platform, name)
    assert (change.new.status, change.new.shutdown) == (Status.ANNOUNCED, LATER)


def test_a_launch_day_expiry_is_no_announcement():
    result = laid({"azure/gpt-90": price_row("azure", deprecation_date="2028-06-01")})
    assert row(result, "gpt-90", "azure").status is Status.EXPIRES


def test_retired_with_no_date_is_gone():
    assert row(laid(entries(entry("gpt-80", "retired"))), "gpt-80").status is Status.GONE


def test_a_new_live_model_comes_with_its_kind_and_figures():
    result = laid({"gpt-90-vec": price_row(mode="embedding", input_cost_per_token=2e-8, output_vector_size=512)})
    model = row(result, "gpt-90-vec")
    assert (model.status, model.kind, model.input_price, model.embedding_dims) == (Status.LIVE, "embedding", 0.02, 512)


@pytest.mark.parametrize(
    "record",
    [
        announcement("Evals platform"),
        announcement("assistants"),
        announcement("ft-gpt-70"),
        announcement("2027-01-01"),
        announcement("v1/assistants"),
        announcement("claude-9-opus"),  # another maker's
        announcement("gpt-90\x1b[2J"),
        announcement("gpt-90", provider="Nobody"),
        announcement("nova-9", provider="AWS Bedrock"),  # not the platform's spelling
        announcement("gpt-80", shutdown="soon"),
        announcement("gpt-80", shutdown="9999-12-31"),
        announcement("gpt-80", shutdown=""),
        announcement(["gpt-80"], provider={}),
        None,
        7,
    ],
)
def test_what_is_no_announcement_of_a_model_is_left_out(record):
    assert changes(BASE, laid([announcement("gpt-70", "2027-03-01"), record]).registry) == []


@pytest.mark.parametrize(
    ("key", "record"),
    [
        ("sample_spec", price_row("one of the providers", "one of the modes")),
        ("gpt-90-latest", {"alias_of": "gpt-80"}),
        ("low/1024-x-1024/gpt-90", price_row(mode="image_generation")),
        ("azure/eu/gpt-90", price_row("azure")),
        ("eu.amazon.nova-max-v1:0", price_row("bedrock", deprecation_date="2027-06-01")),
        ("ft:gpt-80", price_row(deprecation_date="2027-06-01")),
        ("gpt-80", price_row(input_cost_per_token=float("nan"), output_cost_per_token=-1, max_input_tokens=True)),
        ("gpt-80", price_row(input_cost_per_token=10**400, max_input_tokens=float("inf"), max_output_tokens="9")),
        # The list keeps dead models without a date: these must not become live.
        ("gpt-50", price_row()),
        ("vertex_ai/gpt-70", price_row("vertex_ai")),
    ],
)
def test_what_is_no_model_in_the_price_list_is_left_out(key, record):
    assert changes(BASE, laid({"gpt-81": price_row(), key: record}).registry) == []


def test_a_promise_of_support_is_no_retirement():
    assert changes(BASE, laid(entries(entry("gpt-80", "active", earliest_shutdown_on="2027-02-01"))).registry) == []


@pytest.mark.parametrize(
    "name",
    ['x"); run("1', "reasoning.mode: pro", "gpt-81\n", "$(gpt-9)", "https://a.example/gpt-9", "a1/../b1", "gpt-70", 81],
)
def test_a_successor_that_is_no_other_model_is_dropped(name):
    assert row(laid([announcement("gpt-70", "2027-03-01", [name])]), "gpt-70") == OLD


def test_a_successor_at_another_provider_is_dropped():
    offers = [{"provider": "groq", "model": "gpt-81"}, {"provider": "openai", "model": "gpt-81", "external": True}]
    assert row(laid(entries(entry("gpt-70", replacements=offers))), "gpt-70") == OLD


def test_an_unknown_successor_gets_a_row_that_says_so():
    result = laid([announcement("gpt-70", successors=["gpt-99"])])
    assert row(result, "gpt-70").successors == ("gpt-99",)
    assert row(result, "gpt-99").confidence is Confidence.INFERRED


def test_the_newest_feed_wins_in_either_order_even_when_it_only_agrees():
    agreeing = [announcement("gpt-70", "2027-03-01", ["gpt-80"], seen="2027-01-09")]
    differing = entries(entry("gpt-70", successors=["gpt-81"], seen="2027-01-02", shutdown_on="2027-06-01"))
    for result in (laid(agreeing, differing), laid(differing, agreeing)):
        assert (row(result, "gpt-70"), len(result.conflicts)) == (OLD, 2)


def test_newer_bundled_facts_outrank_an_old_store():
    copies = [
        copy_of([announcement("gpt-70", successors=["gpt-81"]), announcement("gpt-80")]),
        copy_of({"gpt-70": price_row(input_cost_per_token=5e-6)}, fetched="litellm"),
    ]
    day = date(2027, 2, 1)
    upgraded = registry_of(*(replace(model, source_as_of=day) for model in BASE.models), as_of=day)
    result = overlay(upgraded, copies).registry
    assert (changes(upgraded, result), result.as_of) == ([], day)


@pytest.mark.parametrize(
    ("document", "as_of"),
    [
        ([announcement("gpt-80", seen="2026-07-01")], BASE.as_of),
        (entries(entry("gpt-80"), as_of="2026-08-21"), BASE.as_of),
        (entries(entry("gpt-80"), as_of="2027-01-05"), date(2027, 1, 5)),
        (entries(entry("gpt-80", seen="2026-08-03"), as_of="2027-01-09"), BASE.as_of),
        (entries(entry("gpt-80", seen="2027-01-02"), entry("gpt-81", seen="2026-08-03")), date(2027, 1, 2)),
        (entries(entry("gpt-80", seen=None)), BASE.as_of),
        (entries(entry("gpt-80", seen="2027-01-02"), as_of=None), date(2027, 1, 2)),
    ],
)
def test_the_data_is_as_old_as_its_last_verified_record(document, as_of):
    assert laid(document).registry.as_of == as_of


def test_fetching_a_list_with_no_day_of_verification_does_not_make_the_data_newer():
    result = laid({"gpt-80": price_row(deprecation_date="2027-06-01")}, fetched="litellm")
    assert (row(result, "gpt-80").shutdown, result.registry.as_of) == (LATER, BASE.as_of)


def test_a_feed_from_the_future_is_refused():
    with pytest.raises(FeedError, match="in the future"):
        copy_of(entries(entry("gpt-80"), as_of="2028-01-01"))


@pytest.mark.parametrize("later", [{"gpt-81": price_row()}, {"gpt-80": price_row()}])
def test_a_retirement_outlasts_its_record(later):
    first = copy_of({"gpt-80": price_row(deprecation_date="2027-06-01")}, fetched="litellm")
    copies = joined([first], copy_of(later, fetched="litellm", today=date(2027, 7, 1)))
    assert row(overlay(BASE, copies), "gpt-80").shutdown == LATER


def test_an_older_copy_does_not_undo_a_newer_one():
    older = copy_of([announcement("gpt-80", "2027-02-01", seen="2027-01-01")])
    result = overlay(BASE, joined([copy_of([announcement("gpt-80")])], older))
    assert (row(result, "gpt-80").shutdown, result.registry.as_of) == (LATER, date(2027, 1, 9))
