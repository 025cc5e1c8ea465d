"""The target that a manual fix names does work."""

from dataclasses import replace

from tests.programs.checking import each_of
from tests.programs.loading import all_programs

NAMING_ONE = [one for one in all_programs() if any("would work with" in said for said in one.expected.get("says", ()))]


@each_of(NAMING_ONE)
def test_no_fix_is_manual_once_it_is_chosen(program, tmp_path):
    fixes = program.plan(tmp_path, program.files).fixes
    named = [choice for fix in fixes for one in fix.diagnostics for choice in one.detail("choice")]
    targets = dict(choice.removeprefix("--to ").split("=") for choice in named)
    assert targets
    after = replace(program, targets=targets).plan(tmp_path, program.files).fixes
    assert after and all(fix.safety != "manual" and fix.edits for fix in after)
