"""How a run of `fix` is to end, as the command line asked."""

from pathlib import Path

from registry.records import record


@record
class Finish:
    branch: str | None = None  # None for the default name
    switch: bool = True
    include_tests: bool = False
    include_docs: bool = False
    pr_body: Path | None = None  # where to put a second copy of the pull request text
    check: str | None = None  # a shell command; it never comes from a file in the repository
    open_pr: bool = False
    verify: str | None = None  # a shell command, like `check`
