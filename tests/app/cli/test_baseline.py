"""`scan --baseline`: only what an earlier report lacks can fail."""

import json
import os

import pytest

from modelbump_tui.reports.saved_scan import MOST_MEGABYTES
from tests.app.reports.test_released_json import PROJECT as RELEASED_PROJECT
from tests.app.reports.test_released_json import RELEASED
from tests.helpers.command import modelbump
from tests.helpers.repos import write_files
from tests.helpers.samples import LIVE, MANUAL, REJECTED, RETIRED, SAFE, SUCCESSOR

GATE = ("scan", "--fail-within=30", "--fail-on-rejected", "--baseline=known.json")
CALL = SAFE.splitlines(keepends=True)[-1]
OTHER_CALL = f'summary = anthropic.Anthropic().messages.create(model="{RETIRED}", max_tokens=7, messages=[1])\n'


def adopt(folder, files):
    write_files(folder, files)
    modelbump(folder, "scan", "--format=json", "--output=known.json")


def standing(folder, *paths, code=0):
    report = json.loads(modelbump(folder, *GATE, "--format=json", *paths, code=code).out)
    return [(one["path"], one["line"], one["known"]) for one in report["findings"]]


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ({"a.py": SAFE}, [("a.py", 3, True)]),
        ({"a.py": "import os\n\n" + SAFE}, [("a.py", 5, True)]),
        ({"a.py": SAFE.replace("(model", "(\n    model").replace("100", "200")}, [("a.py", 4, True)]),
        ({"a.py": SAFE + CALL}, [("a.py", 3, True), ("a.py", 4, False)]),
        ({"a.py": SAFE.replace(CALL, OTHER_CALL + CALL)}, [("a.py", 3, False), ("a.py", 4, True)]),
        (
            {"a.py": SAFE.replace(CALL, OTHER_CALL + CALL.replace("100", "200"))},
            [("a.py", 3, False), ("a.py", 4, True)],
        ),
        ({"a.py": SAFE.replace(RETIRED, "claude-3-opus-20240229")}, [("a.py", 3, False)]),
        ({"a.py": SAFE, "b.py": SAFE}, [("a.py", 3, True), ("b.py", 3, False)]),
        ({"b.py": SAFE}, [("b.py", 3, True)]),
        ({"b.py": SAFE, "c.py": SAFE}, [("b.py", 3, True), ("c.py", 3, False)]),
    ],
    ids=[
        *("unchanged", "moved", "rewritten", "twice", "another above", "another above an edit"),
        *("another model", "copied", "renamed", "renamed and copied"),
    ],
)
def test_what_is_known_after_a_change(tmp_path, after, expected):
    adopt(tmp_path, {"a.py": SAFE})
    (tmp_path / "a.py").unlink()
    write_files(tmp_path, after)
    assert standing(tmp_path, code=int(not all(known for *_, known in expected))) == expected


def test_a_copy_is_new_in_a_scan_of_that_file_alone(tmp_path):
    adopt(tmp_path, {"a.py": SAFE})
    write_files(tmp_path, {"b.py": SAFE})
    assert standing(tmp_path, "b.py", code=1) == [("b.py", 3, False)]


def test_a_comment_vouches_for_no_use(tmp_path):
    adopt(tmp_path, {"a.py": f"# {RETIRED}\n"})
    write_files(tmp_path, {"a.py": SAFE})
    assert standing(tmp_path, code=1) == [("a.py", 3, False)]


def test_a_known_deadline_may_come_near_but_a_new_retirement_fails(tmp_path):
    adopt(tmp_path, {"a.yaml": "model: gpt-5.1\n"})
    assert "1 known, 0 new" in modelbump(tmp_path, *GATE, "--today=2027-06-01").out
    report = json.loads((tmp_path / "known.json").read_text())
    report["findings"][0] |= {"severity": "active", "shutdown": None}
    (tmp_path / "known.json").write_text(json.dumps(report))
    assert "0 known, 1 new" in modelbump(tmp_path, *GATE, "--today=2027-06-01", code=1).out


def test_only_a_new_rejected_request_fails(tmp_path):
    adopt(tmp_path, {"a.py": REJECTED, "b.py": REJECTED.replace("max_tokens", "max_completion_tokens")})
    write_files(tmp_path, {"a.py": "\n" + REJECTED})
    assert f"{LIVE} rejects max_tokens" in modelbump(tmp_path, *GATE).out
    write_files(tmp_path, {"b.py": REJECTED})
    assert modelbump(tmp_path, *GATE, code=1).out.endswith("Failed: 1 new rejected request.\n")


def test_every_format_lists_and_marks_a_known_use(tmp_path):
    adopt(tmp_path, {"a.py": SAFE})
    write_files(tmp_path, {"b.py": MANUAL})
    text, markdown, github, sarif, data = (
        modelbump(tmp_path, *GATE, f"--format={form}", code=1).out
        for form in ("text", "markdown", "github", "sarif", "json")
    )
    for report in (text, markdown, github):
        assert "Against the baseline of 2026-12-25: 1 known, 1 new." in report
        assert "Failed: 1 new use retired or retiring within 30 days." in report
        assert "2026-04-20" in report
    assert "a.py:3:46  safe  known  anthropic" in text and "manual  new    genai" in text
    assert f"| warning, known | `{RETIRED}`" in markdown and "| error | `text-embedding-004`" in markdown
    assert github.startswith("::error file=b.py") and f"{RETIRED} (known)::a.py:3" in github
    results = json.loads(sarif)["runs"][0]["results"]
    assert [(one["level"], one["baselineState"]) for one in results] == [("error", "new"), ("warning", "unchanged")]
    assert json.loads(data)["baseline"] == {"checked_on": "2026-12-25", "known": 1, "new": 1}


def test_the_first_release_wrote_a_baseline(tmp_path):
    write_files(tmp_path, {**RELEASED_PROJECT, "known.json": json.dumps(RELEASED)})
    assert "3 known, 0 new" in modelbump(tmp_path, *GATE).out


@pytest.mark.parametrize("padding", [0, 3_000_000])
@pytest.mark.parametrize("sort_keys", [False, True])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_report_in_the_repository_holds_no_use_and_no_doubt(tmp_path, encoding, sort_keys, padding):
    adopt(tmp_path, {"a.py": SAFE})
    file = tmp_path / "known.json"
    file.write_text(json.dumps(json.loads(file.read_text()), sort_keys=sort_keys) + " " * padding, encoding=encoding)
    for arguments in (GATE, ["scan"], ["scan", "a.py", "known.json"]):
        report = json.loads(modelbump(tmp_path, *arguments, "--format=json").out)
        assert [(one["path"], one["safety"]) for one in report["findings"]] == [("a.py", "safe")]
        assert report["files_skipped"] == []


def test_other_json_that_names_the_tool_is_scanned(tmp_path):
    write_files(tmp_path, {"a.json": json.dumps({"tool": "modelbump", "model": RETIRED})})
    modelbump(tmp_path, "scan", "--fail-within=0", code=1)


def test_the_setting_from_first_run_to_renewal(repo):
    repo.commit({"app/a.py": SAFE, ".modelbump.toml": 'fail-within = 30\nbaseline = "known.json"\n'})
    assert "There is no report known.json" in modelbump(repo.root, "scan", code=2).err
    assert RETIRED in modelbump(repo.root, "fix", "--diff").out
    modelbump(repo.root, "scan", "--format=json", "--output=known.json", code=1)
    modelbump(repo.root / "app", "scan")
    modelbump(repo.root, "scan", "--no-baseline", code=1)
    kept = repo.read("known.json")
    assert "add --format json" in modelbump(repo.root, "scan", "--output=known.json", code=2).err
    assert repo.read("known.json") == kept
    repo.write({"b.py": MANUAL})
    modelbump(repo.root, "scan", "--format=json", "--output=known.json", code=1)
    assert "2 known, 0 new" in modelbump(repo.root, "scan").out


def with_finding(**fields):
    return json.dumps(RELEASED | {"findings": [RELEASED["findings"][0] | fields]})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "known.json is empty"),
        ('{\n"schema_version": 1,\n<<<<<<<', "not valid JSON at line 3, column 1"),
        ("[" * 100_000, "not a scan's JSON report"),
        ('{"version": "2.1.0", "runs": []}', "not a scan's JSON report"),
        (json.dumps(RELEASED | {"schema_version": 2}), "version 1, not 2. Upgrade ModelBump."),
        (json.dumps(RELEASED | {"findings": {}}), "findings must be a list"),
        (json.dumps(RELEASED | {"findings": [3]}), "finding 1: must be an object"),
        (with_finding(line="3"), "finding 1: line must be a whole number"),
        (with_finding(role="used"), "finding 1: role must be one of use, "),
        (with_finding(shutdown="04/20/2026"), "finding 1: shutdown must be a date in the form YYYY-MM-DD"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_baseline_is_refused_before_anything_is_written(tmp_path, text, message):
    write_files(tmp_path, {"a.py": SAFE, "known.json": text})
    assert message in modelbump(tmp_path, *GATE, "--format=json", "--output=known.json", code=2).err
    assert (tmp_path / "known.json").read_text() == text


def test_a_baseline_over_the_limit_is_refused(tmp_path):
    (tmp_path / "known.json").touch()
    os.truncate(tmp_path / "known.json", MOST_MEGABYTES * 1024 * 1024 + 1)
    assert f"larger than {MOST_MEGABYTES} MB" in modelbump(tmp_path, *GATE, code=2).err


def test_renewing_a_baseline_is_no_migration_in_the_history(repo):
    for model in (RETIRED, SUCCESSOR):
        adopt(repo.root, {"a.yaml": f"model: {model}\n"})
        (repo.root / "a.yaml").unlink()
        repo.commit({"known.json": repo.read("known.json")})
    assert modelbump(repo.root, "history", "--format=csv").out.splitlines()[1:] == []
