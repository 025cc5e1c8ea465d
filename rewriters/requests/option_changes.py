"""What other code does to an object of options on its way to a request."""

from collections.abc import Iterable, Iterator

from registry.patterns import lazy_pattern
from rewriters.flow.backward.members import changes_among
from rewriters.flow.evidence import ALIASES, Evidence, Question, Topic
from rewriters.flow.flow import Flow
from rewriters.flow.names import calls
from rewriters.languages.nodes import Kind, Node
from rewriters.requests import entries
from rewriters.requests.entries import Entry, Fields

_FILLS_ITS_ARGUMENT = lazy_pattern(r"(?i)assign|merge|extend|defaults|patch|^set(?:item)?$|^definePropert")
_PARAMETERS = Question(Topic.PARAMETERS)


def changes(
    fields: Fields, call: Node, flow: Flow, evidence: Evidence, question: Question = _PARAMETERS
) -> Iterator[Node]:
    """Those made under another name, as in a function that the object is passed to, or by a library."""
    for source in fields.sources:
        if (source.kind is Kind.MAP or calls.makes_map(source)) and not call.contains(source):
            aliases = evidence.follow(source, (), question).places
            yield from (change.node for change in changes_among(aliases) if change.node not in fields.sources)
            yield from filter(None, (_filling(alias, flow) for alias in aliases if alias is not source))


def entries_set(found: Iterable[Node], flow: Flow) -> list[Entry]:
    """What those changes set."""
    return [entry for change in found for entry in entries.of_change(flow.origins, change).entries]


def may_be_removed(entry: Entry, call: Node, evidence: Evidence) -> bool:
    table = entry.node.within(Kind.MAP) or entry.node.within(Kind.CALL)
    if not table or entry.node.kind is not Kind.PAIR or call.contains(table):
        return False
    reach = evidence.follow(table, (entry.name,), ALIASES)
    return any(_removes(node, entry.name) for node in (*reach.places, *reach.holders))


def _filling(alias: Node, flow: Flow) -> Node | None:
    call = alias.within(Kind.CALL, "arg")
    if not call or not _FILLS_ITS_ARGUMENT.search(calls.method_name(call)) or flow.origins.callees(call):
        return None
    return call if call.get("arg") is alias and len(call.all("arg")) > 1 else None


def _removes(read: Node, key: str) -> bool:
    if read.kind is Kind.CALL:
        return calls.method_name(read) == "pop" and calls.first_text(read) == key
    if read.kind is Kind.MEMBER and (parent := read.within(Kind.OTHER)):
        return parent.text.startswith(("del ", "delete "))
    pair = (read.within(Kind.PARAM) or read).within(Kind.PAIR, "value")
    pattern = pair.parent if pair and pair.name == key else None
    return pattern is not None and pattern.slot == "target" and any(one.kind is Kind.SPREAD for one in pattern.children)
