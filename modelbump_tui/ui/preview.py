"""What the preview says about the row under the cursor."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from textual.content import Content

from modelbump_tui.review.decisions import Review
from modelbump_tui.text import phrases
from modelbump_tui.ui import cards
from modelbump_tui.ui.blocks import BLANK, LABEL_WIDTH, Block, height, labelled, paragraph
from modelbump_tui.ui.diff import CONTEXT_LINES
from modelbump_tui.ui.listing import Listing, of_changes, of_findings
from modelbump_tui.ui.look import BAD, CAUTION, DOT, FAINT, GOOD, KEY, MUTED, WHY, plain
from modelbump_tui.ui.marks import label, mark
from modelbump_tui.ui.outline import AsideGroup, Heading, ModelGroup, Row
from modelbump_tui.ui.pages import pages_of
from modelbump_tui.ui.place import place_preview
from modelbump_tui.ui.view import Preview, Stop, View
from rewriters.diagnostics.remedies import Remedy
from rewriters.files.env_files import is_private_env_file
from rewriters.results import Change, Finding, Fix, Plan, Safety, Skipped

_MOST_LISTED = 40
_EDITED_LINES_SHOWN = 4
_ONLY_IF_TRACKED = "{} is committed only if git tracks it. Otherwise E edits it in place, or it is left to you."


def preview(review: Review, row: Row, view: View) -> Preview:
    match row:
        case Fix():
            return _fix(review, row, view)
        case ModelGroup():
            return _model_group(review, row)
        case AsideGroup():
            return _aside_group(row)
        case Finding():
            verdict = plain("no fix", MUTED)
            if row.can_be_marked_in_use:
                verdict += DOT + Content.assemble(("in use? ", MUTED), ("m", KEY), (" moves it", MUTED))
            return replace(_finding(review.plan, row, view), title=row.place, verdict=verdict)
        case Change():
            shown = _assemble(row.after.path, [], [_own_listing(review.plan, row, view.context)], [], view)
            return replace(shown, title=row.after.path, verdict=plain("committed with the review", GOOD))
        case Skipped():
            return Preview(row.path, labelled("Skipped", CAUTION, [row.reason]))
        case Heading():
            return Preview("", [paragraph("Nothing to show. Esc clears the filters.", MUTED)])


def _finding(plan: Plan, finding: Finding, view: View) -> Preview:
    head = _just_edited(plan, view)
    if view.spot:
        return place_preview(plan, finding, view.spot, head, view)
    head += labelled("Role", WHY, [f"{finding.role}: {finding.detail}"])
    files = of_findings(plan, [finding], view.context)
    return _assemble(finding.path, head, files, cards.cards(finding.diagnostics), view)


def _fix(review: Review, fix: Fix, view: View) -> Preview:
    pages, head = pages_of(review.plan, fix), _just_edited(review.plan, view)
    title = fix.lead.place + (f" and {phrases.count(pages.files - 1, 'more file')}" if pages.files > 1 else "")
    if view.spot:
        shown = place_preview(review.plan, fix, view.spot, head, view)
        return replace(shown, title=title, verdict=_verdict(review, fix))

    index = min(view.file, len(pages.parts) - 1)
    files, first, total = pages.listings(index, view.context), pages.around(index).start, len(pages.parts)
    standing, remarks = _standing(review, fix)
    head += [*standing, *_remedies(one for one in fix.remedies if not one.answer)]
    # What stands in the way comes first, but not so much of it that the code is pushed out of sight.
    spare = view.rows - _assemble(fix.lead.path, head, files[:1], [], view, first, total).needed - 1
    above, below = cards.around_code(fix.diagnostics, spare, view)
    tail = [*below, *_remedies(one for one in fix.remedies if one.answer), *remarks, *_assumptions(fix)]
    shown = _assemble(fix.lead.path, [*head, *above], files, tail, view, first, total)
    if shown.needed > view.rows and view.context <= CONTEXT_LINES:
        files = [files[0].from_first_mark(), *files[1:]]
        shown = _assemble(fix.lead.path, [*head, *above], files, tail, view, first, total, is_tight=True)
    return replace(shown, title=title, verdict=_verdict(review, fix))


def _standing(review: Review, fix: Fix) -> tuple[list[Block], list[Block]]:
    """Whether the fix can be committed: what to say of that above the code, and what below it."""
    held = review.held.get(fix.id)
    above = labelled("Held", BAD, [f"It will not be committed: {held}"] if held else [])
    local = list(filter(is_private_env_file, fix.paths))
    if not local:
        return above, []
    is_only_local = bool(held) and len(local) == len(fix.paths)
    if fix.id in review.env_written:
        return [*labelled("Done", GOOD, [f"Edited in place: {', '.join(local)}"]), *above[is_only_local:]], []
    if is_only_local:
        return labelled("Held", BAD, [f"It will not be committed: {held}. E edits it in place."]), []
    return above, labelled("Note", MUTED, map(_ONLY_IF_TRACKED.format, local))


def _remedies(remedies: Iterable[Remedy]) -> list[Block]:
    blocks = []
    for remedy in remedies:
        kind = remedy.kind
        if kind.ways:
            text, hint = plain(kind.ways[remedy.answer]), " picks another"
        elif remedy.answer:
            answer = f" {remedy.answer}" if kind.is_a_question else f": {remedy.answer}"
            text, hint = plain(kind.wording) + plain(answer, "bold"), " changes it"
        else:
            text, hint = plain(kind.wording), " answers"
        title = plain(("Asks" if kind.is_a_question else "Remedy").ljust(LABEL_WIDTH), f"bold {WHY}")
        blocks.append(Block(Content.assemble(text, DOT, ("R", KEY), (hint, MUTED)), title))
    return blocks


def _assumptions(fix: Fix) -> list[Block]:
    names = Content.assemble(plain(", ".join(fix.assumptions)), DOT, ("x", KEY), (" explains", MUTED))
    return [Block(names, plain("Assumes".ljust(LABEL_WIDTH), f"bold {MUTED}"))] if fix.assumptions else []


def _own_listing(plan: Plan, change: Change, context: int) -> Listing:
    ids = {finding.subject for finding in plan.findings if finding.path == change.after.path}
    return of_changes([change], ids, context)[0]


def _just_edited(plan: Plan, view: View) -> list[Block]:
    """The start of the edit that was just made. It stands at the top until the preview moves."""
    if not view.edit:
        return []
    listing = _own_listing(plan, view.edit, 0)
    lines = [replace(block, wraps=False) for block in listing.blocks(split=False) if block.is_marked]
    title = listing.path
    if len(lines) > _EDITED_LINES_SHOWN:
        title += f", {_EDITED_LINES_SHOWN} of {len(lines):,} lines. All are under YOUR EDITS."
    return [*labelled("Edited", GOOD, [title]), *lines[:_EDITED_LINES_SHOWN]]


def _assemble(
    home: str,
    before: list[Block],
    files: Sequence[Listing],
    after: list[Block],
    view: View,
    first: int = 0,
    total: int = 0,
    *,
    is_tight: bool = False,
) -> Preview:
    """A file is named unless it is the only one, and the title names it already. `files` may be a page of `total`."""
    blocks, stops, total = list(before), {}, total or len(files)
    for index, listing in enumerate(files, first):
        if blocks and not (is_tight and index == first):
            blocks.append(BLANK)
        stops[index] = Stop(listing.path, listing.line, len(blocks))
        if total > 1 or listing.path != home:
            blocks.append(_file_title(listing.path, index, total, is_current=index == view.file))
        blocks += listing.blocks(split=view.split)
    needed = height(blocks[: _end_of_first_change(blocks, len(before))], view.width)
    if len(files) < total:
        blocks += [
            BLANK,
            paragraph(f"{total - len(files):,} more parts are on other pages. ] and [ go through them all.", CAUTION),
        ]
    return Preview("", _spaced([blocks, after]), stops=stops, total=total, needed=needed)


def _end_of_first_change(blocks: Sequence[Block], start: int) -> int:
    """Return the index after the first marked line, and after the next if that is its new form."""
    first = next((index for index in range(start, len(blocks)) if blocks[index].is_marked), start)
    return first + 1 + any(block.is_marked for block in blocks[first + 1 : first + 2])


def _file_title(path: str, index: int, files: int, *, is_current: bool) -> Block:
    title = plain(path, "bold")
    if files > 1:
        title += plain(f"  {index + 1:,} of {files:,}", MUTED)
        title += Content.assemble(("  ]", KEY), (" next file", MUTED)) if is_current else Content()
    return Block(title, plain("▌", WHY if is_current else FAINT))


def _verdict(review: Review, fix: Fix) -> Content:
    parts = [label(fix).stylize("bold")]
    if decision := review.decision(fix):
        parts.append(mark(fix, decision) + plain(f" {decision}"))
    elif fix.remedies:  # on a small screen their own lines are out of sight, below the code
        parts.append(Content.assemble(("R", KEY), (" remedies", MUTED)))
    return DOT.join(parts)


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
