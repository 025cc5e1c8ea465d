"""Finding the row for a name as it is written."""

from datetime import date

import pytest

from registry.load import bundled_registry
from registry.model import Calendar
from registry.successors import ChoiceError, Targets, respell

REGISTRY = bundled_registry()
TODAY = Calendar(date(2026, 12, 25))


def match(typed):
    written = REGISTRY.read(typed)
    return REGISTRY.match(written.name, written.platform)


def moved(typed, **chosen):
    written, found = REGISTRY.read(typed), match(typed)
    target = Targets(REGISTRY, TODAY, chosen).for_model(written.name, found.model)
    return target and respell(REGISTRY, target, written, found.platform)


@pytest.mark.parametrize(
    ("typed", "day", "severity"),
    [
        ("gpt-4o", "2026-10-15", "deprecated"),
        ("gpt-4o", "2026-10-16", "retiring_soon"),
        ("gpt-4o", "2027-01-13", "retiring_soon"),
        ("gpt-4o", "2027-01-14", "retired"),
        ("grok-beta", "2020-01-01", "retired"),  # gone, day unknown
        ("claude-mythos-preview", "2030-01-01", "deprecated"),  # announced, no date
        ("gpt-6-luna", "2030-01-01", "active"),
        ("azure/gpt-6-luna", "2026-12-25", "active"),  # a launch-day expiry is no notice
        ("azure/gpt-6-luna", "2028-01-01", "retiring_soon"),
        ("azure/gpt-4o", "2026-12-25", "deprecated"),  # a successor is named
    ],
)
def test_severity_follows_the_day(typed, day, severity):
    assert match(typed).model.severity(Calendar(date.fromisoformat(day))) == severity


@pytest.mark.parametrize(
    ("typed", "platform", "row", "is_borrowed"),
    [
        ("GPT-4o", "openai", "gpt-4o-2024-08-06", False),
        ("models/gemini-2.5-flash", "gemini", "gemini-2.5-flash", False),
        ("vertex_ai/gemini-2.5-flash", "vertex", "gemini-2.5-flash", False),
        ("claude-3-haiku@20240307", "vertex", "claude-3-haiku@20240307", False),
        ("bedrock/invoke/us.anthropic.claude-v2:1", "bedrock", "anthropic.claude-v2:1", False),
        ("groq/qwen/qwen3-32b", "groq", "qwen/qwen3-32b", False),
        ("openrouter/openai/gpt-4", "openrouter", "gpt-4-0613", True),
        ("claude-3-sonnet@20240229", "vertex", "claude-3-sonnet-20240229", True),
        ("claude-3.5-sonnet-20240620", "anthropic", "claude-3-5-sonnet-20240620", True),
        ("llama3-70b-8192", "groq", "llama3-70b-8192", True),
    ],
)
def test_spellings(typed, platform, row, is_borrowed):
    found = match(typed)
    assert (found.platform, found.model.id, found.is_borrowed) == (platform, row, is_borrowed)


def test_an_unlisted_snapshot_has_a_base_and_a_tier_has_none():
    assert (match("gpt-4o-2031-01-01").model, match("gpt-4o-2031-01-01").base.id) == (None, "gpt-4o-2024-08-06")
    assert match("gpt-4-mini").base is None


@pytest.mark.parametrize(
    ("typed", "new"),
    [
        ("gpt-3.5-turbo-0613", "gpt-5.6-terra"),  # by way of a retired successor
        ("whisper-1", "gpt-transcribe"),  # the first listed is on another API
        ("claude-3-5-haiku-latest", "claude-haiku-4-5-20251001"),
        ("claude-3-haiku@20240307", "claude-haiku-5-5"),  # Vertex is retiring the maker's choice
        ("eu.anthropic.claude-3-7-sonnet-20250219-v1:0", "eu.anthropic.claude-sonnet-5-5"),
        ("openrouter/anthropic/claude-3-haiku", "claude-haiku-4.5"),
        ("codex-mini-latest", None),
    ],
)
def test_successors(typed, new):
    assert moved(typed) == new


@pytest.mark.parametrize(
    ("typed", "new"),
    [
        ("claude-3-7-sonnet-latest", "claude-sonnet-4-6"),
        ("claude-3-7-sonnet@20250219", "claude-sonnet-4-6"),
        ("us.anthropic.claude-3-7-sonnet-20250219-v1:0", "us.anthropic.claude-sonnet-4-6"),
        ("anthropic/claude-3.7-sonnet", "claude-sonnet-4.6"),
        ("claude-3-opus-20240229", "claude-opus-4-8"),  # another model keeps its own successor
    ],
)
def test_a_choice_covers_every_spelling(typed, new):
    assert moved(typed, **{"claude-3-7-sonnet-20250219": "Claude-Sonnet-4-6"}) == new


@pytest.mark.parametrize("new", ["gpt-4", "", 'x"); drop', "two words"])
def test_a_retired_or_malformed_choice_is_refused(new):
    with pytest.raises(ChoiceError):
        Targets(REGISTRY, TODAY, {"gpt-4o": new})
