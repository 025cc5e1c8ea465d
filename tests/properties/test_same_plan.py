"""A sample program gets the same plan however it is saved or parsed."""

from rewriters.languages.python import pieces
from tests.helpers.engine import plan_of
from tests.programs.checking import check_program, each_of
from tests.programs.loading import all_programs

WITH_EDITS = [program for program in all_programs() if program.files_after is not None]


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
