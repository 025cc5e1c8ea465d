"""The lines that a preview shows for a change."""

import random

import pytest

from modelbump_tui.ui.diff import Line, Sign, around, hunks
from modelbump_tui.ui.excerpts import masked, shortened
from rewriters.results import Change
from rewriters.source import Edit, Source
from tests.app.ui.plans import RETIRED, Builder


def written(line):
    text = line.text
    for start, end in reversed(line.marks):
        if start < end:
            text = f"{text[:start]}«{text[start:end]}»{text[end:]}"
    return f"{line.number}{line.sign}{text}"


def diff(data, *swaps):
    build = Builder({"f": data})
    edits = tuple(sorted(build.edit("f", old, new) for old, new in swaps))
    change = Change(build.sources["f"], build.sources["f"].apply(edits), edits)
    return [[written(line) for line in hunk.lines] for hunk in hunks(change)]


@pytest.mark.parametrize(
    ("data", "swaps", "expected"),
    [
        ('m = "a-1.5"', [("a-1.5", "a-2")], ['1-m = "«a-1.5»"', '1+m = "«a-2»"']),
        ("f(m=a, cap=1)\n", [("f(m=a, cap=1)", "f(m=b, max=1)")], ["1-f(m=«a», «cap»=1)", "1+f(m=«b», «max»=1)"]),
        ("f(m=a)\n", [(")", ", e=0)")], ["1-f(m=a)", "1+f(m=a«, e=0»)"]),
        ("a\nb\nc\n", [("b\n", "")], ["1 a", "2-«b»", "2 c"]),
        ("a,\nc\n", [("a,", "a,\nb,")], ["1 a,", "2+«b,»", "3 c"]),
        (
            "f(\n a,\n k,\n c)",
            [("a,\n k,\n c", "b,\n k,\n d")],
            ["1 f(", "2- «a»,", "2+ «b»,", "3  k,", "4- «c»)", "4+ «d»)"],
        ),
        ("é日 a\r\nz\r\n", [("a", "b")], ["1-é日 «a»", "1+é日 «b»", "2 z"]),
        ("é a\n".encode("utf-16"), [("a", "b")], ["1-é «a»", "1+é «b»"]),
        ("é a\rz".encode("latin-1"), [("a", "b")], ["1-é «a»", "1+é «b»", "2 z"]),
    ],
)
def test_the_changed_words_are_marked(data, swaps, expected):
    assert diff(data, *swaps) == [expected]


def test_distant_edits_get_hunks_of_their_own_with_the_new_numbers():
    assert diff("a\n" + "-\n" * 9 + "z\n", ("a", "a\nb"), ("z", "y")) == [
        ["1 a", "2+«b»", "3 -", "4 -"],
        ["10 -", "11 -", "11-«z»", "12+«y»"],
    ]


def test_the_lines_shown_account_for_the_whole_change():
    chance = random.Random(1)
    for _ in range(500):
        before = Source("f", "".join(chance.choices("ab \n", k=60)).encode())
        cuts = sorted(chance.sample(range(61), 6))
        edits = tuple(
            Edit("f", start, end, "".join(chance.choices("bc \n", k=chance.randrange(5))))
            for start, end in zip(cuts[::2], cuts[1::2], strict=True)
        )
        after = before.apply(edits)
        lines = [line for hunk in hunks(Change(before, after, edits)) for line in hunk.lines]
        removed = {line.number for line in lines if line.sign is Sign.REMOVED}
        rebuilt = [text for number, text in enumerate(before.text.split("\n"), 1) if number not in removed]
        for line in lines:
            if line.sign is Sign.ADDED:
                rebuilt.insert(line.number - 1, line.text)
        assert rebuilt == after.text.split("\n")


def test_a_finding_is_pointed_at_among_its_neighbours():
    build = Builder({"f": "1\n2\n3\né old-small-1\n"})
    hunk = around(build.sources["f"], build.finding("f", RETIRED))
    assert [written(line) for line in hunk.lines] == ["2 2", "3 3", "4>é «old-small-1»"]


def test_a_long_line_is_cut_down_to_its_marks():
    text = "x" * 1000 + "A" + "x" * 1000 + "B"
    lines = [Line(Sign.ADDED, 1, text, ((1000, 1001), (2001, 2002))), Line(Sign.CONTEXT, 2, text)]
    side = "x" * 30
    assert [written(line) for line in shortened(lines)] == [f"1+…{side}«A»{side}…", f"1+…{side}«B»", f"2 {side}{side}…"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("MODEL=old-1", "MODEL=«old-1»"),
        ('export MODEL = "old-1"', 'export MODEL = "«old-1»"'),
        ("MODEL=old-1 # key: secret", "MODEL=«old-1»…"),
        ("URL=https://me:secret@host/old-1?key=secret", "URL=…«old-1»…"),
        ("KEY=secret MODEL=old-1", "KEY=…«old-1»"),
        ('  "secret": "old-1",', "…«old-1»…"),
    ],
)
def test_only_the_name_and_the_model_are_left_of_an_env_line(text, expected):
    # Marked from end to end, as when an edit replaces the whole line.
    lines = [Line(Sign.CONTEXT, 1, "c2VjcmV0="), Line(Sign.REMOVED, 2, text, ((0, len(text)),))]
    assert [written(line) for line in masked(lines, {"old-1"})] == [f"2-{expected}"]
