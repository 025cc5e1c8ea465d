"""Pushes the branch and opens its request with `gh` or `glab`."""

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from modelbump_tui.git.outcome import Request
from modelbump_tui.git.remotes import Remote
from modelbump_tui.system import processes

_ADDRESS = re.compile(r"https?://\S+/(?:pull|merge_requests)/\d+")
_KEPT = "The branch is kept."
# Windows allows 32,767 characters in a whole command line, quoting included, and Linux 128 KB in one argument.
_LONGEST_ARGUMENT_BYTES = 24_000 if os.name == "nt" else 120_000


@dataclass(frozen=True)
class Proposal:
    root: Path
    remote: Remote
    branch: str
    base: str | None
    title: str
    text: str


def installed_tools(remote: Remote) -> list[str]:
    """For a host that is not recognised, each is tried: it refuses one that it is not signed in to."""
    return [tool for tool in ([remote.tool] if remote.tool else ["gh", "glab"]) if shutil.which(tool)]


def missing_tool(remote: Remote) -> str:
    lack = f"{remote.tool} is not installed" if remote.tool else "Neither gh nor glab is installed"
    return f"{lack}, so nothing was pushed. The steps below do the same by hand."


def publish(proposal: Proposal, text_file: Path, watcher: processes.Watcher, *, pushed: bool = False) -> Request:
    """`pushed` says that an earlier try got that far."""
    remote, ref = proposal.remote, f"refs/heads/{proposal.branch}"
    tools = installed_tools(remote)
    if not tools:
        return Request(missing_tool(remote))
    push = ["git", "push", "--set-upstream", "--no-follow-tags", "--", remote.name, f"{ref}:{ref}"]
    status, _ = _run(push, processes.command_line("git", "push", "-u", remote.name, proposal.branch), proposal, watcher)
    if status != 0:
        what = "The push was stopped." if status is None else f"The push to {remote.name} failed."
        return Request(f"{what} {_KEPT} Put right what git reported, and push again.", pushed, failed=True)
    for tool in tools:
        command = _gh(proposal, text_file) if tool == "gh" else _glab(proposal)
        status, lines = _run(command, " ".join(command[:3]), proposal, watcher)
        if status == 0:
            address = next(reversed(_ADDRESS.findall("\n".join(lines))), None)
            return Request(f"Pushed, and opened {address or 'the pull request'}", pushed=True, opened=True)
    advice = f"If it is not signed in, run `{tools[0]} auth login`."
    return Request(f"Pushed to {remote.name}, but {tools[0]} did not open the request. {advice}", True, failed=True)


def _gh(proposal: Proposal, text_file: Path) -> list[str]:
    remote = proposal.remote
    return [
        *("gh", "pr", "create", "--head", proposal.branch, "--title", proposal.title, "--body-file", str(text_file)),
        *(("--base", proposal.base) if proposal.base else ()),
        *(("--repo", f"{remote.host}/{remote.project}") if remote.tool else ()),
    ]


def _glab(proposal: Proposal) -> list[str]:
    remote = proposal.remote
    return [
        *("glab", "mr", "create", "--source-branch", proposal.branch, "--title", proposal.title),
        *("--description", _as_argument(proposal.text), "--yes"),
        *(("--target-branch", proposal.base) if proposal.base else ()),
        *(("--repo", f"{remote.site}/{remote.project}") if remote.tool else ()),
    ]


def _as_argument(text: str) -> str:
    """glab cannot read the text from a file."""
    data = text.encode()
    if len(data) <= _LONGEST_ARGUMENT_BYTES:
        return text
    lines = data[:_LONGEST_ARGUMENT_BYTES].rpartition(b"\n")[0].decode()
    return (
        f"{lines}\n\n*Cut short. The whole text is under `modelbump/pull-requests/` in the author's git directory.*\n"
    )


def _run(
    command: Sequence[str], shown: str, proposal: Proposal, watcher: processes.Watcher
) -> tuple[int | None, list[str]]:
    watcher.show(f"$ {shown}")
    environment = {**os.environ, **({"GIT_TERMINAL_PROMPT": "0"} if watcher.has_screen else {})}
    try:
        return processes.run(command, proposal.root, watcher, environment=environment, may_prompt=True)
    except OSError as error:
        watcher.show(f"Could not run {command[0]}: {error.strerror or error}.")
        return 1, []
