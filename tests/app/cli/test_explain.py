"""`modelbump explain`."""

import re

import pytest

from modelbump_tui.cli.root import run
from rewriters.diagnostics import Assumption, Code
from rewriters.diagnostics.explanations import explain_assumption, explain_code
from tests.helpers.command import modelbump
from tests.helpers.repos import write_files
from tests.helpers.samples import MANUAL


@pytest.fixture
def explain(capsys):
    def explain(*arguments, code=0):
        assert run(["explain", *arguments]) == code
        return capsys.readouterr()

    return explain


def test_every_code_and_assumption_is_explained(explain):
    for code in Code:
        out = explain(code).out
        assert out.startswith(f"{code}\n")
        assert all(part in out for part in (explain_code(code).means, explain_code(code).settle, code.rank.label))
    for assumption in Assumption:
        assert explain_assumption(assumption) in explain(assumption).out


def test_with_no_argument_it_lists_each_once(explain):
    assert sorted(re.findall(r"^  (\S+)", explain().out, re.M)) == sorted([*Code, *Assumption])


@pytest.mark.parametrize("spelling", ["SDK_TOO_OLD", "Sdk-Too_old", "[sdk-too-old]"])
def test_forgives_the_spelling(explain, spelling):
    assert explain(spelling) == explain("sdk-too-old")


@pytest.mark.parametrize(("typed", "offered"), [("sdk-to-old", "sdk-too-old"), ("tune", "fine-tune")])
def test_an_unknown_code_is_a_usage_error_with_near_matches(explain, typed, offered):
    out, err = explain(typed, code=2)
    assert out == ""
    assert f"'{typed}' is not a code or an assumption. Did you mean {offered}" in err


@pytest.mark.parametrize("typed", ["", "zzzz", "\x1b[2J"])
def test_nothing_is_suggested_for_what_resembles_no_code(explain, typed):
    err = explain(typed, code=2).err
    assert "lists them all" in err
    assert "Did you mean" not in err
    assert "\x1b" not in err


def test_completes_a_code(tmp_path):
    env = {"_MODELBUMP_COMPLETE": "bash_complete", "COMP_WORDS": "modelbump explain sdk_too_o", "COMP_CWORD": "2"}
    assert modelbump(tmp_path, env=env).out.split() == ["plain,sdk-too-old"]


def test_a_code_from_the_text_report_can_be_looked_up(tmp_path):
    write_files(tmp_path, {"search.py": MANUAL})
    report = modelbump(tmp_path, "scan").out
    assert "`modelbump explain CODE`" in report
    code = re.search(r"Blocker .* \[(\S+)\]$", report, re.M)[1]
    assert modelbump(tmp_path, "explain", code).out.startswith("embedding\n")
