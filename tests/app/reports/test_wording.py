"""The phrases that the reports share, and text that is made safe to print."""

from dataclasses import replace

import pytest

from modelbump_tui.text import phrases
from modelbump_tui.text.printable import printable, printable_lines
from registry.model import Severity
from tests.helpers.plans import AGED, CALENDAR, OLD, RETIRED_MOVE, SOON_MOVE


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("naïve\t日本 [b]", "naïve\t日本 [b]"),
        ("\x1b[2J\x00\x7f", "␛[2J␀␡"),
        ("a\r\nb", "a␍␊b"),
        ("\x9b\u202e\u2066\u2028", "<U+009B><U+202E><U+2066><U+2028>"),
        ("caf\udce9", "caf\ufffd"),
    ],
)
def test_printable(text, shown):
    assert printable(text) == shown


def test_printable_lines_keeps_line_feeds():
    assert printable_lines("a\r\nb\rc\n") == "a\nb␍c\n"


@pytest.mark.parametrize(
    ("days", "severity", "earliest", "phrase"),
    [
        (-249, Severity.RETIRED, False, "shut down 249 days ago"),
        (0, Severity.RETIRED, False, "shut down today"),
        (1, Severity.RETIRING_SOON, False, "shuts down in 1 day"),
        (20, Severity.RETIRING_SOON, True, "shuts down in 20 days at the earliest"),
        (-3, Severity.RETIRED, True, "may be shut down: its earliest date was 3 days ago"),
        (None, Severity.RETIRED, None, "shut down, date unknown"),
        (None, Severity.DEPRECATED, None, "deprecated, no shutdown date yet"),
    ],
)
def test_deadline(days, severity, earliest, phrase):
    assert phrases.deadline(days, severity, earliest=earliest) == phrase


@pytest.mark.parametrize(("model", "verb"), [(OLD, "now answers"), (AGED, "will answer")])
def test_a_model_that_still_answers_says_so(model, verb):
    phrase = phrases.model_deadline(replace(model, still_answers=True), model.severity(CALENDAR), CALENDAR.today)
    assert phrase.endswith(f"; another model {verb} under this ID")


@pytest.mark.parametrize(
    ("move", "price", "context"),
    [
        (RETIRED_MOVE, "$0.25 → $1.00 in · $1.25 → $5.00 out", "200k → 1M context"),
        (replace(RETIRED_MOVE, new=OLD), "$0.25 in · $1.25 out", "200k context"),
        (replace(RETIRED_MOVE, new=None), "$0.25 → unknown in · $1.25 → unknown out", "200k → unknown context"),
        (SOON_MOVE, "price unknown", "context unknown"),
    ],
)
def test_price_and_context_changes(move, price, context):
    assert (phrases.price_change(move), phrases.context_change(move)) == (price, context)


def test_numbers_keep_the_digits_that_matter():
    assert [phrases.price(dollars) for dollars in (0, 0.075, 15)] == ["$0.00", "$0.075", "$15.00"]
    assert [phrases.tokens(number) for number in (512, 8192, 1_047_576)] == ["512", "8k", "1.05M"]
