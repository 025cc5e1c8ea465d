"""Where a notice matched."""

from registry.notices import Notice
from registry.records import record
from rewriters.diagnostics import Diagnostic


@record
class Spot:
    notice: Notice
    start: int  # in the file, even where the code is embedded in it
    end: int
    precedes_secret: bool = False
    note: Diagnostic | None = None
