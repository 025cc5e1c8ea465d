"""The diagnostics of many fixes are merged by cause, and split into work, checks and notes."""

from modelbump_tui.text.diagnostics import must_do, to_check, to_know
from modelbump_tui.text.places import place_list
from rewriters.diagnostics import Code, report
from rewriters.source import Source
from tests.helpers.plans import at, blocker, diagnosed, doubt, known_work, note, swap, todo


def fixes_with(*groups):
    return [diagnosed(swap(Source(f"{number}.py", b"old-1")), *group) for number, group in enumerate(groups)]


def said(diagnostics):
    return [(one.message, [place.place for place in one.places]) for one in diagnostics]


def test_work_stands_apart_from_checks_and_notes_with_the_most_serious_first():
    fixes = fixes_with([todo("Deploy."), note("Slower."), doubt("Look.")], [known_work()], [blocker("Port it.")])
    assert [one.message for one in must_do(fixes)] == ["Port it.", known_work().message, "Deploy."]
    assert [one.message for one in to_check(fixes)] == ["Look."]
    assert [one.message for one in to_know(fixes)] == ["Slower."]


def test_one_cause_in_many_fixes_is_said_once_with_all_its_places():
    fixes = fixes_with([doubt("Look.", "b.py:2")], [doubt("Look.", "a.py:9", "b.py:2")])
    assert said(to_check(fixes)) == [("Look.", ["a.py:9", "b.py:2"])]


def test_a_long_list_of_places_names_each_file_once_and_counts_what_it_leaves_out():
    assert place_list(map(at, ["b.py:9", "a.py:1", "b.py:2"])) == "b.py:9, a.py:1, b.py:2"
    assert place_list(map(at, ["b.py:9", "a.py:1", "b.py:2", "b.py:9", "b.py:10"])) == "b.py:2,9,10, a.py:1"
    assert place_list(at(f"{number}.py:1") for number in range(20)).endswith("11.py:1 and 8 more")


def test_work_for_different_targets_stays_apart():
    fixes = fixes_with([known_work("a.py:1", target="x")], [known_work("b.py:1", target="y")])
    assert [(one.detail("target"), one.related) for one in must_do(fixes)] == [(["x"], ()), (["y"], ())]


def test_a_doubt_of_one_fix_is_not_absorbed_by_another_fixes_doubt():
    lost = report(Code.VALUE_LOST, at("a.py:1"), target="x")
    unseen = report(Code.REQUEST_UNSEEN, at("b.py:1"), target="x")
    assert to_check(fixes_with([lost], [unseen])) == [lost, unseen]
