"""The steps of `action.yml`. Inputs come from the environment, and go to no shell."""

import json
import os
import re
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from datetime import date
from pathlib import Path
from urllib.parse import urlsplit

from modelbump_tui.apply.unfinished import unfinished_work
from modelbump_tui.cli import console
from modelbump_tui.cli.root import run
from modelbump_tui.config.resolve import Asked, configure
from modelbump_tui.git.remotes import push_remote
from modelbump_tui.git.runner import Git
from modelbump_tui.reports.ci.annotations import command, github_report
from modelbump_tui.reports.ci.job_summary import markdown_report
from modelbump_tui.reports.ci.sarif import sarif_report
from modelbump_tui.reports.saved_scan import read_saved_scan
from modelbump_tui.reports.scan import Scan
from modelbump_tui.review.stable_ids import digest
from rewriters.engine import survey
from rewriters.options import InputError
from rewriters.results import Safety

# On other events the checkout may be someone's unmerged work.
_PROPOSING_EVENTS = ("schedule", "workflow_dispatch")
_BOT = {"NAME": "github-actions[bot]", "EMAIL": "41898282+github-actions[bot]@users.noreply.github.com"}
_BAD_INPUT = 2


def scan() -> int:
    """A scan that fails sets an output and not an exit code, so that the later steps still run."""
    upload, open_pr = _switch("upload-sarif"), _switch("open-pr")
    asked = _asked()
    if _switch("update-registry") and _modelbump("registry", "update"):
        _warn("The model data could not be refreshed in full. The scan uses what there is.")
    configuration = configure([_path()], asked)
    for warning in configuration.warnings:
        _warn(warning)
    earlier = read_saved_scan(configuration.baseline) if configuration.baseline else None
    plan = survey([_path()], configuration.options)
    unfinished = unfinished_work(plan.root, [_path()], configuration.options)
    result = Scan(
        plan, configuration.fail_within, unfinished=unfinished, fail_on_rejected=configuration.fail_on_rejected
    ).against(earlier)
    sarif = Path(tempfile.mkdtemp(prefix="modelbump-", dir=os.environ.get("RUNNER_TEMP"))) / "modelbump.sarif"
    sarif.write_text(sarif_report(result), encoding="utf-8")
    console.say(github_report(result))
    _append("GITHUB_STEP_SUMMARY", markdown_report(result))
    _output("sarif-file", str(sarif))
    _output("root", str(result.plan.root))
    proposes = open_pr and os.environ.get("GITHUB_EVENT_NAME") in _PROPOSING_EVENTS
    for name, is_so in {"failed": result.failed, "upload": upload, "propose": proposes}.items():
        _output(name, json.dumps(is_so))
    return 0


def propose() -> int:
    prefix, asked = _input("branch-prefix"), _asked()
    if not re.fullmatch(r"\w[\w./-]*", prefix):
        raise InputError(f"branch-prefix: '{prefix}' cannot start a branch's name. Try modelbump/auto.")
    plan = survey([_path()], configure([_path()], asked).options)
    safe = [finding for fix in plan.fixes if fix.edits and fix.safety is Safety.SAFE for finding in fix.findings]
    if not safe:
        console.say("There are no safe fixes to propose.\n")
        return 0
    # The branch's name says which fixes it holds, so that a refusal can be recognised later.
    stem = f"{prefix}-{digest(sorted({(one.path, one.title, one.replacement or '') for one in safe}))}"
    ours = rf"{re.escape(prefix)}-[0-9a-f]{{16}}-[0-9a-f]+"
    if server := urlsplit(os.environ.get("GITHUB_SERVER_URL", "")).netloc:
        os.environ.setdefault("GH_HOST", server)
        os.environ.setdefault("GH_ENTERPRISE_TOKEN", os.environ.get("GH_TOKEN", ""))
    if address := _pull_request(plan.root, ours, "--state=open"):
        console.say(f"A pull request is open already: {address}\n")
    elif refused := _pull_request(plan.root, f"{re.escape(stem)}-.+", "--state=closed", f"--search=head:{stem}"):
        console.say(f"These fixes were closed without merging, so they are not proposed again: {refused}\n")
    # A name of its own, since an earlier run may have pushed its branch and failed to open the request.
    elif status := _commit_and_open(plan.root, f"{stem}-{secrets.token_hex(3)}", asked):
        return status
    else:
        address = _pull_request(plan.root, ours, "--state=open")
    _output("pull-request", address or "")
    return 0


def _commit_and_open(root: Path, branch: str, asked: Asked) -> int:
    for part, value in _BOT.items():
        if not Git(root).ask("config", f"user.{part.lower()}").text:
            os.environ.setdefault(f"GIT_AUTHOR_{part}", value)
            os.environ.setdefault(f"GIT_COMMITTER_{part}", value)
    flags = [f"--branch={branch}", f"--today={asked.today}", *(f"--exclude={pattern}" for pattern in asked.exclude)]
    return _modelbump("fix", "--yes", "--no-switch", "--open-pr", *flags, "--", str(_path()))


def _pull_request(root: Path, branch_pattern: str, *filters: str) -> str | None:
    """One that is not merged. A fork's does not count: anyone can give a branch there our name."""
    remote = push_remote(Git(root), None)
    where = [f"--repo={remote.host}/{remote.project}"] if remote and remote.tool else []
    ask = ["gh", "pr", "list", "--limit=5000", "--json=headRefName,isCrossRepository,state,url", *where, *filters]
    try:
        done = subprocess.run(ask, cwd=root, stdin=subprocess.DEVNULL, capture_output=True, check=True)
        listed = json.loads(done.stdout)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        reason = error.stderr.decode(errors="replace") if isinstance(error, subprocess.CalledProcessError) else error
        raise InputError(f"gh could not list the pull requests: {reason}") from None
    unmerged = (one for one in listed if one["state"] != "MERGED" and not one["isCrossRepository"])
    return next((str(one["url"]) for one in unmerged if re.fullmatch(branch_pattern, one["headRefName"])), None)


def _modelbump(*arguments: str) -> int:
    # The runner keeps the order of one stream only.
    with _commands_stopped(), redirect_stderr(sys.stdout):
        return run(arguments)


@contextmanager
def _commands_stopped() -> Iterator[None]:
    """A file's name or a feed's text could otherwise pose as a workflow command in the log."""
    token = secrets.token_hex(16)
    console.say(f"::stop-commands::{token}\n")
    try:
        yield
    finally:
        console.say(f"::{token}::\n")


def _input(name: str) -> str:
    return os.environ.get(f"INPUT_{name.upper().replace('-', '_')}", "").strip()


def _switch(name: str) -> bool:
    value = _input(name)
    if value.lower() not in ("true", "false", ""):
        raise InputError(f"{name}: '{value}' is neither true nor false.")
    return value.lower() == "true"


def _path() -> Path:
    return Path(_input("path"))


def _asked() -> Asked:
    days, day = _input("fail-within"), _input("today")
    if not re.fullmatch(r"\d{0,6}", days):
        raise InputError(f"fail-within: '{days}' is not a number of days, such as 30.")
    try:
        today = date.fromisoformat(day) if day else date.today()
    except ValueError:
        raise InputError(f"today: '{day}' is not a date in the form YYYY-MM-DD.") from None
    exclude = tuple(filter(None, map(str.strip, _input("exclude").splitlines())))
    fail_on_rejected = _switch("fail-on-rejected") if _input("fail-on-rejected") else None
    baseline = Path(_input("baseline")) if _input("baseline") else None
    fail_within = int(days) if days else None
    return Asked(today, fail_within=fail_within, exclude=exclude, fail_on_rejected=fail_on_rejected, baseline=baseline)


def _output(name: str, value: str) -> None:
    end = secrets.token_hex(16)
    _append("GITHUB_OUTPUT", f"{name}<<{end}\n{value}\n{end}\n")


def _append(variable: str, text: str) -> None:
    if name := os.environ.get(variable):
        with Path(name).open("ab") as file:
            file.write(os.fsencode(text))


def _warn(message: str) -> None:
    console.say(f"{command('warning', message)}\n")


def main(step: str) -> int:
    try:
        return {"scan": scan, "propose": propose}[step]()
    except (InputError, OSError) as error:
        console.say(f"{command('error', str(error).strip(), title='ModelBump')}\n")
        return _BAD_INPUT


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
