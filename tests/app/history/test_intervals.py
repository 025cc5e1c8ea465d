"""The numbers are SciPy 1.17.1's: `quantile_test(x).confidence_interval()` and `binomtest(k, n).proportion_ci`."""

import pytest

from modelbump_tui.history.intervals import Share, Spread, share, spread


@pytest.mark.parametrize(
    ("cases", "low", "high"),
    [
        (6, 1, 6),
        (8, 1, 8),
        (9, 2, 8),
        (10, 2, 9),
        (17, 5, 13),
        (20, 6, 15),
        (50, 18, 33),
        (100, 40, 61),
        (1000, 469, 532),
        (5000, 2431, 2570),
    ],
)
def test_the_median_interval_has_scipys_ranks(cases, low, high):
    assert spread(range(cases, 0, -1)).interval == (low, high)


@pytest.mark.parametrize(
    ("count", "cases", "low", "high"),
    [
        (0, 6, 0.0, 0.390334),
        (6, 6, 0.609666, 1.0),
        (1, 7, 0.02568, 0.513128),
        (5, 10, 0.236593, 0.763407),
        (1, 29, 0.006113, 0.171755),
        (15, 148, 0.062386, 0.160487),
        (81, 263, 0.255289, 0.36621),
        (690, 1000, 0.660653, 0.717892),
    ],
)
def test_the_wilson_interval_is_scipys(count, cases, low, high):
    assert share([True] * count + [False] * (cases - count)).interval == pytest.approx((low, high), abs=1e-6)


def test_quartiles_are_interpolated_as_numpy_does():
    assert spread([400, -200, -31, -4, 0, 12, 45, 46]) == Spread(8, 6, (-10.75, 45.25), (-200, 400))


def test_too_few_cases_have_no_interval():
    assert spread([]) == Spread(0)
    assert spread([7]) == Spread(1, 7, (7, 7), None)
    assert spread(range(5)) == Spread(5, 2, (1, 3), None)
    assert share([]) == Share(0, 0, None, None)


def test_an_unknown_answer_is_no_case():
    assert share([True, None, None, False, False, False, False]) == Share(1, 5, 0.2, None)
