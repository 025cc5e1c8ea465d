"""Parsing a statement at a time gives the tree that parsing the whole file does."""

import argparse
import dataclasses
import re
from pathlib import Path

import pytest

from rewriters.languages.nodes import Kind
from rewriters.languages.python import outline, pieces
from rewriters.languages.python.read import PYTHON
from rewriters.source import Source
from tests.helpers.engine import plan_of, rewritten

AWKWARD = '''\
TEXT = """
def not_code(): # nor a comment
\'\'\'"""
ITEMS = [
"at the margin",  # a ] comment's quote
]
@first
# between
@second(a=(
1))
async def f(a="#", b=')'):  # note
# at the margin
    if a: pass
    elif b:
      x = a \\
or b

    else: y = 1
    try:
        for x in a:
            continue
        else:
            return lambda: f"{a!r:>{b}}"
    except* E as e:
        with a as b, c:
            match a:
                case "x" | 1:
                    elsewhere = 1
    finally:
        class Inner(A,
    B): x = 1
class C:
    "doc"
    def g(self): return 1
    value: int = 2'''
SAMPLES = {
    "awkward": AWKWARD,
    **{one.__name__: Path(one.__file__).read_text() for one in (argparse, dataclasses, outline)},
}


def shape(document):
    """Where a block ends among the comments after it means nothing."""
    for node in document.root.walk():
        is_compound = node.kind is Kind.BLOCK or any(
            one.end == node.end and one.kind is Kind.BLOCK for one in node.walk()
        )
        end = None if is_compound or node.kind in (Kind.CLASS, Kind.SWITCH) or "statement" in node.name else node.outer
        yield node.kind.name, node.name, node.form, node.slot, node.start, end, len(node.children)


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize("name", SAMPLES)
def test_the_trees_and_comments_are_the_same(name, newline, monkeypatch):
    monkeypatch.setattr(pieces, "SHORT_FILE", 0)
    monkeypatch.setattr(pieces, "SHORT_STATEMENT", 0)
    source = Source("a.py", SAMPLES[name].replace("\n", newline).encode())
    assert outline.statements(source.utf8, 0, len(source.utf8))
    whole, parted = PYTHON.parse(source), pieces.parse(source)
    assert list(shape(parted)) == list(shape(whole))
    marks = [match.start() for match in re.finditer(b"#", source.utf8)]
    assert list(map(parted.is_comment, marks)) == list(map(whole.is_comment, marks))


@pytest.mark.parametrize("code", ["a = (\nb = 1\n", "a = 1; b = 2\n", "a = 'b\n", "@mark\na = 1\n", "  a = 1\nb = 2\n"])
def test_what_the_outline_cannot_vouch_for_is_left_to_the_parser(code):
    assert outline.statements(code.encode(), 0, len(code)) is None


def test_a_large_file_is_rewritten_and_a_broken_statement_near_the_value_is_a_doubt(tmp_path):
    filler = "".join(f"def add_{number}(value):\n    return value + {number}\n" for number in range(2000))
    code = f'import openai\nMODEL = "gpt-4o"\n{filler}openai.chat.completions.create(model=MODEL, max_tokens=5)\n'
    plan = plan_of(tmp_path, {"a.py": code})
    assert rewritten(plan)["a.py"].endswith(b'(model=MODEL, max_completion_tokens=5, reasoning_effort="none")\n')
    assert "parse" not in " ".join(plan.fixes[0].doubts)
    (fix,) = plan_of(tmp_path, {"a.py": f"{code}print(MODEL, = 1)\n"}).fixes
    assert "cannot read some of its syntax" in " ".join(fix.doubts)
