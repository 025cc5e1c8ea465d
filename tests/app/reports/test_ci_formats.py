"""SARIF, annotations and job summaries. Set SARIF_SCHEMA to a copy of the OASIS schema to validate against it too."""

import json
import os
import re
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from modelbump_tui.reports.ci import sarif
from modelbump_tui.reports.ci.alerts import alerts
from modelbump_tui.reports.ci.annotations import github_report
from modelbump_tui.reports.ci.job_summary import markdown_report
from modelbump_tui.reports.json_report import json_report
from modelbump_tui.reports.markdown import MOST_BYTES
from modelbump_tui.reports.scan import Scan
from registry.model import Calendar, Severity
from rewriters.diagnostics import Assumption
from rewriters.engine import survey
from rewriters.options import Options
from rewriters.results import Plan, Role, Skipped
from rewriters.source import Edit
from tests.helpers.plans import AGED, CALENDAR, FRESH, OLD, as_one_fix, blocker, doubt, finding, note, plan_for
from tests.helpers.repos import write_files
from tests.helpers.samples import PROJECT, RETIRED, SAFE

HOSTILE = "a,b:%0A\n::error::|<img src=x> @all.py"
SPREAD_OUT = {
    "settings é.py": '\ufeffFACE = "😀"; MODEL = "gpt-4o"\r\n',
    "names.py": '\ufeffFACE = "😀"; MODEL = "gpt-4o"\r\n',
    "call.py": (
        "import openai\nfrom names import MODEL\n\n"
        "openai.OpenAI().chat.completions.create(\n    model=MODEL,\n    max_tokens=5,\n    messages=[],\n)\n"
    ),
    "wide.py": SAFE.replace("messages=[]", "messages=[],\n temperature=1,\n top_p=1,\n").encode("utf-16"),
    "threads.py": "import openai\nopenai.OpenAI().beta.assistants.create()\n",
    ".env": f"KEY=sk-secret\nCHAT_MODEL={RETIRED} # sk-secret\n",
}


def scan_of(*findings, days=None, **fields):
    return Scan(Plan(Path(), CALENDAR, CALENDAR.today, findings, (), 1, **fields), days)


def scanned(folder, files, calendar=CALENDAR):
    write_files(folder, files)
    return Scan(survey([folder], Options(calendar)), list_all=True)


def run_of(scan):
    log = json.loads(sarif.sarif_report(scan))
    if schema := os.environ.get("SARIF_SCHEMA"):
        import jsonschema

        jsonschema.validate(log, json.loads(Path(schema).read_bytes()), format_checker=jsonschema.FormatChecker())
    assert log["version"] == "2.1.0"
    [run] = log["runs"]
    assert {result["ruleId"] for result in run["results"]} == {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    return run


def offset(text, line, column):
    return sum(map(len, text.splitlines(keepends=True)[: line - 1])) + column - 1


@pytest.mark.parametrize(
    ("model", "fields", "days", "levels"),
    [
        (OLD, {}, None, ["error"]),
        (OLD, {"kind": "api"}, None, ["error"]),
        (OLD, {"kind": "sdk"}, None, ["warning"]),
        (AGED, {}, 19, ["warning"]),
        (AGED, {}, 20, ["error"]),
        (AGED, {"severity": Severity.DEPRECATED}, None, ["note"]),
        (FRESH, {}, 30, []),
        *((OLD, {"role": role}, 30, []) for role in Role if role is not Role.USE),
    ],
)
def test_only_what_would_break_is_an_error(model, fields, days, levels):
    scan = scan_of(finding("a.py", 1, model, **fields), days=days)
    assert [result["level"] for result in run_of(scan)["results"]] == levels
    assert re.findall(r"^::(\w+)", github_report(scan), re.M) == [level.replace("note", "notice") for level in levels]


def test_all_adds_the_rest_as_notes():
    scan = replace(scan_of(finding("a.py", 1, role=Role.TEST), days=30), list_all=True)
    assert [alert.level for alert in alerts(scan)] == ["note"]


def test_suggested_fixes_give_what_the_plan_gives(tmp_path):
    scan = scanned(tmp_path, PROJECT | SPREAD_OUT)
    run = run_of(scan)
    assert run["columnKind"] == "unicodeCodePoints"
    assert [(one["location"]["uri"], one["encoding"]) for one in run["artifacts"]] == [("wide.py", "utf-16le")]
    fixes = [fix for result in run["results"] for fix in result.get("fixes", [])]
    assert max(len(fix["artifactChanges"]) for fix in fixes) > 1
    made = {}
    for change in (change for fix in fixes for change in fix["artifactChanges"]):
        path = unquote(change["artifactLocation"]["uri"])
        text = scan.plan.sources[path].text
        for one in reversed(change["replacements"]):
            region = one["deletedRegion"]
            start, end = (offset(text, region[f"{end}Line"], region[f"{end}Column"]) for end in ("start", "end"))
            text = text[:start] + one.get("insertedContent", {"text": ""})["text"] + text[end:]
        made[path] = text
    assert made == {change.after.path: change.after.text for change in scan.plan.changes(scan.plan.fixes)}


def test_a_region_covers_the_id(tmp_path):
    [result] = run_of(scanned(tmp_path, {"a b.py": SPREAD_OUT["names.py"]}))["results"]
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "a%20b.py"
    assert place["region"] == {"startLine": 1, "startColumn": 22, "endColumn": 28}


def test_a_fix_for_several_findings_is_given_once(tmp_path):
    write_files(tmp_path, {"a.py": OLD.id, "b.py": OLD.id})
    first, second = run_of(Scan(as_one_fix(plan_for(tmp_path, "a.py", "b.py"))))["results"]
    assert len(first["fixes"][0]["artifactChanges"]) == 2
    assert "fixes" not in second
    assert "together with a.py:1" in second["message"]["text"]


@pytest.mark.parametrize("report", [sarif.sarif_report, github_report, markdown_report])
def test_an_env_files_other_values_stay_out(tmp_path, report):
    scan = scanned(tmp_path, {".env": SPREAD_OUT[".env"]})
    wide = replace(scan.plan.fixes[0], edits=(Edit(".env", 0, 20, "KEY=sk-secret"),))
    for text in (report(scan), report(Scan(replace(scan.plan, fixes=(wide,))))):
        assert ".env" in text
        assert "sk-secret" not in text


def test_an_alert_outlasts_moved_lines_and_the_calendar(tmp_path):
    def identities(text, calendar):
        results = run_of(scanned(tmp_path, {"a.yaml": text}, calendar))["results"]
        return [(result["ruleId"], *result["partialFingerprints"].values()) for result in results]

    before = identities("a:\n  model: gpt-4o\nb:\n  model: gpt-4o\n", CALENDAR)
    later = Calendar(CALENDAR.today + timedelta(60))
    assert identities("# New\na:\n    model: gpt-4o\n\nb:\n    model: gpt-4o\n", later) == before
    assert len(set(before)) == 2


def test_the_limits_cut_the_least_urgent(monkeypatch):
    many = (finding(f"{line}.py", line, AGED, model_id=f"aged-{line}") for line in range(1, sarif.MOST_RESULTS + 1))
    scan = scan_of(*many, finding("z.py", 1))
    log = json.loads(sarif.sarif_report(scan))["runs"][0]
    assert (len(log["results"]), log["results"][0]["level"]) == (sarif.MOST_RESULTS, "error")
    assert "1 result left out" in json.dumps(log["invocations"])
    summary = markdown_report(scan)
    assert len(summary.encode()) <= MOST_BYTES
    assert "z.py:1" in summary
    assert "more, left out" in summary
    monkeypatch.setattr(sarif, "MOST_PACKED_BYTES", 3000)
    assert 0 < len(run_of(scan_of(*scan.findings[:200]))["results"]) < 200


def test_sarif_messages_hold_no_placeholder_or_link():
    [result] = run_of(scan_of(finding(HOSTILE, 1, diagnostics=(note("See {0} and [this](1)."),))))["results"]
    assert result["message"]["text"].endswith("See {{0}} and [this] (1). [behaviour-changes]")


def test_a_result_has_its_diagnostics_as_data_and_their_places_as_related_locations():
    diagnostics = (blocker("Port {it}.", "b c.py:7", "a.py:1"), doubt("Look.", "d.py:2"), note("Slower.", "e.py:3"))
    found = finding("a.py", 1, diagnostics=diagnostics, assumptions=(Assumption.TEST_CODE,))
    [result] = run_of(scan_of(found))["results"]
    [reported] = json.loads(json_report(scan_of(found)))["findings"]
    assert result["properties"]["diagnostics"] == reported["diagnostics"]
    assert result["properties"]["assumptions"] == ["test-code"]
    related = [
        (one["id"], place["artifactLocation"]["uri"], place["region"]["startLine"], one["message"]["text"])
        for one in result["relatedLocations"]
        for place in [one["physicalLocation"]]
    ]
    assert related == [
        (1, "b%20c.py", 7, "Port {{it}}. [parameter-rejected]"),
        (2, "d.py", 2, "Look. [parameter-doubtful]"),
    ]


def test_related_locations_are_cut_with_the_most_serious_kept():
    many = doubt("Look.", *(f"b.py:{line}" for line in range(1, 500)))
    [result] = run_of(scan_of(finding("a.py", 1, diagnostics=(blocker("Port.", "z.py:1"), many))))["results"]
    assert len(result["relatedLocations"]) == sarif.MOST_RELATED
    assert result["relatedLocations"][0]["message"]["text"].startswith("Port.")


def test_annotations_are_escaped():
    scan = scan_of(finding(HOSTILE, 2, diagnostics=(note("100%\r::x"),)), skipped=(Skipped(HOSTILE, "too large"),))
    warning, error, notice, closing = github_report(scan).splitlines()
    file = "a%2Cb%3A%250A%0A%3A%3Aerror%3A%3A|<img src=x> @all.py"
    assert error.startswith(f"::error file={file},line=2,col=10,endColumn=15,title=Retired%3A old-1::a,b:%250A%0A")
    assert "%0A100%25%0D::x [behaviour-changes]%0A" in error
    assert warning.startswith(
        "::warning title=Files not read::1 file that may hold a use could not be read in full: a,"
    )
    assert notice.startswith("::notice::a,b:%250A%0A")
    assert closing.startswith("Scanned 1 file")


def test_names_cannot_break_the_summary():
    text = markdown_report(scan_of(finding(HOSTILE, 2), skipped=(Skipped(HOSTILE, "too large"),)))
    html = MarkdownIt().enable("table").render(text)
    assert html.count("<td>") == 6
    assert "<img" not in html
    assert "@all" not in re.sub("<code>.*?</code>", "", html)
