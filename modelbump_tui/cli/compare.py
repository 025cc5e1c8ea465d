"""`modelbump compare`: ask the old and the new model the same recorded requests."""

import math
from pathlib import Path
from typing import Any

import click

from modelbump_tui.cli.options import PATH, REGISTRY_FLAG, TO_FLAG, TODAY_FLAG, check_output, configured
from rewriters.options import InputError

_EXAMPLES = """\b
Examples:
  modelbump verify --record requests.jsonl -- pytest -q
  modelbump compare requests.jsonl
  modelbump compare tests/cassettes --to OLD=NEW --budget 5
  modelbump compare requests.jsonl --base-url http://127.0.0.1:8080
  modelbump compare requests.jsonl --yes --pr-body pr.md
"""


def _dollars(_context: click.Context, _flag: click.Parameter, text: str) -> float:
    try:
        amount = float(text.removeprefix("$"))
    except ValueError:
        amount = math.nan
    if not 0 <= amount < math.inf:
        raise click.BadParameter(f"'{text}' is not an amount of US dollars, such as 2.50.")
    return amount


@click.command(epilog=_EXAMPLES)
@click.argument("recording", metavar="FILE", type=PATH)
@TO_FLAG
@click.option("--base-url", metavar="URL", help="Send every call, and your key if it is set, to this server instead.")
@click.option(
    "--budget",
    metavar="USD",
    default="2",
    show_default=True,
    callback=_dollars,
    help="Start no call that could take this run's cost past USD.",
)
@click.option(
    "--runs",
    metavar="N",
    type=click.IntRange(1, 20),
    default=3,
    show_default=True,
    help="How often each model gets each request.",
)
@click.option("--yes", "-y", is_flag=True, help="Make the calls without asking.")
@click.option(
    "--format", "form", type=click.Choice(["text", "json", "markdown"]), default="text", help="The report's format."
)
@click.option("--output", metavar="FILE", type=PATH, help="Write the report to FILE instead of stdout.")
@click.option("--pr-body", metavar="FILE", type=PATH, help="Put the table into the pull request text in FILE.")
@REGISTRY_FLAG
@TODAY_FLAG
def compare(
    recording: Path,
    base_url: str | None,
    budget: float,
    runs: int,
    yes: bool,
    form: str,
    output: Path | None,
    pr_body: Path | None,
    **flags: Any,
) -> int:
    """Send recorded requests to the old and the new model, and compare the answers.

    FILE is from `verify --record`, or is a VCR cassette, HAR, batch JSONL or a folder of them. This calls real models
    with your own key: it shows the cost first, and asks. Exits 1 if an answer is broken or the run is not complete.
    """
    from modelbump_tui.cli import comparing
    from rewriters.verify.compare.answers_file import AnswersFile

    saved, file = AnswersFile(recording), None if output == Path("-") else output
    files = [one.resolve() for one in (recording, saved.path, file, pr_body) if one]
    if len(set(files)) < len(files):
        raise click.UsageError("The recording, its answers, --output and --pr-body each need a file of their own.")
    if pr_body and not pr_body.is_file():
        raise InputError(f"--pr-body needs a pull request text to add to, and {pr_body} is not a file.")
    for flag, named in (("--output", file), ("--pr-body", pr_body)):
        check_output(flag, named)

    replay = comparing.prepare(recording, saved, configured([Path()], **flags).options, base_url, runs, budget)
    if replay.pending:
        if not comparing.is_agreed(replay, yes=yes):
            return 1
        comparing.make_calls(replay)
    return comparing.deliver(replay, form, file, pr_body)
