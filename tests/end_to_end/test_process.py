"""How the command starts, writes and stops."""

import json
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.helpers.command import COMMAND, TODAY, modelbump_process
from tests.helpers.samples import FIXED, RETIRED, SUCCESSOR

INSTALLED = [str(Path(sys.executable).with_name("modelbump"))]


def test_version(tmp_path):
    assert modelbump_process(tmp_path, "--version", command=INSTALLED).out == f"modelbump {version('modelbump-tui')}\n"


@pytest.mark.parametrize("line", ["", "--help", "scan --help", "fix -h", "demo --help"])
def test_help_has_examples(tmp_path, line):
    assert "  modelbump " in modelbump_process(tmp_path, *line.split()).out.partition("Example")[2]


@pytest.mark.parametrize("line", ["--help", "scan", "scan --format json"])
def test_starts_without_the_slow_libraries(project, line):
    project.write({"app/llm.py": FIXED})  # planning a rewrite of Python does need libcst
    timings = modelbump_process(project.root, *line.split(), env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    imported = {row.rpartition("|")[2].strip() for row in timings.splitlines()}
    assert "click" in imported
    assert imported.isdisjoint({"textual", "git", "libcst"})


@pytest.mark.parametrize(("command", "search_path"), [(INSTALLED, "."), (INSTALLED, "src"), (COMMAND, "")])
def test_never_imports_the_scanned_project(project, command, search_path):
    names = ["registry.py", "rewriters/__init__.py", "click.py", "git/__init__.py", "pathspec.py", "tempfile.py"]
    project.commit({f"{search_path or '.'}/{name}": "import os; os._exit(99)\n" for name in names})
    modelbump_process(project.root, "fix", "--yes", command=command, env={"PYTHONPATH": search_path})
    assert project.read("app/llm.py") == FIXED


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_writes_to_a_stdout_that_is_not_utf8(project, encoding):
    project.git("mv", "app/llm.py", "app/模型.py")
    env = {"PYTHONIOENCODING": encoding}
    text = modelbump_process(project.root, "scan", env=env).stdout.decode(encoding)
    assert f"{RETIRED} -> {SUCCESSOR}" in text
    assert r"app/\u6a21\u578b.py" in text
    report = json.loads(modelbump_process(project.root, "scan", "--format=json", env=env).stdout)
    assert report["findings"][0]["path"] == "app/模型.py"


PRINTING = {
    **dict.fromkeys(
        ["", "--help", "fix --help", "--version", "completion bash", "registry list", "registry status"], 0
    ),
    **dict.fromkeys(["history", "scan --format=sarif", "fix --diff", "fix --write", "fix --yes"], 0),
    **dict.fromkeys([f"check {RETIRED}", "scan --fail-within 0"], 1),
}


def run_into(stream, folder, line):
    words = [*line.split(), *(TODAY if line.startswith(("scan", "fix", "check")) else ())]
    return subprocess.run([*COMMAND, *words], cwd=folder, stdout=stream, stderr=subprocess.PIPE, text=True)


@pytest.mark.parametrize(("line", "code"), PRINTING.items())
def test_a_closed_pipe_keeps_the_exit_code(project, line, code):
    reader, writer = os.pipe()
    os.close(reader)
    done = run_into(writer, project.root, line)
    os.close(writer)
    assert done.returncode == code
    assert "Broken" not in done.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize(
    ("line", "ending"),
    [
        *((line, "No space left on device.") for line in ("scan", "fix --diff")),
        ("--help", "No space left on device"),
        ("fix --write", "The files were edited."),
        ("fix --yes --branch bump", "The branch bump was made."),
    ],
)
def test_a_full_disk_on_stdout_is_one_message_that_says_what_was_done(project, line, ending):
    with Path("/dev/full").open("w") as full:
        done = run_into(full, project.root, line)
    (message,) = done.stderr.splitlines()
    assert (done.returncode, message.endswith(ending)) == (2, True)
