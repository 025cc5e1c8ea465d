"""Compares the plan for a sample program with what its row expects."""

import re

import pytest

from rewriters.diagnostics import Rank
from tests.helpers.engine import rewritten
from tests.programs.loading import saved


def each_of(programs):
    return pytest.mark.parametrize("program", programs, ids=lambda program: program.id)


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
