"""Once the fixes are made, the places that a person is sent to have their new line numbers."""

import pytest

from modelbump_tui.work.renumbering import Renumbering
from tests.app.ui.plans import Builder
from tests.helpers.command import modelbump
from tests.helpers.plans import todo

TEXT = "one\n  two\n  three\nold-small-1\n"
CALLS = """\
from openai import OpenAI
OpenAI().chat.completions.create(
    model="gpt-4o",
    messages=[],
    temperature=0,
)
OpenAI().chat.completions.create(model="gpt-4o", messages=[], **unknown())
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("two", "2", [1, 2, 3, 4]),
        ("two", "two\n  more", [1, 2, 4, 5]),
        ("  two\n", "", [1, 2, 2, 3]),
        ("one\n  two\n  three", "all", [1, 1, 1, 2]),
        ("", "import x\n", [2, 3, 4, 5]),
        ("small-1\n", "small-1\nlast\n", [1, 2, 3, 4]),
    ],
)
def test_each_line_is_followed(old, new, lines, newline):
    build = Builder({"a.py": TEXT.replace("\n", newline)})
    build.fix("a.py", diagnostics=tuple(todo("Look.", f"a.py:{line}") for line in (1, 2, 3, 4)))
    edit = build.edit("a.py", old.replace("\n", newline), new.replace("\n", newline))
    (fix,) = Renumbering(build.plan(), [edit]).plan.fixes
    assert ([one.at.line for one in fix.diagnostics], fix.lead.line) == (lines, lines[-1])


@pytest.mark.parametrize("flags", [["--yes"], ["--write"], ["--yes", "--include-review"]])
def test_the_summary_names_the_line_that_the_call_is_on_afterwards(repo, flags):
    repo.commit({"a.py": CALLS})
    out = modelbump(repo.root, "fix", *flags).out
    assert "unknown()" in repo.read("a.py").decode().splitlines()[7]
    assert ("a.py:8" in out, "a.py:7" in out) == (True, False)


def test_the_pull_request_and_the_commit_do_too(repo, tmp_path):
    repo.commit({"a.py": CALLS})
    modelbump(repo.root, "fix", "--yes", "--include-review", "--pr-body", tmp_path / "body.md")
    for text in ((tmp_path / "body.md").read_text(), repo.git("log", "-1")):
        assert ("a.py:8" in text, "a.py:7" in text) == (True, False)
