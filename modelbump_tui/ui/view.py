"""What a preview is asked for, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from textual.content import Content

from modelbump_tui.review.walk import Spot
from modelbump_tui.ui.blocks import Block
from modelbump_tui.ui.diff import CONTEXT_LINES
from rewriters.results import Change


@dataclass(frozen=True)
class View:
    width: int = 0
    rows: int = 0  # how many are in view at once
    context: int = CONTEXT_LINES
    split: bool = False
    file: int = 0  # which of the fix's files is being read
    spot: Spot | None = None  # the place of a diagnostic, which is shown instead of the diff
    edit: Change | None = None  # what the person has just changed in the editor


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
    needed: int = 0  # the rows that should be in view without scrolling
