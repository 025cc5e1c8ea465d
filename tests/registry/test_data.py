"""The bundled facts are whole, and agree with themselves."""

import re
from collections import Counter
from pathlib import Path

import pytest

from registry.actions import bundled_actions
from registry.constants import bundled_constants
from registry.feeds.feed import catalogue
from registry.libraries import bundled_libraries
from registry.load import bundled_registry
from registry.model import Confidence, Status
from registry.request_types import request_types
from registry.rules.rulebook import Action, bundled_rulebook
from registry.spelling import WELL_FORMED_ID
from tests.helpers.engine import plan_of

REGISTRY = bundled_registry()
RULEBOOK = bundled_rulebook()
ROOT = Path(__file__).parents[2]
KINDS = {
    "chat",
    "completion",
    "embedding",
    "image",
    "moderation",
    "realtime",
    "rerank",
    "speech",
    "transcription",
    "video",
}


def test_thirteen_platforms_have_rows():
    assert len({model.platform for model in REGISTRY.models} & REGISTRY.platforms.all.keys()) == 13


def test_no_name_has_two_rows_on_one_platform():
    names = Counter((model.platform, name) for model in REGISTRY.models for name in (model.id, *model.aliases))
    assert [name for name, count in names.items() if count > 1] == []


def test_every_row_is_well_formed():
    for model in REGISTRY.models:
        assert all(WELL_FORMED_ID.fullmatch(name) for name in (model.id, *model.aliases, *model.successors)), model
        assert model.kind in KINDS, model
        assert not (model.status is Status.LIVE and (model.shutdown or model.successors)), model
        assert not (model.status is Status.EXPIRES and (model.successors or not model.shutdown)), model
        assert all(figure is None or figure >= 0 for figure in (model.input_price, model.output_price)), model


def test_only_a_row_from_the_price_list_is_newer_than_the_data():
    """That list does not say when a record was verified, so a later copy of it does not move the data's date."""
    newer = [model for model in REGISTRY.models if model.source_as_of and model.source_as_of > REGISTRY.as_of]
    assert {model.source for model in newer} <= {catalogue().feeds["litellm"].source}


def test_how_a_row_was_compiled_is_shown_on_look_up_and_not_with_a_fix(tmp_path):
    assert [model.id for model in REGISTRY.models if re.search("borrowed|taken from|[Dd]ated by", model.note)] == []
    model = REGISTRY.get("bedrock", "anthropic.claude-3-haiku-20240307-v1:0")
    assert "borrowed" in model.remarks
    (fix,) = plan_of(tmp_path, {"a.py": f'MODEL = "us.{model.id}"\n'}).fixes
    assert not any("borrowed" in one.message for one in fix.diagnostics)


def test_a_row_without_a_source_says_so_and_is_not_confirmed():
    for model in REGISTRY.models:
        if model.source:
            assert model.source.startswith("https://"), model
        else:
            assert model.confidence is not Confidence.CONFIRMED and "no URL" in model.provenance, model


def test_every_name_is_read_back_as_its_own_row():
    for model in REGISTRY.models:
        for name in (model.id, *model.aliases):
            written = REGISTRY.read(name)
            assert written and REGISTRY.match(written.name, model.platform).model is model, name


@pytest.mark.parametrize("rule", RULEBOOK.rules, ids=lambda rule: rule.id)
def test_a_rule_has_what_its_action_needs(rule):
    needs = {Action.RENAME: "to", Action.ADD: "value", Action.SET: "value", Action.MAP: "values", Action.DROP: "params"}
    needed = getattr(rule, needs.get(rule.action, "why"))
    assert needed or needed is False
    assert rule.source.startswith("https://")
    assert all("{" not in text.format(old="", target="", param="") for text in (rule.why, rule.note, rule.doubt))
    for pattern in rule.targets:
        assert any(RULEBOOK.matches(name, (pattern,)) for name in REGISTRY.names), pattern


def test_rules_and_libraries_name_each_other_rightly():
    ids = [rule.id for rule in RULEBOOK.rules]
    typed = (request_types(path.stem) for path in (ROOT / "registry" / "data" / "request_types").glob("*.toml"))
    libraries = {form.library for forms in (bundled_libraries().forms, *typed) for form in forms}
    assert len(ids) == len(set(ids))
    assert {handled.partition("@")[0] for library in libraries for handled in library.handles} <= set(ids)
    assert {name for rule in RULEBOOK.rules for name in rule.libraries} <= {library.id for library in libraries}


def test_no_model_is_named_in_code():
    names = {name for name in REGISTRY.names if any(map(str.isdigit, name)) and len(name) > 4}
    for package in ("registry", "rewriters", "modelbump_tui"):
        for path in (ROOT / package).rglob("*.py"):
            text = path.read_text(encoding="utf-8")
            assert [name for name in names if name in text] == [], path


def test_a_default_of_an_action_and_an_irregular_constant_are_known_models():
    names = [*(action.default_model for action in bundled_actions()), *bundled_constants().irregular.values()]
    assert [name for name in names if not REGISTRY.match(REGISTRY.read(name).name).model] == []
    assert all(action.source.startswith("https://") for action in bundled_actions())
