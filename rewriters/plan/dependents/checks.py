"""The checks that keep working whatever compares, looks up or lists the value that moves."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Diagnostic, report
from rewriters.flow.evidence import Evidence
from rewriters.languages.nodes import Node
from rewriters.plan.dependents import choices, column_defaults, pickers, typescript_types
from rewriters.plan.dependents.comparisons import Comparisons
from rewriters.plan.dependents.merged_models import Collisions
from rewriters.plan.dependents.named_models import Repointing
from rewriters.plan.dependents.old_id_index import OldIdIndex
from rewriters.plan.dependents.prices import Prices
from rewriters.plan.dependents.tokenizers import name_encodings
from rewriters.plan.dependents.unclear_comparisons import UnclearComparisons
from rewriters.plan.draft import Draft, Use
from rewriters.scan import catalogs, naming
from rewriters.scan.sighting import Sighting

_END_OF_AN_ARN = re.compile(rb":(?:foundation-model|inference-profile)/[\w.*${}:-]*\Z")


class DependentChecks:
    def __init__(self, analysis: Analysis, old_ids: OldIdIndex) -> None:
        self._analysis = analysis
        self._old_ids = old_ids
        self._prices = Prices(analysis)

    def check(self, draft: Draft, evidence: Evidence, moving: Mapping[Node, str]) -> None:
        """`moving` has the new value of every use in the plan."""
        analysis = self._analysis
        comparisons = Comparisons(draft, analysis.origins, self._old_ids)
        unclear = UnclearComparisons(analysis.origins, evidence, self._old_ids)
        moved = {use.sighting.node for use in draft.uses}
        Repointing(draft, analysis, removed=pickers.update(draft, analysis)).plan()
        for use in draft.uses:
            comparisons.follow(use, evidence)
            choices.admit(draft, use, analysis)
            name_encodings(draft, use, analysis)
            draft.add(use, unclear.doubts(use, moved))
            draft.add(use, typescript_types.closed_types(use, analysis))
            if not use.sighting.picker:
                draft.add(use, Collisions(analysis.origins, moving).check(use))
                draft.add(use, _names_and_labels(use.sighting))
            draft.add(use, column_defaults.needs_a_migration(use.sighting))
            self._prices.check(draft, use)
        for use in draft.one_use_per_move:
            typescript_types.cover(draft, use, self._old_ids.others(use.old_text), analysis.project)
            draft.add(use, self._policies(draft, use))

    def _policies(self, draft: Draft, use: Use) -> Iterator[Diagnostic]:
        registry = self._analysis.registry
        if not registry.platforms[use.old.platform].vendors:
            return
        own = {one.sighting for one in draft.uses}
        identity = registry.identity(use.old.id)
        arns = [arn for arn in self._arns if identity.startswith(registry.identity(arn.written.name))]
        yield from (report(Code.POLICY_NAMES_MODEL, arn) for arn in arns if arn not in own)
        if not arns and use.sighting.written.region:
            yield report(Code.POLICY_ELSEWHERE, use.sighting)

    @cached_property
    def _arns(self) -> list[Sighting]:
        return list(filter(_is_in_an_arn, self._old_ids.sightings))


def _is_in_an_arn(sighting: Sighting) -> bool:
    """Templates and stacks fill in its region and account, so often only its end is written out."""
    before = _END_OF_AN_ARN.search(sighting.document.code.utf8, max(sighting.start - 80, 0), sighting.start)
    return sighting.written.prefix.startswith("arn:") or before is not None


def _names_and_labels(sighting: Sighting) -> Iterator[Diagnostic]:
    if sighting.names and not sighting.references and naming.spells(sighting.names[0], sighting.written.name):
        yield report(Code.NAMED_AFTER_MODEL, sighting)
    if label := catalogs.label_beside(sighting):
        yield report(Code.NAMED_AFTER_MODEL, label)
