"""Two tiers, or a model and its fallback, that become one model. The code still works, so this is only said."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from registry.compare import compare
from registry.index import Registry
from registry.model import Model
from registry.patterns import lazy_pattern
from registry.prices import STEEP_RISE, price_ratios
from rewriters.diagnostics import Code, report
from rewriters.plan.draft import Draft
from rewriters.results import Role
from rewriters.scan import naming
from rewriters.scan.sighting import Sighting

_FALLBACK = lazy_pattern(r"(?i)fall_?back|fail_?over|back_?up|secondary")
_HANDLERS = ("except_clause", "catch_clause", "catch_block", "rescue")
_SAID_ALREADY = (Code.MODELS_MERGE, Code.KEYS_COLLIDE, Code.TARGET_KEPT_APART)


def note_merged_tiers(drafts: Sequence[Draft], sightings: Sequence[Sighting], registry: Registry) -> None:
    """Models are set beside each other if they share a file. A fallback also meets those that share a request."""
    moves = [(draft, use) for draft in drafts for use in draft.uses if use.target and not use.is_a_repair]
    ends = {use.sighting: use.target.model for _, use in moves if use.target}
    targets = set(ends.values())
    # For each scope and final model, one use of each model that ends there, as a fallback and as none.
    meeting: dict[Hashable, dict[tuple[Model, bool], Sighting]] = defaultdict(dict)
    for one in sightings:
        model = one.match.model
        if model and one.role is Role.USE and not one.picker and (end := ends.get(one, model)) in targets:
            for scope in _scopes(one):
                meeting[scope, end].setdefault((model, _is_a_fallback(one)), one)
    told = {draft for draft in drafts if any(one.code in _SAID_ALREADY for one in draft.diagnostics)}
    for draft, use in moves:
        own = use.sighting
        if own.picker or not ends[own] or draft in told:
            continue
        met = {key: one for scope in _scopes(own) for key, one in meeting[scope, ends[own]].items()}
        for (model, is_a_fallback), other in met.items():
            if registry.family(model.id) == registry.family(use.old.id):
                continue
            pair = " and ".join(sorted([use.old_text, other.written.text]))
            if is_a_fallback != _is_a_fallback(own):
                draft.add(use, [report(Code.FALLBACK_MERGES, own, other, pair=pair)])
            elif other.document.path == own.document.path and _are_tiers(use.old, model):
                draft.add(use, [report(Code.TIERS_MERGE, own, other, pair=pair)])


def _scopes(sighting: Sighting) -> Iterator[Hashable]:
    yield sighting.document.path
    yield from (visit.request.call for visit in sighting.visits)


def _is_a_fallback(sighting: Sighting) -> bool:
    node = sighting.node
    is_named_so = any(map(_FALLBACK.search, (*sighting.names, *naming.names_above(node))))
    return is_named_so or any(one.name in _HANDLERS for one in node.ancestors())


def _are_tiers(one: Model, other: Model) -> bool:
    is_priced_apart = any(max(ratio, 1 / ratio) >= STEEP_RISE for ratio in price_ratios(one, other))
    return is_priced_apart or bool(compare(one, other).tier_change)
