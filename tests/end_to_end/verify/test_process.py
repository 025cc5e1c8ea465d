"""How the verified program starts and ends."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from tests.end_to_end.verify.fenced import PYTHON, own_settings_cleared, verify
from tests.helpers.command import COMMAND, TODAY

SENDS = """import json, os, signal, subprocess, sys, time, urllib.request
body = {"model": "gpt-6-luna", "messages": [{"role": "user", "content": "Hello"}]}
urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + "/chat/completions", json.dumps(body).encode())
"""
LEAVES_A_CHILD = 'print(subprocess.Popen(["sleep", "600"]).pid, flush=True)\n'


def started(folder, program, *flags, **streams):
    command = ["env", *own_settings_cleared(), *COMMAND, "verify", *TODAY, *flags, "--", *PYTHON, "-c", program]
    return subprocess.Popen(command, cwd=folder, text=True, stdout=subprocess.PIPE, **streams)


def is_gone(pid):
    for _ in range(50):
        state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
        if not state or state.startswith("Z"):
            return True
        time.sleep(0.1)
    return False


def test_no_request_is_not_a_pass(tmp_path):
    report = verify(tmp_path, "true", code=1)
    assert (report["verified"], report["summary"]) == (False, "Not verified: no request to a model was seen.")


def test_a_failing_command_is_not_a_pass(tmp_path):
    report = verify(tmp_path, *PYTHON, "-c", SENDS + "sys.exit(3)", code=1)
    assert (report["verified"], report["command_status"], report["requests"][0]["verdict"]) == (False, 3, "accepted")


def test_one_quoted_word_goes_to_the_shell(tmp_path):
    assert verify(tmp_path, "echo one && echo two", code=1)["said"].split() == ["one", "two"]


def test_the_program_has_the_users_input_and_output(tmp_path):
    process = started(tmp_path, SENDS + "print(input().upper())", stdin=subprocess.PIPE)
    out, _ = process.communicate("typed\n")
    assert (process.returncode, out.split()[0]) == (0, "TYPED")
    assert "Verified: 1 request was accepted." in out and "and not the provider" in out


def test_nothing_is_left_behind(tmp_path):
    report = verify(tmp_path, *PYTHON, "-c", SENDS + LEAVES_A_CHILD + "print(os.environ['SSL_CERT_FILE'])")
    pid, bundle = report["said"].split()
    assert is_gone(pid) and not Path(bundle).parent.exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_is_passed_on_and_the_recording_is_kept(tmp_path, number):
    handles = f"signal.signal({number:d}, lambda *_: (print('told', flush=True), os._exit(0)))\n"
    process = started(tmp_path, SENDS + handles + LEAVES_A_CHILD + "time.sleep(600)", "--record", "saved.jsonl")
    pid = process.stdout.readline().strip()
    os.kill(process.pid, number)
    out, _ = process.communicate(timeout=30)
    assert (process.returncode, out.split()[0]) == (128 + number, "told")
    assert "The command was stopped, with 1 request seen and none refused." in out and is_gone(pid)
    assert json.loads((tmp_path / "saved.jsonl").read_text().splitlines()[1])["body"]["model"] == "gpt-6-luna"
