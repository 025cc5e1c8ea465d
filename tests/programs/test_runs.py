"""Runs each sample program that has `run = true` before and after its safe fixes, and compares its requests."""

import pytest

from tests.helpers.engine import plan_of
from tests.programs.checking import check_program, each_of
from tests.programs.loading import RETIRING, SUCCESSOR, all_programs, saved
from tests.programs.running import requests_of

TO_RUN = [program for program in all_programs() if program.is_run]
RUNS = [
    *(pytest.param(program, "\n", id=program.id) for program in TO_RUN),
    *(pytest.param(program, "\r\n", id=f"{program.id} (CRLF)") for program in TO_RUN if program.files_after),
]


@pytest.mark.parametrize(("program", "newline"), RUNS)
def test_safe_fixes_leave_every_request_valid(program, newline, tmp_path):
    files = saved(program.files, newline)
    check_run(program.plan(tmp_path, files), files, program.expected.get("works", False))


def check_run(plan, files, works):
    safe = [fix for fix in plan.fixes if fix.safety == "safe"]
    changed = {change.after.path: change.after.data for change in plan.changes(safe)}
    before = requests_of(files, plan.root)
    after = requests_of(files | changed, plan.root) if changed else before

    assert before
    for old, new in zip(before, after, strict=True):
        check_request(old, new)
    assert all(request["model"] != RETIRING for request in after) == works
    left = plan_of(plan.root, files | changed).findings
    assert not [one for one in left if one.kind == "request" and one.model_id == SUCCESSOR]
    assert works or len(safe) < len(plan.fixes), "a request stays on the retiring model, and no fix is held back"


def check_request(before, after):
    with_old_cap = {name.replace("max_completion_tokens", "max_tokens"): value for name, value in after.items()}
    if after["model"] == before["model"]:
        assert with_old_cap == before
    else:
        assert "max_tokens" not in after
        assert with_old_cap == before | {"model": SUCCESSOR, "reasoning_effort": "none"}


@each_of([program for program in all_programs() if program.is_run])
def test_the_plan_of_a_program_that_is_run(program, tmp_path):
    check_program(program, "\n", tmp_path)
