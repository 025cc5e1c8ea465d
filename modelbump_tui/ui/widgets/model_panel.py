"""The facts about the model under the cursor: its date, its successor, what they cost, and the source."""

from datetime import date

from textual.content import Content
from textual.widgets import Static

from modelbump_tui.text import phrases
from modelbump_tui.ui.blocks import Block, height
from modelbump_tui.ui.look import BAD, CAUTION, DOT, GOOD, MUTED, plain
from modelbump_tui.ui.marks import SEVERITY_STYLES
from modelbump_tui.ui.outline import ModelGroup, Row
from registry.compare import compare
from registry.model import Calendar, Confidence, Severity
from rewriters.results import Finding, Fix, FixKind, Move


class ModelPanel(Static):
    DEFAULT_CSS = """
    ModelPanel.-empty {
        display: none;
    }
    """

    def __init__(self, *, classes: str) -> None:
        super().__init__(classes=classes)
        self._lines: list[Content] = []

    def load(self, row: Row, calendar: Calendar) -> None:
        """Works out the facts, which `show` then draws."""
        if isinstance(row, ModelGroup):
            row = row.members[0]
        self.set_class(not isinstance(row, Fix | Finding), "-empty")
        if isinstance(row, Fix) and row.moves and row.kind is not FixKind.IGNORE:
            self._fill(_move_title(row.moves[0]) + _tier_drop(row.moves[0]), _fix_lines(row, calendar))
        elif isinstance(row, Fix | Finding):
            finding = row.lead if isinstance(row, Fix) else row
            ignored = isinstance(row, Fix) and row.kind is FixKind.IGNORE
            self._fill(plain(finding.subject, "bold"), _finding_lines(finding, ignored=ignored))

    def full_height(self, width: int) -> int:
        gutter = self.styles.gutter
        return gutter.height + height(map(Block, self._lines), width - gutter.width)

    def show(self, width: int, rows_to_give: int) -> None:
        """Leaves out its last lines where the preview needs their rows. The deadline always stays."""
        lines = list(self._lines)
        while rows_to_give > 0 and len(lines) > 1:
            rows_to_give -= Block(lines.pop()).height(width - self.styles.gutter.width)
        facts = Content("\n").join(lines)
        if facts != self.content:  # an update lays the whole screen out again
            self.update(facts)

    def _fill(self, title: Content, lines: list[Content]) -> None:
        self.border_title = title
        self._lines = [line for line in lines if line]


def _move_title(move: Move) -> Content:
    old = plain(move.old_id, "bold")
    return Content.assemble(old, (" → ", MUTED), plain(move.new_id, f"bold {GOOD}")) if move.new_id else old


def _tier_drop(move: Move) -> Content:
    drops = move.new and compare(move.old, move.new).tier_change == -1
    return plain("  ▲ lower tier", f"not bold {CAUTION}") if drops else Content()


def _fix_lines(fix: Fix, calendar: Calendar) -> list[Content]:
    move, *others = fix.moves
    severity = fix.lead.severity
    deadline = _deadline(phrases.model_deadline(move.old, severity, calendar.today), severity, move.old.shutdown)
    lines = [
        DOT.join(part for part in (deadline, plain(move.basis)) if part),
        _costs(move) if move.new_id else Content(),
    ]
    if len(others) > 1:  # the diff shows each of them, and needs the room
        lines.append(plain(f"Also moves {others[0].old_id} and {phrases.count(len(others) - 1, 'more model')}", MUTED))
    elif others:
        (other,) = others
        phrase = phrases.model_deadline(other.old, other.old.severity(calendar), calendar.today)
        lines.append(Content.assemble(("Also ", MUTED), _move_title(other), DOT, plain(phrase, MUTED)))
    return [*lines, _source(move.old.source, move.old.confidence)]


def _costs(move: Move) -> Content:
    prices = phrases.price_change(move)
    unit = plain(" /M tokens" if "$" in prices else "", MUTED)
    return Content.assemble(plain(prices), unit, DOT, plain(phrases.context_change(move)))


def _finding_lines(finding: Finding, *, ignored: bool) -> list[Content]:
    if finding.is_rejected:
        fault = plain(phrases.sentence(finding.detail), f"bold {BAD}")
        return [fault + DOT + plain("the call fails already"), _source(finding.source, None)]
    phrase = phrases.finding_deadline(finding)
    deadline = _deadline(phrase, finding.severity, finding.shutdown)
    if finding.replacement and not ignored:
        deadline += DOT + plain(f"successor: {finding.replacement}")
    return [deadline, _source(finding.source, finding.confidence)]


def _deadline(phrase: str, severity: Severity, shutdown: date | None) -> Content:
    line = plain(phrases.sentence(phrase), f"bold {SEVERITY_STYLES[severity]}")
    return line + plain(f" ({shutdown})", MUTED) if shutdown else line


def _source(url: str | None, confidence: Confidence | None) -> Content:
    if not url:
        return Content()
    doubt = f" ({confidence})" if confidence not in (None, Confidence.CONFIRMED) else ""
    return plain(f"Source{doubt}: {url}", MUTED)
