"""Chat Completions to Responses: the list of turns, which several calls can share."""

import re
from collections.abc import Iterator, Sequence

from rewriters.flow.names import scopes
from rewriters.flow.values import ANY, Reordered, nodes
from rewriters.languages.editing.changes import Change, Remove, Rename, SetValue
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports import readers, turns
from rewriters.plan.ports.port import CannotPortError, Port
from rewriters.requests.request import Request

_SAID_IN_A_TURN = ("role", "content")


def calls_sharing(port: Port, request: Request) -> list[Request]:
    """This one, and the others that are given the same list."""
    found = {request.call: request}
    for listed in _lists(port, request):
        for arrival in port.analysis.flow.reach(listed).arrivals:
            if other := port.analysis.recogniser.request(arrival.call):
                found.setdefault(other.call, other)
    return sorted(found.values(), key=lambda one: (one.call.document.path, one.call.start))


def move_turns(port: Port, requests: Sequence[Request], call_ids: Sequence[Node]) -> None:
    ids = {place for call_id in call_ids for place in port.analysis.flow.reach(call_id).places}
    for result in turns.written_with_role(port, requests[0].call, "tool"):
        if turns.value_in(result, "tool_call_id") in ids:
            _move_result(port, result)
    for request in requests:
        for value in (entry.value for entry in request.at((*request.root, "messages")) if entry.value):
            retype(port, value)
        for listed in _lists(port, request):
            for place in port.analysis.flow.reach(listed).places:
                retype(port, place)
            _require_unread(port, listed, has_results=bool(ids))
        _require_plain_turns(port, request, ids)


def _lists(port: Port, request: Request) -> Iterator[Node]:
    for entry in request.at((*request.root, "messages")):
        values = port.analysis.origins.of(entry.value)
        if entry.value and any(isinstance(one, Reordered) for one in values):
            raise CannotPortError(entry.value, "the history is trimmed, which can part a call from its reasoning")
        yield from nodes(values, Kind.LIST)


def _move_result(port: Port, result: Node) -> None:
    changes: list[Change] = []
    for pair in result.children:
        if pair.name == "name":
            port.forget_inside(pair)
            changes.append(Remove(pair, port.why))
        elif pair.kind is Kind.PAIR and pair.name in port.facts.tables["result"]:
            changes.append(Rename(pair, port.facts.tables["result"][pair.name], port.why))
        else:
            raise CannotPortError(pair, "a tool's result has more in it than Responses takes")
    if role := turns.value_in(result, "role"):
        changes.append(SetValue(role, "function_call_output", port.why))
    port.change(result, changes)


def _require_unread(port: Port, listed: Node, has_results: bool) -> None:
    """Plain turns keep their shape, so a history that has nothing else may go anywhere."""
    if has_results and (reads := readers.reads_of(port, listed, (ANY,))):
        raise CannotPortError(reads[0].node, "the code reads the history, whose turns change their shape")


def _require_plain_turns(port: Port, request: Request, ids: set[Node]) -> None:
    history = request.fields((*request.root, "messages"))
    origins = port.analysis.origins
    for turn in (one for entry in history.entries for one in nodes(origins.of(entry.value), Kind.MAP)):
        if turn in port.handled or turns.value_in(turn, "tool_call_id") in ids:
            continue
        has_parts = nodes(origins.of(turns.value_in(turn, "content")), Kind.LIST)
        if has_parts or any(item.name not in _SAID_IN_A_TURN for item in turn.children):
            raise CannotPortError(turn, "a turn has more than a role and a text")
    if history.unseen:
        port.warn(history.unseen[0], port.facts.tables["unseen_turns"])


def retype(port: Port, expression: Node) -> None:
    """Give a TypeScript variable that is declared with one of Chat's types the type that Responses has for it."""
    for binding in scopes.bindings_of(expression) if expression.kind is Kind.NAME else ():
        declared = binding.parent.get("type") if binding.parent else None
        if not declared or "ChatCompletion" not in declared.text or declared.document.language != "typescript":
            continue
        new = port.facts.tables["types"].get(re.findall(r"ChatCompletion\w*", declared.text)[-1])
        if not new or not any(one.name == "openai" and one.text == "OpenAI" for one in declared.document.imports):
            raise CannotPortError(declared, "a variable has one of Chat's types, and the file cannot name the new one")
        port.replace(declared, new)
