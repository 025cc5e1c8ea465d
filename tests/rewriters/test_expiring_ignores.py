"""Ignores with a last day, in comments and in ignore files."""

from datetime import date

import pytest

from registry.model import Calendar
from rewriters.engine import Survey
from rewriters.options import Choices, Ignore, Options
from tests.helpers.engine import rewritten, write
from tests.helpers.samples import REJECTED

SETTING = 'MODEL = "gpt-4-0613"'
CALL = 'import openai\nopenai.OpenAI().chat.completions.create(model="gpt-4-0613", messages=[])'
LAST_DAY, DAY_AFTER, LATER = date(2027, 3, 1), date(2027, 3, 2), date(2027, 6, 1)


def survey_on(day, folder, files):
    write(folder, files)
    return Survey([folder], Options(Calendar(day)))


def outcome(day, folder, files):
    """The files with something to fix, and the warnings."""
    plan = survey_on(day, folder, files).plan
    paths = (one.path for one in plan.findings if one.safety)
    return " ".join(paths), [f"{one.at.place} {one.code}" for one in plan.ignore_warnings]


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.py", f"{SETTING}  # modelbump-ignore until 2027-03-01", 1),
        ("a.py", f"# modelbump-ignore-next-line until 2027-03-01: the benchmark\r\n{SETTING}", 1),
        ("a.py", f"{SETTING}  # modelbump-ignore  Until: 2027/3/1.", 1),
        ("a.py", f"{SETTING}  # arol-ignore until\u00a02027\u201303\u201301", 1),
        ("a.js", f"const {SETTING}; /* modelbump-ignore until 2027-03-01*/", 1),
        ("a.py", "import openai\nopenai.beta.assistants.list()  # modelbump-ignore until 2027-03-01", 2),
        ("a.py", f"{REJECTED.rstrip()}  # modelbump-ignore until 2027-03-01", 3),
    ],
)
def test_a_comment_holds_through_its_last_day(tmp_path, name, text, line):
    assert outcome(LAST_DAY, tmp_path, {name: text}) == ("", [])
    assert outcome(DAY_AFTER, tmp_path, {}) == (name, [f"{name}:{line} ignore-expired"])
    (fix,) = survey_on(DAY_AFTER, tmp_path, {}).plan.fixes
    assert any("expired after 2027-03-01" in note for note in fix.notes)


@pytest.mark.parametrize("day", ["2027-02-30", "01/03/2027", "2027-03", "2027-03-011", "20270301", "1-Mar-27"])
def test_a_mistyped_date_ignores_nothing_and_its_line_is_not_edited_unasked(tmp_path, day):
    plan = survey_on(LAST_DAY, tmp_path, {"a.py": f"{CALL}  # modelbump-ignore until {day}"}).plan
    assert [one.code for one in plan.ignore_warnings] == ["ignore-date-unreadable"]
    assert (plan.fixes[0].safety, plan.findings[0].safety) == ("review", "review")
    assert survey_on(LAST_DAY, tmp_path, {"a.py": CALL}).plan.fixes[0].safety == "safe"


@pytest.mark.parametrize(
    ("tail", "is_pointed_out"),
    [
        ("", False),
        (": until we migrate", False),
        (" added on 2026-01-01", False),
        (": until 2026-01-01", True),
        (" (pinned until 2026-01-01)", True),
        (" until March 2026", True),
        (" until 2.0 ships", True),
        (" until", True),
    ],
)
def test_a_reason_is_no_date(tmp_path, tail, is_pointed_out):
    files = {"a.py": f"{SETTING}  # modelbump-ignore{tail}"}
    assert outcome(LATER, tmp_path, files) == ("", ["a.py:1 ignore-never-ends"] * is_pointed_out)


@pytest.mark.parametrize(
    ("text", "back", "warning"),
    [
        ("# modelbump-ignore until 2027-03-01: why\n# More.\na.py\nb.py\n\nc.py\n", "a.py b.py", "1 ignore-expired"),
        ("a.py\r\n#modelbump-ignore until 2027-03-01\r\n\r\nb.py\r\n# why\r\nc.py", "b.py", "2 ignore-expired"),
        ("a.py\nb.py  # modelbump-ignore until 2027-03-01\nc.py\n", "b.py", "2 ignore-expired"),
        ("# modelbump-ignore until 2027-03-01\n\n# why\n*.py\n", "", "1 ignore-expired"),
        ("# until 2027-03-01\n*.py\n", "", "1 ignore-never-ends"),
    ],
)
def test_an_entry_holds_through_its_last_day(tmp_path, text, back, warning):
    files = {".modelbumpignore": text, **dict.fromkeys(["a.py", "b.py", "c.py"], SETTING)}
    assert outcome(LAST_DAY, tmp_path, files)[0] == ""
    assert outcome(DAY_AFTER, tmp_path, {}) == (back, [f".modelbumpignore:{warning}"])


def test_an_entry_with_a_mistyped_date_in_a_folder(tmp_path):
    files = {"old/.modelbumpignore": "# modelbump-ignore until 2027-13-01\n/a.py\n", "old/a.py": CALL, "a.py": CALL}
    plan = survey_on(LAST_DAY, tmp_path, files).plan
    assert [(fix.lead.path, fix.safety) for fix in plan.fixes] == [("a.py", "safe"), ("old/a.py", "review")]


@pytest.mark.parametrize(
    ("name", "whole_file", "dated", "renewed"),
    [
        (
            "a.py",
            False,
            f"# modelbump-ignore-next-line until 2027-03-01: first\n{SETTING}\n",
            f"# modelbump-ignore-next-line until 2027-06-01: second\n{SETTING}\n",
        ),
        (
            ".modelbumpignore",
            True,
            "# modelbump-ignore until 2027-03-01: first\n/a.py\n\n",
            "# modelbump-ignore until 2027-06-01: second\n/a.py\n\n",
        ),
    ],
)
def test_an_ignore_is_written_with_its_date_and_renewed_in_place(tmp_path, name, whole_file, dated, renewed):
    files = {"a.py": f"{SETTING}\n"}
    for day, ignore, text in [
        (LAST_DAY, Ignore("first", whole_file, LAST_DAY), dated),
        (DAY_AFTER, Ignore("second", whole_file, LATER), renewed),
    ]:
        survey = survey_on(day, tmp_path, files)
        files = rewritten(survey.replan(Choices(ignores={survey.plan.fixes[0].lead.key: ignore})))
        assert files == {name: text.encode()}
        assert outcome(day, tmp_path, files) == ("", [])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", f"{SETTING}  # modelbump-ignore%s  # noqa: E501\n"),
        ("a.js", f"const {SETTING}; /* modelbump-ignore%s */ start();\n"),
    ],
)
def test_renewing_for_good_leaves_the_rest_of_the_line(tmp_path, name, text):
    survey = survey_on(DAY_AFTER, tmp_path, {name: text % " until 2027-03-01: first"})
    plan = survey.replan(Choices(ignores={survey.plan.fixes[0].lead.key: Ignore("second")}))
    assert rewritten(plan) == {name: (text % ": second").encode()}
