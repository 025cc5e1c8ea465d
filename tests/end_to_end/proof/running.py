"""Runs a program in a process of its own, where the stand-in is all that it can reach."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.end_to_end.proof.standin.server import Exchange, StandIn
from tests.end_to_end.proof.toolchains import QUIET, SEARCH_PATH

FENCE = Path(__file__).parent / "fence"
NODE_MODULES = Path(__file__).parent / "node_modules"
NODE = shutil.which("node")


def _node_major():
    version = subprocess.run([NODE, "--print", "process.versions.node"], capture_output=True, text=True)
    return int(version.stdout.split(".")[0]) if version.returncode == 0 else 0


needs_node = pytest.mark.skipif(not NODE or _node_major() < 20, reason="Node 20 or later is not installed")
needs_node_sdks = pytest.mark.skipif(
    not all((NODE_MODULES / name).is_dir() for name in ("openai", "@anthropic-ai/sdk", "typescript")),
    reason="the Node SDKs are not installed; `make test-slow` installs them when npm is there",
)


@dataclass(frozen=True)
class Run:
    code: int
    out: str
    err: str
    exchanges: list[Exchange]

    @property
    def statuses(self):
        return [exchange.status for exchange in self.exchanges]

    def __str__(self):
        return "\n".join([f"exit {self.code}", self.out, self.err, *map(str, self.exchanges)])


def run(folder, main, *args):
    command = [sys.executable, "-B"] if main.endswith(".py") else [NODE, "--require", FENCE / "fence.cjs"]
    return _run(folder, [*command, main, *args], environment)


def run_with(toolchain, folder, main):
    toolchain.build(folder)
    return _run(folder, toolchain.command(main), _environment_with_no_fence)


def _environment_with_no_fence(stand_in):
    """These programs read the stand-in's address from a variable. It is their proxy too, should one of them not."""
    proxies = dict.fromkeys(["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"], stand_in.url)
    java = f"-Dhttps.proxyHost=127.0.0.1 -Dhttps.proxyPort={stand_in.server_port}"
    own = {"PATH": SEARCH_PATH, "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1", "JAVA_TOOL_OPTIONS": java}
    return environment(stand_in) | proxies | own | QUIET


def _run(folder, command, environment_for):
    with StandIn() as stand_in:
        done = subprocess.run(
            command,
            cwd=folder,
            env=environment_for(stand_in),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
    return Run(done.returncode, done.stdout, done.stderr, stand_in.exchanges)


def environment(stand_in):
    """Built from nothing, so that no real key, proxy or tracing setting gets in."""
    return {name: os.environ[name] for name in ("PATH", "HOME", "SYSTEMROOT") if name in os.environ} | {
        "PYTHONPATH": str(FENCE),
        "STAND_IN_PORT": str(stand_in.server_port),
        # Without this, Python reads the system's proxy settings on macOS and Windows.
        "NO_PROXY": "*",
        "OPENAI_BASE_URL": f"{stand_in.url}/v1",
        "ANTHROPIC_BASE_URL": stand_in.url,
        "GOOGLE_GEMINI_BASE_URL": stand_in.url,
        "GOOGLE_VERTEX_BASE_URL": stand_in.url,
        "OPENAI_API_KEY": "dummy",
        "ANTHROPIC_API_KEY": "dummy",
        "GEMINI_API_KEY": "dummy",
    }


def compile_typescript(folder, main):
    """Writes JavaScript to `dist/`, type errors or not."""
    flags = ["--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022", "--outDir", "dist"]
    command = [NODE, NODE_MODULES / "typescript/bin/tsc", *flags, main]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
