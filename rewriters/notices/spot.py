"""Where a notice matched."""

from dataclasses import dataclass

from registry.notices import Notice
from rewriters.diagnostics import Diagnostic


@dataclass(frozen=True)
class Spot:
    notice: Notice
    start: int  # in the file, even where the code is embedded in it
    end: int
    precedes_secret: bool = False
    note: Diagnostic | None = None
