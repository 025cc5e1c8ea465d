"""Where the diff names no target, the message may."""

from datetime import date

import pytest

from modelbump_tui.history.finding import read_history
from registry.load import bundled_registry
from registry.model import Calendar


def migrations(repo, message, before='MODEL = "gpt-4-turbo"\n', after="MODEL = load()\n"):
    repo.commit({"app.py": before})
    repo.commit({"app.py": after}, message)
    return read_history(repo.root, bundled_registry(), Calendar(date(2026, 12, 25))).migrations


@pytest.mark.parametrize(
    "form",
    [
        "gpt-4-turbo -> gpt-5.5",
        "gpt-4-turbo->gpt-5.5",
        "`gpt-4-turbo` → `gpt-5.5`",
        "GPT-4 Turbo to GPT 5.5",
        "Move from gpt-4-turbo, which is going away, to gpt-5.5",
        "Migrate to gpt-5.5 from gpt-4-turbo",
        "Replace gpt-4-turbo with **gpt-5.5**",
        "Replace the old gpt-4-turbo model in the worker\nwith openai/gpt-5.5",
        "gpt-5.5 instead of gpt-4-turbo",
        "gpt-5.5 replaces gpt-4-turbo",
        "Switch the worker to gpt-5.5",
        "Update the default to gpt-5.5",
        "Set MODEL to gpt-5.5",
        "The worker now uses gpt-5.5",
        "model => gpt-5.5",
        "gpt-4o to gpt-5.4 and gpt-4-turbo to gpt-5.5",
        "gpt-4-turbo -> gpt-5.5, gpt-4o -> gpt-5.4",
        "Replace gpt-4o and gpt-4-turbo with gpt-5.4 and gpt-5.5",
        "Replace gpt-4o/gpt-4-turbo with gpt-5.5",
        "Tidy\n\n- gpt-4o -> gpt-5.4\n- gpt-4-turbo -> gpt-5.5",
        "Replace gpt-4* with gpt-5.5",
    ],
)
def test_a_form_picks_the_target_among_other_models(repo, form):
    [found] = migrations(repo, f"{form}\n\nWe measured claude-opus-5 too.")
    assert (found.from_model, found.to_model, found.evidence) == ("gpt-4-turbo", "gpt-5.5", "message")


@pytest.mark.parametrize(
    ("message", "target"),
    [
        ("gpt-4-turbo is going away\n\nThe server has gpt-5.5.", "gpt-5.5"),
        ("Adopt gpt-5.5", "gpt-5.5"),
        ("Switch to Claude Sonnet 4.6", "claude-sonnet-4.6"),
        ("Switch to Llama 3.3", "llama-3.3"),
        ("Switch to mistral-large-latest", "mistral-large-latest"),
        ("Switch to DeepSeek-V3", "DeepSeek-V3"),
        ("Switch to qwen2.5-72b.", "qwen2.5-72b"),
        ("Switch to grok-4", "grok-4"),
        ("Switch to command-r-plus", "command-r-plus"),
    ],
)
def test_names_of_targets(repo, message, target):
    assert [found.to_model for found in migrations(repo, message)] == [target]


@pytest.mark.parametrize(
    "message",
    [
        "Read the model from the settings",
        "gpt-4-turbo -> gpt-4-turbo-2024-04-09",
        "Switch to gpt-5*",
        "Switch to gpt-5.x",
        "Switch to the gpt-5 family",
        "Stop hard-coding gpt-4-turbo, gpt-4o and gpt-4.1",
        "Stop hard-coding gpt-4-turbo/gpt-4o",
        "Tidy\n\n- gpt-4-turbo\n- gpt-4o",
        "Drop gpt-4-turbo. Also remove gpt-4o",
        "Drop gpt-4-turbo; gpt-4o -> gpt-5.4",
        "Drop gpt-4-turbo. We may try gpt-5.4 or gpt-5.5",
        "Update search to text-embedding-3-small",
        "Add a command-line flag",
        "Tidy\n\nThe docs mention gpt-5.5.",
        "Drop gpt-4-turbo\n\nCo-Authored-By: Claude Opus 4.5 <noreply@anthropic.com>",
    ],
)
def test_never_a_target(repo, message):
    assert [(found.to_model, found.evidence) for found in migrations(repo, message)] == [(None, "removal")]


def test_a_model_that_the_diff_also_leaves_is_no_target(repo):
    found = migrations(repo, "Goodbye gpt-4o", before='MODEL = "gpt-4-turbo"\nFAST_MODEL = "gpt-4o"\n')
    assert [one.to_model for one in found] == [None, None]


def test_an_aside_is_no_target_for_several_models_that_it_does_not_name(repo):
    before = 'MODEL = "gpt-4-turbo"\nFAST_MODEL = "gpt-4o"\n'
    found = migrations(repo, "Tidy\n\nUpdate the example to qwen3", before=before)
    assert [one.to_model for one in found] == [None, None]


def test_the_diff_outweighs_the_message(repo):
    [found] = migrations(repo, "gpt-4-turbo -> gpt-5.5", after='MODEL = "gpt-5.4"\n')
    assert (found.to_model, found.evidence) == ("gpt-5.4", "diff")


def test_a_message_alone_is_no_migration(repo):
    assert migrations(repo, "gpt-4-turbo -> gpt-5.5", before="x = 1\n") == ()


@pytest.mark.parametrize(
    ("ending", "is_assisted"),
    [
        ("Co-Authored-By: Claude <noreply@anthropic.com>", True),
        ("Co-authored-by: Copilot <1+Copilot@users.noreply.github.com>", True),
        ("🤖 Generated with [Claude Code](https://example.com)", True),
        ("Assisted-by: Gemini", True),
        ("Co-authored-by: Claude <claude@example.com>", False),
        ("Co-authored-by: dependabot[bot] <bot@example.com>", False),
        ("Answers are now written by Claude.", False),
    ],
)
def test_signs_of_an_assistant(repo, ending, is_assisted):
    assert [found.ai_assisted for found in migrations(repo, f"Tidy\n\n{ending}")] == [is_assisted]
