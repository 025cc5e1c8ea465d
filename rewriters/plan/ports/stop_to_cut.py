"""`stop` to a cut in the program, at the place where the server used to end the reply."""

from rewriters.flow.values import ANY
from rewriters.languages.document import Family
from rewriters.languages.editing import layout
from rewriters.languages.editing.changes import Remove
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports import calls, readers
from rewriters.plan.ports.port import CannotPortError, Port
from rewriters.plan.ports.readers import Read, Spelling
from rewriters.requests.request import Request


def port_call(port: Port, request: Request) -> None:
    stop = calls.own_entry(port, request, "stop")
    if not stop or not stop.value:
        raise CannotPortError(request, "stop is not among the call's own options")
    if calls.is_streamed(request):
        raise CannotPortError(request, "it streams, so the stop text can be split between two pieces")
    if request.param("tools").is_given or request.param("functions").is_given:
        raise CannotPortError(request, "its reply may be a tool call, with no text to cut")
    texts = _literals(port, stop.value)
    message = (*calls.reply_root(request), "choices", ANY, "message")
    for read in readers.reads_named(port, request.call, message, "content"):
        _cut(port, read, texts)
    port.change(stop.node, [Remove(stop.node, port.why)])
    port.calls.append(request.call)


def _literals(port: Port, value: Node) -> list[Node]:
    origin = calls.only_literal(port, value)
    if not origin or origin.kind not in (Kind.STRING, Kind.LIST):
        raise CannotPortError(value, "the stop text is only known at run time")
    if origin.kind is Kind.STRING:
        return [origin]
    return [literal for item in origin.children for literal in _literals(port, item)]


def _cut(port: Port, read: Read, texts: list[Node]) -> None:
    node = read.node
    if read.spelling is Spelling.PATTERN:
        raise CannotPortError(node, "the reply's text is taken by a pattern")
    if node.document.family is Family.PYTHON:
        port.wrap(node, after="".join(f".partition({_as_written_at(node, text)})[0]" for text in texts))
        return
    is_typed = node.document.language == "typescript"
    is_careful = is_typed or "?." in node.text or node.document.code.utf8.startswith(b"?.", node.end)
    cuts = "".join(f"{'?' * is_careful}.split({text.text})[0]" for text in texts)
    keeps_its_type = " ?? null" if is_typed and readers.stands_alone(node) else ""
    port.wrap(node, after=cuts + keeps_its_type)


def _as_written_at(place: Node, literal: Node) -> str:
    """Before Python 3.12, an f-string's fields hold neither its own quote nor a backslash."""
    if not any(one.form == "interpolated" for one in place.ancestors()):
        return literal.text
    if not set(literal.name).isdisjoint("\\\"'#\n"):
        raise CannotPortError(place, "the reply is read inside an f-string, which cannot hold the stop text")
    return layout.quoted(literal.name, layout.quote_near(place))
