"""Chat Completions to Responses: the code that reads the reply.

A response has no choices and no message, so whatever held one of those holds the response itself.
"""

from rewriters.flow.names import calls as call_names
from rewriters.flow.reach import Path
from rewriters.flow.values import ANY
from rewriters.languages.document import Family
from rewriters.languages.editing import layout
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports import readers, turns
from rewriters.plan.ports.port import CannotPortError, Port
from rewriters.plan.ports.readers import Read, Spelling
from rewriters.requests.request import Request

_CHOICE = ("choices", ANY)
_MESSAGE = (*_CHOICE, "message")
_CALL = (*_MESSAGE, "tool_calls", ANY)


def move_readers(port: Port, request: Request) -> list[Node]:
    """Returns the expressions that give a tool call's ID."""
    call = request.call
    for read in _reads(port, call, (), "choices", "usage", "id", "model")["choices"]:
        first = read.node.within(Kind.MEMBER, "object")
        if not first or first.name != "0":
            raise CannotPortError(read.node, "the code reads more of the choices than the first")
        port.put(first, read.owner.outer_end, first.end, "")
    of_a_choice = _reads(port, call, _CHOICE, "message", "finish_reason")
    of_a_message = _reads(port, call, _MESSAGE, "content", "tool_calls")
    of_a_call = _reads(port, call, _CALL, "function", "id", "type")
    counts = port.facts.tables["usage"]
    for key, reads in _reads(port, call, ("usage",), *counts).items():
        _rename(port, reads, counts[key])
    for read in (*of_a_choice["message"], *of_a_call["function"]):
        _skip(port, read)
    for read in of_a_choice["finish_reason"]:
        _ask_why_it_ended(port, read)
    _rename(port, of_a_message["content"], "output_text")
    _rename(port, of_a_call["id"], "call_id")
    for read in of_a_message["tool_calls"]:
        _pick_the_calls(port, read)
    for _, word in (found for read in of_a_call["type"] for found in readers.comparisons_of(port, read.node)):
        if word.name == "function":
            port.put(word, *word.inner, "function_call")
    messages = port.analysis.flow.reach(call, _MESSAGE).places
    for message in (one for one in messages if one.kind is not Kind.CALL or call_names.receiver(one) not in messages):
        _send_back_whole(port, _unconverted(port, message))
    for read in of_a_message["tool_calls"]:
        _replace_a_written_turn(port, read)
    return [read.node for read in of_a_call["id"]]


def _reads(port: Port, call: Node, path: Path, *keys: str) -> dict[str, list[Read]]:
    for read in readers.reads_of(port, call, path):
        is_the_whole_pattern = read.spelling is Spelling.PATTERN and len(read.owner.children) == 1
        is_plain = read.spelling is Spelling.ATTRIBUTE or (is_the_whole_pattern and read.key == "message")
        if read.key not in keys or not is_plain:
            raise CannotPortError(read.node, f"the code reads {read.key} in a way that a response has no match for")
    return {key: readers.reads_named(port, call, path, key) for key in keys}


def _skip(port: Port, read: Read) -> None:
    """What was read is now its owner itself."""
    node = read.node
    if read.spelling is Spelling.PATTERN:
        port.put(node, read.owner.start, read.owner.end, node.text.rpartition(":")[2].strip())
    else:
        port.put(node, read.owner.outer_end, node.end, "")


def _rename(port: Port, reads: list[Read], name: str) -> None:
    for read in reads:
        readers.redirect(port, read, [name])


def _is_a_call(near: Node) -> str:
    is_python = near.document.family is Family.PYTHON
    return f"item.type {'==' if is_python else '==='} {layout.quoted('function_call', layout.quote_near(near))}"


def _pick_the_calls(port: Port, read: Read) -> None:
    """Where there were none, the list was null. It is now empty, which JavaScript takes for true."""
    node, is_python = read.node, read.node.document.family is Family.PYTHON
    places = port.analysis.flow.reach(node).places
    null_tests = {place: test for place in places if (test := readers.null_test_of(place))}
    for place, test in null_tests.items():
        _ask_for_any(port, place, test)
    port.wrap(node, before="[item for item in " if is_python else "")
    picking = f"output if {_is_a_call(node)}]" if is_python else f"output.filter((item) => {_is_a_call(node)})"
    port.put(node, node.end - len(read.key), node.end, picking)
    for place in places:
        if not is_python and readers.is_tested_for_truth(place):
            port.wrap(place, after=".length")
        if _turn_around(place) and place is not node:
            raise CannotPortError(place, "the code writes the assistant's turn itself")


def _ask_for_any(port: Port, calls: Node, test: Node) -> None:
    if test.children[0] is not calls:
        raise CannotPortError(test, "the code asks whether the tool calls are null, and they would be empty")
    wants_some = test.name in ("is not", "!=", "!==")
    if calls.document.family is not Family.PYTHON:
        before, after = "", ".length > 0" if wants_some else ".length === 0"
    elif wants_some:
        before, after = ("", "") if readers.is_tested_for_truth(test) else ("bool(", ")")
    else:
        before, after = "not ", ""
    port.wrap(test, before)
    port.put(test, calls.outer_end, test.end, after)


def _ask_why_it_ended(port: Port, read: Read) -> None:
    node, test = read.node, read.node.within(Kind.COMPARE)
    word = test.all("operand")[1] if test and test.name in ("==", "===", "!=", "!==") else None
    if not test or not word or word.kind is not Kind.STRING or word.name not in ("tool_calls", "stop", "length"):
        raise CannotPortError(node, "a response has no finish_reason")
    start, wants_a_call = node.end - len(read.key), (word.name == "stop") == test.name.startswith("!")
    if word.name == "length":
        port.put(node, start, word.inner[1], f"status{node.document.code.slice(node.end, word.inner[0])}incomplete")
    elif node.document.family is Family.PYTHON:
        port.wrap(node, before=f"{'' if wants_a_call else 'not '}any({_is_a_call(node)} for item in ")
        port.put(node, start, test.end, "output)")
    else:
        port.wrap(node, before="" if wants_a_call else "!")
        port.put(node, start, test.end, f"output.some((item) => {_is_a_call(node)})")


def _unconverted(port: Port, message: Node) -> Node:
    """A message that is made a dictionary on its way into the history needs that no more."""
    method = message.within(Kind.MEMBER, "object")
    call = method.within(Kind.CALL, "callee") if method else None
    if not method or not call:
        return message
    if method.name not in port.facts.tables["conversions"] or not turns.adding(call):
        raise CannotPortError(method, "the reply's message is converted, and a response has another shape")
    port.put(call, message.outer_end, call.end, "")
    return call


def _turn_around(calls: Node) -> Node | None:
    pair = calls.within(Kind.PAIR, "value")
    return pair.parent if pair and pair.name == "tool_calls" else None


def _replace_a_written_turn(port: Port, read: Read) -> None:
    """A turn that the program copies from the message gives way to the response's own output."""
    turn = _turn_around(read.node)
    if not turn:
        return
    response = read.owner.text.removesuffix(".message").removesuffix(".choices[0]")
    if not turns.adding(turn) or not response.isidentifier():
        raise CannotPortError(turn, "the code writes the assistant's turn itself")
    port.forget_inside(turn)
    port.put(turn, turn.start, turn.end, response)
    port.handled.add(turn)
    _send_back_whole(port, turn)


def _send_back_whole(port: Port, message: Node) -> None:
    """All of a response's output goes back, since its reasoning must."""
    is_python = message.document.family is Family.PYTHON
    adding = None if turns.is_returned_with_others(message) else turns.adding(message)
    if adding and call_names.method_name(adding) == "append" and (callee := adding.get("callee")):
        port.put(callee, callee.end - len("append"), callee.end, "extend")
        port.wrap(message, after=".output")
    elif adding and message.document.language == "typescript":
        port.wrap(message, "...(", f".output as {port.facts.tables['types']['ChatCompletionMessageParam']})")
    elif adding:
        port.wrap(message, "*" if is_python else "...", ".output")
