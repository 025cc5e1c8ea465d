"""The pull request text, read back with a Markdown parser. UPDATE_GOLDEN=1 rewrites the example in the docs."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from modelbump_tui.git.checkout import Checkout
from modelbump_tui.git.drafting import make_draft
from modelbump_tui.git.files import Obstacle
from modelbump_tui.git.outcome import Check
from modelbump_tui.reports.markdown import MOST_BYTES
from modelbump_tui.reports.pull_request import check_sentence, pull_request, title
from rewriters.diagnostics import Assumption
from rewriters.engine import survey
from rewriters.options import Options
from rewriters.results import Plan, Skipped
from rewriters.source import Source
from tests.helpers.plans import (
    CALENDAR,
    NEW,
    OLD,
    RETIRED_MOVE,
    SOON_MOVE,
    blocker,
    diagnosed,
    doubt,
    known_work,
    note,
    swap,
    todo,
    together,
)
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


def fix_in(path, *diagnostics, move=RETIRED_MOVE, assumptions=(), **fields):
    return diagnosed(swap(Source(path, move.old_id.encode()), move, **fields), *diagnostics, assumptions=assumptions)


def plan_of(*fixes, **fields):
    sources = {path: Source(path, b"") for fix in fixes for path in fix.paths}
    return Plan(Path("nowhere"), CALENDAR, CALENDAR.today, (), fixes, 1, sources=sources, **fields)


def text_for(*fixes):
    plan = plan_of(*fixes)
    return pull_request(plan, make_draft(plan, fixes, {}))


def sections(text):
    return dict(part.strip().split("\n\n", 1) for part in text.split("### ")[1:])


def tokens(text):
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)
    return [token for block in blocks for token in (block.children or [block])]


def text_naming(name):
    """With the name in every section that can hold one."""
    said, places = f"{name} is named at {name}:3.", [f"{name}:{line}" for line in range(1, 7)]
    remarks = [remark(said, *places) for remark in (doubt, todo, note)]
    made = fix_in(name, *remarks, request_changes=(said,))
    safe = fix_in(f"{name}4", assumptions=[Assumption.TEST_CODE])
    manual = fix_in(f"{name}3", blocker(said, *places[:2]), *remarks)
    held, skipped = fix_in(f"{name}1"), fix_in(f"{name}2", doubt(said))
    plan = plan_of(made, safe, held, skipped, manual, skipped=(Skipped(name, "large"),))
    return pull_request(plan, make_draft(plan, [made, safe, held], {f"{name}1": Obstacle.DIRTY}), Check(name, 0))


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
    assert "(https://example.com/a%29%20%3Cb%3E%7C)" in text_for(fix_in("a.py", move=move))


def test_a_huge_review_stays_within_the_limit_and_keeps_every_section():
    moves = [
        replace(RETIRED_MOVE, old_id=f"old-{number}", old=replace(OLD, id=f"old-{number}")) for number in range(300)
    ]
    fixes = [
        fix_in(f"{'é' * 200}/{number}.py", doubt(f"Doubt {number} {'x' * 3000}"), todo(f"Do {number}."), move=move)
        for number, move in enumerate(moves)
    ]
    text = text_for(*fixes)
    assert MOST_BYTES / 3 < len(text.encode()) <= MOST_BYTES
    for part in ("| Old model", "left out to keep within the size limit", "- [ ] `a.py:1`: Do 0.", "### Not verified"):
        assert part in text
    plan = plan_of(*fixes)
    assert title(make_draft(plan, fixes, {})) == "Replace old-0, old-1, old-2 and 297 more with new-22"


def test_the_work_of_an_accepted_review_fix_is_a_checklist_before_the_things_to_check():
    text = text_for(fix_in("a.py", doubt("Look.", "b.py:2"), known_work("prices.py:4"), todo("Deploy.", "c.py:3")))
    parts = sections(text)
    assert list(parts)[:2] == ["Must be done with this change", "To check in review"]
    assert parts["Must be done with this change"].splitlines() == [
        f"- [ ] `prices.py:4`: {known_work().message} (`row-missing`)",
        "- [ ] `c.py:3`: Deploy. (`library-behaviour`)",
    ]
    assert parts["To check in review"] == "- `b.py:2`: Look. (`parameter-doubtful`)"
    assert "**2 things must be done with this change.** 1 thing needs a check in review." in text


def test_a_doubt_that_fixes_share_is_given_once_with_all_its_places():
    text = text_for(*(fix_in(f"{line}.py", doubt("Unseen.", f"a.py:{line}")) for line in range(1, 7)))
    assert (
        sections(text)["To check in review"] == "- `a.py:1`: Unseen. See also `a.py:2,3,4,5,6`. (`parameter-doubtful`)"
    )


def test_manual_fixes_with_one_blocker_are_one_job_that_lists_every_step():
    port = blocker("Port it.", "call.py:5")
    first = fix_in("a.py", port, todo("Drop n.", "call.py:6"), doubt("Look.", "call.py:7"))
    second = fix_in("b.py", port, blocker("Stop the prefill.", "z.py:1"), move=SOON_MOVE)
    in_view, _, folded = sections(text_for(first, second))["Left to do by hand"].partition("<details>")
    heading, *steps = in_view.strip().splitlines()
    assert heading.startswith(
        "- [ ] `a.py:1`, `b.py:1`: `old-1` → `new-22`, `aged-3` → `fresh-4` (first shutdown [2026-04-20]"
    )
    assert [step.split(" (")[0] for step in steps] == [
        "  - [ ] `call.py:5`: Port it.",
        "  - [ ] `z.py:1`: Stop the prefill.",
        "  - [ ] `call.py:6`: Drop n.",
    ]
    assert "`call.py:7`: Look." in folded


def test_a_manual_fix_points_to_a_step_that_is_listed_already():
    text = text_for(
        fix_in("a.py", known_work("prices.py:4")), fix_in("b.py", blocker("Port."), known_work("prices.py:4"))
    )
    assert text.count(known_work().message) == 1
    assert "  - [ ] `prices.py:4`: As above. (`row-missing`)" in text


def test_a_manual_fix_does_not_repeat_a_check_of_the_branch():
    text = text_for(
        fix_in("a.py", doubt("Look.", "c.py:3")), fix_in("b.py", blocker("Port."), doubt("Look.", "c.py:3"))
    )
    assert text.count("Look.") == 1
    assert "Look." in sections(text)["To check in review"]


def test_an_ellipsis_stays_as_it_is():
    assert "- Pick one (us, eu, ...) first.\n" in text_for(fix_in("a.py", note("Pick one (us, eu, ...) first.")))


def test_only_the_assumptions_of_safe_fixes_are_named():
    safe = [fix_in(path, assumptions=[Assumption.TEST_CODE]) for path in ("a.py", "b.py")]
    text = text_for(*safe, fix_in("d.py"), fix_in("c.py", doubt("Look."), assumptions=[Assumption.KNOWN_SINK]))
    [line] = sections(text)["What the safe fixes assume"].splitlines()
    assert line.startswith("- `a.py:1`, `b.py:1`: ")
    assert line.endswith("(`test-code`)")


def test_the_title_subject_and_table_spell_the_ids_as_the_repository_does():
    fixes = [
        fix_in("a.py", move=replace(RETIRED_MOVE, old_id="us.old-1:0", new_id="us.new-22:0")),
        fix_in("b.py", move=replace(RETIRED_MOVE, old_id="eu.old-1:0", new_id="eu.new-22:0")),
    ]
    draft = make_draft(plan_of(*fixes), fixes, {})
    assert [title(draft), draft.commits[0].subject] == ["Replace us.old-1:0 with us.new-22:0"] * 2
    assert "| `us.old-1:0`, `eu.old-1:0`<br>acme | `us.new-22:0`, `eu.new-22:0`<br>" in text_for(*fixes)


def test_a_title_with_no_room_for_the_targets_still_names_old_ids():
    moves = [replace(SOON_MOVE, old_id=f"aged-{n}", new_id=f"fresh-{n}", new=None) for n in range(9)]
    fixes = [fix_in(f"{move.old_id}.py", move=move) for move in moves]
    assert title(make_draft(plan_of(*fixes), fixes, {})) == "Replace aged-0, aged-1, aged-2 and 6 more models"


def test_the_title_names_a_shared_target_once():
    fix = together(fix_in("a.py"), fix_in("b.py", move=replace(SOON_MOVE, new_id=NEW.id, new=NEW)))
    assert title(make_draft(plan_of(fix), [fix], {})) == "Replace old-1 and aged-3 with new-22"


def test_a_worse_target_is_warned_of():
    old, new = replace(OLD, id="old-1-pro"), replace(NEW, id="new-2-mini", context_tokens=8000)
    text = text_for(fix_in("a.py", move=replace(RETIRED_MOVE, old=old, new=new)))
    for part in ("| 200k → 8k | large → small |", "window shrinks", "4.0 times as high", "tier drops"):
        assert part in text


def test_secrets_in_the_check_are_left_out():
    command = "KEY='a hunter2' run --api-key hunter2 --Token=hunter2 --url https://me:hunter2@example.com --n=2"
    assert check_sentence(Check(command, 0)) == (
        "`KEY=*** run --api-key *** --Token=*** --url https://***@example.com --n=2` **passed** on this branch."
    )


def test_an_env_file_is_on_the_checklist_without_its_other_values(repo):
    repo.commit({".gitignore": ".env\n", ".env": f"KEY=hunter2\nCHAT_MODEL={RETIRED}\n"})
    plan = survey([repo.root], Options(CALENDAR))
    text = pull_request(plan, Checkout.open(repo.root).draft(plan, plan.fixes))
    assert f"- [ ] `.env:2`: change {RETIRED} to" in text
    assert "hunter2" not in text
