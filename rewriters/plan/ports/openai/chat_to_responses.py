"""Chat Completions to Responses: the call and its parameters."""

from collections.abc import Iterator

from rewriters.flow.reach import Trail
from rewriters.languages.document import Family
from rewriters.languages.editing import layout
from rewriters.languages.editing.changes import Change, Keep, Remove, Rename, SetValue
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports import calls, declared_types, turns
from rewriters.plan.ports.openai import responses_history, responses_reply
from rewriters.plan.ports.port import CannotPortError, Port
from rewriters.requests.recognise import Visit
from rewriters.requests.request import Request


def port_call(port: Port, request: Request) -> None:
    """The calls that share its history move with it, since the turns change their shape."""
    requests = responses_history.calls_sharing(port, request)
    for one in requests:
        calls.require_all_in_view(one)
        calls.rename_callee(port, one.call)
        if calls.is_streamed(one):
            raise CannotPortError(one, "it streams, and Responses sends events of other kinds")
        if port.analysis.clients.of(Visit(one, Trail())).doubts:
            raise CannotPortError(one, "its client may go to a host that has no Responses API")
    for one in requests:
        _move_parameters(port, one)
    call_ids = [call_id for one in requests for call_id in responses_reply.move_readers(port, one)]
    responses_history.move_turns(port, requests, call_ids)
    declared_types.move(port, request)
    port.need_release(request)


def _move_parameters(port: Port, request: Request) -> None:
    messages = calls.own_entry(port, request, "messages")
    if not messages:
        raise CannotPortError(request, "its messages are not in view")
    changes = [*calls.renamed(port, request), *calls.without_an_equal(port, request), *_nested(port, request)]
    for name in port.facts.tables["dropped"]:
        if entry := calls.own_entry(port, request, name):
            changes.append(Remove(entry.node, port.why))
            port.warn(entry.node, f"Responses has no {name}, so it is left out.")
    if not request.param("store").is_given:
        changes.append(calls.beside(port, messages.node, "store", False))
    port.change(messages.node, changes)
    if (tools := calls.own_entry(port, request, "tools")) and tools.value:
        responses_history.retype(port, tools.value)
        for tool in _tools_in(port, request, tools.value):
            _flatten(port, tool, "function", is_lax=True)
    for name, inner in (("tool_choice", "function"), ("response_format", "json_schema")):
        entry = calls.own_entry(port, request, name)
        literal = _own_literal(port, request, entry.value) if entry and entry.value else None
        if literal and turns.pair_in(literal, inner):
            _flatten(port, literal, inner, is_lax=False)


def _nested(port: Port, request: Request) -> Iterator[Change]:
    """The parameters that move into an object."""
    taken = set()
    for old, (outer, inner) in port.facts.tables["nested"].items():
        if (entry := calls.own_entry(port, request, old)) and entry.value:
            if outer in taken:
                raise CannotPortError(entry.node, f"two of its parameters would have to share {outer}")
            taken.add(outer)
            yield from (
                Rename(entry.node, outer, port.why),
                SetValue(entry.value, {inner: Keep(entry.value)}, port.why),
            )


def _own_literal(port: Port, request: Request, expression: Node) -> Node:
    literal = calls.only_literal(port, expression)
    if not literal or literal.kind not in (Kind.STRING, Kind.LIST, Kind.MAP):
        raise CannotPortError(expression, "an option whose shape changes is only known at run time")
    if literal.kind is not Kind.STRING and not request.call.contains(literal):
        calls.require_only_for(port, literal, request.call, "the tools and options")
    return literal


def _tools_in(port: Port, request: Request, listed: Node) -> list[Node]:
    """They are written in a list, or made from functions where the call is."""
    made_here = [one for one in listed.walk((Kind.MAP,)) if one.kind is Kind.MAP and turns.pair_in(one, "function")]
    if made_here and (listed.kind is not Kind.LIST or listed.form == "comprehension"):
        return made_here
    return [_own_literal(port, request, item) for item in _own_literal(port, request, listed).children]


def _flatten(port: Port, outer: Node, key: str, is_lax: bool) -> None:
    """Lift the members of an inner object one level. A tool is strict on Responses unless it says otherwise."""
    pair = turns.pair_in(outer, key)
    if not pair or not (inner := pair.get("value")):
        raise CannotPortError(outer, "a tool is not written as a function")
    is_python, code = outer.document.family is Family.PYTHON, outer.document.code
    lax = f"{layout.quoted('strict', layout.quote_near(pair))}: False" if is_python else "strict: false"
    members = inner.children if inner.kind is Kind.MAP else []
    if not members:
        spread = ("**" if is_python else "...") + code.slice(*inner.outer)
        port.put(pair, pair.start, pair.end, f"{lax}, {spread}" if is_lax else spread)
        return
    old_indent, indent = layout.indent_of(members[0]), layout.indent_of(pair)
    newline = code.newline_at(pair.start)
    text = code.slice(members[0].outer_start, members[-1].outer_end)
    has_long_text = any("\n" in one.name for one in inner.walk() if one.kind is Kind.STRING)
    if old_indent and indent is not None and not has_long_text:
        text = text.replace(f"\n{old_indent[: max(len(old_indent) - len(indent), 0)]}{indent}", f"\n{indent}")
    gap = newline + indent if old_indent and indent is not None else " "
    more = f",{gap}{lax}" if is_lax and not turns.pair_in(inner, "strict") else ""
    port.put(pair, pair.start, pair.end, text + more)
