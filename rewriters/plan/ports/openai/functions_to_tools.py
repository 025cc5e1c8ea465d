"""`functions` to `tools`, with the call in the reply and the message that gives its result."""

from collections import defaultdict
from collections.abc import Iterator

from rewriters.flow.names import calls as call_names
from rewriters.flow.names import scopes
from rewriters.flow.reach import Path
from rewriters.flow.values import ANY, is_nothing, nodes
from rewriters.languages.document import Family
from rewriters.languages.editing import layout
from rewriters.languages.editing.changes import Change, Copy, Keep, Remove, Rename, SetValue, Spelled, Value
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports import calls, patterns, readers, turns
from rewriters.plan.ports.port import CannotPortError, Port
from rewriters.plan.ports.readers import Read, Spelling
from rewriters.requests.entries import Entry
from rewriters.requests.request import Request

_OLD, _NEW, _PARALLEL = "function_call", "tool_calls", "parallel_tool_calls"
# Newer releases also know tool calls that are not to functions, and older ones have no name for those that are.
_A_FUNCTION_CALL = "{ function: { name: string; arguments: string } }"
_NO_CALL_BEFORE = "the reply is not put into the history before the result, which tools require"


def port_call(port: Port, request: Request) -> None:
    port.calls.append(request.call)
    _move_parameters(port, request)
    choice = (*calls.reply_root(request), "choices", ANY)
    message = (*choice, "delta" if calls.is_streamed(request) else "message")
    reads = _move_tests(port, request, message)
    for read in readers.reads_named(port, request.call, choice, "finish_reason"):
        for _, word in readers.comparisons_of(port, read.node):
            if word.name == _OLD:
                port.put(word, *word.inner, _NEW)
    messages = list(port.analysis.flow.reach(request.call, message).places)
    _require_no_result_out_of_sight(reads)
    for result in turns.written_with_role(port, request.call, "function"):
        if calls.is_streamed(request):
            raise CannotPortError(result, "it streams, so the ID that this result must name is in one piece only")
        _move_result(port, request, result, reads, messages)
    for read in reads:
        if not readers.is_only_tested(read.node) and not any(gone.contains(read.node) for gone in port.removed):
            _read_the_first_call(port, read)
    if not request.form.takes_any_keyword:
        port.need_release(request)


def _move_parameters(port: Port, request: Request) -> None:
    functions, choice = (calls.own_entry(port, request, name, may_be_absent=True) for name in ("functions", _OLD))
    may_be_null = None in request.param("functions").constants
    if not functions or not functions.value or (may_be_null and not _is_tested_first(functions.value)):
        raise CannotPortError(request, "it is not always given functions")
    if request.param("tools").is_given:
        raise CannotPortError(request, "it is given tools too")
    is_optional = _may_be_left_out(port, functions.value) and not _is_tested_first(functions.value)
    changes: dict[Node, list[Change]] = defaultdict(list)  # by container
    beside = changes[functions.node.parent or functions.node]
    beside += [Rename(functions.node, "tools", port.why), *_as_tools(port, functions.value, is_optional)]
    off = "False" if _is_python(functions.node) else "false"
    if is_optional:  # a request with no tools may not have the parameter
        off = f"{functions.value.text} ? false : undefined"
    if functions.node.kind is Kind.PAIR:
        beside.append(calls.beside(port, functions.node, _PARALLEL, Spelled(off) if is_optional else False))
    else:
        calls.assign_below(port, functions.node, _PARALLEL, off)
    if choice and choice.value:
        changes[choice.node.parent or choice.node] += _as_tool_choice(port, choice, choice.value)
    for container, own in changes.items():
        port.change(container, own)


def _is_python(node: Node) -> bool:
    return node.document.family is Family.PYTHON


def _may_be_left_out(port: Port, value: Node) -> bool:
    """A caller in JavaScript may give fewer arguments than there are parameters."""
    bindings = scopes.bindings_of(value) if value.kind is Kind.NAME and not _is_python(value) else []
    for parameter in filter(None, (one.within(Kind.PARAM) for one in bindings)):
        function = parameter.parent
        if function and not parameter.get("value"):
            position = function.all("param").index(parameter)
            if any(len(call.all("arg")) <= position for call in port.analysis.flow.callers(function).calls):
                return True
    return False


def _is_tested_first(value: Node) -> bool:
    """Whether it stands right under `if value:`, or a test that it is not null."""
    block = value.enclosing(Kind.BLOCK)
    statement = block.parent if block else None
    if not statement or statement.name != "if_statement":
        return False
    tests = ("{}", "{} is not None", "{} != null", "{} !== undefined")
    return statement.children[0].text in (test.format(value.text) for test in tests)


def _as_tools(port: Port, listed: Node, is_optional: bool) -> Iterator[Change]:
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
    in_javascript = f"{code}{'?' * is_optional}.map((fn) => ({{ type: {kind}{as_const}, function: fn }}))"
    text = in_python if is_python else in_javascript
    yield SetValue(listed, Copy(listed, [(listed.start, listed.end, text)]), port.why)


def _as_tool_choice(port: Port, entry: Entry, value: Node) -> list[Change]:
    if value.kind is Kind.STRING and value.name == "auto" and entry.node.kind is Kind.PAIR:
        return [Remove(entry.node, port.why)]
    origins = port.analysis.origins.of(value)
    given = [one for one in origins if not is_nothing(one)]
    if origins and len(nodes(origins, Kind.STRING)) == len(given):
        return [Rename(entry.node, "tool_choice", port.why)]
    if not origins or len(nodes(origins, Kind.MAP)) < len(given if _is_tested_first(value) else origins):
        raise CannotPortError(value, "the choice of a function is only known at run time")
    forced: Value = {"type": "function", "function": Keep(value)}
    return [Rename(entry.node, "tool_choice", port.why), SetValue(value, forced, port.why)]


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
    if read.spelling is Spelling.PATTERN:
        first = f"({_NEW}?.[0] as {_A_FUNCTION_CALL} | undefined)" if node.document.language == "typescript" else ""
        patterns.take_instead(port, node, _NEW, f"{first or _NEW + '?.[0]'}?.function")
        return
    if read.spelling is Spelling.GETTER and not all(map(is_nothing, node.all("arg")[1:])):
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


def _require_no_result_out_of_sight(reads: list[Read]) -> None:
    """As in `add_turn("function", result)`."""
    for scope in dict.fromkeys(read.node.function_or_file for read in reads):
        for word in scope.walk():
            if word.kind is Kind.STRING and word.name == "function" and word.slot == "arg":
                raise CannotPortError(word, "the result's turn is written by other code")


def _move_result(port: Port, request: Request, result: Node, reads: list[Read], messages: list[Node]) -> None:
    """A result must name its call, and follow a turn that holds that call."""
    scope = result.function_or_file
    earlier = [one for one in reads if one.node.function_or_file is scope and one.node.start < result.start]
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
    if not _has_the_call_before(port, request, result, messages, calls_code):
        _put_the_call_before(port, result, read.owner)


def _has_the_call_before(port: Port, request: Request, result: Node, messages: list[Node], calls_code: str) -> bool:
    """The reply itself goes into the history, or a turn that the program writes, which then changes too."""
    scope, asking = result.function_or_file, request.call.function_or_file
    whole = (one.within(Kind.MEMBER, "object") or one for one in messages)
    converted = (one.within(Kind.CALL, "callee") or one for one in whole if one in messages or one.slot == "callee")
    kept = [one for one in converted if turns.adding(one) and not turns.is_returned_with_others(one)]
    if any(one.start < result.start if scope.contains(one) else asking.contains(one) for one in kept):
        return True
    written = (one for one in turns.written_with_role(port, result, "assistant") if scope.contains(one))
    pairs = [pair for one in written if one.start < result.start and (pair := turns.pair_in(one, _OLD))]
    if pairs and (old := pairs[-1].get("value")):
        new = Copy(old, [(old.start, old.end, calls_code)])
        port.change(old, [Rename(pairs[-1], _NEW, port.why), SetValue(old, new, port.why)])
        port.removed.append(old)
    elif kept:
        raise CannotPortError(result, _NO_CALL_BEFORE)
    return bool(pairs)


def _put_the_call_before(port: Port, result: Node, message: Node) -> None:
    """Functions took a result with no call before it."""
    adding = turns.adding(result)
    if not adding or readers.reads_of(port, result, ()):
        raise CannotPortError(result, _NO_CALL_BEFORE)
    is_append = adding.kind is Kind.CALL and call_names.method_name(adding) == "append"
    next_one = adding if is_append else result
    indent, newline = layout.indent_of(next_one), result.document.code.newline_at(result.start)
    if is_append and (indent is None or adding.slot != "body"):
        raise CannotPortError(result, _NO_CALL_BEFORE)
    text = f"{(adding.get('callee') or adding).text}({message.text})" if is_append else f"{message.text},"
    port.wrap(next_one, before=text + (" " if indent is None else newline + indent))
