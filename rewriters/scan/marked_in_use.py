"""Take a person's word that an ID is sent, where the scan took it for something else."""

from dataclasses import replace

from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, report
from rewriters.languages.nodes import Kind
from rewriters.results import Role
from rewriters.scan.sighting import Sighting, follow


def as_a_use(sighting: Sighting, analysis: Analysis) -> Sighting:
    """Return a copy that is a use. Its doubt keeps its fix from being safe, since the scan missed how it is sent."""
    diagnostics = [*sighting.diagnostics, report(Code.MARKED_IN_USE, sighting)]
    use = replace(sighting, role=Role.USE, detail="marked as in use in the review", diagnostics=diagnostics)
    if use.node.kind is Kind.STRING and use.is_whole and not use.visits:
        with analysis.project.reading(use.document.path):
            follow(use, analysis.recogniser)
    return use
