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
        port.put(read.node, read.owner.outer_end, read.node.end, "")
    for read in of_a_choice["finish_reason"]:
        _ask_why_it_ended(port, read)
    _rename(port, of_a_message["content"], "output_text")
    _rename(port, of_a_call["id"], "call_id")
    for read in of_a_message["tool_calls"]:
        _pick_the_calls(port, read)
    for _, word in (found for read in of_a_call["type"] for found in readers.comparisons_of(port, read.node)):
        if word.name == "function":
            port.put(word, *word.inner, "function_call")
    for message in port.analysis.flow.reach(call, _MESSAGE).places:
        _send_back_whole(port, message)
    return [read.node for read in of_a_call["id"]]


def _reads(port: Port, call: Node, path: Path, *keys: str) -> dict[str, list[Read]]:
    for read in readers.reads_of(port, call, path):
        if read.key not in keys or read.spelling is not Spelling.ATTRIBUTE:
            raise CannotPortError(read.node, f"the code reads {read.key} in a way that a response has no match for")
    return {key: readers.reads_named(port, call, path, key) for key in keys}


def _rename(port: Port, reads: list[Read], name: str) -> None:
    for read in reads:
        readers.redirect(port, read, [name])


def _is_a_call(near: Node) -> str:
    is_python = near.document.family is Family.PYTHON
    return f"item.type {'==' if is_python else '==='} {layout.quoted('function_call', layout.quote_near(near))}"


def _pick_the_calls(port: Port, read: Read) -> None:
    """Where there were none, the list was null. It is now empty, which JavaScript takes for true."""
    node, is_python = read.node, read.node.document.family is Family.PYTHON
    port.wrap(node, before="[item for item in " if is_python else "")
    picking = f"output if {_is_a_call(node)}]" if is_python else f"output.filter((item) => {_is_a_call(node)})"
    port.put(node, node.end - len(read.key), node.end, picking)
    for place in port.analysis.flow.reach(node).places:
        if test := readers.null_test_of(place):
            raise CannotPortError(test, "the code asks whether the tool calls are null, and they would be empty")
        if not is_python and readers.is_tested_for_truth(place):
            port.wrap(place, after=".length")
        if place.within(Kind.PAIR, "value") and place.parent and place.parent.name == "tool_calls":
            raise CannotPortError(place, "the code writes the assistant's turn itself")


def _ask_why_it_ended(port: Port, read: Read) -> None:
    node, test = read.node, read.node.within(Kind.COMPARE)
    word = test.all("operand")[1] if test and test.name in ("==", "===") else None
    if not test or not word or word.kind is not Kind.STRING or word.name not in ("tool_calls", "length"):
        raise CannotPortError(node, "a response has no finish_reason")
    start = node.end - len(read.key)
    if word.name == "length":
        port.put(node, start, word.inner[1], f"status{node.document.code.slice(node.end, word.inner[0])}incomplete")
    elif node.document.family is Family.PYTHON:
        port.wrap(node, before=f"any({_is_a_call(node)} for item in ")
        port.put(node, start, test.end, "output)")
    else:
        port.put(node, start, test.end, f"output.some((item) => {_is_a_call(node)})")


def _send_back_whole(port: Port, message: Node) -> None:
    """All of a response's output goes back, since its reasoning must."""
    is_python, adding = message.document.family is Family.PYTHON, turns.adding(message)
    method = message.within(Kind.MEMBER, "object")
    if method and method.slot == "callee":
        raise CannotPortError(method, "the reply's message is converted, and a response has another shape")
    if adding and call_names.method_name(adding) == "append" and (callee := adding.get("callee")):
        port.put(callee, callee.end - len("append"), callee.end, "extend")
        port.wrap(message, after=".output")
    elif adding and message.document.language == "typescript":
        port.wrap(message, "...(", f".output as {port.facts.tables['types']['ChatCompletionMessageParam']})")
    elif adding:
        port.wrap(message, "*" if is_python else "...", ".output")
