"""One file's part of a preview, unified or side by side."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile, groupby, zip_longest

from modelbump_tui.ui import diff
from modelbump_tui.ui.blocks import BLANK, Block, code, labelled, paragraph
from modelbump_tui.ui.diff import Hunk, Line, Sign
from modelbump_tui.ui.excerpts import masked, shortened, with_ids_marked, without_secrets
from modelbump_tui.ui.look import FAINT, WHY
from rewriters.files.env_files import is_env_file
from rewriters.results import Change, Finding, Fix, Plan
from rewriters.source import Edit, Source


@dataclass(frozen=True)
class Listing:
    path: str
    line: int
    hunks: Sequence[Hunk]  # with nothing left in them that must not be shown

    def blocks(self, *, split: bool) -> list[Block]:
        lines = [line for hunk in self.hunks for line in hunk.lines]
        digits = max([3, *(len(str(line.number)) for line in lines)])
        has_two_sides = split and any(line.sign in (Sign.ADDED, Sign.REMOVED) for line in lines)
        blocks: list[Block] = []
        explained: set[str] = set()
        growth = 0
        for index, hunk in enumerate(self.hunks):
            blocks += [paragraph("⋮".rjust(digits), FAINT)] if index else []
            if has_two_sides:
                blocks += self._two_sides(hunk.lines, growth, digits)
                growth += _growth(hunk.lines)
            else:
                blocks += code(self.path, shortened(hunk.lines), digits)
            blocks += labelled("Why", WHY, [why for why in hunk.whys if why not in explained])
            explained.update(hunk.whys)
        return blocks

    def from_first_mark(self) -> "Listing":
        """The same without the unchanged lines that it begins with."""
        if not self.hunks:
            return self
        first, *others = self.hunks
        lines = tuple(dropwhile(lambda line: line.sign is Sign.CONTEXT, first.lines))
        return replace(self, hunks=[replace(first, lines=lines), *others])

    def _two_sides(self, lines: Sequence[Line], growth: int, digits: int) -> Iterator[Block]:
        for is_context, group in groupby(lines, lambda line: line.sign is Sign.CONTEXT):
            run = list(group)
            old = [line for line in run if line.sign is not Sign.ADDED]
            new = [line for line in run if line.sign is not Sign.REMOVED]
            if is_context:
                old = [replace(line, number=line.number - growth) for line in run]
            growth += _growth(run)
            sides = (code(self.path, shortened(side), digits) for side in (old, new))
            yield from (replace(left, beside=right) for left, right in zip_longest(*sides, fillvalue=BLANK))


def _growth(lines: Iterable[Line]) -> int:
    return sum((line.sign is Sign.ADDED) - (line.sign is Sign.REMOVED) for line in lines)


def of_changes(
    changes: Iterable[Change], model_ids: Collection[str], context: int, *, own_comments: bool = False
) -> list[Listing]:
    """`own_comments` says that every added line is a comment of ours, which even an env file can show."""
    return [
        Listing(
            change.before.path,
            change.before.line(change.edits[0].start) if change.edits else 1,
            _screened(change.before.path, diff.hunks(change, context), model_ids, own_comments),
        )
        for change in changes
    ]


def of_findings(plan: Plan, findings: Iterable[Finding], context: int) -> list[Listing]:
    by_path: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        by_path[finding.path].append(finding)
    listings = []
    for path, found in by_path.items():
        if source := plan.sources.get(path):
            ids = {finding.model_id for finding in found if finding.model_id}
            hunks = _screened(path, diff.around_all(source, found, context), ids, False)
        else:
            hunks = [Hunk(tuple(Line(Sign.POINTED, finding.line, finding.context) for finding in found))]
        listings.append(Listing(path, found[0].line, hunks))
    return listings


def of_place(
    source: Source, line: int, above: int, below: int, edits: Iterable[Edit], model_ids: Collection[str]
) -> Listing:
    """A line that a diagnostic points at, among so many of its neighbours."""
    line = max(1, min(line, source.line(len(source.utf8))))
    hunk = diff.excerpt(source, line, line - above, line + below, edits)
    lines = tuple(with_ids_marked(one, model_ids) if one.sign is Sign.POINTED else one for one in hunk.lines)
    return Listing(source.path, line, _screened(source.path, [Hunk(lines)], model_ids, False))


def ids_of(row: Fix | Finding) -> set[str]:
    """The IDs that may be shown of an env file's values."""
    if isinstance(row, Finding):
        return set(filter(None, (row.model_id, row.replacement)))
    moved = (name for move in row.moves for name in (move.old_id, move.new_id))
    return set(filter(None, (*(finding.model_id for finding in row.findings), *moved)))


def _screened(path: str, hunks: list[Hunk], model_ids: Collection[str], own_comments: bool) -> list[Hunk]:
    is_env = is_env_file(path)

    def shown(line: Line) -> Iterable[Line]:
        line = without_secrets(line, model_ids)
        is_ours = own_comments and line.sign is Sign.ADDED and line.text.lstrip().startswith("# modelbump-ignore")
        return masked([line], model_ids) if is_env and not is_ours else [line]

    return [replace(hunk, lines=tuple(kept for line in hunk.lines for kept in shown(line))) for hunk in hunks]
