"""Tab completion, and the command that pre-commit runs."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.helpers.command import modelbump
from tests.helpers.repos import write_files
from tests.helpers.samples import REJECTED, RETIRED, SAFE

[HOOK] = yaml.safe_load((Path(__file__).parents[3] / ".pre-commit-hooks.yaml").read_text())
HOOK_ARGUMENTS = [*shlex.split(HOOK["entry"])[1:], *HOOK["args"]]
PASSED_OVER = {
    **dict.fromkeys(["README.md", "uv.lock", "a.sarif", "vendor/a.py", "old/a.py", "legacy/a.py"], SAFE),
    "logo.png": b"\0\1",
    ".modelbumpignore": "old/\n",
    ".modelbump.toml": 'exclude = ["legacy/"]\n',
}


def test_the_hook_skips_what_a_scan_skips(repo):
    repo.commit(PASSED_OVER | {"unnamed.py": SAFE})
    out = modelbump(repo.root, *HOOK_ARGUMENTS, *PASSED_OVER).out
    assert out.startswith("No retired")
    assert "Skipped" not in out


def test_the_hook_refuses_a_named_use(tmp_path):
    write_files(tmp_path, {"app/a.py": SAFE, "app/b.py": SAFE, "app/.modelbump.toml": 'exclude = ["a.py"]\n'})
    out = modelbump(tmp_path, *HOOK_ARGUMENTS, "app/a.py", code=1).out
    assert "app/a.py:3" in out
    assert "b.py" not in out


def test_the_hook_refuses_a_rejected_request(tmp_path):
    write_files(tmp_path, {"a.py": REJECTED})
    assert "Failed: 1 rejected request." in modelbump(tmp_path, *HOOK_ARGUMENTS, "a.py", code=1).out


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_prints_a_script(tmp_path, shell):
    assert f"_MODELBUMP_COMPLETE={shell}_complete" in modelbump(tmp_path, "completion", shell).out


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("sc", "scan"),
        ("scan --format sa", "sarif"),
        ("fix --reg", "--registry"),
        (f"fix --model {RETIRED[:-1]}", RETIRED),
        ("scan sr", "-o default"),
    ],
)
def test_bash_completes(tmp_path, typed, offered):
    script = f"""
        compopt() {{ echo "$@"; }}
        eval "$(modelbump completion bash)"
        COMP_WORDS=(modelbump {typed}) COMP_CWORD={len(typed.split())}
        _modelbump_completion modelbump
        echo "${{COMPREPLY[@]}}"
    """
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-c", script], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.stdout.strip() == offered
