"""Join a file's edits with those that follow from them."""

from collections.abc import Sequence

from rewriters.languages.tidying import jvm_imports
from rewriters.languages.tidying.spans import spans_after
from rewriters.source import Edit, Source

_MOST_REMOVALS = 100


def tidied(source: Source, edits: Sequence[Edit]) -> Sequence[Edit]:
    """The edits, with what else the file needs to build and to stay formatted. All are offsets in `source`."""
    if source.path.endswith((".java", ".kt")):
        joined = sorted(set(edits))
        return composed(source, joined, list(jvm_imports.removals(source, joined)))
    if not source.path.endswith(".go"):
        return edits
    from rewriters.languages.tidying import go_columns, go_unused  # which load the grammar

    joined = sorted(set(edits))
    # A variable that goes may have had the last use of another, or of an import.
    for _ in range(_MOST_REMOVALS):
        if not (removals := go_unused.removals(source, joined)):
            break
        joined = composed(source, joined, removals)
    for find in (go_columns.blank_lines, go_columns.indents, go_columns.alignments):
        joined = composed(source, joined, find(source, joined))
    return joined


def composed(source: Source, first: Sequence[Edit], later: Sequence[Edit]) -> list[Edit]:
    """Edits to `source` that do the work of `first`, and then of `later`, whose offsets are in the result."""
    between = source.apply(first)
    spans = [(*span, edit, True) for span, edit in zip(spans_after(first), first, strict=True)]
    spans += ((edit.start, edit.end, edit, False) for edit in later)
    runs: list[list[tuple[int, int, Edit, bool]]] = []
    reach = -1
    for span in sorted(spans, key=lambda span: span[:2]):
        if span[0] > reach:
            runs.append([])
        runs[-1].append(span)
        reach = max(reach, span[1])

    result, growth = [], 0
    for run in runs:
        start, end = run[0][0], max(span[1] for span in run)
        own = [edit for _, _, edit, is_first in run if is_first]
        grown = sum(len(edit.text.encode()) - (edit.end - edit.start) for edit in own)
        pieces, done = [], start
        for edit in (edit for _, _, edit, is_first in run if not is_first):
            pieces += [between.slice(done, edit.start), edit.text]
            done = edit.end
        why = " ".join(dict.fromkeys(edit.why for _, _, edit, _ in run if edit.why))
        merged = Edit(
            source.path, start - growth, end - growth - grown, "".join(pieces) + between.slice(done, end), why
        )
        result += [merged] if pieces else own
        growth += grown
    return result
