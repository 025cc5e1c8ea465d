"""What the preview says about the row under the cursor."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

from textual.content import Content

from modelbump_tui.review.decisions import Review
from modelbump_tui.text import phrases
from modelbump_tui.ui import diff
from modelbump_tui.ui.blocks import BLANK, LABEL_WIDTH, Block, labelled, paragraph
from modelbump_tui.ui.listing import Listing, of_changes, of_findings
from modelbump_tui.ui.look import BAD, CAUTION, FAINT, GOOD, KEY, MUTED, WHY, plain
from modelbump_tui.ui.marks import SAFETY_STYLES, label, mark
from modelbump_tui.ui.outline import AsideGroup, Heading, ModelGroup, Row
from modelbump_tui.ui.pages import pages_of
from rewriters.files.env_files import is_private_env_file
from rewriters.results import Change, Finding, Fix, Safety, Skipped

_MOST_LISTED = 40
_ONLY_IF_TRACKED = "{} is committed only if git tracks it. Otherwise E edits it in place, or it is left to you."
_MANUAL = SAFETY_STYLES[Safety.MANUAL]


@dataclass(frozen=True)
class View:
    cells: int = 0  # how many characters are in view at once
    context: int = diff.CONTEXT_LINES
    split: bool = False
    file: int = 0  # which of the fix's files is being read


@dataclass(frozen=True)
class Stop:
    """Where a file begins in a preview, and its line of most interest."""

    path: str
    line: int
    block: int


@dataclass(frozen=True)
class Preview:
    title: str
    blocks: Sequence[Block]
    verdict: Content | None = None
    stops: Mapping[int, Stop] = field(default_factory=dict)  # those on this page
    total: int = 0  # on all pages


def preview(review: Review, row: Row, view: View) -> Preview:
    match row:
        case Fix():
            return _fix(review, row, view)
        case ModelGroup():
            return _model_group(review, row)
        case AsideGroup():
            return _aside_group(row)
        case Finding():
            why = labelled("Role", WHY, [f"{row.role}: {row.detail}"])
            files = of_findings(review.plan, [row], view.context)
            shown = _assemble(row.place, row.path, why, files, labelled("Note", MUTED, row.notes), view)
            return replace(shown, verdict=plain("no fix", MUTED))
        case Change():
            ids = {finding.subject for finding in review.plan.findings if finding.path == row.after.path}
            shown = _assemble(row.after.path, row.after.path, [], of_changes([row], ids, view.context), [], view)
            return replace(shown, verdict=plain("committed with the review", GOOD))
        case Skipped():
            return Preview(row.path, labelled("Skipped", CAUTION, [row.reason]))
        case Heading():
            return Preview("", [paragraph("Nothing to show. Esc clears the filters.", MUTED)])


def doubt_blocks(fix: Fix) -> list[Block]:
    """Numbered when there are several, so that the eye finds where each begins."""
    name, style = "Manual" if fix.safety is Safety.MANUAL else "Check", SAFETY_STYLES[fix.safety]
    if len(fix.doubts) < 2:
        return labelled(name, style, fix.doubts)
    titles = (name if fix.safety is Safety.MANUAL else f"{name} {n}" for n in range(1, len(fix.doubts) + 1))
    return [block for title, text in zip(titles, fix.doubts, strict=True) for block in labelled(title, style, [text])]


def _fix(review: Review, fix: Fix, view: View) -> Preview:
    # What stands in the way comes first, but not so much of it that the code is pushed out of sight.
    held, is_written = review.held.get(fix.id), fix.id in review.env_written
    warnings = labelled("Held", BAD, [f"It will not be committed: {held}"] if held else [])
    doubts = doubt_blocks(fix)
    above = sum(length <= view.cells // 4 for length in accumulate(map(len, fix.doubts)))
    above = max(above, 1) if fix.safety is Safety.MANUAL or len(doubts) == 1 else above
    warnings += doubts[:above]
    if remarks := doubts[above:]:
        if above:
            warnings.append(
                Block(plain(f"and {len(remarks):,} more below the code", MUTED), Content.blank(LABEL_WIDTH))
            )
        else:
            warnings += labelled("Check", CAUTION, [f"{len(remarks):,} doubts, below the code"])
    if len(remarks) > 2:
        remarks = [*_spaced([block] for block in remarks), BLANK]
    remarks += labelled("By hand", _MANUAL, [step for step in fix.by_hand if step not in fix.doubts])
    remarks += labelled("Note", MUTED, fix.notes)
    if local := list(filter(is_private_env_file, fix.paths)):
        if is_written:
            is_all = bool(held) and len(local) == len(fix.paths)
            warnings = [*labelled("Done", GOOD, [f"Edited in place: {', '.join(local)}"]), *warnings[is_all:]]
        elif held and len(local) == len(fix.paths):
            warnings[0] = labelled("Held", BAD, [f"It will not be committed: {held}. E edits it in place."])[0]
        else:
            remarks += labelled("Note", MUTED, map(_ONLY_IF_TRACKED.format, local))
    pages = pages_of(review.plan, fix)
    title = fix.lead.place + (f" and {phrases.count(pages.files - 1, 'more file')}" if pages.files > 1 else "")
    shown = pages.around(index := min(view.file, len(pages.parts) - 1))
    files = pages.listings(index, view.context)
    assembled = _assemble(title, fix.lead.path, warnings, files, remarks, view, shown.start, len(pages.parts))
    return replace(assembled, verdict=_verdict(review, fix))


def _assemble(
    title: str,
    home: str,
    before: list[Block],
    files: Sequence[Listing],
    after: list[Block],
    view: View,
    first: int = 0,
    total: int = 0,
) -> Preview:
    """A file is named unless it is the only one, and the title names it already. `files` may be a page of `total`."""
    blocks, stops, total = list(before), {}, total or len(files)
    for index, listing in enumerate(files, first):
        blocks += [BLANK] if blocks else []
        stops[index] = Stop(listing.path, listing.line, len(blocks))
        if total > 1 or listing.path != home:
            blocks.append(_file_title(listing.path, index, total, is_current=index == view.file))
        blocks += listing.blocks(split=view.split)
    if len(files) < total:
        blocks += [
            BLANK,
            paragraph(f"{total - len(files):,} more parts are on other pages. ] and [ go through them all.", CAUTION),
        ]
    return Preview(title, _spaced([blocks, after]), stops=stops, total=total)


def _file_title(path: str, index: int, files: int, *, is_current: bool) -> Block:
    title = plain(path, "bold")
    if files > 1:
        title += plain(f"  {index + 1:,} of {files:,}", MUTED)
        title += Content.assemble(("  ]", KEY), (" next file", MUTED)) if is_current else Content()
    return Block(title, plain("▌", WHY if is_current else FAINT))


def _verdict(review: Review, fix: Fix) -> Content:
    parts = [label(fix).stylize("bold")]
    if len(fix.doubts) > 1:
        parts.append(plain(f"{len(fix.doubts)} doubts", MUTED))
    if decision := review.decision(fix):
        parts.append(mark(fix, decision) + plain(f" {decision}"))
    return plain(" · ", FAINT).join(parts)


def _model_group(review: Review, group: ModelGroup) -> Preview:
    levels = Counter(fix.safety for fix in group.members)
    summary = ", ".join(f"{levels[safety]:,} {safety}" for safety in Safety if levels[safety])
    listed = [
        Block(
            Content.assemble(plain(fix.lead.place), plain(f"  {fix.lead.context.strip()}", MUTED)),
            Content.assemble(mark(fix, review.decision(fix)), " ", label(fix).truncate(7, pad=True)),
            wraps=False,
        )
        for fix in group.members[:_MOST_LISTED]
    ]
    title = f"{phrases.fix_count(len(group.members))}: {summary}"
    return Preview(title, [*listed, *_more(len(group.members))])


def _aside_group(group: AsideGroup) -> Preview:
    subjects = Counter(map(_subject, group.members))
    listed = [Block(plain(name), plain(f"{size:>5,}  ", MUTED)) for name, size in subjects.most_common(_MOST_LISTED)]
    return Preview(group.aside.title, [paragraph(group.aside.explanation), BLANK, *listed, *_more(len(subjects))])


def _subject(row: Finding | Skipped | Change) -> str:
    if isinstance(row, Change):
        return row.after.path
    return row.subject if isinstance(row, Finding) else row.reason


def _more(size: int) -> list[Block]:
    return [paragraph(f"and {size - _MOST_LISTED:,} more", MUTED)] if size > _MOST_LISTED else []


def _spaced(parts: Iterable[list[Block]]) -> list[Block]:
    return [block for part in parts if part for block in (BLANK, *part)][1:]
