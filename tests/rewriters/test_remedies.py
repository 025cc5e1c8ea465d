"""Questions, remedies that are switched off, and fixes that are applied in part."""

import pytest

from rewriters.options import InputError
from tests.helpers.engine import plan_of, rewritten

BEDROCK = """import boto3
client = boto3.client("bedrock-runtime")
client.converse(modelId="anthropic.claude-3-haiku-20240307-v1:0", messages=[{"role": "user", "content": []}])
"""
AZURE = """from openai import AzureOpenAI
AzureOpenAI().chat.completions.create(model="gpt-4o", messages=[], max_tokens=900)
"""
VERTEX = """from google import genai
client = genai.Client(vertexai=True, location="us-central1")
client.models.generate_content(model="gemini-2.0-flash", contents="Hi")
"""
EMBEDDING = """from google import genai
genai.Client().models.embed_content(model="gemini-embedding-001", contents="Hi")
"""
OVERRIDDEN = """import os
from openai import OpenAI
MODEL = os.getenv("MODEL", "gpt-4o-mini")
OpenAI().chat.completions.create(model=MODEL, messages=[], temperature=0)
"""
STOPS = """from openai import OpenAI
OpenAI().chat.completions.create(model="gpt-4o-mini", messages=[], max_tokens=900, stop=["x"])
"""
CAPPED = STOPS.replace(', stop=["x"]', "")
OLD_PIN = {"requirements.txt": "openai==1.30.0\n"}
SHARES_OPTIONS = """import anthropic
from openai import OpenAI
OPTIONS = {"max_tokens": 900}
OpenAI().chat.completions.create(model="gpt-4o-mini", messages=[], **OPTIONS)
anthropic.Anthropic().messages.create(model="claude-sonnet-4-6", messages=[], **OPTIONS)
"""
CALL = "from openai import OpenAI\nOpenAI().chat.completions.create(model=model, messages=[])\n"
LINKED = {
    "copy-row": (
        'model = "gpt-4o-mini"\nKINDS = {"gpt-4o-mini": "chat"}\nprint(KINDS[model])\n' + CALL,
        '"gpt-6-luna": "chat"',
        "row-missing",
    ),
    "update-prices": (
        'model = "gpt-4o-mini"\nINPUT_PRICE = 0.15\nOUTPUT_PRICE = 0.60\n' + CALL,
        "OUTPUT_PRICE = 0.50",
        "price-stale",
    ),
    "update-picker": (
        'import streamlit as st\nmodel = st.selectbox("Model", ["gpt-4o-mini", "gpt-6-luna"])\n' + CALL,
        '["gpt-6-luna"]',
        "applied-in-part",
    ),
}
QUESTIONS = {
    "bedrock-geography": (BEDROCK, "eu", "geography-chosen", 'modelId="eu.anthropic.claude-haiku-4-5-20251001-v1:0"'),
    "deployment.gpt-4o": (AZURE, "chat-2", "deployment-chosen", '"chat-2", messages=[], max_completion_tokens=900'),
    "vertex-location": (VERTEX, "eu", "location-chosen", 'location="eu"'),
    "index-rebuilt": (EMBEDDING, "yes", "index-to-rebuild", 'model="gemini-embedding-2"'),
}


def fix_of(folder, text, answers=None, **files):
    plan = plan_of(folder, {"a.py": text, **files}, to={"gpt-4o": "gpt-6-luna"}, answers=answers or {})
    (fix,) = plan.fixes
    return fix, {path: data.decode() for path, data in rewritten(plan).items()}


def ranks(fix):
    return {str(one.code): one.rank.label for one in fix.diagnostics}


@pytest.mark.parametrize("key", QUESTIONS)
def test_a_fix_is_manual_until_its_question_is_answered(key, tmp_path):
    text, answer, doubt, written = QUESTIONS[key]
    fix, _ = fix_of(tmp_path, text)
    assert (fix.safety, fix.remedies[0].key, fix.remedies[0].answer) == ("manual", key, "")
    assert key in fix.diagnostics[0].message

    fix, files = fix_of(tmp_path, text, {key: answer})
    assert (fix.safety, fix.remedies[0].answer, ranks(fix)[doubt]) == ("review", answer, "doubt")
    assert written in files["a.py"]


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        (VERTEX, {"vertex-location": "us-east4"}),
        (AZURE, {"deployment.gpt-4": "chat-2"}),
        (AZURE, {"deployment.gpt-4o": "gpt-4o"}),
        (EMBEDDING, {"index-rebuilt": "no"}),
        (EMBEDDING, {"in-part": "yes"}),
    ],
)
def test_an_answer_that_does_not_settle_it_leaves_the_fix_manual(text, answers, tmp_path):
    fix, files = fix_of(tmp_path, text, answers)
    assert (fix.safety, files) == ("manual", {})


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"geography": "eu"}, "'geography' is not one of bedrock-geography"),
        ({"bedrock-geography": "mars"}, "is one of us, eu"),
        ({"deployment": "chat"}, "deployment.OLD"),
        ({"deployment.gpt-4o": 'a"b'}, "is not a deployment's name"),
        ({"vertex-location": 'eu"'}, "is not a location"),
        ({"guard": "off"}, "is one of yes, no"),
        ({"old-sdk": "yes"}, "is one of keep, upgrade"),
    ],
)
def test_a_bad_answer_is_refused(answers, message, tmp_path):
    with pytest.raises(InputError, match=message):
        fix_of(tmp_path, AZURE, answers)


def test_without_its_guard_a_change_reaches_every_model_and_is_doubted(tmp_path):
    fix, files = fix_of(tmp_path, OVERRIDDEN)
    assert (fix.safety, [(one.key, one.answer) for one in fix.remedies]) == ("safe", [("guard", "yes")])
    assert " if MODEL" in files["a.py"]

    fix, files = fix_of(tmp_path, OVERRIDDEN, {"guard": "no"})
    assert (fix.safety, ranks(fix)["model-overridden"]) == ("review", "doubt")
    assert 'temperature=0, reasoning_effort="none")' in files["a.py"]


def test_a_pin_that_is_not_to_be_raised_becomes_work_by_hand(tmp_path):
    files = {"requirements.txt": "google-genai==1.0.0\n"}
    text = """from google import genai
genai.Client().models.generate_content(model="gemini-2.0-flash", contents="Hi", config={"max_output_tokens": 50})
"""
    fix, changed = fix_of(tmp_path, text, **files)
    assert (sorted(changed), ranks(fix)["pin-raised"]) == (["a.py", "requirements.txt"], "doubt")

    fix, changed = fix_of(tmp_path, text, {"raise-pin": "no"}, **files)
    assert (list(changed), ranks(fix)["raise-pin"], ranks(fix)["applied-in-part"]) == (["a.py"], "todo", "doubt")


@pytest.mark.parametrize("key", LINKED)
def test_a_linked_edit_that_is_switched_off_is_named_as_work(key, tmp_path):
    text, written, work = LINKED[key]
    assert written in fix_of(tmp_path, text)[1]["a.py"]

    fix, files = fix_of(tmp_path, text, {key: "no"})
    assert written not in files["a.py"]
    assert (fix.safety, work in ranks(fix)) == ("review", True)


def test_a_port_is_made_unasked_and_can_be_switched_off(tmp_path):
    fix, files = fix_of(tmp_path, STOPS)
    assert (fix.safety, [(one.key, one.answer) for one in fix.remedies]) == ("review", [("port", "yes")])
    assert "stop=" not in files["a.py"]


def test_in_part_the_edits_are_made_and_the_blocker_is_a_to_do(tmp_path):
    fix, _ = fix_of(tmp_path, STOPS, {"port": "no"})
    assert (fix.safety, [(one.key, one.answer) for one in fix.remedies]) == (
        "manual",
        [("in-part", "no"), ("port", "no")],
    )

    fix, files = fix_of(tmp_path, STOPS, {"port": "no", "in-part": "yes"})
    assert (fix.safety, ranks(fix)["applied-in-part"], ranks(fix)["parameter-rejected"]) == ("review", "doubt", "todo")
    assert '"gpt-6-luna", messages=[], max_completion_tokens=900' in files["a.py"]
    assert 'stop=["x"]' in files["a.py"]


def test_in_part_no_edit_is_made_that_breaks_another_call(tmp_path):
    fix, files = fix_of(tmp_path, SHARES_OPTIONS, {"in-part": "yes"})
    assert files["a.py"] == SHARES_OPTIONS.replace("gpt-4o-mini", "gpt-6-luna")
    assert (ranks(fix)["shared-options"], ranks(fix)["change-by-hand"], fix.request_changes) == ("todo", "todo", ())


def test_a_complete_fix_is_not_doubted_for_an_answer_that_it_does_not_need(tmp_path):
    fix, _ = fix_of(tmp_path, OVERRIDDEN, {"in-part": "yes", "index-rebuilt": "yes"})
    assert fix.safety == "safe"


def test_a_plain_change_that_every_model_takes_is_still_doubted(tmp_path):
    text = """import os, anthropic
MODEL = os.getenv("MODEL", "claude-opus-4-1")
anthropic.Anthropic().messages.create(model=MODEL, messages=[], max_tokens=9000, temperature=0)
"""
    assert fix_of(tmp_path, text)[0].safety == "safe"

    fix, files = fix_of(tmp_path, text, {"guard": "no"})
    assert (fix.safety, ranks(fix)["change-is-shared"]) == ("review", "doubt")
    assert "temperature" not in files["a.py"]


def test_the_guard_stays_on_offer_when_the_fix_does_without_the_change(tmp_path):
    text = """from openai import OpenAI
def ask(model):
    OpenAI().chat.completions.create(model=model, messages=[])
ask("gpt-4o-mini")
ask("my-local-model")
"""
    fix, files = fix_of(tmp_path, text, {"guard": "no"})
    assert "reasoning_effort" not in files["a.py"]
    assert [(one.key, one.answer) for one in fix.remedies] == [("guard", "no")]


def test_an_old_sdk_gets_its_own_spelling_or_a_higher_pin(tmp_path):
    fix, files = fix_of(tmp_path, CAPPED, **OLD_PIN)
    assert (fix.safety, [(one.key, one.answer) for one in fix.remedies]) == ("safe", [("old-sdk", "keep")])
    assert (list(files), "extra_body" in files["a.py"]) == (["a.py"], True)

    fix, files = fix_of(tmp_path, CAPPED, {"old-sdk": "upgrade"}, **OLD_PIN)
    assert (fix.safety, ranks(fix)["pin-raised"]) == ("review", "doubt")
    assert 'messages=[], max_completion_tokens=900, reasoning_effort="none")' in files["a.py"]
    assert files["requirements.txt"] == "openai==1.58.0\n"


def test_a_higher_pin_takes_the_place_of_a_cast(tmp_path):
    files = {
        "package.json": '{"dependencies": {"openai": "4.20.0"}}',
        "a.ts": """import OpenAI from "openai";
new OpenAI().chat.completions.create({ model: "gpt-4o-mini", messages: [], max_tokens: 900 });
""",
    }
    assert "as object" in fix_of(tmp_path, "", **files)[1]["a.ts"]

    _, changed = fix_of(tmp_path, "", {"old-sdk": "upgrade"}, **files)
    assert 'max_completion_tokens: 900, reasoning_effort: "none" }' in changed["a.ts"]
    assert "4.20.0" not in changed["package.json"]


@pytest.mark.parametrize(
    "pin", ["openai==2.8.0\n", f"openai==1.30.0 --hash=sha256:{'0' * 64}\n"], ids=["new enough", "cannot be raised"]
)
def test_an_upgrade_is_offered_only_where_it_is_a_second_way(pin, tmp_path):
    fix, files = fix_of(tmp_path, CAPPED, {"old-sdk": "upgrade"}, **{"requirements.txt": pin})
    assert (fix.safety, fix.remedies, list(files)) == ("safe", (), ["a.py"])
