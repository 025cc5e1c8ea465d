"""Run the request rules over one request, for one move."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from registry.rules.rulebook import Action, Rule, Rulebook
from rewriters.requests.entries import Entry
from rewriters.requests.facts import Facts
from rewriters.requests.numbers import amounts
from rewriters.requests.request import Param, Request, Truth


@dataclass(frozen=True)
class Step:
    """One change to a request, in the rules' own names."""

    action: Action
    param: str
    entries: tuple[Entry, ...]
    to: str
    rule: Rule = field(compare=False)
    value: object = field(compare=False, default=None)
    why: str = field(compare=False, default="")

    @property
    def key(self) -> tuple[object, ...]:
        return (self.action, self.param, self.entries, self.to, repr(self.value))


@dataclass
class Ruling:
    steps: list[Step] = field(default_factory=list)
    obstacles: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def rejects(self) -> bool:
        """Whether the request, as written, would fail or lose its answer."""
        return bool(self.obstacles or self.doubts) or any(not step.rule.still_accepted for step in self.steps)


class Judge:
    """Later rules see the request as the earlier ones left it."""

    def __init__(
        self, request: Request, facts: Facts, old: str, target: str, made: Sequence[Step] = (), withhold: bool = False
    ) -> None:
        self._withhold = withhold
        self._request = request
        self._facts = facts
        self._words = {"old": old, "target": target}
        self._changed: dict[str, Param] = {}
        self._fired: set[str] = set()
        self.ruling = Ruling()
        for step in made:
            self._record(step)

    def run(self, rules: Sequence[Rule], rulebook: Rulebook) -> Ruling:
        for rule in rules:
            if rule.after and rule.after not in self._fired:
                continue
            if not (handled := self._handling(rule, rulebook)):
                self._apply(rule)
            elif since := self._request.library.handles_since.get(handled):
                self._apply_if_held_below(rule, since)
        return self.ruling

    def _apply_if_held_below(self, rule: Rule, since: str) -> None:
        if not (pins := self._facts.pins_below(since)):
            return
        remarks = (self.ruling.obstacles, self.ruling.doubts)
        counts = list(map(len, remarks))
        self._apply(rule)
        for said, count in zip(remarks, counts, strict=True):
            said[count:] = [f"{one} {pins[0]}; {since} and later take care of this." for one in said[count:]]

    def _handling(self, rule: Rule, rulebook: Rulebook) -> str:
        """The library's entry for a rule that it takes care of itself."""
        for handled in self._request.library.handles:
            rule_id, _, pattern = handled.partition("@")
            if rule_id == rule.id and (not pattern or rulebook.matches(self._words["target"], (pattern,))):
                return handled
        return ""

    def _param(self, name: str) -> Param:
        if name in self._changed:
            return self._changed[name]
        is_replaced = "." in name and name.partition(".")[0] in self._changed
        return Param() if is_replaced else self._facts.param(name)

    def _say(self, text: str, param: str = "") -> str:
        paths = self._request.paths(param) if param and "{param}" in text else []
        return text.format(param=paths[0][-1] if paths else param, **self._words)

    def _apply(self, rule: Rule) -> None:
        steps = list(self._steps(rule))
        named = [name for name in rule.params if self._param(name).is_set]
        is_remark = rule.action in (Action.PERSON, Action.DOUBT, Action.NOTE)
        if not (named or not rule.params if is_remark else steps):
            return
        truths: dict[str, Truth] = {}
        for name, condition in rule.when.items():  # one at a time, as some need a search
            truths[name] = self._holds(name, condition)
            if truths[name] is False:
                return
        place = self._request.place
        why = self._say(rule.why, next(iter(named), ""))
        if unknown := [name for name, truth in truths.items() if truth is None]:
            subject = " and ".join(_PHRASES.get(name, name) for name in unknown)
            (self.ruling.notes if rule.action is Action.NOTE else self.ruling.doubts).append(
                f"{place}: {subject} cannot be told from the code. {why}"
            )
        elif is_remark:
            remarks = {Action.PERSON: self.ruling.obstacles, Action.DOUBT: self.ruling.doubts}
            if rule.unconfirmed and named and not any(self._param(name).is_certain for name in named):
                self.ruling.doubts.append(f"{place}: only some runs set {named[0]}. {why}")
            else:
                remarks.get(rule.action, self.ruling.notes).append(f"{place}: {why}")
        else:
            for step in steps:
                self._take(rule, step)

    def _take(self, rule: Rule, step: Step) -> None:
        request = self._request
        if step.action is Action.ADD and not request.paths(step.param):
            self.ruling.doubts.append(
                f"{request.place}: {request.library.name} has no way to send {step.param} here. {step.why}"
            )
            return
        if self._withhold and rule.otherwise is not None:
            self._leave_to_default(rule, step)
            return
        param = self._param(step.param)
        is_quiet = rule.quiet and not param.is_open and all(one in (*rule.quiet, None) for one in param.constants)
        if rule.note and not is_quiet:
            self.ruling.notes.append(self._say(rule.note, step.param))
        if rule.doubt:
            self.ruling.doubts.append(f"{request.place}: {self._say(rule.doubt)}")
        head, _, key = step.param.partition(".")
        steps = self.ruling.steps
        whole = next((one for one in steps if key and one.param == head and isinstance(one.value, Mapping)), None)
        if whole and isinstance(whole.value, Mapping):  # it joins an object that is being written anyway
            steps[steps.index(whole)] = replace(
                whole, value={**whole.value, key: step.value}, why=f"{whole.why} {step.why}"
            )
        else:
            steps.append(step)
        self._fired.add(rule.id)
        self._record(step)

    def _leave_to_default(self, rule: Rule, step: Step) -> None:
        remark = f"{self._request.place} also serves other models, so {step.param} is not added. {step.why}"
        is_capped = self._holds("cap", {"below": rule.otherwise_needs_cap})
        (self.ruling.obstacles if is_capped else self.ruling.doubts).append(remark)
        self._record(replace(step, value=rule.otherwise))

    def _steps(self, rule: Rule) -> Iterator[Step]:
        if rule.action is Action.READ_TEXT_BLOCKS:
            yield Step(rule.action, "", (), "", rule, why=self._say(rule.why))
        for name in rule.params:
            param = self._param(name)
            if rule.action not in (Action.ADD, Action.MAP) and not param.entries:
                continue
            step = Step(rule.action, name, param.entries, rule.to, rule, rule.value, self._say(rule.why, name))
            if rule.action is Action.ADD:
                yield from self._addition(step, param)
            elif rule.action is Action.MAP:
                yield from self._mappings(step, param)
            elif rule.action is Action.DROP:
                entries = tuple(entry for entry in param.entries if self._goes(rule, self._request.read([entry])))
                yield from [replace(step, entries=entries)] if entries else []
            elif rule.action in (Action.RENAME, Action.SET) and param.entries:
                yield step

    def _addition(self, step: Step, param: Param) -> Iterator[Step]:
        if not param.is_set:
            yield replace(step, action=Action.SET) if param.entries else step
        elif param.entries and (not param.is_certain or None in param.constants):
            self.ruling.doubts.append(f"{self._request.place}: only some runs send {step.param}. {step.why}")

    def _mappings(self, step: Step, param: Param) -> Iterator[Step]:
        if not param.entries:  # a value that another model's rules have just added
            yield from (replace(step, value=new) for old, new in step.rule.values.items() if old in param.constants)
        for entry in param.entries:
            own = self._request.read([entry])
            mapped = [
                step.rule.values[one] for one in own.constants if isinstance(one, str) and one in step.rule.values
            ]
            if mapped and len(own.constants) == 1 and not own.is_open:
                yield replace(step, entries=(entry,), value=mapped[0])
            elif (mapped or own.is_open) and "*" not in step.param:
                self.ruling.doubts.append(f"{self._request.place}: {step.param} is chosen at run time. {step.why}")

    def _goes(self, rule: Rule, own: Param) -> bool:
        if rule.only:
            return not own.is_open and all(one in rule.only for one in own.constants)
        return own.is_open or not rule.keep or any(one not in rule.keep for one in own.constants)

    def _record(self, step: Step) -> None:
        before = self._param(step.param) if step.param else Param()
        if step.action in (Action.DROP, Action.RENAME):
            self._changed[step.param] = self._request.read(one for one in before.entries if one not in step.entries)
        if step.action is Action.RENAME and step.value is None:
            self._changed[step.to] = replace(before, entries=())
        elif step.value is not None and "*" not in step.param:
            name = step.to or step.param
            self._changed[name] = Param(constants=(step.value,), is_given=True)
            for key, value in step.value.items() if isinstance(step.value, Mapping) else ():
                self._changed[f"{name}.{key}"] = Param(constants=(value,), is_given=True)

    def _holds(self, name: str, condition: object) -> Truth:
        if self._facts.knows(name):
            return self._facts.truth(name)
        param = self._param(name)
        if not isinstance(condition, Mapping):
            answers = {"given": param.is_given, "set": param.is_set, "absent": not param.is_set}
            return answers.get(str(condition), param.is_given and not param.is_set)
        ((test, wanted),) = condition.items()
        if test == "below":
            origins = self._request.flow.origins
            computed = (one for entry in param.entries for one in amounts(entry.value, origins) if one > 0)
            return any(isinstance(one, float) and one < wanted for one in (*param.constants, *computed))
        if test == "has":
            return any(item in wanted for one in param.constants for item in (one if isinstance(one, tuple) else [one]))
        found = [one in wanted for one in param.constants]
        if param.is_open or (any(found) and not (all(found) and (param.is_certain or test == "is"))):
            return None
        return any(found) if test == "is" else not any(found)


_PHRASES = {
    "reads_url": "whether the reply's url is read",
    "picks_an_output_item": "whether the reply's first item is taken for the answer",
    "forces_tool": "whether a tool is forced",
    "prefill": "whether the last message is a prefill",
    "location": "the client's location",
}
