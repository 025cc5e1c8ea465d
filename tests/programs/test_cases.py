"""The before-and-after tables in `cases/`.

In a case's files, `«before→after»` marks a change, and every other byte must stay. `safety` lists the fixes in order of
place, or is one word for all of them. Each pattern in `says` must be in a note. `roles` lists the findings in order.
"""

import re
import tomllib
from pathlib import Path

import pytest

from rewriters.languages.python import pieces
from tests.helpers.engine import plan_of, rewritten

CHANGE = re.compile(r"«(.*?)→(.*?)»", re.S)
CASES = [
    pytest.param(case, id=f"{path.stem}: {name}")
    for path in sorted(Path(__file__).with_name("cases").glob("*.toml"))
    for name, case in tomllib.loads(path.read_text(encoding="utf-8")).items()
]


def version(case, side, newline):
    files = {name: text for name, text in case.items() if name not in ("safety", "says", "roles", "to", "platforms")}
    return {name: CHANGE.sub(side, text).replace("\n", newline).encode() for name, text in files.items()}


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize("case", CASES)
def test_case(case, newline, tmp_path):
    before, after = version(case, r"\1", newline), version(case, r"\2", newline)
    plan = plan_of(tmp_path, before, case.get("to"))
    notes = "\n".join(dict.fromkeys(note for finding in plan.findings for note in finding.notes))

    result = before | rewritten(plan)
    for name in before:
        assert result[name].decode() == after[name].decode(), notes
    fixes = sorted(plan.fixes, key=lambda fix: (fix.lead.path, fix.lead.line, fix.lead.column))
    safety = case.get("safety", [])
    assert [fix.safety for fix in fixes] == ([safety] * max(len(fixes), 1) if isinstance(safety, str) else safety), (
        notes
    )
    assert all(fix.doubts for fix in fixes if fix.safety != "safe")
    for pattern in case.get("says", []):
        assert re.search(pattern, notes), notes
    if "roles" in case:
        assert [finding.role for finding in plan.findings] == case["roles"].split()
    if "platforms" in case:
        assert [finding.platform for finding in plan.findings] == case["platforms"].split()

    for name, data in result.items():
        if name.endswith(".py") and data != before[name] and "broken" not in name:
            compile(data, name, "exec")
    assert rewritten(plan_of(tmp_path, result, case.get("to"))) == {}, "a second run found more to change"


@pytest.mark.parametrize("case", CASES)
def test_the_quick_ways_give_the_same_plan(case, tmp_path, monkeypatch):
    """Python is parsed in pieces however short it is, and spelled without libcst."""
    plan = plan_of(tmp_path, version(case, r"\1", "\n"), case.get("to"))
    monkeypatch.setattr(pieces, "SHORT_FILE", 0)
    monkeypatch.setattr(pieces, "SHORT_STATEMENT", 0)
    quick = plan_of(tmp_path, to=case.get("to"), for_report=True)
    assert (quick.findings, quick.fixes) == (plan.findings, plan.fixes)
