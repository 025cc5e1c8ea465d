"""What a fix's doubts say, where a row of `tests/programs/` cannot put it."""

from rewriters.diagnostics import Rank
from tests.helpers.engine import plan_of
from tests.programs.shorthands import spelled_out


def test_a_mock_is_found_after_many_harmless_tests(tmp_path):
    harmless = "import a\nfrom unittest.mock import Mock\nmodel = Mock()\n"
    files = {f"tests/test_{number:02}.py": harmless for number in range(40)}
    files["tests/test_last.py"] = harmless + 'assert model.call_args.kwargs["max_tokens"] == 5\n'
    (fix,) = plan_of(tmp_path, files | {"a.py": spelled_out("a.py", "GPT(messages=[USER], max_tokens=5)")}).fixes
    assert any("tests/test_last.py:4" in doubt for doubt in fix.doubts)


def doubts_of(program, folder):
    (fix,) = plan_of(folder, {"a.py": spelled_out("a.py", f"CLIENTS\n{program}")}).fixes
    return [(one.code, [place.line for place in one.places]) for one in fix.ranked(Rank.BLOCKER, Rank.DOUBT)]


def test_only_the_read_of_a_delta_is_doubted_and_not_where_its_text_goes(tmp_path):
    program = (
        "for event in CLAUDE(messages=[USER], tools=[tool], stream=True):\n"
        "    piece = event.delta.text\n    kept = piece\n    print(kept)\n"
    )
    assert doubts_of(program, tmp_path) == [("reply-block", [5])]


def test_a_fix_says_each_thing_once(tmp_path):
    request = "gpt.chat.completions.create(model=MODEL, messages=[USER], max_tokens=5)\n"
    program = f'import other\nMODEL = "gpt-4o"\n{request}other.run(MODEL)\n'
    program += "".join(f"MODEL.startswith('gpt-4')\n{request[:-2]}, **other.{name}())\n" for name in ("one", "two"))
    assert doubts_of(program, tmp_path) == [
        ("comparison-flips", [8, 10]),
        ("unseen-options", [9, 11]),
        ("unknown-callee", [7]),
    ]


def test_a_django_default_lists_its_migration(tmp_path):
    field = 'from django.db import models\nmodel = models.CharField(max_length=64, default="claude-3-haiku-20240307")\n'
    (fix,) = plan_of(tmp_path, {"models.py": field}).fixes
    (to_do,) = fix.ranked(Rank.TO_DO)
    assert (fix.safety, to_do.at.place) == ("safe", "models.py:2")
    assert "manage.py makemigrations" in to_do.message
