"""The scan as GitHub Actions workflow commands, which show as annotations on the changed lines."""

from modelbump_tui.reports.ci.alerts import Alert, Level, alerts
from modelbump_tui.reports.scan import Scan
from modelbump_tui.text import phrases
from modelbump_tui.text.diagnostics import coded
from modelbump_tui.text.printable import printable

_COMMANDS = {Level.ERROR: "error", Level.WARNING: "warning", Level.NOTE: "notice"}
_LONGEST_MESSAGE = 4000
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def github_report(scan: Scan) -> str:
    """Text from the repository appears only inside a command, where it cannot start another."""
    # GitHub shows only the first few annotations of each level, and these must be among them.
    lines = [command("warning", scan.data_warning, title="Old model data")] if scan.data_warning else []
    lines += [command("warning", scan.unread_warning, title="Files not read")] if scan.unread_warning else []
    lines += (command("warning", warning, title="Half-made fix") for warning in scan.unfinished)
    lines += map(_annotation, alerts(scan))
    for one in scan.plan.ignore_warnings:
        lines.append(command("warning", coded(one), file=one.at.path, line=one.at.line, title="Ignore to look at"))
    lines += (command("notice", f"{one.path} was not scanned: {one.reason}.") for one in scan.plan.skipped)
    closing = [scan.all_clear, scan.extent, *scan.against_baseline, scan.failure]
    return "\n".join([*lines, *filter(None, closing)]) + "\n"


def command(name: str, message: str, **properties: object) -> str:
    given = (f"{key}={str(value).translate(_IN_PROPERTY)}" for key, value in properties.items() if value is not None)
    head = f"{name} {','.join(given)}" if properties else name
    return printable(f"::{head}::{phrases.shortened(message, _LONGEST_MESSAGE).translate(_IN_MESSAGE)}")


def _annotation(alert: Alert) -> str:
    found = alert.finding
    first, *rest = alert.sentences
    heading = "Rejected request" if found.is_rejected else phrases.SEVERITY_TITLES[found.severity].capitalize()
    return command(
        _COMMANDS[alert.level],
        # The job's log shows the message alone, without the file.
        "\n".join([f"{found.place}: {first}", *rest, *([f"Source: {found.source}"] if found.source else [])]),
        file=found.path,
        line=found.line,
        col=found.column,
        endColumn=alert.end_column,
        title=f"{heading}: {found.subject}" + (" (known)" if alert.is_known else ""),
    )
