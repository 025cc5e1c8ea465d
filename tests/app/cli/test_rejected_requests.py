"""A request that its live model rejects, in every report and in `fix` with no screen."""

import json
from datetime import date

import pytest

from modelbump_tui import InputError, plan, scan
from tests.helpers.command import modelbump
from tests.helpers.repos import write_files
from tests.helpers.samples import FIXED, LIVE, REJECTED, REPAIRED, RETIRED, SAFE, SUCCESSOR

FAULT = f"{LIVE} rejects max_tokens"
PREFILL = """\
import anthropic

anthropic.Anthropic().messages.create(
    model="claude-sonnet-4-6",
    max_tokens=5,
    messages=[{"role": "user", "content": "a"}, {"role": "assistant", "content": "{"}],
)
"""


@pytest.fixture
def alone(repo):
    repo.commit({"z.py": REJECTED})
    return repo


@pytest.fixture
def beside_a_move(repo):
    repo.commit({"a.py": SAFE, "z.py": REJECTED})
    return repo


def report(repo, form, *args, code=0):
    return modelbump(repo.root, "scan", "--format", form, *args, code=code).out


@pytest.mark.parametrize(
    ("form", "heading"),
    [
        ("text", "REJECTED REQUESTS  1 call fails already"),
        ("github", f"::error file=z.py,line=3,col=1,title=Rejected request%3A {LIVE}::"),
        ("markdown", "### Rejected requests"),
    ],
)
def test_it_has_a_heading_before_the_retired_models(beside_a_move, form, heading):
    out = report(beside_a_move, form)
    assert out.index(heading) < out.index("z.py:3") < out.index(RETIRED)
    assert "max_completion_tokens" in out


@pytest.mark.parametrize("form", ["text", "github", "markdown"])
def test_no_report_is_clean_until_it_is_repaired(alone, form):
    assert "No retired" not in report(alone, form)
    alone.write({"z.py": REPAIRED})
    assert "No retired or retiring model is in use." in report(alone, form, "--fail-on-rejected")


def test_listing_everything_gives_it_once(alone):
    assert report(alone, "text", "--all").count("z.py:3:1 ") == 1


def test_json_counts_it(beside_a_move):
    found = json.loads(report(beside_a_move, "json", "--fail-on-rejected", code=1))
    assert (found["summary"]["rejected_requests"], found["fail_on_rejected"], found["failed"]) == (1, True, True)
    assert [one["detail"] for one in found["findings"] if one["kind"] == "request"] == ["rejects max_tokens"]


def test_sarif_has_a_rule_of_its_own_and_the_repair(beside_a_move):
    [run] = json.loads(report(beside_a_move, "sarif"))["runs"]
    first = run["results"][0]
    assert (first["ruleId"], first["level"]) == (f"request/openai/{LIVE}", "error")
    assert first["locations"][0]["physicalLocation"]["region"] == {"startLine": 3, "startColumn": 1}
    [change] = first["fixes"][0]["artifactChanges"]
    assert [one["insertedContent"]["text"] for one in change["replacements"]] == ["max_completion_tokens"]
    titles = {rule["id"]: rule["shortDescription"]["text"] for rule in run["tool"]["driver"]["rules"]}
    assert titles[first["ruleId"]] == f"Request rejected by {LIVE} on openai"


@pytest.mark.parametrize(
    ("settings", "flags", "code"),
    [
        ("", [], 0),
        ("", ["--fail-within", "30"], 0),
        ("", ["--fail-on-rejected"], 1),
        ("version = 1\nfail-on-rejected = true", [], 1),
        ("fail-on-rejected = true", ["--no-fail-on-rejected"], 0),
        ("fail-on-rejected = false", ["--fail-on-rejected"], 1),
    ],
)
def test_it_fails_the_scan_only_when_asked(tmp_path, settings, flags, code):
    write_files(tmp_path, {"z.py": REJECTED, ".modelbump.toml": settings})
    out = modelbump(tmp_path, "scan", *flags, code=code).out
    assert ("Failed: 1 rejected request." in out) == bool(code)


def test_each_flag_fails_on_its_own_findings(beside_a_move):
    out = report(beside_a_move, "text", "--fail-on-rejected", "--fail-within", "0", code=1)
    assert "Failed: 1 rejected request, and 1 use retired or retiring within 0 days." in out
    beside_a_move.write({"z.py": REPAIRED})
    assert "Failed" not in report(beside_a_move, "text", "--fail-on-rejected")


def test_a_setting_in_quotes_is_refused(tmp_path):
    write_files(tmp_path, {".modelbump.toml": 'fail-on-rejected = "false"'})
    assert "fail-on-rejected: must be true or false" in modelbump(tmp_path, "scan", code=2).err


def test_the_python_api(alone):
    today = date(2026, 12, 25)
    planned = plan(alone.root, today=today)
    assert (planned.scan.rejected_requests, planned.scan.failed) == (1, False)
    assert planned.fixes[0].findings[0].kind == "request"
    assert b"max_completion_tokens=50" in planned.patch()
    assert scan(alone.root, today=today, fail_on_rejected=True).failed
    with pytest.raises(InputError, match="neither True nor False"):
        scan(alone.root, fail_on_rejected="no")


def committed(repo):
    """The summary, the commit subjects and the pull request text."""
    out = modelbump(repo.root, "fix", "--yes", "--branch", "b").out
    text = (repo.root / ".git/modelbump/pull-requests/b.md").read_text(encoding="utf-8")
    return out, repo.git("log", "--reverse", "--format=%s", "main..b").splitlines(), text


def test_a_repair_alone_speaks_of_no_retiring_model(alone):
    out, subjects, text = committed(alone)
    message = alone.git("log", "-1", "--format=%b", "b")
    assert (subjects, alone.show("b", "z.py")) == ([f"Repair a request that {LIVE} rejects"], REPAIRED)
    assert f"- z.py:3: {FAULT}" in message
    assert "z.py:3: 1 rejected request is repaired. Rename max_tokens" in out
    assert text.startswith("This repairs 1 rejected request in 1 file.")
    assert f"| `z.py:3` | `{LIVE}` | [Rejects `max_tokens`](" in text
    assert [word for word in ("retir", "new model", "as it stands") if word in out + message + text] == []


def test_repairs_are_committed_before_moves(beside_a_move):
    beside_a_move.commit({"y.py": REJECTED})
    _, subjects, text = committed(beside_a_move)
    assert subjects == [f"Repair 2 requests that {LIVE} rejects", f"Replace {RETIRED} with {SUCCESSOR}"]
    assert (beside_a_move.show("b", "a.py"), beside_a_move.show("b", "y.py")) == (FIXED, REPAIRED)
    assert text.startswith("This repairs 2 rejected requests and replaces 1 retired or retiring model in 3 files.")
    assert text.index("### Repaired requests") < text.index("### Replaced models")


def test_a_source_that_is_a_github_thread_gets_no_backlink(alone):
    _, _, text = committed(alone)
    assert "https://redirect.github.com/" in text
    assert "https://github.com/" not in text


def test_a_repair_with_no_edit_is_work_by_hand(alone):
    alone.commit({"p.py": PREFILL})
    out, _, text = committed(alone)
    assert "Must be fixed by hand\n  - p.py:3: claude-sonnet-4-6 rejects prefill" in out
    assert "- [ ] `p.py:3`: claude-sonnet-4-6 rejects prefill" in text
    assert "Repair it by hand." in report(alone, "github")


def test_a_held_repair_is_named_with_its_fault(beside_a_move):
    beside_a_move.write({"z.py": REJECTED + "# mine\n"})
    out, _, text = committed(beside_a_move)
    assert f"z.py:3 {FAULT}: z.py has uncommitted changes" in out
    assert f"repair the request, since {LIVE} rejects `max_tokens`. Held back" in text


def test_diff_and_write(alone):
    assert "+OpenAI().chat" in modelbump(alone.root, "fix", "--diff").out
    assert "rejected request is repaired" in modelbump(alone.root, "fix", "--write").out
    assert (alone.root / "z.py").read_bytes() == REPAIRED
