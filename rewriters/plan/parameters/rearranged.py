"""All that one fix takes out of a call or an object and puts into it."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

from rewriters.flow.reach import Path
from rewriters.languages.editing.changes import Add, ByModel, Change, Copy, HelperCall, Keep, Pair, Remove, Value
from rewriters.languages.nodes import Node
from rewriters.plan.draft import Use
from rewriters.plan.parameters.step import Guard

Table = dict[str, Any]  # nested as it will be written


@dataclass
class Rearranged:
    use: Use  # the first that changes the container
    dropped: dict[Node, str] = field(default_factory=dict)
    untyped: set[str] = field(default_factory=set)  # parameters that the SDK's types do not have
    _added: Table = field(default_factory=dict)
    _reasons: dict[str, str] = field(default_factory=dict)
    _guard: Guard | None = None
    _guard_reasons: list[str] = field(default_factory=list)
    _for_all_others: Table = field(default_factory=dict)  # entries that were written for every model
    _added_for: dict[str, Table] = field(default_factory=lambda: defaultdict(dict))  # by a model's name
    _withheld_from: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def add(self, path: Path, value: Value, why: str, guard: Guard | None = None) -> None:
        for table in [self._added_for[name] for name in guard.names] if guard else [self._added]:
            for step in path[:-1]:
                table = table.setdefault(step, {})
            table[path[-1]] = value
        if guard:
            self._note(guard, why)
        else:
            self._reasons[path[0]] = why

    def withhold(self, pair: Node, value: Node, guard: Guard, why: str) -> None:
        """Keep an entry for all models but the guard's."""
        self.dropped[pair] = why
        self._for_all_others[pair.name] = Keep(value)
        for name in guard.names:
            self._withheld_from[name].add(pair.name)
        self._note(guard, why)

    def _note(self, guard: Guard, why: str) -> None:
        self._guard = guard
        self._guard_reasons.append(why)

    def conditional(self) -> ByModel | None:
        self._join_guarded_objects()
        return self._by_model(self._guard) if self._guard else None

    @property
    def why_guarded(self) -> str:
        return " ".join(dict.fromkeys([*self._guard_reasons, "Other models get the request as it was."]))

    def as_new_cases(self, arm: Node) -> ByModel | None:
        """All that a helper's arm would hold for each guarded model. None if the arm changes for other models too."""
        guarded = self.conditional()
        if not guarded or self._added or {pair.name for pair in self.dropped} != set(guarded.otherwise):
            return None
        pairs = (pair for pair in arm.children if pair not in self.dropped)
        staying: Table = {pair.name: Keep(value) for pair in pairs if (value := pair.get("value"))}
        return replace(guarded, cases=[(names, {**staying, **entries}) for names, entries in guarded.cases])

    def changes(self, container: Node, helper: HelperCall | None = None) -> list[Change]:
        changes: list[Change] = [Remove(item, why) for item, why in self.dropped.items()]
        guarded = self.conditional()
        for name, value in self._added.items():
            item = value if name.startswith("#") else Pair(name, value, name in self.untyped)
            changes.append(Add(container, item, self._reasons[name]))
        if guarded:
            changes.append(Add(container, helper or guarded, self.why_guarded))
        return changes

    def _join_guarded_objects(self) -> None:
        """An object such as `extra_body` can be given only once, so each arm of the guard gets all of it."""
        guarded = {name for table in self._added_for.values() for name in table}
        for name in [name for name in self._added if name in guarded]:
            self._for_all_others[name] = common = self._added.pop(name)
            self._guard_reasons.append(self._reasons[name])
            for table in self._added_for.values():
                table[name] = _joined(common, table.get(name, {}))

    def _by_model(self, guard: Guard) -> ByModel:
        cases: list[tuple[list[str], Table]] = []
        for name in dict.fromkeys([*self._added_for, *self._withheld_from]):
            kept = {key: value for key, value in self._for_all_others.items() if key not in self._withheld_from[name]}
            entries = kept | self._added_for[name]
            if alike := next((names for names, others in cases if others == entries), None):
                alike.append(name)
            else:
                cases.append(([name], entries))
        model = guard.model
        tested = ".".join(filter(None, (guard.variable or model.text, guard.attribute)))
        named = Copy(model, [(model.start, model.end, tested)])
        return ByModel(named, cases, self._for_all_others, frozenset(self.untyped))


def _joined(common: Any, own: Any) -> Any:
    if not isinstance(common, dict) or not isinstance(own, dict):
        return own
    return common | {key: _joined(common.get(key), value) for key, value in own.items()}
