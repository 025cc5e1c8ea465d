"""Where edits lie once they are made."""

from collections.abc import Iterator, Sequence

from rewriters.source import Edit


def spans_after(edits: Sequence[Edit]) -> Iterator[tuple[int, int]]:
    """The start and end of each edit's text in the result. The edits must be sorted."""
    growth = 0
    for edit in edits:
        size = len(edit.text.encode())
        yield edit.start + growth, edit.start + growth + size
        growth += size - (edit.end - edit.start)
