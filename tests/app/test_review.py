"""A review's decisions, with no screen."""

import pytest

from modelbump_tui.review.decisions import Decision, Review
from tests.app.ui.plans import Builder, sample_plan

PLAN = sample_plan()
SAFE, DOUBTFUL, SAFE_TOO, MANUAL = PLAN.fixes


@pytest.fixture
def review():
    return Review(PLAN)


def test_counts_follow_decisions(review):
    review.accept([SAFE, DOUBTFUL])
    review.skip([DOUBTFUL])
    assert (review.total(Decision.ACCEPTED), review.total(Decision.SKIPPED), review.to_go) == (1, 1, 2)


def test_accepted_fixes_come_in_the_order_of_the_plan(review):
    review.accept([SAFE_TOO])
    review.accept([SAFE])
    assert review.accepted == (SAFE, SAFE_TOO)


def test_a_manual_fix_cannot_be_accepted_by_any_route(review):
    assert review.accept(PLAN.fixes) == 3
    review.accept_safe()
    assert review.decision(MANUAL) is None
    review.toggle(MANUAL)
    assert review.decision(MANUAL) is Decision.SKIPPED


def test_accepting_all_safe_fixes_leaves_a_skipped_one_skipped(review):
    review.skip([SAFE])
    assert review.accept_safe() == 1
    assert review.accepted == (SAFE_TOO,)


def test_toggle_accepts_and_takes_back(review):
    review.skip([SAFE])
    review.toggle(SAFE)
    assert review.decision(SAFE) is Decision.ACCEPTED
    review.toggle(SAFE)
    assert review.decision(SAFE) is None


def test_undo_restores_each_earlier_decision_one_step_at_a_time(review):
    review.skip([SAFE])
    review.accept([SAFE, DOUBTFUL])
    assert review.undo() == (SAFE, DOUBTFUL)
    assert (review.decision(SAFE), review.decision(DOUBTFUL)) == (Decision.SKIPPED, None)
    assert review.undo() == (SAFE,)
    assert review.undo() == ()
    assert review.to_go == 4


def test_a_decision_that_changes_nothing_is_not_a_step(review):
    review.accept([SAFE])
    assert review.accept([SAFE]) == 0
    review.undo()
    assert review.accepted == ()


def test_next_passes_decided_fixes_and_goes_round(review):
    assert review.next_undecided() is SAFE
    review.skip([DOUBTFUL, MANUAL])
    assert review.next_undecided(DOUBTFUL) is SAFE_TOO
    assert review.next_undecided(MANUAL) is SAFE
    review.accept_safe()
    assert review.next_undecided(SAFE) is None


def test_an_empty_plan_has_nothing_next():
    assert Review(Builder({}).plan()).next_undecided() is None
