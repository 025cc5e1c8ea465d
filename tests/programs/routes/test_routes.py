"""Programs that take a value to a request by some route, run before and after their safe fixes.

Each has two models, `A` and `B`. It is tried twice: first `A` is retiring and `B` stays, then the other way round.
`outcome` has a word for each try: `works` if the safe fixes leave no request on the old model, and otherwise the safety
of the fix that is held back. `SEND(model)` is a request with a token cap, and `ASK(...)` one with the given parameters.
"""

import shutil
import tomllib
from pathlib import Path

import pytest

from tests.helpers.engine import plan_of
from tests.programs.routes.running import requests_of, spelled_out

OLD, NEW, STAYING = "gpt-4o", "gpt-6-luna", "gpt-6.2-sol"
ROUTES = [
    pytest.param(route, id=f"{path.stem}: {name}")
    for path in sorted(Path(__file__).parent.glob("*.toml"))
    for name, route in tomllib.loads(path.read_text(encoding="utf-8")).items()
]


def check_request(before, after):
    with_old_cap = {name.replace("max_completion_tokens", "max_tokens"): value for name, value in after.items()}
    if after["model"] == before["model"]:
        assert with_old_cap == before
    else:
        assert "max_tokens" not in after
        assert with_old_cap == before | {"model": NEW, "reasoning_effort": "none"}


@pytest.mark.parametrize("turn", [0, 1], ids=["A retires", "B retires"])
@pytest.mark.parametrize("route", ROUTES)
def test_safe_fixes_leave_every_request_valid(route, turn, tmp_path):
    models = (STAYING, OLD) if turn else (OLD, STAYING)
    files = {name: spelled_out(name, text, *models) for name, text in route.items() if name != "outcome"}
    if "main.mjs" in files and not shutil.which("node"):
        pytest.skip("Node is not installed")
    plan = plan_of(tmp_path / "scanned", files)
    changes = plan.changes([fix for fix in plan.fixes if fix.safety == "safe"])

    before = after = requests_of(files, tmp_path / "run")
    assert before
    if changes:
        after = requests_of(files | {change.after.path: change.after.data for change in changes}, tmp_path / "run")
    for old, new in zip(before, after, strict=True):
        check_request(old, new)

    held = {str(fix.safety) for fix in plan.fixes if fix.safety != "safe"}
    assert not any("failed (" in note for finding in plan.findings for note in finding.notes)
    outcome = "+".join(sorted(held)) if any(request["model"] == OLD for request in after) else "works"
    assert outcome == route["outcome"].split()[turn]
