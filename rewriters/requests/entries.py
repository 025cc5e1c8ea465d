"""Read the named parts of a call or an object, through variables, spreads and later assignments."""

from dataclasses import dataclass, field, replace

from registry.records import record
from rewriters.flow.backward.origins import Origins
from rewriters.flow.names import calls, scopes
from rewriters.flow.values import ANY, Change, External, Keywords, Reordered, Value, is_nothing
from rewriters.languages.nodes import Kind, Node

_DEEPEST = 8


@record
class Entry:
    name: str
    node: Node  # a pair, a list item, or the target of an assignment such as `options["n"] = 1`
    value: Node | None
    is_certain: bool = field(default=True, compare=False)  # False when only some runs have it


@dataclass
class Fields:
    entries: list[Entry] = field(default_factory=list)
    containers: list[Node] = field(default_factory=list)  # the objects or calls that a new entry could join
    unseen: list[Node] = field(default_factory=list)  # parts that may hold any entry
    sources: list[Node] = field(default_factory=list)  # every object and later change that was read

    def absorb(self, other: "Fields", is_certain: bool = True) -> None:
        self.entries += other.entries if is_certain else [replace(entry, is_certain=False) for entry in other.entries]
        self.unseen += other.unseen
        self.sources += other.sources

    def without_repeats(self) -> "Fields":
        entries = {(entry, entry.is_certain): entry for entry in self.entries}.values()
        unseen, sources = dict.fromkeys(self.unseen), dict.fromkeys(self.sources)
        return Fields(list(entries), self.containers, list(unseen), list(sources))

    def named(self, name: str) -> list[Entry]:
        return list(dict.fromkeys(entry for entry in self.entries if name in (entry.name, ANY)))


def of_call(origins: Origins, call: Node) -> Fields:
    fields = _of_literal(origins, call, depth=0)
    fields.entries += [Entry(f"#{index}", arg, arg) for index, arg in enumerate(calls.positional(call))]
    return fields


def of_value(origins: Origins, node: Node | None, depth: int = 0) -> Fields:
    fields = Fields()
    if node is None:
        return fields
    values = origins.of(node)
    alternatives = [value for value in values if not isinstance(value, Change)]
    if depth > _DEEPEST or not values:
        fields.unseen.append(node)
        return fields
    for value in values:
        one = _of_origin(origins, value, node, depth + 1)
        fields.absorb(one, len(alternatives) == 1 and node.kind is not Kind.CHOICE)
        fields.containers += one.containers
    return fields


def _of_origin(origins: Origins, value: Value, at: Node, depth: int) -> Fields:
    if is_nothing(value) or (isinstance(value, Node) and value.kind is Kind.CONSTANT):
        return Fields()
    if isinstance(value, Node) and value.kind in (Kind.MAP, Kind.LIST, Kind.CALL) and value.form != "comprehension":
        return _of_literal(origins, value, depth, spreads_arguments=True)
    if isinstance(value, Node) and value.kind is Kind.TEMPLATE and not value.form:
        return _joined(origins, value.children, depth)
    if (
        isinstance(value, External)
        and value.name.endswith("()")
        and value.calls
        and is_settings_object(value.calls[-1])
    ):
        return _of_literal(origins, value.calls[-1], depth)
    if isinstance(value, Reordered) and value.keeps_the_end:
        return of_value(origins, value.source, depth)
    if isinstance(value, Change):
        return of_change(origins, value.node, depth)
    if isinstance(value, Keywords):
        # Wrappers that hand `**kwargs` to each other are met again by very many ways.
        memo, key = at.document.memo, ("keywords", origins, value.function, at, depth)
        if key not in memo:
            memo[key] = _of_keywords(origins, value.function, at, depth).without_repeats()
        known: Fields = memo[key]
        return known
    return Fields(unseen=[at])


def _of_keywords(origins: Origins, function: Node, at: Node, depth: int) -> Fields:
    """What the callers give to `**kwargs`. It is whole if they are all known, and the function only hands it on."""
    callers = origins.callers(function)
    is_whole = bool(callers.calls) and not callers.is_open and _only_hands_on(function)
    fields = Fields(unseen=[] if is_whole else [at])
    taken = {param.name for param in function.all("param")}
    for call in callers.calls:
        passed = _of_literal(origins, call, depth)
        given = Fields([entry for entry in passed.entries if entry.name not in taken])
        if is_whole:
            given.unseen, given.sources = passed.unseen, passed.sources
        fields.absorb(given, is_certain=is_whole and len(callers.calls) == 1)
    return fields


def _only_hands_on(function: Node) -> bool:
    """Whether `**kwargs` is spread into one call, and nothing else reads or changes it."""
    name = next((param.get("target") for param in function.all("param") if param.form == "**"), None)
    spreads = [use.within(Kind.SPREAD) for use in scopes.uses_of(name)] if name else []
    call = spreads[0].within(Kind.CALL) if len(spreads) == 1 and spreads[0] else None
    return call is not None and not calls.makes_map(call) and calls.method_name(call) not in calls.CHANGERS


def is_settings_object(call: Node) -> bool:
    return calls.method_name(call)[:1].isupper() and not calls.positional(call)


def _of_literal(origins: Origins, literal: Node, depth: int, spreads_arguments: bool = False) -> Fields:
    fields = Fields(containers=[] if literal.form == "merge" else [literal], sources=[literal])
    for index, item in enumerate(literal.all("arg" if literal.kind is Kind.CALL else "item")):
        if item.kind is Kind.PAIR and item.name:
            fields.entries.append(Entry(item.name, item, item.get("value")))
        elif item.kind is Kind.SPREAD and not (item.form == "*" and literal.kind is Kind.CALL):
            fields.absorb(of_value(origins, item.get("value"), depth))
        elif literal.kind is Kind.LIST:
            fields.entries.append(Entry(str(index), item, item))
        elif item.kind in (Kind.PAIR, Kind.SPREAD):
            fields.unseen.append(item)
        elif spreads_arguments:
            given = of_value(origins, item, depth)
            is_pairs = calls.method_name(literal) != "extend" and any(one.name in ("0", "+") for one in given.entries)
            fields.absorb(Fields(unseen=[item]) if is_pairs else given)
    return fields


def _joined(origins: Origins, parts: list[Node], depth: int) -> Fields:
    fields = Fields()
    for part in parts:
        fields.absorb(of_value(origins, part, depth))
    return fields


def of_change(origins: Origins, change: Node, depth: int = 0) -> Fields:
    fields = Fields(sources=[change])
    if change.kind is Kind.MEMBER and change.parent:
        fields.entries.append(Entry(change.name, change, change.parent.get("value"), is_certain=False))
        return fields
    name, arguments = calls.method_name(change), calls.positional(change)
    if name in ("update", "extend"):
        fields.absorb(_of_literal(origins, change, depth, spreads_arguments=True), is_certain=False)
    elif name == "setdefault" and (key := calls.first_text(change)):
        fields.entries.append(Entry(key, arguments[0], arguments[-1], is_certain=False))
    elif name == "append" and len(arguments) > 1:  # a field of a form
        fields.unseen.append(change)
    elif name in ("append", "push", "add") and arguments:
        fields.entries.append(Entry("+", arguments[-1], arguments[-1], is_certain=False))
    elif name not in ("insert", "unshift"):
        fields.unseen.append(change)
    return fields
