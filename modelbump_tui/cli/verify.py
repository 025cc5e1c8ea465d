"""`modelbump verify`: judge the requests that a program really sends."""

import os
from functools import partial
from pathlib import Path
from typing import Any

import click

from modelbump_tui.cli import console
from modelbump_tui.cli.asking import asking_flags
from modelbump_tui.cli.options import PATH, check_output, configured, save_report
from modelbump_tui.system import signals

_EXAMPLES = """\b
Examples:
  modelbump verify -- pytest -q
  modelbump verify --record requests.jsonl -- python app.py
  modelbump verify --format json --output verify.json -- npm test
  modelbump verify --from tests/cassettes
"""


@click.command(epilog=_EXAMPLES, context_settings={"allow_interspersed_args": False})
@click.argument("command", metavar="[-- COMMAND...]", nargs=-1, type=click.UNPROCESSED)
@click.option(
    "--from",
    "recordings",
    metavar="FILE",
    type=PATH,
    multiple=True,
    help="Judge a recording instead: ours, a VCR cassette, HAR or batch JSONL, or a folder of them. Repeatable.",
)
@click.option("--record", metavar="FILE", type=PATH, help="Also save the requests, with no credential, for compare.")
@click.option("--output", metavar="FILE", type=PATH, help="Write the report to FILE instead of stdout.")
@asking_flags
def verify(
    command: tuple[str, ...],
    recordings: tuple[Path, ...],
    record: Path | None,
    output: Path | None,
    form: str,
    **flags: Any,
) -> int:
    """Run your tests or a script, and judge each request that it sends.

    A server on this machine refuses what the rules say the provider would, and gives the rest a placeholder reply.
    It needs no key and costs nothing. Exits 1 if a request is refused, the command fails, or no request is seen.
    """
    if bool(command) == bool(recordings):
        raise click.UsageError("Give either a command, as in `modelbump verify -- pytest`, or --from FILE.")
    file = None if output == Path("-") else output
    written = [one for one in (record, file) if one]
    if len({one.resolve() for one in (*written, *set(recordings))}) < len(written) + len(set(recordings)):
        raise click.UsageError("--from, --record and --output each need a file of their own.")
    for flag, named in (("--record", record), ("--output", file)):
        check_output(flag, named)

    from modelbump_tui.reports.verification import verification_json, verification_text
    from modelbump_tui.system.attached import find_program, run_attached
    from modelbump_tui.text.verifying import headline
    from rewriters.verify.verification import Verifier

    program = find_program(command) if command else ""
    verifier = Verifier(Path(), configured([Path()], **flags).options)
    if program:
        # JSON on stdout must not be mixed with the program's own output.
        run = partial(run_attached, program, to_stderr=form == "json" and not file)
        result = verifier.of_program(run, os.environ, record)
    else:
        result = verifier.of_recordings(recordings, record)
    width = None if file else console.width()
    report = verification_json(result) if form == "json" else verification_text(result, record, width)
    if file:
        save_report(report, file)
        console.complain(f"{headline(result)} The report is in {file}.")
    else:
        console.say(report if form == "json" or not program else f"\n{report}")
    return signals.exit_code() if signals.was_asked() else int(not result.is_verified)
