"""The checks that keep working whatever compares, looks up or lists the value that moves."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from registry.patterns import lazy_pattern
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Diagnostic, report
from rewriters.flow.evidence import Evidence
from rewriters.languages.choose import writer_of
from rewriters.languages.nodes import Kind, Node
from rewriters.plan import grouping
from rewriters.plan.dependents import choices, column_defaults, labels, pickers, typescript_types
from rewriters.plan.dependents.comparisons import Comparisons
from rewriters.plan.dependents.merged_models import Collisions
from rewriters.plan.dependents.named_models import Repointing
from rewriters.plan.dependents.old_id_index import OldIdIndex
from rewriters.plan.dependents.prices import Prices
from rewriters.plan.dependents.tokenizers import name_encodings
from rewriters.plan.dependents.unclear_comparisons import UnclearComparisons
from rewriters.plan.draft import Draft, Use
from rewriters.scan import catalogs, naming
from rewriters.scan.not_sent import A_FIELD_OF_A_RECORD
from rewriters.scan.sighting import Sighting

_END_OF_AN_ARN = lazy_pattern(rb":(?:foundation-model|inference-profile)/[\w.*${}:-]*\Z")


class DependentChecks:
    def __init__(self, analysis: Analysis, old_ids: OldIdIndex) -> None:
        self._analysis = analysis
        self._old_ids = old_ids
        self._prices = Prices(analysis)

    def check(self, draft: Draft, evidence: Evidence, moving: Mapping[Node, str]) -> None:
        """`moving` has the new value of every use in the plan."""
        analysis = self._analysis
        comparisons = Comparisons(draft, analysis.origins, self._old_ids)
        unclear = UnclearComparisons(analysis.origins, evidence, self._old_ids, comparisons.met)
        moved = {use.sighting.node for use in draft.uses}
        Repointing(draft, analysis, removed=pickers.update(draft, analysis)).plan()
        for use in draft.uses:
            comparisons.follow(use, evidence)
            choices.admit(draft, use, analysis)
            name_encodings(draft, use, analysis)
            draft.add(use, unclear.doubts(use, moved))
            typescript_types.check_closed_types(draft, use, analysis)
            if not use.sighting.picker:
                draft.add(use, Collisions(analysis.origins, moving).check(use))
                _rename_labels(draft, use)
            draft.add(use, column_defaults.needs_a_migration(use.sighting))
            self._prices.check(draft, use)
        for use in draft.one_use_per_move:
            typescript_types.cover(draft, use, self._old_ids.others(use.old_text), analysis.project)
            draft.add(use, self._policies(draft, use))
            self._move_records(draft, use)

    def _move_records(self, draft: Draft, use: Use) -> None:
        """A record that repeats a variable's default, or a label of the use, would go on naming the old model."""
        variables = {name for one in draft.uses for name in grouping.variables_of(one.sighting, self._analysis)}
        for other in self._old_ids.others(use.old_text):
            is_a_record = other.detail == A_FIELD_OF_A_RECORD
            repeats_it = is_a_record and not variables.isdisjoint(grouping.variables_of(other, self._analysis))
            if repeats_it or any(other.label_of is one.sighting for one in draft.uses):
                writer, why = writer_of(other.document), "This records which model was used."
                draft.write(use, writer.replace_text(other.node, other.start, other.end, use.new_text or "", why))
                draft.linked.append((other, use))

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


def _rename_labels(draft: Draft, use: Use) -> None:
    """A label beside the ID moves with it. A variable's name, and a label with figures, are only pointed out."""
    sighting = use.sighting
    if sighting.names and not sighting.references and naming.spells(sighting.names[0], sighting.written.name):
        draft.report(use, Code.NAMED_AFTER_MODEL, sighting)
    if label := catalogs.label_beside(sighting) or labels.under_the_same_name(sighting):
        row = label.enclosing(Kind.MAP, Kind.CALL) or label
        has_figures = any(node.kind is Kind.CONSTANT and node.name[:1].isdigit() for node in row.walk())
        if text := None if has_figures else labels.relabelled(label.name, use.old_text, use.new_text or ""):
            why = f"This is the label of {use.old_text}, which moves."
            draft.write(use, writer_of(label.document).replace_text(label, *label.inner, text, why))
        draft.report(use, Code.PICKER_CHANGED if text else Code.NAMED_AFTER_MODEL, label)
