"""Use the application's own tests of the model, where they decide which parameters a request gets."""

from collections.abc import Iterator
from functools import partial

from registry.rules.rulebook import Action
from registry.rules.ruling import Concern
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Diagnostic
from rewriters.flow.names import calls, scopes
from rewriters.flow.values import is_nothing
from rewriters.languages.choose import writer_of
from rewriters.languages.editing.changes import IsOneOf, Keep
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.dependents import choices, widening
from rewriters.plan.dependents.old_id_index import OldIdIndex
from rewriters.plan.draft import Draft, Use
from rewriters.plan.parameters.guards import is_a_dict_call, is_plain
from rewriters.plan.parameters.rulings import Rulings
from rewriters.plan.parameters.unfollowed.temperature_lists import TemperatureLists
from rewriters.requests.branches import Runs, generation_of
from rewriters.requests.entries import Entry
from rewriters.requests.models import served_by
from rewriters.requests.recognise import Visit
from rewriters.scan.conditions import tests_on

_DEEPEST = 3
_ABOUT_A_TEST = (Code.COMPARISON_FLIPS, Code.COMPARISON_MOVED, Code.COMPARISON_UNCLEAR, Code.COMPARISON_WIDENED)
_BRANCHING = ("if_statement", "elif_clause")


class OwnSwitches:
    def __init__(self, analysis: Analysis, rulings: Rulings, old_ids: OldIdIndex) -> None:
        self._temperature_lists = TemperatureLists(analysis, old_ids)
        self._analysis = analysis
        self._rulings = rulings
        rules = analysis.rulebook.rules
        self._parameters = {"cap", *(name for rule in rules for name in (*rule.params, rule.to) if name)}

    def join_lists(self, draft: Draft) -> None:
        """Add the new model to each list of models whose members get a request that suits it better."""
        for use in draft.uses:
            for visit in use.visits:
                self._rulings.for_use(use, visit)  # judging it meets the lists
                met = visit.request.branches.lists_without_it if visit.request.branches else {}
                for listed in sorted(met, key=partial(self._faults, use)):
                    if listed not in use.joined and self._faults(use, listed) < self._faults(use):
                        self._join(draft, use, listed)
            if not use.is_a_repair and use.may_go_further:
                self._join_unreached(draft, use)
        self._write_prefixes(draft)

    def _join_unreached(self, draft: Draft, use: Use) -> None:
        """A request that the value is not followed to gets no edit, so only the list keeps a temperature from it."""
        for listed in self._temperature_lists.to_join(use):
            sample, new = listed.children[-1], use.new_text or ""
            if (
                listed in use.joined
                or sample.kind is not Kind.STRING
                or any(one.name == new for one in listed.children)
            ):
                continue
            why = "The models in this list are sent no temperature, and the new one rejects it."
            if choices.append(draft, use, listed, (sample.name, new), why):
                use.joined += (listed,)
                draft.report(use, Code.LIST_EXTENDED, listed)

    def widen_guards(self, draft: Draft) -> None:
        """A test for the old model also admits the new one, where a variable or a caller may still give the old."""
        for use in draft.uses:
            if not use.is_a_repair and self._is_open(use):
                for place in use.sighting.reach.places:
                    self._widen(draft, use, place)

    def _widen(self, draft: Draft, use: Use, place: Node) -> None:
        test, (old, new) = place.within(Kind.COMPARE), use.whole_texts
        if not test or test in draft.widened or test.name not in ("==", "===") or not is_plain(place):
            return
        is_for_the_old = any(one.kind is Kind.STRING and one.name == old and one is not place for one in test.children)
        # JavaScript needs an `||` for it, which only a whole condition can take without brackets.
        is_whole = test.parent is not None and (test.parent.name in _BRANCHING or bool(test.parent.all("option")[1:]))
        if is_for_the_old and is_whole and self._only_chooses_parameters(use, test):
            why = "Both models get these parameters, since the old one can still be chosen."
            draft.write(use, writer_of(test.document).replace(test, IsOneOf(Keep(place), [old, new]), why))
            draft.widened.add(test)

    def settle(self, draft: Draft) -> None:
        """Drop the doubts about tests that only choose parameters, since the rules have judged what they choose."""
        if draft.is_blocked or not any(one.code in (*_ABOUT_A_TEST, Code.LIST_EXTENDED) for one in draft.diagnostics):
            return
        tests = {test.node: use for use in draft.uses for one in use.sighting.reach.places for test in tests_on(one)}
        verdicts = [(test.location, self._only_chooses_parameters(use, test)) for test, use in tests.items()]
        settled = {at for at, is_so in verdicts if is_so} - {at for at, is_so in verdicts if not is_so}

        # The rules take such a test to keep its outcome, so they have judged the wrong branch of one that flips.
        misjudged = {
            test.node.location
            for use in draft.uses
            for place in use.sighting.reach.places
            for test in tests_on(place)
            if widening.admits_only_the_old(test, use, self._analysis.origins)
        }

        def is_settled(one: Diagnostic) -> bool:
            if one.code is Code.COMPARISON_FLIPS and one.at in misjudged:
                return False
            if one.code is Code.LIST_EXTENDED:  # it stands at the list, and names the list's readers
                return settled.issuperset(one.related or [one.at])
            takes_from_the_old_model = one.code is Code.COMPARISON_MOVED and any(map(self._is_open, draft.uses))
            return one.code in _ABOUT_A_TEST and one.at in settled and not takes_from_the_old_model

        draft.diagnostics = [one for one in draft.diagnostics if not is_settled(one)]

    def _is_open(self, use: Use) -> bool:
        return any(served_by(one.request, self._analysis.recogniser).is_open for one in use.visits_for_any_model)

    def _faults(self, use: Use, *joining: Node) -> int:
        """Count what would still have to be taken out of its requests, or changed in them."""
        rulings = [self._rulings.for_use(use, visit) for visit in use.visits_if_joining(*joining)]
        changes = (one for ruling in rulings for one in ruling.changes if one.action is not Action.ADD)
        objections = (one for ruling in rulings for one in ruling.objections if one.concern is not Concern.NOTE)
        return sum(not one.rule.still_accepted for one in changes) + len(list(objections))

    def _join(self, draft: Draft, use: Use, listed: Node) -> None:
        if listed.kind is Kind.CALL:
            self._join_a_prefix_test(draft, use, listed)
            return
        sample = listed.children[-1]
        why = "The models in this list get the parameters that the new one takes."
        if sample.kind is not Kind.STRING or not choices.append(draft, use, listed, (sample.name, _sent(use)), why):
            return
        use.joined += (listed,)
        readers = [one for one in self._analysis.flow.reach(listed).places if one is not listed]
        tests = [[test.node for test in tests_on(one)] for one in readers]
        if not all(own and all(self._only_chooses_parameters(use, test) for test in own) for own in tests):
            draft.report(use, Code.LIST_EXTENDED, listed, *readers)

    def _join_a_prefix_test(self, draft: Draft, use: Use, test: Node) -> None:
        """The test gains the new model's generation, so that every fix which needs it makes the same edit."""
        prefixes, owner = calls.positional(test)[0], calls.receiver(test)
        if prefixes.kind not in (Kind.STRING, Kind.LIST) or not owner:
            return
        rulings = (self._rulings.for_use(use, visit) for visit in use.visits)
        # The branch that it leaves asks for something that the new model lacks, so the test decides more than spelling.
        decides_a_feature = any(one.concern is Concern.REJECTED for ruling in rulings for one in ruling.objections)
        use.joined += (test,)
        draft.widened.add(test)
        draft.prefixes.setdefault(test, {})[generation_of(_sent(use))] = use
        if decides_a_feature or not self._only_chooses_parameters(use, test):
            draft.report(use, Code.LIST_EXTENDED, test, *(visit.request for visit in use.visits))

    def _write_prefixes(self, draft: Draft) -> None:
        why = "The models that pass this test get the parameters that the new one takes."
        for test, uses in draft.prefixes.items():
            draft.write(next(iter(uses.values())), writer_of(test.document).add_prefixes(test, sorted(uses), why))

    def _only_chooses_parameters(self, use: Use, test: Node) -> bool:
        pairs = list(zip(use.visits_for_any_model, use.visits, strict=True))
        if not pairs or not all(self._keeps_its_values(one.for_model(use.whole_texts[0]), new) for one, new in pairs):
            return False
        spots = {entry.node for visit, _ in pairs for entry in self._spots(visit)}
        keys = [key for visit, _ in pairs for one in visit.request.unseen if (key := one.get("key"))]
        known = {*spots, *(one for key in keys for one in self._analysis.origins.of(key) if isinstance(one, Node))}
        requests = [visit.request.call for visit in use.visits]
        branches = [visit.request.branches for visit in use.visits]
        parts = list(self._governed(test, 0))
        is_worked_out = all(one and one.runs(part) is not Runs.UNCLEAR for one in branches for part in parts if part)
        return bool(parts) and is_worked_out and all(part and _sets_only(part, known, requests) for part in parts)

    def _spots(self, visit: Visit) -> Iterator[Entry]:
        return (entry for name in self._parameters for entry in visit.request.param(name).spots)

    def _keeps_its_values(self, before: Visit, after: Visit) -> bool:
        """A test that gives the new model another cap or temperature changes more than a spelling."""
        values = ((before.request.param(name), after.request.param(name)) for name in ("cap", "temperature"))
        return all(set(old.constants) == set(new.constants) for old, new in values if old.is_set and new.is_set)

    def _governed(self, test: Node, depth: int) -> Iterator[Node | None]:
        """The branches that a test chooses between. None stands for a use of its outcome that is not understood."""
        parent = test.parent
        if not parent or depth > _DEEPEST:
            yield None
        elif parent.kind is Kind.CHOICE and test.slot == "test" and parent.all("option")[1:]:
            yield from parent.all("option")
        elif parent.name in _BRANCHING and parent.children[0] is test:
            whole = parent.parent if parent.name == "elif_clause" and parent.parent else parent
            yield from whole.children[1:]
            if _last_of(parent.children[1]).kind is Kind.RETURN and whole.parent:
                yield from (one for one in whole.parent.children if one.start >= whole.end)
        elif parent.kind is Kind.CHOICE or parent.name in ("not_operator", "unary_expression"):
            yield from self._governed(parent, depth)
        elif parent.kind is Kind.ASSIGN and (name := parent.get("target")) and name.kind is Kind.NAME:
            yield from (part for use in scopes.uses_of(name) for part in self._governed(use, depth + 1))
        elif parent.kind is Kind.RETURN and (function := parent.enclosing(Kind.FUNCTION)):
            callers = self._analysis.origins.callers(function)
            yield from (part for call in callers.calls for part in self._governed(call, depth + 1))
            yield from [None] if callers.is_open else []
        else:
            yield None


def _sent(use: Use) -> str:
    return use.visits[0].as_sent(use.whole_texts[1])


def _last_of(branch: Node) -> Node:
    return branch.children[-1] if branch.kind is Kind.BLOCK and branch.children else branch


def _sets_only(part: Node, known: set[Node], requests: list[Node]) -> bool:
    """Whether a branch does nothing but give parameters that the rules know, or make one of the requests."""
    if part.kind in (Kind.BLOCK, Kind.MAP) or part.name in (*_BRANCHING, "else_clause"):
        inner = part.children[1:] if part.name in _BRANCHING else part.children
        return all(_sets_only(one, known, requests) for one in inner)
    if is_a_dict_call(part):
        return all(_sets_only(one, known, requests) for one in part.all("arg"))
    if part in known or is_nothing(part) or any(map(part.contains, requests)):
        return True
    choice = part.parent if part.slot == "option" else None
    if choice and choice.parent in known and any(map(is_nothing, choice.all("option"))):
        return True  # a value that is sent to some models and not to others
    value = part.get("value") if part.kind in (Kind.ASSIGN, Kind.RETURN) else None
    return part.get("target") in known or (value is not None and _sets_only(value, known, requests))
