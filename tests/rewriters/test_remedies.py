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


def test_in_part_the_edits_are_made_and_the_blocker_is_a_to_do(tmp_path):
    fix, _ = fix_of(tmp_path, STOPS)
    assert (fix.safety, [(one.key, one.answer) for one in fix.remedies]) == ("manual", [("in-part", "no")])

    fix, files = fix_of(tmp_path, STOPS, {"in-part": "yes"})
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
