"""Runs a sample program with an `openai` package that prints each request."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.helpers.engine import write

PRINTING_SDK = {
    "openai.py": """
import json
from types import SimpleNamespace as Box
def OpenAI():
    return Box(chat=Box(completions=Box(create=lambda **body: print(json.dumps(body)))))
""",
    "node_modules/openai/index.js": """
module.exports = class { chat = { completions: { create: (body) => console.log(JSON.stringify(body)) } } };
""",
}


def requests_of(files, folder):
    """The first file is the one that is run."""
    main = next(iter(files))
    command = [sys.executable, "-B", "-E", "-S", main] if main.endswith(".py") else ["node", main]
    if not shutil.which(command[0]):
        pytest.skip("Node is not installed")
    write(folder, files | PRINTING_SDK)
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
    return [json.loads(line) for line in run.stdout.splitlines()]
