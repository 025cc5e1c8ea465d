"""A call that also serves other models must go on working for them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from registry.rules.rulebook import Action
from registry.rules.ruling import Change, Concern, Ruling
from registry.spelling import WELL_FORMED_ID
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Diagnostic, report
from rewriters.flow.names import calls
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.draft import Draft, Use
from rewriters.plan.parameters.rulings import Rulings
from rewriters.requests import destinations
from rewriters.requests.entries import Entry
from rewriters.requests.models import sharing_parameters
from rewriters.requests.recognise import Visit
from rewriters.requests.request import Request
from rewriters.results import Role
from rewriters.scan.sighting import Sighting


class _Sharer(NamedTuple):
    """One of the models that a call serves."""

    names: tuple[str, str]  # before and after the fix
    platform: str | None
    at: Node
    is_an_id: bool = True


class SharedCalls:
    def __init__(self, analysis: Analysis, sightings: Sequence[Sighting], rulings: Rulings) -> None:
        self._analysis = analysis
        self._rulings = rulings
        # Following forward sees what going back cannot, such as a table that is changed under another name.
        self._arriving: dict[Node, list[Node]] = defaultdict(list)
        self._set_blindly: dict[str, list[Node]] = defaultdict(list)
        for sighting in sightings:
            for target in sighting.reach.set_blindly:
                self._set_blindly[target.name].append(sighting.node)
            for visit in sighting.visits if sighting.role is Role.USE and sighting.node.kind is Kind.STRING else ():
                if not visit.trail.is_guess and not visit.trail.is_extended:
                    self._arriving[visit.request.site].append(sighting.node)

    def check(
        self, draft: Draft, visits: list[tuple[Use, Visit]], changes: list[Change[Entry]], withhold: bool
    ) -> None:
        """`changes` are all that the uses of `visits` ask of their one call."""
        by_move = {use.names: (use, visit) for use, visit in visits}
        for use, visit in by_move.values():
            ruling = self._rulings.of(visit, use.names, use.sighting.match.platform, withhold=withhold)
            foreign = [one for one in changes if one.key not in {own.key for own in ruling.changes}]
            sharer = _Sharer(use.names, use.sighting.match.platform, use.sighting.node)
            for asker, _ in by_move.values():
                if asker is not use:
                    draft.add(asker, self._harm_to(sharer, visit, changes, foreign, withhold))
        use, visit = visits[0]
        draft.add(use, self._of_staying_models(draft, visit, changes))

    def has_others(self, draft: Draft, visit: Visit) -> bool:
        """Whether the call can be given any model but those of this fix."""
        moving = draft.leaving
        served = sharing_parameters(visit.request, self._analysis.recogniser, moving)
        return served.is_open or not moving.issuperset(served.literals)

    def _of_staying_models(self, draft: Draft, visit: Visit, changes: list[Change[Entry]]) -> Iterator[Diagnostic]:
        request = visit.request
        moving = draft.leaving
        served = sharing_parameters(request, self._analysis.recogniser, moving)
        blind = (node for name in request.model_attributes() for node in self._set_blindly[name])
        unknown = [*served.unknown, *(node for node in blind if node not in moving)]
        for literal in dict.fromkeys([*served.literals, *self._arriving[request.site]]):
            if literal in moving:
                continue
            hits = self._analysis.finder.find(literal.name.encode())
            name = hits[0].written.name if hits else literal.name.rpartition("=")[2]
            if self._is_really_served(literal, name, request):
                # Any text can stand here, and only a model's ID may be quoted.
                sharer = _Sharer((name, name), None, literal, is_an_id=bool(hits))
                yield from self._harm_to(sharer, visit.for_model(literal.name), changes, changes)
            elif not name.startswith("$"):
                unknown.append(literal)

        origins = [*(f"the variable {name}" for name in served.variables), *(["other code"] if unknown else [])]
        risky = [one for one in changes if not _any_model_takes(one) and not one.rule.suits_older_models]
        if origins and risky:
            added = [one.to or one.param for one in risky]
            yield report(Code.MODEL_OVERRIDDEN, request, *unknown, origin=origins, param=added)
        elif origins and (felt := [one.param for one in changes if one.rule.any_model_takes_it]):
            yield report(Code.SHARED_CALL_CHANGES, request, *unknown, other="another model", param=felt)
        elif origins and any(one.action is Action.DROP for one in changes):
            yield report(Code.CHANGE_IS_SHARED, request, *unknown, origin=origins)

    def _is_really_served(self, literal: Node, name: str, request: Request) -> bool:
        """False for text that is no model's name, and for another provider's model that has a client of its own."""
        registry = self._analysis.registry
        visits = destinations.of_model(self._analysis.flow.reach(literal), name, "", self._analysis.recogniser).visits
        if not WELL_FORMED_ID.fullmatch(name) or "://" in name:
            return False
        owner = request.api.partition(".")[0]
        is_routed = len({(visit.request.library, calls.dotted(visit.carrier)) for visit in visits}) > 1
        return not is_routed or registry.platforms.maker_of(registry.family(name)) == owner

    def _harm_to(
        self,
        sharer: _Sharer,
        visit: Visit,
        changes: list[Change[Entry]],
        foreign: list[Change[Entry]],
        withhold: bool = False,
    ) -> Iterator[Diagnostic]:
        """Judge one of the call's models after all the `changes`. Other models asked for the `foreign` ones."""
        if not foreign:
            return
        registry, rulebook, name = self._analysis.registry, self._analysis.rulebook, sharer.names[1]
        maker = registry.platforms.maker_of(registry.family(name))
        before = self._rulings.of(visit, sharer.names, sharer.platform, withhold=withhold)
        after = self._rulings.of(visit, sharer.names, sharer.platform, changes, withhold)
        needs_more = {one.key for one in after.changes} - {one.key for one in before.changes}
        is_worse = bool(needs_more) or _rejections(after) > _rejections(before)
        for change in foreign:
            is_same_maker = any(api.startswith(f"{maker}.") for api in change.rule.apis)
            is_harmless = change.rule.suits_older_models and is_same_maker
            takes_it = rulebook.profile(name) is not None and rulebook.matches(name, change.rule.targets)
            is_valid = not is_worse and (_any_model_takes(change) or is_harmless or takes_it)
            if not is_valid or not is_harmless:
                code = Code.SHARED_CALL_CHANGES if is_valid else Code.SHARED_CALL
                other = name if sharer.is_an_id else "another model"
                yield report(code, visit.request, sharer.at, other=other, param=change.param)


def _any_model_takes(change: Change[Entry]) -> bool:
    return change.action is Action.DROP or change.rule.any_model_takes_it


def _rejections(ruling: Ruling[Entry]) -> int:
    return sum(one.concern in (Concern.REJECTED, Concern.STARVED) for one in ruling.objections)
