"""Run the request rules over one request. Nothing here knows any syntax."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Generic

from registry.rules.rulebook import Action, Rule
from registry.rules.ruling import Change, Concern, Objection, Ruling
from registry.rules.view import Given, Param, RequestView, Spot, Truth

_CONCERNS = {Action.PERSON: Concern.REJECTED, Action.DOUBT: Concern.DOUBTFUL, Action.NOTE: Concern.NOTE}


def evaluate(
    rules: Iterable[Rule], view: RequestView[Spot], made: Sequence[Change[Spot]] = (), withhold: bool = False
) -> Ruling[Spot]:
    """Judge the request as it would be after the changes in `made`.

    With `withhold`, a parameter that the target can do without is not added, because other models share the request.
    """
    evaluation = _Evaluation(view, withhold)
    for change in made:
        evaluation.record(change)
    for rule in rules:
        evaluation.apply(rule)
    return Ruling(tuple(evaluation.changes), tuple(evaluation.objections))


class _Evaluation(Generic[Spot]):
    """Later rules see the request as the earlier ones left it."""

    def __init__(self, view: RequestView[Spot], withhold: bool) -> None:
        self._view = view
        self._withhold = withhold
        self._changed: dict[str, Param[Spot]] = {}
        self._fired: set[str] = set()
        self.changes: list[Change[Spot]] = []
        self.objections: list[Objection[Spot]] = []

    def apply(self, rule: Rule) -> None:
        if rule.after and rule.after not in self._fired:
            return
        proposed = list(self._proposals(rule))
        named = [name for name in rule.params if self._param(name).is_set]
        only_objects = rule.action in _CONCERNS
        has_a_subject = bool(named or not rule.params) if only_objects else bool(proposed)
        if not has_a_subject:
            return

        undecided = []
        for name, condition in rule.when.items():  # one at a time, as some need a search
            truth = self._holds(name, condition, counts_unseen=rule.unseen != "keep")
            if truth is False:
                return
            if truth is None:
                undecided.append(name)

        param = named[0] if named else ""
        if undecided and rule.action is not Action.NOTE:
            self.objections.append(self._objection(Concern.UNDECIDED, rule, param, undecided=tuple(undecided)))
        elif rule.unconfirmed and named and not any(self._param(name).is_certain for name in named):
            self.objections.append(self._objection(Concern.SOMETIMES_SENT, rule, param))
        elif only_objects:
            self.objections.append(self._objection(_CONCERNS[rule.action], rule, param))
        else:
            for proposal in proposed:
                if isinstance(proposal, Change):
                    self._take(proposal)
                else:
                    self.objections.append(proposal)

    def record(self, change: Change[Spot]) -> None:
        before = self._param(change.param).given if change.param else ()
        if change.action in (Action.DROP, Action.RENAME):
            kept = (one for one in before if one.spot is not None and one.spot not in change.spots)
            self._changed[change.param] = Param(tuple(kept))
        if change.names:
            after = (_with_new_names(one, dict(change.names)) if one.spot in change.spots else one for one in before)
            self._changed[change.param] = Param(tuple(after))
        elif change.action is Action.MAP and len(change.spots) == 1 and len(before) > 1:
            mapped = (replace(one, constants=(change.value,)) if one.spot in change.spots else one for one in before)
            self._changed[change.param] = Param(tuple(mapped))
        elif change.action is Action.RENAME and change.value is None:
            self._changed[change.to] = Param(tuple(replace(one, spot=None) for one in before))
        elif change.value is not None and "*" not in change.param:
            name = change.to or change.param
            self._changed[name] = Param((Given(None, (change.value,)),))
            if isinstance(change.value, Mapping):
                for key, value in change.value.items():
                    self._changed[f"{name}.{key}"] = Param((Given(None, (value,)),))

    def _param(self, name: str) -> Param[Spot]:
        if name in self._changed:
            return self._changed[name]
        is_replaced = "." in name and name.partition(".")[0] in self._changed
        return Param() if is_replaced else self._view.param(name)

    def _objection(
        self, concern: Concern, rule: Rule, param: str, text: str = "", undecided: tuple[str, ...] = ()
    ) -> Objection[Spot]:
        """Point at the parameter that it is about, or else at the first of the rule's conditions that is written."""
        subjects = [param] if param else [name for name in undecided or rule.when if not self._view.is_fact(name)]
        spots = next(filter(None, (self._param(name).spots for name in subjects)), ())
        return Objection(concern, rule, text or rule.why, param, spots, undecided)

    def _take(self, change: Change[Spot]) -> None:
        rule, name = change.rule, change.param
        if change.action is Action.ADD and not self._view.can_send(name, change.value):
            self._do_without(change)
            return
        if self._withhold and rule.otherwise is not None:
            is_starved = self._holds("cap", {"below": rule.otherwise_needs_cap})
            self.objections.append(self._objection(Concern.STARVED if is_starved else Concern.WITHHELD, rule, name))
            self.record(replace(change, value=rule.otherwise))
            return
        if rule.note and not _makes_no_difference(rule, self._param(name)):
            self.objections.append(self._objection(Concern.NOTE, rule, name, rule.note))
        if rule.doubt:
            self.objections.append(self._objection(Concern.DOUBTFUL, rule, name, rule.doubt))
        self._add(change)
        self._fired.add(rule.id)
        self.record(change)

    def _do_without(self, change: Change[Spot]) -> None:
        """The target is left to its default, and the later rules make the request fit that."""
        rule, name = change.rule, change.param
        if rule.note_if_unsent and self._view.can_send("cap") and not self._param("cap").is_set:
            self.objections.append(self._objection(Concern.NOTE, rule, name, rule.note_if_unsent))
            return
        is_starved = rule.otherwise is not None and self._holds("cap", {"below": rule.otherwise_needs_cap})
        concern = Concern.STARVED_BY_LIBRARY if is_starved else Concern.CANNOT_SEND
        self.objections.append(self._objection(concern, rule, name))
        if rule.otherwise is not None:
            self.record(replace(change, value=rule.otherwise))

    def _add(self, change: Change[Spot]) -> None:
        """A key joins its object if that is being written anyway."""
        head, _, key = change.param.partition(".")
        for index, whole in enumerate(self.changes):
            if key and whole.param == head and isinstance(whole.value, Mapping):
                value = {**whole.value, key: change.value}
                self.changes[index] = replace(whole, value=value, also=(*whole.also, change.rule))
                return
        self.changes.append(change)

    def _proposals(self, rule: Rule) -> Iterator[Change[Spot] | Objection[Spot]]:
        """What the rule would do if its conditions hold."""
        if rule.action is Action.READ_TEXT_BLOCKS:
            yield Change(rule.action, "", (), "", rule)
        for name in rule.params:
            param = self._param(name)
            change = Change(rule.action, name, param.spots, rule.to, rule, rule.value)
            if rule.action is Action.ADD:
                yield from self._additions(change, param)
            elif rule.action is Action.MAP:
                yield from self._mappings(change, param)
            elif rule.action is Action.DROP:
                if going := Param(tuple(one for one in param.given if _is_dropped(rule, one))).spots:
                    is_idle = _makes_no_difference(rule, param) or not param.is_set or bool(rule.only and not rule.note)
                    yield replace(change, spots=going, is_idle=is_idle)
            elif rule.action in (Action.RENAME, Action.SET) and param.spots and not _is_kept(rule, param):
                yield change

    def _additions(self, change: Change[Spot], param: Param[Spot]) -> Iterator[Change[Spot] | Objection[Spot]]:
        if not param.is_set:
            yield replace(change, action=Action.SET) if param.spots else change
        elif param.spots and (not param.is_certain or None in param.constants):
            yield self._objection(Concern.SOMETIMES_SENT, change.rule, change.param)

    def _mappings(self, change: Change[Spot], param: Param[Spot]) -> Iterator[Change[Spot] | Objection[Spot]]:
        rule = change.rule
        for given in param.given:
            table = {old: new for old, new in rule.values.items() if old not in given.never}
            mapped = [table[one] for one in given.constants if isinstance(one, str) and one in table]
            may_be_unseen = given.is_open and bool(table) and rule.unseen != "keep"
            if given.spot is None:  # another model's rules have just added it
                yield from (replace(change, value=new) for new in mapped)
            elif mapped and len(set(given.constants)) == 1 and not given.is_open:
                yield replace(change, spots=(given.spot,), value=mapped[0])
            elif "*" in change.param:
                continue
            elif given.can_be_looked_up and (mapped or (may_be_unseen and rule.unseen == "map")):
                names = tuple((old, new) for old, new in table.items() if may_be_unseen or old in given.constants)
                yield replace(change, spots=(given.spot,), value=names[0][1], names=names)
            elif mapped or may_be_unseen:
                yield self._objection(Concern.UNDECIDED, change.rule, change.param, undecided=(change.param,))

    def _holds(self, name: str, condition: object, counts_unseen: bool = True) -> Truth:
        if self._view.is_fact(name):
            truth = self._view.fact(name)
            return not truth if condition == "absent" and truth is not None else truth
        param = self._param(name)
        if not isinstance(condition, Mapping):
            is_empty = param.is_given and not param.is_set
            answers = {"given": param.is_given, "set": param.is_set, "absent": not param.is_set, "empty": is_empty}
            return answers[str(condition)]
        ((test, wanted),) = condition.items()
        if test == "below":
            computed = [one for one in self._view.amounts(name) if one > 0] if param.spots else []
            return any(isinstance(one, float) and one < wanted for one in (*param.constants, *computed))
        if test == "has":
            return any(item in wanted for one in param.constants for item in (one if isinstance(one, tuple) else [one]))
        found = [one in wanted for one in param.constants]
        is_always_so = all(found) and (param.is_certain or test == "is")
        if test == "sometimes":
            return any(found) and not all(found) and not param.is_open
        if (param.is_open and (counts_unseen or any(found))) or (any(found) and not is_always_so):
            return None
        return any(found) if test == "is" else not any(found)


def _with_new_names(given: Given[Spot], names: Mapping[str, str]) -> Given[Spot]:
    constants = (names.get(one, one) if isinstance(one, str) else one for one in given.constants)
    return replace(given, constants=tuple(constants), never=given.never.union(names))


def _is_dropped(rule: Rule, given: Given[Spot]) -> bool:
    if rule.only:
        return not given.is_open and all(one in rule.only for one in given.constants)
    return given.is_open or not rule.keep or any(one not in rule.keep for one in given.constants)


def _is_kept(rule: Rule, param: Param[Spot]) -> bool:
    return bool(rule.keep) and not param.is_open and all(one in rule.keep for one in param.constants)


def _makes_no_difference(rule: Rule, param: Param[Spot]) -> bool:
    """Whether the parameter only had values that the rule lists as the default."""
    return bool(rule.quiet) and not param.is_open and all(one in (*rule.quiet, None) for one in param.constants)
