"""Importing is most of a typical scan, so a scan loads only what its repository calls for."""

import json
import subprocess
import sys

import pytest

SCAN = """
import sys
from modelbump_tui.__main__ import main

main()
print(*sys.modules, file=sys.stderr)
"""
NEVER = {"textual", "rich", "git", "urllib.request", "asyncio", "modelbump_tui.ui", "modelbump_tui.history"}
VERIFYING = {"rewriters.verify", "registry.replay", "hypercorn", "httpx2", "trustme", "cryptography"}
FOR_AGENTS = {"mcp", "pydantic", "modelbump_tui.api", "modelbump_tui.reports.plan_json", "modelbump_tui.reports.tasks"}
PLANNER = "rewriters.plan.planner"
PYTHON = 'from openai import OpenAI\nOpenAI().chat.completions.create(model="gpt-4o", messages=[])\n'
SCRIPT = 'import OpenAI from "openai";\nnew OpenAI().chat.completions.create({ model: "gpt-4o", messages: [] });\n'


def test_a_fix_loads_nothing_of_verify(project):
    command = [sys.executable, "-P", "-c", SCAN, "fix", "--yes", "--today", "2026-12-25"]
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True, check=True)
    assert "Committed" in done.stdout
    assert set(done.stderr.split()) & (VERIFYING | FOR_AGENTS) == set()


@pytest.mark.parametrize(
    ("name", "text", "findings", "grammars", "spared"),
    [
        ("app.py", "print('hello')\n", 0, set(), {"libcst", PLANNER}),
        ("app.py", "# This was written for gpt-4o.\n", 1, {"tree_sitter_python"}, {"libcst", PLANNER}),
        ("app.js", SCRIPT, 1, {"tree_sitter_javascript"}, {"libcst", "rewriters.languages.writers.go"}),
        ("app.py", PYTHON, 1, {"tree_sitter_python"}, set()),
    ],
    ids=["no model", "nothing to fix", "a fix in JavaScript", "a fix in Python"],
)
def test_a_scan_leaves_out_the_heavy_imports(tmp_path, name, text, findings, grammars, spared):
    (tmp_path / name).write_text(text)
    command = [sys.executable, "-P", "-c", SCAN, "scan", "--format", "json", "--today", "2026-12-25"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    modules = set(done.stderr.split())
    assert len(json.loads(done.stdout)["findings"]) == findings
    assert modules & (NEVER | VERIFYING | FOR_AGENTS | spared) == set()
    assert {module for module in modules if module.startswith("tree_sitter_") and "." not in module} == grammars
