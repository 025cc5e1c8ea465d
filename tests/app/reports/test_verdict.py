"""What meets --fail-within."""

import pytest

from modelbump_tui.reports.scan import Scan
from modelbump_tui.reports.text import text_report
from registry.model import Severity
from rewriters.results import Plan, Role
from tests.helpers.plans import AGED, CALENDAR, FRESH, OLD, finding


def scan(found, days):
    return Scan(Plan(None, CALENDAR, CALENDAR.today, (found,), (), 1), days)


@pytest.mark.parametrize(
    ("model", "fields", "days", "fails"),
    [
        (OLD, {}, None, False),
        (OLD, {}, 0, True),
        (OLD, {"days_left": None}, 0, True),
        (AGED, {}, 19, False),
        (AGED, {}, 20, True),
        (AGED, {"days_left": None, "severity": Severity.DEPRECATED}, 9999, False),
        (FRESH, {}, 9999, False),
        *((OLD, {"role": role}, 30, False) for role in Role if role is not Role.USE),
        (OLD, {"kind": "sdk", "role": Role.MENTION}, 30, True),
        (OLD, {"kind": "api", "role": Role.TEST}, 30, False),
    ],
)
def test_verdict(model, fields, days, fails):
    assert scan(finding("a.py", 1, model, **fields), days).failed is fails


def test_whatever_fails_the_scan_is_listed():
    expiring = finding("a.py", 1, AGED, severity=Severity.ACTIVE, days_left=200)
    assert "a.py:1" in text_report(scan(expiring, 365))
    assert "a.py:1" not in text_report(scan(expiring, 30))
