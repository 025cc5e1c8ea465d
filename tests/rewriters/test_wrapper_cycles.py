"""Wrappers that hand `**kwargs` to each other must not be read again for every way that leads to them."""

import cProfile
import pstats
from datetime import date

from registry.model import Calendar
from rewriters.engine import survey
from rewriters.options import Options


def function_calls(folder, wrappers):
    calls = "".join(f"    step_{number}(**kwargs)\n" for number in range(wrappers))
    steps = "".join(f"def step_{number}(**kwargs):\n{calls}\n" for number in range(wrappers))
    folder.mkdir()
    (folder / "app.py").write_text(
        f"import audit\n\n{steps}def last(**kwargs):\n    audit.keep(**kwargs)\n\n"
        "def first(**kwargs):\n    last(**kwargs)\n\n".replace(calls, calls + "    first(**kwargs)\n")
        + 'step_0(model="gpt-4o")\n'
    )
    with cProfile.Profile() as profile:
        plan = survey([folder], Options(Calendar(date(2026, 12, 25))))
    assert [finding.subject for finding in plan.findings] == ["gpt-4o"]
    return pstats.Stats(profile).total_calls


def test_twice_the_wrappers_are_not_ten_times_the_work(tmp_path):
    function_calls(tmp_path / "loading", 1)
    assert function_calls(tmp_path / "more", 6) < 10 * function_calls(tmp_path / "fewer", 3)
