"""The pull request text, read back with a Markdown parser. UPDATE_GOLDEN=1 rewrites the example in the docs."""

import os
import re
from dataclasses import replace
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from rewriters.wording import merged

from modelbump_tui.demo import DEMO_DAY, create_demo
from modelbump_tui.git.checkout import Checkout
from modelbump_tui.git.drafting import make_draft
from modelbump_tui.git.files import Obstacle
from modelbump_tui.git.outcome import Check
from modelbump_tui.reports.markdown import MOST_BYTES
from modelbump_tui.reports.pull_request import check_sentence, pull_request, title
from registry.model import Calendar
from rewriters.engine import survey
from rewriters.options import Options
from rewriters.results import Plan, Safety, Skipped
from rewriters.source import Source
from tests.helpers.plans import CALENDAR, NEW, OLD, RETIRED_MOVE, swap
from tests.helpers.samples import RETIRED

NAMES = [
    "a|b.py",
    "a\\|b.py",
    "@octocat #123 GH-4 !5.py",
    "<img src=x> <!--.py",
    "`@octocat`.py",
    "a` @octocat ``b`.py",
    "`a``@octocat`",
    "a\n# @octocat\r\n- [x] b.py",
    "[a](https://evil.example) www.evil.example ![b](c).py",
    "1. **a** __init__ ~~b~~ $c$ &lt; :tada: \\",
    "\udcff\u202e.py",
]


def fix_in(path, move=RETIRED_MOVE, **fields):
    return swap(Source(path, move.old_id.encode()), move, **fields)


def plan_of(*fixes, **fields):
    sources = {path: Source(path, b"") for fix in fixes for path in fix.paths}
    return Plan(Path("nowhere"), CALENDAR, CALENDAR.today, (), fixes, 1, sources=sources, **fields)


def text_for(*fixes):
    plan = plan_of(*fixes)
    return pull_request(plan, make_draft(plan, fixes, {}))


def tokens(text):
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)
    return [token for block in blocks for token in (block.children or [block])]


def text_naming(name):
    """With the name in every section that can hold one."""
    said = (f"{name} is named at {name}:3.",)
    made = fix_in(name, request_changes=said, doubts=said, notes=said, by_hand=said)
    manual = fix_in(f"{name}3", safety=Safety.MANUAL, edits=(), doubts=said)
    held, skipped = fix_in(f"{name}1"), fix_in(f"{name}2")
    plan = plan_of(made, held, skipped, manual, skipped=(Skipped(name, "large"),))
    return pull_request(plan, make_draft(plan, [made, held], {f"{name}1": Obstacle.DIRTY}), Check(name, 0))


def structure(text):
    return [
        (token.type, token.content, token.attrs) for token in tokens(text) if token.type not in ("text", "code_inline")
    ]


@pytest.mark.parametrize("name", NAMES)
def test_a_name_cannot_change_the_structure_or_become_a_link(name):
    text = text_naming(name)
    assert structure(text) == structure(text_naming("plain.py"))
    outside_code = " ".join(token.content for token in tokens(text) if token.type == "text")
    assert not re.search(r"[@#<!`&~]|GH-|www\.|evil|:tada|\$c", outside_code)
    assert text.encode()


@pytest.mark.parametrize("name", ["a|b.py", "`a``b`", "<b>.py"])
def test_a_name_in_the_table_reads_as_it_is(name):
    assert name in [token.content for token in tokens(text_for(fix_in(name))) if token.type == "code_inline"]


def test_a_source_cannot_leave_its_link():
    move = replace(RETIRED_MOVE, old=replace(OLD, source="https://example.com/a) <b>|"))
    assert "(https://example.com/a%29%20%3Cb%3E%7C)" in text_for(fix_in("a.py", move))


def test_a_huge_review_stays_within_the_limit_and_keeps_every_section():
    moves = [replace(RETIRED_MOVE, old=replace(OLD, id=f"old-{number}")) for number in range(300)]
    fixes = [
        fix_in(f"{'é' * 200}/{number}.py", move, doubts=(f"Doubt {number} {'x' * 3000}",), by_hand=(f"Do {number}.",))
        for number, move in enumerate(moves)
    ]
    text = text_for(*fixes)
    assert MOST_BYTES / 3 < len(text.encode()) <= MOST_BYTES
    for part in ("| Old model", "left out to keep within the size limit", "- [ ] Do 0.", "### Not verified"):
        assert part in text
    plan = plan_of(*fixes)
    assert title(make_draft(plan, fixes, {})) == "Replace 300 retired or retiring models"


def test_many_doubts_on_one_fix_are_merged_and_folded():
    alike = [f"The test at a.py:{line} flips." for line in range(1, 31)]
    assert merged(alike) == [
        "The test at a.py:1 flips. Likewise at a.py:2, a.py:3, a.py:4, a.py:5, a.py:6, a.py:7 and 23 more."
    ]
    text = text_for(fix_in("a.py", doubts=(*alike, *(f"Doubt {number}." for number in range(9)))))
    in_view, _, folded = text.partition("<details><summary>6 more</summary>")
    assert (in_view.count("flips"), in_view.count("Doubt"), folded.count("Doubt")) == (1, 3, 6)


def test_a_doubt_that_fixes_share_is_given_once():
    assert "- `a.py:1`, `b.py:1`: Unseen.\n" in text_for(*(fix_in(f"{name}.py", doubts=("Unseen.",)) for name in "ab"))


def test_a_worse_target_is_warned_of():
    old, new = replace(OLD, id="old-1-pro"), replace(NEW, id="new-2-mini", context_tokens=8000)
    text = text_for(fix_in("a.py", replace(RETIRED_MOVE, old=old, new=new)))
    for part in ("| 200k → 8k | large → small |", "window shrinks", "4.0 times as high", "tier drops"):
        assert part in text


def test_secrets_in_the_check_are_left_out():
    command = "KEY='a hunter2' run --api-key hunter2 --Token=hunter2 --url https://me:hunter2@example.com --n=2"
    assert check_sentence(Check(command, 0)) == (
        "`KEY=… run --api-key … --Token=… --url https://example.com --n=2` **passed** on this branch."
    )


def test_an_env_file_is_on_the_checklist_without_its_other_values(repo):
    repo.commit({".gitignore": ".env\n", ".env": f"KEY=hunter2\nCHAT_MODEL={RETIRED}\n"})
    plan = survey([repo.root], Options(CALENDAR))
    text = pull_request(plan, Checkout.open(repo.root).draft(plan, plan.fixes))
    assert f"- [ ] `.env:2`: change {RETIRED} to" in text
    assert "hunter2" not in text


def test_the_example_in_the_docs_is_current(tmp_path):
    create_demo(tmp_path)
    plan = survey([tmp_path], Options(Calendar(DEMO_DAY)))
    text = pull_request(plan, Checkout.open(tmp_path).draft(plan, [fix for fix in plan.fixes if fix.edits]))
    page = Path(__file__).parents[3] / "docs/pull-request.md"
    manual, rule, example = page.read_text(encoding="utf-8").partition("\n---\n\n")
    if os.environ.get("UPDATE_GOLDEN"):
        page.write_text(manual + rule + text, encoding="utf-8")
    else:
        assert example == text
