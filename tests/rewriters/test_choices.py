"""Planning again with what a person decided: targets, ignores and optional edits."""

import pytest

from registry.compare import compare
from registry.load import bundled_registry
from registry.model import Calendar
from rewriters.engine import Survey
from rewriters.options import Choices, Ignore, InputError, Options
from tests.helpers.engine import TODAY, plan_of, rewritten, write

CALL = 'client.chat.completions.create(model="gpt-4o", max_tokens=5)\n'


def survey_of(folder, files):
    write(folder, files)
    return Survey([folder], Options(Calendar(TODAY)))


def test_a_target_for_one_fix_leaves_the_others(tmp_path):
    survey = survey_of(tmp_path, {"a.py": CALL, "b.py": CALL})
    first = survey.plan.fixes[0]
    plan = survey.replan(Choices({first.lead.key: "GPT-6-SOL"}))
    assert [(fix.id, fix.moves[0].new_id) for fix in plan.fixes] == [
        (first.id, "gpt-6-sol"),
        (survey.plan.fixes[1].id, "gpt-6-luna"),
    ]
    assert survey.replan(Choices()) == survey.plan


def test_a_trial_shows_what_a_target_does_to_safety(tmp_path):
    survey = survey_of(tmp_path, {"a.py": CALL})
    (fix,) = survey.plan.fixes
    assert [survey.trial(fix, new, Choices()).safety for new in ("gpt-6-sol", "gpt-5.4", "gpt-6.2-sol")] == [
        "safe",
        "review",
        "manual",
    ]
    with pytest.raises(InputError, match="retired"):
        survey.trial(fix, "gpt-4", Choices())


def test_a_trial_moves_what_a_test_expects_too(tmp_path):
    code = 'from openai import OpenAI\nMODEL = "gpt-4o"\nOpenAI().chat.completions.create(model=MODEL, messages=[])\n'
    test = 'from a import MODEL\ndef test_model():\n    assert MODEL == "gpt-4o"\n'
    survey = survey_of(tmp_path, {"a.py": code, "test_a.py": test})
    tried = survey.trial(survey.plan.fixes[0], "gpt-6-luna", Choices())
    assert [edit.text for edit in tried.edits if edit.path == "test_a.py"] == ["gpt-6-luna"]


def test_candidates_lead_with_the_recommendation_then_its_line(tmp_path):
    survey = survey_of(tmp_path, {"a.yaml": "model: claude-3-haiku-20240307"})
    found = survey.candidates(survey.plan.fixes[0].moves[0])
    assert [one.name for one in found[:2]] == ["claude-haiku-4-5-20251001", "claude-haiku-5-5"]
    assert [one.is_same_line for one in found[:3]] == [True, True, False]
    assert {(one.model.platform, one.model.shutdown) for one in found} == {("anthropic", None)}


@pytest.mark.parametrize(
    ("old", "new", "tier", "generation", "warning"),
    [
        ("gpt-4o", "gpt-6-luna", -1, 1, "tier drops"),
        ("claude-3-haiku-20240307", "claude-haiku-4-5", 0, 1, "input price is 4.0 times"),
        ("claude-sonnet-5-5", "claude-haiku-4-5", -1, -1, "window shrinks"),
        ("o3-mini", "gpt-5.6-sol", 1, None, "price"),
    ],
)
def test_comparison(old, new, tier, generation, warning):
    found = compare(*(bundled_registry().match(name).model for name in (old, new)))
    assert (found.tier_change, found.generation_change) == (tier, generation)
    assert warning in " ".join(found.warnings)


@pytest.mark.parametrize(
    ("name", "text", "result"),
    [
        (
            "a.py",
            'if x:\r\n\tMODEL = "gpt-4"\r\n',
            'if x:\r\n\t# modelbump-ignore-next-line: until June\r\n\tMODEL = "gpt-4"\r\n',
        ),
        ("a.py", 'MODEL = \\\n  "gpt-4"\n', 'MODEL = \\\n  "gpt-4"  # modelbump-ignore: until June\n'),
        ("a.ts", 'const model = "gpt-4";', '// modelbump-ignore-next-line: until June\nconst model = "gpt-4";'),
        ("a.yaml", "model: gpt-4", "# modelbump-ignore-next-line: until June\nmodel: gpt-4"),
        ("a.json", '{"model": "gpt-4"}', None),
        ("a[1].yaml", "run: |\n  tool --model gpt-4\n", None),
        (
            "a.py",
            "import openai\nopenai.beta.assistants.list()",
            "import openai\n# modelbump-ignore-next-line: until June\nopenai.beta.assistants.list()",
        ),
    ],
)
def test_an_ignore_is_an_edit_that_silences_the_next_scan(tmp_path, name, text, result):
    survey = survey_of(tmp_path, {name: text})
    (before,) = survey.plan.fixes
    plan = survey.replan(Choices(ignores={before.lead.key: Ignore("until\nJune")}))

    assert [(fix.id, fix.kind) for fix in plan.fixes] == [(before.id, "ignore")]
    if result:
        assert rewritten(plan) == {name: result.encode()}
    else:
        assert (list(rewritten(plan)), plan.new_files) == ([".modelbumpignore"], {".modelbumpignore"})
    assert plan_of(tmp_path, rewritten(plan)).findings == ()


def test_an_entry_joins_the_ignore_file_that_is_there(tmp_path):
    survey = survey_of(tmp_path, {"a.py": CALL, ".modelbumpignore": "old/"})
    plan = survey.replan(Choices(ignores={survey.plan.fixes[0].lead.key: Ignore("kept", whole_file=True)}))
    assert (rewritten(plan), plan.new_files) == ({".modelbumpignore": b"old/\n# kept\n/a.py\n"}, frozenset())


def test_tests_comments_and_docs_are_offered_only_for_accepted_models(tmp_path):
    files = {
        "a.py": 'MODEL = "gpt-4o"  # gpt-4o is quick\nBIG_MODEL = "gpt-4"\n',
        "tests/test_a.py": 'run("gpt-4o"); run("gpt-4")\n',
        "README.md": "Uses gpt-4o.\nSee https://example.com/gpt-4o.\nWe went from gpt-4o to gpt-6-luna.\n",
        "CHANGELOG.md": "Added gpt-4o\n",
        "results/run.json": '{"model": "gpt-4o"}',
    }
    survey = survey_of(tmp_path, files)
    accepted = next(fix for fix in survey.plan.fixes if fix.lead.model_id == "gpt-4o")
    plan = survey.replan(Choices(extras_for=frozenset([accepted.id])))
    optional = [fix for fix in plan.fixes if fix.kind != "model"]

    assert sorted((fix.kind, fix.lead.path) for fix in optional) == [
        ("docs", "README.md"),
        ("docs", "a.py"),
        ("test", "tests/test_a.py"),
    ]
    assert {change.after.path: change.after.text for change in plan.changes([accepted, *optional])} == {
        "a.py": 'MODEL = "gpt-6-luna"  # gpt-6-luna is quick\nBIG_MODEL = "gpt-4"\n',
        "tests/test_a.py": 'run("gpt-6-luna"); run("gpt-4")\n',
        "README.md": files["README.md"].replace("Uses gpt-4o", "Uses gpt-6-luna"),
    }


def test_a_model_for_a_special_job_is_not_of_a_general_line(tmp_path):
    survey = survey_of(tmp_path, {"a.yaml": "model: gpt-4o"})
    found = {one.name: one.is_same_line for one in survey.candidates(survey.plan.fixes[0].moves[0])}
    assert (found["gpt-5.6-terra"], found["gpt-audio-1.5"], found["gpt-6-cyber"]) == (True, False, False)


def test_one_reason_is_said_once_with_all_its_places(tmp_path):
    calls = 'client.chat.completions.create(model=name, stop="x")\n' * 2
    (fix,) = survey_of(tmp_path, {"a.py": f'name = "gpt-4o" if big else "gpt-4"\n{calls}'}).plan.fixes
    (reason,) = fix.doubts
    assert reason.startswith("a.py:2: ")
    assert reason.endswith("See also a.py:3.")
