"""Everything connected is one fix."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from rewriters.analysis import Analysis
from rewriters.flow.names import calls
from rewriters.flow.names.classes import settings_variable
from rewriters.flow.names.environment import variable_set_by
from rewriters.flow.values import Variable
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.dependents import tables
from rewriters.plan.dependents.prices import Prices
from rewriters.plan.draft import Use, blocking_on_fault
from rewriters.plan.parameters.rulings import Rulings
from rewriters.requests.models import values_of
from rewriters.scan import naming
from rewriters.scan.conditions import tests_on
from rewriters.scan.sighting import Sighting


def group(uses: Sequence[Use], rulings: Rulings, analysis: Analysis) -> list[list[Use]]:
    changing: set[Node] = set()
    for use in uses:
        with blocking_on_fault(use, use.sighting.diagnostics):
            changing.update(visit.request.call for visit in use.visits if rulings.for_use(use, visit).changes)
    leaders = {use: use for use in uses}

    def leader(use: Use) -> Use:
        while leaders[use] is not use:
            leaders[use] = leaders[leaders[use]]
            use = leaders[use]
        return use

    first_with: dict[Hashable, Use] = {}
    for use in uses:
        with blocking_on_fault(use, use.sighting.diagnostics):
            for tie in _ties(use, rulings, analysis, changing):
                leaders[leader(use)] = leader(first_with.setdefault(tie, use))
    groups: dict[Use, list[Use]] = defaultdict(list)
    for use in uses:
        groups[leader(use)].append(use)
    return list(groups.values())


def by_call(repairs: Sequence[Use]) -> list[list[Use]]:
    """Each repair has one request, and those of one call change it together."""
    groups: dict[Node, list[Use]] = defaultdict(list)
    for use in repairs:
        groups[use.visits[0].request.site].append(use)
    return list(groups.values())


def variables_of(sighting: Sighting, analysis: Analysis) -> list[str]:
    """The environment variables that this ID sets, or is the default of."""
    outer = naming.expression_around(sighting.node)
    found = [variable_set_by(outer), sighting.written.variable, *values_of(outer, analysis.recogniser).variables]
    statement = outer.parent
    target = statement.get("target") if statement and outer.slot == "value" else None
    if statement and target and statement.kind is Kind.PARAM:
        found += [value.name for value in analysis.origins.bound(target) if isinstance(value, Variable)]
    elif statement and target and (cls := statement.within(Kind.CLASS)) and analysis.origins.is_settings(cls):
        found.append(settings_variable(cls, target))
    return list(dict.fromkeys(filter(None, found)))


def _ties(use: Use, rulings: Rulings, analysis: Analysis, changing: set[Node]) -> Iterator[Hashable]:
    sighting = use.sighting
    for visit in use.visits:
        call = visit.request.call
        yield call if call in changing else (call, use.old)
        if call in changing and visit.request.shared_settings:
            yield visit.request.shared_settings
        for change in rulings.for_use(use, visit).changes:
            yield from (entry.node.parent for entry in change.spots)
        if call in changing:
            yield from (
                home
                for path in (visit.request.root, *((*visit.request.root, one) for one in visit.request.form.under))
                for home in visit.request.fields(path).containers
            )
    application = analysis.project.applications.of(sighting.document.path)
    yield from ((variable, use.old, application) for variable in variables_of(sighting, analysis))
    yield from (
        arrival.call
        for arrival in sighting.destinations.lookups
        if calls.method_name(arrival.call) in analysis.libraries.tokenizer_calls
    )
    for place in sighting.reach.places:
        yield from ((test.node, use.old) for test in tests_on(place))
    yield from ((price, use.old) for price in Prices(analysis).shared_by(use))
    if sighting.picker:
        yield sighting.picker, "picker"
    if sighting.references:
        yield sighting.references.owner, use.new_text
        keyed = (one.within(Kind.PAIR, "key") for one in sighting.references.others)
        yield from ((row.parent, "row", use.new_text) for row in keyed if row)
    # Where keys are constants, a row for the new model is written once, under the constant that it gets.
    for table in tables.reached_by(use, analysis.origins):
        if any(row.kind is Kind.PAIR and not row.name for row in table.children):
            yield table, "row", use.new_text
    yield use
    yield from use.relies_on
    if listed := sighting.node.within(Kind.LIST, "item"):
        yield listed, use.new_text
