"""Saying that an ID is in use, where the scan saw only a mention."""

from functools import partial

import pytest

from modelbump_tui.git.checkout import Checkout
from modelbump_tui.review.decisions import Decision
from modelbump_tui.review.session import Workbench
from rewriters.diagnostics import Code
from rewriters.engine import Survey
from rewriters.options import Options
from rewriters.results import Safety
from tests.app.ui.driving import SMALL, commit_review, decisions, reviewing_repo, row, seen, shown
from tests.app.ui.plans import CALENDAR
from tests.helpers.samples import RETIRED, SAFE, SUCCESSOR

YES = Decision.ACCEPTED
TABLE = f'WORKERS = {{\n    "{RETIRED}": 4,\n}}\n'


@pytest.fixture
def project(repo):
    repo.commit({"a.py": SAFE, "workers.py": TABLE})
    return repo


async def mark_the_table(pilot):
    await pilot.press("G", "l", "j")
    assert "in use? m moves it" in shown(pilot)
    await pilot.press("m")
    await seen(pilot, "workers.py:2 is marked as in use")


def bench_for(repo, path=""):
    return Workbench(partial(Survey, [repo.root / path], Options(CALENDAR)), Checkout.open(repo.root), lambda *_: None)


def marked_bench(repo):
    """The table's key is marked, and its fix accepted."""
    bench = bench_for(repo)
    [key] = [finding for finding in bench.review.plan.findings if finding.can_be_marked_in_use]
    planned = bench.planned(bench.with_mark(key))
    bench.review.replan(planned, accepting=[planned.by_finding[key.key]])
    return bench


async def test_a_marked_id_gets_a_fix_to_review_which_is_resumed_and_committed(project):
    async with reviewing_repo(project, SMALL) as pilot:
        await mark_the_table(pilot)
        assert (row(pilot).safety, row(pilot).diagnostics[0].code) == (Safety.REVIEW, Code.MARKED_IN_USE)
        await pilot.press("i")
        await seen(pilot, "Only your mark makes this a use")
        await pilot.press("y")
    async with reviewing_repo(project) as pilot:
        assert "1 marked use" in shown(pilot)
        await pilot.press("enter")
        await seen(pilot, "Resumed with 1 decision")
        branch = await commit_review(pilot)
    assert project.changed(branch) == ["workers.py"]
    assert project.show(branch, "workers.py") == TABLE.replace(RETIRED, SUCCESSOR).encode()


@pytest.mark.parametrize(("key", "said"), [("m", "no longer marked"), ("u", "Undid the decision on workers.py:2")])
async def test_taking_a_mark_back_leaves_earlier_decisions(project, key, said):
    async with reviewing_repo(project) as pilot:
        await pilot.press("space")
        await mark_the_table(pilot)
        await pilot.press(key)
        await seen(pilot, said)
        assert (decisions(pilot), pilot.app.review.planned.choices.in_use) == ([YES], frozenset())


async def test_a_real_use_cannot_be_marked(project):
    async with reviewing_repo(project) as pilot:
        await pilot.press("m")
        await seen(pilot, "m is for a retiring model that is listed under Not in use")


def test_a_marked_fix_can_be_tried_with_another_target(project):
    bench = marked_bench(project)
    [fix] = bench.review.accepted
    tried = bench.survey.trial(fix, "claude-sonnet-4-6", bench.review.planned.choices)
    assert [edit.text for edit in tried.edits] == ["claude-sonnet-4-6"]


def test_a_mark_follows_its_line_through_a_new_scan(project):
    bench = marked_bench(project)
    project.commit({"workers.py": "# How many of each run.\n" + TABLE})
    bench.go_on(bench.rescan(lambda *_: None))
    assert [fix.lead.place for fix in bench.review.accepted] == ["workers.py:3"]


def test_a_mark_whose_line_is_gone_is_counted_as_dropped(project):
    marked_bench(project)
    project.commit({"workers.py": "WORKERS = {}\n"})
    offer = bench_for(project).offer
    assert (bool(offer), offer.dropped) == (False, 1)


def test_a_run_on_other_files_keeps_the_mark(project):
    marked_bench(project)
    partial_run = bench_for(project, "a.py")
    partial_run.review.accept_safe()
    offer = bench_for(project).offer
    assert (len(offer.planned.choices.in_use), list(offer.decisions.values())) == (1, [YES, YES])
