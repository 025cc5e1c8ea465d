"""What the engine has to say of a fix, as data. Sentences are made from it last, and are never read back."""

from rewriters.diagnostics.assumptions import Assumption
from rewriters.diagnostics.codes import Code, Rank
from rewriters.diagnostics.diagnostic import Diagnostic, Location, report
from rewriters.diagnostics.merging import merged
from rewriters.diagnostics.wording import some

__all__ = ["Assumption", "Code", "Diagnostic", "Location", "Rank", "merged", "report", "some"]
