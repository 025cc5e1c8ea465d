"""Runs the user's command on the new branch under `verify`."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from modelbump_tui.git.check import masking, on_branch
from modelbump_tui.git.outcome import Verified
from modelbump_tui.git.runner import GitError
from modelbump_tui.system import processes
from rewriters.options import InputError, Options
from rewriters.verify.verification import Verifier


def verify_branch(root: Path, branch: str, command: str, options: Options, watcher: processes.Watcher) -> Verified:
    watcher = masking(watcher, command)
    try:
        with on_branch(root, branch) as place:

            def run(environment: Mapping[str, str]) -> int | None:
                return processes.run(command, place.folder, watcher, environment=environment)[0]

            excluded = tuple((place.top / folder.relative_to(root), rules) for folder, rules in options.exclude_in)
            verifier = Verifier(place.folder, replace(options, exclude_in=excluded))
            result = verifier.of_program(run, place.environment or os.environ)
        return Verified(command, result, place.is_a_worktree, place.has_local_changes)
    except (GitError, OSError, InputError, ValueError) as error:
        watcher.show(f"The verification could not be started: {error}")
        return Verified(command)
