"""What a value is checked against: the keys of a table, the items of a list, or a text."""

from dataclasses import dataclass, field

from rewriters.flow.backward.origins import Origins
from rewriters.flow.evidence import ALIASES, Evidence
from rewriters.flow.names import calls
from rewriters.flow.values import Change, External, Reordered, Value, Variable, is_nothing, nodes
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node


@dataclass
class Contents:
    plain: list[Node] = field(default_factory=list)  # texts that stand in the table or list itself
    others: list[Node] = field(default_factory=list)  # expressions, and texts that come by a spread or a later change
    is_open: bool = False  # there may be more


def pattern_of(value: Value) -> Node | None:
    """The expression that a compiled pattern is made from."""
    is_compiled = isinstance(value, External) and value.name in ("re.compile()", "regex.compile()", "RegExp()")
    return next(iter(calls.positional(value.calls[-1])), None) if is_compiled and isinstance(value, External) else None


def contents_of(container: Node, origins: Origins) -> Contents:
    memo, key = container.document.memo, (container, "contents", origins)
    if key not in memo:
        memo[key] = _Gathering(origins).of(container)
    found: Contents = memo[key]
    return found


def added_elsewhere(container: Node, origins: Origins, evidence: Evidence) -> list[Node]:
    """The keys or items that it is given under another name: in another file, or by a function that gets it."""
    found: list[Node] = []
    for made in nodes(origins.of(container), Kind.LIST, Kind.MAP, Kind.CALL):
        evidence.follow(made, (), ALIASES)
        memo, key = made.document.memo, (made, "added", origins)
        if key not in memo:
            memo[key] = _Gathering(origins).added_to(made, evidence)
        found += memo[key]
    return found


class _Gathering:
    def __init__(self, origins: Origins) -> None:
        self._origins = origins
        self._found = Contents()
        self._seen: set[Value] = set()

    def of(self, container: Node) -> Contents:
        self._take(container, is_plain=True)
        values = self._origins.of(container)
        is_empty = not self._found.plain and not self._found.others
        # What starts empty is filled somewhere.
        is_made_here = any(isinstance(one, Node) and not is_nothing(one) for one in values)
        self._found.is_open |= is_empty and (is_made_here or not values)
        return self._found

    def added_to(self, made: Node, evidence: Evidence) -> list[Node]:
        for change in evidence.changes_to(made):
            self._change(change)
        for alias in evidence.follow(made, (), ALIASES).places:
            call = alias.within(Kind.CALL, "arg")
            if call and calls.method_name(call) == "assign" and call.get("arg") is alias:
                for source in calls.positional(call)[1:]:
                    self._take(source)
        return self._found.others

    def _take(self, container: Node | None, is_plain: bool = False) -> None:
        for value in self._origins.of(container):
            if value not in self._seen:
                self._seen.add(value)
                self._sort(value, is_plain)

    def _sort(self, value: Value, is_plain: bool) -> None:
        if isinstance(value, Change):
            self._change(value.node)
        elif isinstance(value, Reordered):
            self._take(value.source)
        elif pattern := pattern_of(value):
            self._take(pattern, is_plain)
        elif not isinstance(value, Node):
            self._found.is_open |= not (isinstance(value, Variable) or is_nothing(value))
        elif value.kind in (Kind.STRING, Kind.PATTERN):
            self._add(value, is_plain)
        elif value.kind is Kind.MODULE and value.document.family is Family.DATA:
            for top in value.children:
                self._take(top, is_plain)
        elif value.kind is Kind.TEMPLATE and not value.form and not _joins_text(value, self._origins):
            for part in value.children:
                self._take(part)
        elif value.kind in (Kind.LIST, Kind.MAP, Kind.CALL):
            self._items(value, is_plain)
        elif value.kind is not Kind.CONSTANT:
            self._found.is_open = True

    def _items(self, container: Node, is_plain: bool) -> None:
        for item in container.all("arg" if container.kind is Kind.CALL else "item"):
            if item.kind is Kind.PAIR:
                self._add(item.get("key"), is_plain and bool(item.name))
            elif item.kind is Kind.SPREAD:
                self._take(item.get("value"))
            elif container.kind is Kind.LIST:
                self._add(item, is_plain)
            else:
                self._take(item)

    def _change(self, change: Node) -> None:
        name = calls.method_name(change)
        if change.kind is not Kind.CALL:
            self._add(change.get("key"))
        elif name in ("update", "extend"):
            self._items(change, is_plain=False)
        else:
            for argument in calls.positional(change)[: 1 if name == "setdefault" else None]:
                self._add(argument)

    def _add(self, node: Node | None, is_plain: bool = False) -> None:
        if node:
            is_text = node.kind in (Kind.STRING, Kind.PATTERN)
            (self._found.plain if is_plain and is_text else self._found.others).append(node)


def _joins_text(template: Node, origins: Origins) -> bool:
    return any(text != "{}" for part in template.children for text in origins.texts(part))
