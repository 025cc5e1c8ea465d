"""`functions` to `tools`, with the call in the reply and the message that gives its result."""

from collections.abc import Iterator

from rewriters.flow.names import calls as call_names
from rewriters.flow.reach import Path
from rewriters.flow.values import ANY
from rewriters.languages.document import Family
from rewriters.languages.editing import layout
from rewriters.languages.editing.changes import Change, Copy, Keep, Remove, Rename, SetValue, Value
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports import calls, readers, turns
from rewriters.plan.ports.port import CannotPortError, Port
from rewriters.plan.ports.readers import Read, Spelling
from rewriters.requests.request import Request

_OLD, _NEW = "function_call", "tool_calls"
# Newer releases also know tool calls that are not to functions, and older ones have no name for those that are.
_A_FUNCTION_CALL = "{ function: { name: string; arguments: string } }"


def port_call(port: Port, request: Request) -> None:
    if calls.is_streamed(request):
        raise CannotPortError(request, "it streams, so each call comes in pieces")
    port.calls.append(request.call)
    _move_parameters(port, request)
    choice = (*calls.reply_root(request), "choices", ANY)
    reads = _move_tests(port, request, (*choice, "message"))
    for read in readers.reads_named(port, request.call, choice, "finish_reason"):
        for _, word in readers.comparisons_of(port, read.node):
            if word.name == _OLD:
                port.put(word, *word.inner, _NEW)
    messages = list(port.analysis.flow.reach(request.call, (*choice, "message")).places)
    for result in turns.written_with_role(port, request.call, "function"):
        _move_result(port, result, reads, messages)
    for read in reads:
        if not readers.is_only_tested(read.node) and not any(gone.contains(read.node) for gone in port.removed):
            _read_the_first_call(port, read)
    if not request.form.takes_any_keyword:
        port.need_release(request)


def _move_parameters(port: Port, request: Request) -> None:
    functions, choice = (calls.own_entry(port, request, name) for name in ("functions", _OLD))
    if not functions or not functions.value or None in request.param("functions").constants:
        raise CannotPortError(request, "it is not always given functions")
    if request.param("tools").is_given:
        raise CannotPortError(request, "it is given tools too")
    changes: list[Change] = [
        Rename(functions.node, "tools", port.why),
        *_as_tools(port, functions.value),
        calls.beside(port, functions.node, "parallel_tool_calls", False),
    ]
    if choice and choice.value:
        changes += _as_tool_choice(port, choice.node, choice.value)
    port.change(functions.node, changes)


def _as_tools(port: Port, listed: Node) -> Iterator[Change]:
    quote = layout.quote_near(listed)
    kind, key = (layout.quoted(word, quote) for word in ("function", "type"))
    is_python = listed.document.family is Family.PYTHON
    if listed.kind is Kind.LIST and not listed.form and all(one.kind is not Kind.SPREAD for one in listed.children):
        for item in listed.children:
            before = f"{{{key}: {kind}, {kind}: " if is_python else f"{{ type: {kind}, function: "
            port.put(item, item.outer_start, item.outer_start, before)
            port.put(item, item.outer_end, item.outer_end, "}" if is_python else " }")
        return
    code = listed.document.code.slice(*listed.outer)
    code = (
        code if listed.kind in (Kind.NAME, Kind.MEMBER, Kind.CALL, Kind.LIST) and code == listed.text else f"({code})"
    )
    as_const = " as const" if listed.document.language == "typescript" else ""
    in_python = f"[{{{key}: {kind}, {kind}: function}} for function in {code}]"
    text = in_python if is_python else f"{code}.map((fn) => ({{ type: {kind}{as_const}, function: fn }}))"
    yield SetValue(listed, Copy(listed, [(listed.start, listed.end, text)]), port.why)


def _as_tool_choice(port: Port, pair: Node, value: Node) -> list[Change]:
    literal = calls.only_literal(port, value)
    if value.kind is Kind.STRING and value.name == "auto":
        return [Remove(pair, port.why)]
    if literal and literal.kind is Kind.STRING:
        return [Rename(pair, "tool_choice", port.why)]
    if not literal or literal.kind is not Kind.MAP:
        raise CannotPortError(value, "the choice of a function is only known at run time")
    forced: Value = {"type": "function", "function": Keep(value)}
    return [Rename(pair, "tool_choice", port.why), SetValue(value, forced, port.why)]


def _move_tests(port: Port, request: Request, message: Path) -> list[Read]:
    """Move the code that only asks whether there is a call, and return all the reads."""
    for word in readers.tests_for(port, request.call, message, _OLD):
        if word.parent and call_names.method_name(word.parent) == "getattr":
            raise CannotPortError(word, "the function's call is read by its name")
        port.put(word, *word.inner, _NEW)
        port.handled.add(word)
    reads = readers.reads_named(port, request.call, message, _OLD)
    for read in reads:
        if readers.is_only_tested(read.node):
            readers.redirect(port, read, [_NEW])
    return reads


def _read_the_first_call(port: Port, read: Read) -> None:
    """The old value was null where there was no call, and the list is too."""
    node = read.node
    is_taken_apart = node.slot == "object" and not node.document.code.utf8.startswith(b"?.", node.end)
    if any(one.kind is Kind.PAIR and one.name == _OLD for one in node.ancestors()):
        raise CannotPortError(node, "the function's call is copied into a turn whose result is not in view")
    if read.spelling is Spelling.PATTERN or (read.spelling is Spelling.GETTER and node.all("arg")[1:]):
        raise CannotPortError(node, "the function's call is read in an unusual way")
    if node.document.family is not Family.PYTHON:
        is_typed, dot = node.document.language == "typescript", "." if is_taken_apart else "?."
        first = f"{_NEW}[0]" if is_taken_apart and not is_typed else f"{_NEW}?.[0]"
        if read.spelling is not Spelling.ATTRIBUTE:
            raise CannotPortError(node, "the function's call is read in an unusual way")
        cast = f" as {_A_FUNCTION_CALL}{'' if is_taken_apart else ' | undefined'})" if is_typed else ""
        port.wrap(node, before="(" if is_typed else "")
        port.put(node, node.end - len(_OLD), node.end, f"{first}{cast}{dot}function")
        return
    if not is_taken_apart and not turns.is_plain(read.owner):
        if not readers.stands_alone(node) or read.spelling is Spelling.GETTER:
            raise CannotPortError(node, "the function's call is read in an unusual way")
        is_taken_apart = True  # nothing else holds the reply, so the code counts on a call
    first = _first_call(read) + (".function" if read.spelling is Spelling.ATTRIBUTE else _subscript(node, "function"))
    test = read.owner.text + node.document.code.slice(read.owner.end, node.end).replace(_OLD, _NEW)
    before, after = ("", "") if is_taken_apart or readers.stands_alone(node) else ("(", ")")
    port.wrap(node, before=before)
    port.put(node, read.owner.outer_end, node.end, first + ("" if is_taken_apart else f" if {test} else None{after}"))


def _first_call(read: Read) -> str:
    """What follows the message, in the spelling of this read."""
    return f".{_NEW}[0]" if read.spelling is Spelling.ATTRIBUTE else f"{_subscript(read.node, _NEW)}[0]"


def _subscript(near: Node, key: str) -> str:
    return f"[{layout.quoted(key, layout.quote_near(near))}]"


def _move_result(port: Port, result: Node, reads: list[Read], messages: list[Node]) -> None:
    """A result must name its call, and follow a turn that holds that call."""
    scope = turns.scope_of(result)
    earlier = [one for one in reads if turns.scope_of(one.node) is scope and one.node.start < result.start]
    if not earlier and any(one.name == _OLD and one.kind is Kind.MEMBER for one in scope.walk()):
        return  # it is the result of another call
    read = next((one for one in earlier if turns.is_plain(one.owner) and one.spelling is not Spelling.PATTERN), None)
    role, name = turns.value_in(result, "role"), turns.pair_in(result, "name")
    if not read or not role or not name or not (old_name := name.get("value")):
        raise CannotPortError(result, "the ID of the call is not in view where its result is written")
    if asked := [one for one in readers.reads_of(port, result, ()) if one.key in ("name", "role")]:
        raise CannotPortError(asked[0].node, "the code reads the history, whose results change their shape")
    is_typed = result.document.language == "typescript"
    calls_code = read.owner.text + _first_call(read).removesuffix("[0]") + ("!" if is_typed else "")
    call_id = f"{calls_code}[0]" + (".id" if read.spelling is Spelling.ATTRIBUTE else _subscript(result, "id"))
    new_id = Copy(old_name, [(old_name.start, old_name.end, call_id)])
    changes: list[Change] = [
        SetValue(role, "tool", port.why),
        Rename(name, "tool_call_id", port.why),
        SetValue(old_name, new_id, port.why),
    ]
    port.change(result, changes)
    port.removed.append(old_name)
    _require_the_call_before(port, result, messages, calls_code)


def _require_the_call_before(port: Port, result: Node, messages: list[Node], calls_code: str) -> None:
    scope = turns.scope_of(result)
    whole = (one.within(Kind.MEMBER, "object") or one for one in messages)
    kept = (one.within(Kind.CALL, "callee") or one for one in whole if one in messages or one.slot == "callee")
    if any(turns.adding(one) and scope.contains(one) and one.start < result.start for one in kept):
        return
    written = (one for one in turns.written_with_role(port, result, "assistant") if scope.contains(one))
    pairs = [pair for one in written if one.start < result.start and (pair := turns.pair_in(one, _OLD))]
    if not pairs or not (old := pairs[-1].get("value")):
        raise CannotPortError(result, "the reply is not put into the history before the result, which tools require")
    new = Copy(old, [(old.start, old.end, calls_code)])
    port.change(old, [Rename(pairs[-1], _NEW, port.why), SetValue(old, new, port.why)])
    port.removed.append(old)
