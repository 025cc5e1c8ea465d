"""`modelbump scan`: what it reports, and when it fails."""

import json

import pytest

from tests.helpers.command import modelbump
from tests.helpers.repos import write_files
from tests.helpers.samples import PROJECT, RETIRED, REVIEW, SUCCESSOR


def findings(folder, *args):
    report = json.loads(modelbump(folder, "scan", "--format", "json", *args).stdout)
    return {finding["path"]: finding for finding in report["findings"]}


def test_text_leads_with_uses_and_changes_nothing(project):
    work = project.work()
    out = modelbump(project.root, "scan").out
    assert out.startswith("RETIRED")
    assert out.index(f"{RETIRED} → {SUCCESSOR}") < out.index("RETIRING SOON") < out.index("config.yaml:1")
    assert "notes.py" not in out
    assert "\x1b" not in out
    assert "notes.py:1" in modelbump(project.root, "scan", "--all").out
    assert project.work() == work


def test_json_lists_every_role(project):
    assert {path: (found["role"], found["safety"]) for path, found in findings(project.root).items()} == {
        "app/llm.py": ("use", "safe"),
        "config.yaml": ("use", "review"),
        "search.py": ("use", "manual"),
        "notes.py": ("prose", None),
        "tests/test_llm.py": ("test", None),
    }


@pytest.mark.parametrize(
    ("args", "dropped"),
    [
        (["--skip-comments"], {"notes.py"}),
        (["--skip-tests"], {"tests/test_llm.py"}),
        (["--exclude", "app/", "--ignore", "*.yaml"], {"app/llm.py", "config.yaml"}),
        (["app", "tests", "search.py"], {"config.yaml", "notes.py"}),
    ],
)
def test_narrowing(project, args, dropped):
    assert PROJECT.keys() - findings(project.root, *args).keys() == dropped


@pytest.mark.parametrize(
    ("args", "code"),
    [
        ([], 0),
        (["--fail-within", "19"], 0),
        (["--fail-within", "20"], 1),
        (["--fail-within=0", "--today=2027-01-14"], 1),
    ],
)
def test_fail_within(tmp_path, args, code):
    write_files(tmp_path, {"config.yaml": REVIEW})
    assert json.loads(modelbump(tmp_path, "scan", "--format=json", *args, code=code).stdout)["failed"] is bool(code)


def test_soon_days_and_to(project):
    found = findings(project.root, "--soon-days", "5", "--to", "gpt-4o=in-house-1")["config.yaml"]
    assert (found["severity"], found["replacement"]) == ("deprecated", "in-house-1")


def test_output_goes_to_the_file_alone_and_keeps_the_exit_code(project, tmp_path):
    expected = modelbump(project.root, "scan", "--fail-within=0", code=1).stdout
    assert not modelbump(project.root, "scan", "--fail-within=0", "--output", "../report.txt", code=1).stdout
    assert (tmp_path / "report.txt").read_bytes() == expected


def test_names_a_skipped_file(project):
    project.write({"big.json": "[" + "1, " * 800_000 + '"gpt-4o"]'})
    assert "Skipped 1 file\n  big.json" in modelbump(project.root, "scan").out


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github", "markdown"])
def test_an_expired_ignore_is_told_in_every_format(tmp_path, form):
    (tmp_path / "a.yaml").write_text("model: gpt-4-0613  # modelbump-ignore until 2027-03-01\nother: 1\n")
    gate = ("scan", "--fail-within=0", f"--format={form}")
    assert "expired" not in modelbump(tmp_path, *gate).out
    assert "This ignore expired after 2027-03-01." in modelbump(tmp_path, *gate, "--today=2027-03-02", code=1).out
    (tmp_path / "a.yaml").write_text("other: 1  # modelbump-ignore until 2026-03-01\n")
    assert "ignore-expired" in modelbump(tmp_path, *gate).out
