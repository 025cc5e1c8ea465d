"""Runs `modelbump verify` so that its program can reach nothing but loopback."""

import json
import os
import sys

from tests.end_to_end.proof.running import FENCE, NODE_MODULES
from tests.helpers.command import COMMAND, TODAY, modelbump

PYTHON = ["env", f"PYTHONPATH={FENCE}", "STAND_IN_PORT=any", sys.executable, "-B"]
NODE = ["env", f"NODE_PATH={NODE_MODULES}", "STAND_IN_PORT=any", "node", "--require", str(FENCE / "fence.cjs")]


def own_settings_cleared():
    """Whoever runs the tests may have a proxy, a base URL or tracing of their own."""
    words = ("PROXY", "BASE", "ENDPOINT", "LANGSMITH", "LANGCHAIN", "AWS_", "GOOGLE_")
    return [part for name in os.environ if any(word in name.upper() for word in words) for part in ("-u", name)]


def verify(folder, *program, flags=(), code=0, env=(), prefix=()):
    """The report, with the program's output as `said`. `env` has words of the form NAME=VALUE."""
    command = [*prefix, "env", *own_settings_cleared(), *env, *COMMAND]
    done = modelbump(folder, "verify", *TODAY, "--format", "json", *flags, "--", *program, code=code, command=command)
    return json.loads(done.out) | {"said": done.err}


def verdicts(report):
    return {(one["model"], one["api"], one["verdict"]) for one in report["requests"]}
