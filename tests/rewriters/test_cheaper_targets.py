"""A successor that at least doubles the price, and two models that become one."""

import pytest

from registry.load import bundled_registry
from registry.model import Calendar
from registry.prices import cheaper_than
from registry.successors import recommend
from rewriters.plan.cheaper_targets import MOST_FIXES_TRIED
from tests.helpers.engine import TODAY, plan_of, rewritten
from tests.helpers.samples import SAFE

OPENAI = "from openai import OpenAI\nclient = OpenAI()\n"


def ask(model, more=""):
    return f"client.chat.completions.create(model={model}, messages=[]{more})\n"


DEAR = OPENAI + ask('"gpt-3.5-turbo"', ", max_tokens=500")


def said(plan, *codes):
    return list(dict.fromkeys(one.message for fix in plan.fixes for one in fix.diagnostics if one.code in codes))


def outcome(plan):
    return [(fix.lead.replacement, fix.safety) for fix in plan.fixes]


def test_the_cheapest_is_named_and_then_chosen(tmp_path):
    plan = plan_of(tmp_path, {"a.py": DEAR})
    assert outcome(plan) == [("gpt-5.6-terra", "safe")]
    assert said(plan, "cheaper-target") == [
        "gpt-5.6-terra costs 4 to 8 times as much as gpt-3.5-turbo. The fix is no less safe with gpt-6-luna "
        "($0.10 in and $0.50 out per million tokens), which `--prefer cheaper` chooses."
    ]
    preferred = plan_of(tmp_path, prefers_cheaper=True)
    assert outcome(preferred) == [("gpt-6-luna", "safe")]
    assert preferred.fixes[0].moves[0].basis == "the cheapest that takes the request"
    assert "so it gets gpt-6-luna" in said(preferred, "cheaper-target-chosen")[0]
    assert rewritten(preferred) == rewritten(plan_of(tmp_path, to={"gpt-3.5-turbo": "gpt-6-luna"}))


@pytest.mark.parametrize("prefers_cheaper", [False, True])
@pytest.mark.parametrize(
    ("text", "to", "target"),
    [
        (DEAR, {"gpt-3.5-turbo": "gpt-5.6-sol"}, "gpt-5.6-sol"),
        (SAFE.replace("claude-3-haiku-20240307", "claude-3-5-sonnet-20241022"), {}, "claude-sonnet-5-5"),
    ],
    ids=["a chosen target", "no steep rise"],
)
def test_a_target_that_stands(tmp_path, text, to, target, prefers_cheaper):
    plan = plan_of(tmp_path, {"a.py": text}, to, prefers_cheaper=prefers_cheaper)
    assert (plan.fixes[0].lead.replacement, said(plan, "cheaper-target", "cheaper-target-chosen")) == (target, [])


def test_each_fix_is_tried_with_its_own_request(tmp_path):
    prefill = SAFE.replace("[]", '[{"role": "user", "content": "a"}, {"role": "assistant", "content": "{"}]')
    files = {"a.py": SAFE, "b.py": prefill}
    assert [any("--prefer" in note for note in fix.notes) for fix in plan_of(tmp_path, files).fixes] == [True, False]
    preferred = plan_of(tmp_path, prefers_cheaper=True)
    assert outcome(preferred) == [("claude-haiku-5-5", "safe"), ("claude-haiku-4-5-20251001", "safe")]


def test_a_model_that_the_code_tells_apart_is_passed_over(tmp_path):
    code = 'QUICK_MODEL = "gpt-4o-mini"\nMAIN_MODEL = "gpt-3.5-turbo"\n'
    code += f"{ask('MAIN_MODEL')}if MAIN_MODEL != QUICK_MODEL:\n    {ask('QUICK_MODEL')}"
    plan = plan_of(tmp_path, {"a.py": OPENAI + code}, prefers_cheaper=True)
    assert outcome(plan) == [("gpt-5.6-luna", "safe"), ("gpt-6-luna", "safe")]


def test_a_ported_call_gets_the_cheapest_too(tmp_path):
    call = 'print(client.completions.create(model="gpt-3.5-turbo-instruct", prompt="Hi").choices[0].text)\n'
    plan = plan_of(tmp_path, {"a.py": OPENAI + call}, prefers_cheaper=True)
    assert b'chat.completions.create(model="gpt-6-luna"' in rewritten(plan)["a.py"]


def test_only_naming_has_a_limit(tmp_path):
    files = {f"a{number}.py": DEAR for number in range(MOST_FIXES_TRIED + 1)}
    named = [fix for fix in plan_of(tmp_path, files).fixes if any("--prefer" in note for note in fix.notes)]
    assert len(named) == MOST_FIXES_TRIED
    assert set(outcome(plan_of(tmp_path, prefers_cheaper=True))) == {("gpt-6-luna", "safe")}


def test_every_stand_in_is_live_cheaper_and_of_the_same_kind_and_maker():
    registry, calendar = bundled_registry(), Calendar(TODAY)
    moves = [(old, new.model) for old in registry.models if (new := recommend(registry, old, calendar))]
    found = [(old, new, one) for old, new in moves for one in cheaper_than(new, old, registry, calendar)]
    assert len(found) > 100
    for old, new, one in found:
        assert (one.severity(calendar), one.api, one.platform) == ("active", new.api, old.platform)
        assert one.input_price <= new.input_price
        assert all((word in one.id) == (word in new.id) for word in ("claude", "gemini", "llama", "audio", "search"))


TIERS = "gpt-4o and gpt-4o-mini would both be gpt-6-luna, so two tiers become one model."
FALLBACK = "gpt-4o and {} would both be gpt-6-luna, so a model and its fallback become one model."


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({".env.example": "FAST_MODEL=gpt-4o-mini\nSMART_MODEL=gpt-4o\n"}, [TIERS]),
        ({"a.yaml": "model: gpt-4o\nfallback:\n  model: gpt-4o-mini\n"}, [FALLBACK.format("gpt-4o-mini")]),
        (
            {"a.py": OPENAI + "try:\n    " + ask('"gpt-4o"') + "except Exception:\n    " + ask('"gpt-6-luna"')},
            [FALLBACK.format("gpt-6-luna")],
        ),
        ({"a.yaml": "model: gpt-4o\n", "b.yaml": "model: gpt-4o-mini\n"}, []),
        ({"a.yaml": "model: gpt-4o\nfallback_model: gpt-4o-2024-08-06\n"}, []),
        ({"a.yaml": "model: gpt-4o\nfallback_model: gpt-3.5-turbo\n"}, []),
    ],
    ids=["tiers", "a named fallback", "a live model in a handler", "unrelated files", "one model", "two targets"],
)
def test_two_models_that_become_one(tmp_path, files, expected):
    assert said(plan_of(tmp_path, files), "tiers-merge", "fallback-merges") == expected


def test_the_cheapest_can_be_the_fallback(tmp_path):
    files = {"a.yaml": "model: gpt-4o\nfallback_model: gpt-3.5-turbo\n"}
    assert len(said(plan_of(tmp_path, files, prefers_cheaper=True), "fallback-merges")) == 1
