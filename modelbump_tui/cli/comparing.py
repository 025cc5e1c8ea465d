"""The steps of `modelbump compare`: plan, ask, call, report."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from modelbump_tui.apply.compared_text import add_section, texts_to_update
from modelbump_tui.cli import console
from modelbump_tui.cli.options import save_report
from modelbump_tui.cli.progress import ProgressLine
from modelbump_tui.reports.comparison.as_json import comparison_json
from modelbump_tui.reports.comparison.as_markdown import comparison_markdown
from modelbump_tui.reports.comparison.as_text import comparison_text, estimate_text, progress_line, stop_text
from modelbump_tui.system import signals
from modelbump_tui.text import phrases
from modelbump_tui.text.printable import printable
from rewriters.options import InputError, Options
from rewriters.verify.compare.answers_file import AnswersFile
from rewriters.verify.compare.planning import Planner
from rewriters.verify.compare.replaying import Progress, Replay
from rewriters.verify.compare.result import Comparison, comparison_of
from rewriters.verify.compare.stopping import Cause
from rewriters.verify.recordings.reading import read_recordings

_SECONDS_BETWEEN_LOG_LINES = 10


def prepare(
    recording: Path, saved: AnswersFile, options: Options, base_url: str | None, runs: int, budget: float
) -> Replay:
    planner = Planner(options, os.environ, base_url)
    exchanges = read_recordings(recording)
    if not exchanges:
        raise InputError(f"{recording} holds no request to a model.")
    replay = Replay(planner.plan(exchanges), saved, runs, budget)
    if saved.damaged:
        console.complain(f"{phrases.count(saved.damaged, 'line')} of {saved.path} could not be read as an answer.")
    return replay


def is_agreed(replay: Replay, *, yes: bool) -> bool:
    """Shows the calls and their cost. Raises InputError where nobody can be asked, or a key is missing."""
    console.say(estimate_text(replay, console.width(aside=True)), aside=True)
    keyless = dict.fromkeys(one.destination.service.keys[0] for one in replay.pending if one.destination.lacks_its_key)
    if keyless:
        raise InputError(f"No model was called. Set {' or '.join(keyless)}, or name another server with --base-url.")
    if yes:
        return True
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr)):
        raise InputError("No model was called, since there is no terminal to ask in. Give --yes to make these calls.")
    console.say("\nMake these calls? [y/N] ", aside=True)
    if sys.stdin.buffer.readline().strip().lower() in (b"y", b"yes"):
        return True
    console.say("No model was called.\n", aside=True)
    return False


def make_calls(replay: Replay) -> None:
    """A terminal gets one line that changes, and a log gets a line now and then."""
    is_a_log, logged = console.width(aside=True) is None, time.monotonic()

    def show(progress: Progress) -> None:
        nonlocal logged
        line.show(progress_line(progress))
        if is_a_log and time.monotonic() - logged > _SECONDS_BETWEEN_LOG_LINES:
            logged = time.monotonic()
            console.say(f"{progress_line(progress)}\n", aside=True)

    console.say("\n", aside=True)
    with ProgressLine(is_eager=True) as line:
        replay.run(show, signals.uninterrupted)


def deliver(replay: Replay, form: str, output: Path | None, pr_body: Path | None) -> int:
    """The exit code."""
    result = comparison_of(replay)
    is_interrupted = signals.was_asked() or bool(result.stop and result.stop.cause is Cause.INTERRUPTED)
    updated, errors = _update_texts(result, pr_body)
    if form == "text" and not output and result.requests and not is_interrupted and console.has_terminal():
        from modelbump_tui.ui.answers.app import AnswersApp

        AnswersApp(result).run_on_stdout()
    _report(result, form, output)
    for file in updated:
        console.say(f"The table is now in the pull request text in {printable(str(file))}.\n", aside=True)
    for message in [*errors, *([stop_text(result)] if result.stop else [])]:
        console.complain(message)
    return signals.exit_code() if is_interrupted else 2 if errors else int(not result.passed)


def _update_texts(result: Comparison, pr_body: Path | None) -> tuple[list[Path], list[str]]:
    """The files that were updated, and why others were not. A run that compared nothing leaves an earlier table."""
    updated, errors = [], []
    for file in texts_to_update(pr_body) if result.requests else ():
        try:
            add_section(file, comparison_markdown(result))
            updated.append(file)
        except InputError as error:
            errors.append(str(error))
    return updated, errors


def _report(result: Comparison, form: str, output: Path | None) -> None:
    if form == "text":
        report = comparison_text(result, None if output else console.width())
    else:
        report = comparison_json(result) if form == "json" else comparison_markdown(result)
    if not output:
        console.say(report)
        return
    if form == "json":
        with suppress(OSError):
            output.touch(0o600, exist_ok=False)  # it holds the answers
    save_report(report, output)
