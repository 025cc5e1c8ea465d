"""Codes, their messages, and how a fix's diagnostics are merged and ranked."""

import re
from pathlib import Path

import pytest

import rewriters
from registry.rules.rulebook import bundled_rulebook
from rewriters.diagnostics import Assumption, Code, Location, Rank, merged, report
from rewriters.diagnostics.condensing import condensed
from rewriters.diagnostics.explanations import explain_assumption, explain_code
from rewriters.diagnostics.kinds import SAID_BY
from rewriters.results import Safety

MOVE = {"old": "old-1", "target": "new-1"}


def at(line, code, **details):
    return report(code, Location("a.py", line), **details).with_details(**MOVE)


def ranked(diagnostics):
    return [(one.rank.label, str(one.code), [place.line for place in one.places]) for one in diagnostics]


def test_each_code_and_assumption_is_explained():
    for code in Code:
        assert re.fullmatch(r"[a-z]+(-[a-z]+)*", code)
        assert explain_code(code).means.endswith(".")
        assert explain_code(code).settle
    assert all(explain_assumption(one).endswith(".") for one in Assumption)


def test_each_code_is_given_by_the_engine_or_by_a_rule():
    files = (path for path in Path(rewriters.__file__).parent.rglob("*.py") if path.name != "kinds.py")
    named = {name for path in files for name in re.findall(r"\bCode\.([A-Z_]+)", path.read_text(encoding="utf-8"))}
    by_rules = {Code(rule.code).name for rule in bundled_rulebook().rules if rule.code}
    assert {code.name for code in Code} == named | by_rules


def test_a_code_is_only_covered_by_a_more_serious_one():
    order = list(Code)
    assert all(order.index(other) < order.index(code) for code, others in SAID_BY.items() for other in others)


def test_one_cause_in_many_places_is_one_diagnostic():
    (one,) = merged(at(line, Code.PARAMETER_IGNORED, param=param) for line, param in [(9, "stop"), (2, "top_k")])
    assert one.sentence.startswith("a.py:2: No caller sets top_k and stop today")
    assert one.sentence.endswith("See also a.py:9.")


def test_many_models_are_not_listed():
    (one,) = merged(at(1, Code.TARGET_UNKNOWN, target=f"new-{number}") for number in range(3))
    assert one.message.startswith("The new model is not in the registry")


def test_braces_in_a_detail_stay_text():
    assert "{gpt}" in at(1, Code.ROW_MISSING, target="{gpt}").message


def test_the_most_serious_comes_first():
    found = [at(1, Code.MAKE_MIGRATIONS), at(2, Code.OTHER_HOST), at(3, Code.ROW_MISSING), at(4, Code.ID_EXTENDED)]
    assert [one.at.line for one in merged(found)] == [4, 3, 2, 1]


def test_a_vaguer_doubt_only_adds_its_place_to_the_one_that_makes_its_point():
    found = [at(7, Code.UNKNOWN_CALLEE, pitfall="fails"), at(3, Code.UNTRACED_REQUEST)]
    assert ranked(merged(found)) == [("doubt", "untraced-request", [3, 7])]


def test_several_changes_are_one_doubt_and_a_to_do_each():
    found = [at(line, Code.CHANGE_NEEDED, change=param, param=param, why="") for line, param in enumerate("ab", 1)]
    assert ranked(condensed(found)) == [
        ("doubt", "changes-needed", [1, 2]),
        ("todo", "change-needed", [1]),
        ("todo", "change-needed", [2]),
    ]
    assert "needs changes to a and b" in condensed(found)[0].message


@pytest.mark.parametrize(
    ("codes", "ranks"),
    [
        ([Code.ROW_ADDED], [Rank.DOUBT]),
        ([Code.ROW_ADDED, Code.NAMED_AFTER_MODEL], [Rank.DOUBT, Rank.DOUBT]),
        ([Code.OTHER_HOST, Code.ROW_ADDED], [Rank.DOUBT, Rank.TO_DO]),
        ([Code.ROW_MISSING, Code.OTHER_HOST], [Rank.DOUBT, Rank.DOUBT]),
        ([Code.ID_EXTENDED, Code.OTHER_HOST, Code.ROW_MISSING], [Rank.BLOCKER, Rank.DOUBT, Rank.TO_DO]),
    ],
)
def test_condensing_never_changes_the_safety(codes, ranks):
    found = [at(line, code) for line, code in enumerate(codes, 1)]
    assert [(one.code, one.rank) for one in condensed(found)] == list(zip(codes, ranks, strict=True))
    assert Safety.of(condensed(found)) is Safety.of(found)
