"""Three times the requests in one file cost about three times the work, where a quadratic step would cost nine.

Work is counted in function calls, which a busy machine does not change.
"""

import cProfile
import pstats
import subprocess
import sys

import pytest

from benchmarks.languages import SAMPLES
from tests.helpers.engine import plan_of

FEW, MANY = 40, 120  # past the limits on how many neighbours of one model are looked at


def calls_to_plan(folder, sample, requests):
    profile = cProfile.Profile()
    plan = profile.runcall(plan_of, folder / str(requests), sample.with_requests(requests))
    assert len(plan.fixes) == requests
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize("language", SAMPLES)
def test_work_grows_with_the_requests_and_no_faster(tmp_path, language):
    sample = SAMPLES[language]
    plan_of(tmp_path / "first", sample.with_requests(1))  # imports and data are loaded once
    assert calls_to_plan(tmp_path, sample, MANY) <= 3.3 * calls_to_plan(tmp_path, sample, FEW)


def test_among_very_many_settings_each_model_is_told_of_its_neighbour(tmp_path):
    plan = plan_of(tmp_path, SAMPLES["properties"].with_requests(60))
    for fix in plan.fixes:
        assert fix.lead.line + 1 in {place.line for one in fix.diagnostics for place in one.places}


def test_among_very_many_settings_a_far_one_with_another_value_still_counts(tmp_path):
    others = "".join(f"job{number}.reasoning-effort=low\n" for number in range(60))
    text = f"first.model=gpt-5\n{others}last.reasoning-effort=minimal\n"
    (fix,) = plan_of(tmp_path, {"app.properties": text}, to={"gpt-5": "gpt-6-luna"}).fixes
    assert 62 in {place.line for one in fix.diagnostics for place in one.places}


def test_the_planner_is_not_imported_when_nothing_needs_a_fix(tmp_path):
    (tmp_path / "app.py").write_text("print(1)\n")
    program = (
        "import datetime, pathlib, sys\n"
        "from registry.model import Calendar\n"
        "from rewriters.engine import Options, survey\n"
        "survey([pathlib.Path(sys.argv[1])], Options(Calendar(datetime.date(2026, 12, 25))))\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True).split()
    assert "rewriters.engine" in loaded
    assert {"rewriters.plan.planner", "libcst"}.isdisjoint(loaded)
