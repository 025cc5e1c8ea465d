"""Plans every sample program in the tables beside this file, and checks what its row expects.

A row is a TOML table. Its keys come first, then its files, each under its path.

    safety      The fixes in order of place, or one word if there is at least one and all are alike. `[]` is no fix.
    codes       The codes of all the blockers, doubts and to-dos, each once, as words. With no such key there are none.
    says        Patterns that must each be in a finding's notes, for places and details that a code does not give.
    doubts      Patterns that must each be in a fix's doubts.
    roles       The findings' roles in order, as words. `platforms` is the same for their platforms.
    to          The targets that the user chose, by old ID.
    repairs     True if requests that a live model rejects count too. Otherwise the row is only about models that move.
    unchanged   True if no fix may change a byte.
    run         True if `test_runs.py` runs the first file before and after the safe fixes, and compares its requests.
    works       In a row that is run: true if the safe fixes leave no request on the retiring model.
    swapped.*   In a row that is run: what is expected of a second try, in which `B` retires and `A` stays.

In a file, `«before→after»` marks a change that the fixes make. A row with a mark, or with `unchanged`, is checked byte
for byte in both line endings, and a second plan must find nothing to change. Other rows say nothing of their edits.

Shorthands in a row that is run, where a file that sends a request also gets an OpenAI `client`:

    A, B          The ID of a model that retires, and of one that stays.
    SEND(model)   A request with a token cap.
    ASK(...)      A request with the given parameters.

Shorthands in any other row:

    CLAUDE(...), GPT(...)   A request to a retiring model, with the given parameters.
    USER, PREFILL           A message from the user, and one that begins the assistant's answer.
    CLIENTS                 As the first line of `a.py` or `a.js`: the imports, and the clients `claude` and (in Python)
                            `gpt`. It is implied when that file has `CLAUDE(...)` or `GPT(...)`.
"""

import re

import pytest

from rewriters.diagnostics import Rank
from rewriters.languages.python import pieces
from tests.helpers.engine import plan_of, rewritten
from tests.programs.loading import all_programs, saved

WITH_EDITS = [program for program in all_programs() if program.files_after is not None]


def each_of(programs):
    return pytest.mark.parametrize("program", programs, ids=lambda program: program.id)


@each_of(all_programs())
def test_program(program, tmp_path):
    check_program(program, "\n", tmp_path)


@each_of(WITH_EDITS)
def test_program_with_windows_line_endings(program, tmp_path):
    check_program(program, "\r\n", tmp_path)


@each_of(WITH_EDITS)
def test_the_quick_ways_give_the_same_plan(program, tmp_path, monkeypatch):
    """Python is parsed in pieces however short it is."""
    plan = plan_of(tmp_path, program.files, program.targets)
    monkeypatch.setattr(pieces, "SHORT_FILE", 0)
    monkeypatch.setattr(pieces, "SHORT_STATEMENT", 0)
    quick = plan_of(tmp_path, to=program.targets)
    assert (quick.findings, quick.fixes) == (plan.findings, plan.fixes)


def check_program(program, newline, folder):
    before = saved(program.files, newline)
    plan = program.plan(folder, before)
    if program.files_after is not None:
        check_edits(plan, before, saved(program.files_after, newline), program)
    check_verdict(plan, program.expected)


def notes_of(plan):
    return "\n".join(dict.fromkeys(note for finding in plan.findings for note in finding.notes))


def codes_of(plan):
    return {one.code for finding in plan.findings for one in finding.diagnostics if one.rank > Rank.NOTE}


def check_verdict(plan, expected):
    notes = notes_of(plan)
    fixes = sorted(plan.fixes, key=lambda fix: (fix.lead.path, fix.lead.line, fix.lead.column))
    doubts = "\n".join(doubt for fix in fixes for doubt in fix.doubts)
    safety = expected["safety"]
    if isinstance(safety, str):
        safety = [safety] * max(len(fixes), 1)

    assert [fix.safety for fix in fixes] == safety, notes
    assert sorted(codes_of(plan)) == sorted(expected.get("codes", "").split()), notes
    assert all(fix.doubts for fix in fixes if fix.safety != "safe")
    assert "failed (" not in notes + doubts
    for pattern in expected.get("says", []):
        assert re.search(pattern, notes), notes
    for pattern in expected.get("doubts", []):
        assert re.search(pattern, doubts), doubts
    if "roles" in expected:
        assert [finding.role for finding in plan.findings] == expected["roles"].split()
    if "platforms" in expected:
        assert [finding.platform for finding in plan.findings] == expected["platforms"].split()


def check_edits(plan, before, after, program):
    result = before | rewritten(plan)
    for path, data in result.items():
        assert data.decode() == after[path].decode(), notes_of(plan)
        if path.endswith(".py") and data != before[path] and "broken" not in path:
            compile(data, path, "exec")
    assert rewritten(program.plan(plan.root, result)) == {}, "a second run found more to change"
