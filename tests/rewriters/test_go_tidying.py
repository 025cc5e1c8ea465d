"""A Go file builds and stays formatted whichever of its fixes are accepted."""

import shutil
import subprocess
from itertools import combinations

import pytest

from rewriters.languages.tidying.joining import composed, tidied
from rewriters.source import Edit, Source
from tests.helpers.engine import plan_of

TWO_CONSTANTS = """package app

import (
	"time"

	"github.com/sashabaranov/go-openai"
)

const (
	quick   = openai.GPT3Dot5Turbo // for titles
	careful = openai.GPT4o         // for answers
	timeout = time.Minute          // for both
)
"""


def results_of_each_subset(folder):
    plan = plan_of(folder, {"a.go": TWO_CONSTANTS}, {})
    assert len(plan.fixes) == 2
    subsets = (fixes for count in (1, 2) for fixes in combinations(plan.fixes, count))
    return [plan.changes(fixes)[0].after.text for fixes in subsets]


def test_an_import_goes_only_when_every_fix_that_uses_it_is_accepted(tmp_path):
    assert ["go-openai" in text for text in results_of_each_subset(tmp_path)] == [True, True, False]


@pytest.mark.skipif(not shutil.which("gofmt"), reason="gofmt is not installed")
def test_gofmt_leaves_each_subset_alone(tmp_path):
    for text in [TWO_CONSTANTS, *results_of_each_subset(tmp_path)]:
        assert subprocess.run(["gofmt"], input=text, capture_output=True, text=True, check=True).stdout == text


def after_replacing(code, old, new):
    source, start = Source("a.go", code.encode()), code.rindex(old)
    return source.apply(tidied(source, [Edit("a.go", start, start + len(old), new)])).text


def test_lines_that_were_not_lined_up_stay_as_they_are():
    code = 'package a\n\nvar x = T{\n\tA: "old",\n\tLonger: 1,\n}\n'
    assert after_replacing(code, "old", "newer") == code.replace("old", "newer")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("x := load()\n\tsend(x)", "_ = load()\n\tsend()"),
        ("x := 1\n\tx = load()\n\tsend(x)", "x := 1\n\t_ = x\n\tx = load()\n\tsend()"),
        ("a, err := one()\n\tx, err := two(a, err)\n\tsend(x)", "a, err := one()\n\t_, err = two(a, err)\n\tsend()"),
        ("for _, x := range all {\n\t\tsend(x)\n\t}", "for _, x := range all {\n\t\t_ = x\n\t\tsend()\n\t}"),
        ("x := 1\n\tlog(x)\n\tsend(x)", "x := 1\n\tlog(x)\n\tsend()"),
        ("x := 1\n\tlog(T{x: 2})\n\tsend(x)", "log(T{x: 2})\n\tsend()"),
        ("x := 1\n\tlog(func(x int) int { return x })\n\tsend(x)", "log(func(x int) int { return x })\n\tsend()"),
    ],
)
def test_a_variable_that_loses_a_use(before, after):
    function = "package a\n\nfunc f() {{\n\t{}\n}}\n"
    assert after_replacing(function.format(before), "x", "") == function.format(after)


def test_later_edits_are_given_as_offsets_in_the_first_file():
    source = Source("a.go", b"one two three")
    first = [Edit("a.go", 0, 3, "a longer one")]
    later = [Edit("a.go", 2, 8, "short"), Edit("a.go", 17, 22, "3")]
    assert composed(source, first, later) == [Edit("a.go", 0, 3, "a short one"), Edit("a.go", 8, 13, "3")]
